"""Daemons whose database goes away, or comes back without its latest commits."""

import functools
import subprocess
import time
import urllib.error
import urllib.request

import postgres
from harness import add, eventually
from test_postgres_journal import Cluster, slow


@functools.cache
def server():
    return postgres.Server()


def healthz(daemon):
    try:
        with urllib.request.urlopen(f"http://127.0.0.1:{daemon.http_port}/healthz") as reply:
            return reply.status
    except urllib.error.HTTPError as error:
        return error.code


class Outages(Cluster):
    def new_database(self):
        self.server = server()
        self.schema = self.server.new_schema()
        return postgres.url_of(self.server, schema=self.schema)

    def quiet_viewer(self, daemon):
        """One whose daemon has nothing left to write."""
        client = self.viewer(daemon)
        eventually(lambda: client.stat("chunks_pending") == 0, "its chunks to be stored")
        return client

    def commit_that_waits(self, client):
        """Sends an edit, and returns once its commit is on the server's disk and has not been answered."""
        self.server.wait_for_standby("nobody")
        self.addCleanup(self.server.wait_for_standby, "")
        # The setting reaches commits a moment after it reaches sessions.
        waiting = "SELECT pid FROM pg_stat_activity WHERE wait_event = 'SyncRep'"

        def send_one():
            request = client.send("edit", ops=[add()])
            while not (pids := self.sql(waiting)) and request not in client.replies:
                client.call("ping")
            return pids and (request, pids[0][0])

        return eventually(send_one, "a commit to wait")

    def test_streams_go_on_and_daemons_recover_having_missed_nothing(self):
        one, two = self.serve(), self.serve("--http", "127.0.0.1:0")
        editor, holder = self.quiet_viewer(one), self.quiet_viewer(two)
        self.server.kill()
        try:
            eventually(lambda: healthz(two) == 503, "/healthz to fail")
            self.assertIn("cannot follow the database", two.log())
            self.assertEqual(self.viewer(two).chunks, holder.chunks)
            self.fails("storage", "PostgreSQL", editor.edit, add())
        finally:
            self.server.start()
        eventually(lambda: not editor.stat("storage_error") and healthz(two) == 200, "both to recover")
        [crate] = editor.edit(add())["ids"]
        while not holder.holds(crate):
            holder.pump()
        self.assertEqual(crate, "added:1:0")
        self.assertNotIn("reset", dict(holder.events))
        self.assertIn("the database answers again", two.log())

    def test_a_commit_in_doubt_that_failed_is_reported_so(self):
        client = self.quiet_viewer(self.serve())
        self.sql(
            "CREATE FUNCTION die() RETURNS trigger LANGUAGE plpgsql AS "
            "'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()); PERFORM pg_sleep(60); RETURN NULL; END';"
            "CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON journal INITIALLY DEFERRED "
            "FOR EACH ROW EXECUTE FUNCTION die()"
        )
        self.fails("storage", "no edit was stored", client.edit, add())
        self.sql("DROP FUNCTION die CASCADE")
        self.assertEqual(client.edit(add())["rev"], 1)

    def test_a_commit_in_doubt_that_succeeded_is_answered_and_published_once(self):
        client = self.quiet_viewer(self.serve())
        began = time.monotonic()
        request, pid = self.commit_that_waits(client)
        self.server.sql("SELECT pg_terminate_backend(%s, 60000)", pid)
        self.server.wait_for_standby("")
        if time.monotonic() - began > 4:
            self.skipTest("this machine is so slow that the daemon may have given up")
        rev = client.wait(request)["rev"]
        self.assertEqual(client.edit(add())["rev"], rev + 1)
        told = [body["rev"] for name, body in client.events if name == "delta"]
        self.assertEqual(told, list(range(1, rev + 2)))

    @slow
    def test_a_commit_that_stays_in_doubt_says_so_and_its_delta_still_comes(self):
        client = self.quiet_viewer(self.serve())
        late = self.serve().client()
        request, _ = self.commit_that_waits(client)
        self.server.kill()
        try:
            resuming = late.send("hello", min_rev=1000)
            self.fails("in_doubt", "may or may not have been stored", client.wait, request)
            self.fails("busy", "cannot catch up to rev 1000", late.wait, resuming)
        finally:
            self.server.start()
        [(crate,)] = self.sql("SELECT id FROM edits ORDER BY rev DESC LIMIT 1")
        while not client.holds(crate):
            client.pump()

    def dump(self):
        command = [postgres.program("pg_dump"), "-n", self.schema, "--clean", postgres.url_of(self.server)]
        return subprocess.run(command, capture_output=True, check=True).stdout

    def restore(self, dump):
        """Daemons may deadlock with it, and then one of the two must try again."""
        command = [postgres.program("psql"), "-1", "-vON_ERROR_STOP=1", postgres.url_of(self.server)]
        eventually(lambda: not subprocess.run(command, input=dump, capture_output=True).returncode, "psql")

    def assert_starts_afresh(self, clients, kept, lost):
        """The clients are reset to one new epoch, and the lost rev is never given again."""
        old, world_id = clients[0].hello["epoch"], clients[0].hello["world_id"]
        for client in clients:
            self.await_reset(client)
            self.assertEqual(client.hello["world_id"], world_id)
            self.assertTrue(client.holds(kept["ids"][0]))
            self.assertFalse(client.holds(lost["ids"][0]))
        self.assertEqual(len({client.hello["epoch"] for client in clients} - {old}), 1)
        made = clients[0].edit(add())
        self.assertGreater(made["rev"], lost["rev"])
        while not clients[-1].holds(made["ids"][0]):
            clients[-1].pump()

    def test_a_dump_that_is_restored_under_running_daemons_resets_their_clients(self):
        clients = [self.quiet_viewer(self.serve()) for _ in range(2)]
        kept = clients[0].edit(add())
        dump = self.dump()
        lost = clients[1].edit(add())
        self.restore(dump)
        self.assert_starts_afresh(clients, kept, lost)

    @slow
    def test_a_dump_that_is_restored_while_none_runs_begins_an_epoch(self):
        daemon = self.serve()
        client = self.quiet_viewer(daemon)
        dump = self.dump()
        lost = client.edit(add())
        daemon.stop()
        self.restore(dump)
        later = self.viewer(self.serve())
        self.assertNotEqual(later.hello["epoch"], client.hello["epoch"])
        self.assertGreater(later.edit(add())["rev"], lost["rev"])

    @slow
    def test_a_disk_that_is_put_back_is_noticed_by_the_daemon_that_was_ahead(self):
        client = self.quiet_viewer(self.serve())
        kept, lost = client.edit(add()), client.edit(add())
        self.sql(
            "UPDATE counters SET rev = 1; DELETE FROM journal WHERE rev = 2;"
            "DELETE FROM edited WHERE rev = 2;"
            "DELETE FROM history WHERE rev = 2; UPDATE stored_chunks SET rev = 1 WHERE rev = 2"
        )
        self.assert_starts_afresh([client], kept, lost)

    @slow
    def test_a_standby_that_was_behind_begins_an_epoch(self):
        primary = self.enterContext(postgres.Server())
        schema = primary.new_schema()
        standby = self.enterContext(primary.add_standby())
        self.db = postgres.url_of(primary, standby, schema=schema)
        clients = [self.quiet_viewer(self.serve()) for _ in range(2)]
        kept = clients[0].edit(add())
        eventually(lambda: standby.sql(f"SELECT 1 FROM {schema}.edits"), "the standby to have it")
        primary.wait_for_standby("")
        standby.stop()
        lost = clients[0].edit(add())
        primary.kill()
        standby.start()
        standby.promote()
        self.assert_starts_afresh(clients, kept, lost)

    @slow
    def test_a_long_statement_is_awaited_while_the_server_takes_no_more_connections(self):
        role = f"{self.schema}_owner"
        self.server.sql(f"CREATE ROLE {role} LOGIN PASSWORD 'pw'; ALTER SCHEMA {self.schema} OWNER TO {role}")
        url = postgres.url_of(self.server, schema=self.schema, user=f"{role}:pw")
        client = self.quiet_viewer(self.serve("--db", url))
        self.sql(
            "CREATE FUNCTION doze() RETURNS trigger LANGUAGE plpgsql AS "
            "'BEGIN PERFORM pg_sleep(6); RETURN NULL; END';"
            "CREATE TRIGGER slowly AFTER INSERT ON history EXECUTE FUNCTION doze();"
            f"ALTER ROLE {role} CONNECTION LIMIT 0"
        )
        self.assertEqual(client.edit(add())["rev"], 1)

    def test_a_role_without_special_rights_will_do(self):
        role = f"{self.schema}_owner"
        self.server.sql(f"CREATE ROLE {role} LOGIN PASSWORD 'pw'; ALTER SCHEMA {self.schema} OWNER TO {role}")
        self.db = postgres.url_of(self.server, schema=self.schema, user=f"{role}:pw")
        editor, holder = self.serve().client(), self.viewer(self.serve())
        [crate] = editor.edit(add())["ids"]
        while not holder.holds(crate):
            holder.pump()
