"""init, check, map, pregen, backup and verify."""

import json
import shutil
import signal
import struct
import subprocess

from harness import WOODS, WorldTest, add, disc, remove

AREA = "--center", "0,0", "--radius", 100


class Tools(WorldTest):
    def test_init_makes_a_valid_world_and_overwrites_nothing(self):
        for template in "demo", "minimal", "cave", "island":
            folder = self.world / "new" / template
            self.run_program("worldgen", "init", folder, "--template", template)
            self.assertIn(": ok", self.run_program("worldgen", "check", folder).stdout)
        self.tool("init", expect=1)
        self.assertEqual((self.world / "world.yaml").read_text(), WOODS)

    def test_the_map_that_init_suggests_shows_what_is_in_a_cave(self):
        advice = self.run_program("worldgen", "init", self.world / "cave", "--template", "cave").stdout
        area = advice[advice.index("--center") : advice.index(" -o ")].split()
        drawn = self.run_program("worldgen", "map", self.world / "cave", *area, "-o", self.world / "map.png")
        self.assertIn("stalagmite", drawn.stdout)

    def test_check_lists_every_error_with_its_place(self):
        self.write(
            "terrain: {height: 0}\nfeatures:\n  a: {asset: a, chance: 8}\n"
            "  b: {asset: b, chance: 1%, jiter: 0}\n"
        )
        complaint = self.tool("check", expect=1).stderr
        self.assertRegex(complaint, r"world.yaml:3:25: .*8%")
        self.assertRegex(complaint, r"world.yaml:4:29: .*jitter")
        errors = json.loads(self.tool("check", "--json", expect=1).stdout)["errors"]
        self.assertEqual([error["line"] for error in errors], [3, 4])

    def test_wrong_usage_is_2_and_failure_is_1(self):
        for status, *arguments in [
            (0, "--help"),
            (0, "serve", "--help"),
            (2,),
            (2, "srve"),
            (2, "check"),
            (2, "serve", self.world, "--workers", 0),
            (2, "serve", self.world, "--listen", "127.0.0.1:99999"),
            (2, "serve", self.world, "--limit", "radios=1"),
            (2, "pregen", self.world, "--center", "nan,0", "--radius", 1),
            (2, "backup", self.world),
            (1, "check", self.world / "missing"),
            (1, "verify", self.world),
            (1, "backup", self.world, "-o", self.world / "copy.db"),
        ]:
            with self.subTest(arguments=arguments):
                done = self.run_program("worldgen", *arguments, expect=status)
                self.assertTrue(done.stderr if status else done.stdout)
        self.assertFalse(self.db.exists())

    def test_map_draws_a_png_and_stores_nothing(self):
        self.tool("map", *AREA, "-o", self.world / "map.png")
        picture = (self.world / "map.png").read_bytes()
        self.assertEqual(picture[:4], b"\x89PNG")
        self.assertGreaterEqual(min(struct.unpack(">II", picture[16:24])), 100)
        self.assertFalse(self.db.exists())

    def test_pregen_stores_what_the_daemon_would_and_refuses_beside_it(self):
        self.assertEqual(self.tool_json("pregen", *AREA)["stored"], len(disc(0, 0, 100)))
        client = self.serve().client()
        client.view(0, 0, 100)
        self.assertEqual((client.ids("tree"), client.stat("chunks_generated")), (sorted(self.stored()), 0))
        self.assertIn("in use", self.tool("pregen", *AREA, expect=1).stderr)

    def test_an_interrupted_pregen_resumes(self):
        for how, status in (signal.SIGINT, 1), (signal.SIGKILL, -signal.SIGKILL):
            process = self.start_program(
                "worldgen", "pregen", self.world, "--center", "0,0", "--radius", 30000
            )
            self.assertRegex(process.stderr.readline(), r"\d+ of \d+ chunks .* chunks/s, [\d:]+ left")
            process.send_signal(how)
            self.assertEqual(process.wait(60), status)
        # The whole area would take minutes, so the rest is a patch that straddles the end of the work.
        before = set(self.sql("SELECT cx, cz FROM chunks"))
        x, z = (32 * value for value in max(before, key=lambda at: at[::-1]))
        patch = disc(x, z, 200)
        done = self.tool_json("pregen", "--center", f"{x},{z}", "--radius", 200)
        self.assertEqual((done["stored"], done["skipped"]), (len(patch - before), len(patch & before)))
        self.assertTrue(done["stored"] and done["skipped"])
        self.assertEqual(self.tool_json("verify")["chunks"], len(before | patch))

    def test_a_backup_taken_during_edits_restores_to_a_consistent_world(self):
        daemon = self.serve()
        client = daemon.client()
        client.view(0, 0, 200)
        crate = client.edit(add())["ids"][0]
        copy = self.world / "copy.db"
        backup = self.start_program("worldgen", "backup", self.world, "-o", copy)
        while backup.poll() is None:
            crate = client.edit(add(client.last_id % 150), remove(crate))["ids"][0]
        self.assertEqual(backup.returncode, 0)
        last = client.edit(add())["rev"]
        daemon.stop()
        for path in self.world.glob("world.db*"):
            path.unlink()
        shutil.copy(copy, self.db)
        self.tool("verify")
        client = self.serve().client()
        (crate,) = client.call("find", position=[0, 0, 0], radius=200, asset="crate")["features"]
        self.assertEqual(
            self.sql("SELECT max(rev), count(*) FROM edits"), [(crate["rev"], 2 * crate["rev"] - 1)]
        )
        self.assertGreater(client.stat("rev"), 10**15)
        self.assertLess(crate["rev"], last)

    def test_a_backup_never_replaces_the_worlds_own_files(self):
        client = self.serve().client()
        crate = client.edit(add())["ids"][0]
        for name in "world.db", "world.db-wal", "world.db-shm", "world.db.lock", "world.yaml":
            with self.subTest(name=name):
                inode = (self.world / name).stat().st_ino
                self.tool("backup", "-o", self.world / name, expect=1)
                self.assertEqual((self.world / name).stat().st_ino, inode)
        for _ in range(2):
            self.tool("backup", "-o", self.world / "copy.db")
        self.assertIn((crate,), self.sql("SELECT id FROM features", db=self.world / "copy.db"))

    def test_a_backup_replaces_an_earlier_backup_and_no_other_database(self):
        other, foreign, backup = (self.world / name for name in ("other.db", "foreign.db", "backup.db"))
        for db in (self.db, other):
            self.tool("pregen", "--center", "0,0", "--radius", 1, "--db", db)
        subprocess.run(["sqlite3", foreign, "CREATE TABLE t (a)"], check=True)
        for db in (other, foreign):
            before = db.read_bytes()
            self.assertIn("not an earlier backup", self.tool("backup", "-o", db, expect=1).stderr)
            self.assertEqual(db.read_bytes(), before)
        self.tool("backup", "-o", backup)
        self.tool("pregen", "--center", "0,0", "--radius", 40)
        self.tool("backup", "-o", backup)
        self.assertEqual(self.sql("SELECT count(*) FROM chunks", db=backup), [(12,)])

    def test_a_name_that_looks_like_a_uri_is_only_a_name(self):
        self.tool("pregen", "--center", "0,0", "--radius", 40, "--db", "file:a.db", cwd=self.world)
        self.tool("backup", "--db", "file:a.db", "-o", "file:b.db", cwd=self.world)
        self.assertEqual(self.sql("SELECT count(*) FROM chunks", db=self.world / "file:b.db"), [(12,)])
        self.assertEqual(list(self.world.glob("[ab].db*")), [])

    def test_a_backup_is_as_private_as_its_database(self):
        self.tool("pregen", "--center", "0,0", "--radius", 1)
        for mode in 0o600, 0o640:
            self.db.chmod(mode)
            self.tool("backup", "-o", self.world / f"{mode}.db", umask=0o022)
            self.assertEqual((self.world / f"{mode}.db").stat().st_mode & 0o777, mode)

    def test_verify_catches_changed_rows_and_damaged_pages(self):
        self.tool("pregen", *AREA)
        self.assertTrue(self.tool_json("verify")["ok"])
        other = self.open_database()
        other.execute("UPDATE placements SET y = y + 1 WHERE chunk = 9")
        other.close()
        self.assertIn("rules generate in 1 chunk,", self.tool("verify", expect=1).stderr)
        self.tool("apply")
        self.tool("verify")
        with open(self.db, "r+b") as file:
            file.seek(-4096, 2)
            file.write(b"\x55" * 4096)
        self.assertRegex(self.tool("verify", expect=1).stderr, "damaged|malformed")

    def test_check_refuses_rules_that_could_place_nothing(self):
        self.write(
            "rooms: {hall: {pieces: {wall: w, door: d, floor: f}}}\n"
            "features:\n"
            "  lamp: {asset: a, chance: 1, target: hall, surface: ceiling}\n"
            "  flag: {asset: a, chance: 1, target: hall, surface: wall, height: [5, 6]}\n"
        )
        lamp, flag = self.tool("check", expect=1).stderr.splitlines()
        self.assertIn(':3:54: features.lamp: "hall" has no ceiling piece', lamp)
        self.assertIn(":4:68: features.flag: height 5 is above the walls", flag)
        self.write("biomes:\n  sand: {color: #ff0000}\n")
        self.assertIn(":2:1: a colour needs quotes", self.tool("check", expect=1).stderr)
