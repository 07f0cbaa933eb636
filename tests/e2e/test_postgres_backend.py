"""What is particular to keeping a world in PostgreSQL."""

import json
import os
import unittest

import postgres
from harness import WOODS, RpcError, WorldTest, add, clear, dig, disc, eventually, remove, update

VIEWS = "features", "chunks", "generated", "edits", "sculpts"
slow = unittest.skipIf(os.environ.get("WORLDGEN_QUICK"), "it waits for a timeout")


class PostgresTest(WorldTest):
    on_postgres = True

    def setUp(self):
        self.server = postgres.shared()
        super().setUp()
        self.schema = self.sql("SELECT current_schema()")[0][0]

    def relations(self):
        return self.sql("SELECT relname FROM pg_class WHERE relnamespace = ?::regnamespace", self.schema)

    def pregen(self, *options, **more):
        return self.tool("pregen", "--center", "0,0", "--radius", 40, *options, **more)

    def hold_lock(self):
        other = self.open_database()
        other.execute("BEGIN IMMEDIATE")
        return other

    def await_waiter(self, event="transactionid"):
        waits = "SELECT 1 FROM pg_stat_activity WHERE wait_event = %s"
        eventually(lambda: self.server.sql(waits, event), "the daemon to wait")


class SameWorld(PostgresTest):
    def play(self, database):
        daemon = self.serve("--db", database)
        client = daemon.client()
        client.view(0, 0, 50)
        trees = client.ids("tree")
        note = {"text": "é😀 ' ? $1 \\ " * 9, "n": [0.1, 2**53, -0.0]}
        ids = client.edit(add(-0.0, 1e-300, state=note), add(40.1, -7.3, private=note), actor="Ünï")["ids"]
        client.edit(update(ids[0], position=[3, -0.0, 4]), remove(trees[0]), actor="a", key="k")
        client.edit(dig(30, 30, 9), clear(-20, -20, 15), actor="B")
        client.edit(update(trees[-1], state=note), dig(0, 0, 6), actor="vandal")
        client.call("revert", actor="vandal", since=0)
        daemon.stop()
        found = {}
        for view in VIEWS:
            rows = self.sql(f"SELECT * FROM {view}", db=database)
            # The time is the second column, and repr tells 0.0 from 0 and from -0.0.
            found[view] = sorted(repr(row[:1] + row[2:] if view in VIEWS[3:] else row) for row in rows)
            self.assertTrue(rows, view)
        return found

    def test_the_views_have_the_same_columns_and_values(self):
        file = self.world / "world.db"
        self.assertEqual(self.play(self.db), self.play(file))
        for view in VIEWS:
            columns = self.open_database().execute(f"SELECT * FROM {view}").description
            wanted = self.sql("SELECT name FROM pragma_table_info(?)", view, db=file)
            self.assertEqual([(column.name,) for column in columns], wanted)
        self.tool("verify")

    def test_the_views_end_at_the_edge_of_the_world(self):
        file = self.world / "world.db"
        for database in self.db, file:
            done = self.tool_json("pregen", "--center", "1e7,-1e7", "--radius", 40, "--db", database)
        ids = "SELECT id FROM features ORDER BY id"
        self.assertEqual(self.sql(ids), self.sql(ids, db=file))
        self.assertTrue(0 < self.count("features") < done["features"])

    def test_every_table_can_be_changed_while_it_is_published(self):
        self.pregen()
        tables = "FROM pg_class c WHERE relkind = 'r' AND relnamespace = to_regnamespace(current_schema())"
        has_key = "EXISTS (SELECT 1 FROM pg_index WHERE indrelid = c.oid AND indisprimary)"
        self.assertEqual(self.sql(f"SELECT DISTINCT relreplident = 'f' OR {has_key} {tables}"), [(True,)])

    def test_edits_in_one_commit_see_each_other(self):
        client = self.serve().client()
        (crate,) = client.edit(add())["ids"]
        other = self.hold_lock()
        first = client.send("edit", ops=[add()])
        self.await_waiter()
        ops = [update(crate, state={"n": 1}, if_rev=1)], [update(crate, position=[2, 0, 2], if_rev=3)]
        batch = [client.send("edit", ops=each, key=f"key {i}") for i, each in enumerate(ops)]
        again = client.send("edit", ops=ops[1], key="key 1")
        late = client.send("edit", ops=[remove(crate, if_rev=1)])
        client.call("stats")
        other.execute("ROLLBACK")
        self.assertEqual([client.wait(each)["rev"] for each in (first, *batch, again)], [2, 3, 4, 4])
        self.assertRaises(RpcError, client.wait, late)
        story = self.sql("SELECT before, after FROM edits WHERE id = ? ORDER BY rev", crate)
        self.assertEqual([row[0] for row in story[1:]], [row[1] for row in story[:-1]])
        self.assertEqual(json.loads(story[-1][1])["state"], {"n": 1})

    def test_adds_in_one_commit_fill_a_chunk_only_to_its_limit(self):
        client = self.serve("--limit", "chunk_features=3").client()
        (crate,) = client.edit(add(1, 1))["ids"]
        other = self.hold_lock()
        client.send("edit", ops=[add(100, 100)])
        self.await_waiter()
        ops = add(2, 1), add(3, 1), add(4, 1), update(crate, position=[50, 0, 1]), add(5, 1), add(6, 1)
        sent = [client.send("edit", ops=[op]) for op in ops]
        client.call("stats")
        other.execute("ROLLBACK")
        for request, fits in zip(sent, (True, True, False, True, True, False)):
            client.wait(request) if fits else self.fails("limit", "limit of 3", client.wait, request)

    def test_each_edit_in_one_commit_reads_its_own_feature(self):
        client = self.serve().client()
        crates = client.edit(*(add(40 * i, 0, state={"n": i}) for i in range(5)))["ids"]
        other = self.hold_lock()
        client.send("edit", ops=[add()])
        self.await_waiter()
        ids = ["added:9:0", crates[3], crates[0], "added:9:1", crates[4], crates[1], "added:9:2"]
        sent = {i: client.send("edit", ops=[update(i, scale=2)]) for i in ids}
        client.call("stats")
        other.execute("ROLLBACK")
        for i, request in sent.items():
            if i not in crates:
                self.fails("not_found", i, client.wait, request)
                continue
            client.wait(request)
            [(_, added), (before, after)] = self.sql(
                "SELECT before, after FROM edits WHERE id = ? ORDER BY rev", i
            )
            self.assertEqual((before, json.loads(after)["state"]), (added, {"n": crates.index(i)}))

    def test_several_that_begin_at_once_make_one_schema_and_store_each_chunk_once(self):
        command = "pregen", self.world, "--center", "0,0", "--radius", 200
        for process in [self.start_program("worldgen", *command) for _ in range(3)]:
            self.assertEqual((process.communicate()[1], process.returncode)[1], 0)
        file = self.world / "world.db"
        self.run_program("worldgen", *command, "--db", file)
        self.assertEqual(sorted(self.sql("SELECT cx, cz FROM chunks")), sorted(disc(0, 0, 200)))
        everything = "SELECT id, x, y, z, qy, scale FROM features ORDER BY id"
        self.assertEqual(self.sql(everything), self.sql(everything, db=file))


class Refusals(PostgresTest):
    def test_a_foreign_schema_is_left_as_it_is(self):
        self.sql("CREATE TABLE invoices (n integer)")
        self.assertIn("not one of worldgen's: it has invoices", self.refused_to_serve())
        self.assertEqual(self.relations(), [("invoices",)])

    def test_so_is_a_newer_or_a_damaged_one_but_a_view_is_made_again(self):
        self.pregen()
        self.sql("DROP VIEW chunks; UPDATE worldgen_format SET number = 3")
        self.assertIn("format 3 is newer", self.refused_to_serve())
        self.assertNotIn(("chunks",), self.relations())
        self.sql("UPDATE worldgen_format SET number = 2")
        self.pregen()
        self.assertEqual(self.count("chunks"), len(disc(0, 0, 40)))
        self.sql("DROP INDEX history_by_id")
        self.assertIn("INDEX history_by_id is missing", self.refused_to_serve())

    def test_a_schema_must_exist(self):
        url = postgres.url_of(self.server, schema="absent")
        self.assertIn("no schema", self.refused_to_serve("--db", url))

    def test_a_role_needs_its_rights_and_its_password_is_never_shown(self):
        role = self.schema
        self.sql(f"CREATE ROLE {role} LOGIN PASSWORD 'se@cret'; GRANT USAGE ON SCHEMA {role} TO {role}")
        url = postgres.url_of(self.server, schema=self.schema, user=f"{role}:se%40cret")
        refusals = {
            url: "lacks a right",
            url.replace("%40", "@"): "write @ as %40",
            url.replace("%40", "/"): "/ as %2F",
            url.replace("%40", "%zz"): "cannot be read",
            url.replace("%40", "x"): "password authentication failed",
            url + "&password=se&cret": "cannot be read",
            url.replace("postgresql:", "postgersql:"): "a URL such as",
        }
        for typed, words in refusals.items():
            said = self.refused_to_serve("--db", typed)
            self.assertIn(words, said)
            self.assertNotIn("cret", said)
        self.pregen()
        self.sql(f"GRANT SELECT ON ALL TABLES IN SCHEMA {role} TO {role}")
        self.tool("verify", "--db", url)
        self.sql(f"GRANT INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA {role} TO {role}")
        self.sql(f"GRANT USAGE ON ALL SEQUENCES IN SCHEMA {role} TO {role}")
        daemon = self.serve("--db", url)
        client = daemon.client()
        client.edit(add(), dig(0, 0))
        said = repr(client.call("stats"))
        daemon.stop()
        self.write(WOODS.replace("height: 40", "height: 50"))
        said += daemon.log() + self.pregen("--db", url, expect=1).stderr
        self.assertIn("fsync off", said)
        self.assertNotIn("cret", said)

    def test_the_limit_stops_chunks_and_edits(self):
        self.tool("pregen", "--center", "0,0", "--radius", 600)
        client = self.serve("--limit", "database_mb=1").client()
        self.assertGreater(client.stat("database_bytes"), 1 << 20)
        self.fails("storage", "database_mb", client.edit, add())
        self.assertEqual(self.count("edits"), 0)


class Failures(PostgresTest):
    def succeeds(self, client, *ops, **params):
        def attempt():
            try:
                return client.edit(*ops, **params)
            except RpcError as error:
                self.assertIn(error.code, ("storage", "busy", "in_doubt"))

        return eventually(attempt, "an edit to succeed")

    def test_commits_are_synchronous_whatever_the_default(self):
        self.pregen()
        self.sql("ALTER TABLE history ADD was text DEFAULT current_setting('synchronous_commit')")
        self.serve("--db", self.db + "%20-csynchronous_commit%3Doff").client().edit(add())
        self.assertEqual(self.sql("SELECT was FROM history"), [("on",)])

    def test_a_broken_connection_fails_its_edit_and_is_made_again(self):
        client = self.serve().client()
        other = self.hold_lock()
        request = client.send("edit", ops=[add()])
        self.await_waiter()
        self.server.cut_connections()
        self.fails("storage", "was lost", client.wait, request)
        other.execute("ROLLBACK")
        self.assertEqual(self.succeeds(client, add(), key="again")["rev"], 1)
        self.assertTrue(client.snapshot((5, 5)))

    def test_a_commit_that_no_standby_has_confirmed_is_in_doubt(self):
        client = self.serve().client()
        client.edit(add())
        self.server.wait_for_standby("absent")
        try:
            eventually(lambda: self.commit_waits(client), "a commit to wait for the standby")
        finally:
            self.server.wait_for_standby("")

    def commit_waits(self, client):
        """The server's processes learn of a setting one by one, so the first commits may not wait."""
        request = client.send("edit", ops=[add()])
        cancel = "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
        while request not in client.replies:
            self.server.sql(cancel)
            client.call("stats")
        error, _ = client.replies.pop(request)
        return error and "may or may not have been stored" in error["message"]

    @slow
    def test_a_frozen_server_is_noticed(self):
        client = self.serve().client()
        client.edit(add())
        self.server.freeze()
        try:
            self.fails("storage", "PostgreSQL", client.edit, add())
        finally:
            self.server.thaw()
        self.assertEqual(self.succeeds(client, add(), key="again")["rev"], 2)

    @slow
    def test_the_primary_is_found_among_several_hosts(self):
        with postgres.Server() as primary, primary.add_standby() as standby:
            url = postgres.url_of(standby, primary, schema=primary.new_schema())
            daemon = self.serve("--db", url)
            client = daemon.client()
            (crate,) = client.edit(add())["ids"]
            primary.kill()
            self.fails("storage", "PostgreSQL", client.edit, add())
            standby.promote()
            self.succeeds(client, update(crate, state={"open": True}, if_rev=1), key="open")
            daemon.stop()
