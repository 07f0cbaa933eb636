"""Resuming a stream with `have`."""

from harness import WorldTest, add, chunks_in, disc

LAYERS = ["terrain", "biomes", "features"]


class Resume(WorldTest):
    def setUp(self):
        super().setUp()
        self.daemon = self.serve("--cache-mb", 0)
        self.client = self.daemon.client()
        self.epoch = self.client.call("hello", protocol=1)["epoch"]
        self.client.view(0, 0, 64)
        self.client.close()

    def resume(self, x, z, layers=LAYERS):
        self.client.connect(self.daemon.port)
        chunks = [[*at, chunk["rev"]] for at, chunk in self.client.chunks.items()]
        have = {"epoch": self.epoch, "layers": layers, "chunks": chunks}
        return chunks_in(self.client.view(x, z, 64, have=have))

    def test_only_changed_chunks_come_again_and_deltas_follow_for_all(self):
        self.daemon.client().edit(add(40, 1))
        self.assertEqual(self.resume(0, 0), [(1, 0)])
        crate = self.client.edit(add(-1, -1))["ids"][0]
        self.assertIn(crate, self.client.features[-1, -1])

    def test_claims_that_are_left_behind_are_dropped(self):
        self.assertCountEqual(self.resume(100, 0), disc(100, 0, 64) - disc(0, 0, 64))
        self.assertLessEqual(set(self.client.chunks), disc(100, 0, 96))

    def test_a_stale_chunk_in_the_margin_does_not_stay(self):
        self.daemon.client().edit(add(-70, 1))
        self.resume(10, 0)
        self.assertIn((-3, 0), disc(0, 0, 64) - disc(10, 0, 64))
        self.assertNotIn((-3, 0), self.client.chunks)

    def test_claims_with_too_few_layers_are_resent(self):
        self.assertCountEqual(self.resume(0, 0, ["features"]), disc(0, 0, 64))

    def test_claims_from_before_a_restart_are_resent(self):
        self.daemon.stop()
        self.daemon = self.serve()
        self.addCleanup(self.client.close)
        self.assertCountEqual(self.resume(0, 0), disc(0, 0, 64))
