"""Release 1's own benchmark, with its own worlds: on today's programs, and on release 1's as the peer."""

import json
import os
import pathlib
import statistics
import sys
from typing import Any

import release_1
from figure import Figure, Figures, add_row
from kit import BIN, Bench, run

ROWS = "noise ground chunks structures rays populate pregen cached ready players edits".split()
ROWS += "ten_stored ten_rules ten_zones ten_clients watch".split()
TURNS = 3
# Bounds on the ratio. Every other figure must be no worse.
TARGETS = {
    ("chunks", "one core"): 1.4,
    ("pregen", "ground"): 1.3,
    ("players", "joining"): 1.4,
    ("players", "processor"): 0.75,
    ("players", "memory beyond the cache"): 0.6,
}
CACHE_MB = 256 * 2**20 / 1e6  # the default of --cache-mb, in both releases


def measure(bench: Bench, name: str, programs: pathlib.Path) -> dict[str, Any]:
    """One of its rows: the figures by name."""
    command = [sys.executable, "-B", release_1.ROOT / "tests" / "bench" / "main.py", "--json", name]
    done = run(*command, *bench.size([], ["--quick"]), env={**os.environ, "WORLDGEN_BIN": str(programs)})
    figures = {}
    for figure in map(json.loads, done.output.splitlines()):
        if (name, figure["name"]) == ("players", "memory") and not bench.quick:
            figure.update(name="memory beyond the cache", value=figure["value"] - CACHE_MB)
        if figure["peer"] != "scalar":  # which repeats the figure before it
            figures[figure["name"]] = figure
    return figures


def compare(bench: Bench, name: str) -> Figures:
    missing = release_1.missing(bench)
    if missing == release_1.NO_HISTORY:
        yield Figure("all", 0, "", "release 1", None, note=missing)
        return
    ours, theirs = [], []
    for _ in range(bench.size(TURNS, 1)):
        ours.append(measure(bench, name, BIN))
        if not missing:
            theirs.append(measure(bench, name, release_1.BIN))
    for key, first in ours[0].items():
        value, peer = (
            turns and statistics.median(t[key]["value"] for t in turns) for turns in (ours, theirs)
        )
        bound = {"at_least" if first["unit"].endswith("/s") else "at_most": TARGETS.get((name, key), 1)}
        yield Figure(key, value, first["unit"], "release 1", peer or None, note=missing or "", **bound)


def add(name: str) -> None:
    add_row(f"r1_{name}", f"Release 1's row `{name}`, on both releases.", lambda bench: compare(bench, name))


for old_row in ROWS:
    add(old_row)
