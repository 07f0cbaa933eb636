"""`copy` between the two kinds of database, and the other tools on PostgreSQL."""

import concurrent.futures
import itertools
import pathlib
import shutil
import threading

import postgres
from harness import ROOT, WOODS, WorldTest, add, clear, dig, eventually, remove, update
from test_own_terrain import png

FROZEN = ROOT / "tests" / "fixtures" / "format-1"
VIEWS = "features", "chunks", "generated", "edits", "sculpts"
HILLS = WOODS.replace("height: 40,", "height: 40, heightmap: {file: hills.png, size: 200},")
CHEST = add(5, 5, state={"name": "Ünal's", "notes": "long " * 200}, private={"lock": 7})
AREA = "--center", "0,0", "--radius", 70


class Tools(WorldTest):
    on_postgres = False

    def setUp(self):
        super().setUp()
        self.url = postgres.shared().new_url()
        self.back = self.world / "back.db"

    def rows(self, db, names=VIEWS):
        return {name: sorted(self.sql(f"SELECT * FROM {name}", db=db), key=repr) for name in names}

    def copy(self, source, target, **options):
        return self.tool("copy", "--db", source, "--to", target, **options)

    def partials(self):
        return list(self.world.glob("*.partial*"))


class Copy(Tools):
    def play(self):
        """Leaves a row in every table."""
        shutil.copy(FROZEN / "world" / "vault.obj", self.world)
        (self.world / "hills.png").write_bytes(png([[0, 200], [90, 255]]))
        text = HILLS + "meshes:\n  vault: {file: vault.obj, position: [300, 0, 300]}\n"
        self.write(text)
        daemon = self.serve("--seed", "misty isles", "--timers", "running")
        client = daemon.client()
        client.view(0, 0, 70)
        self.trees = [tree for tree in client.ids("tree") if tree.startswith("tree:-1:-1:")]
        self.receipt = client.edit(CHEST, key="chest", actor="builder")
        client.edit(update(self.receipt["ids"][0], position=[6, 0, 6]), actor="builder")
        client.edit(update(self.trees[0], scale=3), actor="undone")
        client.call("revert", actor="undone")
        client.edit(remove(self.trees[1]), dig(40, 10), actor="vandal")
        client.edit(remove(self.trees[2], restore_after=3600), clear(-40, 40, 12), actor="forester")
        self.write(text.replace("height: 40", "height: 50"))
        client.call("reload", keep_edited=True)
        daemon.stop()

    def test_there_and_back_keeps_every_row_and_the_world_carries_on(self):
        self.play()
        tables = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        tables = [name for name, in self.sql(tables) if name != "counters"]
        self.serve("--timers", "running").stop()  # which drops what is left of the old edition
        views, everything = self.rows(self.db), self.rows(self.db, tables)
        self.assertEqual([name for name, rows in {**views, **everything}.items() if not rows], [])

        self.copy(self.db, self.url)
        self.copy(self.url, self.back)
        self.assertEqual(self.rows(self.url), views)
        self.assertEqual(self.rows(self.back), views)
        self.assertEqual(self.rows(self.back, tables), everything)
        clocks = "SELECT unix_ms, served_ms, timer_ms FROM counters"
        self.assertEqual(self.sql(clocks, db=self.back), self.sql(clocks))

        an_hour_passes = "UPDATE counters SET timer_ms = timer_ms + 3600000"
        postgres.query(self.url, an_hour_passes)
        self.db = self.back
        self.open_database().execute(an_hour_passes)
        for db in self.url, self.back:
            with self.subTest(db=db):
                self.carry_on(db)

    def carry_on(self, db):
        client = self.serve("--db", db).client()
        self.assertEqual(client.edit(CHEST, key="chest", actor="builder"), self.receipt)
        eventually(lambda: client.get(self.trees[2]), "the tree to grow back")
        self.assertEqual(client.get(self.trees[1]), [])
        client.call("revert", actor="vandal")
        self.assertEqual(client.get(self.trees[1])[0]["id"], self.trees[1])
        self.assertEqual(self.sql("SELECT * FROM sculpts WHERE actor = 'vandal'", db=db), [])
        client.edit(add(900, 900), dig(-10, 10), clear(70, 70, 5), key="after")
        self.assertEqual(self.tool_json("verify", "--db", db)["differing"], 0)

    def test_a_file_of_format_1_is_copied_and_left_as_it_is(self):
        shutil.copytree(FROZEN / "world", self.world, dirs_exist_ok=True)
        shutil.copy(FROZEN / "stored.sqlite", self.db)
        before = self.db.read_bytes()
        self.copy(self.db, self.url)
        self.assertEqual(self.db.read_bytes(), before)
        self.assertEqual(self.rows(self.url, VIEWS[:4]), self.rows(self.db, VIEWS[:4]))
        client = self.serve("--db", self.url).client()
        first = add(state={"name": "Ünal's", "n": [1, 2.5, None, True]}, private={"lock": 7})
        [(hut,)] = self.sql("SELECT id FROM edits WHERE actor = 'builder' AND op = 'update'")
        self.assertEqual(client.get("added:1:0")[0]["state"], first["state"])
        client.call("revert", actor="builder")
        self.assertEqual(client.get(hut)[0]["state"], {})

    def test_a_copy_of_a_busy_world_is_one_snapshot_and_reuses_no_rev(self):
        second = postgres.shared().new_url()
        for source, target in (self.db, self.url), (self.url, second), (second, self.back):
            daemon = self.serve("--db", source)
            client, done = daemon.client(), threading.Event()
            client.edit(*(add(i % 300, 1) for i in range(600)))  # more than are fetched at once

            def edit():
                for i in itertools.takewhile(lambda _: not done.is_set(), range(2000)):
                    client.edit(add(i, 100))

            with concurrent.futures.ThreadPoolExecutor() as pool:
                editing = pool.submit(edit)
                try:
                    self.copy(source, target)
                finally:
                    done.set()
                editing.result()
            last = client.edit(add())["rev"]
            daemon.stop()
            added = self.sql("SELECT id, rev FROM features WHERE rule IS NULL ORDER BY id", db=target)
            self.assertGreaterEqual(len(added), 600)
            self.assertEqual(added, self.sql("SELECT id, rev FROM edits ORDER BY id", db=target))
            daemon = self.serve("--db", target)
            self.assertGreater(daemon.client().edit(add())["rev"], last)
            daemon.stop()

    def test_it_replaces_nothing(self):
        self.tool("pregen", *AREA)
        self.tool("pregen", "--center", "500,0", "--radius", 1, "--db", self.url)
        self.tool("backup", "-o", self.back)
        before = self.rows(self.url), self.back.read_bytes()
        for source in self.db, self.url:
            self.assertIn("holds a world already", self.copy(source, self.url, expect=1).stderr)
            self.assertIn("exists already", self.copy(source, self.back, expect=1).stderr)
        self.assertEqual((self.rows(self.url), self.back.read_bytes()), before)
        empty = postgres.shared().new_url()
        self.assertIn("nothing is stored", self.copy(empty, self.world / "new.db", expect=1).stderr)

    def test_one_that_fails_leaves_no_world_and_can_be_tried_again(self):
        daemon = self.serve()
        daemon.client().edit(add(), key="last table")
        daemon.stop()
        self.open_database().execute("UPDATE receipts SET key = CAST(x'ff' AS TEXT)")
        self.assertIn("UTF8", self.copy(self.db, self.url, expect=1).stderr)
        self.assertEqual(self.rows(self.url), dict.fromkeys(VIEWS, []))
        self.assertIn("holds no world", self.copy(self.url, self.back, expect=1).stderr)
        self.assertEqual((self.back.exists(), self.partials()), (False, []))
        self.open_database().execute("UPDATE receipts SET key = 'mended'")
        self.copy(self.db, self.url)
        self.assertEqual(self.rows(self.url), self.rows(self.db))


class OnPostgres(Tools):
    def test_a_backup_is_a_marked_file_that_replaces_the_last(self):
        client = self.serve("--db", self.url).client()
        for _ in range(2):
            client.edit(add())
            self.tool("backup", "--db", self.url, "-o", self.back)
            self.assertEqual(self.rows(self.back, ["edits"]), self.rows(self.url, ["edits"]))
        self.assertEqual(self.back.stat().st_mode & 0o777, 0o600)
        lost = client.edit(add())["rev"]
        self.assertGreater(self.serve("--db", self.back).client().edit(add())["rev"], lost)

    def test_pregen_and_prune_work_beside_a_daemon(self):
        client = self.serve("--db", self.url).client()
        client.edit(add())
        request = client.send("view", position=[0, 0, 0], radius=70)
        self.tool("pregen", *AREA, "--db", self.url)
        client.wait_ready(client.wait(request)["seq"])
        self.assertEqual(self.tool_json("prune", "--before", "2200-01-01", "--db", self.url)["dropped"], 1)
        client.edit(add())
        self.tool("pregen", *AREA)
        generated = "SELECT * FROM features WHERE rule IS NOT NULL ORDER BY id"
        self.assertEqual(self.sql(generated, db=self.url), self.sql(generated))

    def test_maps_and_exports_are_the_same_from_either(self):
        daemon = self.serve()
        daemon.client().edit(CHEST, dig(10, 10), clear(-20, 0, 10))
        daemon.stop()
        self.copy(self.db, self.url)
        for command, name in ("map", "map.png"), ("export", "features.csv"):
            made = []
            for db in self.db, self.url, self.world / "none.db":
                self.tool(command, *AREA, "--db", db, "-o", self.world / name)
                made.append((self.world / name).read_bytes())
            self.assertEqual(made[0], made[1])
            self.assertNotEqual(made[0], made[2])

    def test_no_password_is_printed_or_shown_as_a_title(self):
        def secret(url):
            return url.replace("worldgen@", "worldgen:sesame@") + "&password=sesame"

        url, empty = secret(self.url), secret(postgres.shared().new_url())
        daemon = self.serve(f"--db={url}")
        title = pathlib.Path(f"/proc/{daemon.process.pid}/cmdline").read_text()
        self.assertIn("--db=postgresql://worldgen@127.0.0.1", title)
        said = [title, daemon.log()]
        daemon.stop()
        for status, *words in (
            (0, "backup", "--db", url, "-o", self.back),
            (0, "check", "--db", url),
            (0, "verify", "--db", url),
            (1, "verify", "--db", empty),
            (1, "prune", "--before", "2030-01-01", "--db", empty),
            (0, "map", *AREA, "--db", empty, "-o", self.world / "map.png"),
            (0, "export", *AREA, "--db", url, "--seed", "other", "-o", self.world / "features.csv"),
            (1, "pregen", *AREA, "--db", url, "--seed", "other"),
            (0, "apply", "--db", url, "--dry-run"),
            (1, "copy", "--db", url, "--to", url),
            (0, "copy", "--db", url, "--to", empty, "--json"),
            (2, "backup", "-o", url),
            (1, "verify", "--db", "me:sesame@127.0.0.1"),
            (2, "verify", url),
            (2, "verify", url.replace("postgresql:", "POSTGRES:")),
            (2, "verify", "host=127.0.0.1 password=sesame"),
            (2, "verify", f"--bd={url}"),
        ):
            done = self.tool(*words, expect=status)
            said += [done.stdout, done.stderr]
        self.assertEqual([text for text in said if "sesame" in text], [])
