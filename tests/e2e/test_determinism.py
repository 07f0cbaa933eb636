"""An unedited chunk has the same bytes however it is come by."""

import hashlib
import os
import platform

import msgpack
from harness import DEMO, MEADOWS, WorldTest

AREA = [(cx, cz) for cz in range(-6, 7) for cx in range(-6, 7)]


class Determinism(WorldTest):
    text = DEMO

    def fetch(self, database, order=AREA, *options, **more):
        daemon = self.serve("--db", self.world / database, *options, **more)
        client = daemon.client()
        requests = {at: client.send("get_chunk", cx=at[0], cz=at[1]) for at in order}
        chunks = {at: client.wait(request) for at, request in requests.items()}
        self.assertTrue(any(chunk["batches"] for chunk in chunks.values()))
        self.stats = client.call("stats")
        daemon.stop()
        return {at: hashlib.sha256(msgpack.packb(chunk)).hexdigest() for at, chunk in chunks.items()}

    def test_order_workers_and_restarts_change_no_byte(self):
        first = self.fetch("a.db", AREA, "--workers", 1)
        self.assertEqual(self.fetch("b.db", AREA[::-1], "--workers", 8), first)
        self.assertEqual(self.fetch("c.db", self.random().sample(AREA, len(AREA)), "--workers", 8), first)
        self.assertEqual(self.fetch("a.db"), first)
        self.assertEqual((self.stats["chunks_loaded"], self.stats["chunks_generated"]), (len(AREA), 0))

    def test_every_vector_path_gives_the_same_bytes(self):
        first = self.fetch("best.db")
        narrow = {"x86_64": "sse2", "aarch64": "neon"}.get(platform.machine(), "scalar")
        for path in {"scalar", narrow, self.stats["simd"]}:
            self.assertEqual(self.fetch(f"{path}.db", env={**os.environ, "WORLDGEN_SIMD": path}), first, path)
            self.assertEqual(self.stats["simd"], path)

    def test_an_unknown_vector_path_is_refused(self):
        done = self.tool("check", expect=1, env={**os.environ, "WORLDGEN_SIMD": "mmx"})
        self.assertIn("WORLDGEN_SIMD", done.stderr)

    def test_reordering_the_file_moves_nothing(self):
        self.write(MEADOWS)
        first = self.fetch("a.db")
        lines = MEADOWS.splitlines(keepends=True)
        sections = [
            lines[9:10],
            lines[:9:-1],
            lines[5:6],
            lines[8:5:-1],
            lines[2:3],
            lines[4:2:-1],
            lines[:2],
        ]
        self.write("".join(sum(sections, [])))
        self.assertEqual(self.fetch("b.db"), first)
        self.assertEqual(self.fetch("a.db"), first)
