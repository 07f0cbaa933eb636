"""Players who change the ground where others can see it."""

from crowd import crowd
from figure import Figure, Figures, row
from kit import Bench, require, serving


@row
def digging(bench: Bench) -> Figures:
    """100 players who each dig five times a second, in sight of their neighbours."""
    count, seconds = bench.size((100, 15), (3, 0.5))
    place = {
        "players": count,
        "seconds": seconds,
        "radius": bench.size(256, 40),
        "spread": bench.size(1500, 30),
    }
    for name, patches in ("p99", True), ("p99, whole chunks", False):
        with serving(bench.world()) as daemon:
            with crowd(daemon, edits=5, dig=2, speed=1.5, no_ground_deltas=not patches, **place) as diggers:
                report = diggers.report()
        made = report["edit"]["count"]
        # Whole chunks stand in for several digs at a time, and players also walk into new ones.
        heard = report["deltas"] if patches else report["chunks"]
        require(heard > made, f"{made} digs were heard of only {heard} times")
        note = (
            f"{made / report['seconds']:.0f} digs a second, each for {heard / made:.1f} "
            f"{'deltas' if patches else 'chunks'}; p50 {report['edit']['p50_ms']:.1f} ms; "
            f"{report['cores']:.2f} cores"
        )
        yield Figure(name, report["edit"]["p99_ms"], "ms", at_most=50, note=note)
