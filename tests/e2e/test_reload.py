"""`reload` and `serve --watch`: a changed world takes over, with its edits; a broken one changes nothing."""

import json
import os
import pathlib
import shutil
import signal

from harness import TOKENS, WOODS, Daemon, WorldTest, add, disc, eventually, remove, update
from test_models import glb
from test_own_terrain import png
from web import HTTP, WebClient, fetch

FILES = {
    "world.yaml": b"""\
seed: 7
terrain: {height: 40, noise: {wavelength: 200}, heightmap: {file: art/hill.png, size: 200}}
climate: {wet: {wavelength: 90}}
biomes:
  dry: {climate: {wet: 0.3}, color: "#c0a040"}
  bog: {climate: {wet: 0.7}, curve: 0.8}
buildings:
  hut: {chance: 90%, site_size: 32, pieces: {wall: wall, window: pane, door: door, floor: floor, roof: roof}}
meshes: {deck: {file: art/deck.obj, position: [0, 60, 0]}}
tables: [props.csv]
collections: {trees: {pick: [{asset: oak}, {asset: elm}]}}
features:
  tree: {collection: trees, chance: 5%, rotation: random_yaw}
  lamp: {asset: lamp, chance: 1%, light: {high_distance: 20, low_distance: 50}}
  moss: {asset: moss, chance: 50%, target: deck}
  grass: {asset: grass, chance: 10%, on_occupied: alongside, persist: false}
zones:
  glade: {areas: [{circle: {center: [0, 0], radius: 10}}], mode: replace}
models: {oak: art/oak.glb}
""",
    "props.csv": b"name,asset,chance\nrock,rock,3%\n",
    "art/hill.png": png([[0, 90], [200, 40]]),
    "art/oak.glb": glb(),
    "art/deck.obj": b"v 0 0 0\nv 0 0 20\nv 20 0 0\nf 1 2 3\n",
}

CHANGES = {
    "a new rule": (
        "world.yaml",
        b"features:\n",
        b"features:\n  bush: {asset: bush, chance: 9%, order: -1}\n",
    ),
    "a changed rule": ("world.yaml", b"chance: 5%", b"chance: 15%"),
    "a renamed rule": ("world.yaml", b"  tree:", b"  wood:"),
    "decoration": ("world.yaml", b"chance: 10%", b"chance: 20%"),
    "a light": ("world.yaml", b"low_distance: 50", b"low_distance: 25"),
    "a colour": ("world.yaml", b"#c0a040", b"#102030"),
    "a collection": ("world.yaml", b"asset: elm", b"asset: ash"),
    "a zone": ("world.yaml", b"radius: 10", b"radius: 30"),
    "a table": ("props.csv", b"rock,3%", b"stone,6%"),
    "a picture": ("art/hill.png", FILES["art/hill.png"], png([[250, 90], [0, 40]])),
    "a mesh": ("art/deck.obj", b"v 20 0 0", b"v 30 1 0"),
    "a biome": ("world.yaml", b"curve: 0.8", b"curve: 0.4"),
    "a building": ("world.yaml", b"site_size: 32", b"site_size: 48"),
    "the samples": ("world.yaml", b"seed: 7", b"seed: 7\nsample_size: 2"),
    "the seed": ("world.yaml", b"seed: 7", b"seed: 8"),
}


def wait_for(client, name):
    """The next notification of that name."""
    while not (found := [i for i, event in enumerate(client.events) if event[0] == name]):
        client.pump()
    body = client.events[found[0]][1]
    del client.events[: found[0] + 1]
    return body


class Reloading(WorldTest):
    def put(self, files, folder=None):
        for name, content in files.items():
            path = (folder or self.world) / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


class Reload(Reloading):
    def shown(self, client, hello):
        tiers = {}
        for name, body in client.events:
            if name == "reset":
                tiers = {}
            if name == "lights":
                tiers.update((light, tier) for tier in ("high", "low", "off") for light in body[tier])
        return {**hello, "epoch": None, "models": None, "stranded": None}, dict(client.chunks), tiers

    def test_each_kind_of_change_gives_the_world_that_stop_apply_start_gives(self):
        self.put(FILES)
        daemon = self.serve()
        client = daemon.client()
        client.view(0, 0, 40)
        felled, moved = client.ids("tree")[:2]
        client.edit(remove(felled), update(moved, position=[5, 5, 5]), add(), remove(client.ids("rock")[0]))
        twin, files = self.world / "twin", dict(FILES)
        self.put(files, twin)
        eventually(lambda: client.stat("chunks_pending") == 0, "the chunks to be stored")
        self.tool("backup", "-o", twin / "world.db")
        last = None
        for kind, (name, old, new) in CHANGES.items():
            with self.subTest(kind):
                files[name] = files[name].replace(old, new)
                self.put(files)
                self.put(files, twin)
                client.events = []
                report = client.call("reload")
                client.wait_ready(1)
                applied = self.run_program("worldgen", "apply", twin, "--json").stdout
                applied = json.loads(applied)
                if kind in ("decoration", "a light", "a colour"):
                    applied["chunks"] = 0  # only `apply` generates again what cannot have changed
                self.assertEqual({**report, "dry_run": False}, applied)
                restarted = Daemon(twin, "--workers", 1)
                self.addCleanup(restarted.stop)
                other = restarted.client()
                other.view(0, 0, 40)
                shown = self.shown(client, client.hello)
                self.assertEqual(shown, self.shown(other, other.call("hello")))
                self.assertNotEqual(shown, last)
                last = shown
                restarted.stop()
                for view in "features", "generated", "edits":
                    query = f"SELECT * FROM {view}"
                    self.assertEqual(set(self.sql(query)), set(self.sql(query, db=twin / "world.db")))
                self.assertEqual((client.holds(felled), client.holds(moved)["position"]), (None, [5, 5, 5]))

    def test_a_broken_file_leaves_the_world_running_and_tells_those_who_may_know(self):
        daemon = self.serve(*self.tokens())
        admin, editor, viewer = (daemon.client(TOKENS[role]) for role in ("admin", "editor", "viewer"))
        stranger = daemon.client()
        self.fails("unauthorized", "needs the role admin", editor.call, "reload")
        before = viewer.call("get_chunk", cx=0, cz=0)
        self.write(WOODS.replace("5%", "5").replace("10%", "much"))
        self.fails("invalid", "(and 1 more)", admin.call, "reload")
        problems = wait_for(editor, "problems")["problems"]
        self.assertEqual([line.split(":")[1] for line in problems], ["4", "5"])
        self.assertIn(problems[1], daemon.log())
        self.assertEqual(daemon.client().call("hello", token=TOKENS["editor"])["problems"], problems)
        self.assertEqual(viewer.call("hello", token=TOKENS["viewer"])["problems"], [])
        self.assertEqual(viewer.call("get_chunk", cx=0, cz=0), before)
        self.write(WOODS)
        admin.call("reload")
        self.assertEqual(wait_for(editor, "problems"), {"problems": []})
        viewer.call("ping")
        self.fails("unauthorized", "hello", stranger.call, "ping")
        self.assertEqual(([name for name, _ in viewer.events], stranger.events), (["reset"], []))
        self.assertEqual((admin.stat("reloads"), admin.stat("reloads_failed")), (1, 1))

    def test_sizes_change_until_there_are_edits(self):
        client = self.serve().client()
        client.view(0, 0, 40)
        self.write(WOODS + "chunk_size: 16\n")
        client.call("reload")
        client.wait_ready(1)
        self.assertEqual((client.hello["chunk_size"], set(client.chunks)), (16, disc(0, 0, 40, 16)))
        client.edit(add())
        self.write(WOODS)
        self.fails("conflict", "chunk_size cannot change from 16", client.call, "reload")
        client.edit(add())
        client.view(300, 0, 40)
        self.assertEqual(set(client.chunks), disc(300, 0, 40, 16))

    def test_a_view_that_no_longer_fits_is_told_why(self):
        daemon = self.serve("--limit", "editor_chunks=100")
        wide, admin = daemon.client(), daemon.client()
        wide.view(0, 0, 60)
        self.write(WOODS + "chunk_size: 8\n")
        admin.call("reload")
        self.fails("limit", "with the new chunk_size", wide.wait, None)
        wide.wait_closed()

    def test_all_that_is_asked_during_reloads_is_answered(self):
        daemon = self.serve("--workers", 2)
        admin, busy, stalled = daemon.client(), daemon.client(), daemon.client(receive_buffer=4096)
        stalled.send("view", position=[9000, 0, 0], radius=400)
        held_back = [stalled.send("explain", rule="tree", center=[0, 0], radius=9) for _ in range(9)]
        asked, added = [], []
        for turn in range(8):
            self.write(WOODS.replace("seed: 7", f"seed: {turn}"))
            reloads = [admin.send("reload") for _ in range(2)]
            for i in range(20):
                asked.append(busy.send("view", position=[turn * 20 + i, 0, 0], radius=60))
                asked.append(busy.send("get_chunk", cx=turn, cz=i))
                asked.append(busy.send("explain", rule="tree", center=[0, 0], radius=9))
                added.append(busy.send("edit", ops=[add(140, i)]))
            for request in reloads:
                admin.wait(request)
        for request in asked:
            busy.wait(request)
        self.assertEqual(len({stalled.wait(request)["rule"] for request in held_back}), 1)
        crates = [busy.wait(request)["ids"][0] for request in added]
        busy.wait_ready(busy.call("view")["seq"])
        self.assertTrue(all(map(busy.holds, crates)))
        for at, features in busy.features.items():
            self.assertEqual(features, admin.snapshot(at))
        daemon.stop()
        self.tool("verify")

    def test_the_other_threads_give_way_to_the_loop_by_as_much_after_reloads(self):
        daemon = self.serve("--workers", 1)
        client, pid = daemon.client(), daemon.process.pid

        def priorities():
            tasks = pathlib.Path(f"/proc/{pid}/task").iterdir()
            names = {(task / "comm").read_text().strip(): int(task.name) for task in tasks}
            return {name: os.getpriority(os.PRIO_PROCESS, names[name]) for name in names if name[:3] == "wg-"}

        ours = os.getpriority(os.PRIO_PROCESS, 0)
        nicer = {
            "wg-worker": min(ours + 5, 19),
            "wg-writer": min(ours + 1, 19),
            "wg-bulk": min(ours + 10, 19),
        }
        for _ in range(3):
            eventually(lambda: priorities() == nicer, "three nicer threads")
            self.assertEqual(os.getpriority(os.PRIO_PROCESS, pid), ours)
            client.call("reload")

    def test_a_stop_during_a_reload_leaves_the_old_world_or_the_new(self):
        self.tool("pregen", "--center", "0,0", "--radius", 600)
        daemon = self.serve()
        client = daemon.client()
        crate = client.edit(add())["ids"][0]
        self.write(WOODS.replace("5%", "6%"))
        request = client.send("reload")
        client.call("ping")
        daemon.process.send_signal(signal.SIGTERM)
        client.wait_closed()
        self.assertIn(request, client.replies)
        self.assertEqual(daemon.process.wait(30), 0)
        self.tool("verify")
        self.assertIn(crate, self.stored())


class Watch(Reloading):
    def start(self):
        self.put(FILES)
        self.daemon = self.serve("--watch", *HTTP)
        self.client = WebClient(self.daemon)
        self.client.view(0, 0, 40)

    def until(self, condition):
        """Reads resets, and the views after them, until it holds."""
        while not (getattr(self.client, "hello", None) and self.client.ready and condition()):
            self.client.pump()

    def test_every_way_of_saving_works_every_time(self):
        def by_rename(path, content):
            path.with_name("new").write_bytes(content)
            path.with_name("new").rename(path)

        def by_moving_aside(path, content):
            path.rename(path.with_name("old"))
            path.write_bytes(content)

        def through_a_link(path, content):
            if not path.is_symlink():
                path.rename(self.world / "art" / "real")
                path.symlink_to("art/real")
            by_rename(path.resolve(), content)

        def keeping_its_time(path, content):
            before = path.stat()
            path.write_bytes(content)
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

        self.start()
        ways = type(self.world).write_bytes, by_rename, by_moving_aside, through_a_link, keeping_its_time
        for turn, save in enumerate(ways * 3, start=10):
            save(self.world / "world.yaml", FILES["world.yaml"].replace(b"grass:", b"grass%d:" % turn))
            self.until(lambda: self.client.ids(f"grass{turn}"))

    def test_tables_meshes_pictures_and_models_are_watched_even_in_a_replaced_folder(self):
        self.start()
        self.put({"props.csv": b"name,asset,chance\npebble,rock,3%\n"})
        self.until(lambda: self.client.ids("pebble"))
        moss = self.client.ids("moss")
        self.put({"art/deck.obj": FILES["art/deck.obj"].replace(b"20", b"40")})
        self.until(lambda: len(self.client.ids("moss")) > len(moss))
        heights = self.client.chunks[0, 0]["heights"]
        shutil.rmtree(self.world / "art")
        self.put({"art/hill.png": png([[9, 9], [9, 250]]), "art/oak.glb": glb()})
        self.assertIn("art/", wait_for(self.client, "problems")["problems"][0])
        self.put({"art/deck.obj": FILES["art/deck.obj"]})
        self.until(lambda: self.client.chunks[0, 0]["heights"] != heights)
        url = self.client.hello["models"]["oak"]
        self.put({"art/oak.glb": glb(scene=0)})
        self.until(lambda: self.client.hello["models"]["oak"] != url)
        self.assertEqual(fetch(self.daemon, url).status, 404)

    def test_a_file_that_is_named_before_it_exists_mends_the_world_when_it_comes(self):
        self.start()
        self.put({"world.yaml": FILES["world.yaml"].replace(b"[props.csv]", b"[props.csv, more/new.csv]")})
        self.assertIn("new.csv", wait_for(self.client, "problems")["problems"][0])
        self.put({"more/new.csv": b"name,asset,chance\nlog,log,3%\n"})
        self.until(lambda: self.client.ids("log"))
        self.assertEqual(self.client.hello["problems"], [])
