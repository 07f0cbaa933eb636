"""Meshes in a world: rules, rays, the database and `apply`."""

import collections
import json
import math
import os

import solids
from harness import BIN, ROOT, WorldTest, numbers, remove, update
from solids import GROTTO, turned
from test_export import Glb

CAVE = """\
meshes: {cave: {file: grotto.glb, position: [10, -30, 5]}}
features:
  rock: {asset: rock, target: cave, density: 0.2, spacing: 1, rotation: random_yaw}
"""
# Two halls, 20 by 12, one over the other: floors at 0 and 10, ceilings at 4 and 13.
HALLS = solids.room((0, 0, 0), (20, 4, 12)) + solids.room((0, 10, 0), (20, 13, 12))


class Meshes(WorldTest):
    text = CAVE

    def features(self, text, center="0,0", radius=80):
        self.write(text)
        self.tool("export", "--center", center, "--radius", radius, "-o", self.world / "out.json")
        return json.loads((self.world / "out.json").read_text())

    def in_halls(self, rules, more="", mesh=""):
        (self.world / "halls.obj").write_bytes(solids.obj(HALLS))
        return self.features(f"meshes: {{m: {{file: halls.obj, {mesh}}}}}\n{more}\nfeatures: {{{rules}}}")

    def test_rays_fill_each_cell_of_each_level(self):
        rule = "asset: a, target: m, chance: 1, jitter: 0"
        features = self.in_halls(
            f"f: {{{rule}}}, c: {{{rule}, surface: ceiling}}, w: {{{rule}, surface: wall, height: 3.5}},"
            f"late: {{{rule}, order: 1}}, sparse: {{{rule}, every: 2, per_cell: 2, on_occupied: alongside}}"
        )
        counts = collections.Counter((f["rule"], f["position"][1]) for f in features)
        expected = {("f", 0): 60, ("f", 10): 60, ("c", 4): 60, ("c", 13): 60, ("w", 3.5): 32}
        self.assertEqual(counts, {**expected, ("sparse", 0): 30, ("sparse", 10): 30})
        self.assertEqual(len({f["id"] for f in features}), len(features))

    def test_a_level_is_occupied_apart_from_the_one_above(self):
        for surface, heights in ("floor", {10}), ("ceiling", {13}), ("wall", {10, 11, 12, 13}):
            rule = f"asset: a, target: m, surface: {surface}, density: 8"
            features = self.in_halls(
                f"a: {{{rule}, altitude: [-1, 5]}}, b: {{{rule}}}", mesh="position: [1, 0, 1]"
            )
            self.assertEqual({round(f["position"][1]) for f in features if f["rule"] == "b"}, heights)

    def test_height_counts_from_each_levels_floor_and_fronts_can_follow_the_ray(self):
        features = self.in_halls("w: {asset: a, target: m, surface: wall, density: 2, height: [1, 2]}")
        self.assertEqual({round(2 * f["position"][1]) / 2 for f in features}, {1, 1.5, 2, 11, 11.5, 12})
        self.assertAlmostEqual(len(features), 2 * 2 * 64, delta=40)
        rule = "w: {asset: a, target: m, surface: wall, chance: 1, rotation: %s}"
        for rotation, angles in ("none", {30}), ("toward_origin", {0}):
            features = self.in_halls(rule % rotation, mesh="rotation: [0, 30, 0]")
            fronts = [turned(f["rotation"], (0, 0, 1)) for f in features]
            self.assertEqual({round(math.degrees(math.atan2(x, z))) % 90 for x, _, z in fronts}, angles)
            middle = (10 * 0.866 + 6 * 0.5, 0, 6 * 0.866 - 10 * 0.5)
            inward = [
                solids.dot(front, solids.sub(middle, f["position"])) for f, front in zip(features, fronts)
            ]
            self.assertGreater(sum(d > 0 for d in inward), 0.8 * len(inward))

    def test_a_crowded_cell_is_counted_and_ids_stay_distinct(self):
        (self.world / "tall.obj").write_bytes(solids.obj(solids.room((0.5, 0, 0.5), (1.5, 20, 1.5))))
        text = "meshes: {m: tall.obj}\nfeatures: {w: {asset: a, target: m, surface: wall, density: 30}}"
        features = self.features(text)
        counts = self.tool_json("explain", "--rule", "w", "--center", "0,0", "--radius", 9)
        self.assertTrue(950 < len({f["id"] for f in features}) == len(features) == counts["placed"] <= 1024)
        self.assertAlmostEqual(counts["rejected"]["crowded"] + counts["placed"], 2400, delta=100)

    def test_a_placed_mesh_is_scaled_turned_and_moved_even_at_the_worlds_edge(self):
        """About Z, then X, then Y, each by a right angle, takes (x, y, z) to (x, -z, y)."""
        origin = (9999900, -500, -9999900)
        moved = [
            tuple((origin[0] + 2 * x, origin[1] - 2 * z, origin[2] + 2 * y) for x, y, z in triangle)
            for triangle in solids.grotto()
        ]
        surface = solids.Surface(moved)
        text = CAVE.replace("[10, -30, 5]", f"{list(origin)}, scale: 2, rotation: [90, 90, 90]")
        features = self.features(text, center="9999900,-9999900")
        self.assertGreater(len(features), 300)
        for f in features:
            self.assertGreater(max(normal[1] for normal in surface.normals_at(f["position"])), 0.5)

    def test_groups_stand_on_the_rock_and_zones_and_biomes_apply(self):
        surface = solids.Surface(solids.grotto())
        text = """
            climate: {wet: {wavelength: 30}}
            biomes: {dry: {climate: {wet: 0.2}}, damp: {climate: {wet: 0.8}}}
            meshes: {cave: grotto.glb}
            collections:
              row: {group: [a, {asset: b, offset: [1.5, 0, 0]}]}
            features:
              up: {collection: row, target: cave, density: 0.3, surface: ceiling, rotation: random_yaw}
              side: {collection: row, target: cave, density: 0.3, surface: wall}
              moss: {asset: moss, target: cave, density: 0.5, biomes: damp}
            zones:
              lair:
                areas: [circle: {center: [0, 0], radius: 8}]
                mode: replace
                features: {bone: {asset: bone, target: cave, density: 0.5}}"""
        features = self.features(text)
        counts = collections.Counter((f["rule"], f["asset"]) for f in features)
        for rule in "up", "side":
            self.assertTrue(100 < counts[rule, "a"] == counts[rule, "b"])
        self.assertGreater(counts["lair.bone", "bone"], 50)
        for f in features:
            self.assertTrue(surface.normals_at(f["position"]), f)
            self.assertEqual(math.hypot(*f["position"][::2]) < 8, f["rule"] == "lair.bone")
        points = [f["position"][::2] for f in features if f["rule"] == "moss"]
        biomes = self.serve().client().call("sample", points=points)["biomes"]
        self.assertTrue(100 < len(points) < 700 and all("damp" in weights for weights in biomes))

    def test_raycast_meets_the_nearest_of_terrain_and_meshes(self):
        (self.world / "halls.obj").write_bytes(solids.obj(HALLS))
        self.write("terrain: {height: 0}\nmeshes: {m: {file: halls.obj, position: [100, -7, 0]}}")
        client = self.serve().client()
        for origin, direction, expected in (
            ([105, 90000, 5], [0, -1, 0], ("m", "floor", [105, 3, 5], [0, 1, 0])),
            ([105, 2, 5], [0, -1, 0], ("terrain", "floor", [105, 0, 5], [0, 1, 0])),
            ([105, -1, 5], [0, -1, 0], ("m", "floor", [105, -7, 5], [0, 1, 0])),
            ([105, -7, 5], [0, -1, 0], ("m", "floor", [105, -7, 5], [0, 1, 0])),
            ([105, -6, 5], [0, 1, 0], ("m", "ceiling", [105, -3, 5], [0, -1, 0])),
            ([-400, -5, 5], [1, 0, 0], ("m", "wall", [120, -5, 5], [-1, 0, 0])),
        ):
            hit = client.call("raycast", origin=origin, direction=direction)
            found = hit["target"], hit["surface"], [round(c, 4) for c in hit["position"]], hit["normal"]
            self.assertEqual(found, expected)
            self.assertAlmostEqual(hit["distance"], math.dist(origin, expected[2]), 4)
        self.assertFalse(
            client.call("raycast", origin=[105, -6, 5], direction=[0, 1, 0], max_distance=2.9)["hit"]
        )

    def test_clients_and_exports_get_the_triangles(self):
        triangles = [part for triangle in solids.grotto()[:5000] for part in solids.quartered(triangle)]
        (self.world / "a.stl").write_bytes(solids.stl(triangles))
        self.write(
            "meshes: {a: a.stl, b: {file: ./a.stl, up: z, scale: 2}, c: {file: a.stl, flip_normals: true},"
            " far: {file: a.stl, position: [900, 0, 0]}}"
        )
        client = self.serve().client()
        meshes = client.call("hello")["meshes"]
        self.assertTrue(meshes["a"]["geometry"] == meshes["b"]["geometry"] != meshes["c"]["geometry"])
        self.assertLess(math.dist(turned(meshes["b"]["rotation"], (0, 0, 1)), (0, 1, 0)), 1e-9)
        self.assertEqual(meshes["b"]["max"][1], 2 * meshes["a"]["max"][2])
        for name, step in ("a", 1), ("c", -1):
            corners = []
            while len(corners) < 9 * meshes[name]["triangles"]:
                corners += numbers("f", client.call("mesh", name=name, first=len(corners) // 9)["corners"])
            self.assertEqual(
                corners, [c for triangle in triangles for point in triangle[::step] for c in point]
            )
        self.fails("not_found", '"d"', client.call, "mesh", name="d")
        self.fails("invalid", "first", client.call, "mesh", name="a", first=20001)
        self.tool("export", "--center", "0,0", "--radius", 50, "-o", self.world / "out.glb")
        glb = Glb(self.world / "out.glb")
        self.assertEqual({name: node["mesh"] for name, node in glb.nodes.items()}, {"a": 0, "b": 0, "c": 1})

    def test_tweaks_hold_and_rocks_stay_when_the_density_is_raised(self):
        daemon = self.serve()
        client = daemon.client()
        client.view(0, 0, 100)
        rocks = client.ids("rock")
        client.edit(*map(remove, rocks[:5]), *(update(rock, position=[12, -30, 3]) for rock in rocks[5:10]))
        daemon.stop()
        before = self.stored()
        self.write(CAVE.replace("0.2", "0.6"))
        report = self.tool_json("apply")
        after = self.stored()
        self.assertTrue(len(before) == len(rocks) - 5 > 200 and len(after) > 1.5 * len(before))
        self.assertLess(before.items(), after.items())
        self.assertFalse(set(rocks[:5]) & set(after))
        self.assertEqual((report["lost_rule"], report["lost_ground"]), ([], []))
        self.write(CAVE.replace("-30", "-33"))
        self.assertIn("meshes.cave.position", self.refused_to_serve())
        self.assertEqual(len(self.tool_json("apply")["lost_ground"]), 5)

    def test_a_file_is_imported_once_and_then_only_when_it_changes(self):
        log, script = self.world / "imports.log", self.world / "importer"
        script.write_text(f'#!/bin/sh\necho >> {log}\nexec {BIN}/../libexec/worldgen/worldgen-import "$@"\n')
        script.chmod(0o755)
        env = {**os.environ, "WORLDGEN_IMPORTER": str(script)}
        text, data = solids.gltf(HALLS, uri="halls.bin")
        (self.world / "halls.gltf").write_bytes(text)
        (self.world / "halls.bin").write_bytes(data)
        self.write("meshes: {a: halls.gltf, b: {file: ./halls.gltf, position: [50, 0, 0]}}")
        for _ in range(2):
            self.serve(env=env).stop()
            self.tool("check", env=env)
        self.assertEqual(log.read_text(), "\n")
        self.open_database().execute("UPDATE meshes SET triangles = substr(triangles, 2)")
        self.serve(env=env).stop()
        self.assertEqual(log.read_text(), "\n\n")
        (self.world / "halls.bin").write_bytes(solids.gltf(HALLS[::-1][:12] + HALLS[:12][::-1])[1])
        self.assertIn("meshes.a.triangles", self.refused_to_serve())
        self.write("seed: 0")
        self.tool("apply")
        self.assertEqual(self.sql("SELECT count(*) FROM meshes"), [(0,)])

    def test_mistakes_are_named_with_their_place(self):
        rule = "terrain: {height: 0}\nmeshes: {m: grotto.glb}\nfeatures: {r: {asset: a, %s}}"
        for text, words in (
            ("meshes:\n  m: {file: gone.obj}", "world.yaml:2:13: meshes.m: "),
            ("meshes: {m: {file: grotto.glb, scale: 1000}}", "over the limit of 8192 cells"),
            ("meshes: {m: {file: grotto.glb, position: [9999999, 0, 0]}}", "beyond the world's edge"),
            ("meshes: {terrain: grotto.glb}", "that name means the ground"),
            (rule.replace("r:", "m:") % "chance: 1", "share one namespace"),
            (rule % "target: m", '"chance" is missing'),
            (rule % "target: m, chance: 1, sampling: area", "needs a density"),
            (
                rule % "target: m, chance: 1, sampling: vertices, density: 1",
                "density is for `sampling: area`",
            ),
            (rule % "target: [m, terrain], density: 1", '"terrain" is not one'),
            (rule % "target: m, density: 32.5", "over the limit of 32"),
            (rule % "target: m, density: 1, per_cell: 2", "per_cell is for `sampling: rays`"),
            (rule % "target: m, density: 1, surface: wall, height: 2", "give [min, max]"),
        ):
            self.write(text)
            self.assertIn(words, self.tool("check", expect=1).stderr)
        self.write("meshes: {m: {file: grotto.glb, flip_normals: true}}")
        done = self.tool("check")
        self.assertIn("`flip_normals: false`", done.stderr)
        self.assertRegex(done.stdout, r"areas: floor \d+")

    def test_the_demo_has_the_examples_cave_and_it_is_closed(self):
        self.assertEqual((ROOT / "examples" / "demo" / "grotto.glb").read_bytes(), GROTTO.read_bytes())
        edges = collections.Counter((t[i], t[i - 1]) for t in solids.grotto() for i in range(3))
        self.assertEqual(edges, {(b, a): count for (a, b), count in edges.items()})
