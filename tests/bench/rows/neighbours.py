"""What heavy use costs the other players, at one size and at a tenth of it."""

import contextlib
import itertools
import statistics
import threading
import time
from typing import Any, Callable, Iterator

import msgpack

from figure import Figure, Figures, row
from kit import Bench, Client, Daemon, peak_mb, require, serving

Request = tuple[str, dict[str, Any]]


class Skimmer(Client):
    """Counts what it is sent, since taking it apart in Python would be most of the time."""

    def skim(self, least_bytes: int) -> None:
        room = bytearray(1 << 20)
        while least_bytes > 0:
            size = self.socket.recv_into(room)
            require(size, "the daemon hung up")
            least_bytes -= size

    def on_chunk(self, **chunk: Any) -> None:
        self.chunks[chunk["cx"], chunk["cz"]] = None

    def on_drop(self, **_: Any) -> None:
        pass


def skimmer(daemon: Daemon) -> Skimmer:
    daemon.clients.append(Skimmer(daemon.port))
    return daemon.clients[-1]


@contextlib.contextmanager
def repeating(*actions: Callable[[], object], rest_s: float = 0) -> Iterator[list[list[float]]]:
    """Does each action again and again on a thread of its own, and gives the milliseconds of each time."""
    done = threading.Event()
    times: list[list[float]] = [[] for _ in actions]

    def repeat(action: Callable[[], object], own: list[float]) -> None:
        while not own or not done.wait(rest_s):
            start = time.perf_counter()
            action()
            own.append((time.perf_counter() - start) * 1000)

    threads = [threading.Thread(target=repeat, args=pair, daemon=True) for pair in zip(actions, times)]
    for thread in threads:
        thread.start()
    try:
        yield times
        require(all(thread.is_alive() for thread in threads), "a client has failed")
    finally:
        done.set()
        for thread in threads:
            thread.join()


def p99(times: list[float]) -> float:
    return sorted(times)[len(times) * 99 // 100]


def greedy_requests(side: int) -> dict[str, Callable[[int], Request]]:
    """The dearest that a viewer may send, by how many it has sent."""
    points = [[i * 977 % 9000, i * 613 % 9000] for i in range(8 * side)]
    return {
        "maps": lambda _: ("biome_map", {"origin": [0, 0], "size": [side, side], "step": 40}),
        "samples": lambda _: ("sample", {"points": points}),
        "buildings": lambda n: ("building", {"style": "cottage", "seed": n, "width": 60, "depth": 60}),
        "rays": lambda n: ("raycast", {"origin": [n * 50, 300, 0], "direction": [1, -0.1, 1]}),
        "teleports": lambda n: ("view", {"position": [-1e5 - n % 2 * 5000, 0, 0], "radius": 2 * side}),
    }


def pester(client: Client, request: Callable[[int], Request]) -> Callable[[], object]:
    """Keeps several requests under way, as one that does not wait would."""
    numbers = itertools.count()

    def send() -> int:
        method, params = request(next(numbers))
        return client.send(method, **params)

    waiting = [send() for _ in range(4)]
    return lambda: (client.wait(waiting.pop(0)), waiting.append(send()))


@row
def greedy(bench: Bench) -> Figures:
    """A first view at 256 m, beside 20 viewers and beside 2 who each repeat a dear request."""
    places = itertools.count(0, 700)

    def first_view(daemon: Daemon) -> float:
        views = (
            bench.probe("ready", port=daemon.port, x=next(places), z=0, radius=bench.size(256, 20))
            for _ in range(bench.size(5, 1))
        )
        return float(statistics.median(view["ms"] for view in views))

    for name, request in greedy_requests(bench.size(512, 8)).items():
        for count in bench.size((20, 2), (1,)):
            with serving(bench.world()) as daemon:
                alone = first_view(daemon)
                with repeating(*(pester(skimmer(daemon), request) for _ in range(count))) as times:
                    beside = first_view(daemon)
            note = f"{sum(map(len, times)):,} of their requests were answered"
            yield Figure(f"{count} x {name}", beside, "ms", "alone", alone, at_most=10, note=note)


def build_castle(editor: Client, pieces: int) -> str:
    """In one chunk. Returns the id of one."""
    ops = [
        {"op": "add", "asset": "wall", "position": [1 + i % 30, 0, 1], "state": {"notes": f"{i:01000}"}}
        for i in range(pieces)
    ]
    return str([editor.edit(*ops[first : first + 500]) for first in range(0, pieces, 500)][0]["ids"][0])


def toggler(client: Client, feature: str) -> Callable[[], object]:
    turns = itertools.count()
    return lambda: client.edit({"op": "update", "id": feature, "state": {"turn": next(turns)}})


def far_editor(daemon: Daemon) -> Callable[[], object]:
    client = daemon.client()
    return toggler(client, client.edit({"op": "add", "asset": "door", "position": [5000, 0, 0]})["ids"][0])


def arrive(daemon: Daemon, count: int, pieces: int) -> None:
    clients = [Skimmer(daemon.port) for _ in range(count)]
    for client in clients:
        client.socket.sendall(msgpack.packb([0, 1, "view", [{"position": [16, 0, 16], "radius": 1}]]))
    for client in clients:
        client.skim(pieces * 1000)
        client.close()


@row
def crowded(bench: Bench) -> Figures:
    """100 arrivals at a chunk with 10,000 pieces of 1 KB, and at one with 1,000."""
    for pieces in bench.size((10000, 1000), (20,)):
        with serving(bench.world()) as daemon:
            builder, pinger = daemon.client(), daemon.client()
            use_door, use_far_door = toggler(builder, build_castle(builder, pieces)), far_editor(daemon)
            with repeating(lambda: pinger.call("ping"), rest_s=0.002) as (pings,):
                arrive(daemon, bench.size(100, 2), pieces)
            yield Figure(f"memory, {pieces:,}", peak_mb(daemon.process.pid), "MB", at_most=150)
            yield Figure(f"slowest ping, {pieces:,}", max(pings), "ms", at_most=100)
            with repeating(use_far_door, use_door, rest_s=0.002) as (quiet, _):
                time.sleep(bench.size(2, 0))
            with repeating(use_far_door, use_door, rest_s=0.002) as (busy, _):
                for _ in range(bench.size(20, 1)):
                    arrive(daemon, 1, pieces)
        note = (
            f"p99, while the chunk is edited and 20 arrive in turn; median {statistics.median(busy):.1f} ms"
        )
        yield Figure(
            f"far edit, {pieces:,}", p99(busy), "ms", "no arrivals", p99(quiet), at_most=3, note=note
        )


def build_bases(client: Client, radius: int) -> None:
    """One every 600 m, of 500 pieces."""
    corners = range(-radius * 2 // 3, radius * 2 // 3, 600)
    for x, z in itertools.product(corners, corners):
        places = ([x + i % 25 * 2, 0, z + i // 25 * 2] for i in range(500))
        client.call("edit", ops=[{"op": "add", "asset": "floor", "position": at} for at in places])


@row
def reload(bench: Bench) -> Figures:
    """Edits and pings during a reload of the demo, with 111,000 chunks stored and with a tenth of them."""
    changes = {
        "nothing": ("", ""),
        "ground": ("height: 1000", "height: 1001"),
        "keep_edited": ("height: 1001", "height: 1200"),
    }
    for radius in bench.size((6000, 1880), (50,)):
        world = bench.world()
        chunks, file = bench.pregen(world, radius).json()["stored"], world / "world.yaml"
        with serving(world) as daemon:
            admin, pinger, use_door = daemon.client(), daemon.client(), far_editor(daemon)
            admin.socket.settimeout(None)
            for name, (old, new) in changes.items():
                keep = name == "keep_edited"
                if keep:
                    build_bases(admin, radius)
                file.write_text(file.read_text().replace(old, new))
                with repeating(use_door, lambda: pinger.call("ping"), rest_s=0.005) as (edits, pings):
                    start = time.perf_counter()
                    report = admin.call("reload", keep_edited=keep)
                    took_ms = (time.perf_counter() - start) * 1000
                redone = report["chunks"] + report["kept"]
                require((redone >= chunks) == bool(old), f"a change to {name} redid {redone} chunks")
                require((report["eased"] > 0) == keep, f"{name} eased {report['eased']} chunks")
                note = f"the reload took {took_ms:,.0f} ms; the slowest ping {max(pings):.0f} ms"
                note += f"; {report['kept']:,} chunks kept and {report['eased']:,} eased" if keep else ""
                yield Figure(
                    f"{name}, {chunks:,}", max(edits), "ms", at_most=1000, note="the slowest edit; " + note
                )
