"""Runs the real programs, and talks to them with Debian's msgpack over a plain socket."""

import array
import contextlib
import json
import math
import os
import pathlib
import random
import re
import select
import signal
import socket
import sqlite3
import subprocess
import tempfile
import time
import unittest

import msgpack

import postgres

ROOT = pathlib.Path(__file__).resolve().parents[2]
BIN = pathlib.Path(os.environ.get("WORLDGEN_BIN", ROOT / "build" / "bin"))
DEMO = (ROOT / "examples" / "demo" / "world.yaml").read_text()
LOWLANDS = (ROOT / "tests" / "fixtures" / "lowlands.yaml").read_text()
PATIENCE_S = 60
SANITIZED = (BIN / "worldgen").exists() and b"san_init" in (BIN / "worldgen").read_bytes()

# With WORLDGEN_TEST_DB=postgres, each WorldTest keeps its world in a schema of a private server.
ON_POSTGRES = os.environ.get("WORLDGEN_TEST_DB") == "postgres"
sqlite_only = unittest.skipIf(ON_POSTGRES, "it is about SQLite's files or tables")
USE_DATABASE = {"serve", "pregen", "apply", "prune", "verify", "backup", "check", "explain", "export", "map"}

# Marks a test that is long because of its sizes, and whose code smaller ones reach too.
bulky = unittest.skipIf(SANITIZED and os.environ.get("WORLDGEN_QUICK"), "a quick run does not sanitize it")

# Small, so that a test can reason about all of it.
WOODS = """\
seed: 7
terrain: {height: 40, noise: {wavelength: 200, octaves: 4}}
features:
  tree: {asset: tree, chance: 5%, rotation: random_yaw, scale: [0.8, 1.2]}
  grass: {asset: grass, chance: 10%, on_occupied: alongside, persist: false}
"""

# Its biomes meet within a few chunks of the origin.
MEADOWS = """\
seed: 11
terrain: {height: 60, noise: {wavelength: 150, octaves: 5}}
climate:
  wet: {wavelength: 120}
  warm: {wavelength: 170}
biomes:
  bog: {climate: {wet: 0.8, warm: 0.3}, curve: 0.3}
  heath: {climate: {wet: 0.2, warm: 0.3}, curve: [[0, 0.2], [1, 1, 2, 0]]}
  wood: {climate: {wet: 0.5, warm: 0.8}, curve: 0.7}
features:
  tree: {asset: tree, chance: 10%, biomes: [wood, bog], rotation: random_yaw, scale: [0.8, 1.2]}
  rock: {asset: rock, chance: 3%, rotation: random, align: 0.5}
  grass: {asset: grass, chance: 10%, on_occupied: alongside, persist: false}
"""

TOKENS = {"viewer": "token-of-players", "editor": "token-of-shard", "admin": "token-of-ops"}


class RpcError(Exception):
    def __init__(self, error):
        super().__init__(f"{error['code']}: {error['message']}")
        self.code = error["code"]
        self.message = error["message"]


def numbers(code, data):
    return array.array(code, data).tolist()


def features_of(chunk, chunk_size=32):
    """Every feature of a chunk as a feature map, by id."""
    found = {}
    for batch in chunk["batches"]:
        p, q, scales = (numbers("f", batch[k]) for k in ("positions", "rotations", "scales"))
        for i, key in enumerate(numbers("I", batch["keys"])):
            x, y, z = p[3 * i : 3 * i + 3]
            feature = {k: batch[k] for k in ("rule", "asset", "kind")}
            feature.update(
                id=f"{batch['prefix']}{key}",
                position=[chunk["cx"] * chunk_size + x, y, chunk["cz"] * chunk_size + z],
                rotation=q[4 * i : 4 * i + 4],
                scale=scales[i],
                state={},
                rev=0,
            )
            assert feature["id"] not in found
            found[feature["id"]] = feature
    for feature in chunk.get("features", []):
        assert feature["id"] not in found
        found[feature["id"]] = feature
    return found


def distance_to(at, x, z, size=32):
    cx, cz = at
    dx = max(cx * size - x, x - (cx + 1) * size, 0)
    dz = max(cz * size - z, z - (cz + 1) * size, 0)
    return math.hypot(dx, dz)


def disc(x, z, radius, size=32):
    """The chunks whose square comes within `radius` of a point."""
    reach = int(radius // size) + 2
    cx, cz = int(x // size), int(z // size)
    around = range(-reach, reach + 1)
    square = ((cx + i, cz + j) for i in around for j in around)
    return {at for at in square if distance_to(at, x, z, size) <= radius}


def add(x=1, z=1, **more):
    return {"op": "add", "asset": "crate", "position": [x, 0, z], **more}


def update(feature_id, **more):
    return {"op": "update", "id": feature_id, **more}


def remove(feature_id, **more):
    return {"op": "remove", "id": feature_id, **more}


def restore(feature_id, **more):
    return {"op": "restore", "id": feature_id, **more}


def sculpt(mode, x, z, radius, **more):
    return {"op": "sculpt", "mode": mode, "center": [x, z], "radius": radius, **more}


def dig(x, z, radius=4, depth=3, **more):
    return sculpt("raise", x, z, radius, amount=-depth, **more)


def clear(x, z, radius):
    return {"op": "clear", "center": [x, z], "radius": radius}


def chunks_in(events):
    return [(body["cx"], body["cz"]) for name, body in events if name == "chunk"]


def eventually(condition, what):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


class Client:
    """Holds what the stream tells it to, and checks the stream's promises as it goes."""

    def __init__(self, port, receive_buffer=None):
        self.chunks = {}
        self.features = {}
        self.near = {}  # by chunk: the features of its near batches, apart from the rest
        self.events = []
        self.socket = None
        self.connect(port, receive_buffer)

    def open(self, port, receive_buffer):
        opened = socket.socket()
        if receive_buffer:
            opened.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
        opened.settimeout(PATIENCE_S)
        opened.connect(("127.0.0.1", port))
        opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return opened

    def connect(self, port, receive_buffer=None):
        self.close()
        self.socket = self.open(port, receive_buffer)
        self.unpacker = msgpack.Unpacker()
        self.last_id = 0
        self.replies = {}
        self.ready = {}

    def close(self):
        if self.socket:
            self.socket.close()

    def send(self, method, **params):
        self.last_id += 1
        self.socket.sendall(msgpack.packb([0, self.last_id, method, [params]]))
        return self.last_id

    def pump(self):
        data = self.socket.recv(1 << 20)
        if not data:
            raise EOFError
        self.unpacker.feed(data)
        for message in self.unpacker:
            if message[0] == 1:
                self.replies[message[1]] = message[2:]
            else:
                self.events.append((message[1], message[2][0]))
                if handler := getattr(self, "on_" + message[1], None):
                    handler(**message[2][0])

    def wait(self, request):
        while request not in self.replies:
            self.pump()
        error, result = self.replies.pop(request)
        if error:
            raise RpcError(error)
        return result

    def call(self, method, **params):
        return self.wait(self.send(method, **params))

    def edit(self, *ops, **params):
        return self.call("edit", ops=list(ops), **params)

    def wait_ready(self, seq, viewer=0):
        while self.ready.get(viewer) != seq:
            self.pump()

    def view(self, x, z, radius, viewer=0, **params):
        """Waits for `ready`, and returns the notifications up to it."""
        self.events = []
        reply = self.call("view", position=[x, 0, z], radius=radius, viewer=viewer, **params)
        self.wait_ready(reply["seq"], viewer)
        return self.events

    def get(self, *ids):
        return self.call("get", ids=ids)["features"]

    def stat(self, name):
        return self.call("stats")[name]

    def wait_closed(self):
        """Reads until the daemon hangs up."""
        with contextlib.suppress(EOFError, ConnectionResetError):
            while True:
                self.pump()

    def snapshot(self, at):
        return features_of(self.call("get_chunk", cx=at[0], cz=at[1]))

    def ids(self, rule):
        return sorted(i for held in self.features.values() for i, f in held.items() if f["rule"] == rule)

    def holds(self, feature_id):
        return next((held[feature_id] for held in self.features.values() if feature_id in held), None)

    def on_chunk(self, **chunk):
        at = chunk["cx"], chunk["cz"]
        self.chunks[at] = chunk
        self.features[at] = features_of(chunk) if "batches" in chunk else {}
        if not chunk.get("near_follows"):
            self.near.pop(at, None)

    def on_near(self, **near):
        at = near["cx"], near["cz"]
        assert near["rev"] == self.chunks[at]["rev"]
        self.near[at] = features_of(near)

    def on_drop_near(self, chunks, **_):
        for cx, cz in chunks:
            self.near.pop((cx, cz), None)

    def on_drop(self, chunks, **_):
        for cx, cz in chunks:
            del self.chunks[cx, cz], self.features[cx, cz]
            self.near.pop((cx, cz), None)

    def on_delta(self, rev, chunks, **_):
        for part in chunks:
            at = part["cx"], part["cz"]
            assert rev > self.chunks[at]["rev"]
            self.chunks[at]["rev"] = rev
            if "ground" in part:
                self.patch_ground(at, **part["ground"])
            for feature_id in part["remove"]:
                assert self.features[at].pop(feature_id, None) or self.near
            for feature_id in part["remove"] + [f["id"] for f in part["upsert"]]:
                self.near.get(at, {}).pop(feature_id, None)
        for part in chunks:
            self.features[part["cx"], part["cz"]].update((f["id"], f) for f in part["upsert"])

    def patch_ground(self, at, first, size, heights, lifted, **_):
        chunk = self.chunks[at]
        own, apron = bytearray(chunk.get("heights", b"")), bytearray(chunk.get("apron", b""))
        n = math.isqrt(len(own) // 4) or len(apron) // 16
        for i in range(size[0] * size[1]):
            column, row = first[0] + i % size[0], first[1] + i // size[0]
            if 0 <= column < n and 0 <= row < n:
                layer, index = own, row * n + column
            elif 0 <= column < n:
                layer, index = apron, (row == n) * n + column
            elif 0 <= row < n:
                layer, index = apron, (2 + (column == n)) * n + row
            else:
                continue
            if layer:
                layer[4 * index : 4 * index + 4] = heights[4 * i : 4 * i + 4]
        chunk.update({key: bytes(layer) for key, layer in (("heights", own), ("apron", apron)) if layer})
        for rows in lifted:
            for key, y in zip(numbers("I", rows["keys"]), numbers("f", rows["ys"])):
                for held in self.features[at], self.near.get(at, {}):
                    if feature := held.get(f"{rows['prefix']}{key}"):
                        feature["position"][1] = y

    def on_reset(self, **hello):
        self.hello = hello
        self.chunks, self.features, self.near, self.ready = {}, {}, {}, {}

    def on_ready(self, viewer, seq, **_):
        self.ready[viewer] = seq


class Daemon:
    def __init__(self, world, *options, port=0, program=BIN / "worldgen", **popen):
        self.log_path = (world if world.is_dir() else world.parent) / "daemon.log"
        command = [program, "serve", world, "--listen", f"127.0.0.1:{port}", *map(str, options)]
        with open(self.log_path, "a") as log:
            self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True, **popen)
        answered = select.select([self.process.stdout], [], [], PATIENCE_S)[0]
        line = self.process.stdout.readline() if answered else ""
        if not line.startswith("listening on 127.0.0.1:"):
            self.kill()
            raise AssertionError(f"the daemon did not start: {line}{self.log()}")
        self.port = int(line.split(":")[1])
        self.address = f"127.0.0.1:{self.port}"
        self.clients = []
        if "--http" in options:
            self.url = self.process.stdout.readline().removeprefix("viewer on ").strip()
            self.http_port = int(self.url.rsplit(":", 1)[1])

    def log(self):
        return self.log_path.read_text()

    def client(self, token=None, **options):
        client = Client(self.port, **options)
        self.clients.append(client)
        if token:
            client.call("hello", protocol=1, token=token)
        return client

    def memory_mb(self, measure="VmRSS"):
        status = pathlib.Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split(f"{measure}:")[1].split()[0]) / 1024

    def sanitized(self):
        return (
            re.search(r"lib[at]san", pathlib.Path(f"/proc/{self.process.pid}/maps").read_text()) is not None
        )

    def stop(self, how=signal.SIGTERM, expect=0):
        if self.process.stdout.closed:
            return
        for client in self.clients:
            client.close()
        self.process.send_signal(how)
        try:
            status = self.process.wait(PATIENCE_S)
        finally:
            self.kill()
        assert status == expect, f"the daemon ended with {status}:\n{self.log()}"

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
        for client in getattr(self, "clients", []):
            client.close()


class WorldTest(unittest.TestCase):
    """Each test has a folder with a world file, and every daemon that it starts must stop cleanly."""

    text = WOODS
    on_postgres = ON_POSTGRES

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.world = pathlib.Path(folder.name)
        self.db = self.world / "world.db"
        if self.on_postgres:
            self.db = self.new_database()
        self.write(self.text)

    def new_database(self):
        return postgres.shared().new_url()

    def with_database(self, command, arguments):
        """A command's arguments, with the URL that stands in for the world.db beside the world file."""
        wanted = self.on_postgres and command in USE_DATABASE and "--db" not in arguments
        return (*arguments, "--db", self.db) if wanted else arguments

    def write(self, text):
        """Any of the demo's files that the text names comes along."""
        (self.world / "world.yaml").write_text(text)
        for file in (ROOT / "examples" / "demo").iterdir():
            if file.suffix in (".csv", ".glb") and file.name in text:
                (self.world / file.name).write_bytes(file.read_bytes())

    def serve(self, *options, **more):
        daemon = Daemon(self.world, *self.with_database("serve", options), **more)
        self.addCleanup(daemon.stop)
        return daemon

    def tokens(self):
        """The options for a daemon with a token for each role."""
        path = self.world / "tokens.txt"
        path.write_text("".join(f"{role}-1 {role} {token}\n" for role, token in TOKENS.items()))
        return "--tokens", path

    def command_line(self, program, arguments):
        if program == "worldgen" and self.world in arguments[1:2]:
            arguments = self.with_database(arguments[0], arguments)
        return [BIN / program, *map(str, arguments)]

    def start_program(self, program, *arguments):
        command = self.command_line(program, arguments)
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def open_database(self):
        """A connection that may write, as another program would have."""
        if self.on_postgres:
            session = postgres.Session(self.db)
            self.addCleanup(session.close)
            return session
        connection = sqlite3.connect(self.db, isolation_level=None, timeout=PATIENCE_S)
        self.addCleanup(connection.close)
        return connection

    def stored(self):
        return {row[0]: row for row in self.sql("SELECT * FROM features")}

    def random(self):
        seed = int(os.environ.get("WORLDGEN_TEST_SEED", 1))
        print(f"{self.id()}: WORLDGEN_TEST_SEED={seed}")
        return random.Random(seed)

    def run_program(self, program, *arguments, expect=0, **options):
        command = self.command_line(program, arguments)
        done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S, **options)
        self.assertEqual(done.returncode, expect, done.stdout + done.stderr)
        return done

    def tool(self, command, *arguments, **options):
        return self.run_program("worldgen", command, self.world, *arguments, **options)

    def tool_json(self, command, *arguments):
        return json.loads(self.tool(command, *arguments, "--json").stdout)

    def refused_to_serve(self, *options):
        return self.tool("serve", "--listen", "127.0.0.1:0", *options, expect=1).stderr

    def sql(self, query, *values, db=None):
        if str(db or self.db).startswith("postgresql://"):
            text = query.replace("%", "%%").replace("?", "%s") if values else query
            return postgres.query(db or self.db, text, *values)
        connection = sqlite3.connect(f"{pathlib.Path(db or self.db).as_uri()}?mode=ro", uri=True)
        try:
            return connection.execute(query, values).fetchall()
        finally:
            connection.close()

    def count(self, view):
        return self.sql(f"SELECT count(*) FROM {view}")[0][0]

    def fails(self, code, words, function, *arguments, **params):
        with self.assertRaises(RpcError) as caught:
            function(*arguments, **params)
        self.assertEqual(caught.exception.code, code, caught.exception.message)
        self.assertIn(words, caught.exception.message)
