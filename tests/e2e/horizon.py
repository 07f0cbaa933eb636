"""A client that holds tiles, and draws them by the rule of docs/protocol.md."""

import math

import pages
from harness import Client, distance_to, features_of, numbers

MANUAL = {}
exec(pages.block("protocol.md", "python", "import math"), MANUAL)


def tiles_in(events):
    return [(body["level"], body["tx"], body["tz"]) for name, body in events if name == "tile"]


def dropped_in(events):
    return [tuple(at) for name, body in events if name == "drop_tiles" for at in body["tiles"]]


def chunks_of(at):
    level, tx, tz = at
    return [((tx << level) + i, (tz << level) + j) for j in range(1 << level) for i in range(1 << level)]


def far_features_of(tile, size=32):
    return features_of({**tile, "cx": tile["tx"], "cz": tile["tz"]}, size << tile["level"])


def heights_of(part):
    """By column and row."""
    heights = numbers("f", part["heights"])
    side = math.isqrt(len(heights))
    return {(i % side, i // side): height for i, height in enumerate(heights)}


class Gazer(Client):
    def __init__(self, daemon, **hello):
        self.tiles = {}
        super().__init__(daemon.port)
        daemon.clients.append(self)
        self.hello = self.call("hello", **hello)

    def on_chunk(self, **chunk):
        super().on_chunk(**(MANUAL["inflate"](chunk) if "compressed" in chunk else chunk))

    def on_tile(self, **tile):
        self.tiles[tile["level"], tile["tx"], tile["tz"]] = (
            MANUAL["inflate"](tile) if "compressed" in tile else tile
        )

    def on_drop_tiles(self, tiles):
        for at in tiles:
            del self.tiles[tuple(at)]

    def on_reset(self, **hello):
        super().on_reset(**hello)
        self.tiles = {}

    def claims(self):
        return {
            "epoch": self.hello["epoch"],
            "chunks": [[*at, chunk["rev"]] for at, chunk in self.chunks.items()],
            "tiles": [[*at, tile["rev"]] for at, tile in self.tiles.items()],
        }

    def uncovered(self, x, z, horizon):
        """The squares within `horizon` that neither a chunk nor a tile shows."""
        size = self.hello["chunk_size"]

        def search(level, tx, tz):
            if (level, tx, tz) in self.tiles or distance_to((tx, tz), x, z, size << level) > horizon:
                return []
            if level == 0:
                return [] if (tx, tz) in self.chunks else [(tx, tz)]
            if not any(
                (level, tx, tz) == (level, a >> level - k, b >> level - k) for k, a, b in held if k < level
            ):
                return [(level, tx, tz)]
            return [gap for i in range(4) for gap in search(level - 1, 2 * tx + i % 2, 2 * tz + i // 2)]

        held = [*self.tiles, *((0, *at) for at in self.chunks)]
        return [gap for tx in (-1, 0) for tz in (-1, 0) for gap in search(24, tx, tz)]

    def seen(self):
        """Every feature that is drawn, by id. None is drawn twice."""
        size = self.hello["chunk_size"]
        drawn = {i: f for held in self.features.values() for i, f in held.items()}
        done = {at for at, chunk in self.chunks.items() if "batches" in chunk}
        for _, tile in sorted(self.tiles.items()):
            homes = [(batch["cx"], batch["cz"]) for batch in tile["batches"]]
            places = [(f["position"][0] // size, f["position"][2] // size) for f in tile["features"]]
            shown = {
                "batches": [batch for batch, at in zip(tile["batches"], homes) if at not in done],
                "features": [f for f, at in zip(tile["features"], places) if at not in done],
            }
            own = far_features_of({**tile, **shown}, size)
            assert not own.keys() & drawn.keys()
            drawn.update(own)
            done.update(homes + places)
        return drawn

    def wait_until(self, condition):
        while not condition():
            self.pump()
