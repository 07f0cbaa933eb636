"""What `compression` in `hello` saves, and what it costs."""

from figure import Figure, Figures, row
from kit import Bench, Daemon, cpu_seconds, serving


def tour(bench: Bench, daemon: Daemon, compress: bool) -> tuple[float, float]:
    """KB sent and microseconds of the daemon's processor time, for each chunk of views all over the demo."""
    radius, steps = bench.size((128, range(-2400, 2401, 800)), (20, [0]))
    admin = daemon.client()
    before, cpu_before = admin.stat("bytes_sent"), cpu_seconds(daemon.process.pid)
    view = {"port": daemon.port, "radius": radius, "compress": compress}
    chunks = sum(bench.probe("ready", x=x, z=z, **view)["chunks"] for x in steps for z in steps)
    cpu = cpu_seconds(daemon.process.pid) - cpu_before
    return (admin.stat("bytes_sent") - before) / chunks / 1000, cpu / chunks * 1e6


@row
def compression(bench: Bench) -> Figures:
    """The demo's stream, compressed and plain."""
    fresh, cached = {}, {}
    for compress in False, True:
        with serving(bench.world()) as daemon:
            fresh[compress], cached[compress] = tour(bench, daemon, compress), tour(bench, daemon, compress)
    note = "all that is sent, for each chunk"
    yield Figure("bytes", fresh[True][0], "KB", "plain", fresh[False][0], at_most=0.333, note=note)
    note = "the daemon's processor time for a chunk, storing included"
    yield Figure("fresh", fresh[True][1], "us", "plain", fresh[False][1], note=note)
    yield Figure(
        "cached", cached[True][1], "us", "plain", cached[False][1], note="it is compressed only once"
    )
