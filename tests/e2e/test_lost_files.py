"""The database's files are deleted, swapped or overwritten under a daemon, or a backup is restored."""

import os
import shutil
import signal
import time

from harness import WOODS, Daemon, WorldTest, add, eventually, remove
from web import HTTP, fetch


class Displaced(WorldTest):
    def setUp(self):
        super().setUp()
        self.top = self.world
        self.world = self.top / "earth"
        self.db = self.world / "world.db"
        self.world.mkdir()
        self.write(WOODS)

    def start(self, world=None):
        """A daemon with three edits, whose log outlasts the world's folder."""
        self.daemon = Daemon(world or self.world, *HTTP)
        self.addCleanup(self.daemon.kill)
        os.link(self.daemon.log_path, self.top / "log")
        self.daemon.log_path = self.top / "log"
        self.client = self.daemon.client()
        self.acknowledged = set()
        self.edit(3)

    def edit(self, count):
        for _ in range(count):
            self.acknowledged.update(self.client.edit(add())["ids"])

    def added(self, db=None):
        return {row[0] for row in self.sql("SELECT id FROM features WHERE rule IS NULL", db=db)}

    def copy_folder(self):
        return shutil.copytree(self.world, self.top / "copy", ignore=shutil.ignore_patterns("*.log"))

    def logged(self, words):
        eventually(lambda: words in self.daemon.log(), f"the log to say {words}")

    def assert_refuses(self, words):
        self.fails("storage", words, self.client.edit, add())
        self.assertIn(words, self.client.stat("storage_error"))
        self.assertEqual(fetch(self.daemon, "/healthz").status, 503)
        self.assertIn(b"\nworldgen_storage_failing 1\n", fetch(self.daemon, "/metrics").body)
        self.logged(words)

    def assert_rescued(self, folder=None):
        copy = (folder or self.world) / f"world.db.rescued-at-rev-{len(self.acknowledged)}"
        self.logged(str(copy))
        self.assertEqual(self.added(copy), self.acknowledged)
        return copy

    def test_a_folder_that_is_swapped_for_an_older_copy(self):
        self.start()
        copy = self.copy_folder()
        self.edit(2)
        self.world.rename(self.top / "old")
        copy.rename(self.world)
        theirs = {file: file.read_bytes() for file in self.world.iterdir()}
        self.assertGreater(len(theirs[self.world / "world.db-wal"]), 0)
        self.assert_refuses("world.db was replaced")
        self.assert_rescued()
        self.daemon.stop(expect=1)
        self.assertEqual({file: file.read_bytes() for file in theirs}, theirs)
        self.assertEqual(self.added(self.top / "old" / "world.db"), self.acknowledged)
        # The older copy can be served, but not as if nothing had happened.
        daemon = self.serve()
        self.assertIn("world.db.rescued-at-rev-5", daemon.log())
        self.assertEqual(len(self.added()), 3)
        self.assertGreater(daemon.client().edit(add())["rev"], 10**15)

    def test_closing_does_not_harm_a_daemon_that_serves_the_new_folder(self):
        self.start()
        copy = self.copy_folder()
        self.world.rename(self.top / "old")
        copy.rename(self.world)
        second = Daemon(self.world)
        self.addCleanup(second.kill)
        self.acknowledged.update(second.client().edit(add())["ids"])
        self.daemon.stop(expect=1)
        self.acknowledged.update(second.client().edit(add())["ids"])
        second.stop(signal.SIGKILL, expect=-signal.SIGKILL)
        self.assertEqual((len(self.acknowledged), self.added()), (5, self.acknowledged))

    def test_a_link_that_is_pointed_at_a_copy(self):
        link = self.top / "current"
        link.symlink_to("earth")
        self.start(link)
        self.copy_folder()
        link.unlink()
        link.symlink_to("copy")
        self.assert_refuses("world.db was replaced")
        self.assert_rescued(link)

    def test_a_deleted_database_is_saved_and_a_reload_does_no_harm(self):
        self.start()
        self.db.chmod(0o600)
        self.db.unlink()
        self.assert_refuses("world.db was deleted")
        self.fails("storage", "world.db was deleted", self.client.call, "reload")
        self.assertLessEqual(self.acknowledged, set(self.client.snapshot((0, 0))))
        self.assertTrue(self.client.snapshot((9, 9)))
        self.assertEqual(fetch(self.daemon, "/healthz").status, 503)
        copy = self.assert_rescued()
        self.assertEqual(copy.stat().st_mode & 0o077, 0)
        self.daemon.stop(expect=1)
        copy.rename(self.db)
        self.assertEqual(len(self.serve().client().get(*self.acknowledged)), 3)
        self.tool("verify")

    def test_it_is_noticed_without_an_edit(self):
        self.start()
        self.db.unlink()
        eventually(lambda: fetch(self.daemon, "/healthz").status == 503, "the health to fail")
        self.assert_rescued()

    def test_it_is_noticed_when_the_daemon_stops_at_once(self):
        self.start()
        self.db.unlink()
        self.daemon.stop(expect=1)
        self.assert_rescued()

    def test_a_deleted_folder_is_saved_in_the_one_above(self):
        self.start()
        self.world.rename(self.top / "doomed")
        shutil.rmtree(self.top / "doomed")
        self.assert_refuses("world.db was deleted")
        self.assert_rescued(self.top)

    def test_a_rescue_overwrites_nothing(self):
        self.start()
        earlier = self.world / "world.db.rescued-at-rev-3"
        self.tool("backup", "-o", earlier)
        before = earlier.stat().st_ino
        self.db.unlink()
        self.daemon.stop(expect=1)
        self.assertEqual(earlier.stat().st_ino, before)
        self.assertEqual(self.added(f"{earlier}-2"), self.acknowledged)

    def check_that_the_database_is_made_whole(self, name):
        self.start()
        (self.world / name).unlink()
        self.assert_refuses(f"{name} was deleted")
        self.logged("no edit is lost")
        self.daemon.stop(signal.SIGKILL, expect=-signal.SIGKILL)
        self.assertEqual(self.serve().client().edit(add())["rev"], 4)
        self.assertLess(self.acknowledged, self.added())
        self.tool("verify")

    def test_a_deleted_log(self):
        self.check_that_the_database_is_made_whole("world.db-wal")

    def test_a_deleted_index_of_the_log(self):
        self.check_that_the_database_is_made_whole("world.db-shm")

    def test_a_log_that_is_replaced_by_an_older_one(self):
        self.start()
        copy = self.copy_folder()
        self.edit(2)
        (copy / "world.db-wal").rename(self.world / "world.db-wal")
        self.assert_refuses("world.db-wal was replaced")
        self.assert_rescued()
        self.daemon.stop(expect=1)
        self.tool("verify")

    def test_a_log_that_is_emptied(self):
        self.start()
        os.truncate(self.world / "world.db-wal", 0)
        self.assert_refuses("world.db-wal was overwritten")

    def check_that_a_backup_comes_to_no_harm(self, put, words):
        self.start()
        backup = self.top / "backup.db"
        self.tool("backup", "-o", backup)
        self.edit(50)
        put(backup, self.db)
        self.assert_refuses(words)
        self.daemon.stop(expect=1)
        self.assertEqual(len(self.added()), 3)
        self.tool("verify")

    def test_a_backup_that_is_moved_over_the_database(self):
        self.check_that_a_backup_comes_to_no_harm(os.rename, "world.db was replaced")
        self.assert_rescued()

    def test_a_backup_that_is_copied_over_the_database(self):
        self.check_that_a_backup_comes_to_no_harm(shutil.copyfile, "world.db was overwritten")
        self.assertIn("cannot save", self.daemon.log())

    def test_a_folder_that_comes_back_needs_no_restart(self):
        self.start()
        self.world.rename(self.top / "away")
        self.assert_refuses("world.db was deleted or moved")
        self.assert_rescued(self.top)
        (self.top / "away").rename(self.world)
        self.edit(1)
        eventually(lambda: fetch(self.daemon, "/healthz").status == 200, "the health to return")
        self.daemon.stop()
        self.assertEqual(self.added(), self.acknowledged)

    def test_another_program_may_vacuum_and_empty_the_log(self):
        self.start()
        other = self.open_database()
        other.executescript("CREATE TABLE ballast AS SELECT zeroblob(1000000); PRAGMA wal_checkpoint")
        for step in (
            "DROP TABLE ballast",
            "VACUUM",
            *(f"PRAGMA wal_checkpoint{how}" for how in ("", "(TRUNCATE)")),
        ):
            self.edit(1)
            other.executescript(step)
        self.edit(1)
        self.assertLess(self.db.stat().st_size, 1000000)
        self.daemon.stop()

    def test_a_deleted_lock_file_admits_no_second_writer(self):
        self.start()
        lock = self.world / "world.db.lock"
        self.daemon.process.send_signal(signal.SIGSTOP)
        lock.unlink()
        self.assertIn("already in use", self.refused_to_serve())
        self.assertIn("already in use", self.tool("apply", expect=1).stderr)
        self.daemon.process.send_signal(signal.SIGCONT)
        self.edit(1)
        eventually(lambda: lock.read_text() == f"{self.daemon.process.pid}\n", "the lock file to return")
        self.daemon.stop()


class Restored(WorldTest):
    def setUp(self):
        super().setUp()
        self.backup = self.world / "backup.db"
        self.daemon = self.serve()

    def restore(self):
        self.daemon.stop()
        shutil.copyfile(self.backup, self.db)

    def restart(self):
        self.daemon.stop()
        self.daemon = self.serve()
        return self.daemon.client()

    def test_no_rev_or_id_is_given_twice_however_often_it_is_restored(self):
        client = self.daemon.client()
        client.edit(add())
        self.tool("backup", "-o", self.backup)
        given = [client.edit(add())]
        self.assertEqual(given, [{"rev": 2, "ids": ["added:2:0"]}])
        for _ in range(2):
            self.restore()
            client = self.restart()
            castle = client.edit(add(), key="castle")
            self.assertIn(castle["rev"], range(given[-1]["rev"] + 1, int(time.time() * 1e6) + 2))
            for lost in given:
                self.fails("not_found", "", client.edit, remove(lost["ids"][0], if_rev=lost["rev"]))
            given.append(castle)
        self.assertIn("restored from a backup", self.daemon.log())
        # Such revs work wherever small ones do, and an ordinary start skips none.
        client = self.restart()
        client.view(0, 0, 10)
        self.assertEqual(client.holds(castle["ids"][0])["rev"], castle["rev"])
        gone = client.edit(remove(castle["ids"][0], if_rev=castle["rev"]), actor="vandal")
        self.assertEqual(gone["rev"], castle["rev"] + 1)
        client.call("revert", actor="vandal", since=gone["rev"])
        self.assertEqual(self.stored()[castle["ids"][0]][-1], castle["rev"] + 2)

    def test_the_log_of_a_crash_is_not_played_over_it(self):
        self.tool("backup", "-o", self.backup)
        self.daemon.client().edit(add())
        self.daemon.stop(signal.SIGKILL, expect=-signal.SIGKILL)
        self.restore()
        self.assertIn("another database's log lies beside it", self.refused_to_serve())
        self.assertEqual(self.db.read_bytes(), self.backup.read_bytes())
        (self.world / "world.db-wal").unlink()
        self.assertGreater(self.restart().stat("rev"), 10**15)

    def test_the_mark_outlasts_other_commands_and_is_no_edit(self):
        self.tool("backup", "-o", self.backup)
        self.restore()
        self.tool("pregen", "--center", "0,0", "--radius", 1)
        self.daemon = self.serve(*HTTP)
        rev = self.daemon.client().stat("rev")
        self.assertGreater(rev, 10**15)
        self.assertIn(f"\nworldgen_rev {rev}\n", fetch(self.daemon, "/metrics").body.decode())
        self.daemon.stop()
        self.write("chunk_size: 64\n" + WOODS)
        self.tool("apply")

    def test_a_clock_that_is_behind_the_rev(self):
        self.daemon.stop()
        ahead = int((time.time() + 3 * 86400) * 1e6)
        database = self.open_database()
        database.execute("UPDATE counters SET rev = ?", (ahead,))
        database.close()
        self.tool("backup", "-o", self.backup)
        self.restore()
        self.assertIn(self.restart().stat("rev"), range(ahead + 2**32, 2**53))
