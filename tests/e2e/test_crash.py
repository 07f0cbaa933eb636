"""`kill -9` under edit load loses nothing that was acknowledged."""

import os
import time

from harness import WorldTest, add, remove

ROUNDS = int(os.environ.get("WORLDGEN_KILL_ROUNDS", 10))


class Crash(WorldTest):
    def test_no_acknowledged_edit_is_lost_or_doubled(self):
        dice = self.random()
        felled, added, unanswered, cut_short = set(), set(), [], 0
        for turn in range(ROUNDS + 1):
            daemon = self.serve("--cache-mb", 1)
            client = daemon.client()
            stored = self.stored_edits()
            self.assertLessEqual(added, stored["add"])
            self.assertLessEqual(felled, stored["remove"])
            self.assertEqual(len(stored["add"]), len(stored["remove"]), "half of an edit")
            for edit in unanswered:
                self.note(client.call("edit", **edit), added, felled)
            if turn == ROUNDS:
                break

            # Fresh ground each turn, so that chunks are being stored as well.
            x = turn * 300
            trees = [f["id"] for f in client.call("find", position=[x, 0, 0], radius=60)["features"]]
            daemon.client().send("view", position=[x, 0, 0], radius=150)
            edits = [{"ops": [add(x, 9), remove(tree)], "key": tree} for tree in trees[:80]]
            waited = dice.randrange(1, len(edits) - 10)
            requests = []
            for edit in edits[: waited + 10]:
                requests.append(client.send("edit", **edit))
                if len(requests) > 10:
                    self.note(client.wait(requests[-11]), added, felled)
            time.sleep(dice.choice([0, 0, 0.0005, 0.002]))
            daemon.kill()
            unanswered = edits[waited : waited + 10]
            cut_short += len(self.stored_edits()["add"]) < len(added) + 10

        print(f"{len(added)} edits; {cut_short} of {ROUNDS} kills left edits uncommitted")
        self.assertEqual(self.stored_edits(), {"add": added, "remove": felled})
        self.assertEqual(self.count("edits"), 2 * len(added))
        standing = self.stored()
        self.assertEqual(len(standing), self.count("features"), "a doubled id")
        self.assertLessEqual(added, set(standing))
        self.assertFalse(felled & set(standing))
        self.assertEqual(client.get(*sorted(felled)[:5000]), [])
        self.assertEqual(self.sql("PRAGMA integrity_check"), [("ok",)])
        self.assertEqual(self.tool_json("verify")["differing"], 0)

    def stored_edits(self):
        query = "SELECT id FROM edits WHERE op = ?"
        return {op: {row[0] for row in self.sql(query, op)} for op in ("add", "remove")}

    def note(self, reply, added, felled):
        added.add(reply["ids"][0])
        felled.add(reply["ids"][1])
