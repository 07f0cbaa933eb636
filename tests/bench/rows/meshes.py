"""A cave of over a million triangles."""

import json
import pathlib

from figure import Figure, Figures, row
from kit import BIN, DEMO, Bench, in_turns, require, run


def large_cave(bench: Bench) -> tuple[pathlib.Path, int]:
    """A folder with the demo's cave, three times the size and finer, as STL, GLB and a world."""
    folder = bench.folder()
    world = folder / "world.yaml"
    world.write_text(json.dumps({"meshes": {"cave": {"file": str(DEMO / "grotto.glb"), "scale": 3}}}))
    count = bench.probe("cave", world=world, cuts=bench.size(9, 1), file=folder / "cave.stl")["triangles"]
    run(
        BIN / "worldgen", "populate", folder / "cave.stl", "--sphere", "0,9999,0,1", "-o", folder / "cave.glb"
    )
    world.write_text("meshes: {cave: cave.glb}")
    return folder, count


@row
def rays(bench: Bench) -> Figures:
    """Single rays against the cave on one thread, beside Embree's rtcIntersect1."""
    folder, count = large_cave(bench)
    params = {"world": folder / "world.yaml", "side": bench.size(700, 50)}
    ours, theirs = bench.probe("rays", **params), bench.probe("embree", **params)
    for kind in "random", "grid":
        hits = ours[kind]["hits"]
        require(hits > 0.3 and (not theirs or abs(hits - theirs[kind]["hits"]) < 0.01), "the hits differ")
        peer = theirs and theirs[kind]["rate"] / 1e6
        note = f"{count:,} triangles; {hits:.0%} hit"
        yield Figure(kind, ours[kind]["rate"] / 1e6, "M rays/s", "Embree", peer, at_least=0.9, note=note)
    yield Figure(
        "build", ours["build"] * 1e3, "ms", "Embree", theirs and theirs["build"] * 1e3, note="processor time"
    )


@row
def populate(bench: Bench) -> Figures:
    """`populate` to a GLB, from start to exit, beside importing alone. GLB is the quickest to import."""
    folder, count = large_cave(bench)
    for kind in bench.size(["glb", "stl"], ["glb"]):
        mesh = folder / f"cave.{kind}"
        imported, done = in_turns(
            bench.size(5, 1),
            lambda finished: finished.seconds,
            lambda: run(BIN / "worldgen-probe", "import", json.dumps({"file": str(mesh)})),
            lambda: run(BIN / "worldgen", "populate", mesh, "--json", "-o", folder / "filled.glb"),
        )
        require(done.json()["features"] > 10000, "the cave is too bare")
        note = f"{count:,} triangles, {done.json()['features']:,} features"
        yield Figure(kind, done.seconds * 1e3, "ms", "import", imported.seconds * 1e3, at_most=2, note=note)
