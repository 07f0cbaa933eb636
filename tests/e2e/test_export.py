"""`worldgen export`, `map` and `explain`, against what the daemon streams."""

import collections
import csv
import json
import math
import os
import shutil
import signal
import struct
import subprocess
import unittest
import zlib

from harness import ROOT, WorldTest, add, disc, eventually, numbers, remove, update

VALIDATOR = ROOT / "tests" / "gltf" / "node_modules" / "gltf-validator"

HAMLET = """\
seed: 5
terrain: {height: 40, noise: {wavelength: 150, octaves: 3}, sea_level: 16}
biomes:
  meadow: {color: "#80c040"}
buildings:
  house:
    chance: 100%
    site_size: 32
    altitude: [0, 100]
    storeys: 2
    wall_thickness: 0.2
    windows: {algorithm: quota, chance: 50%}
    pieces: {wall: wall, window: window, door: door, floor: floor, ceiling: ceiling, roof: roof, corner: post,
             parapet: parapet, stairs: stairs, inner_wall: partition, inner_door: doorway}
features:
  tree: {asset: pine, chance: 5%, rotation: random, scale: [0.8, 1.2], altitude: [0, 100]}
  poster: {asset: poster, chance: 30%, target: house, surface: wall}
  lamp: {asset: lamp, chance: 30%, target: house, surface: ceiling, light: {range: 5}}
  grass: {asset: grass, chance: 10%, persist: false, altitude: [0, 100]}
"""


def read_png(path):
    """The side, and the rows as bytes."""
    data, at, packed = path.read_bytes(), 8, b""
    while at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        if kind == b"IHDR":
            width, height, depth, color = struct.unpack_from(">IIBB", data, at + 8)
        if kind == b"IDAT":
            packed += data[at + 8 : at + 8 + size]
        at += size + 12
    step = depth // 8 * {0: 1, 2: 3, 6: 4}[color]
    raw, rows, above = zlib.decompress(packed), [], bytes(width * step)
    for start in range(0, height * (width * step + 1), width * step + 1):
        row = bytearray(raw[start + 1 : start + 1 + width * step])
        for i, b in enumerate(above):
            a, c = (row[i - step], above[i - step]) if i >= step else (0, 0)
            paeth = min((a, b, c), key=lambda guess: abs(a + b - c - guess))
            row[i] = (row[i] + (0, a, b, (a + b) // 2, paeth)[raw[start]]) % 256
        rows.append(above := bytes(row))
    return width, rows


class Glb:
    def __init__(self, path):
        data = path.read_bytes()
        magic, version, size, json_size = struct.unpack_from("<4sIII", data)
        assert (magic, version, size) == (b"glTF", 2, len(data))
        self.json = json.loads(data[20 : 20 + json_size])
        self.binary = data[28 + json_size :]
        self.nodes = {node["name"]: node for node in self.json.get("nodes", [])}

    def items(self, index, layout):
        accessor = self.json["accessors"][index]
        view = self.json["bufferViews"][accessor["bufferView"]]
        start = view["byteOffset"] + accessor.get("byteOffset", 0)
        stride = view.get("byteStride", struct.calcsize(layout))
        return [struct.unpack_from(layout, self.binary, start + i * stride) for i in range(accessor["count"])]

    def primitive(self, name):
        return next(mesh for mesh in self.json["meshes"] if mesh["name"] == name)["primitives"][0]

    def triangles(self, name):
        points = self.items(self.primitive(name)["attributes"]["POSITION"], "<3f")
        corners = [points[i] for i, in self.items(self.primitive(name)["indices"], "<I")]
        return list(zip(corners[::3], corners[1::3], corners[2::3]))

    def is_solid_at(self, name, x, y):
        """Whether a line along z meets the mesh."""
        for a, b, c in self.triangles(name):
            sides = [
                (q[0] - p[0]) * (y - p[1]) - (q[1] - p[1]) * (x - p[0]) for p, q in ((a, b), (b, c), (c, a))
            ]
            if min(sides) > 0 or max(sides) < 0:
                return True
        return False


class Export(WorldTest):
    text = HAMLET

    def export(self, name, *options, center="10,-20", radius=40, **more):
        path = self.world / name
        self.last = self.tool("export", "--center", center, "--radius", radius, "-o", path, *options, **more)
        return path

    def edited_world(self):
        """A client that holds the area after some edits, and the features that its export should have."""
        client = self.serve().client()
        client.view(10, -20, 100)
        near = [i for i in client.ids("tree") if math.dist(client.holds(i)["position"][::2], (10, -20)) < 40]
        client.edit(remove(near[0]), update(near[1], state={"a": 'x,"y"'}, private={"pin": 8317}), add(3, -4))
        held = [f for features in client.features.values() for f in features.values()]
        return client, {f["id"]: f for f in held if math.dist(f["position"][::2], (10, -20)) <= 40}

    def test_json_and_csv_hold_what_is_streamed_with_its_edits(self):
        _, expected = self.edited_world()
        self.assertGreater(len({f["kind"] for f in expected.values()}), 10)
        listed = json.loads(self.export("a.json").read_text())
        self.assertEqual(len(listed), len(expected))
        for feature in listed:
            streamed = expected[feature["id"]]
            self.assertAlmostEqual(feature.pop("scale"), streamed["scale"], 6)
            self.assertEqual(feature, {key: value for key, value in streamed.items() if key != "scale"})

        text = self.export("a.csv").read_text()
        rows = list(csv.DictReader(text.splitlines()))
        self.assertEqual(sorted(row["id"] for row in rows), sorted(expected))
        for row in rows:
            feature = expected[row["id"]]
            self.assertEqual([float(row[k]) for k in "xyz"], feature["position"])
            self.assertEqual([float(row["q" + k]) for k in "xyzw"], feature["rotation"])
            self.assertEqual((json.loads(row["state"]), int(row["rev"])), (feature["state"], feature["rev"]))
        self.assertNotIn('pin"', text)

        stored = json.loads(self.export("b.json", "--no-decoration").read_text())
        self.assertEqual({f["id"] for f in stored}, {i for i, f in expected.items() if f["rule"] != "grass"})

    def test_engine_converts_listed_poses(self):
        self.serve().client().edit(add(position=[1, 2, -3], rotation=[0.1, 0.3, -0.3, 0.9], scale=2))
        for engine, position, rotation in (
            ("godot", [1, 2, -3], [0.1, 0.3, -0.3, 0.9]),
            ("unity", [-1, 2, -3], [0.1, -0.3, 0.3, 0.9]),
            ("unreal", [100, -300, 200], [-0.1, 0.3, -0.3, 0.9]),
        ):
            (added,) = (
                f for f in json.loads(self.export("a.json", "--engine", engine).read_text()) if f["rev"]
            )
            self.assertEqual((added["position"], added["rotation"], added["scale"]), (position, rotation, 2))
        plain = self.export("a.glb").read_bytes()
        self.assertEqual(self.export("a.glb", "--engine", "unreal").read_bytes(), plain)
        self.export("a.csv", "--engine", "unreel", expect=2)

    def test_formulas_stay_text(self):
        assets = ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", '=HYPERLINK("a","b")']
        self.serve().client().edit(*(add(-3, -4, asset=asset) for asset in assets + ["a;=1"]))
        text = self.export("a.csv").read_text()
        rows = [row for row in csv.DictReader(text.splitlines()) if row["rev"] == "1"]
        self.assertEqual([row["asset"] for row in rows], ["'" + asset for asset in assets] + ["a;=1"])
        self.assertEqual(rows[0]["x"], "-3")
        self.assertIn('"a;=1"', text)

    def test_terrain_has_no_seams_in_its_normals(self):
        glb = Glb(self.export("a.glb", radius=60))
        normals = collections.defaultdict(list)
        for name in (name for name in glb.nodes if name.startswith("terrain")):
            (left, _, back), attributes = glb.nodes[name]["translation"], glb.primitive(name)["attributes"]
            for (x, _, z), normal in zip(*(glb.items(attributes[k], "<3f") for k in ("POSITION", "NORMAL"))):
                normals[left + x, back + z].append(normal)
        shared = [found for found in normals.values() if len(found) > 1]
        self.assertGreater(len({found[0] for found in shared}), 300)
        self.assertEqual([found for found in shared if len(set(found)) > 1], [])

    def test_a_glb_has_the_streamed_terrain_and_a_node_for_each_feature(self):
        client, expected = self.edited_world()
        glb = Glb(self.export("a.glb"))
        self.assertEqual({name for name, node in glb.nodes.items() if "extras" in node}, set(expected))
        for name, feature in expected.items():
            node = glb.nodes[name]
            self.assertEqual(node["translation"], feature["position"])
            self.assertLess(math.dist(node["rotation"], feature["rotation"]), 1e-4)
            self.assertEqual(glb.json["meshes"][node["mesh"]]["name"], feature["asset"])
        ground = {name for name in glb.nodes if name.startswith("terrain")}
        self.assertEqual(ground, {f"terrain {cx},{cz}" for cx, cz in disc(10, -20, 40)})

        heights = numbers("f", client.chunks[0, -1]["heights"])
        self.assertEqual(glb.nodes["terrain 0,-1"]["translation"], [0, 0, -32])
        triangles = glb.triangles("terrain 0,-1")
        self.assertEqual(len(triangles), 2 * 32 * 32)
        for a, b, c in triangles:
            self.assertTrue(all(y == heights[int(z) * 33 + int(x)] for x, y, z in (a, b, c)))
            self.assertEqual((b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2]), 1, "it faces up")
            self.assertIn((a[0] + 1, a[2] + 1), [b[::2], c[::2]], "it is split as the stream is")
        # #80c040, as linear light.
        color = glb.items(glb.primitive("terrain 0,-1")["attributes"]["COLOR_0"], "<3H")[0]
        self.assertLess(math.dist([c / 65535 for c in color], (0.2159, 0.5271, 0.0513)), 1e-3)

    def test_windows_and_doors_have_real_openings(self):
        glb = Glb(self.export("a.glb"))
        spots = ((0.03, 0.4), (0.03, 1.3), (0.03, 2.8), (0.9, 1.6))
        for name, solid in {
            "wall": [True, True, True, True],
            "window": [True, False, True, True],
            "door": [False, False, True, True],
            "doorway": [False, False, True, True],
        }.items():
            self.assertEqual([glb.is_solid_at(name, *spot) for spot in spots], solid, name)

    @unittest.skipUnless(VALIDATOR.exists() and shutil.which("node"), "./dev gltf installs the validator")
    def test_glbs_pass_the_khronos_validator(self):
        self.edited_world()
        files = [self.export("hamlet.glb", radius=150), self.export("far.glb", center="9999990,-9999990")]
        self.assertTrue(any(name.startswith("sea") for name in Glb(files[0]).nodes))
        for name in ("demo", "rooms"):
            files.append(self.world / f"{name}.glb")
            arguments = (
                "--db",
                self.world / "none.db",
                "--center",
                "38,-110",
                "--radius",
                50,
                "-o",
                files[-1],
            )
            self.run_program("worldgen", "export", ROOT / "examples" / name, *arguments)
        for options in (), ("--show-normals",):
            files.append(self.world / f"cave{len(options)}.glb")
            self.run_program(
                "worldgen", "populate", ROOT / "examples/cave/grotto.glb", *options, "-o", files[-1]
            )
        self.write("seed: 1\n")
        files.append(self.export("empty.glb", "--db", self.world / "none.db"))
        script = """require(process.argv[1]).validateBytes(new Uint8Array(fs.readFileSync(process.argv[2])))
                    .then(report => console.log(JSON.stringify(report.issues)))"""
        for path in files:
            output = subprocess.check_output(["node", "-e", script, VALIDATOR, path], timeout=120)
            issues = json.loads(output)
            self.assertEqual((issues["numErrors"], issues["numWarnings"]), (0, 0), issues["messages"][:3])

    def test_heightmaps_are_the_streamed_heights_with_their_levelled_ground(self):
        heights = numbers("f", self.serve().client().call("get_chunk", cx=-1, cz=2)["heights"])
        raw = numbers("H", self.export("a.raw", "--json", center="-16,80", radius=16).read_bytes())
        low, high = min(heights), max(heights)
        result = json.loads(self.last.stdout)
        self.assertEqual((result["side"], result["origin"], result["heights"]), (33, [-32, 64], [low, high]))
        self.assertEqual(raw, [int((y - low) / (high - low) * 65535 + 0.5) for y in heights])
        side, rows = read_png(self.export("a.png", center="-16,80", radius=16))
        self.assertEqual((side, list(struct.unpack(f">{33 * 33}H", b"".join(rows)))), (33, raw))
        fixed = numbers(
            "H", self.export("b.raw", "--heights", "0,100", center="-16,80", radius=16).read_bytes()
        )
        self.assertEqual(fixed, [int(y / 100 * 65535 + 0.5) for y in heights])

    def test_a_failed_export_says_why_and_leaves_the_old_file(self):
        (self.world / "a.glb").write_text("old")
        self.assertEqual(self.export("a.glb", radius=5000, expect=1).read_text(), "old")
        self.assertIn("over the limit of 4096", self.last.stderr)
        self.export("missing/a.csv", expect=1)
        self.assertIn("missing/a.csv: No such file", self.last.stderr)
        self.export("a.obj", expect=2)
        self.assertIn(".glb, .csv, .json, .png, .raw or .r16", self.last.stderr)
        self.write("seed: 1\n")
        self.export("a.png", expect=1)
        self.assertIn("no terrain", self.last.stderr)
        self.assertEqual({path.name for path in self.world.iterdir()}, {"a.glb", "world.yaml"})

    def start_export(self, radius):
        area = "--center", "0,0", "--radius", radius
        process = self.start_program("worldgen", "export", self.world, *area, "-o", self.world / "a.csv")
        eventually(lambda: list(self.world.glob("a.csv*")), "the export to begin")
        return process

    def test_an_interrupted_export_leaves_nothing(self):
        for how in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            # A shell may have started the tests with it ignored.
            self.addCleanup(signal.signal, how, signal.signal(how, signal.SIG_DFL))
            process = self.start_export(15000)
            process.send_signal(how)
            self.assertEqual(process.wait(60), -how)
            self.assertEqual([path.name for path in self.world.iterdir()], ["world.yaml"])

    def test_an_export_is_of_one_moment(self):
        client = self.serve().client()
        north, south = client.edit(add(0, -790), add(0, 790))["ids"]
        process = self.start_export(800)
        process.send_signal(signal.SIGSTOP)
        client.edit(update(north, position=[0, 0, 790]), remove(south))
        process.send_signal(signal.SIGCONT)
        self.assertEqual(process.wait(60), 0)
        rows = csv.DictReader((self.world / "a.csv").read_text().splitlines())
        added = [(row["id"], float(row["z"])) for row in rows if row["id"] in (north, south)]
        self.assertCountEqual(added, [(north, -790), (south, 790)])

    def test_a_replaced_file_keeps_its_permissions_and_links(self):
        real = self.world / "real.csv"
        real.touch()
        real.chmod(0o640)
        (self.world / "link.csv").symlink_to(real)
        self.assertTrue(self.export("link.csv").is_symlink())
        self.assertEqual((real.read_text()[:3], real.stat().st_mode & 0o777), ("id,", 0o640))
        os.mkfifo(self.world / "pipe.csv")
        self.assertTrue(self.export("pipe.csv", expect=1).is_fifo())
        self.assertIn("not a file", self.last.stderr)

    def test_the_worlds_own_files_are_not_overwritten(self):
        table = self.world / "rules.csv"
        table.write_text("name,asset,chance\nrock,rock,1%\n")
        self.write(HAMLET + "tables: [rules.csv]\n")
        self.export("rules.csv", expect=1)
        self.assertIn("one of the world's own files", self.last.stderr)
        self.assertIn("rock,rock", table.read_text())
        self.export("other.csv", "--db", self.world / "typo.db")
        self.assertIn("nothing is stored in", self.last.stderr)

    def test_rooms_under_the_terrain_show_only_when_asked_for(self):
        rooms = "rooms: {cellar: {floor_y: -20, pieces: {wall: w, door: d, floor: f}}}\n"
        self.write(HAMLET + "  keg: {asset: keg, chance: 9%, target: cellar}\n" + rooms)
        area = ("--center", "0,0", "--radius", 40, "--size", 256, "-o", self.world / "m.png")
        above = self.tool_json("map", *area)["colors"]
        self.assertEqual(set(above), {"pine", "poster", "lamp", "grass"})
        self.assertEqual(set(self.tool_json("map", *area, "--underground")["colors"]), {"keg"})
        colors = [bytes.fromhex(color[1:]) for color in above.values()]
        self.assertGreater(min(math.dist(a, b) for a in colors for b in colors if a is not b), 90)

    def test_a_close_map_is_a_floor_plan_of_one_storey(self):
        self.write(HAMLET[: HAMLET.index("features")])
        pieces = json.loads(self.export("a.json", center="16,16", radius=23).read_text())
        pieces = [p for p in pieces if all(0 < c < 32 for c in p["position"][::2])]
        floor_y = min(p["position"][1] for p in pieces)
        colors = {"wall": (44, 40, 38), "window": (70, 170, 235), "door": (240, 140, 40)}
        for storey, kinds in enumerate(({"wall", "window", "door"}, {"wall", "window"})):
            area = ("--center", "16,16", "--radius", 16, "--size", 256)
            self.tool("map", *area, "--storey", storey, "-o", self.world / "m.png")
            _, rows = read_png(self.world / "m.png")
            walls = [p for p in pieces if p["kind"] in colors and p["position"][1] == floor_y + 3 * storey]
            self.assertEqual({p["kind"] for p in walls}, kinds)
            for piece in walls:
                x, z = (int(c * 8) for c in piece["position"][::2])
                self.assertEqual(tuple(rows[z][3 * x : 3 * x + 3]), colors[piece["kind"]], piece)

    def test_a_glb_has_the_pieces_of_pitched_roofs(self):
        self.write(
            HAMLET.replace("    storeys: 2", "    roof: {shape: gable, pitch: 45}").replace(
                "parapet: parapet, ", ""
            )
        )
        glb = Glb(self.export("a.glb"))
        kinds = {node["extras"]["kind"] for node in glb.nodes.values() if "extras" in node}
        self.assertLessEqual({"roof_slope", "gable", "gable_left", "gable_right"}, kinds)
        self.assertEqual([glb.is_solid_at("wall_gable_left", x, 0.7) for x in (-0.4, 0.4)], [False, True])

    def map_of(self, *options):
        """The command's report, and a function that gives the colour at an x and a z."""
        area = ("--center", "16,16", "--radius", 16, "--size", 256)
        self.last = self.tool("map", *area, *options, "--json", "-o", self.world / "m.png")
        _, rows = read_png(self.world / "m.png")

        def color_at(*place):
            x, z = (int(c * 8) for c in place)
            return "#" + rows[z][3 * x : 3 * x + 3].hex()

        return json.loads(self.last.stdout), color_at

    def test_a_map_shows_one_level_and_one_storey_of_rooms_by_their_types(self):
        pieces = "pieces: {wall: w, door: d, floor: f, stairs: s}"
        self.write(
            f"rooms:\n  upper: {{storeys: 2, room_types: {{office: {{}}, store: {{}}}}, {pieces}}}\n"
            f"  cellar: {{floor_y: -9, room_types: {{crypt: {{}}}}, {pieces}}}\n"
        )
        rooms = self.serve().client().call("rooms", center=[16, 16], radius=24)["rooms"]
        views = {("upper", 0): (), ("upper", 1): ("--storey", 1), ("cellar", 0): ("--rooms", "cellar")}
        for view, options in views.items():
            report, color_at = self.map_of(*options)
            self.assertEqual("--rooms cellar shows" in self.last.stderr, view[0] == "upper")
            seen = set()
            for room in rooms:
                x, _, z = (c + 0.7 for c in room["boxes"][0]["min"])
                beside_legend = 0 < x < 32 and 6 < z < 32
                if (room["structure"], room["storey"]) == view and beside_legend and not room["stairs"]:
                    self.assertEqual(color_at(x, z), report["room_types"][room["type"]], room)
                    seen.add(room["type"])
            self.assertEqual(seen - {"corridor"}, {"office", "store"} if view[0] == "upper" else {"crypt"})
            self.assertEqual(color_at(0.8, 0.8), min(report["room_types"].items())[1])
        area = ("--center", "0,0", "--radius", 9, "-o", self.world / "m.png")
        self.assertIn('no "attic"', self.tool("map", *area, "--rooms", "attic", expect=1).stderr)

    def test_a_close_map_shows_what_a_solid_covers(self):
        self.write("terrain: {height: 0}\nassets: {slab: {size: [8, 1, 2]}, drum: {radius: 2, height: 1}}\n")
        eighth = [0, math.sin(math.pi / 8), 0, math.cos(math.pi / 8)]
        ops = [
            {"op": "add", "asset": "slab", "position": [8, 0, 8], "rotation": eighth},
            {"op": "add", "asset": "drum", "position": [24, 0, 24], "scale": 2},
        ]
        self.serve().client().call("edit", ops=ops)
        report, color_at = self.map_of()
        assets = {color: asset for asset, color in report["colors"].items()}
        places = (10.5, 5.5), (5.5, 10.5), (10, 10), (27.6, 24), (27.3, 27.3)
        self.assertEqual([assets.get(color_at(*at)) for at in places], ["slab", "slab", None, "drum", None])

    def test_a_building_without_the_storey_that_is_shown_is_a_footprint(self):
        self.write(HAMLET[: HAMLET.index("features")])
        pieces = json.loads(self.export("a.json", center="16,16", radius=23).read_text())
        floors = [p["position"][::2] for p in pieces if p["kind"] == "floor"]
        floors = [at for at in floors if all(0 < c < 32 for c in at)]
        _, color_at = self.map_of("--storey", 7)
        self.assertEqual({color_at(*at) for at in floors}, {"#706862"})

    def test_the_explain_command_agrees_with_the_method_and_the_stream(self):
        client = self.serve().client()
        client.view(10, -20, 60)
        area = ("--center", "10,-20", "--radius", 60)
        result = self.tool_json("explain", "--rule", "poster", *area)
        self.assertEqual(result, client.call("explain", rule="poster", center=[10, -20], radius=60))
        self.assertEqual(result["placed"], len(client.ids("poster")))
        lines = self.tool("explain", "--rule", "poster", *area).stdout.splitlines()[1:]
        counts = {line.split()[1]: int(line.split()[0]) for line in lines}
        self.assertEqual(list(counts), ["candidates", "chance", "opening", "placed"])
        self.assertEqual(counts.pop("candidates"), sum(counts.values()))
        self.assertIn(
            'did you mean "poster"', self.tool("explain", "--rule", "postr", *area, expect=1).stderr
        )
