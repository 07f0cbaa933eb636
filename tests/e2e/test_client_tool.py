"""worldgen-client, and the example clients."""

import json
import os
import re
import signal
import subprocess
import sys

import pages
from harness import PATIENCE_S, TOKENS, WorldTest, add, disc, remove


class ClientTool(WorldTest):
    def run_client(self, daemon, *arguments, **options):
        return self.run_program("worldgen-client", "--connect", daemon.address, *arguments, **options)

    def test_watch_once_prints_the_view(self):
        done = self.run_client(
            self.serve(), "watch", "--position", "100,-40", "--radius", 50, "--once", "--json"
        )
        *chunks, ready = map(json.loads, done.stdout.splitlines())
        self.assertCountEqual([(chunk["cx"], chunk["cz"]) for chunk in chunks], disc(100, -40, 50))
        self.assertEqual((ready["event"], ready["chunks"]), ("ready", len(chunks)))

    def test_watch_prints_near_batches_apart(self):
        options = "watch", "--radius", 100, "--near-radius", 20, "--once", "--json", "--compress"
        events = list(map(json.loads, self.run_client(self.serve(), *options).stdout.splitlines()))
        near = [event for event in events if event["event"] == "near"]
        self.assertCountEqual([(event["cx"], event["cz"]) for event in near], disc(0, 0, 20))
        self.assertGreater(min(event["features"] for event in near), 0)

    def test_watch_once_fails_if_it_ends_before_the_view_is_whole(self):
        done = self.run_client(self.serve(), "watch", "--once", "--seconds", 0, expect=1)
        self.assertIn("before the whole view", done.stderr)

    def test_watch_prints_an_upsert_as_a_feature_map(self):
        daemon = self.serve()
        watch = self.start_program("worldgen-client", "watch", "--connect", daemon.address, "--json")
        events = map(json.loads, watch.stdout)
        next(event for event in events if event["event"] == "ready")
        client = daemon.client()
        client.view(0, 0, 10)
        crate = client.edit(add())["ids"][0]
        self.assertEqual(next(events), {"event": "upsert", **client.holds(crate)})

    def test_call_gives_up_after_its_timeout(self):
        daemon = self.serve()
        daemon.process.send_signal(signal.SIGSTOP)
        self.addCleanup(daemon.process.send_signal, signal.SIGCONT)
        self.assertIn("100 ms", self.run_client(daemon, "call", "ping", "--timeout", 0.1, expect=1).stderr)

    def test_load_does_not_time_the_ready_that_follows_a_reload(self):
        daemon = self.serve()
        options = "--players", 2, "--seconds", 1.5, "--radius", 20, "--views", 0.1, "--edits", 0, "--json"
        load = self.start_program("worldgen-client", "load", "--connect", daemon.address, *options)
        self.assertIn("have joined", load.stderr.readline())
        self.write(self.text + "  rock: {asset: rock, chance: 1%}\n")
        daemon.client().call("reload")
        report = json.load(load.stdout)
        self.assertLessEqual(report.get("view", {"count": 0})["count"], report["views"])

    def test_watch_follows_edits_across_a_restart(self):
        daemon = self.serve()
        watch = self.start_program("worldgen-client", "watch", "--connect", daemon.address, "--seconds", 60)

        def next_line(start):
            return next(line for line in watch.stdout if line.startswith(start))

        next_line("ready")
        crate = daemon.client().edit(add())["ids"][0]
        self.assertIn(f"upsert {crate}", next_line("delta"))
        daemon.stop()
        daemon = self.serve(port=daemon.port)
        next_line("ready")
        daemon.client().edit(remove(crate))
        self.assertIn(f"remove {crate}", next_line("delta"))

    def test_call_speaks_json_and_fails_with_the_daemons_error(self):
        daemon = self.serve(*self.tokens())
        editor = {"env": {**os.environ, "WORLDGEN_TOKEN": TOKENS["editor"]}}
        done = self.run_client(daemon, "call", "edit", json.dumps({"ops": [add()]}), **editor)
        self.assertEqual(json.loads(done.stdout)["rev"], 1)
        done = self.run_client(daemon, "call", "get_chunk", '{"cx": 0, "cz": 0}', **editor)
        self.assertEqual(len(json.loads(done.stdout)["heights"]), 33 * 33)
        self.assertIn("unauthorized", self.run_client(daemon, "call", "stats", expect=1, **editor).stderr)
        self.run_client(daemon, "call", "ping", "{", expect=2)

    def test_load_walks_edits_and_reports_percentiles(self):
        options = "--players", 6, "--per-connection", 2, "--seconds", 1, "--radius", 50, "--edits", 10
        report = json.loads(self.run_client(self.serve(), "load", *options, "--json").stdout)
        self.assertEqual((report["players"], report["failed_calls"]), (6, 0))
        for name in "first_view", "edit":
            self.assertTrue(0 < report[name]["p50_ms"] <= report[name]["p99_ms"] <= report[name]["max_ms"])
        self.assertGreaterEqual(self.count("edits"), report["edit"]["count"])

    def test_the_c_example_ends_up_holding_its_view(self):
        daemon = self.serve()
        held = int(re.search(r"holding (\d+)", self.run_program("walk", daemon.address).stdout)[1])
        client = daemon.client()
        least, most = (sum(len(client.snapshot(at)) for at in disc(200, 0, r)) for r in (64, 96))
        self.assertTrue(0 < least <= held <= most, (least, held, most))

    def test_the_python_client_in_the_protocol_page_works(self):
        code = pages.block("protocol.md", "python")
        self.assertIn('("127.0.0.1", 7460)', code)
        command = [sys.executable, "-c", code.replace("7460", str(self.serve().port))]
        lines = subprocess.check_output(command, text=True, timeout=PATIENCE_S).splitlines()
        self.assertCountEqual([tuple(map(int, line.split()[:2])) for line in lines], disc(0, 0, 64))
        self.assertIn("'tree'", lines[0])
