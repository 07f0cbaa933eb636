"""Furnished rooms, held to the manual's promises by a check that shares nothing with the generator.

WORLDGEN_ROOMS=1000 inspects that many rooms of each world, in place of a sample.
"""

import collections
import copy
import json
import math
import os

import yaml
from furnished import Shape, inspect, rectangle, thing_of
from harness import DEMO, ROOT, WorldTest, disc, features_of
from pages import blocks_by_heading
from solids import dot, sub

ROOMS = int(os.environ.get("WORLDGEN_ROOMS", 20))

# More is asked of these rooms than they can hold. No chunk's border follows a wall.
FURNITURE = """\
chunk_size: 14
assets:
  lamp: {radius: 0.2, height: 0.4}
  bed: {size: [1.5, 0.6, 2]}
  wardrobe: {size: [1.2, 2, 0.6]}
  table: {size: [1.6, 0.75, 0.9]}
  chair: {size: [0.45, 0.9, 0.45]}
  cup: {radius: 0.05, height: 0.1}
  crate: {size: [0.8, 0.8, 0.8]}
  plank: {size: [1.5, 0.2, 0.2]}
  barrel: {radius: 0.35, height: 1}
  picture: {size: [0.8, 0.6, 0.05]}
collections:
  pair: {group: [crate, {asset: barrel, offset: [0.7, 0, 0]}]}
features:
  lamp: {asset: lamp, target: it, surface: ceiling, per_room: 1, placement: center}
  bed: {asset: bed, target: it, room: bedroom, per_room: 2, placement: wall, order: 1}
  table: {asset: table, target: it, per_room: 2, order: 2}
  wardrobe: {asset: wardrobe, target: it, per_room: 3, placement: wall, order: 3}
  chair: {asset: chair, target: it, placement: facing, near: {table: 2}, per_cell: 2, order: 4}
  cup: {asset: cup, target: it, on_top_of: table, per_cell: 3, order: 4, persist: false}
  picture: {asset: picture, target: it, surface: wall, chance: 40%, height: [1, 2.9], order: 5}
  pair: {collection: pair, target: it, chance: 30%, rotation: random_yaw, avoid: {bed: 2}, order: 6}
  plank: {asset: plank, target: it, chance: 30%, rotation: random_yaw, tilt: 40, order: 7}
  crate: {asset: crate, target: it, chance: 80%, per_cell: 3, rotation: yaw8, scale: [0.6, 1.2], order: 8}
"""
KIT = "wall_thickness: 0.2, floor_thickness: 0.2, room_types: {bedroom: {}, hall: {}}"
PIECES = "wall: w, door: d, floor: f, ceiling: c, stairs: s"
ENDLESS = FURNITURE + "rooms: {it: {%s, storeys: 2, stagger: true, pieces: {%s, pillar: p}}}" % (KIT, PIECES)
HOUSES = f"""{FURNITURE}terrain: {{height: 5}}
buildings:
  it: {{{KIT}, chance: 100%, site_size: 30,
       width: [4, 8], depth: [4, 7], storeys: 2, doors: 2, walkway: 1, footprints: [rectangle, L, U],
       room_size: [2, 5], pieces: {{{PIECES}, window: n, roof: r, inner_wall: i, inner_door: o}}}}
"""
POSES = """\
rooms: {it: {pieces: {wall: w, door: d, floor: f, ceiling: c}}}
assets:
  table: {size: [1.6, 0.75, 0.9]}
  candle: {radius: 0.04, height: 0.2}
  drum: {radius: 0.5, height: 1}
  globe: {min: [-0.1, -0.1, -0.1], max: [0.1, 0.1, 0.1]}
prefabs:
  laid: [table, {asset: candle, position: [0, 0.75, 0]}]
collections:
  pair: {group: [{asset: candle, offset: [0, 0.75, 0]}, table]}
"""


def of_rule(room, rule):
    return [solid for solid in room.solids if solid.what["rule"] == rule]


def assets_in(room):
    return {feature["asset"] for feature in room.features}


def missing(room, world):
    """Rules whose `per_room` the room lacks, though another would have fitted when it was their turn."""
    for name, rule in world["features"].items():
        if "per_room" not in rule or rule.get("room", room.type) != room.type:
            continue
        count = len(of_rule(room, name))
        earlier = [
            s
            for s in room.solids
            if world["features"][s.what["rule"]].get("order", 0) <= rule.get("order", 0)
        ]
        if count > rule["per_room"] or (
            count < rule["per_room"]
            and (
                name == "lamp"
                or room.place_for(world["assets"][name]["size"], rule.get("placement"), earlier)
            )
        ):
            yield "per_room", name, room.id


class Furnishing(WorldTest):
    def exported(self, radius, center=(0, 0)):
        path = self.world / "all.json"
        self.tool("export", "--center", "%g,%g" % center, "--radius", radius, "-o", path)
        return json.loads(path.read_text())

    def rooms(self, text, radius, centers=((0, 0),)):
        """Whole rooms, with what stands in them."""
        self.write(text)
        client = self.serve().client()
        rooms = {}
        for center in centers:
            answers = client.call("rooms", center=list(center), radius=radius)["rooms"]
            corners = [(b[p][0], b[q][2]) for a in answers for b in a["boxes"] for p in b for q in b]
            if corners:
                features = self.exported(max(math.dist(center, corner) for corner in corners) + 1, center)
                rooms.update({room.id: room for room in inspect(self.world, answers, features)})
        return list(rooms.values())

    def expect_sound(self, rooms, least):
        print(f"{self.id()}: {len(rooms)} rooms, {sum(len(room.solids) for room in rooms)} solids")
        self.assertGreaterEqual(len(rooms), least)
        self.assertEqual([fault for room in rooms for fault in room.faults()][:10], [])

    def expect_crowded_and_sound(self, text, radius):
        rooms, world = self.rooms(text, radius), yaml.safe_load(text)
        self.expect_sound(rooms, ROOMS)
        self.assertEqual([fault for room in rooms for fault in missing(room, world)][:10], [])
        counts = collections.Counter(solid.what["rule"] for room in rooms for solid in room.solids)
        self.assertGreater(min(counts[rule] for rule in world["features"]), len(rooms) / 20, counts)
        self.assertLess(counts["wardrobe"], 3 * len(rooms), "no room was too full")
        self.assertGreater(sum(len(room.ways_in) > 1 for room in rooms), len(rooms) / 4)
        for room in rooms:
            self.expect_companions(room)
        return rooms

    def expect_companions(self, room):
        tables = of_rule(room, "table")
        self.assertTrue(room.type == "bedroom" or not of_rule(room, "bed"))
        for cup in of_rule(room, "cup"):
            under = [
                t for t in tables if all(t.min[i] < cup.min[i] and cup.max[i] < t.max[i] for i in (0, 2))
            ]
            self.assertAlmostEqual(cup.min[1], under[0].max[1], delta=0.005)
        for chair in of_rule(room, "chair"):
            ahead = [p + 0.75 * v for p, v in zip(chair.position, chair.front)]
            self.assertLess(min(math.dist(ahead, table.position) for table in tables), 0.1)
        for wardrobe in of_rule(room, "wardrobe"):
            behind = [p - 0.31 * v for p, v in zip(wardrobe.position, wardrobe.front)]
            probe = Shape(None, rectangle(0.002, -0.001, 0.001), 1, 1.1, behind)
            self.assertTrue(any(probe.meets(wall) for wall in room.fixed), wardrobe.what)
        for pair in (s for s in of_rule(room, "pair") if s.what["asset"] == "crate"):
            self.assertTrue(all(math.dist(pair.position, bed.position) >= 2 for bed in of_rule(room, "bed")))

    def expect_even_at_borders(self, rooms):
        """Half of all ground lies within 2 m of a chunk's border."""
        floor, things = [0, 0], [0, 0]

        def at_border(x, z):
            return min((x + 2) % 14, (z + 2) % 14) < 4

        for room in rooms:
            for solid in room.solids:
                things[at_border(*solid.position[::2])] += solid.what["rule"] != "cup"
            for low, high in ((box["min"], box["max"]) for box in room.boxes):
                for x in range(round(low[0] * 2), round(high[0] * 2)):
                    for z in range(round(low[2] * 2), round(high[2] * 2)):
                        floor[at_border(x / 2 + 0.25, z / 2 + 0.25)] += 0.25
        inside, border = (count / area for count, area in zip(things, floor))
        print(f"{self.id()}: {border:.4f} a square metre at borders, and {inside:.4f} inside")
        self.assertAlmostEqual(border / inside, 1, delta=8 / math.sqrt(sum(things)))

    def test_crowded_endless_rooms_are_sound(self):
        rooms = self.expect_crowded_and_sound(ENDLESS, 2.9 * math.sqrt(ROOMS))
        self.assertLessEqual(
            {"stairs", "pillar"}, {shape.what["kind"] for room in rooms for shape in room.fixed}
        )
        self.expect_even_at_borders(rooms)

    def test_crowded_houses_are_sound(self):
        rooms = self.expect_crowded_and_sound(HOUSES, 6.5 * math.sqrt(ROOMS))
        self.assertGreater(sum(len(room.windows) for room in rooms), len(rooms) / 2)
        self.expect_even_at_borders(rooms)

    def test_a_corridor_that_is_just_as_wide_as_the_walkway_stays_open(self):
        rooms = self.rooms(
            "assets: {crate: {size: [0.3, 0.3, 0.3]}}\n"
            "rooms: {it: {walkway: 2, corridors: 100%, pieces: {wall: w, door: d, floor: f}}}\n"
            "features: {crate: {asset: crate, target: it, chance: 100%}}",
            14,
        )
        self.assertGreater(sum(room.type == "corridor" and len(room.ways_in) > 1 for room in rooms), 1)
        self.assertGreater(sum(len(room.solids) for room in rooms), 20)
        self.expect_sound(rooms, 8)

    def test_the_check_finds_faults_that_are_planted(self):
        rooms, world = self.rooms(HOUSES, 25), yaml.safe_load(HOUSES)
        sound = next(r for r in rooms if r.windows and len(r.ways_in) == 2 and of_rule(r, "wardrobe"))

        def faults_with(outline, at, low=0.0):
            room = copy.copy(sound)
            room.solids = sound.solids + [
                Shape({"id": "planted/0/0/0", "rule": "planted"}, outline, low, 1.5, at)
            ]
            return {fault[0] for fault in room.faults()}

        speck = rectangle(0.02, -0.01, 0.01)
        self.assertIn("intersect", faults_with(speck, of_rule(sound, "wardrobe")[0].position))
        self.assertIn("wall", faults_with(speck, sound.walls[0][0]))
        self.assertIn("window", faults_with(speck, sound.windows[0].position, 1.2))
        self.assertIn("doorway", faults_with(speck, sound.doorways[0].position))
        a, b = sound.ways_in
        fence = (
            rectangle(0.02, -20, 20) if abs(a[0] - b[0]) > abs(a[2] - b[2]) else rectangle(40, -0.01, 0.01)
        )
        self.assertIn("blocked", faults_with(fence, [(p + q) / 2 for p, q in zip(a, b)]))
        for rule in "lamp", "table", "wardrobe":
            robbed = copy.copy(next(room for room in rooms if len(of_rule(room, rule)) > (rule != "lamp")))
            robbed.solids = [solid for solid in robbed.solids if solid.what["rule"] != rule]
            self.assertIn(rule, [fault[1] for fault in missing(robbed, world)])

    def test_rooms_are_the_same_in_any_order_and_once_stored(self):
        def pose(feature):
            return [round(v, 3) for v in feature["position"]], feature["asset"]

        self.write(ENDLESS)
        fresh = {f["id"]: pose(f) for f in self.exported(45)}
        chunks = sorted(disc(0, 0, 20, 14))
        for _ in range(2):
            daemon = self.serve()
            client, streamed = daemon.client(), {}
            self.random().shuffle(chunks)
            for cx, cz in chunks:
                streamed.update(features_of(client.call("get_chunk", cx=cx, cz=cz), 14))
            daemon.stop()
            self.assertGreater(sum(f["rule"] == "cup" for f in streamed.values()), 20)
            self.assertEqual({i: pose(f) for i, f in streamed.items()}, {i: fresh.get(i) for i in streamed})
        self.tool("verify")

    def test_chunks_cut_nothing_off_and_repeat_nothing(self):
        def furniture(chunk_size):
            self.write(HOUSES.replace("chunk_size: 14", f"chunk_size: {chunk_size}"))
            return sorted((f["rule"], [round(v * 1024) for v in f["position"]]) for f in self.exported(40))

        self.assertEqual(furniture(4), furniture(128))

    def test_a_rule_that_is_added_later_finds_the_stored_rooms_as_they_are(self):
        self.write(ENDLESS)
        whole = self.exported(20)
        self.write("\n".join(line for line in ENDLESS.splitlines() if "order: 8" not in line))
        self.tool("pregen", "--center", "0,0", "--radius", 40)
        self.write(ENDLESS)
        self.assertCountEqual([f["id"] for f in self.exported(20)], [f["id"] for f in whole])

    def test_explain_counts_what_is_placed_and_why_not_the_rest(self):
        self.write(HOUSES)
        chunks = disc(0, 0, 60, 14)
        placed = collections.defaultdict(set)
        for f in self.exported(100):
            if tuple(map(int, thing_of(f)[1:3])) in chunks:
                placed[f["rule"]].add(thing_of(f))
        expected = {
            "bed": ["room", "fit"],
            "pair": ["avoid", "window"],
            "crate": ["solid", "walkway", "wall"],
        }
        for rule, filters in expected.items():
            told = self.tool_json("explain", "--rule", rule, "--center", "0,0", "--radius", 60)
            self.assertEqual(told["placed"], len(placed[rule]), rule)
            self.assertEqual([name for name in filters if told["rejected"][name] == 0], [], rule)

    def test_a_size_moves_nothing_that_still_fits(self):
        rules = "features: {a: {asset: a, target: it, chance: 30%, cluster: 20, rotation: random_yaw}}\n"
        plain = rules + HOUSES[HOUSES.index("terrain:") :]
        found = []
        for text in plain, "assets: {a: {size: [0.5, 0.5, 0.5]}}\n" + plain:
            self.write(text)
            found.append({(f["id"], *f["position"]) for f in self.exported(60) if f["rule"] == "a"})
        self.assertLess(found[1], found[0])
        self.assertGreater(len(found[1]), len(found[0]) / 2)

    def test_the_example_s_offices_are_sound(self):
        text = (ROOT / "examples" / "rooms" / "world.yaml").read_text()
        rooms = self.rooms(text, 2.5 * math.sqrt(ROOMS), [(12, 28)])
        self.expect_sound(rooms, ROOMS)
        toilets = [room for room in rooms if "toilet" in assets_in(room)]
        self.assertEqual({room.type for room in toilets}, {"toilet"})

    def test_the_demo_s_homes_are_sound_and_lived_in(self):
        # The inspection knows only square walls, which those in villages are not.
        alone = DEMO.replace("&cottage\n", "&cottage\n    chance: 25%\n    site_size: 56\n")
        rooms = self.rooms(alone, 110 if ROOMS < 100 else 300, [(0, 280)])
        self.expect_sound(rooms, 8)
        needs = {"kitchen": {"hearth", "table", "chair"}, "bedroom": {"wardrobe"}}
        self.assertLessEqual(needs.keys(), {room.type for room in rooms})
        self.assertTrue(all("lamp" in assets_in(room) for room in rooms))
        self.assertGreater(
            sum(needs.get(room.type, set()) <= assets_in(room) for room in rooms), 0.9 * len(rooms)
        )

    def test_the_manual_s_house(self):
        rooms = self.rooms(
            dict(blocks_by_heading("furnishing.md", "yaml"))["furnishing.md", "Furnishing rooms"], 70
        )
        self.expect_sound(rooms, 8)
        needs = {"kitchen": {"lamp", "table", "chair", "cup"}, "bedroom": {"lamp", "bed", "nightstand"}}
        for room in rooms:
            self.assertEqual(assets_in(room) - {"barrel"}, needs.get(room.type, {"lamp"}), room.id)
            for bed, stand in zip(of_rule(room, "bed"), of_rule(room, "nightstand")):
                self.assertLess(math.dist(bed.position, stand.position), 1.5)

    def test_a_hand_made_room_is_whole_and_faces_its_door(self):
        rooms = self.rooms(
            dict(blocks_by_heading("furnishing.md", "yaml"))["furnishing.md", "Hand-made rooms"], 60
        )
        self.assertGreater(sum(room.type == "vault" for room in rooms), 3)
        for room in rooms:
            self.assertEqual(len(of_rule(room, "offices-vault")), 2 * (room.type == "vault"))
            if room.solids:
                a, b = room.solids
                self.assertAlmostEqual(math.dist(a.position, b.position), 1, 2)
                self.assertGreater(dot(a.front, sub(room.doorways[0].position, a.position)), 1)

    def test_a_search_that_cannot_succeed_gives_up(self):
        def rejected(size, rule):
            members = ", ".join("{asset: a, position: [%g, 0, 0]}" % (i / 100) for i in range(1000))
            self.write(
                "rooms: {hall: {size: %d, pieces: {wall: w, door: d, floor: f}}}\n" % size
                + "prefabs: {row: [%s]}\n" % members
                + "features: {a: {target: hall, altitude: [5, 6], %s}}" % rule
            )
            return self.tool_json("explain", "--rule", "a", "--center", "48,48", "--radius", 1)["rejected"]

        small = rejected(4, "asset: a, per_room: 1024, scale: [1, 2]")
        self.assertEqual((small["fit"], small["crowded"]), (16 * 1024, 0))
        large = rejected(32, "asset: a, per_room: 1024, scale: [1, 2]")
        self.assertEqual(large["crowded"] + large["fit"], 1024)
        self.assertGreater(large["crowded"], 900)
        self.assertGreater(rejected(32, "prefab: row, step: 0.5")["crowded"], 0)

    def heights(self, rules):
        """Of each asset's pivots, in rooms that are 3 m high."""
        self.write(f"{POSES}features:\n" + "".join(f"  {rule[:-1]}, target: it}}\n" for rule in rules))
        found = collections.defaultdict(set)
        for feature in self.exported(20):
            if feature["kind"] == "prop":
                found[feature["asset"]].add(round(feature["position"][1], 2))
        return found

    def test_settling_in_a_room_is_as_outdoors(self):
        for rule, expected in {
            "prefab: laid": {"table": {0}, "candle": {0.75}},
            "collection: pair": {"table": {0}, "candle": {0.75}},
            "asset: table, offset: 0.2": {"table": {0.2}},
            "asset: table, rotation: [90, 0, 0]": {"table": {0}},
            "asset: drum, tilt: [30, 30]": {"drum": {-0.25}},
            "asset: drum, tilt: [30, 30], surface: ceiling": {"drum": {3.25}},
        }.items():
            self.assertEqual(self.heights(["a: {%s, per_room: 1, settle: true}" % rule]), expected, rule)

    def test_what_reaches_below_its_pivot_still_stands_on_a_top(self):
        for rule, expected in {
            "asset: globe": {"globe": {0.85}},
            "asset: candle, tilt: [30, 30]": {"candle": {0.77}},
        }.items():
            found = self.heights(["a: {asset: table, per_room: 1}", "b: {%s, on_top_of: a}" % rule])
            self.assertEqual(found, {"table": {0}, **expected}, rule)

    def test_mistakes_are_named(self):
        kit = HOUSES[HOUSES.index("terrain:") :]
        for rule, words in {
            "target: it, room: bedrom, per_room: 1": 'unknown room type "bedrom"; did you mean "bedroom"?',
            "per_room: 1": 'per_room is for the inside of buildings and rooms, but its target is "terrain"',
            "target: it, side: outside, placement: wall": 'its target is the outside of "it"',
            "target: it, placement: corner, step: 2": "step is for",
            "target: it, placement: facing": "needs `near`",
            "target: it, per_room: 0": "per_room 0 would place nothing",
            "target: it, per_room: 1, every: 2": "every is for rules that try each cell",
            "target: it, on_top_of: tabel": "tabel",
            "on_top_of: a": 'on_top_of is for the inside of buildings and rooms, but its target is "terrain"',
            "target: it, per_room: 1.5": "expected whole numbers",
            "target: it, per_room: 1, rotation: toward_origin": "toward_origin is for rules that try",
            "chance: 1%, rotation: 90deg": "expected a yaw in degrees",
        }.items():
            self.write(f"features: {{a: {{asset: a, {rule}}}}}\n{kit}")
            problems = self.tool("check", expect=1).stderr
            self.assertIn(words, problems)
            self.assertEqual(problems.count("features.a"), 1, problems)

    def test_too_many_members_to_try_are_refused(self):
        self.write(
            "rooms: {it: {pieces: {wall: w, door: d, floor: f}}}\n"
            "prefabs: {heap: [%s]}\n" % ", ".join(["a"] * 200)
            + "features: {a: {prefab: heap, target: it, step: 0.1}}"
        )
        self.assertIn("step 0.1 has each chunk try more members", self.tool("check", expect=1).stderr)
