"""What is stored, when, and what a changed world file does to it."""

import signal

from harness import WOODS, WorldTest, add, disc, eventually

MUSHROOM = "  mushroom: {asset: mushroom, chance: 30%, order: -1}\n"


class Registry(WorldTest):
    def visit(self, x=0, radius=64):
        daemon = self.serve()
        client = daemon.client()
        client.view(x, 0, radius)
        self.hello, self.stats = client.call("hello", protocol=1), client.call("stats")
        daemon.stop()
        return client

    def test_streamed_features_are_stored_unasked_and_decoration_is_not(self):
        client = self.serve().client()
        client.view(5000, 0, 64, layers=["terrain", "biomes"])
        client.view(0, 0, 64, layers=["features"])
        eventually(lambda: set(self.sql("SELECT cx, cz FROM chunks")) == disc(0, 0, 64), "the chunks")
        self.assertEqual(sorted(self.stored()), client.ids("tree"))
        self.assertTrue(client.ids("grass"))
        for tree, *row in self.sql("SELECT id, x, y, z, qx, qy, qz, qw, scale FROM features"):
            held = client.holds(tree)
            self.assertEqual(row[:7], held["position"] + held["rotation"])
            self.assertAlmostEqual(row[7], held["scale"], places=6)
        self.assertEqual(set(self.sql("SELECT * FROM generated")), {("tree", *at) for at in disc(0, 0, 64)})

    def test_a_signal_stops_the_daemon_with_everything_stored(self):
        for x, how in (0, signal.SIGINT), (9000, signal.SIGTERM):
            daemon = self.serve()
            client = daemon.client()
            client.send("view", position=[x, 0, 0], radius=1000, layers=["features"])
            while len(client.chunks) < 200:
                client.pump()
            edit = client.send("edit", ops=[add()])
            client.call("ping")
            daemon.process.send_signal(how)
            client.wait_closed()
            client.close()
            self.assertEqual(daemon.process.wait(60), 0)
            self.assertIn(client.wait(edit)["ids"][0], self.stored())
            self.assertLessEqual(set(client.chunks), set(self.sql("SELECT cx, cz FROM chunks")))

    def test_a_new_rule_fills_old_chunks_once_and_displaces_nothing(self):
        trees = self.visit().ids("tree")
        before = self.stored()
        self.write(WOODS + MUSHROOM)
        first = self.visit()
        self.assertEqual(first.ids("tree"), trees)
        self.assertGreater(len(first.ids("mushroom")), 1000)
        self.assertLessEqual(before.items(), self.stored().items())
        self.assertEqual(self.visit().features, first.features)
        self.assertEqual(self.stats["chunks_generated"], 0)
        self.assertEqual(self.count("features"), len(trees) + len(first.ids("mushroom")))

    def test_an_unrelated_rule_moves_nothing(self):
        first = self.visit()
        self.write(WOODS + "  moss: {asset: moss, chance: 30%, order: 1}\n")
        client = self.serve("--db", self.world / "other.db").client()
        client.view(0, 0, 64)
        self.assertTrue(client.ids("moss"))
        self.assertEqual(*([side.holds(i) for i in side.ids("tree")] for side in (first, client)))

    def test_stored_features_outlive_a_change_to_their_rule(self):
        trees = self.visit().ids("tree")
        self.write(WOODS.replace("5%", "50%"))
        self.assertEqual(self.visit().ids("tree"), trees)
        self.assertGreater(len(self.visit(3200).ids("tree")), 5 * len(trees))
        self.write(WOODS.replace("  tree:", "  # tree:"))
        self.assertEqual(self.visit().ids("tree"), trees)
        self.assertIn("tree", self.hello["rules"])

    def test_moved_ground_is_refused_with_the_reason(self):
        self.visit()
        for old, new, words in ("seed: 7", "seed: 8", "seed was"), (
            "height: 40",
            "height: 41",
            "terrain.height",
        ):
            self.write(WOODS.replace(old, new))
            complaint = self.refused_to_serve()
            self.assertIn(words, complaint)
            self.assertIn("worldgen apply", complaint)
        self.write(WOODS)
        self.visit()
