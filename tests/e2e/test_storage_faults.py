"""A full disk, a locked database and a long read."""

import resource

from harness import WOODS, WorldTest, add, disc, eventually, update


class StorageFaults(WorldTest):
    def check_streaming_then_recovery(self, daemon, client, code, mend):
        self.fails(code, "", client.edit, add(), key="k")
        client.view(5000, 0, 200)
        self.assertEqual(set(client.chunks), disc(5000, 0, 200))
        eventually(lambda: client.stat("storage_error"), "the failure to show")
        self.assertEqual(client.stat("rev"), 0)
        mend()
        self.assertEqual(client.edit(add(), key="k")["rev"], 1)
        eventually(lambda: client.stat("chunks_pending") == 0, "the backlog to be stored")
        self.assertIsNone(client.stat("storage_error"))
        self.assertLessEqual(set(client.ids("tree")), set(self.stored()))
        self.assertIn("storing works again", daemon.log())
        self.tool("verify")

    def limit_files(self, daemon, size):
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    def test_a_full_disk_fails_edits_but_not_streams_and_heals(self):
        daemon = self.serve("--cache-mb", 1)
        self.limit_files(daemon, 4096)
        self.check_streaming_then_recovery(
            daemon, daemon.client(), "storage", lambda: self.limit_files(daemon, resource.RLIM_INFINITY)
        )

    def test_a_lock_fails_edits_but_not_streams_and_heals(self):
        daemon = self.serve("--cache-mb", 1)
        other = self.open_database()
        other.execute("BEGIN IMMEDIATE")
        self.check_streaming_then_recovery(daemon, daemon.client(), "busy", other.rollback)

    def test_stopping_with_chunks_unstored_is_a_failure(self):
        daemon = self.serve()
        self.limit_files(daemon, 4096)
        daemon.client().view(0, 0, 64)
        daemon.stop(expect=1)
        self.assertIn(f"{len(disc(0, 0, 64))} chunks were not stored", daemon.log())

    def test_the_cap_stops_chunks_first_and_then_edits(self):
        self.write(WOODS.replace("5%", "100%"))
        daemon = self.serve("--limit", "database_mb=2")
        client = daemon.client()
        client.view(0, 0, 350, layers=["features"])
        self.assertEqual(set(client.chunks), disc(0, 0, 350))
        self.assertIn("database_mb", eventually(lambda: client.stat("storage_error"), "the cap"))
        self.assertEqual(client.edit(add())["rev"], 1)
        self.fails(
            "storage", "database_mb", lambda: [client.edit(add(state={"a": "x" * 9999})) for _ in range(200)]
        )
        daemon.stop(expect=1)
        self.assertLessEqual(self.db.stat().st_size, 2 << 20)
        self.tool("verify")

    def test_heavy_chunks_fill_their_share_of_the_cap_and_fail_no_edit(self):
        self.write(WOODS.replace("5%", "100%, per_cell: 8"))
        daemon = self.serve("--limit", "database_mb=4")
        client = daemon.client()
        crate = client.edit(add())["ids"][0]
        client.send("view", position=[0, 0, 0], radius=170, layers=["features"])
        while not (client.ready and client.stat("storage_error")):
            client.edit(update(crate, scale=2))
        self.assertIn("too near its limit", client.stat("storage_error"))
        client.edit(*[add()] * 100)
        daemon.stop(expect=1)
        self.assertGreaterEqual(self.db.stat().st_size, 15 / 16 * (4 << 20))

    def test_a_damaged_chunk_is_an_error_and_the_rest_are_served(self):
        self.tool("pregen", "--center", "0,0", "--radius", 64)
        self.open_database().execute("UPDATE stored_chunks SET rule_set = 99 WHERE cx = 0 AND cz = 0")
        client = self.serve().client()
        self.fails("storage", "damaged", client.snapshot, (0, 0))
        self.assertTrue(client.snapshot((1, 0)))

    def test_a_view_passes_a_damaged_chunk_by_and_is_ready_once_that_is_mended(self):
        self.tool("pregen", "--center", "0,0", "--radius", 64)
        database, broken = self.open_database(), {(0, 0), (-1, -1)}
        database.execute("UPDATE stored_chunks SET rule_set = rule_set + 99 WHERE cx = cz AND cx IN (0, -1)")
        client = self.serve().client()
        seq = client.call("view", position=[0, 0, 0], radius=150)["seq"]
        while set(client.chunks) != disc(0, 0, 150) - broken:
            client.pump()
        client.call("ping")
        self.assertEqual(client.ready, {})
        database.execute("UPDATE stored_chunks SET rule_set = rule_set - 99 WHERE rule_set > 99")
        client.wait_ready(seq)
        self.assertEqual(set(client.chunks), disc(0, 0, 150))

    def test_a_long_read_stalls_nothing_and_the_log_shrinks_after_it(self):
        daemon = self.serve()
        client = daemon.client()
        reader = self.open_database()
        reader.execute("BEGIN")
        self.assertEqual(reader.execute("SELECT count(*) FROM chunks").fetchall(), [(0,)])
        for _ in range(14):
            client.edit(*[add(9000, state={"text": "x" * 16000})] * 50)
        client.view(0, 0, 200)
        eventually(lambda: self.count("chunks") > len(client.chunks), "the chunks to be stored")
        log = self.world / "world.db-wal"
        self.assertGreater(log.stat().st_size, 20 << 20)
        self.assertEqual(reader.execute("SELECT count(*) FROM chunks").fetchall(), [(0,)])
        reader.rollback()
        eventually(lambda: log.stat().st_size < 1 << 20, "the log to shrink")
