"""Today's programs against what each release froze in tests/fixtures. They may add, but not change."""

import json
import shutil
import socket
import subprocess
import sys
import threading

import msgpack

from harness import PATIENCE_S, ROOT, TOKENS, WorldTest

sys.path.append(str(ROOT / "tests" / "fixtures"))
import release  # noqa: E402

RELEASES = sorted((ROOT / "tests" / "fixtures").glob("format-*"))
# Whose values may differ from run to run, or from release to release.
FREE = {"epoch", "limits", "models", "geometry", "compressed"}


def load(path):
    return msgpack.unpackb(path.read_bytes())


def tiers_in(notifications):
    tiers = {}
    for body in (body for name, body in notifications if name == "lights"):
        tiers.update((light, tier) for tier in ("high", "low", "off") for light in body[tier])
    return {light: tier for light, tier in tiers.items() if tier != "off"}


def in_order(step):
    """Chunks and lights may come in any order, and drops in any grouping."""
    told = step["notifications"]
    return {
        **step,
        "notifications": [event for event in told if event[0] in ("delta", "ready")],
        "chunks": sorted((body for name, body in told if name == "chunk"), key=lambda c: (c["cx"], c["cz"])),
        "drops": sorted(at for name, body in told if name == "drop" for at in body["chunks"]),
        "tiers": sorted(tiers_in(told).items()),
    }


class Releases(WorldTest):
    def each_release(self):
        self.assertTrue(RELEASES)
        for folder in RELEASES:
            shutil.rmtree(self.world)
            shutil.copytree(folder / "world", self.world)
            shutil.copy(folder / "stored.sqlite", self.db)
            yield folder

    def assert_kept(self, then, now, where, free=False):
        if isinstance(then, dict):
            for key, value in then.items():
                self.assertIn(key, now, where)
                self.assert_kept(value, now[key], f"{where}.{key}", free or key in FREE)
        elif isinstance(then, list):
            self.assertEqual(len(then), len(now), where)
            for i, (one, other) in enumerate(zip(then, now)):
                self.assert_kept(one, other, f"{where}[{i}]", free)
        elif not free:
            self.assertEqual(then, now, where)

    def test_the_database_opens_whole_and_apply_finds_nothing_to_change(self):
        for folder in self.each_release():
            release.serve(self.world).stop()
            for view, then in load(folder / "views.msgpack").items():
                rows = self.sql(f"SELECT {', '.join(then['columns'])} FROM {view}")
                self.assertEqual(sorted(map(list, rows), key=repr), then["rows"])
                self.assertGreater(len(rows), 5)
            self.tool("verify")
            # Only what the deleted rule placed, and what that kept out.
            changes = self.tool_json("apply")["rules"]
            self.assertGreater(changes.pop("gone")["removed"], 0)
            self.assertEqual({(change["moved"], change["removed"]) for change in changes.values()}, {(0, 0)})

    def test_the_conversation_goes_as_it_did_on_stored_and_unexplored_ground(self):
        for folder in self.each_release():
            daemon = release.serve(self.world)
            self.addCleanup(daemon.stop)
            client = daemon.client()
            for number, (method, params, then) in enumerate(load(folder / "stream.msgpack")):
                now = release.take_step(client, method, params)
                self.assert_kept(in_order(then), in_order(now), f"{number}:{method}", free=method == "stats")
            daemon.stop()

    def test_the_client_reads_what_the_daemon_sent_then(self):
        for folder in self.each_release():
            steps = load(folder / "stream.msgpack")
            for first, options in (0, ()), (len(steps) - 3, ("--compress",)):
                (_, _, hello), (_, view, stream) = steps[first : first + 2]
                with socket.create_server(("127.0.0.1", 0)) as listener:
                    listener.settimeout(PATIENCE_S)
                    playing = threading.Thread(target=play, args=(listener, {"hello": hello, "view": stream}))
                    playing.start()
                    address = f"127.0.0.1:{listener.getsockname()[1]}"
                    arguments = "--connect", address, "--radius", view["radius"], "--token", TOKENS["viewer"]
                    done = self.run_program(
                        "worldgen-client", "watch", "--once", "--json", *arguments, *options
                    )
                    playing.join()
                events = [json.loads(line) for line in done.stdout.splitlines()]
                seen = [[event["cx"], event["cz"]] for event in events if event["event"] == "chunk"]
                self.assertEqual(sorted(seen), [[c["cx"], c["cz"]] for c in in_order(stream)["chunks"]])
                self.assertGreater(len(seen), 3)

    def test_no_command_flag_or_key_is_gone(self):
        now = release.public_names()
        for folder in RELEASES:
            for kind, names in json.loads((folder / "names.json").read_text()).items():
                self.assertGreater(len(names), 50)
                self.assertEqual(set(names) - set(now[kind]), set())

    def test_the_client_keeps_its_abi(self):
        prelude = f"""#include "{release.HEADER}"
            #define TYPE(thing, type) _Static_assert(__builtin_types_compatible_p(typeof(thing), type), "")
            #define VALUE(thing, value) _Static_assert(sizeof(void *) != 8 || (thing) == (value), "")\n"""
        for folder in RELEASES:
            text = prelude + (folder / "abi.txt").read_text()
            subprocess.run(["cc", "-fsyntax-only", "-x", "c", "-"], input=text, text=True, check=True)


def play(listener, steps):
    """A daemon that answers with recorded steps."""
    with listener.accept()[0] as connection, connection.makefile("rb", buffering=0) as requests:
        for _, request, method, *_ in msgpack.Unpacker(requests):
            step = steps.get(method, {"result": {}, "notifications": []})
            messages = [[1, request, None, step["result"]], *([2, n, [b]] for n, b in step["notifications"])]
            connection.sendall(b"".join(map(msgpack.packb, messages)))
