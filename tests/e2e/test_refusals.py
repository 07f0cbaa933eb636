"""A database that cannot be used is refused with the cause, by every command, and nothing is touched."""

import os
import pathlib
import shutil
import sqlite3
import subprocess
import tempfile

from harness import BIN, PATIENCE_S, WorldTest, add

PAGE = 4096
NOBODY = 65534
AREA = ("--center", "0,0", "--radius", "40")
WRITERS = [("serve", "--listen", "127.0.0.1:0"), ("pregen", *AREA), ("apply",)]
READERS = [
    ("apply", "--dry-run"),
    ("verify",),
    ("backup", "-o", "copy.db"),
    ("map", *AREA, "-o", "map.png"),
    ("export", *AREA, "-o", "features.csv"),
]


class Refusals(WorldTest):
    def setUp(self):
        super().setUp()
        self.tool("pregen", *AREA)
        (self.world / "world.db.lock").unlink()
        self.sound = self.db.read_bytes()
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.outputs = pathlib.Path(folder.name)
        self.program, self.user = BIN / "worldgen", {}

    def command(self, name, *options):
        return subprocess.run(
            [self.program, name, self.world, *options],
            capture_output=True,
            text=True,
            timeout=PATIENCE_S,
            cwd=self.outputs,
            **self.user,
        )

    def files(self):
        """The log's index holds no data, and whoever reads the log builds it anew."""
        files = [*self.world.iterdir(), *self.outputs.iterdir()]
        return {file: file.name.endswith("-shm") or file.read_bytes() for file in files if file.is_file()}

    def assert_refused(self, cause, commands=WRITERS + READERS):
        before = self.files()
        for command in commands:
            done = self.command(*command)
            self.assertEqual(done.returncode, 1, (command, done.stderr))
            self.assertRegex(done.stderr, f"world.db: .*{cause}", command)
            after = self.files()
            self.assertEqual(set(after), set(before), command)
            self.assertTrue(after == before, f"{command} changed a file")

    def overwrite(self, at, new):
        self.db.write_bytes(self.sound[:at] + new + self.sound[at + len(new) :])

    def alter(self, script, leaving=None):
        """`leaving` is the side file that a crash would leave at the end of the script."""
        other = sqlite3.connect(self.db, isolation_level=None)
        other.executescript(script)
        kept = self.files() if leaving else {}
        other.close()
        for file, contents in kept.items():
            file.write_bytes(b"" if contents is True else contents)
        self.assertTrue(not leaving or (self.world / f"world.db-{leaving}").stat().st_size)

    def page_of(self, table):
        other = sqlite3.connect(self.db)
        (page,) = other.execute("SELECT rootpage FROM sqlite_schema WHERE name = ?", [table]).fetchone()
        other.close()
        return (page - 1) * PAGE

    def test_what_is_not_sqlite(self):
        for contents in b"\n", b"some notes\n" * 1000, bytes(2 * PAGE):
            self.db.write_bytes(contents)
            self.assert_refused("not a database")

    def test_a_folder(self):
        self.db.unlink()
        self.db.mkdir()
        self.assert_refused("not a file")

    def test_a_damaged_header(self):
        self.overwrite(3, b"?")
        self.assert_refused("header is damaged")
        self.overwrite(16, b"\x01\x02")
        self.assert_refused("damaged")

    def test_a_damaged_schema(self):
        # SQLite may have left old copies in the file's free space, so every copy is changed.
        self.db.write_bytes(self.sound.replace(b"CREATE TABLE edited", b"CREATE TABEL edited"))
        self.assert_refused("damaged: malformed database schema")
        self.db.write_bytes(self.sound.replace(b"restore_at_ms INTEGER", b"qestore_at_ms INTEGER"))
        self.assert_refused("damaged")
        self.db.write_bytes(self.sound)
        self.alter("DROP TABLE receipts")
        self.assert_refused("damaged: TABLE receipts is missing")

    def test_a_damaged_page_even_one_that_the_command_would_not_read(self):
        for at in self.page_of("placements"), self.page_of("receipts"):
            self.overwrite(at, b"\x55" * PAGE)
            self.assert_refused("damaged")

    def test_a_file_cut_short(self):
        for size in 50, 3 * PAGE, len(self.sound) - 1:
            self.db.write_bytes(self.sound[:size])
            self.assert_refused("cut short")

    def test_an_emptied_file_keeps_its_log(self):
        self.alter("UPDATE stored_chunks SET rev = 1", leaving="wal")
        self.db.write_bytes(b"")
        self.assert_refused("empty, but has a log")

    def test_the_database_of_another_program(self):
        spill = "PRAGMA cache_size = 1; BEGIN; INSERT INTO t VALUES (zeroblob(99999));"
        for script, leaving in (
            ("CREATE TABLE t (a)", None),
            ("PRAGMA application_id = 7", None),
            ("PRAGMA journal_mode = WAL; CREATE TABLE t (a)", None),
            ("PRAGMA journal_mode = WAL; CREATE TABLE t (a)", "wal"),
            ("CREATE TABLE t (a);" + spill, "journal"),
        ):
            for file in self.world.glob("world.db*"):
                file.unlink()
            self.alter(script, leaving)
            self.assert_refused("not one of worldgen's")

    def test_a_newer_format_even_if_only_its_log_says_so(self):
        for leaving in None, "wal":
            self.db.write_bytes(self.sound)
            self.alter("PRAGMA user_version = 3", leaving)
            self.assert_refused("format 3 is newer")

    def test_check_passes_the_world_file_and_notes_the_cause(self):
        self.db.write_bytes(self.sound[:-1])
        before = self.files()
        self.assertIn("cut short", self.tool("check").stderr)
        self.assertTrue(self.files() == before)

    def test_indexes_and_tables_that_an_admin_adds_are_no_damage(self):
        self.alter("CREATE INDEX mine ON edited (asset); CREATE TABLE notes (text); ANALYZE; VACUUM")
        self.assertEqual(self.serve().client().edit(add())["rev"], 1)

    def test_a_dropped_view_is_no_damage_and_comes_back(self):
        views = "SELECT name, sql FROM sqlite_schema WHERE type = 'view' ORDER BY name"
        before = self.sql(views), self.stored()
        self.alter("DROP VIEW features; DROP VIEW edits")
        self.tool("verify")
        self.serve().stop()
        self.assertEqual((self.sql(views), self.stored()), before)

    def test_a_name_that_means_something_in_a_uri(self):
        odd = self.world / "a%41?b#c.db"
        odd.write_bytes(self.sound)
        self.tool("verify", "--db", odd)
        odd.write_bytes(self.sound[:-1])
        self.assertIn("cut short", self.tool("verify", "--db", odd, expect=1).stderr)

    def test_a_damaged_copy_does_not_replace_a_backup(self):
        """Of a database that is in use, only what is read is checked."""
        self.assertEqual(self.command("backup", "-o", "copy.db").returncode, 0)
        at = self.page_of("receipts")
        self.alter("UPDATE stored_chunks SET rev = 1", leaving="wal")
        self.overwrite(at, b"\x55" * PAGE)
        before = self.files()
        self.assertIn("damaged", self.command("backup", "-o", "copy.db").stderr)
        self.assertTrue(self.files() == before)

    def become_ordinary(self):
        """Nothing is read-only to root."""
        self.addCleanup(self.world.chmod, 0o700)
        if os.geteuid() != 0:
            return
        self.user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.program = shutil.copy(self.program, folder.name)
        for path in folder.name, self.outputs, self.world, *self.world.iterdir():
            os.chown(path, NOBODY, NOBODY)

    def test_a_read_only_file_or_folder(self):
        self.become_ordinary()
        self.db.chmod(0o444)
        self.assert_refused("file is read-only")
        self.db.chmod(0o644)
        self.world.chmod(0o555)
        self.assert_refused("folder is read-only")
        self.world.chmod(0o755)
        self.assertEqual(self.command("apply").returncode, 0)

    def test_a_read_only_backup_can_be_read_but_not_written(self):
        self.tool("backup", "-o", self.outputs / "first.db")
        for file in self.world.glob("world.db*"):
            file.unlink()
        shutil.move(self.outputs / "first.db", self.db)
        self.become_ordinary()
        self.db.chmod(0o444)
        self.world.chmod(0o555)
        self.assert_refused("file is read-only", WRITERS)
        for command in READERS:
            self.assertEqual(self.command(*command).returncode, 0, command)
