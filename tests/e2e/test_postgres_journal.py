"""Several daemons on one database: each passes on the others' edits, in one order."""

import itertools
import os
import signal
import unittest

import postgres
from harness import RpcError, WorldTest, add, clear, dig, eventually, features_of, remove, update

WORLD = """\
seed: 7
terrain: {height: 40, noise: {wavelength: 200, octaves: 4}}
features:
  tree: {asset: tree, chance: 3%}
  grass: {asset: grass, chance: 5%, on_occupied: alongside, persist: false}
  lamp: {asset: lamp, chance: 0.5%, light: {range: 10}}
  gold: {asset: gold, chance: 1%, visibility: editors}
"""
LISTENERS = (
    "SELECT pid FROM pg_locks WHERE locktype = 'advisory' "
    "AND objid = (hashtext(current_schema()) & 2147483647)::oid"
)

slow = unittest.skipIf(os.environ.get("WORLDGEN_QUICK"), "a quick run has no time for it")


def lights_on(client):
    on = {}
    for name, body in client.events:
        if name == "lights":
            on.update((i, tier) for tier in ("high", "low", "off") for i in body.get(tier, []))
    return {i for i, tier in on.items() if tier != "off"}


class Cluster(WorldTest):
    text = WORLD
    on_postgres = True

    def serve(self, *options, **more):
        return super().serve("--workers", 1, *options, **more)

    def viewer(self, daemon, token=None, radius=40, **hello):
        client = daemon.client()
        client.hello = client.call("hello", **({"token": token} if token else {}), **hello)
        client.view(0, 0, radius)
        return client

    def settle(self, client, rev, token=None):
        """Waits until the client has all up to a rev. A second `hello` must repeat the first's choices."""
        patches = client.hello.get("ground_deltas", False)
        client.call("hello", min_rev=rev, ground_deltas=patches, **({"token": token} if token else {}))
        client.wait_ready(client.call("view")["seq"])

    def assert_fresh(self, client, fresh):
        self.assertGreater(len(client.chunks), 3)
        for at, held in list(client.chunks.items()):
            chunk = fresh.call("get_chunk", cx=at[0], cz=at[1])
            self.assertEqual(client.features[at], features_of(chunk), at)
            self.assertEqual((held["rev"], held["heights"]), (chunk["rev"], chunk["heights"]), at)

    def await_reset(self, client):
        while "reset" not in (name for name, _ in client.events):
            client.pump()
        self.settle(client, 0)


class Sharing(Cluster):
    def deaf_daemon(self):
        """One that gets no hints. It must be the world's first."""
        daemon = self.serve()
        [(listener,)] = self.sql(LISTENERS)
        os.kill(listener, signal.SIGSTOP)
        self.addCleanup(os.kill, listener, signal.SIGCONT)
        return daemon

    @slow
    def test_an_edit_arrives_even_without_a_hint(self):
        holder = self.viewer(self.deaf_daemon())
        [crate] = self.serve().client().edit(add())["ids"]
        while not holder.holds(crate):
            holder.pump()

    def test_a_chunk_that_shows_another_daemons_edit_follows_that_edits_delta(self):
        holder = self.viewer(self.deaf_daemon())
        eventually(lambda: holder.stat("chunks_pending") == 0, "its chunks to be stored")
        near, far = self.serve().client().edit(add(), add(1000, 0))["ids"]
        self.assertIn(far, holder.snapshot((31, 0)))
        self.assertTrue(holder.holds(near))

    def test_an_edit_reaches_a_holder_on_another_daemon_unasked(self):
        one, two = self.serve(), self.serve()
        editor, holder = self.viewer(one), self.viewer(two)
        self.assertEqual(editor.hello["epoch"], holder.hello["epoch"])
        [crate] = editor.edit(add(state={"a": [1, "é"]}, private={"code": 7}))["ids"]
        while not holder.holds(crate):
            holder.pump()
        self.assertEqual(holder.holds(crate), editor.holds(crate))
        self.assertEqual((holder.stat("edits"), holder.stat("edits_relayed")), (0, 1))

    def test_everyone_ends_with_a_fresh_snapshot_after_edits_on_three_daemons(self):
        rng = self.random()
        options = self.tokens()
        daemons = [self.serve(*options) for _ in range(3)]
        editors = [self.viewer(d, "token-of-ops") for d in daemons]
        holders = [
            (self.viewer(d, token, ground_deltas=patches), token)
            for d, patches in zip(daemons, (True, False, True))
            for token in ("token-of-players", "token-of-shard")
        ]
        ids = [i for rule in ("tree", "lamp", "gold") for i in editors[0].ids(rule)[::3][:8]]

        def spot():
            return rng.uniform(-50, 50), rng.uniform(-50, 50)

        def any_op():
            x, z = spot()
            moved = update(rng.choice(ids), position=[x, 5, z])
            noted = update(rng.choice(ids), state={"x": x})
            gone = remove(rng.choice(ids), restore_after=3600)
            return rng.choice([moved, moved, noted, noted, add(x, z), dig(x, z), clear(x, z, 3), gone])

        revs = []
        for _ in range(12):
            sent = [(editor, editor.send("edit", ops=[any_op()])) for editor in editors * 4]
            for holder, _ in holders:
                x, z = spot()
                holder.send("view", position=[x, 0, z])
            for editor, request in sent:
                try:
                    revs.append(editor.wait(request)["rev"])
                except RpcError as error:
                    self.assertEqual(error.code, "not_found")
        self.assertEqual(sorted(revs), list(range(1, len(revs) + 1)))

        fresh = self.serve(*options)
        for holder, token in holders:
            self.settle(holder, max(revs), token)
            told = [body["rev"] for name, body in holder.events if name == "delta"]
            self.assertEqual(told, sorted(set(told)))
            self.assertGreater(len(told), 10)
            self.assert_fresh(holder, fresh.client(token))
            self.assertEqual("gold:" in repr(holder.events), token == "token-of-shard")

    @slow
    def test_lights_and_tiles_follow_another_daemons_edits(self):
        editor, two = self.serve().client(), self.serve()
        holder = two.client()
        holder.view(0, 0, 40, far_radius=300)
        [lamp] = editor.edit({"op": "add", "rule": "lamp", "position": [1, 0, 1]})["ids"]
        while lamp not in lights_on(holder):
            holder.pump()
        editor.edit(remove(lamp))
        while holder.holds(lamp):
            holder.pump()

        def tiles():
            sent = (body for name, body in holder.events if name == "tile")
            return [((tile["level"], tile["tx"], tile["tz"]), tile["heights"]) for tile in sent]

        before = dict(tiles())
        editor.edit(dig(200, 10, 12))
        while all(before[at] == heights for at, heights in tiles()):
            holder.pump()

    def test_a_race_has_one_winner_and_a_key_one_result(self):
        editors = [self.serve().client() for _ in range(3)]
        made = editors[0].edit(add())
        rev = made["rev"]
        for turn in range(10):
            ops = [[update(made["ids"][0], state={"by": i}, if_rev=rev)] for i in range(3)]
            sent = [editor.send("edit", ops=op) for editor, op in zip(editors, ops)]
            won = []
            for editor, request in zip(editors, sent):
                try:
                    won.append(editor.wait(request)["rev"])
                except RpcError as error:
                    self.assertEqual(error.code, "conflict")
            [rev] = won
            sent = [editor.send("edit", ops=[add()], key=f"k{turn}") for editor in editors]
            results = [editor.wait(request) for editor, request in zip(editors, sent)]
            self.assertEqual(results, [{"rev": rev + 1, "ids": [f"added:{rev + 1}:0"]}] * 3)

    def test_two_reverts_at_once_undo_a_sculpt_once(self):
        one, two = self.viewer(self.serve()), self.viewer(self.serve())
        before = one.chunks[0, 0]["heights"]
        for _ in range(5):
            one.edit(dig(16, 16), actor="vandal")
            [crate] = two.edit(add(), actor="vandal")["ids"]
            sent = [(client, client.send("revert", actor="vandal")) for client in (one, two)]
            results = [client.wait(request) for client, request in sent]
            self.assertEqual(sorted(crate in result["ids"] for result in results), [False, True])
            for client in one, two:
                self.settle(client, max(result["rev"] for result in results))
                self.assertEqual(client.chunks[0, 0]["heights"], before)

    def test_an_edit_is_undone_once_by_any_daemon(self):
        one, two = self.viewer(self.serve()), self.viewer(self.serve())
        tree = one.ids("tree")[0]
        before = one.chunks[0, 0]["heights"], one.holds(tree)["scale"]
        edit = one.edit(dig(16, 16), add(), update(tree, scale=3))
        sent = [(client, client.send("undo", revs=[edit["rev"]])) for client in (two, one)]
        results = [client.wait(request) for client, request in sent]
        self.assertEqual(sorted(tree in result["ids"] for result in results), [False, True])
        for client in one, two:
            self.settle(client, edit["rev"] + 1)
            self.assertEqual((client.chunks[0, 0]["heights"], client.holds(tree)["scale"]), before)
            self.assertFalse(client.holds(edit["ids"][1]))

    @slow
    def test_a_plan_is_made_again_if_another_daemon_has_pruned_its_entries(self):
        one, two = self.serve().client(), self.serve().client()
        [crate] = one.edit(add(), actor="builder")["ids"]
        one.edit(update(crate, scale=2), actor="vandal")
        # Waiters for the lock get it in turn: the prune, and then the revert, whose plan is made already.
        waiting = "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
        with postgres.connect(self.db) as lock, lock.cursor() as cursor:
            cursor.execute("SELECT 1 FROM counters FOR UPDATE")
            pruning = two.send("prune", before="2999-01-01T00:00:00Z")
            eventually(lambda: self.sql(waiting) == [(1,)], "the prune to wait")
            reverting = one.send("revert", actor="vandal")
            eventually(lambda: self.sql(waiting) == [(2,)], "the revert to wait")
        lock.close()
        self.assertEqual(two.wait(pruning)["dropped"], 2)
        self.assertEqual(one.wait(reverting)["ids"], [])

    def test_a_timer_fires_once_though_its_daemon_is_dead(self):
        doomed = self.serve()
        holders = [self.viewer(self.serve()) for _ in range(2)]
        tree = holders[0].ids("tree")[0]
        rev = doomed.client().edit(remove(tree, restore_after=0.5))["rev"]
        doomed.kill()
        for holder in holders:
            while (holder.holds(tree) or {}).get("rev") != rev + 1:
                holder.pump()
        self.assertEqual([holder.edit(add())["rev"] for holder in holders], [rev + 2, rev + 3])
        self.assertEqual(self.sql("SELECT actor FROM edits WHERE op = 'restore'"), [("timer",)])

    def test_a_daemon_that_joins_counts_the_time_for_which_the_others_have_run(self):
        first = self.serve("--timers", "running")
        client = self.viewer(first)
        trees = client.ids("tree")
        client.edit(remove(trees[0], restore_after=3000))
        an_hour_ago = "UPDATE counters SET written = written - interval '1 hour'"
        self.sql(an_hour_ago)
        second = self.serve("--timers", "running")
        while not client.holds(trees[0]):
            client.pump()

        client.edit(remove(trees[1], restore_after=3000))
        first.stop()
        second.stop()
        eventually(lambda: not self.sql(LISTENERS), "the connections to end")
        self.sql(an_hour_ago)
        alone = self.serve("--timers", "running").client()
        alone.edit(add())
        self.assertEqual(alone.get(trees[1]), [])

    def test_a_client_resumes_at_another_daemon_with_what_it_holds(self):
        two, one = self.deaf_daemon(), self.serve()
        cached = self.viewer(two)
        eventually(lambda: cached.stat("chunks_pending") == 0, "its chunks to be stored")
        client = self.viewer(one)
        client.edit(add())
        claims = [[*at, chunk["rev"]] for at, chunk in client.chunks.items()]
        events = two.client().view(0, 0, 40, have={"epoch": client.hello["epoch"], "chunks": claims})
        self.assertEqual(dict(events).keys() - {"lights"}, {"ready"})

        made = client.edit(add())
        resumed = two.client()
        resumed.call("hello", min_rev=made["rev"])
        self.assertIn(made["ids"][0], resumed.snapshot((0, 0)))
        self.assertEqual(resumed.call("hello", min_rev=1 << 50)["epoch"], client.hello["epoch"])

    def test_the_epoch_outlasts_every_daemon(self):
        epochs = []
        for _ in range(2):
            daemon = self.serve()
            client = daemon.client()
            epochs.append((client.call("hello")["epoch"], client.edit(add())["rev"]))
            daemon.kill()
        self.assertEqual(epochs, [(epochs[0][0], 1), (epochs[0][0], 2)])

    @slow
    def test_another_world_has_another_id_and_epoch(self):
        one, other = (self.serve("--db", db).client().call("hello") for db in (self.db, self.new_database()))
        self.assertNotEqual(one["world_id"], other["world_id"])
        self.assertNotEqual(one["epoch"], other["epoch"])

    def test_a_daemon_that_falls_behind_the_journal_resets_its_clients(self):
        one, two = (self.serve("--limit", "database_mb=32") for _ in range(2))
        editor, holder = one.client(), self.viewer(two)
        epoch = holder.hello["epoch"]
        ids = editor.edit(*(add(state={"n": "x" * 3000}) for _ in range(30)))["ids"]
        self.settle(holder, 1)
        # The other must not be stopped with the lock.
        eventually(lambda: holder.stat("chunks_pending") == 0, "its chunks to be stored")
        two.process.send_signal(signal.SIGSTOP)
        try:
            for scale in range(2, 14):
                editor.edit(*(update(i, scale=scale) for i in ids))
            self.assertGreater(self.sql("SELECT min(rev) FROM journal")[0][0], 2)
        finally:
            two.process.send_signal(signal.SIGCONT)
        self.await_reset(holder)
        self.assertEqual((holder.hello["epoch"], holder.holds(ids[0])["scale"]), (epoch, 13))
        self.assertIn("fell too far behind", two.log())
        self.assertEqual(holder.edit(remove(ids[0]))["rev"], 14)
        editor.call("hello", min_rev=14)
        self.assert_fresh(holder, editor)

    def test_cached_ground_is_streamed_while_every_table_is_locked(self):
        daemon = self.serve()
        first = self.viewer(daemon)
        eventually(lambda: first.stat("chunks_pending") == 0, "its chunks to be stored")
        # In the order in which the daemon reads them, or the two could deadlock.
        tables = self.sql("SELECT tablename FROM pg_tables WHERE schemaname = current_schema() ORDER BY 1")
        with postgres.connect(self.db) as lock, lock.cursor() as cursor:
            cursor.execute("LOCK " + ", ".join(itertools.chain(*tables)))
            self.assertEqual(self.viewer(daemon).chunks, first.chunks)
        lock.close()
