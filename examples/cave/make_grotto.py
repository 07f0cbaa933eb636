#!/usr/bin/env python3
"""Writes grotto.glb, the cave of this example and of the demo: make_grotto.py FILE [METRES_PER_QUAD]

The cave is a field that is negative in the open: halls and tunnels melted together, and roughened by noise.
Its skin is found by the method of surface nets, which always gives a closed mesh.
"""

import itertools
import json
import math
import struct
import sys

Point = tuple[float, float, float]
Cell = tuple[int, int, int]

LOW: Point = (-40, -6, -28)
HIGH: Point = (42, 22, 32)
# A centre, the radii, and the height of the floor.
HALLS: list[tuple[Point, Point, float]] = [
    ((0, 3, 0), (17, 9.5, 13), 0),
    ((-26, 1, -12), (9, 6, 8), -1.5),
    ((29, 1, 8), (8, 5.5, 9), -1),
    ((22, 13, -8), (9, 4, 6), 11),
]
# Lines of a point and a radius. The last climbs to the gallery, which lies over the one before.
TUNNELS: list[list[tuple[Point, float]]] = [
    [((-10, 2, -4), 3.6), ((-18, 1, -11), 2.8), ((-25, 1, -12), 3)],
    [((10, 2, -4), 3.4), ((21, 1.5, -8), 2.8), ((29, 1, -2), 2.8), ((29, 1, 6), 3)],
    [((-6, 2, 9), 3.2), ((-2, 4, 21), 2.7), ((11, 8, 22), 2.7), ((19, 12, 11), 2.7), ((22, 13, -5), 3)],
]
PILLARS: list[tuple[float, float, float]] = [(-6, -3, 0.9), (6, 4.5, 1.2), (8, -5, 0.6)]


def lattice(x: int, y: int, z: int) -> float:
    bits = (x * 374761393 + y * 668265263 + z * 2147483647) & 0xFFFFFFFF
    bits = ((bits ^ bits >> 13) * 1274126177) & 0xFFFFFFFF
    return (bits ^ bits >> 16) / 2**31 - 1


def noise(p: Point, wavelength: float) -> float:
    scaled = [c / wavelength for c in p]
    base = [math.floor(c) for c in scaled]
    eased = [(c - b) ** 2 * (3 - 2 * (c - b)) for c, b in zip(scaled, base)]
    return sum(
        lattice(*(b + c for b, c in zip(base, corner)))
        * math.prod(e if c else 1 - e for e, c in zip(eased, corner))
        for corner in itertools.product((0, 1), repeat=3)
    )


def melt(a: float, b: float, width: float) -> float:
    """The lesser, with the corner rounded off."""
    overlap = max(width - abs(a - b), 0)
    return min(a, b) - overlap * overlap / (4 * width)


def from_segment(p: Point, start: tuple[Point, float], end: tuple[Point, float]) -> float:
    way = [b - a for a, b in zip(start[0], end[0])]
    share = sum((c - a) * w for c, a, w in zip(p, start[0], way)) / sum(w * w for w in way)
    share = min(max(share, 0), 1)
    nearest = [a + w * share for a, w in zip(start[0], way)]
    return math.dist(p, nearest) - start[1] - (end[1] - start[1]) * share


def field(p: Point) -> float:
    rock = min(from_segment(p, a, b) for tunnel in TUNNELS for a, b in itertools.pairwise(tunnel))
    for centre, radii, floor in HALLS:
        dome = (math.hypot(*((c - m) / r for c, m, r in zip(p, centre, radii))) - 1) * min(radii)
        rock = melt(rock, -melt(-dome, 2.5 * (p[1] - floor), 2), 2.5)
    for x, z, radius in PILLARS:
        rock = -melt(-rock, math.hypot(p[0] - x, p[2] - z) - radius, 3)
    return rock if abs(rock) > 4 else rock + noise(p, 6) + 0.45 * noise(p, 2.3)


def moved(cell: Cell, axis: int, by: int) -> Cell:
    return (cell[0] + by * (axis == 0), cell[1] + by * (axis == 1), cell[2] + by * (axis == 2))


def skin(step: float) -> tuple[list[Point], list[int]]:
    """Each edge of the grid that crosses the surface gets a quad, between the four cubes around it."""

    def place(cell: Cell) -> Point:
        return (LOW[0] + cell[0] * step, LOW[1] + cell[1] * step, LOW[2] + cell[2] * step)

    xs, ys, zs = (range(int((high - low) / step)) for low, high in zip(LOW, HIGH))
    values = {cell: field(place(cell)) for cell in itertools.product(xs, ys, zs)}
    crossings: dict[Cell, list[list[float]]] = {}
    quads: list[list[Cell]] = []
    for (cell, here), axis in itertools.product(values.items(), range(3)):
        there = values.get(moved(cell, axis, 1), here)
        if (here < 0) == (there < 0):
            continue
        crossing = list(place(cell))
        crossing[axis] += step * here / (here - there)
        u, v = (axis + 1) % 3, (axis + 2) % 3
        cubes = [moved(moved(cell, u, du), v, dv) for du, dv in ((-1, -1), (0, -1), (0, 0), (-1, 0))]
        quads.append(cubes if there < 0 else cubes[::-1])
        for cube in cubes:
            crossings.setdefault(cube, []).append(crossing)

    numbers = {cube: number for number, cube in enumerate(crossings)}
    vertices: list[Point] = []
    for points in crossings.values():
        x, y, z = (round(sum(column) / len(points) * 1024) / 1024 for column in zip(*points))
        vertices.append((x, y, z))
    return vertices, [numbers[quad[corner]] for quad in quads for corner in (0, 1, 2, 0, 2, 3)]


def glb(vertices: list[Point], indices: list[int]) -> bytes:
    short = len(vertices) < 0xFFFF
    positions = struct.pack(f"<{3 * len(vertices)}f", *itertools.chain(*vertices))
    binary = positions + struct.pack(f"<{len(indices)}{'H' if short else 'I'}", *indices)
    bounds = {"min": [min(c) for c in zip(*vertices)], "max": [max(c) for c in zip(*vertices)]}
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "grotto", "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": len(vertices), "type": "VEC3", **bounds},
            {
                "bufferView": 1,
                "componentType": 5123 if short else 5125,
                "count": len(indices),
                "type": "SCALAR",
            },
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": len(positions)},
            {"buffer": 0, "byteOffset": len(positions), "byteLength": len(binary) - len(positions)},
        ],
        "buffers": [{"byteLength": len(binary)}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    parts = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN") + binary
    return struct.pack("<4sII", b"glTF", 2, 12 + len(parts)) + parts


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    data = glb(*skin(float(sys.argv[2]) if len(sys.argv) == 3 else 1))
    with open(sys.argv[1], "wb") as file:
        file.write(data)
