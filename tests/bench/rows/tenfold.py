"""What ten times as much of something costs: each figure at 10x, with the one at 1x as its peer."""

import contextlib
import csv
import itertools
import math
import pathlib
import shutil
import sqlite3
import statistics
import time
from typing import Any, Callable, Iterator

import yaml

from crowd import crowd
from figure import Figure, Figures, row
from kit import DEMO, Bench, Client, Daemon, T, eventually, in_turns, peak_mb, require, serving

UNITS = {"start-up": "ms", "chunk load": "us", "edit": "ms", "memory": "MB"}
SMALL_CACHE = "--cache-mb", 16  # a full one would hide all other memory
Costs = dict[str, float]
Edits = Callable[[Bench, Client, int, int], Iterator[Any]]  # the ops to time, around an x and z


def start_up(world: pathlib.Path) -> float:
    start = time.perf_counter()
    with serving(world):
        return time.perf_counter() - start


def chunk_load(bench: Bench, daemon: Daemon, client: Client, x: int, z: int) -> float:
    """Of a view that finds nothing cached. Its storing is waited for, so as not to slow the next turn."""
    view = bench.probe("ready", port=daemon.port, x=x, z=z, radius=bench.size(256, 20))
    eventually(lambda: client.stat("chunks_pending") == 0, "the chunks to be stored")
    return view["ms"] / view["chunks"] / 1e3


def removals(bench: Bench, client: Client, x: int, z: int) -> Iterator[Any]:
    for feature in client.call("find", position=[x, 40, z], radius=200, limit=bench.size(6, 1))["features"]:
        yield {"op": "remove", "id": feature["id"]}


def edit_seconds(client: Client, op: Any) -> float:
    start = time.perf_counter()
    client.edit(op)
    return time.perf_counter() - start


def running_costs(bench: Bench, *daemons: Daemon, edits: Edits = removals) -> list[Costs]:
    """Medians, in the same places each time. The daemons take turns, so that a slow spell falls on all."""
    steps = bench.size(range(-1800, 1801, 600), range(0, 81, 80))
    places = [(x, z) for x in steps for z in steps]
    clients = {daemon: daemon.client() for daemon in daemons}
    loads: dict[Daemon, list[float]] = {daemon: [] for daemon in daemons}
    edited: dict[Daemon, list[float]] = {daemon: [] for daemon in daemons}
    for place, daemon in itertools.product(places, daemons):
        loads[daemon].append(chunk_load(bench, daemon, clients[daemon], *place))
    for place, daemon in itertools.product(places, daemons):
        client = clients[daemon]
        edited[daemon] += [edit_seconds(client, op) for op in edits(bench, client, *place)]
    require(all(edited.values()), "there is nothing to edit")
    return [
        {
            "chunk load": statistics.median(loads[daemon]) * 1e6,
            "edit": statistics.median(edited[daemon]) * 1e3,
            "memory": peak_mb(daemon.process.pid),
        }
        for daemon in daemons
    ]


def costs_of(bench: Bench, once: pathlib.Path, tenfold: pathlib.Path, edits: Edits = removals) -> list[Costs]:
    starts = in_turns(bench.size(9, 1), float, lambda: start_up(once), lambda: start_up(tenfold))
    with serving(once, *SMALL_CACHE) as first, serving(tenfold, *SMALL_CACHE) as second:
        running = running_costs(bench, first, second, edits=edits)
    return [{"start-up": seconds * 1e3, **costs} for seconds, costs in zip(starts, running)]


def compare(costs: list[Costs], note: str, **at_most: float) -> Figures:
    """Nothing should cost more than half as much again, unless `at_most` allows it."""
    once, tenfold = costs
    for name, value in tenfold.items():
        bound = at_most.get(name.replace("-", "_").replace(" ", "_"), 1.5)
        yield Figure(name, value, UNITS[name], "at 1x", once[name], at_most=bound, note=note)
        note = ""


def in_ten(name: str, thing: Any, thinned: Callable[[Any], Any]) -> dict[str, Any]:
    return {f"{name}{i}": thinned(thing) for i in range(10)}


def with_a_tenth(rule: Any) -> Any:
    key = "chance" if rule.get("chance") else "density"
    amount = str(rule[key])
    return {**rule, key: float(amount.rstrip("%")) / (1000 if amount.endswith("%") else 10)}


@contextlib.contextmanager
def rewritten(world: pathlib.Path) -> Any:
    definition = yaml.safe_load((world / "world.yaml").read_text())
    yield definition
    (world / "world.yaml").write_text(yaml.safe_dump(definition))


@row
def ten_stored(bench: Bench) -> Figures:
    """A database of 1 M features, and of 10 M."""
    worlds, counts = [], []
    for goal in bench.size((1e6, 1e7), (2e3, 2e4)):
        world, radius_m, features = bench.world(), math.sqrt(goal) * 2.5, 0
        while True:
            features += bench.pregen(world, radius_m).json()["features"]
            if features >= goal:
                break
            radius_m *= math.sqrt(goal / features) * 1.01
        worlds.append(world)
        counts.append(f"{features:,}")
    yield from compare(costs_of(bench, *worlds), f"{counts[1]} stored features against {counts[0]}")


def multiply_rules(world: pathlib.Path) -> int:
    """Returns how many there are then, outside zones."""
    with rewritten(world) as definition:
        rules = definition["features"]
        definition["features"] = {k: v for n in rules for k, v in in_ten(n, rules[n], with_a_tenth).items()}
        for zone in definition["zones"].values():
            zone["keep"] = [copy for name in zone.get("keep", []) for copy in in_ten(name, None, str)]
    count = len(definition["features"])
    for path in (world / table for table in definition["tables"]):
        lines = list(csv.DictReader(path.read_text().splitlines()))
        with path.open("w") as file:
            writer = csv.DictWriter(file, lines[0].keys())
            writer.writeheader()
            for line in lines:
                writer.writerows(
                    {**v, "name": k} for k, v in in_ten(line["name"], line, with_a_tenth).items()
                )
        count += 10 * len(lines)
    return count


def plain_demo(bench: Bench) -> pathlib.Path:
    """The demo as it was before it was furnished: each rule has a chance, and none names another."""
    world = bench.world(pathlib.Path(__file__).parents[1] / "worlds")
    shutil.copy(DEMO / "grotto.glb", world)
    shutil.copy(world / "plain_demo.yaml", world / "world.yaml")
    return world


@row
def ten_rules(bench: Bench) -> Figures:
    """The plain demo, and the same with each rule made into ten that have a tenth of its chance."""
    world = plain_demo(bench)
    count = multiply_rules(world)
    note = f"{count} rules against {count // 10}, placing about as much"
    # Each rule has to be read, and rolls in every cell of its biomes.
    yield from compare(costs_of(bench, plain_demo(bench), world), note, start_up=10, chunk_load=2)


@row
def ten_zones(bench: Bench) -> Figures:
    """The demo, and the demo with each scattered zone made into ten that are a tenth as common."""

    def thinned(zone: Any) -> Any:
        return {**zone, "areas": [{"scatter": with_a_tenth(area["scatter"])} for area in zone["areas"]]}

    world = bench.world()
    with rewritten(world) as definition:
        zones = definition["zones"]
        definition["zones"] = {}
        for name, zone in zones.items():
            is_scattered = all("scatter" in area for area in zone["areas"])
            definition["zones"].update(in_ten(name, zone, thinned) if is_scattered else {name: zone})
    note = f"{len(definition['zones'])} zones against {len(zones)}, covering about as much"
    yield from compare(costs_of(bench, bench.world(), world), note)


@row
def ten_clients(bench: Bench) -> Figures:
    """What one client sees while 100 others stand in a town and send a view a second, and while 1,000 do."""
    # One after the other: side by side, each crowd would slow the other's daemon.
    costs, counts = [], bench.size((100, 1000), (1, 10))
    town = {"speed": 0, "views": 1, "edits": 0, "spread": 500, "radius": bench.size(256, 20), "seconds": 600}
    for count in counts:
        with serving(bench.world(), *SMALL_CACHE) as daemon, crowd(daemon, players=count, **town):
            costs += running_costs(bench, daemon)
    each_kb = (costs[1]["memory"] - costs[0]["memory"]) / (counts[1] - counts[0]) * 1000
    note = f"{counts[1]:,} clients against {counts[0]}; each takes {each_kb:.0f} KB"
    yield from compare(costs, note, memory=10)


def plain_demos(bench: Bench, change: Callable[[Any, int], None]) -> list[pathlib.Path]:
    """The plain demo, as `change` leaves it when told 1, and when told 10."""
    worlds = [plain_demo(bench), plain_demo(bench)]
    for world, times in zip(worlds, (1, 10)):
        with rewritten(world) as definition:
            change(definition, times)
    return worlds


def answers(worlds: list[pathlib.Path], question: Callable[[Client], T]) -> Iterator[T]:
    """From daemons of their own, so that asking warms none that is measured."""
    for world in worlds:
        with serving(world) as daemon:
            answer = question(daemon.client())
        yield answer


def ten_times(what: str, once: int, tenfold: int) -> str:
    """Requires that there really are about ten times as many, and returns a note of it."""
    note = f"{tenfold:,} {what} against {once:,}"
    require(0 < 8 * once <= tenfold, f"there are {note}")
    return note


@row
def ten_fields(bench: Bench) -> Figures:
    """The plain demo with 8 fields that roughen its ground, half of them formulas, and with 80."""

    def add_fields(definition: Any, times: int) -> None:
        fields = definition["fields"] = {}
        for i in range(4 * times):
            fields[f"grain{i}"] = {"noise": {"wavelength": 60 + 10 * i, "octaves": 3}}
            fields[f"bump{i}"] = f"smoothstep(0.3, 0.7, grain{i}) - 0.5"
        definition["terrain"]["base"] = f"noise + 0.001 * ({' + '.join(list(fields)[1::2])})"

    worlds = plain_demos(bench, add_fields)
    points = [[37 * i, 0] for i in range(10)]
    few, many = answers(worlds, lambda client: client.call("sample", points=points)["heights"])
    require(all(a != b for a, b in zip(few, many)), "the further fields leave the ground as it is")
    # Each field has to be read, and worked out at every sample. The plain demo's 17 octaves are half of its
    # chunk, so 120 more should cost 3.3 times what 12 more do, before the formulas.
    note = "80 fields against 8, all in the ground"
    yield from compare(costs_of(bench, *worlds), note, start_up=10, chunk_load=4)


@row
def ten_rivers(bench: Bench) -> Figures:
    """The plain demo with a few rivers, and with ten times as many."""

    def add_rivers(definition: Any, times: int) -> None:
        definition["terrain"]["rivers"] = {"density": 0.4 * times}

    def springs(client: Client) -> int:
        stretches = client.call("paths", center=[0, 0], radius=2500, kind="river")["paths"]
        return len({one["id"] for one in stretches} - {one["next"] for one in stretches})

    worlds = plain_demos(bench, add_rivers)
    note = ten_times("rivers", *answers(worlds, springs))
    # The drainage is the same in both, and a chunk pays only for the rivers that pass it.
    yield from compare(costs_of(bench, *worlds), note)


@row
def ten_places(bench: Bench) -> Figures:
    """The plain demo with 6 kinds of place, half counted and half recurring, and with 60."""

    def add_places(definition: Any, times: int) -> None:
        definition["prefabs"] = {"shrine": {"members": ["altar", {"asset": "stone", "position": [0, 0, 3]}]}}
        pad = {"prefab": "shrine", "flatten": 8}
        places = definition["places"] = {}
        for i in range(3 * times):
            places[f"altar{i}"] = {"count": 10, "distance": 2000, **pad}
            places[f"ruin{i}"] = {"site_size": 1000, "chance": 0.8, **pad}

    def located(client: Client) -> int:
        kinds = client.call("hello")["places"]
        query = {"place": kinds, "from": [0, 0], "max_distance": 2000, "count": 1000}
        return len(client.call("locate", **query)["found"])

    worlds = plain_demos(bench, add_places)
    note = ten_times("places within 2 km", *answers(worlds, located))
    # Counted places are chosen at the start. A chunk pays only for the places that are near it.
    yield from compare(costs_of(bench, *worlds), note, start_up=10)


@row
def ten_solids(bench: Bench) -> Figures:
    """The plain demo with about 15 solid props in a chunk, of four shapes, and with ten times as many."""
    shapes = {
        "post": {"radius": 0.1, "height": 2},
        "sapling": {"radius": 0.15, "height": 3},
        "brick": {"size": [0.3, 0.1, 0.15]},
        "stone": {"size": [0.3, 0.3, 0.3]},
    }

    def add_solids(definition: Any, times: int) -> None:
        definition["assets"] = shapes
        rule = {"chance": 0.015 * times, "on_occupied": "alongside", "rotation": "random_yaw", "tilt": 10}
        definition["features"].update({name: {"asset": name, **rule} for name in shapes})

    def found(client: Client) -> int:
        return len(client.call("find", position=[0, 0, 0], radius=100, asset=list(shapes))["features"])

    worlds = plain_demos(bench, add_solids)
    note = ten_times("solids within 100 m", *answers(worlds, found))
    # Each is placed, judged and stored. That makes 185 stored features to a chunk where there were 50, and
    # nothing about a chunk should grow faster than they do.
    yield from compare(costs_of(bench, *worlds), note, chunk_load=3.7)


def pit(x: int, z: int) -> Any:
    return {"op": "sculpt", "mode": "raise", "amount": -3, "center": [x, z], "radius": 4, "falloff": 2}


def digs(bench: Bench, client: Client, x: int, z: int) -> Iterator[Any]:
    for i in range(bench.size(6, 1)):
        yield pit(x + 20 * i, z)


def sculpted_chunks(world: pathlib.Path) -> int:
    with contextlib.closing(sqlite3.connect(world / "world.db")) as database:
        return database.execute("SELECT count(*) FROM (SELECT DISTINCT cx, cz FROM sculpts)").fetchone()[0]


@row
def ten_sculpted(bench: Bench) -> Figures:
    """Stored ground with a pit in every tenth chunk, and in every chunk. The edit is one more pit."""
    reach = bench.size(66, 5)  # in chunks, to hold every view
    middles = [(32 * x + 16, 32 * z + 16) for z in range(-reach, reach) for x in range(-reach, reach)]
    worlds = [plain_demo(bench), plain_demo(bench)]
    for world, pits in zip(worlds, (middles[::10], middles)):
        bench.pregen(world, 32 * reach * math.sqrt(2))
        with serving(world) as daemon:
            client = daemon.client()
            for first in range(0, len(pits), 100):
                client.edit(*(pit(*at) for at in pits[first : first + 100]))

    note = ten_times("sculpted chunks", *map(sculpted_chunks, worlds))
    # A chunk reads its own offsets and its neighbours', and nothing reads the rest.
    yield from compare(costs_of(bench, *worlds, edits=digs), note)
