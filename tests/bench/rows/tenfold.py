"""What ten times as much of something costs: each figure at 10x, with the one at 1x as its peer."""

import contextlib
import csv
import math
import pathlib
import statistics
import time
from typing import Any, Callable

import yaml

from crowd import crowd
from figure import Figure, Figures, row
from kit import Bench, Daemon, peak_mb, require, serving

UNITS = {"start-up": "ms", "chunk load": "us", "edit": "ms", "memory": "MB"}
SMALL_CACHE = "--cache-mb", 16  # a full one would hide all other memory
Costs = dict[str, float]


def start_up_ms(bench: Bench, world: pathlib.Path) -> float:
    times = []
    for _ in range(bench.size(9, 1)):
        start = time.perf_counter()
        with serving(world):
            times.append(time.perf_counter() - start)
    return statistics.median(times) * 1e3


def running_costs(bench: Bench, daemon: Daemon) -> Costs:
    """Medians, in the same places each time: of views that find nothing cached, then of single edits."""
    radius, steps = bench.size((256, range(-1800, 1801, 600)), (20, (0, 80)))
    places = [(x, z) for x in steps for z in steps]
    views = [bench.probe("ready", port=daemon.port, x=x, z=z, radius=radius) for x, z in places]
    client, edits = daemon.client(), []
    for x, z in places:
        for feature in client.call("find", position=[x, 40, z], radius=200, limit=bench.size(6, 1))[
            "features"
        ]:
            start = time.perf_counter()
            client.edit({"op": "remove", "id": feature["id"]})
            edits.append(time.perf_counter() - start)
    require(edits, "there is nothing to edit")
    return {
        "chunk load": statistics.median(view["ms"] / view["chunks"] for view in views) * 1e3,
        "edit": statistics.median(edits) * 1e3,
        "memory": peak_mb(daemon.process.pid),
    }


def costs_of(bench: Bench, world: pathlib.Path) -> Costs:
    start_up = start_up_ms(bench, world)
    with serving(world, *SMALL_CACHE) as daemon:
        return {"start-up": start_up, **running_costs(bench, daemon)}


def compare(once: Costs, tenfold: Costs, note: str, **at_most: float) -> Figures:
    """Nothing should cost more than half as much again, unless `at_most` allows it."""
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
    costs, counts = [], []
    for goal in bench.size((1e6, 1e7), (2e3, 2e4)):
        world, radius_m, features = bench.world(), math.sqrt(goal) * 2.5, 0
        while True:
            features += bench.pregen(world, radius_m).json()["features"]
            if features >= goal:
                break
            radius_m *= math.sqrt(goal / features) * 1.01
        costs.append(costs_of(bench, world))
        counts.append(f"{features:,}")
    yield from compare(costs[0], costs[1], f"{counts[1]} stored features against {counts[0]}")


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


@row
def ten_rules(bench: Bench) -> Figures:
    """The demo, and the demo with each rule made into ten that have a tenth of its chance."""
    world = bench.world()
    count = multiply_rules(world)
    note = f"{count} rules against {count // 10}, placing about as much"
    # Each rule has to be read, and rolls in every cell of its biomes.
    yield from compare(
        costs_of(bench, bench.world()), costs_of(bench, world), note, start_up=10, chunk_load=2
    )


@row
def ten_zones(bench: Bench) -> Figures:
    """The demo, and the demo with each zone made into ten that are a tenth as common."""

    def thinned(zone: Any) -> Any:
        return {
            **zone,
            "areas": [
                {"scatter": with_a_tenth(a["scatter"])} if "scatter" in a else a for a in zone["areas"]
            ],
        }

    world = bench.world()
    with rewritten(world) as definition:
        zones = definition["zones"]
        definition["zones"] = {k: v for n in zones for k, v in in_ten(n, zones[n], thinned).items()}
    note = f"{len(definition['zones'])} zones against {len(zones)}, covering about as much"
    yield from compare(costs_of(bench, bench.world()), costs_of(bench, world), note)


@row
def ten_clients(bench: Bench) -> Figures:
    """What one client sees while 100 others stand in a town and send a view a second, and while 1,000 do."""
    costs, counts = [], bench.size((100, 1000), (1, 10))
    town = {"speed": 0, "views": 1, "edits": 0, "spread": 500, "radius": bench.size(256, 20), "seconds": 600}
    for count in counts:
        with serving(bench.world(), *SMALL_CACHE) as daemon, crowd(daemon, players=count, **town):
            costs.append(running_costs(bench, daemon))
    each_kb = (costs[1]["memory"] - costs[0]["memory"]) / (counts[1] - counts[0]) * 1000
    note = f"{counts[1]:,} clients against {counts[0]}; each takes {each_kb:.0f} KB"
    yield from compare(costs[0], costs[1], note, memory=10)
