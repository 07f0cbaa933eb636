/** Takes the manual's screenshots, or those that are named, into docs/images. */
import { join } from "node:path";
import { launch, open, settled } from "./browser.js";
import { Daemon, root } from "./daemon.js";

const shots = {
  viewer: { world: "demo", size: [1600, 800], hash: "at=-157,47.5,42&yaw=54&pitch=3&radius=480" },
  "viewer-coast": { world: "demo", hash: "at=-690,50,-600&yaw=122&pitch=-2&radius=440&panel=0" },
  "viewer-cottage": {
    world: "demo",
    hash: "at=-661.4,39.4,-412.5&yaw=50&pitch=-8&radius=50&panel=0",
    click: [0.49, 0.625],
  },
  "viewer-rooms": {
    world: "rooms",
    hash: "at=-14,11,12&yaw=35&pitch=-40&roofs=0&radius=70&time=dusk&panel=0",
  },
  "viewer-cave": { world: "cave", hash: "at=-19.5,1.5,-7.5&yaw=305&pitch=4&panel=0" },
};

const browser = await launch();
const cleanUps = [() => browser.close()];
try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(shots)) {
    const { world, hash, size: [width, height] = [1200, 675], click } = shots[name];
    const daemon = await new Daemon({ after: (cleanUp) => cleanUps.push(cleanUp) }, world).start();
    const page = await open(
      await browser.newContext({ viewport: { width, height } }),
      `${daemon.url}/#${hash}`,
    );
    page.setDefaultTimeout(600_000);
    await settled(page);
    // Its timings would be those of drawing in software.
    if (!hash.includes("panel=0")) await page.getByText("Figures").click();
    if (click) await page.mouse.click(click[0] * width, click[1] * height);
    await settled(page);
    await page.waitForTimeout(1500); // for the map's flashes to fade
    await page.screenshot({ path: join(root, "docs/images", `${name}.jpg`), quality: 84 });
    await page.close();
  }
} finally {
  for (const cleanUp of cleanUps) await cleanUp();
}
