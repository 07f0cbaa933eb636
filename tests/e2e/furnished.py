"""Inspects furnished rooms by brute force. It knows features and pieces, not how they were placed."""

import collections
import csv
import itertools
import math

import yaml
from solids import cross, dot, sub, turned

AXES = ([1, 0, 0], [0, 1, 0], [0, 0, 1])
TOUCH = 1e-4  # positions arrive as 32-bit floats
HEADROOM = 2
PIXEL = 0.05
WALLS = ("wall", "inner_wall", "window", "door", "inner_door")
DOORS = ("door", "inner_door")


class Shape:
    """A prism over a convex outline of [x, z], turned and moved."""

    def __init__(self, what, outline, low, high, position, rotation=(0, 0, 0, 1), scale=1):
        self.what, self.position = what, position
        x, y, z = (turned(rotation, axis) for axis in AXES)
        self.up, self.front = y, z
        self.corners = [
            [position[i] + scale * (a * x[i] + b * y[i] + c * z[i]) for i in range(3)]
            for b in (low, high)
            for a, c in outline
        ]
        self.sides = len(outline) // 2
        self.min, self.max = ([pick(values) for values in zip(*self.corners)] for pick in (min, max))

    def edges(self):
        return [sub(self.corners[i + 1], self.corners[i]) for i in range(self.sides)] + [self.up]

    def meets(self, other):
        for i in 0, 2, 1:
            if self.min[i] >= other.max[i] - TOUCH or other.min[i] >= self.max[i] - TOUCH:
                return False
        for a, b in itertools.combinations(self.edges()[::-1] + other.edges(), 2):
            axis = cross(a, b)
            length = math.hypot(*axis)
            if length > 1e-6:
                own, others = ([dot(axis, p) / length for p in s.corners] for s in (self, other))
                if min(own) >= max(others) - TOUCH or min(others) >= max(own) - TOUCH:
                    return False
        return True


def rectangle(width, back, front):
    return [(-width / 2, back), (width / 2, back), (width / 2, front), (-width / 2, front)]


def circle(radius, count=12):
    return [
        (radius * math.cos(i * math.tau / count), radius * math.sin(i * math.tau / count))
        for i in range(count)
    ]


def solid_of(feature, asset, surface):
    width, height, depth = asset.get("size") or (2 * asset["radius"], asset["height"], 2 * asset["radius"])
    outline = rectangle(width, -depth / 2, depth / 2) if "size" in asset else circle(asset["radius"])
    if surface == "wall":
        outline = [(x, z + depth / 2) for x, z in outline]
    low = {"floor": 0, "ceiling": -height, "wall": -height / 2}[surface]
    return Shape(
        feature, outline, low, low + height, feature["position"], feature["rotation"], feature["scale"]
    )


def hull(points):
    def half(ordered):
        kept = []
        for p in ordered:
            while len(kept) > 1 and (
                (kept[-1][0] - kept[-2][0]) * (p[1] - kept[-2][1])
                <= (kept[-1][1] - kept[-2][1]) * (p[0] - kept[-2][0])
            ):
                kept.pop()
            kept.append(p)
        return kept[:-1]

    ordered = sorted(set(points))
    return half(ordered) + half(ordered[::-1])


class Floor:
    """Where the middle of a round body can be in one room, as the bits of one number."""

    def __init__(self, boxes, width):
        self.x, self.z = (min(box["min"][i] for box in boxes) for i in (0, 2))
        self.columns = round((max(box["max"][0] for box in boxes) - self.x) / PIXEL) + 2
        self.body = circle(width / 2 - PIXEL * 0.75, 16)  # a gap just wide enough must hold a pixel
        self.free = 0
        for box in boxes:
            self.free |= self.box(box["min"][0], box["max"][0], box["min"][2], box["max"][2])

    def box(self, left, right, back, front):
        return self.pixels(itertools.product((left, right), (back, front)))

    def pixels(self, points):
        outline = hull(((x - self.x) / PIXEL, (z - self.z) / PIXEL) for x, z in points)
        crossings = collections.defaultdict(list)
        for a, b in zip(outline, outline[1:] + outline):
            for row in range(max(0, math.ceil(min(a[1], b[1]))), math.ceil(max(a[1], b[1]))):
                crossings[row].append(a[0] + (b[0] - a[0]) * (row - a[1]) / (b[1] - a[1]))
        bits = 0
        for row, xs in crossings.items():
            first, last = max(0, math.ceil(min(xs))), min(self.columns - 2, math.floor(max(xs)))
            bits |= ((1 << max(0, last + 1 - first)) - 1) << (row * self.columns + first)
        return bits

    def taken_by(self, shape):
        footprint = {(round(x, 4), round(z, 4)) for x, _, z in shape.corners}
        return self.pixels([(x + a, z + b) for x, z in hull(footprint) for a, b in self.body])

    def joins(self, points, without=0):
        free = self.free & ~without
        ends = [
            1 << round((z - self.z) / PIXEL) * self.columns + round((x - self.x) / PIXEL)
            for x, _, z in points
        ]
        wanted, reached, before = sum(set(ends)), ends[0] & free, 0
        while reached != before and reached & wanted != wanted:
            before = reached
            reached |= (
                reached << 1 | reached >> 1 | reached << self.columns | reached >> self.columns
            ) & free
        return reached & wanted == wanted


class Room:
    def __init__(self, answer, kit):
        self.id, self.type, self.boxes = answer["id"], answer["type"], answer["boxes"]
        self.structure, self.kit = answer["structure"], kit
        self.floor_y = self.boxes[0]["min"][1]
        self.features, self.solids = [], []
        self.fixed, self.doorways, self.windows = [], [], []
        self.walls = []  # the middle of each one's face, and the way into the room
        self.ways_in = []

    def holds(self, point, margin=0):
        return -0.01 < point[1] - self.floor_y < self.kit["storey_height"] - 0.01 and any(
            all(box["min"][i] - margin <= point[i] <= box["max"][i] + margin for i in (0, 2))
            for box in self.boxes
        )

    def add_piece(self, piece):
        kit, at, kind = self.kit, piece["position"], piece["kind"]
        module, face, height = kit["module"], kit["wall_thickness"] / 2, kit["storey_height"]

        def box(width, reach, low=0, high=height):
            return Shape(piece, rectangle(width, -reach, reach), low, high, at, piece["rotation"])

        if kind in ("floor", "ceiling"):
            return
        front = turned(piece["rotation"], AXES[2])
        if kind == "pillar" and self.holds(at):
            self.fixed.append(box(kit["pillar_width"], kit["pillar_width"] / 2))
        if kind == "stairs" and (self.holds(at) or self.holds([at[0], at[1] + height, at[2]])):
            self.fixed.append(box(module, module / 2, 0, 2 * height))
            self.add_way_in([at[0], self.floor_y, at[2]], front, module / 2)
        if kind not in WALLS or not self.holds(at, 0.01):
            return
        self.fixed.append(box(module + 2 * face, face))
        if kind == "window":
            self.windows.append(box(module, face + 0.3, kit["sill_height"]))
        if kind in DOORS:
            self.doorways.append(box(module, face + kit["walkway"], 0, HEADROOM))
        for inward in front, [-v for v in front]:
            if kind in DOORS:
                self.add_way_in(at, inward, face)
            elif self.holds([p + 0.1 * v for p, v in zip(at, inward)]):
                self.walls.append(([p + face * v for p, v in zip(at, inward)], inward))

    def add_open_ends(self):
        """Where its outline has no piece at all, a corridor leads on as if through a door."""
        module = self.kit["module"]
        for box, (across, along), end in itertools.product(self.boxes, ((0, 2), (2, 0)), ("min", "max")):
            for step in range(round((box["max"][along] - box["min"][along]) / module)):
                at, outside = list(box["min"]), list(box["min"])
                at[along] = outside[along] = box["min"][along] + (step + 0.5) * module
                at[across], outside[across] = box[end][across], box[end][across] + (
                    0.1 if end == "max" else -0.1
                )
                if not self.holds(outside) and all(math.dist(at, s.position) > 0.1 for s in self.fixed):
                    turn = [0, math.sqrt(0.5), 0, math.sqrt(0.5)] if across == 0 else [0, 0, 0, 1]
                    self.add_piece({"id": "an open end", "kind": "door", "position": at, "rotation": turn})

    def add_way_in(self, at, inward, distance):
        point = [p + (distance + self.kit["walkway"] / 2) * v for p, v in zip(at, inward)]
        if self.holds(point) and point not in self.ways_in:
            self.ways_in.append(point)

    def floor(self, solids):
        floor = Floor(self.boxes, self.kit["walkway"])
        for shape in self.fixed + solids:
            if shape.min[1] < self.floor_y + HEADROOM:
                floor.free &= ~floor.taken_by(shape)
        return floor

    def faults(self):
        for a, b in itertools.combinations(self.solids, 2):
            if a.meets(b) and thing_of(a.what) != thing_of(b.what):
                yield "intersect", a.what["id"], b.what["id"]
        top = self.floor_y + self.kit["storey_height"] - self.kit["floor_thickness"]
        for solid in self.solids:
            for fault, others in ("wall", self.fixed), ("doorway", self.doorways), ("window", self.windows):
                yield from (
                    (fault, solid.what["id"], other.what["id"]) for other in others if solid.meets(other)
                )
            if solid.max[1] > top + 0.002:
                yield "ceiling", solid.what["id"]
        if len(self.ways_in) > 1 and not self.floor(self.solids).joins(self.ways_in):
            yield "blocked", self.id

    def places(self, depth, placement):
        """Points for a thing's middle, each with the way that it would face."""
        if placement == "wall":
            steps = round(self.kit["module"] / 0.2)
            for (at, inward), step in itertools.product(self.walls, range(-steps, steps + 1)):
                along = cross(inward, AXES[1])
                yield [
                    p + (depth / 2 + 0.02) * v + step / 10 * a for p, v, a in zip(at, inward, along)
                ], inward
            return
        for box in self.boxes:
            xs, zs = (range(round(box["min"][i] * 10), round(box["max"][i] * 10)) for i in (0, 2))
            yield from (([x / 10, self.floor_y, z / 10], way) for x in xs for z in zs for way in AXES[::2])

    def place_for(self, size, placement, solids):
        """Where a box would fit among these solids, with a little to spare; or None."""
        others = self.doorways + solids + self.fixed + self.reserved()
        taken = [
            (s.min[0], s.max[0], s.min[2], s.max[2])
            for s in others
            if s.min[1] < self.floor_y + size[1] + 0.01
        ]
        floor = None
        for (x, _, z), way in self.places(size[2], placement):
            across, along = (size[i] / 2 + 0.01 for i in ((0, 2) if abs(way[2]) > 0.5 else (2, 0)))
            left, right, back, front = x - across, x + across, z - along, z + along
            if any(a < right and left < b and c < front and back < d for a, b, c, d in taken):
                continue
            if not self.holds([x, self.floor_y, z]):
                continue
            if len(self.ways_in) < 2:
                return x, z
            floor = floor or self.floor(solids)
            wide = self.kit["walkway"] / 2 + 0.2
            if floor.joins(self.ways_in, floor.box(left - wide, right + wide, back - wide, front + wide)):
                return x, z
        return None

    def reserved(self):
        """What the manual promises to keep free, beyond what `faults` insists on."""
        module = self.kit["module"]
        kept = [
            Shape(
                None,
                rectangle(module, -0.55, 0.55),
                self.kit["sill_height"],
                3,
                w.position,
                w.what["rotation"],
            )
            for w in self.windows
        ]
        for stairs in (s for s in self.fixed if s.what["kind"] == "stairs"):
            landing = rectangle(module, 0, module / 2 + self.kit["walkway"] + 0.15)
            kept.append(Shape(None, landing, 0, 6, stairs.position, stairs.what["rotation"]))
        return kept


def thing_of(feature):
    """The same for all members of one group or prefab."""
    _, *chunk, key = feature["id"].replace("/", ":").split(":")
    return feature["rule"], *chunk, int(key) % (1 << 26)


def inspect(folder, answers, features):
    """The rooms, each with what is in it. `answers` come from the method `rooms`."""
    world = yaml.safe_load((folder / "world.yaml").read_text())
    defaults = {"module": 2, "storey_height": 3, "wall_thickness": 0, "floor_thickness": 0}
    defaults.update(walkway=0.8, sill_height=0.99, pillar_width=0.5)
    kits = {**world.get("buildings", {}), **world.get("rooms", {})}
    rooms = [Room(answer, {**defaults, **kits[answer["structure"]]}) for answer in answers]
    near = collections.defaultdict(set)
    for index, room in enumerate(rooms):
        for box in room.boxes:
            xs, zs = (range(int((box["min"][i] - 1) // 2), int((box["max"][i] + 1) // 2) + 1) for i in (0, 2))
            for square in itertools.product(xs, zs):
                near[square].add(index)
    rules = dict(world.get("features", {}))
    for name, zone in world.get("zones", {}).items():
        rules.update({f"{name}.{rule}": keys for rule, keys in zone["features"].items()})
    for table in world.get("tables", []):
        rows = csv.DictReader((folder / table).read_text().splitlines())
        rules.update({row["name"]: {key: value for key, value in row.items() if value} for row in rows})
    for feature in features:
        at = feature["position"]
        surface = rules.get(feature["rule"], {}).get("surface", "floor")
        for room in (rooms[index] for index in near[at[0] // 2, at[2] // 2]):
            if feature["kind"] not in ("prop", "light"):
                room.add_piece(feature)
            elif "@" in feature["id"] and room.holds([at[0], at[1] - 0.1 * (surface == "ceiling"), at[2]]):
                room.features.append(feature)
                if feature["asset"] in world["assets"]:
                    room.solids.append(solid_of(feature, world["assets"][feature["asset"]], surface))
    for room in rooms:
        room.add_open_ends()
    return rooms
