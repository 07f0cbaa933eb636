"""Undoing one player's damage."""

import time

from harness import WorldTest, add, eventually, remove, restore, update


class Revert(WorldTest):
    def setUp(self):
        super().setUp()
        self.client = self.serve("--limit", "revert_features=5").client()
        self.client.view(0, 0, 40)
        self.trees = self.client.ids("tree")
        self.tree = self.trees[0]

    def revert(self, actor="vandal", **params):
        return self.client.call("revert", actor=actor, **params)

    def standing(self):
        found = self.client.call("find", position=[0, 0, 0], radius=100)["features"]
        return {f["id"]: {**f, "rev": None} for f in found}

    def test_the_damage_goes_and_clients_see_it_go(self):
        felled, moved = self.trees[:2]
        self.client.edit(update(moved, state={"a": 1}, private={"b": 2}), actor="owner")
        before = self.standing()
        ids = self.client.edit(remove(felled), add(), update(moved, private={}), actor="vandal")["ids"]
        self.client.edit(update(moved, position=[900, 0, 0], state={}), actor="vandal")
        dry = self.revert(dry_run=True)
        self.assertEqual((sorted(dry["ids"]), dry["rev"], self.client.holds(felled)), (sorted(ids), 3, None))
        self.assertEqual(self.revert(), {**dry, "rev": 4})
        self.assertEqual(self.standing(), before)
        for at, held in self.client.features.items():
            self.assertEqual(held, self.client.snapshot(at))
        self.assertEqual(self.revert()["ids"], [])

    def test_others_later_work_stays_and_is_reported(self):
        self.client.edit(update(self.tree, scale=5), actor="vandal")
        self.client.edit(update(self.tree, scale=6), actor="second")
        reply = self.revert()
        self.assertEqual(reply["conflicts"], [{"id": self.tree, "actor": "second", "op": "update", "rev": 2}])
        self.assertEqual((reply["ids"], self.client.holds(self.tree)["scale"]), ([], 6))
        self.assertEqual([self.revert(actor)["ids"] for actor in ("second", "vandal")], [[self.tree]] * 2)
        self.assertLess(self.client.holds(self.tree)["scale"], 1.3)

    def test_a_timer_does_not_shield_whoever_set_it(self):
        client = self.client
        (crate,) = client.edit(add(), actor="w")["ids"]
        client.edit(remove(crate, restore_after=0), actor="w")
        eventually(lambda: client.call("get", ids=[crate])["features"], "the timer")
        result = client.call("revert", actor="w")
        self.assertEqual((result["ids"], result["conflicts"]), ([crate], []))
        self.assertEqual(client.call("get", ids=[crate])["features"], [])

    def test_a_player_named_timer_is_a_player(self):
        timed, restored = self.trees[:2]
        self.client.edit(remove(timed, restore_after=0), remove(restored), actor="vandal")
        eventually(lambda: self.client.get(timed), "the timer")
        self.client.edit(restore(restored), actor="timer")
        self.assertEqual(self.sql("SELECT actor FROM edits WHERE op = 'restore'"), [("timer",)] * 2)
        dry = self.revert(dry_run=True)
        self.assertEqual((dry["ids"], [c["id"] for c in dry["conflicts"]]), ([timed], [restored]))
        self.assertEqual(self.revert("timer")["ids"], [restored])

    def test_it_keeps_its_place_among_the_edits_of_its_connection(self):
        first, second = self.trees[:2]
        for _ in range(20):
            sent = [
                self.client.send("edit", ops=[update(first, scale=5)], actor="vandal"),
                self.client.send("revert", actor="vandal", dry_run=True),
                self.client.send("revert", actor="vandal"),
                self.client.send("edit", ops=[update(second, scale=5)], actor="vandal"),
                self.client.send("revert", actor="vandal"),
            ]
            self.assertEqual([self.client.wait(i)["ids"] for i in sent], [[first]] * 3 + [[second]] * 2)

    def test_a_dry_run_does_not_need_the_writer(self):
        self.client.edit(remove(self.tree), actor="vandal")
        self.open_database().execute("BEGIN IMMEDIATE")
        self.assertEqual(self.revert(dry_run=True)["ids"], [self.tree])
        self.fails("busy", "locked", self.revert)

    def test_reverts_within_reverts_stay_undone(self):
        for actor, scale in ("first", 2), ("second", 3), ("first", 4), ("third", 5):
            self.client.edit(update(self.tree, scale=scale), actor=actor)
        for actor, scale, conflicts in ("third", 4, 0), ("first", 3, 1), ("third", 3, 0), ("second", 2, 0):
            self.assertEqual(len(self.revert(actor)["conflicts"]), conflicts)
            self.assertEqual(self.client.holds(self.tree)["scale"], scale)
        self.assertEqual([self.revert("first")["ids"] for _ in range(2)], [[self.tree], []])

    def test_since_takes_a_rev_or_a_time(self):
        for tree in self.trees[:3]:
            self.client.edit(remove(tree), actor="vandal")
            time.sleep(0.01)
        at = self.sql("SELECT at FROM edits WHERE rev = 2")[0][0]
        self.assertEqual(self.revert(since=at, dry_run=True)["ids"], self.trees[1:3])
        self.assertEqual(self.revert(since=3)["ids"], self.trees[2:3])

    def test_a_long_revert_comes_in_parts(self):
        self.client.edit(*map(remove, self.trees[:8]), actor="vandal")
        replies = [self.revert(), self.revert()]
        self.assertEqual([(len(reply["ids"]), reply["more"]) for reply in replies], [(5, True), (3, False)])
        self.assertEqual(self.client.ids("tree"), self.trees)

    def test_a_feature_that_is_removed_again_keeps_none_of_the_damage(self):
        self.client.edit(update(self.tree, state={"sign": "welcome"}), actor="owner")
        before = self.standing()
        self.client.edit(remove(self.tree), actor="owner")
        damage = update(self.tree, position=[900, 0, 0], state={"sign": "go away"})
        self.client.edit(restore(self.tree), damage, actor="vandal")
        self.revert()
        self.assertEqual(self.client.get(self.tree), [])
        self.client.edit(restore(self.tree), actor="owner")
        self.assertEqual(self.standing().get(self.tree), before[self.tree])
