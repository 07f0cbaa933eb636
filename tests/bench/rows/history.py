"""Edits in a world that has been played in: crowded chunks, large states and a long history."""

import pathlib
import sqlite3
import statistics
import time
from typing import Any, Callable

from figure import Figure, Figures, row
from kit import Bench, Client, peak_mb, require, serving

Op = dict[str, Any]
CRATE: Op = {"op": "add", "asset": "crate", "position": [1, 0, 1]}


def ms_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def forest(bench: Bench, trees: int) -> pathlib.Path:
    """A world with about so many features in each chunk."""
    world = bench.folder()
    (world / "world.yaml").write_text(
        "seed: 1\nchunk_size: 128\ncell_size: 1\nterrain: {height: 10}\n"
        f"features: {{tree: {{asset: tree, chance: {100 * trees / 128**2:f}%}}}}\n"
    )
    return world


def tree_ids(client: Client, cx: int) -> list[str]:
    """Without storing the chunk, as fetching it would."""
    found = client.call("find", position=[cx * 128 + 64, 0, 64], radius=60, limit=10000)["features"]
    return [tree["id"] for tree in found]


def lookup_ms(bench: Bench, trees: int, stored: bool) -> tuple[float, float]:
    """The median times to get, and to remove, a tenth of a chunk's trees."""
    gets, removals = [], []
    world = forest(bench, trees)
    if stored:
        bench.pregen(world, 700)
    with serving(world) as daemon:
        client = daemon.client()
        for cx in range(bench.size(5, 1)):
            ids = tree_ids(client, cx)[: trees // 10]
            require(len(ids) == trees // 10, "the forest is too thin")
            gets.append(ms_of(lambda: require(len(client.get(*ids)) == len(ids), "a tree was not found")))
            removals.append(ms_of(lambda: client.edit(*({"op": "remove", "id": i} for i in ids))))
    return statistics.median(gets), statistics.median(removals)


@row
def lookups(bench: Bench) -> Figures:
    """`get` and `remove` of 1,000 untouched features among 10,000, beside 100 among 1,000."""
    trees = bench.size(10000, 200)
    for name, stored in ("stored", True), ("fresh", False):
        full, tenth = lookup_ms(bench, trees, stored), lookup_ms(bench, trees // 10, stored)
        for method, ms, small_ms in zip(("get", "remove"), full, tenth):
            note = f"{trees // 10:,} of {trees:,} in one chunk"
            yield Figure(f"{method} {name}", ms, "ms", "a tenth", small_ms, at_most=15, note=note)


def bytes_per_move(bench: Bench, moves: int, state: dict[str, str]) -> float:
    world = forest(bench, 1)
    with serving(world) as daemon:
        client = daemon.client()
        (chest,) = client.edit({**CRATE, "state": state})["ids"]
        database = sqlite3.connect(world / "world.db")
        size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        (before,) = database.execute(size).fetchone()
        for i in range(moves):
            client.edit({"op": "update", "id": chest, "position": [i % 100, 0, 1]})
        (after,) = database.execute(size).fetchone()
        database.close()
    return float(after - before) / moves


@row
def history(bench: Bench) -> Figures:
    """The room that the history takes for each move of a chest with 2 KB of `state`, beside an empty one."""
    for moves in bench.size((4000, 400), (50,)):
        full, empty = (bytes_per_move(bench, moves, state) for state in ({"items": "x" * 2000}, {}))
        yield Figure(f"{moves:,} moves", full, "bytes", "empty", empty, at_most=1.2)


def revert_costs(bench: Bench, uses: int) -> tuple[float, float, float]:
    """The time and memory to revert one op under so many uses, and the longest that an edit waits while all
    of those are reverted."""
    world = forest(bench, 1)
    with serving(world) as daemon:
        client = daemon.client()
        door, crate = client.edit({**CRATE, "state": {"sign": "x" * 1000}}, CRATE)["ids"]
        client.edit({"op": "update", "id": door, "scale": 2}, actor="vandal")
        for _ in range(10):
            for first in range(0, uses // 10, 1000):
                turns = range(first, min(first + 1000, uses // 10))
                client.edit(
                    *({"op": "update", "id": door, "position": [2 + i % 2, 0, 1]} for i in turns),
                    actor="user",
                )
    with serving(world) as daemon:
        admin, editor = daemon.client(), daemon.client()

        def revert_vandal() -> None:
            require(len(admin.call("revert", actor="vandal")["conflicts"]) == 1, "the door has no conflict")

        ms = statistics.median(ms_of(revert_vandal) for _ in range(15))
        memory = peak_mb(daemon.process.pid)
        admin.send("revert", actor="user")
        waits: list[float] = []
        while len(waits) < 20 or editor.get(door)[0]["position"] != CRATE["position"]:
            require(len(waits) < 100000, "the revert does not end")
            waits.append(ms_of(lambda: editor.edit({"op": "update", "id": crate, "scale": 2})))
        require(admin.wait(admin.last_id)["ids"] == [door], "the door was not put back")
    return ms, memory, max(waits)


@row
def revert(bench: Bench) -> Figures:
    """`revert` of one op on a door that has since been used 100,000 times, beside 10,000."""
    uses = bench.size(100000, 200)
    full, tenth = revert_costs(bench, uses), revert_costs(bench, uses // 10)
    yield Figure("time", full[0], "ms", "a tenth", tenth[0], at_most=3, note=f"under {uses:,} later ops")
    yield Figure("memory", full[1], "MB", "a tenth", tenth[1], at_most=1.5, note="the daemon's peak")
    note = "the slowest, while those later ops are reverted"
    yield Figure("an edit", full[2], "ms", "a tenth", tenth[2], at_most=5, note=note)
