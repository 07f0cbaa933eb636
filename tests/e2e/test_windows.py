"""The client library as MinGW builds it, under Wine."""

import os
import re
import subprocess
import unittest

from harness import BIN, WorldTest, disc

WINE = os.environ.get("WORLDGEN_WINE")
FOLDER = BIN.parent / "windows"
QUIET = {
    **os.environ,
    "WINEPREFIX": str(FOLDER / "wine"),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree,mshtml=",
}


@unittest.skipUnless(WINE, "./dev windows runs this, where Wine is installed")
class Windows(WorldTest):
    def walk(self, address):
        self.addCleanup(subprocess.run, [WINE + "server", "--kill"], env=QUIET)
        command = [WINE, FOLDER / "bin" / "walk.exe", address]
        return subprocess.run(command, env=QUIET, capture_output=True, text=True, timeout=250)

    def test_the_example_streams_and_then_names_a_daemon_that_has_gone(self):
        daemon = self.serve()
        done = self.walk(f"localhost:{daemon.port}")
        self.assertEqual(done.returncode, 0, done.stderr)
        client = daemon.client()
        least, most = (sum(len(client.snapshot(at)) for at in disc(200, 0, r)) for r in (64, 96))
        self.assertTrue(0 < least <= int(re.search(r"holding (\d+)", done.stdout)[1]) <= most)
        daemon.stop()
        self.assertIn(f"{daemon.address}: cannot connect: ", self.walk(daemon.address).stderr)
