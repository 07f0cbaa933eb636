"""What the history holds, how much room it takes, and pruning it."""

import datetime
import json
import time

from harness import RpcError, WorldTest, add, bulky, eventually, remove, restore, sqlite_only, update

FUTURE = "2999-01-01"
LONG = {"items": "x" * 3000}


class History(WorldTest):
    def start(self, *options):
        self.daemon = self.serve(*options)
        self.client = self.daemon.client()

    def time_of_next_edit(self):
        """Later than that of any edit so far."""
        time.sleep(0.005)
        now = datetime.datetime.now(datetime.timezone.utc).isoformat(timespec="milliseconds")[:-6] + "Z"
        time.sleep(0.005)
        return now

    def play(self, ids, count, dice):
        """Returns the `before` and `after` of each op, as `get` has shown them."""
        awkward = {
            "state": {},
            "private": {},
            "s": ',"private":{}}\x01\x02%s\\é',
            "n": [0.1, -0.0, 1e300, 2.0],
        }
        states = [{}, {"state": {}}, {"a": 1}, awkward, LONG, {"other": "y" * 99}]
        expected = []
        for _ in range(count):
            chosen = dice.choice(ids)
            before = self.client.get(chosen)
            values = {key: dice.choice(states) for key in ("state", "private") if dice.random() < 0.3}
            op = remove(chosen) if dice.random() < 0.2 else update(chosen, scale=dice.randint(1, 9), **values)
            self.client.edit(op if before else restore(chosen))
            expected.append([(found or [None])[0] for found in (before, self.client.get(chosen))])
        return expected

    def assert_history(self, expected):
        def text(feature):
            return feature and json.dumps(feature, sort_keys=True, separators=",:", ensure_ascii=False)

        rows = self.sql("SELECT before, after FROM edits WHERE op != 'add' ORDER BY rev")
        self.assertEqual([[one and json.loads(one) for one in row] for row in rows], expected)
        plain = [(row, pair) for row, pair in zip(rows, expected) if "e+300" not in repr(pair)]
        self.assertEqual([row for row, _ in plain], [tuple(map(text, pair)) for _, pair in plain])

    def test_the_view_shows_each_state_whole_before_and_after_pruning(self):
        self.start()
        dice = self.random()
        ids = self.client.edit(add(state=LONG), add(asset='a,"private":{}', private=LONG), add())["ids"]
        early = self.play(ids, 150, dice)
        middle = self.time_of_next_edit()
        late = self.play(ids, 150, dice)
        self.assert_history(early + late)
        stored = self.stored()
        self.assertEqual(self.client.call("prune", before=middle), {"rev": 301, "dropped": 153})
        self.assert_history(late)
        self.assertEqual(self.client.call("prune", before=FUTURE)["dropped"], 150)
        self.assertEqual((self.count("edits"), self.count("states"), self.stored()), (0, 0, stored))

    def test_a_state_that_does_not_change_is_kept_once(self):
        self.start()
        (chest,) = self.client.edit(add(state=LONG, private=LONG))["ids"]
        self.client.edit(*(update(chest, position=[i, 0, 0]) for i in range(500)), remove(chest))
        self.client.edit(restore(chest), update(chest, state=LONG))
        self.assertEqual(self.count("states"), 2)

    def test_a_state_is_spelled_with_the_digits_of_its_feature_and_kept_once_for_each(self):
        self.start()
        (chest,) = self.client.edit(add(state={**LONG, "weight": 0.1}))["ids"]
        self.client.edit(*(update(chest, scale=scale) for scale in [0.1 + 0.2, 2, 1 / 3] * 20))
        rows = self.sql("SELECT after FROM edits")
        spellings = [after.split('"weight":')[1].rstrip("}") for (after,) in rows]
        self.assertEqual(spellings, ["0.1", *["0.10000000000000001", "0.1", "0.1"] * 20])
        self.assertEqual(self.count("states"), 2)
        self.client.call("prune", before=FUTURE)
        self.assertEqual(self.count("states"), 0)

    def test_pruning_keeps_the_rev_keys_timers_and_removed_features(self):
        self.start()
        first = self.client.edit(add(), add(state=LONG), key="first")
        timed, gone = first["ids"]
        self.client.edit(remove(timed, restore_after=1.5), remove(gone))
        self.daemon.stop()
        self.assertEqual(self.tool_json("prune", "--before", FUTURE), {"rev": 2, "dropped": 4})
        self.assertIn("dropped 0 ops", self.tool("prune", "--before", FUTURE).stdout)
        self.start()
        self.assertEqual(self.client.edit(add(), add(state=LONG), key="first"), first)
        eventually(lambda: self.client.get(timed), "the timer")
        self.assertEqual(self.client.edit(restore(gone, if_rev=2))["rev"], 4)
        self.assertEqual(self.client.get(gone)[0]["state"], LONG)

    def test_keys_that_have_had_their_day_go(self):
        self.start()
        for key in "old", "young":
            self.client.edit(add(), key=key)
        age = "UPDATE receipts SET at_ms = at_ms - 3600000 * CASE key WHEN 'old' THEN 26 ELSE 24 END"
        self.open_database().execute(age)
        self.client.call("prune", before=FUTURE)
        self.assertEqual([self.client.edit(add(), key=key)["rev"] for key in ("young", "old")], [2, 3])

    def test_revert_goes_back_only_as_far_as_the_history(self):
        self.start()
        crate, other = self.client.edit(add(state=LONG), add(), actor="vandal")["ids"]
        self.client.edit(update(crate, scale=2), actor="vandal")
        middle = self.time_of_next_edit()
        self.client.edit(update(crate, scale=3, state={}), actor="vandal")
        self.client.call("prune", before=middle)
        self.assertEqual(self.client.call("revert", actor="vandal")["ids"], [crate])
        found = [(f["scale"], f["state"]) for f in self.client.get(crate, other)]
        self.assertEqual(found, [(2, LONG), (1, {})])

    def test_no_gap_opens_in_the_history_of_a_feature(self):
        self.start()
        crate, other = self.client.edit(add(), add())["ids"]
        self.client.edit(update(crate, scale=2), actor="vandal")
        self.client.edit(update(crate, scale=3), update(other, scale=3), actor="owner")
        self.open_database().execute("UPDATE history SET at_ms = at_ms * 99 WHERE actor = 'vandal'")
        self.assertEqual(self.client.call("prune", before=FUTURE)["dropped"], 3)
        self.assertEqual(self.client.call("revert", actor="vandal")["ids"], [])

    @bulky
    def test_edits_are_answered_while_a_long_history_is_pruned(self):
        self.start()
        (crate,) = self.client.edit(add())["ids"]
        for _ in range(30):
            self.client.edit(*[update(crate, scale=2)] * 1000)
        pruning = self.client.send("prune", before=FUTURE)
        eventually(lambda: self.count("edits") < 30001, "the first batch")
        edited = self.client.edit(update(crate, scale=3))
        self.assertEqual(self.client.wait(pruning), {"rev": 31, "dropped": 30001})
        self.assertEqual(self.sql("SELECT rev FROM edits"), [(edited["rev"],)])

    def fill(self, chest):
        with self.assertRaisesRegex(RpcError, "database_mb"):
            for i in range(5000):
                self.client.edit(update(chest, state={"items": f"{i:8}" * 500}))
        return i

    @bulky
    @sqlite_only
    def test_pruning_makes_room_in_a_full_database(self):
        cap = "--limit", "database_mb=2"
        self.start(*cap)
        (chest,) = self.client.edit(add())["ids"]
        first = self.fill(chest)
        self.assertEqual(self.client.call("prune", before=FUTURE)["dropped"], first + 1)
        eventually(lambda: not self.client.stat("storage_error"), "the health to return")
        self.assertGreater(self.fill(chest), 0.95 * first)
        self.daemon.stop()
        self.tool("prune", "--before", FUTURE)
        self.start(*cap)
        self.assertGreater(self.fill(chest), 0.95 * first)

    def test_the_daemon_prunes_by_age(self):
        self.start("--history-days", 1 / 86400)
        start = time.monotonic()
        (crate,) = self.client.edit(add())["ids"]
        eventually(lambda: self.count("edits") == 0, "the edit to age")
        self.assertGreater(time.monotonic() - start, 0.99)
        self.assertEqual(self.client.edit(remove(crate, if_rev=1))["rev"], 2)

    def test_bad_input_is_refused(self):
        self.assertIn("nothing is stored", self.tool("prune", "--before", FUTURE, expect=1).stderr)
        self.assertFalse((self.world / "world.db").exists())
        self.assertIn("--before", self.tool("prune", expect=2).stderr)
        self.assertIn("a time such as", self.tool("prune", "--before", "2031", expect=2).stderr)
        self.assertIn("--history-days", self.tool("serve", "--history-days", 0, expect=2).stderr)
        self.start()
        self.client.edit(add())
        if not self.on_postgres:
            self.assertIn("the method `prune`", self.tool("prune", "--before", FUTURE, expect=1).stderr)
        for params in {}, {"before": 4000000000}, {"before": "2031-02-30"}:
            self.fails("invalid", "before", self.client.call, "prune", **params)
        self.assertEqual(self.count("edits"), 1)
