"""A database of release 1: read as it is, and migrated by whatever writes."""

import contextlib
import shutil
import sqlite3
import sys

from harness import ROOT, TOKENS, WorldTest, add, eventually, remove

sys.path.append(str(ROOT / "tests" / "fixtures"))
import release  # noqa: E402

FROZEN = ROOT / "tests" / "fixtures" / "format-1"
PAGE = 4096


class Migration(WorldTest):
    def setUp(self):
        super().setUp()
        self.start_again()

    def start_again(self):
        shutil.rmtree(self.world)
        shutil.copytree(FROZEN / "world", self.world)
        shutil.copy(FROZEN / "stored.sqlite", self.db)
        self.alter("PRAGMA journal_mode = WAL")

    def alter(self, script):
        with contextlib.closing(sqlite3.connect(self.db, isolation_level=None)) as connection:
            connection.executescript(script)

    def format(self, db=None):
        return self.sql("PRAGMA user_version", db=db)[0][0]

    def admin(self):
        return self.serve("--tokens", self.world / "tokens.txt").client(TOKENS["admin"])

    def test_commands_that_only_read_leave_it_as_it_is(self):
        before = self.db.read_bytes()
        copy = self.world / "copy.db"
        self.assertGreater(self.tool_json("verify")["chunks"], 3)
        self.assertGreater(self.tool_json("apply", "--dry-run")["rules"]["gone"]["removed"], 0)
        self.tool("check")
        self.tool("export", "--center", "0,0", "--radius", 20, "-o", self.world / "features.csv")
        self.assertIn("added:1:0", (self.world / "features.csv").read_text())
        self.tool("backup", "-o", copy)
        self.assertEqual(self.db.read_bytes(), before)
        self.assertEqual((self.format(), self.format(copy)), (1, 1))
        self.assertEqual(release.views_of(copy), release.views_of(self.db))

    def test_each_command_that_writes_migrates_it_and_keeps_the_history(self):
        edits = release.views_of(self.db)["edits"]
        for command in ("pregen", "--center", "0,0", "--radius", 1), ("apply",):
            self.start_again()
            self.tool(*command)
            self.assertEqual(self.format(), 2)
            self.assertEqual(release.views_of(self.db)["edits"], edits)

    def test_the_daemon_that_migrates_it_says_so(self):
        for times in 1, 0:
            daemon = self.serve()
            daemon.stop()
            said = daemon.log().count("migrated the database from format 1")
            daemon.log_path.unlink()
            self.assertEqual(said, times)

    def test_views_receipts_timers_and_revert_carry_on(self):
        before = release.views_of(self.db)
        daemon = self.serve("--tokens", self.world / "tokens.txt")
        self.assertEqual((self.format(), release.views_of(self.db)), (2, before))
        client = daemon.client(TOKENS["admin"])
        first = add(state={"name": "Ünal's", "n": [1, 2.5, None, True]}, private={"lock": 7})
        self.assertEqual(client.edit(first, key="first"), {"rev": 1, "ids": ["added:1:0"]})
        self.fails("conflict", "other ops", client.edit, add(), key="first")
        [(hut,)] = self.sql("SELECT id FROM edits WHERE actor = 'builder' AND op = 'update'")
        self.assertEqual(client.get(hut)[0]["state"], {"open": True})
        self.assertEqual(client.call("revert", actor="builder")["rev"], 7)
        self.assertEqual(client.get(hut)[0]["state"], {})
        self.assertEqual(client.edit(remove("added:1:0", if_rev=1))["rev"], 8)

    def test_a_timer_that_release_1_set_goes_off(self):
        [(tree,)] = self.sql("SELECT id FROM edited WHERE restore_at_ms IS NOT NULL")
        self.alter("UPDATE edited SET restore_at_ms = 1 WHERE restore_at_ms IS NOT NULL")
        self.assertNotIn(tree, self.stored())
        self.admin()
        eventually(lambda: tree in self.stored(), "the tree to grow back")

    def test_only_features_that_were_removed_as_generated_follow_the_generator(self):
        felled = self.sql("SELECT id FROM edited WHERE removed AND home_cx IS NOT NULL")
        self.assertGreater(len(felled), 0)
        for change, following in ("", felled), ("UPDATE edited SET y = y + 1", []):
            self.start_again()
            self.alter(change)
            self.tool("apply")
            self.assertCountEqual(self.sql("SELECT id FROM edited WHERE follows_generator"), following)

    def test_a_restore_by_release_1s_timer_belongs_to_whoever_set_it(self):
        [(tree, actor)] = self.sql(
            "SELECT id, actor FROM edits JOIN edited USING (id) WHERE restore_at_ms AND op = 'remove'"
        )
        self.alter(
            f"""UPDATE edited SET removed = 0, restore_at_ms = NULL, rev = 7 WHERE id = '{tree}';
            INSERT INTO history SELECT NULL, 7, at_ms, 'timer', 'restore', id, 0, NULL, before
            FROM history WHERE id = '{tree}' AND op = 'remove'"""
        )
        admin = self.admin()
        self.assertEqual(admin.call("revert", actor="timer")["ids"], [])
        self.assertIn(tree, admin.call("revert", actor=actor)["ids"])

    def test_its_history_is_pruned_by_time_and_by_age(self):
        count = self.count("edits")
        self.assertEqual(self.tool_json("prune", "--before", "2999-01-01"), {"rev": 6, "dropped": count})
        self.start_again()
        self.alter("UPDATE history SET at_ms = (strftime('%s') - 86400 * iif(rev = 6, 29, 31)) * 1000")
        self.serve("--tokens", self.world / "tokens.txt", "--history-days", 30)
        eventually(lambda: self.sql("SELECT DISTINCT rev FROM edits") == [(6,)], "the history to be pruned")

    def test_what_an_admin_has_added_stays(self):
        self.alter(
            """CREATE TABLE notes (text); INSERT INTO notes VALUES ('mine');
            CREATE INDEX history_by_op ON history (op); CREATE INDEX chunks_by_rev ON stored_chunks (rev);
            CREATE VIEW removals AS SELECT id FROM edits WHERE op = 'remove'; DROP VIEW generated"""
        )
        removals = self.count("removals")
        self.admin()
        self.assertEqual((self.count("notes"), self.count("removals")), (1, removals))
        self.assertEqual(self.count("sqlite_schema WHERE name IN ('history_by_op', 'chunks_by_rev')"), 2)
        self.assertGreater(min(removals, self.count("generated")), 0)

    def test_a_migration_that_fails_changes_nothing(self):
        self.alter("CREATE TABLE counters (mine)")
        schema = self.sql("SELECT sql FROM sqlite_schema")
        self.assertRegex(self.refused_to_serve(), "cannot migrate it from format 1: .*counters")
        self.assertEqual((self.format(), self.sql("SELECT sql FROM sqlite_schema")), (1, schema))

    def test_an_altered_table_is_refused_untouched(self):
        self.alter("ALTER TABLE history ADD COLUMN note")
        before = self.db.read_bytes()
        self.assertIn("TABLE history is missing, or has been altered", self.refused_to_serve())
        self.assertEqual(self.db.read_bytes(), before)

    def test_a_long_history_is_not_rewritten(self):
        self.alter(
            """WITH RECURSIVE n (i) AS (SELECT 7 UNION ALL SELECT i + 1 FROM n WHERE i < 50000)
            INSERT INTO history SELECT NULL, i, at_ms, actor, op, id, 0, after, after
            FROM n, history WHERE number = 1"""
        )
        before = self.db.read_bytes()
        daemon = self.serve("--tokens", self.world / "tokens.txt")
        self.assertEqual(daemon.client(TOKENS["admin"]).stat("rev"), 50000)
        daemon.stop()
        after = self.db.read_bytes()
        changed = sum(before[at : at + PAGE] != after[at : at + PAGE] for at in range(0, len(after), PAGE))
        self.assertGreater(len(before) // PAGE, 5000)
        self.assertIn(changed, range(1, 50))
