/** The client against the real daemon, beyond what tests/scenarios asks of every client. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import NodeSocket from "ws";
import { Client, chunksOf, connect, featuresOf, lightOf, sideOf } from "../dist/node.js";
import { Daemon, tokenFile, tokens, until } from "./daemon.js";

const woods = `
seed: 7
terrain: {height: 40, noise: {wavelength: 200, octaves: 4}}
features:
  tree: {asset: tree, chance: 5%, rotation: random_yaw, scale: [0.8, 1.2]}
  lamp: {asset: lamp, chance: 2%, light: {color: "#ff8000", high_distance: 20, low_distance: 200}}
zones:
  glade: {areas: [{circle: {center: [500, 0], radius: 9}}]}
`;
const here = { position: [16, 20, 16], radius: 40 };

const serve = (t, ...options) => new Daemon(t, { "world.yaml": woods, tokens: tokenFile }).start(...options);
const byId = (features) => Object.fromEntries(features.map((feature) => [feature.id, feature]));
const held = (client) => byId(client.chunks().flatMap((chunk) => [...featuresOf(client.world, chunk)]));
const firstOf = (client, rule) => Object.values(held(client)).find((feature) => feature.rule === rule);

async function join(t, daemon, options) {
  const client = await connect(daemon.rpc, options);
  t.after(() => client.close());
  return client;
}

/** A client whose socket the test can reach, as `client.socket`. */
async function joinBreakable(t, daemon) {
  let socket;
  const client = await Client.over(() => (socket = new NodeSocket(daemon.rpc)), { reconnect: true });
  t.after(() => client.close());
  return Object.defineProperty(client, "socket", { get: () => socket });
}

function record(client, event) {
  const seen = [];
  client.on(event, (value) => seen.push(value));
  return seen;
}

test("a view streams what queries find, and drops it again", async (t) => {
  const client = await join(t, await serve(t));
  await client.view(here);
  assert.equal(client.chunks().length, 9);
  const { heights } = await client.call("sample", { points: [[3, 5]] });
  assert.equal(client.chunk(0, 0).heights[5 * 33 + 3], Math.fround(heights[0]));

  const { features } = await client.call("find", { position: here.position, radius: 30 });
  assert.ok(features.length > 10);
  for (const found of features)
    assert.deepEqual(
      { ...client.feature(found.id), private: {} },
      { ...found, scale: Math.fround(found.scale) },
    );

  const drops = record(client, "drop");
  await client.unview();
  assert.deepEqual([drops.length, client.chunks().length, client.lights().size], [9, 0, 0]);
});

test("a superseded view resolves with the last, and a refused one changes nothing", async (t) => {
  const client = await join(t, await serve(t));
  await Promise.all([client.view({ position: [5000, 0, 0], radius: 300 }), client.view(here)]);
  await assert.rejects(client.view({ radius: 9000 }), { code: "limit", message: /9000/ });
  assert.ok(client.chunk(0, 0));
  assert.ok(client.chunks().every(({ cx }) => Math.abs(cx) <= 1));
});

test("a state with the key __proto__ neither breaks the stream nor sets a prototype", async (t) => {
  const client = await join(t, await serve(t));
  await client.view(here);
  const state = JSON.parse('{"__proto__": {"admin": true}}');
  const { ids } = await client.edit([{ op: "add", asset: "crate", position: [1, 2, 3], state }]);
  assert.deepEqual(client.feature(ids[0]).state, { __proto___: { admin: true } });
});

test("lights follow their tiers, and go off when removed", async (t) => {
  const client = await join(t, await serve(t));
  await client.view(here);
  const lamp = firstOf(client, "lamp");
  assert.equal(lightOf(client.world, lamp).color, "#ff8000");
  await client.view({ position: lamp.position });
  assert.equal(client.lights().get(lamp.id), "high");
  await client.view({ shadow_budget: 0 });
  assert.equal(client.lights().get(lamp.id), "low");
  const changes = record(client, "lights");
  await client.edit([{ op: "remove", id: lamp.id }]);
  assert.deepEqual([client.lights().has(lamp.id), changes[0].off], [false, [lamp.id]]);
});

test("results have typed columns", async (t) => {
  const client = await join(t, await serve(t));
  const map = await client.call("biome_map", { origin: [0, 0], size: [33, 2], step: 1, packed: true });
  const chunk = await client.call("get_chunk", { cx: 0, cz: 0 });
  assert.deepEqual(map.heights, chunk.heights.slice(0, 66));
  assert.ok(map.packed instanceof Float32Array && chunk.batches[0].keys instanceof Uint32Array);
  const { areas } = await client.call("zones", { center: [500, 0], radius: 20 });
  assert.deepEqual(areas, [{ zone: "glade", circle: { center: [500, 0], radius: 9 } }]);
  const { lods, solids } = await client.call("stand_in", { asset: "oak" });
  const columns = [...lods.flatMap(Object.values), ...solids];
  assert.deepEqual(
    columns.map((column) => column.constructor),
    new Array(13).fill(Float32Array),
  );
});

test("tokens decide the role, and failures name their cause", async (t) => {
  const daemon = await serve(t, "--tokens", "tokens", "--limit", "request_bytes=20000");
  await assert.rejects(connect(daemon.rpc), { code: "unauthorized" });
  await assert.rejects(connect(daemon.rpc, { token: "not-the-right-one", reconnect: true }), {
    code: "unauthorized",
  });
  const client = await join(t, daemon, { token: tokens.viewer });
  assert.equal(client.world.role, "viewer");
  await assert.rejects(client.call("stats"), { code: "unauthorized" });
  await assert.rejects(client.call("sample", { points: Array(3000).fill([0.5, 0.5]) }), { code: "limit" });
  assert.deepEqual(await client.call("ping"), {});

  const errors = record(client, "error");
  await daemon.stop();
  await until(() => client.status === "closed");
  assert.match(errors[0].message, /lost the connection/);
  await assert.rejects(client.call("ping"), { code: "disconnected" });
  await assert.rejects(connect(daemon.rpc), {
    code: "disconnected",
    message: /cannot connect.*ECONNREFUSED/,
  });
});

const glade = woods.replace("light: {", "visibility: near, light: {");
const wide = { position: [16, 20, 16], radius: 120 };
const places = (chunks) => chunks.map(({ cx, cz }) => `${cx},${cz}`).sort();
const nearChunks = (client) => client.chunks().filter((chunk) => chunk.near);

test("near batches and their lights come and go with the viewer", async (t) => {
  const daemon = await new Daemon(t, { "world.yaml": glade }).start();
  const [client, whole] = [await join(t, daemon, { compress: true }), await join(t, daemon)];
  await Promise.all([client.view({ ...wide, near_radius: 1 }), whole.view(wide)]);
  assert.deepEqual(places(nearChunks(client)), ["0,0"]);
  const lamps = (from) => [...featuresOf(from.world, from.chunk(0, 0), "light")];
  assert.deepEqual(lamps(client), lamps(whole));
  const [first, second, third] = lamps(client);
  assert.deepEqual(
    [...client.lights().keys()].sort(),
    lamps(whole)
      .map(({ id }) => id)
      .sort(),
  );

  await client.edit([
    { op: "remove", id: first.id },
    { op: "update", id: second.id, scale: 2 },
  ]);
  const drops = record(client, "drop_near");
  await client.view({ position: [80, 20, 16] });
  assert.deepEqual([places(drops), places(nearChunks(client))], [["0,0"], ["2,0"]]);
  assert.deepEqual(
    lamps(client).map(({ id }) => id),
    [second.id],
  );
  assert.deepEqual([client.lights().has(second.id), client.lights().has(third.id)], [true, false]);
});

test("after a break only changed near batches come again, whichever viewer gave a near_radius", async (t) => {
  const daemon = await new Daemon(t, { "world.yaml": glade }).start();
  const [client, witness] = [await joinBreakable(t, daemon), await join(t, daemon)];
  const views = [
    { position: [900, 0, 0], radius: 20 },
    { ...wide, viewer: 1, near_radius: 30 },
  ];
  for (const view of views) await Promise.all([client.view(view), witness.view(view)]);
  await Promise.all([client.view({}), witness.view({})]);
  const [chunks, near] = [record(client, "chunk"), record(client, "near")];
  const [lamp] = featuresOf(client.world, client.chunk(0, 0), "light");

  client.socket.onmessage = null;
  await witness.edit([{ op: "remove", id: lamp.id }]);
  client.socket.terminate();
  await Promise.all([client.view({}), client.view({ viewer: 1 })]);
  assert.deepEqual([places(chunks), places(near)], [["0,0"], ["0,0"]]);
  assert.deepEqual(held(client), held(witness));
  assert.deepEqual(client.lights(1), witness.lights(1));
});

test("an apron has the neighbours' samples, and is claimed after a break", async (t) => {
  const daemon = await serve(t);
  const [client, packed] = [await joinBreakable(t, daemon), await join(t, daemon, { compress: true })];
  await Promise.all([client, packed].map((one) => one.view({ ...here, layers: ["terrain", "apron"] })));
  assert.deepEqual(client.chunk(0, 0).apron.slice(33, 66), client.chunk(0, 1).heights.slice(33, 66));
  assert.deepEqual(packed.chunk(0, 0), client.chunk(0, 0));
  const chunks = record(client, "chunk");
  client.socket.terminate();
  await client.view({});
  assert.deepEqual(chunks, []);
});

test("a restart is a reset, and the views stream again", async (t) => {
  const daemon = await serve(t);
  const client = await join(t, daemon, { reconnect: true });
  await client.view(here);
  const [before, resets, statuses] = [held(client), record(client, "reset"), record(client, "status")];
  await daemon.stop();
  await daemon.start();
  await until(() => resets.length);
  await client.view({});
  assert.deepEqual([held(client), statuses], [before, ["connecting", "open"]]);
});

test("a view that a restarted daemon refuses is reported and forgotten", async (t) => {
  const daemon = await serve(t);
  const client = await join(t, daemon, { reconnect: true });
  await client.view(here);
  const errors = record(client, "error");
  await daemon.stop();
  await daemon.start("--limit", "radius=32");
  await until(() => errors.length);
  assert.deepEqual([errors[0].code, client.chunks(), client.status], ["limit", [], "open"]);
});

test("compressed chunks are the same to the bit, in far fewer bytes", async (t) => {
  const daemon = await new Daemon(t, "demo").start();
  const [plain, packed] = [await join(t, daemon), await join(t, daemon, { compress: true })];
  await plain.edit([{ op: "add", asset: "crate", position: [1, 2, 3], state: { keys: "no column" } }]);
  for (const position of [
    [0, 0, 0],
    [-9999000, 0, 9999000],
  ]) {
    await Promise.all([plain, packed].map((client) => client.view({ position, radius: 100 })));
    for (const chunk of plain.chunks()) assert.deepEqual(packed.chunk(chunk.cx, chunk.cz), chunk);
  }
  const ask = { cx: 0, cz: 0, layers: ["features"] };
  assert.deepEqual(await packed.call("get_chunk", ask), await plain.call("get_chunk", ask));
  assert.ok(packed.bytesReceived < plain.bytesReceived / 2);
});

test("a reload resets, and a broken file gives problems until it is mended", async (t) => {
  const daemon = await serve(t);
  const client = await join(t, daemon, { compress: true });
  await client.view(here);
  daemon.save("world.yaml", `${woods}nonsense: 1`);
  await assert.rejects(client.call("reload"));
  await until(() => client.problems.length);
  assert.match(client.problems[0], /nonsense/);
  assert.deepEqual((await join(t, daemon)).problems, client.problems);

  const readies = record(client, "ready");
  daemon.save("world.yaml", woods.replace("asset: tree", "asset: palm"));
  await client.call("reload");
  await until(() => readies.length);
  assert.deepEqual([client.problems, client.chunks().length, firstOf(client, "tree").asset], [[], 9, "palm"]);
});

test("over TLS it trusts only a certificate that it can verify, for the name that it asked for", async (t) => {
  const secure = async (name) => {
    const daemon = new Daemon(t, { "world.yaml": woods });
    const request =
      "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem";
    const subject = ["-subj", "/CN=test", "-addext", `subjectAltName=${name}`];
    execFileSync("openssl", [...request.split(" "), ...subject], { cwd: daemon.folder, stdio: "ignore" });
    await daemon.start("--tls-cert", "cert.pem", "--tls-key", "key.pem");
    return [daemon, readFileSync(`${daemon.folder}/cert.pem`)];
  };
  const [daemon, ca] = await secure("IP:127.0.0.1");
  const [impostor, itsCa] = await secure("DNS:elsewhere.test");
  await (await join(t, daemon, { ca })).view(here);
  await assert.rejects(connect(daemon.rpc), /self.signed/);
  await assert.rejects(connect(daemon.rpc, { ca: itsCa }), /self.signed|signature/);
  await assert.rejects(connect(impostor.rpc, { ca: itsCa }), /does not match/);
});

const forest = woods.replace("tree, chance", "tree, visibility: far, chance");
const afar = { ...here, far_radius: 200, horizon: 1000 };
const farTrees = (client) =>
  byId(
    client
      .tiles()
      .flatMap((tile) => chunksOf(client.world, tile))
      .flatMap((chunk) => [...featuresOf(client.world, chunk)]),
  );

test("tiles have the ground and the far features of their chunks, and go at a reset or an unview", async (t) => {
  const daemon = await new Daemon(t, { "world.yaml": forest }).start();
  const [client, witness] = [await join(t, daemon, { compress: true }), await join(t, daemon)];
  const [arrived, dropped] = [record(client, "tile"), record(client, "drop_tile")];
  await Promise.all([client.view(afar), witness.view({ ...here, radius: 200 })]);
  const trees = farTrees(client);
  const beyond = Object.values(held(witness)).filter(
    ({ id, rule }) => rule === "tree" && !client.feature(id),
  );
  assert.ok(beyond.length > 1000);
  for (const tree of beyond) assert.deepEqual(trees[tree.id], tree);
  const tile = client.tileOver(4, 0);
  assert.equal(tile.tx * sideOf(client.world, tile), 128);
  assert.equal(tile.heights[1], witness.chunk(4, 0).heights[2 ** tile.level]);
  assert.ok(client.tileOver(-30, 0).level > tile.level && !client.tileOver(-300, 0));

  const count = arrived.length;
  await witness.call("reload");
  await until(() => arrived.length === 2 * count);
  await client.unview();
  assert.deepEqual([dropped.length, client.tiles()], [2 * count, []]);
});
