"""Today's programs against what each release froze in tests/fixtures. They may add, but not change."""

import itertools
import json
import re
import shutil
import socket
import subprocess
import threading

import msgpack
import yaml

from frozen import FOLDERS, NO_IMPORTER, FrozenTest, StoredWorlds, in_order, load, release
from harness import PATIENCE_S, TOKENS
from release_names import INCLUDES, keys_used, public_names, world_schema
from release_play import Talk, serve, serve_watching


def recorded_views(steps):
    """The first view after each hello: the steps to play, and the options of `watch` that ask for them."""
    for (method, asked, hello), (_, view, stream) in itertools.pairwise(steps):
        if method == "hello":
            radii = [key for key in ("radius", "near_radius", "far_radius", "horizon") if key in view]
            options = [f"--{key.replace('_', '-')}={view[key]}" for key in radii]
            yield {"hello": hello, "view": stream}, options + ["--compress"] * ("compression" in asked)


def play(listener, steps):
    """A daemon that answers with recorded steps."""
    with listener.accept()[0] as connection, connection.makefile("rb", buffering=0) as requests:
        for _, request, method, *_ in msgpack.Unpacker(requests):
            step = steps.get(method, {"result": {}, "notifications": []})
            messages = [[1, request, None, step["result"]], *([2, n, [b]] for n, b in step["notifications"])]
            connection.sendall(b"".join(map(msgpack.packb, messages)))


class Releases(StoredWorlds, FrozenTest):
    def test_the_other_world_files_keep_their_bits(self):
        for folder in self.each_release(having="surveys.json"):
            for name, then in load(folder / "surveys.json").items():
                if name != "world.yaml":
                    with serve(self.world / name, "--db", self.world / f"{name}.db") as daemon:
                        self.assertEqual(release.survey(daemon), then, name)

    def test_the_bundle_is_the_same_world_and_a_host_opens_it_with_every_option(self):
        for folder in self.each_release(having="world.wgb"):
            bundle = self.world / "bundle" / "world.wgb"
            bundle.parent.mkdir()
            shutil.copy(folder / "world.wgb", bundle)
            shutil.copy(self.world / "tokens.txt", bundle.parent)
            with serve(bundle, "--db", self.db, env=NO_IMPORTER) as daemon:
                self.assertEqual(release.survey(daemon), load(folder / "surveys.json")["world.yaml"])
            options = dict.fromkeys(load(folder / "names.json")["host options"])
            options.update(world=str(bundle), seed="second")
            self.assertIn(
                "cairns: 0", self.run_program("single_player", json.dumps(options), env=NO_IMPORTER).stdout
            )

    def test_handles_are_listed_and_dragged_as_they_were(self):
        for folder in self.each_release(having="authoring.msgpack"):
            with serve_watching(self.world) as daemon:
                talk = Talk(daemon)
                for method, params, then in load(folder / "authoring.msgpack"):
                    self.assert_kept(then, talk.step(method, params)["result"], method)

    def watch(self, steps, options):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.settimeout(PATIENCE_S)
            playing = threading.Thread(target=play, args=(listener, steps))
            playing.start()
            arguments = "--connect", f"127.0.0.1:{listener.getsockname()[1]}", "--token", TOKENS["viewer"]
            done = self.run_program("worldgen-client", "watch", "--once", "--json", *arguments, *options)
            playing.join()
        return [json.loads(line) for line in done.stdout.splitlines()]

    def test_the_client_reads_what_the_daemon_sent_then(self):
        places = {"chunk": ("cx", "cz"), "near": ("cx", "cz"), "tile": ("level", "tx", "tz")}
        for folder in FOLDERS:
            for steps, options in recorded_views(load(folder / "stream.msgpack")):
                events, sent = self.watch(steps, options), in_order(steps["view"])
                self.assertGreater(len(sent["chunk"]), 3)
                for name, keys in places.items():
                    seen = sorted([event[key] for key in keys] for event in events if event["event"] == name)
                    self.assertEqual(seen, [[body[key] for key in keys] for body in sent[name]])

    def test_no_name_is_gone(self):
        with release.copy_of(FOLDERS[-1]) as world:
            now = public_names(world)
        for folder in FOLDERS:
            for kind, names in load(folder / "names.json").items():
                self.assertGreater(len(names), 3)
                self.assertEqual(set(names) - set(now[kind]), set(), kind)

    def test_the_libraries_keep_their_abi(self):
        prelude = f"""{INCLUDES}
            #define TYPE(thing, type) _Static_assert(__builtin_types_compatible_p(typeof(thing), type), "")
            #define VALUE(thing, value) _Static_assert(sizeof(void *) != 8 || (thing) == (value), "")\n"""
        for folder in FOLDERS:
            text = prelude + (folder / "abi.txt").read_text()
            subprocess.run(["cc", "-fsyntax-only", "-x", "c", "-"], input=text, text=True, check=True)


class NothingIsLeftOut(FrozenTest):
    """The fixtures themselves: what they lack, the tests above cannot hold."""

    def test_each_key_and_word_that_a_release_added_is_in_one_of_its_worlds(self):
        def keys_of(folder):
            """A zone's rules have the same keys as the others, and a flag's words are YAML's."""
            keys = (
                key.replace("zones.features.", "features.") for key in load(folder / "names.json")["keys"]
            )
            return {key for key in keys if not re.search(r"=(True|False|yes|no|on|off)$", key)}

        schema = world_schema()
        for earlier, folder in itertools.pairwise(FOLDERS):
            worlds = [yaml.safe_load(file.read_text()) for file in folder.glob("world/*.yaml")]
            used = {key for world in worlds for key in keys_used(world, schema)}
            added = keys_of(folder) - keys_of(earlier)
            self.assertTrue(added)
            self.assertEqual(added - used, set())

    def test_the_conversation_has_every_method_param_and_part_of_the_stream(self):
        steps = load(FOLDERS[-1] / "stream.msgpack")
        calls = steps + load(FOLDERS[-1] / "authoring.msgpack")
        used = {f"{method} {param}".strip() for method, params, _ in calls for param in ["", *params]}
        self.assertEqual(set(load(FOLDERS[-1] / "names.json")["methods"]) - used, set())
        told = [event for *_, step in steps for event in step["notifications"]]
        names = "chunk drop near drop_near tile drop_tiles delta lights ready reset"
        self.assertEqual({name for name, _ in told}, set(names.split()))
        grounds = [part.get("ground") for name, body in told if name == "delta" for part in body["chunks"]]
        self.assertTrue(any(ground and ground["lifted"] for ground in grounds))
        self.assertTrue(any(body["batches"] for name, body in told if name == "tile"))

    def test_the_surveys_meet_water_and_every_kind_of_path(self):
        met = {name for survey in load(FOLDERS[-1] / "surveys.json").values() for name in survey}
        self.assertLess({"water", "flow", "paths river", "paths road", "paths street", "paths path"}, met)

    def test_every_table_has_rows_and_the_history_has_every_op(self):
        for _ in self.each_release(having="surveys.json"):
            tables = [name for (name,) in self.sql("SELECT name FROM sqlite_schema WHERE type = 'table'")]
            self.assertEqual([table for table in tables if not self.count(table)], [])
            ops = {op for (op,) in self.sql("SELECT op FROM edits")}
            self.assertEqual(ops, {"add", "update", "remove", "restore", "sculpt", "clear", "revert"})
