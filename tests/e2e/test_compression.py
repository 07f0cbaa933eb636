"""Compressed chunks, read by the decoder that docs/protocol.md prints."""

import json

import msgpack

import pages
from harness import LOWLANDS, MEADOWS, Client, WorldTest, add, eventually, remove

MANUAL = {}
exec(pages.block("protocol.md", "python", "import math"), MANUAL)


class Inflater(Client):
    def __init__(self, daemon):
        super().__init__(daemon.port)
        daemon.clients.append(self)
        self.wire_bytes = 0
        assert self.call("hello", compression=["later", "zstd-planes"])["compression"] == "zstd-planes"

    def on_chunk(self, **chunk):
        self.wire_bytes += len(msgpack.packb(chunk))
        super().on_chunk(**MANUAL["inflate"](chunk))

    def on_near(self, **near):
        super().on_near(**MANUAL["inflate"](near))


class Compression(WorldTest):
    text = MEADOWS

    def test_the_demo_takes_under_a_third_and_loses_nothing(self):
        self.write(LOWLANDS)
        daemon = self.serve()
        small, plain = Inflater(daemon), daemon.client()
        for viewer, (x, z) in enumerate([(0, 0), (1500, 900), (-2000, 700)]):
            small.view(x, z, 100, viewer)
            plain.view(x, z, 100, viewer)
        self.assertEqual(small.chunks, plain.chunks)
        share = small.wire_bytes / sum(len(msgpack.packb(chunk)) for chunk in plain.chunks.values())
        self.assertLess(share, 1 / 3)

    def test_any_layers_edits_and_reloads(self):
        daemon = self.serve()
        small, plain = Inflater(daemon), daemon.client()
        plain.view(0, 0, 20)
        plain.edit(remove(plain.ids("tree")[0]), add(state={"keys": [1], "scales": "as it is"}))
        for text in MEADOWS, "seed: 1\n", MEADOWS + "sample_size: 32\n":
            self.write(text)
            plain.call("reload")
            for layers in ["terrain"], ["biomes"], ["features", "terrain"], ["apron", "biomes"], None:
                asked = {"cx": 0, "cz": 0, "layers": layers}
                chunk = MANUAL["inflate"](small.call("get_chunk", **asked))
                self.assertEqual(chunk, plain.call("get_chunk", **asked))
        self.assertEqual(small.hello["compression"], "zstd-planes")

    def test_near_batches_are_compressed_apart_and_once(self):
        daemon = self.serve()
        first, second, plain = Inflater(daemon), Inflater(daemon), daemon.client()
        first.view(0, 0, 100, near_radius=10)
        second.view(0, 0, 100, near_radius=60)
        self.assertEqual(plain.stat("chunks_generated") + plain.stat("chunks_loaded"), len(first.chunks))
        plain.view(0, 0, 100, near_radius=60)
        self.assertEqual((second.chunks, second.near), (plain.chunks, plain.near))
        self.assertTrue(all(second.near.values()))

    def test_a_chunk_is_compressed_once_and_stored_once(self):
        daemon = self.serve()
        first, second, plain = Inflater(daemon), Inflater(daemon), daemon.client()
        plain.send("view", position=[0, 0, 0], radius=60)
        first.view(0, 0, 60)
        plain.wait_ready(1)
        eventually(lambda: plain.stat("chunks_pending") == 0, "the chunks to be stored")
        before = plain.call("stats")
        second.view(0, 0, 60)
        after = plain.call("stats")
        self.assertEqual((second.chunks, plain.chunks), (first.chunks, first.chunks))
        for name in "chunks_generated", "chunks_loaded", "cache_bytes":
            self.assertEqual(after[name], before[name])
        self.assertEqual(self.count("chunks"), len(first.chunks))

    def test_a_chunk_that_is_cached_plain_is_not_made_again(self):
        daemon = self.serve()
        small, plain = Inflater(daemon), daemon.client()
        plain.view(0, 0, 60)
        small.view(0, 0, 60)
        self.assertEqual(small.chunks, plain.chunks)
        self.assertEqual(plain.stat("chunks_generated") + plain.stat("chunks_loaded"), len(plain.chunks))

    def test_those_who_do_not_ask_see_no_change(self):
        client = self.serve().client()
        self.assertNotIn("compression", client.call("hello", compression=["later"]))
        self.assertIn("heights", client.call("get_chunk", cx=0, cz=0))
        self.fails("invalid", "compression", client.call, "hello", compression=True)

    def test_the_c_client_sees_the_same_chunks_in_fewer_bytes(self):
        daemon = self.serve()
        admin, seen, sent = daemon.client(), [], [0]
        for more in [], ["--compress"]:
            options = "--connect", daemon.address, "--radius", 60, "--once", "--json", *more
            lines = self.run_program("worldgen-client", "watch", *options).stdout.splitlines()
            seen.append([line for line in map(json.loads, lines) if line["event"] == "chunk"])
            sent.append(admin.stat("bytes_sent"))
        self.assertTrue(seen[0] and seen[0] == seen[1])
        self.assertLess(sent[2] - sent[1], sent[1] / 2)
