"""What `compression` in `hello` saves, and what it costs."""

import functools
import pathlib
from typing import Callable, NamedTuple

import release_1
from figure import Figure, Figures, row
from kit import BIN, DEMO, Bench, Daemon, cpu_seconds, eventually, in_turns, serving


class Cost(NamedTuple):
    """For each chunk: what is sent, and the daemon's processor time."""

    kb: float
    us: float


Tours = Callable[..., list[Cost]]


def tour(bench: Bench, daemon: Daemon, compress: bool) -> Cost:
    """Views all over the demo, until their chunks are stored."""
    radius, steps = bench.size((128, range(-2400, 2401, 800)), (20, [0]))
    admin = daemon.client()
    before, cpu_before = admin.stat("bytes_sent"), cpu_seconds(daemon.process.pid)
    view = {"port": daemon.port, "radius": radius, "compress": compress}
    chunks = sum(bench.probe("ready", x=x, z=z, **view)["chunks"] for x in steps for z in steps)
    eventually(lambda: admin.stat("chunks_pending") == 0, "the chunks to be stored")
    cpu = cpu_seconds(daemon.process.pid) - cpu_before
    return Cost((admin.stat("bytes_sent") - before) / chunks / 1000, cpu / chunks * 1e6)


def tours(bench: Bench, world: pathlib.Path, programs: pathlib.Path, *compress: bool) -> list[Cost]:
    """One after the other, on a new daemon."""
    with serving(bench.world(world), programs=programs) as daemon:
        return [tour(bench, daemon, each) for each in compress]


def beside_release_1(bench: Bench, name: str, note: str, time_us: Callable[[Tours], float]) -> Figure:
    """On release 1's demo."""
    missing = release_1.missing(bench)
    world = DEMO if missing == release_1.NO_HISTORY else release_1.DEMO
    releases = [BIN] if missing else [BIN, release_1.BIN]
    each = (functools.partial(tours, bench, world, programs) for programs in releases)
    ours, *theirs = in_turns(bench.size(5, 1), float, *(functools.partial(time_us, one) for one in each))
    return Figure(
        name, ours, "us", "release 1", theirs[0] if theirs else None, at_most=0.6, note=missing or note
    )


@row
def compression(bench: Bench) -> Figures:
    """The demo's stream, compressed and plain; and what compressing costs beside release 1."""
    plain, plain_again = tours(bench, DEMO, BIN, False, False)
    fresh, again = tours(bench, DEMO, BIN, True, True)
    note = "all that is sent, for each chunk"
    yield Figure("bytes", fresh.kb, "KB", "plain", plain.kb, at_most=0.333, note=note)
    note = "the daemon's processor time for a chunk, storing included"
    yield Figure("fresh", fresh.us, "us", "plain", plain.us, note=note)
    yield Figure("cached", again.us, "us", "plain", plain_again.us, note="it is compressed only once")
    note = "generating and storing included"
    yield beside_release_1(bench, "fresh, old demo", note, lambda tours: tours(True)[0].us)
    note = "what a fresh chunk costs more than a plain one"
    yield beside_release_1(bench, "fresh, added", note, lambda tours: tours(True)[0].us - tours(False)[0].us)
    note = "release 1 makes the chunk again"
    yield beside_release_1(bench, "cached plain", note, lambda tours: tours(False, True)[1].us)
