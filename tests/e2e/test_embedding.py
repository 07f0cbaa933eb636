"""libworldgen inside a game: game.c, which relays each of its pipes to a socket of ours."""

import json
import os
import re
import resource
import shutil
import socket
import struct
import subprocess
import time

import msgpack
from harness import BIN, DEMO, MEADOWS, PATIENCE_S, TOKENS, WOODS, Client, RpcError, WorldTest
from harness import add, eventually, remove, update

NO_IMPORTER = {"WORLDGEN_IMPORTER": "/nonexistent"}


class PipeClient(Client):
    def open(self, end, receive_buffer):
        end.settimeout(PATIENCE_S)
        return end


class Game:
    """Opens a host for each map of options, whose `bundle` is a file to open from memory."""

    def __init__(self, folder, worlds, environment, **popen):
        pairs = [socket.socketpair() for _ in worlds]
        command = [BIN.parent / "tests" / "game"]
        for options, (_, theirs) in zip(worlds, pairs):
            bundle = options.pop("bundle", "") if isinstance(options, dict) else ""
            text = options if isinstance(options, str) else json.dumps(options, default=str)
            command += [text, bundle, str(theirs.fileno())]
        self.process = subprocess.Popen(
            command,
            cwd=folder,
            env={**os.environ, **environment},
            pass_fds=[theirs.fileno() for _, theirs in pairs],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            **popen,
        )
        self.clients = [PipeClient(ours) for ours, _ in pairs]
        self.client = self.clients[0]
        for _, theirs in pairs:
            theirs.close()
        self.refusals = ""
        while (line := self.process.stdout.readline()) and not line.startswith("opened "):
            self.refusals += line
        self.greeting = line

    def quit(self, expect=0):
        """The library must have printed nothing."""
        if self.process.stdout.closed:
            return
        for client in self.clients:
            client.close()
        try:
            printed = self.process.communicate(timeout=PATIENCE_S)[0]
        finally:
            self.process.kill()
        assert (self.process.returncode, printed) == (expect, ""), (self.process.returncode, printed)


class Embedding(WorldTest):
    def game(self, *worlds, environment=(), **popen):
        game = Game(self.world, worlds or [{"world": "."}], dict(environment), **popen)
        self.addCleanup(game.quit)
        return game

    def play(self, *worlds, **more):
        game = self.game(*worlds, **more)
        self.assertEqual(game.refusals, "")
        return game

    def refusal(self, options, **more):
        game = self.game(options, **more)
        self.assertIn("opened 0", game.greeting)
        game.quit()
        return game.refusals

    def bundle(self):
        self.tool("bundle", "-o", self.world / "world.wgb")
        return str(self.world / "world.wgb")

    def transcript(self, client):
        """All that a client hears, in one order, but for `lights`, whose number depends on timing."""
        heard = [{**client.call("hello"), "epoch": None, "models": None}]
        for x in 0, 150:
            heard += sorted(msgpack.packb(event) for event in client.view(x, 0, 100) if event[0] != "lights")
        tree = min(
            i for held in client.features.values() for i, f in held.items() if f["rule"] in ("tree", "oak")
        )
        client.events = []
        heard.append(client.edit(update(tree, state={"health": 0.25, "big": 1.5e300}), add(150.5, 2.25)))
        heard += [client.get(tree), client.call("sample", points=[[0.5, 7.25]])]
        heard += [event for event in client.events if event[0] == "delta"]
        heard.append(client.call("prune", before="1971-01-01T00:00:00.5Z"))
        heard.append(client.call("reload"))
        with self.assertRaises(RpcError) as caught:
            client.call("view", position=[0, 0, 0], radius=123456.5)
        return heard + [str(caught.exception)]

    def assert_hears(self, client, expected):
        """One by one, since a diff of the whole would take minutes."""
        for heard, wanted in zip(self.transcript(client), expected, strict=True):
            self.assertTrue(heard == wanted, f"{str(heard)[:200]}\n{str(wanted)[:200]}")

    def test_the_stream_through_a_pipe_equals_that_through_tcp(self):
        self.write(DEMO)
        expected = self.transcript(self.serve("--db", self.world / "daemon.db").client())
        self.assertGreater(len(expected), 80)
        self.assert_hears(self.play().client, expected)

    def test_a_locale_with_decimal_commas_gives_the_same_bytes(self):
        subprocess.run(["localedef", "-i", "tr_TR", "-f", "ISO-8859-9", self.world / "commas"], check=True)
        text = MEADOWS.replace("align: 0.5}", "align: 0.5, data: {mass: 2.5}}") + "tables: more.csv\n"
        (self.world / "more.csv").write_text("NAME,ASSET,CHANCE,ALIGN\niris,iris,2.5%,0.5\n")
        self.write(text)
        expected = self.transcript(self.serve("--db", self.world / "daemon.db").client())
        game = self.play(
            {"world": ".", "history_days": 0.5}, environment={"LOCPATH": self.world, "LC_ALL": "commas"}
        )
        self.assertIn("a half is 0,5", game.greeting)
        self.assert_hears(game.client, expected)
        game.quit()
        for query in "SELECT * FROM ground_settings", "SELECT * FROM rules", "SELECT id, state FROM edited":
            self.assertEqual(self.sql(query), self.sql(query, db=self.world / "daemon.db"))

    def test_a_world_moves_between_a_game_and_the_daemon(self):
        game = self.play({"world": ".", "seed": "isles"})
        game.client.view(0, 0, 60)
        first, second = game.client.ids("tree")[:2]
        game.client.edit(remove(first))
        self.assertIn("already in use", self.refused_to_serve())
        game.quit()
        self.assertFalse((self.world / "world.db-wal").exists())

        daemon = self.serve()
        client = daemon.client()
        client.view(0, 0, 60)
        self.assertEqual(client.features, game.client.features)
        client.edit(remove(second))
        self.assertIn("already in use", self.refusal({"world": "."}))
        daemon.stop()

        again = self.play().client
        again.view(0, 0, 60)
        self.assertEqual(again.features, client.features)
        self.assertFalse(again.holds(first) or again.holds(second))

    def test_killing_the_game_loses_no_acknowledged_edit(self):
        random = self.random()
        acknowledged = []
        for _ in range(5):
            game = self.play()
            self.assertEqual(len(game.client.get(*acknowledged)), len(acknowledged))
            requests = [game.client.send("edit", ops=[add(x)]) for x in range(50)]
            for request in requests[: random.randint(1, 40)]:
                acknowledged += game.client.wait(request)["ids"]
            game.process.kill()
            game.quit(expect=-9)
        self.assertLessEqual(set(acknowledged), set(self.stored()))
        self.tool("verify")

    def test_two_worlds_run_at_once_and_one_database_opens_once(self):
        saves = [{"world": ".", "db": f"{seed}.db", "seed": seed} for seed in (1, 2, 1)]
        game = self.game(*saves)
        self.assertRegex(game.refusals, r"^\S*1.db: already in use")
        one, two = game.clients[:2]
        views = [client.send("view", position=[0, 0, 0], radius=100) for client in (one, two)]
        for client, view in zip((one, two), views):
            client.wait_ready(client.wait(view)["seq"])
        self.assertNotEqual(one.chunks[0, 0]["heights"], two.chunks[0, 0]["heights"])
        crate = one.edit(add())["ids"][0]
        self.assertEqual((len(one.get(crate)), len(two.get(crate))), (1, 0))
        one.socket.shutdown(socket.SHUT_WR)
        one.wait_closed()
        self.assertEqual(two.edit(add())["rev"], 1)
        alone = self.serve("--db", self.world / "1.db").client()
        alone.view(0, 0, 100)
        self.assertEqual(alone.features, one.features)

    def test_a_bundle_opens_from_memory_and_needs_no_importer(self):
        self.write(DEMO)
        bundle = self.bundle()
        self.assertIn("`worldgen bundle`", self.refusal({"world": "."}, environment=NO_IMPORTER))
        expected = self.transcript(self.play({"world": ".", "db": "files.db"}).client)
        game = self.play({"bundle": bundle, "db": "save.db"}, environment=NO_IMPORTER)
        os.unlink(bundle)
        self.assert_hears(game.client, expected)

    def test_a_save_follows_an_update_to_the_game(self):
        def arrive(**options):
            game = self.play({"bundle": self.bundle(), "db": "world.db", **options})
            game.client.view(0, 0, 400)
            return game, game.client.call("sample", points=[[1, 1], [390, 0]])["heights"]

        game, (home, far) = arrive(apply="keep_edited")
        crate = game.client.edit(add())["ids"][0]
        game.quit()
        self.write(WOODS.replace("height: 40", "height: 80"))
        self.assertIn("the ground has changed", self.refusal({"world": "."}))

        game, heights = arrive(apply="keep_edited")
        self.assertAlmostEqual(heights[0], home, 2)
        self.assertAlmostEqual(heights[1], 2 * far, 2)
        game.quit()

        self.write(WOODS.replace("height: 40", "height: 120"))
        game, heights = arrive(apply="all")
        self.assertAlmostEqual(heights[0], 3 * home, 2)
        trees = len(game.client.ids("tree"))
        game.quit()

        self.write(WOODS.replace("height: 40", "height: 120").replace("5%", "1%"))
        game, _ = arrive(apply="all")
        self.assertLess(len(game.client.ids("tree")), trees / 3)
        self.assertTrue(game.client.holds(crate))

    def test_the_importer_is_found_from_the_library_and_its_refusal_is_told(self):
        (self.world / "bad.obj").write_text("v 0 0 0\n")
        self.write(WOODS + "meshes: {bad: bad.obj}")
        told = self.tool("check", expect=1).stderr
        self.assertEqual(self.refusal({"world": self.world}), told)

    def test_a_player_hosts_friends(self):
        options = {"world": ".", "listen": "127.0.0.1:0", "tokens": self.tokens()[1].name, "log": "game.log"}
        options["workers"] = 2
        options["limits"] = {"hello_ms": 300, "idle_seconds": 1}
        host = self.play(
            options, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, 1024))
        ).client
        self.assertEqual(host.call("hello", name="ann")["role"], "admin")
        port = int(host.call("address")["listen"].split(":")[1])
        host.view(0, 0, 40)
        friend = Client(port)
        self.addCleanup(friend.close)
        self.fails("unauthorized", "send hello with a token", friend.call, "ping")
        friend.call("hello", token=TOKENS["editor"])
        crate = friend.edit(add())["ids"][0]
        friend.wait_closed()
        host.edit(update(crate, scale=2))
        self.assertEqual(host.holds(crate)["scale"], 2)
        self.assertEqual(self.sql("SELECT actor FROM edits ORDER BY rev"), [("editor-1",), ("ann",)])
        self.assertIn("leaves room for only", (self.world / "game.log").read_text())

    def test_a_friend_who_vanishes_does_not_kill_the_game(self):
        host = self.play({"world": ".", "listen": "127.0.0.1:0"}).client
        port = int(host.call("address")["listen"].split(":")[1])
        for linger in [0, 1] * 5:
            friend = Client(port)
            friend.send("view", position=[0, 0, 0], radius=400)
            friend.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", linger, 0))
            friend.close()
            time.sleep(0.02)
        self.assertTrue(host.view(0, 0, 400))

    def test_saves_are_followed_after_the_game_changes_its_directory(self):
        client = self.play({"world": "world.yaml", "watch": True, "timers": "running", "workers": 1}).client
        self.assertIsNone(client.call("address")["listen"])
        self.write(WOODS.replace("tree:", "birch:"))
        eventually(lambda: "birch" in client.call("hello")["rules"], "the new rule")

    def test_what_is_wrong_is_told(self):
        bundle = self.bundle()
        cut = shutil.copy(bundle, self.world / "cut.wgb")
        os.truncate(cut, 50)
        (self.world / "bad.yaml").write_text("sede: 1\nchunk_size: -1\n")
        for options, cause in [
            ("{", "the options are not JSON: line 1"),
            ("[]", "must be a JSON object"),
            ({}, "there is no world"),
            ({"wrold": "."}, 'no option is named "wrold"; did you mean "world"?'),
            ({"world": 3}, "world: expected text"),
            ({"world": "absent"}, "absent: cannot be opened"),
            ({"world": ".", "workers": 1.5}, "workers: expected a whole number from 1 to 256"),
            ({"world": ".", "seed": 2**60}, "seed: expected a whole number"),
            ({"world": ".", "apply": "yes"}, 'apply: expected "never", "all" or "keep_edited"'),
            ({"world": ".", "timers": "never"}, 'timers: expected "always" or "running"'),
            ({"world": ".", "limits": {"conections": 3}}, 'limits: no limit is named "conections"'),
            ({"world": ".", "limits": {"connections": "3"}}, "limits: connections takes a number"),
            ({"world": ".", "http": "127.0.0.1:0"}, "only the daemon serves HTTP"),
            ({"world": ".", "listen": "0.0.0.0:0"}, "without tokens or token_key"),
            ({"world": ".", "tokens": "absent"}, "absent"),
            ({"world": ".", "tls_key": "key.pem"}, "tls_cert and tls_key go together"),
            ({"world": ".", "db": "absent/save.db"}, "absent/save.db: "),
            ({"world": ".", "log": "absent/log"}, "log: cannot open"),
            ({"bundle": bundle}, "needs the option `db`"),
            ({"bundle": bundle, "world": "."}, "not both"),
            ({"bundle": str(cut), "db": "save.db"}, "bundle: the bundle is cut short"),
            ({"bundle": str(self.world / "world.yaml"), "db": "save.db"}, "not a bundle"),
        ]:
            self.assertIn(cause, self.refusal(options))
        self.assertEqual(re.findall(r"bad.yaml:(\d)", self.refusal({"world": "bad.yaml"})), ["1", "2"])
        self.assertEqual(list(self.world.glob("*.db")), [])

    def test_the_example_keeps_what_it_has_done(self):
        runs = [self.run_program("single_player", cwd=self.world).stdout for _ in range(2)]
        self.assertEqual([run.split()[-1] for run in runs], ["0", "1"])
        self.assertEqual(self.count("edits"), 2)
