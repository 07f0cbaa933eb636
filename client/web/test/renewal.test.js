/** Players' tokens in the client, against the real daemon. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "../dist/node.js";
import { Daemon, sign, tokenKey, until } from "./daemon.js";

const options = ["--token-key", "token.key"];
/** From the middle of a chunk, a radius of 1 has one chunk, 16 has five and 24 has nine. */
const token = (radius, more) => sign({ area: [16, 16, radius], jti: "x".repeat(2000), ...more });

async function setUp(t, first = token(1)) {
  const world = { "world.yaml": "terrain: {height: 0}", "token.key": tokenKey };
  const daemon = await new Daemon(t, world).start(...options);
  const client = await connect(daemon.rpc, { token: first, reconnect: true });
  t.after(() => client.close());
  await client.view({ position: [16, 0, 16], radius: 100 });
  return { daemon, client };
}

async function holding(client) {
  await client.view({});
  return [client.world.role, client.world.area[2], client.chunks().length];
}

test("a renewal keeps the connection and serves the next, and a refused one changes nothing", async (t) => {
  const { daemon, client } = await setUp(t);
  const statuses = [];
  client.on("status", (status) => statuses.push(status));
  assert.deepEqual((await client.renew(token(24))).area, [16, 16, 24]);
  assert.deepEqual(await holding(client), ["viewer", 24, 9]);
  await client.renew(token(16, { role: "editor" }));
  await assert.rejects(client.renew(token(1, { exp: 1 })), { code: "unauthorized", message: /expired/ });
  assert.deepEqual([await holding(client), statuses], [["editor", 16, 5], []]);
  await daemon.stop();
  await daemon.start(...options);
  assert.deepEqual(await holding(client), ["editor", 16, 5]);
  assert.deepEqual(statuses, ["connecting", "open"]);
});

test("of the renewals during a break only the last is sent", async (t) => {
  const { daemon, client } = await setUp(t);
  await daemon.stop();
  await until(() => client.status === "connecting");
  const renewals = [1, 2, 3, 4].map((exp) => client.renew(token(16, { exp })));
  renewals.push(client.renew(token(24)));
  await daemon.start(...options);
  await Promise.all(renewals);
  assert.deepEqual(await holding(client), ["viewer", 24, 9]);
});

test("a token that expires closes the client, which says why", async (t) => {
  const { client } = await setUp(t);
  const closing = new Promise((resolve) => client.on("error", resolve));
  await client.renew(token(1, { exp: Date.now() / 1000 + 2 }));
  assert.match((await closing).message, /expired/);
  assert.equal(client.status, "closed");
});
