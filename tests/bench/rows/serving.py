"""The daemon, over loopback. Its clients run on the same cores."""

import itertools
import math
import statistics

import peers
from crowd import crowd
from figure import Figure, Figures, row
from kit import Bench, Client, peak_mb, require, serving


@row
def cached(bench: Bench) -> Figures:
    """Cached chunks, pipelined, beside Redis."""
    side = bench.size(16, 2)
    drive = {"count": bench.size(150000, 200), "connections": bench.size(50, 2), "depth": 16}
    runs, peer_rates = [], []
    with serving(bench.world()) as daemon:
        bench.probe("fetch", port=daemon.port, side=side, count=side * side * 20, connections=1, depth=16)
        for _ in range(bench.size(3, 1)):
            runs.append(bench.probe("fetch", port=daemon.port, side=side, **drive))
            peer_rates.append(peers.redis(bench.folder(), round(runs[0]["bytes"]), side * side, **drive) or 0)
    ours = sorted(runs, key=lambda run: run["rate"])[len(runs) // 2]
    theirs = statistics.median(peer_rates) or None
    note = f"{side**2} of {ours['bytes'] / 1000:.1f} KB each; {drive['connections']} connections, 16 deep"
    yield Figure(
        "bytes", ours["rate"] / 1e9, "GB/s", "Redis", theirs and theirs / 1e9, at_least=0.8, note=note
    )


@row
def ready(bench: Bench) -> Figures:
    """From connecting to `ready` at 256 m, with nothing cached or stored."""
    joins = []
    for _ in range(bench.size(15, 1)):
        with serving(bench.world()) as daemon:
            joins.append(bench.probe("ready", port=daemon.port, x=0, z=0, radius=256))
    times = [join["ms"] for join in joins]
    note = f"{joins[0]['chunks']} chunks; median of {len(times)} new daemons, slowest {max(times):.0f} ms"
    yield Figure("cold", statistics.median(times), "ms", at_most=50, note=note)


@row
def players(bench: Bench) -> Figures:
    """1,000 players who walk over fresh ground for a minute."""
    count, seconds = bench.size((1000, 60), (3, 0.5))
    walk = {"speed": 6, "radius": bench.size(256, 40), "views": 10, "edits": 0, "spread": 400000}
    with serving(bench.world()) as daemon:
        with crowd(daemon, players=count, seconds=seconds, **walk) as walkers:
            report = walkers.report()
        memory = peak_mb(daemon.process.pid)
    views, chunks = report["views"] / seconds, report["chunks"] / seconds
    note = f"{count:,} players: {views:,.0f} views and {chunks:,.0f} chunks a second"
    yield Figure("processor", report["cores"], "cores", at_most=1.5, note=note)
    yield Figure("memory", memory, "MB", at_most=512)
    for name, limit in ("view", 50), ("ping", 10):
        note = f"p50 {report[name]['p50_ms']:.2f} ms, the slowest {report[name]['max_ms']:.0f} ms"
        yield Figure(f"p99 of {name}", report[name]["p99_ms"], "ms", at_most=limit, note=note)
    note = f"before that minute; p99 {report['first_view']['p99_ms']:.0f} ms to the first ready"
    yield Figure("joining", count / report["join_seconds"], "players/s", note=note)


def ground_made(admin: Client) -> int:
    stats = admin.call("stats")
    return int(stats["chunks_generated"] + stats["chunks_loaded"])


@row
def servers(bench: Bench) -> Figures:
    """5,000 players who walk over cached ground, on the connections of 50 game servers."""
    count, connections, seconds = bench.size((5000, 50, 30), (4, 2, 0.5))
    radius, spread, speed = bench.size((256, 9000, 6), (40, 100, 100))
    reach = spread / 2 + speed * (seconds + 1) + radius
    # A disc of 1,024 m covers a square of 1,440.
    views = math.ceil(2 * reach / 1440)
    side = 2 * reach / views
    with serving(bench.world(), "--cache-mb", 4096) as daemon:
        for x, z in itertools.product([(i + 0.5) * side - reach for i in range(views)], repeat=2):
            bench.probe("ready", port=daemon.port, x=x, z=z, radius=side * 0.71)
        admin = daemon.client()
        made = ground_made(admin)
        walk = {"speed": speed, "radius": radius, "views": 10, "edits": 0, "spread": spread}
        group = {"players": count, "per_connection": count // connections, "joining": 16}
        with crowd(daemon, seconds=seconds, **group, **walk) as walkers:
            report = walkers.report()
        require(bench.quick or ground_made(admin) == made, "some of the ground was not cached")
    rate, chunks = report["views"] / seconds, report["chunks"] / seconds
    note = f"p50 {report['view']['p50_ms']:.2f} ms, the slowest {report['view']['max_ms']:.0f} ms"
    yield Figure("p99 of view", report["view"]["p99_ms"], "ms", at_most=50, note=note)
    note = f"{count:,} players on {connections} connections, who are sent {chunks:,.0f} chunks a second"
    yield Figure("views", rate, "/s", at_least=count * 10 * 0.99, note=note)
    yield Figure("processor", report["cores"], "cores", note=f"the daemon's, with {made:,} chunks cached")


@row
def edits(bench: Bench) -> Figures:
    """Durable edits from 100 connections, each of which holds the chunks that it edits."""
    count, seconds = bench.size((100, 10), (3, 0.3))
    place = {"players": count, "seconds": seconds, "radius": bench.size(256, 40), "spread": 2000}
    with serving(bench.world()) as daemon:
        with crowd(daemon, edits=55, **place) as editors:
            paced = editors.report()
        with crowd(daemon, edits=10000, **place) as editors:
            flat_out = editors.report()
    made = paced["edit"]["count"]
    require(paced["deltas"] >= made, f"{made} edits brought only {paced['deltas']} deltas")
    note = f"{count * 55:,} a second asked for; each reaches {paced['deltas'] / made:.1f} players"
    yield Figure("rate", made / paced["seconds"], "/s", at_least=5000, note=note)
    note = f"to the reply, which follows the delta; p50 {paced['edit']['p50_ms']:.1f} ms"
    yield Figure("p99", paced["edit"]["p99_ms"], "ms", at_most=50, note=note)
    note = f"each as soon as the last is answered; p99 {flat_out['edit']['p99_ms']:.0f} ms"
    yield Figure("flat out", flat_out["edit"]["count"] / flat_out["seconds"], "/s", note=note)
