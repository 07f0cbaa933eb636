"""Follows docs/tutorial.md from top to bottom, as its reader would, but on ports of its own."""

import os
import re
import shlex
import subprocess
import urllib.parse

import pages
from harness import BIN, PATIENCE_S, Daemon, WorldTest, eventually, remove

HTTP = "127.0.0.1:7461"
STEP = re.compile(rf"{pages.FENCE}|<http://{HTTP}/#(?P<link>[^>]*)>|Press Delete", re.M | re.S)
# A command runs to the first end of a line that is outside its quotes.
COMMAND = re.compile(r"""^\$ ((?:[^'"\n]|'[^']*'|"[^"]*")*)\n((?:[^$].*\n)*)""", re.M)


class Tutorial(WorldTest):
    def setUp(self):
        super().setUp()
        self.folder = self.world
        self.world = self.folder / "valley"
        self.db = self.world / "world.db"
        self.file = self.world / "world.yaml"
        self.daemon = None
        self.parts_written = 0
        self.commands_run = 0

    def start_daemon(self, command):
        _, _, world, *options = shlex.split(command.replace(HTTP, "127.0.0.1:0"))
        self.daemon = Daemon(self.folder / world, *options)
        self.addCleanup(self.daemon.stop)
        self.viewer = self.daemon.client()
        printed = f"listening on {self.daemon.address}\nviewer on {self.daemon.url}\n"
        return printed.replace(f":{self.daemon.port}\n", ":7460\n").replace(self.daemon.url, f"http://{HTTP}")

    def run_in_shell(self, command):
        command = re.sub(r"^sqlite3", "sqlite3 -init /dev/null", command)
        if command.startswith("worldgen-client"):
            command += f" --connect {self.daemon.address}"
        return subprocess.run(
            ["sh", "-c", command],
            cwd=self.folder,
            env={**os.environ, "PATH": f"{BIN}:{os.environ['PATH']}"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=PATIENCE_S,
        ).stdout

    def type_commands(self, session):
        """Only white space may differ, since the page wraps long lines."""
        for command, shown in COMMAND.findall(session):
            run = self.start_daemon if command.startswith("worldgen serve") else self.run_in_shell
            printed = run(command)
            self.assertEqual(printed.split(), shown.split(), f"\n$ {command}\n{printed}")
            self.commands_run += 1

    def save(self, text):
        def reloads():
            stats = self.viewer.call("stats")
            return stats["reloads"] + stats["reloads_failed"]

        before = self.daemon and reloads()
        saved = self.folder / "saved.yaml"
        saved.write_text(text)
        saved.replace(self.file)
        if self.daemon:
            eventually(lambda: reloads() > before, "the daemon to see the save")
            self.look()

    def write_part(self, part):
        """The first replaces the template, and the others go at the end."""
        self.save(f"{self.file.read_text()}\n{part}" if self.parts_written else part)
        self.parts_written += 1

    def change_line(self, diff):
        old, new = (line[1:] for line in diff.splitlines(keepends=True))
        self.assertEqual(self.file.read_text().count(old), 1, old)
        self.save(self.file.read_text().replace(old, new))

    def look(self):
        x, _, z = map(float, self.link["at"].split(","))
        self.viewer.view(x, z, float(self.link["radius"]))
        eventually(lambda: self.viewer.stat("chunks_pending") == 0, "the chunks to be stored")

    def open_link(self, link):
        self.link = dict(urllib.parse.parse_qsl(link))
        self.look()

    def follow(self, step):
        if step["link"]:
            self.open_link(step["link"])
        elif not step["code"]:
            self.assertTrue(self.viewer.holds(self.link["select"]))
            self.viewer.edit(remove(self.link["select"]), actor="viewer")
        elif step["language"] != "sh":  # which builds the programs
            actions = {"console": self.type_commands, "yaml": self.write_part, "diff": self.change_line}
            actions[step["language"]](step["code"])

    def test_each_step_does_and_prints_what_the_page_says(self):
        page = pages.read("tutorial.md")
        before_the_last_step, last_step = page.split("## 8. Change your mind")
        for step in STEP.finditer(before_the_last_step):
            self.follow(step)
        old = self.sql("SELECT id, x, y, z, scale FROM features WHERE rule = 'oak'")
        for step in STEP.finditer(last_step):
            self.follow(step)
        new = self.sql("SELECT id, x, y, z, scale FROM features WHERE rule = 'oak'")

        self.assertEqual(self.commands_run, page.count("\n$ "))
        self.assertTrue(old and set(old) < set(new), "new oaks grow, and none of the old ones moves")
        self.assertTrue(self.viewer.ids("cottage") and self.viewer.ids("grass"))
        self.assertEqual((self.folder / "shore.glb").read_bytes()[:4], b"glTF")
        self.daemon.stop()
        self.assertEqual(self.serve().client().get("added:2:1")[0]["asset"], "tent")
