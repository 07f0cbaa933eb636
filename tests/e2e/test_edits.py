"""Edits, races, keys and timers."""

import json

from harness import WorldTest, add, eventually, remove, restore, update


class Edits(WorldTest):
    def setUp(self):
        super().setUp()
        self.start()
        self.trees = self.client.ids("tree")
        self.tree = self.trees[0]

    def start(self):
        self.daemon = self.serve()
        self.client = self.daemon.client()
        self.client.view(0, 0, 40)

    def test_an_added_feature_reaches_holders_before_the_reply(self):
        state = {"lid": [1, 2.5, None, True, {"é": "ü"}], "most": 2**53}
        reply = self.client.edit(
            add(3.125, -7.1, rotation=[0, 2, 0, 0], scale=2, state=state), add(rule="tree")
        )
        crate = self.client.holds(reply["ids"][0])
        wanted = dict(
            rule=None, position=[3.125, 0, -7.1], rotation=[0, 1, 0, 0], scale=2, state=state, rev=1
        )
        self.assertEqual({key: crate[key] for key in wanted}, wanted)
        self.assertEqual(self.client.snapshot((0, -1))[crate["id"]], crate)
        self.assertEqual(self.client.holds(reply["ids"][1])["rule"], "tree")

    def test_a_feature_keeps_its_id_across_borders(self):
        far = self.daemon.client()
        far.view(9_999_000, 0, 1)
        self.client.edit(update(self.tree, position=[9_999_000.001, 5, 0.5]))
        far.call("ping")
        self.assertIsNone(self.client.holds(self.tree))
        self.assertEqual(far.holds(self.tree)["position"], [9_999_000.001, 5, 0.5])
        self.assertEqual(self.sql("SELECT cx, cz FROM features WHERE id = ?", self.tree), [(312_468, 0)])

    def test_restore_brings_back_the_state(self):
        self.client.edit(update(self.tree, state={"a": 1}, private={"b": 2}))
        self.client.edit(update(self.tree, state={"c": 3}), remove(self.tree))
        self.fails("not_found", "removed", self.client.edit, update(self.tree, scale=2))
        self.client.edit(restore(self.tree))
        (tree,) = self.client.get(self.tree)
        self.assertEqual((tree["state"], tree["private"], tree["rev"]), ({"c": 3}, {"b": 2}, 3))
        self.fails("conflict", "not removed", self.client.edit, restore(self.tree))

    def test_all_ops_take_effect_or_none(self):
        self.fails("not_found", "ops[2]", self.client.edit, add(), remove(self.tree), remove("nothing"))
        self.fails("not_found", "decoration", self.client.edit, remove(self.client.ids("grass")[0]))
        self.fails("not_found", "shrub", self.client.edit, add(rule="shrub"))
        self.assertEqual((self.count("edits"), len(self.client.get(self.tree))), (0, 1))
        self.assertEqual(self.client.edit(add())["rev"], 1)

    def race(self, rival, op):
        sides = self.client, rival
        requests = [side.send("edit", ops=[op]) for side in sides]
        for side, request in zip(sides, requests):
            while request not in side.replies:
                side.pump()
        errors = [side.replies[request][0] for side, request in zip(sides, requests)]
        return sorted(error["code"] if error else "won" for error in errors)

    def test_of_two_racing_servers_exactly_one_wins_and_both_see_it(self):
        rival = self.daemon.client()
        rival.view(0, 0, 40)
        self.assertGreater(len(self.trees), 30)
        for tree in self.trees[:30]:
            self.assertEqual(self.race(rival, update(tree, scale=2, if_rev=0)), ["conflict", "won"])
            self.assertEqual(self.race(rival, remove(tree)), ["not_found", "won"])
            self.assertEqual((self.client.holds(tree), rival.holds(tree)), (None, None))

    def test_one_connections_edits_apply_in_the_order_sent(self):
        requests = [self.client.send("edit", ops=[update(self.tree, if_rev=i, scale=2)]) for i in range(600)]
        self.assertEqual([self.client.wait(request)["rev"] for request in requests], list(range(1, 601)))

    def test_a_retry_after_a_lost_reply_changes_nothing_even_across_a_restart(self):
        ops = [add(state={"a": 1, "b": 2}), remove(self.tree)]
        self.client.send("edit", ops=ops, key="k")
        eventually(lambda: self.count("edits") == 2, "the commit")
        first = self.daemon.client().edit(*ops, key="k")
        self.daemon.kill()
        self.start()
        self.assertEqual(self.client.edit(add(1.0, state={"b": 2, "a": 1}), ops[1], key="k"), first)
        self.fails("conflict", "other ops", self.client.edit, add(), key="k")
        self.assertEqual((first["rev"], self.count("edits")), (1, 2))

    def test_a_failed_edit_has_not_used_its_key(self):
        self.fails("not_found", "", self.client.edit, remove("nothing"), key="k")
        self.assertEqual(self.client.edit(add(), key="k")["rev"], 1)

    def test_timers_survive_a_kill(self):
        soon, late, cancelled = self.trees[:3]
        self.client.edit(
            remove(soon, restore_after=0.7),
            remove(late, restore_after=3600),
            remove(cancelled, restore_after=0.5),
            restore(cancelled),
            remove(cancelled),
        )
        self.daemon.kill()
        self.start()
        while not self.client.holds(soon):
            self.client.pump()
        self.assertEqual(self.client.get(late, cancelled), [])
        self.assertEqual(self.sql("SELECT op, id FROM edits WHERE actor = 'timer'"), [("restore", soon)])

    def test_a_backlog_of_timers_all_fire(self):
        ids = self.client.edit(*[add()] * 700)["ids"]
        self.client.edit(*[remove(i, restore_after=0) for i in ids])
        while not all(map(self.client.holds, ids)):
            self.client.pump()
        fired = self.sql("SELECT id, rev FROM edits WHERE actor = 'timer' AND op = 'restore'")
        self.assertCountEqual([feature_id for feature_id, _ in fired], ids)
        self.assertGreater(len({rev for _, rev in fired}), 1, "one edit took them all, so none had to wait")

    def test_the_history_has_the_actor_and_both_sides(self):
        self.client.edit(update(self.tree, scale=3))
        self.client.call("hello", protocol=1, name="shard")
        self.client.edit(update(self.tree, scale=4))
        self.client.edit(remove(self.tree), actor="ann")
        rows = self.sql("SELECT actor, op, before, after FROM edits ORDER BY rev")
        self.assertEqual([row[0] for row in rows], ["anonymous", "shard", "ann"])
        self.assertEqual([json.loads(side)["scale"] for side in rows[1][2:]], [3, 4])
        self.assertEqual((rows[2][1], rows[2][3]), ("remove", None))


class Lookups(WorldTest):
    def test_ids_are_found_in_any_order_whether_their_chunks_are_stored_or_not(self):
        client = self.serve().client()
        trees = client.call("find", position=[0, 0, 0], radius=70)["features"]
        self.random().shuffle(trees)
        client.view(0, 0, 10)
        eventually(lambda: self.count("chunks") == 4, "some of the chunks to be stored")
        ids = [tree["id"] for tree in trees]
        empty = ["tree:0:0:99999", "tree:2:0:99999", "grass:2:0:1", "rock:2:0:1", "tree:99999999:0:1"]
        self.assertEqual(client.get(*empty, *ids, ids[0]), [*trees, trees[0]])
        client.edit(*map(remove, ids[::2]))
        self.assertEqual(client.get(*ids), trees[1::2])
        left = client.call("find", position=[0, 0, 0], radius=70)["features"]
        self.assertCountEqual(left, trees[1::2])
