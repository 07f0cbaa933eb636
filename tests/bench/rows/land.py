"""What formulas, erosion and rivers cost."""

import json
import re
from typing import Any

import release_1
from figure import Figure, Figures, row
from kit import DEMO, Bench, in_turns, require, run


def on_release_1(**tour: object) -> Any:
    params = json.dumps({"world": release_1.DEMO / "world.yaml", **tour}, default=str)
    return run(release_1.BIN / "worldgen-probe", "chunks", params).json()


def content(tour: Any) -> str:
    return f"{tour['stored']:.0f} stored and {tour['decorative']:.0f} decorative features"


@row
def land(bench: Bench) -> Figures:
    """The demo beside release 1's demo on release 1; a first chunk anywhere; and distant ground."""
    world = DEMO / "world.yaml"
    missing = release_1.missing(bench)
    # Every chunk on land once, so that each region is built within the time.
    tour = {"side": bench.size(192, 6), "seconds": 0}
    ours, theirs = in_turns(
        bench.size(5, 1),
        lambda done: done["rate"] if done else 0,
        lambda: bench.probe("chunks", world=world, cold=True, **tour),
        lambda: None if missing else on_release_1(**tour),
    )
    note = (
        f"6 km square from an empty cache: {content(ours)}; {missing or 'release 1 has ' + content(theirs)}"
    )
    yield Figure(
        "chunks", ours["rate"], "/s", "release 1", theirs and theirs["rate"], at_least=0.6, note=note
    )

    # The demo's fields, rivers and biomes, without its roads and villages.
    wild = bench.folder() / "world.yaml"
    text = world.read_text().partition("\nassets:")[0]
    wild.write_text(re.sub(r"(?m)^  (?!riverbank).*climate: painted.*$", "", text))
    for name, file, reach, most_ms in (
        ("first chunk", world, 10_000, 100),
        ("first far out", world, 9_000_000, 100),
        ("first of bare land", wild, 10_000, 50),
    ):
        count = bench.size(200, 2)
        times = sorted(bench.probe("first_chunks", world=file, count=count, reach=reach))
        require(len(times) == count, f"only {len(times)} places within {reach} m are on land")
        note = f"p95 of {count} places on land within {reach // 1000:,} km, each from an empty cache"
        note += f"; median {times[count // 2]:.1f}, worst {times[-1]:.1f}"
        yield Figure(name, times[count * 95 // 100], "ms", at_most=most_ms, note=note)

    side, step = bench.size(8, 1), 64
    tiles = bench.probe("tiles", world=world, side=side, step=step)
    note = (
        f"{side * 32 * step / 1000:.0f} km square in tiles with samples {step} m apart, from an empty cache"
    )
    yield Figure(
        "distant ground", tiles["ms"], "ms", note=f"{note}, leaving {tiles['cached_bytes'] / 1e6:.1f} MB"
    )
