"""Everything has a cap, and a defined response when it is reached."""

import signal
import time

from harness import TOKENS, WorldTest, add, clear, disc, eventually, remove, restore, update


class Limits(WorldTest):
    def test_a_refused_view_changes_nothing_and_editors_get_more(self):
        daemon = self.serve(*self.tokens(), "--limit", "viewers=2", "--limit", "chunks=60")
        viewer, editor = daemon.client(TOKENS["viewer"]), daemon.client(TOKENS["editor"])
        viewer.view(0, 0, 20)
        viewer.view(0, 0, 20, viewer=1)
        self.fails("limit", "3 is over the limit of 2", viewer.view, 0, 0, 20, viewer=2)
        self.fails("limit", "limit of 60", viewer.view, 900, 0, 200)
        viewer.wait_ready(viewer.call("view")["seq"])
        self.assertEqual(set(viewer.chunks), disc(0, 0, 20))
        for number in range(3):
            editor.view(900, 0, 200, viewer=number)

    def test_a_connection_too_many_is_told_so(self):
        daemon = self.serve("--limit", "connections=2")
        first, second = daemon.client(), daemon.client()
        second.call("ping")
        self.fails("limit", "limit of 2", daemon.client().wait, None)
        self.assertEqual(first.stat("connections_refused"), 1)
        self.assertIn("turning connections away: 2 are open", daemon.log())
        second.close()
        eventually(lambda: first.stat("connections") == 1, "the connection to close")
        self.assertEqual(daemon.client().call("ping"), {})

    def test_an_idle_connection_is_closed_if_that_is_asked_for(self):
        daemon = self.serve("--limit", "idle_seconds=1")
        started = time.monotonic()
        idle, busy = daemon.client(), daemon.client()
        eventually(lambda: busy.stat("connections") == 1, "the idle connection to close")
        self.assertGreater(time.monotonic() - started, 0.9)
        self.fails("limit", "idle_seconds", idle.wait, None)
        self.assertEqual(busy.call("ping"), {})

    def test_a_peer_that_takes_no_data_is_dropped_and_a_quiet_one_is_not(self):
        daemon = self.serve("--limit", "dead_seconds=1")
        quiet, admin, dead = daemon.client(), daemon.client(), daemon.client(receive_buffer=4096)
        dead.call("view", position=[0, 0, 0], radius=200)
        eventually(lambda: admin.stat("connections") == 2, "the dead peer to be dropped")
        self.assertEqual(quiet.call("ping"), {})

    def test_one_delta_over_unsent_bytes_drops_nobody(self):
        daemon = self.serve("--limit", "unsent_bytes=20000")
        editor, reader = daemon.client(), daemon.client()
        for client in editor, reader:
            client.view(0, 0, 1)
        for _ in range(3):
            crates = editor.edit(*[add(state={"text": "x" * 9000})] * 20)["ids"]
            reader.call("ping")
            self.assertTrue(reader.holds(crates[-1]) and editor.holds(crates[-1]))

    def test_a_chunk_holds_only_so_many_added_features(self):
        client = self.serve("--limit", "chunk_features=3").client()
        client.view(1, 1, 0)
        tree = client.ids("tree")[0]
        first, second, _, outside = client.edit(add(), add(), add(), add(100))["ids"]
        for op in add(), update(outside, position=[1, 0, 1]):
            self.fails("limit", "in chunk 0, 0: ", client.edit, add(200), op)
        client.edit(remove(first), add())
        self.fails("limit", "4 is over the limit of 3", client.edit, restore(first))
        client.edit(update(second, position=[2, 0, 2]), update(tree, scale=2))
        self.assertEqual(self.sql("SELECT count(*) FROM features WHERE asset = 'crate'"), [(4,)])

    def test_undo_is_no_way_round_those_limits(self):
        client = self.serve("--limit", "chunk_features=1", "--limit", "chunk_clearings=1").client()
        for op in add(), clear(500, 500, 1):
            removals = [client.edit(remove(*client.edit(op)["ids"]))["rev"] for _ in range(2)]
            self.fails("limit", "2 is over the limit of 1", client.call, "undo", revs=removals)
            self.assertEqual(len(client.call("undo", revs=removals[1:])["ids"]), 1)

    def test_new_chunks_wait_for_their_allowance(self):
        limits = "--limit", "new_chunks=100", "--limit", "editor_new_chunks=120"
        daemon = self.serve(*self.tokens(), "--workers", 1, *limits)
        for role, rate in ("viewer", 100), ("editor", 120):
            client = daemon.client(TOKENS[role])
            started = time.monotonic()
            client.view(100 * rate, 0, 300)
            self.assertEqual(set(client.chunks), disc(100 * rate, 0, 300))
            saved_up, under_way = 2 * rate, 20
            self.assertGreater(time.monotonic() - started, (len(client.chunks) - saved_up - under_way) / rate)

    def test_the_cache_keeps_to_its_cap(self):
        client = self.serve("--cache-mb", 1).client()
        client.view(0, 0, 400)
        eventually(lambda: client.stat("chunks_pending") == 0, "the chunks to be stored")
        self.assertTrue(0 < client.stat("cache_bytes") <= 1 << 20 < client.stat("bytes_sent") / 4)

    def test_one_of_fifty_that_stops_reading_costs_little_and_delays_nobody(self):
        daemon = self.serve("--cache-mb", 2, "--workers", 2)
        others = [daemon.client() for _ in range(49)]
        for client in others:
            client.view(0, 0, 20)
        crate = others[0].edit(add(500, 500))["ids"][0]
        stuck = daemon.client(receive_buffer=4096)
        stuck.view(500, 500, 1)
        before = daemon.memory_mb()
        for viewer in range(1, 9):
            stuck.send("view", viewer=viewer, position=[viewer * 3000, 0, 0], radius=1024)
        for client in others:
            client.view(100, 0, 40)
            self.assertLessEqual(disc(100, 0, 40), set(client.chunks))
        self.assertEqual(others[0].stat("slow_readers_dropped"), 0)
        self.assertLess(others[0].stat("chunks_generated"), 2000)

        peak = before
        for i in range(3000):
            others[0].edit(update(crate, state={"text": f"{i:16000}"}))
            peak = max(peak, daemon.memory_mb())
            if others[0].stat("slow_readers_dropped"):
                break
        self.assertEqual(others[0].stat("slow_readers_dropped"), 1)
        self.assertIn("reads too slowly", daemon.log())
        print(f"memory: {before:.0f} MiB before, {peak:.0f} MiB at most")
        if not daemon.sanitized():
            self.assertLess(peak - before, 80)
        for client in others:
            client.view(0, 100, 20)

    def test_many_who_send_large_requests_at_once_are_all_answered(self):
        daemon = self.serve()
        clients = [daemon.client() for _ in range(100)]
        daemon.process.send_signal(signal.SIGSTOP)
        try:
            pings = [client.send("ping") for client in clients]
            padded = [client.send("hello", padding="x" * 70000) for client in clients]
        finally:
            daemon.process.send_signal(signal.SIGCONT)
        for client, ping, hello in zip(clients, pings, padded):
            self.assertEqual((client.wait(ping), client.wait(hello)["protocol"]), ({}, 1))
            self.assertEqual(client.call("ping"), {})

    def test_requests_wait_for_a_client_that_does_not_read_its_replies(self):
        daemon = self.serve()
        client, admin = daemon.client(receive_buffer=65536), daemon.client()
        requests = [client.send("get_chunk", cx=0, cz=0) for _ in range(3000)]
        eventually(lambda: admin.stat("chunks_sent") > 100, "the first replies")
        self.assertLess(admin.stat("chunks_sent"), 3000)
        self.assertEqual({client.wait(request)["cx"] for request in requests}, {0})
