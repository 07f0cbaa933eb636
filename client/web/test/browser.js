/** Opens the viewer in headless Chromium, which draws it in software. */
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { patienceMs } from "./daemon.js";

export function launch() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("chromium is not on PATH; CHROMIUM can name another build");
  return chromium.launch({
    executablePath,
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
  });
}

/** `page.complaints` gathers errors, and requests to any other origin. */
export async function open(context, url) {
  const page = await context.newPage();
  page.setDefaultTimeout(patienceMs);
  page.complaints = [];
  page.on("pageerror", (error) => page.complaints.push(error.stack));
  page.on("console", (message) => message.type() === "error" && page.complaints.push(message.text()));
  page.on(
    "request",
    (request) => new URL(request.url()).origin !== new URL(url).origin && page.complaints.push(request.url()),
  );
  await page.goto(url);
  return page;
}

/** Waits until all that the view needs has arrived and been drawn. */
export async function settled(page) {
  await page.locator("#scene[aria-busy=false]").waitFor({ state: "attached" });
}

export async function go(page, hash) {
  await page.evaluate(
    (hash) =>
      new Promise((resolve) => {
        addEventListener("hashchange", () => resolve(), { once: true });
        location.hash = hash;
      }),
    hash,
  );
  await settled(page);
}

/** What is on the screen, as `[r, g, b]` for each pixel. */
export async function pixels(page) {
  await settled(page);
  const png = await page.screenshot();
  const data = await page.evaluate(async (base64) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]));
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
    pen.drawImage(image, 0, 0);
    return pen.getImageData(0, 0, image.width, image.height).data.join();
  }, png.toString("base64"));
  const values = data.split(",").map(Number);
  return Array.from({ length: values.length / 4 }, (_, i) => values.slice(4 * i, 4 * i + 3));
}

/** The share of pixels that are plainly not the same. */
export function difference(a, b) {
  return (
    a.filter((pixel, i) => pixel.some((value, channel) => Math.abs(value - b[i][channel]) > 12)).length /
    a.length
  );
}

export async function figure(page, name) {
  return page.locator("#figures dt", { hasText: name }).locator("+ dd").textContent();
}
