"""Generating and storing."""

import peers
from figure import Figure, Figures, row
from kit import Bench


@row
def pregen(bench: Bench) -> Figures:
    """The demo, generated and stored durably on two threads, beside Minetest."""
    world = bench.world()
    ours = bench.pregen(world, bench.size(6000, 200), "--workers", 2)
    chunks, features = ours.json()["stored"], ours.json()["features"]
    side_m = bench.size(960, 80)
    theirs = peers.minetest(bench.folder(), side_m, threads=2)
    note = f"{chunks:,} chunks, {chunks / ours.seconds:,.0f} a second; Minetest fills 80 m of voxels"
    peer = theirs and side_m**2 / theirs.seconds / 1e6
    yield Figure(
        "ground", chunks * 32**2 / ours.seconds / 1e6, "km2/s", "Minetest", peer, at_least=100, note=note
    )
    note = f"Minetest: {theirs.peak_mb:.0f} MB" if theirs else ""
    yield Figure("memory", ours.peak_mb, "MB", at_most=64, note=note)
    size = sum(file.stat().st_size for file in world.glob("world.db*"))
    yield Figure("disk", size / features, "B/feature", at_most=60, note=f"{features:,} features, whole file")
