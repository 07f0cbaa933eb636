"""Bringing a stored world up to a changed world file."""

import signal

from harness import WOODS, WorldTest, add, eventually, remove, restore, update


class Apply(WorldTest):
    def edit_some(self):
        daemon = self.serve()
        client = daemon.client()
        client.view(0, 0, 100)
        self.felled, self.moved = client.ids("tree")[:2]
        ops = add(), remove(self.felled), update(self.moved, position=[50, 1, 50], state={"a": 1})
        self.crate = client.edit(*ops)["ids"][0]
        daemon.stop()
        return self.stored()

    def test_a_raised_chance_leaves_every_feature_and_edit_where_it_was(self):
        before = self.edit_some()
        self.write(WOODS.replace("5%", "15%"))
        report = self.tool_json("apply")
        after = self.stored()
        self.assertLess(before.items(), after.items())
        self.assertNotIn(self.felled, after)
        self.assertEqual(
            report["rules"], {"tree": {"added": len(after) - len(before), "moved": 0, "removed": 0}}
        )
        self.assertEqual((report["lost_rule"], report["lost_ground"]), ([], []))
        self.assertEqual(self.tool_json("verify")["older"], 0)
        self.assertEqual(self.tool_json("apply")["rules"], {})
        client = self.serve().client()
        client.view(0, 0, 100)
        self.assertEqual(client.ids("tree"), sorted(set(after) - {self.crate}))

    def test_only_a_dry_run_works_beside_a_daemon_and_it_tells_the_truth(self):
        before = self.edit_some()
        daemon = self.serve()
        self.write(WOODS.replace("5%", "2%, jitter: 0.5"))
        dry = self.tool_json("apply", "--dry-run")
        self.assertIn("in use", self.tool("apply", expect=1).stderr)
        self.assertEqual(self.stored(), before)
        daemon.stop()
        self.assertEqual(self.tool_json("apply"), {**dry, "dry_run": False})
        after = self.stored()
        moved = sum(after[i] != before[i] for i in after)
        self.assertEqual(
            dry["rules"]["tree"], {"added": 0, "moved": moved, "removed": len(before) - len(after)}
        )
        self.assertGreater(moved, 100)

    def test_edits_that_lose_their_rule_stay_and_are_listed(self):
        before = self.edit_some()
        self.write(WOODS.replace("  tree:", "  # tree:"))
        self.assertIn(f"{self.moved}: lost its rule: tree no longer places it", self.tool("apply").stdout)
        self.assertEqual(self.stored(), {i: before[i] for i in (self.crate, self.moved)})
        self.assertIn("tree", self.serve().client().call("hello", protocol=1)["rules"])

    def test_an_edit_is_listed_when_its_rule_remains_but_places_it_no_more(self):
        self.edit_some()
        self.write(WOODS.replace("  tree: {", "  tree: {altitude: [900, 901], "))
        self.assertIn(f"{self.moved}: lost its rule: tree no longer places it", self.tool("apply").stdout)

    def test_edits_that_lose_their_ground_stay_and_are_listed(self):
        before = self.edit_some()
        self.write(WOODS.replace("height: 40", "height: 80"))
        self.assertCountEqual(self.tool_json("apply")["lost_ground"], [self.crate, self.moved])
        self.assertEqual(self.stored()[self.moved], before[self.moved])
        self.assertEqual(self.serve().client().get(self.felled), [])

    def test_a_felled_tree_comes_back_on_the_new_ground(self):
        self.edit_some()
        self.write(WOODS.replace("height: 40", "height: 90"))
        self.tool("apply")
        client = self.serve().client()
        for bring_back in (
            lambda: client.call("revert", actor="anonymous"),
            lambda: client.edit(restore(self.felled)),
        ):
            bring_back()
            position = client.call("get", ids=[self.felled])["features"][0]["position"]
            self.assertAlmostEqual(position[1], client.call("sample", points=[position])["heights"][0], 2)
            client.edit(remove(self.felled))

    def test_only_what_was_removed_as_generated_follows_the_ground_and_no_edit_is_rewritten(self):
        self.edit_some()
        daemon = self.serve()
        daemon.client().edit(remove(self.moved), remove(self.crate))
        daemon.stop()
        rows = self.sql("SELECT * FROM edited")
        self.write(WOODS.replace("height: 40", "height: 90"))
        self.tool("apply")
        self.assertEqual(self.sql("SELECT * FROM edited"), rows)
        client = self.serve().client()
        client.edit(restore(self.moved), restore(self.felled))
        moved, felled = (feature["position"] for feature in client.get(self.moved, self.felled))
        self.assertEqual(moved, [50, 1, 50])
        self.assertAlmostEqual(felled[1], client.call("sample", points=[felled])["heights"][0], 2)

    def test_edits_whose_slot_is_no_longer_generated_are_listed(self):
        before = self.edit_some()
        self.write(WOODS.replace("5%", "0%"))
        self.assertEqual(self.tool_json("apply")["lost_rule"], [self.moved])
        self.assertEqual(self.stored(), {i: before[i] for i in (self.moved, self.crate)})

    def test_new_sizes_are_refused_once_edits_exist(self):
        before = self.edit_some()
        for line in "chunk_size: 16", "cell_size: 4":
            self.write(f"{WOODS}{line}\n")
            self.assertIn("once edits exist", self.tool("apply", expect=1).stderr)
        self.assertEqual(self.stored(), before)

    def test_a_new_chunk_size_covers_the_same_ground(self):
        chunks = self.tool_json("pregen", "--center", "0,0", "--radius", 100)["chunks"]
        self.write(WOODS + "chunk_size: 16\n")
        self.tool("apply")
        self.assertEqual(
            self.tool_json("verify"), {"ok": True, "chunks": 4 * chunks, "older": 0, "differing": 0}
        )
        self.assertEqual(self.sql("SELECT id FROM features WHERE x < cx * 16 OR x > cx * 16 + 16"), [])

    def test_an_apply_that_is_stopped_midway_leaves_the_old_world(self):
        self.edit_some()
        self.tool("pregen", "--center", "0,0", "--radius", 1000)
        before = self.stored()
        log = self.world / "world.db-wal"
        for how in signal.SIGINT, signal.SIGKILL:
            self.write(WOODS.replace("5%", "100%, per_cell: 8").replace("seed: 7", "seed: 8"))
            process = self.start_program("worldgen", "apply", self.world)
            eventually(lambda: log.exists() and log.stat().st_size > 1 << 20, "uncommitted pages in the log")
            process.send_signal(how)
            self.assertNotEqual(process.wait(60), 0)
            self.write(WOODS)
            self.assertEqual(self.stored(), before)
            self.serve().stop()
        self.tool("verify")


class Notices(WorldTest):
    def test_changes_are_shown_as_a_world_file_would_write_them(self):
        pieces = "pieces: {wall: a, window: b, door: c, floor: d, roof: e}"
        text = (
            "terrain: {height: 9}\nbiomes: {a: {curve: %s}}\nbuildings: {hut: {chance: 9%%, width: %s, %s}}\n"
        )
        self.write(text % ("[[0, 0], [1, 1]]", 4, pieces))
        self.serve().stop()
        self.write(text % ("[[0, 0], [1, 0.5]]", [4, 5], pieces))
        refusal = self.refused_to_serve()
        self.assertIn("width was [4, 4], and is now [4, 5]", refusal)
        self.assertIn("and is now [[0, 0, 0, 0], [1, 0.5, 0, 0]]", refusal)

    def test_a_change_that_apply_refuses_does_not_point_to_it(self):
        daemon = self.serve()
        daemon.client().edit(add())
        daemon.stop()
        self.write(self.text + "cell_size: 4\n")
        refusal = self.refused_to_serve()
        self.assertIn("cell_size cannot change from 2", refusal)
        self.assertNotIn("apply", refusal)
