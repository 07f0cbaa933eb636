"""The benchmark, at sizes that measure nothing: every row still runs, and is judged by its target."""

import json
import subprocess
import sys
import unittest

from harness import ROOT

sys.path.append(str(ROOT / "tests" / "bench"))
from figure import Figure, all_rows  # noqa: E402


def bench(*arguments):
    command = [sys.executable, "-B", ROOT / "tests" / "bench" / "main.py", "--quick", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


class Bench(unittest.TestCase):
    def test_every_row_gives_figures(self):
        done = bench("--json")
        self.assertEqual(done.returncode, 0, done.stderr)
        figures = [json.loads(line) for line in done.stdout.splitlines()]
        self.assertEqual({figure["row"] for figure in figures}, set(all_rows()))
        for figure in figures:
            # A quick run skips Godot, a checkout without history release 1, and the others may well be 0.
            if figure["row"] != "godot" and figure["unit"] not in ("", "statements", "us/s"):
                self.assertGreater(figure["value"], 0, figure)

    def test_one_row_can_be_run_and_a_wrong_name_lists_the_others(self):
        heading, _, line = bench("noise").stdout.splitlines()
        self.assertEqual(
            heading.replace("|", "").split(), ["row", "measured", "peer", "ratio", "target", "work"]
        )
        self.assertRegex(line, r"^\| noise: .* stb_perlin .* >= 80x (met|MISSED|skipped)")
        done = bench("nose")
        self.assertEqual(done.returncode, 2)
        self.assertIn("noise", done.stderr)

    def test_a_figure_is_judged_by_its_ratio_if_it_has_a_peer(self):
        self.assertEqual(Figure("a", 90, "", at_least=80).verdict, "met")
        self.assertEqual(Figure("a", 90, "", at_most=80).verdict, "missed")
        self.assertEqual(Figure("a", 90, "", "peer", 2, at_least=80).verdict, "missed")
        self.assertEqual(Figure("a", 90, "", "peer", None, at_least=80).verdict, "skipped")
        self.assertIsNone(Figure("a", 90, "").verdict)
