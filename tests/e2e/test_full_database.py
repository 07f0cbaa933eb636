"""Edits that fill `database_mb`, or that cannot be written, are reported."""

import resource

from harness import RpcError, WorldTest, add, eventually, update
from web import HTTP, fetch

CAP = 4 << 20


class FullDatabase(WorldTest):
    def start(self):
        self.daemon = self.serve(*HTTP, "--limit", f"database_mb={CAP >> 20}")
        self.client = self.daemon.client()

    def health(self):
        response = fetch(self.daemon, "/healthz")
        return response.status, response.body.decode().strip()

    def metric(self, name):
        lines = fetch(self.daemon, "/metrics").body.decode().splitlines()
        return next(float(line.split()[1]) for line in lines if line.startswith(f"worldgen_{name} "))

    def fill(self, until):
        chest = self.client.edit(add())["ids"][0]
        for i in range(CAP // 1000):
            if until():
                return
            self.client.edit(update(chest, state={"items": f"{i:8}" * 1000}))
        self.fail("it never filled")

    def test_it_warns_then_fails_then_recovers(self):
        self.start()
        self.assertEqual((self.health(), self.client.stat("storage_warning")), ((200, "ok"), None))
        self.assertEqual(self.metric("database_limit_bytes"), CAP)

        self.fill(lambda: self.sql("PRAGMA page_count")[0][0] * 4096 > 0.8 * CAP)
        self.assertIn("database_mb", eventually(lambda: self.client.stat("storage_warning"), "the warning"))
        self.assertEqual(self.health(), (200, "ok, but storage is nearly full"))
        self.assertEqual((self.metric("storage_nearly_full"), self.metric("storage_failing")), (1, 0))

        self.assertRaisesRegex(RpcError, "database_mb", self.fill, lambda: False)
        self.assertIn("database_mb", self.client.stat("storage_error"))
        self.assertEqual((self.health()[0], self.metric("storage_failing")), (503, 1))
        log = self.daemon.log()
        self.assertEqual(log.count("storage is nearly full"), 1)
        self.assertLess(log.index("storage is nearly full"), log.index("cannot store edits"))

        # It starts again, and knows at once, with no edit to tell it.
        self.daemon.stop()
        self.start()
        self.assertEqual(self.health()[0], 503)
        self.assertLessEqual(self.db.stat().st_size, CAP)

        self.client.call("prune", before="2999-01-01")
        eventually(lambda: self.health() == (200, "ok"), "the health to return")
        eventually(lambda: "edits can be stored again" in self.daemon.log(), "the log to say so")
        self.client.edit(add(state={"items": "x" * 9999}))

    def check_failure_without_chunks(self, code, spoil, mend):
        """Nobody edits a daemon that is reported as failing, so it must find out by itself when that ends."""
        self.start()
        crate = self.client.edit(add())["ids"][0]
        spoil()
        self.fails(code, "", self.client.edit, update(crate, scale=2))
        uptime = self.client.stat("uptime_ms")
        while self.client.stat("uptime_ms") < uptime + 1800:
            self.assertEqual(self.health()[0], 503)
        self.assertTrue(self.client.stat("storage_error"))
        mend()
        eventually(lambda: self.health()[0] == 200, "the health to return")
        self.assertEqual(self.daemon.log().count("cannot store edits"), 1)
        self.assertEqual(self.client.edit(update(crate, scale=2))["rev"], 2)

    def test_a_disk_that_fails_an_edit(self):
        def limit(size):
            resource.prlimit(self.daemon.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

        self.check_failure_without_chunks(
            "storage", lambda: limit(4096), lambda: limit(resource.RLIM_INFINITY)
        )

    def test_a_lock_that_fails_an_edit(self):
        def lock():
            self.other = self.open_database()
            self.other.execute("BEGIN IMMEDIATE")

        self.check_failure_without_chunks("busy", lock, lambda: self.other.rollback())
