"""The generator alone, with no database and no socket."""

import pathlib
import statistics

from figure import Figure, Figures, row
from kit import DEMO, ROOT, Bench, require


@row
def noise(bench: Bench) -> Figures:
    """Four octaves of noise on a grid, beside stb_perlin."""
    ours, theirs = (bench.probe(name, octaves=4, wavelength=400) for name in ("noise", "stb_perlin"))
    note = f"{ours['kernels']}, on a grid of 1 m; stb_perlin is 3D, and goes point by point"
    peer = theirs and theirs["rate"] / 1e6
    yield Figure("samples", ours["rate"] / 1e6, "M/s", "stb_perlin", peer, at_least=80, note=note)


@row
def ground(bench: Bench) -> Figures:
    """Biomes and heights, with 16 biomes."""
    world = pathlib.Path(__file__).parent / "sixteen_biomes.yaml"
    tour = {"world": world, "side": bench.size(48, 24)}
    vector, scalar = bench.probe("ground", **tour), bench.probe("ground", kernels="scalar", **tour)
    require(vector["biomes"] == 16, f"only {vector['biomes']} biomes occur")
    rate = vector["rate"] / 1e6
    yield Figure("samples", rate, "M/s", at_least=40, note="16 biomes and 17 octaves, chunk by chunk")
    yield Figure(vector["kernels"], rate, "M/s", "scalar", scalar["rate"] / 1e6, at_least=3)


@row
def chunks(bench: Bench) -> Figures:
    """Whole demo chunks on land, generated and encoded: on one core, and on two."""
    tour = {"world": DEMO / "world.yaml", "side": bench.size(48, 24)}
    vector, scalar = bench.probe("chunks", **tour), bench.probe("chunks", kernels="scalar", **tour)
    content = f"{vector['stored']:.0f} stored and {vector['decorative']:.0f} decorative features"
    require(vector["stored"] >= 30 and vector["decorative"] >= 250, f"a chunk on land has only {content}")
    note = f"on land: {content} in {vector['bytes'] / 1000:.1f} KB"
    yield Figure("one core", vector["rate"], "/s", at_least=12000, note=note)
    yield Figure(vector["kernels"], vector["rate"], "/s", "scalar", scalar["rate"])

    def rate(workers: int) -> float:
        return float(bench.probe("workers", workers=workers, rounds=bench.size(5, 1), **tour)["rate"])

    one, two = map(statistics.median, zip(*((rate(1), rate(2)) for _ in range(bench.size(5, 1)))))
    yield Figure("two workers", two, "/s", "one worker", one, at_least=1.8, note="by the clock")


@row
def structures(bench: Bench) -> Figures:
    """Cottages, and chunks of endless rooms."""
    cottages = bench.probe("cottages", world=DEMO / "world.yaml")
    note = f"two storeys, laid out and made into {cottages['pieces']:.0f} pieces"
    yield Figure("cottages", cottages["rate"], "/s", at_least=20000, note=note)
    rooms = bench.probe("chunks", world=ROOT / "examples" / "rooms" / "world.yaml", side=bench.size(24, 3))
    note = f"examples/rooms: {rooms['stored'] + rooms['decorative']:.0f} features each"
    yield Figure("chunks of rooms", rooms["rate"], "/s", note=note)
