"""--seed replaces the world file's seed, and the database remembers it."""

import shutil

from harness import ROOT, WOODS, WorldTest

AREA = "--center", "0,0", "--radius", 40


class Seed(WorldTest):
    def chunk(self, *options, then=None):
        daemon = self.serve(*options)
        client = daemon.client()
        if then:
            client.call(then)
        found = client.call("get_chunk", cx=9, cz=9)
        daemon.stop()
        return found["heights"], found["batches"]

    def test_it_gives_the_world_of_that_seed_in_the_file(self):
        own = self.chunk("--db", self.world / "own.db")
        for number, (given, written) in enumerate(
            [("misty: isles #2", "'misty: isles #2'"), ("42.0", 42), ("0", 0)]
        ):
            self.write(WOODS)
            seeded = self.chunk("--seed", given, "--db", self.world / f"given-{number}.db")
            self.write(WOODS.replace("seed: 7", f"seed: {written}"))
            self.assertEqual(seeded, self.chunk("--db", self.world / f"written-{number}.db"))
            self.assertNotEqual(seeded, own)

    def test_every_later_command_and_reload_uses_it(self):
        expected = self.chunk("--seed", "isles", "--db", self.world / "other.db")
        self.tool("pregen", *AREA, "--seed", "isles")
        before = self.stored()
        self.write(WOODS.replace("seed: 7", "seed: 8"))
        self.assertEqual(self.tool("check").stderr, "")
        self.assertEqual(self.tool("export", *AREA, "-o", self.world / "a.json").stderr, "")
        self.assertFalse(self.tool_json("apply")["ground_changed"])
        self.assertEqual(self.tool_json("verify")["differing"], 0)
        self.assertEqual(self.stored(), before)
        self.assertEqual(self.chunk(then="reload"), expected)
        self.assertEqual(self.chunk("--seed", "isles"), expected)
        self.tool("backup", "-o", self.world / "copy.db")
        self.assertEqual(self.chunk("--db", self.world / "copy.db"), expected)

    def test_another_seed_is_refused(self):
        for first, options in ("7", ()), ("isles", ("--seed", "isles")):
            self.db.unlink(missing_ok=True)
            self.tool("pregen", *AREA, *options)
            before = self.stored()
            cause = f'was made with the seed "{first}", not "peaks"'
            self.assertIn(cause, self.refused_to_serve("--seed", "peaks"))
            self.assertIn(cause, self.tool("pregen", *AREA, "--seed", "peaks", expect=1).stderr)
            self.assertIn(
                cause, self.tool("map", *AREA, "--seed", "peaks", "-o", self.world / "a.png").stderr
            )
            self.assertEqual(self.stored(), before)
            self.tool("pregen", *AREA, "--seed", first)

    def test_a_database_of_release_1_keeps_its_seed(self):
        fixture = ROOT / "tests" / "fixtures" / "format-1"
        shutil.copytree(fixture / "world", self.world, dirs_exist_ok=True)
        shutil.copyfile(fixture / "stored.sqlite", self.db)
        self.assertIn("was made with the seed", self.refused_to_serve("--seed", "peaks"))
        self.tool("verify")

    def test_a_garbled_or_long_seed_is_wrong_usage(self):
        for seed in "\udcff", "x" * 1025:
            self.assertIn("--seed: a seed is", self.tool("check", "--seed", seed, expect=2).stderr)
