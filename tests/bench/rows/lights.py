"""What lights cost the loop thread, among many torches and many viewers."""

import contextlib
import pathlib
import random
import statistics
import time
from typing import Any, Callable, Iterator

from figure import Figure, Figures, row
from kit import Bench, Client, Daemon, require, serving

WORLD = """\
terrain: {height: 0}
features:
  torch: {asset: torch, chance: %s, light: {high_distance: 15, low_distance: 60}}
"""
Op = dict[str, Any]


class Listener(Client):
    """Takes apart no chunk and no delta, and counts the lights that it is told of."""

    told = 0

    def on_chunk(self, **chunk: Any) -> None:
        pass

    on_delta = on_drop = on_chunk

    def on_lights(self, high: list[str], low: list[str], off: list[str], **_: Any) -> None:
        self.told += len(high) + len(low) + len(off)
        self.events.clear()


def loop_ms(daemon: Daemon) -> float:
    """The processor time of the daemon's first thread, once that has come to rest."""
    task = pathlib.Path("/proc/{0}/task/{0}".format(daemon.process.pid))
    before = None
    while True:
        now = (task / "schedstat").read_text().split()[0]
        if now == before and "\nState:\tS" in (task / "status").read_text():
            return int(now) / 1e6
        before = now
        time.sleep(0.005)


def world(bench: Bench, chance: str) -> pathlib.Path:
    folder = bench.folder()
    (folder / "world.yaml").write_text(WORLD % chance)
    return folder


class Hall:
    """A chunk full of torches, all of which every viewer sees. The viewers share out the connections."""

    def __init__(self, daemon: Daemon, torches: int, viewers: int, connections: int, budget: int):
        self.daemon, self.viewers, self.dice = daemon, viewers, random.Random(1)
        self.editor = daemon.client()
        self.torches: list[str] = []
        while len(self.torches) < torches:
            self.torches += self.add(min(1000, torches - len(self.torches)), rule="torch")
        self.crates = self.add(torches // 2, asset="crate")
        self.clients = [Listener(daemon.port) for _ in range(connections)]
        daemon.clients += self.clients
        self.look(16, radius=100, layers=["features"], shadow_budget=budget)
        require(self.told() >= torches * viewers, "some torches are not lit")

    def spot(self) -> list[float]:
        return [self.dice.uniform(1, 31), 0, self.dice.uniform(1, 31)]

    def add(self, count: int, **what: str) -> list[str]:
        return self.edit([{"op": "add", "position": self.spot(), **what} for _ in range(count)])

    def edit(self, ops: list[Op]) -> list[str]:
        ids: list[str] = self.editor.call("edit", ops=ops)["ids"]
        return ids

    def move(self, ids: list[str]) -> None:
        self.edit([{"op": "update", "id": one, "position": self.spot()} for one in ids])

    def look(self, x: float, **more: Any) -> None:
        for client in self.clients:
            for viewer in range(self.viewers // len(self.clients)):
                seq = client.call("view", viewer=viewer, position=[x, 0, 16], **more)["seq"]
                client.wait_ready(seq, viewer)

    def told(self) -> int:
        return sum(client.told for client in self.clients)

    def catch_up(self) -> None:
        for client in self.clients:
            client.send("ping")
        for client in self.clients:
            client.wait(client.last_id)

    def costs_ms(self, turns: int, *actions: Callable[[int], object]) -> list[float]:
        """The median cost of each, as they take turns."""
        costs: list[list[float]] = [[] for _ in actions]
        for turn in range(turns):
            for own, action in zip(costs, actions):
                before = loop_ms(self.daemon)
                action(turn)
                own.append(loop_ms(self.daemon) - before)
                self.catch_up()
        return [statistics.median(own) for own in costs]


@contextlib.contextmanager
def hall(bench: Bench, torches: int, viewers: int, connections: int, budget: int = -1) -> Iterator[Hall]:
    with serving(world(bench, "0%")) as daemon:
        yield Hall(daemon, torches, viewers, connections, budget)


def single_edits(bench: Bench, one: Hall, label: str, note: str, at_most: float) -> Figures:
    """Each thing that can be done to one torch, beside the same for one crate."""
    deeds: dict[str, Callable[[list[str], Op, int], object]] = {
        "state": lambda ids, _, turn: one.edit([{"op": "update", "id": ids[0], "state": {"turn": turn}}]),
        "move": lambda ids, _, turn: one.move(ids[turn : turn + 1]),
        "add": lambda ids, what, _: ids.extend(one.add(1, **what)),
        "remove": lambda ids, *_: one.edit([{"op": "remove", "id": ids.pop()}]),
    }
    for name, deed in deeds.items():
        torch, crate = one.costs_ms(
            bench.size(7, 1),
            lambda turn: deed(one.torches, {"rule": "torch"}, turn),
            lambda turn: deed(one.crates, {"asset": "crate"}, turn),
        )
        limit = 1.5 if name == "state" else at_most
        yield Figure(f"{name}{label}", torch, "ms", "a crate", crate, at_most=limit, note=note)
        note = ""


@row
def torches(bench: Bench) -> Figures:
    """One edit to a torch beside one to a crate, among 2,000 torches and 500 viewers, and a tenth of each."""
    for label, (count, viewers), budget in [
        ("", bench.size((2000, 500), (8, 2)), -1),
        (", budget", bench.size((2000, 500), (8, 2)), 8),
        (", tenth", bench.size((200, 50), (4, 1)), -1),
    ]:
        note = f"{count:,} torches, {viewers} connections" + (f"; {budget} shadows" if budget > 0 else "")
        with hall(bench, count, viewers, viewers, budget) as one:
            yield from single_edits(bench, one, label, note, at_most=2)


def viewer_costs(bench: Bench, count: int, viewers: int) -> dict[str, float]:
    """In microseconds for each viewer of one connection."""
    with hall(bench, count, viewers, 1, budget=8) as one:

        def put_out(_: int) -> None:
            before = one.told()
            one.look(116)
            require(one.told() - before == count * viewers, "some torches were not put out")

        actions: dict[str, Callable[[int], object]] = {
            "one moves": lambda turn: one.move(one.torches[turn : turn + 1]),
            "half move": lambda _: one.move(one.torches[: count // 2]),
            "step": lambda _: one.look(16.6),
            "put out": put_out,
            "light up": lambda _: one.look(16),
        }
        costs = one.costs_ms(bench.size(3, 1), *actions.values())
    return {name: cost * 1000 / viewers for name, cost in zip(actions, costs)}


def walk_us(bench: Bench, viewers: int) -> float:
    """For one of a connection's viewers, who are far apart, to gain and drop a row of cached chunks."""
    with serving(world(bench, "2%")) as daemon:
        client = Listener(daemon.port)
        daemon.clients.append(client)
        costs = []
        for turn in range(bench.size(7, 3)):
            before = loop_ms(daemon)
            for viewer in range(viewers):
                position = [viewer % 32 * 512 + turn % 2 * 96, 0, viewer // 32 * 512]
                view = client.call("view", viewer=viewer, position=position, radius=40, layers=["features"])
                client.wait_ready(view["seq"], viewer)
            costs.append(loop_ms(daemon) - before)
        require(client.told > viewers, "the viewers met no torches")
    return statistics.median(costs[2:]) * 1000 / viewers


@row
def tiers(bench: Bench) -> Figures:
    """What each of a game server's 1,024 viewers costs among 2,000 torches, beside 200."""
    count, viewers = bench.size((2000, 1024), (20, 2))
    full, tenth = viewer_costs(bench, count, viewers), viewer_costs(bench, count // 10, viewers)
    note = f"for each of {viewers:,} viewers with 8 shadows; {count:,} torches against {count // 10}"
    for name, cost in full.items():
        limit = 2 if name == "one moves" else 12
        yield Figure(name, cost, "us", "a tenth", tenth[name], at_most=limit, note=note)
        note = ""
    few = max(1, viewers // 10)
    note = f"{viewers:,} viewers against {few}, each among torches of its own"
    yield Figure("apart", walk_us(bench, viewers), "us", "a tenth", walk_us(bench, few), at_most=2, note=note)
