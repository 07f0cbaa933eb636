"""Methods that only read."""

import math

from harness import MEADOWS, WorldTest, add, numbers, remove


class Queries(WorldTest):
    text = MEADOWS

    def setUp(self):
        super().setUp()
        self.client = self.serve().client()

    def test_hello_describes_the_world(self):
        hello = self.client.call("hello", protocol=1, from_the_future=True)
        wanted = {"protocol": 1, "role": "admin", "chunk_size": 32, "cell_size": 2, "sample_size": 1}
        self.assertEqual({key: hello[key] for key in wanted}, wanted)
        self.assertCountEqual([biome["name"] for biome in hello["biomes"]], ["bog", "heath", "wood"])
        self.assertEqual(hello["rules"]["tree"]["kind"], "prop")
        self.assertEqual(hello["limits"]["radius"], 1024)
        self.fails("invalid", "protocol 2", self.client.call, "hello", protocol=2)

    def test_neighbours_share_their_edges_everywhere(self):
        for cx, cz in (0, 0), (-1, -1), (312_497, -312_499), (-312_499, 312_497):
            here, east, south = (
                numbers("f", self.client.call("get_chunk", cx=cx + i, cz=cz + j)["heights"])
                for i, j in ((0, 0), (1, 0), (0, 1))
            )
            self.assertEqual(here[32::33], east[::33])
            self.assertEqual(here[-33:], south[:33])
            self.assertGreater(len(set(here)), 500)

    def test_props_and_samples_lie_on_the_streamed_triangles(self):
        for far in 0, -9_999_000:
            self.client.view(far, far, 64)
            points, grounds = [], []
            for (cx, cz), chunk in self.client.chunks.items():
                heights = numbers("f", chunk["heights"])
                for x, y, z in (f["position"] for f in self.client.features[cx, cz].values()):
                    i, j = min(int(x - cx * 32), 31), min(int(z - cz * 32), 31)
                    u, v = x - cx * 32 - i, z - cz * 32 - j
                    a, b, c, d = (heights[j * 33 + i + k] for k in (0, 1, 33, 34))
                    ground = a + (b - a) * u + (d - b) * v if u >= v else a + (c - a) * v + (d - c) * u
                    self.assertAlmostEqual(y, ground, delta=0.01)
                    points.append([x, z])
                    grounds.append(ground)
            self.assertGreater(len(points), 300)
            sampled = self.client.call("sample", points=points)
            for ground, height, normal in zip(grounds, sampled["heights"], sampled["normals"], strict=True):
                self.assertAlmostEqual(height, ground, delta=0.001)
                self.assertAlmostEqual(math.hypot(*normal), 1, delta=0.001)

    def test_counts_follow_the_chance(self):
        self.client.view(0, 0, 200, layers=["features"])
        tries = len(self.client.chunks) * 16 * 16
        self.assertAlmostEqual(len(self.client.ids("rock")), tries * 0.03, delta=4 * math.sqrt(tries * 0.03))

    def test_biome_map_agrees_with_the_chunks(self):
        blended = 0
        for cx in range(-4, 4):
            chunk = self.client.call("get_chunk", cx=cx, cz=1)
            grid = self.client.call("biome_map", origin=[cx * 32, 32], size=[33, 33], step=1, packed=True)
            for column in "heights", "biome_ids", "biome_weights":
                self.assertEqual(grid[column], chunk[column])
            ids, weights, packed = grid["biome_ids"], grid["biome_weights"], numbers("f", grid["packed"])
            for at in range(0, len(ids), 4):
                self.assertEqual(sum(weights[at : at + 4]), 255)
                self.assertAlmostEqual(packed[at], ids[at] + weights[at] / 255, delta=0.01)
                blended += weights[at + 1] > 0
        self.assertGreater(blended, 0)

    def test_a_junction_of_six_biomes_has_no_cliff(self):
        text = "terrain: {height: 100}\nclimate: {a: {wavelength: 150}, b: {wavelength: 170}}\nbiomes:\n"
        for i in range(6):
            a, b = 0.5 + 0.2 * math.cos(i * math.pi / 3), 0.5 + 0.2 * math.sin(i * math.pi / 3)
            text += f"  b{i}: {{climate: {{a: {a:.3f}, b: {b:.3f}}}, curve: {0.1 + i * 7 % 6 / 6:.2f}}}\n"
        self.write(text)
        client = self.serve("--db", self.world / "six.db").client()

        def row(x, z, count, step):
            return client.call("biome_map", origin=[x, z], size=[count, 1], step=step)

        ids = row(0, 0, 20000, 1)["biome_ids"]
        x = next(x for x in range(20000) if set(range(6)) <= set(ids[4 * x : 4 * x + 80]))
        steps = []
        for count in 2000, 20000:
            heights = numbers("f", row(x, 0, count, 20 / count)["heights"])
            steps.append(max(abs(a - b) for a, b in zip(heights, heights[1:])))
        self.assertGreater(steps[0], 7 * steps[1])

    def test_find_gives_the_nearest_first_and_stores_nothing(self):
        found = self.client.call("find", position=[5, 0, -9], radius=70)
        self.assertEqual(self.client.stat("chunks_pending") + self.count("chunks"), 0)
        self.client.view(5, -9, 110)
        stored = [self.client.holds(i) for i in self.client.ids("tree") + self.client.ids("rock")]
        ranked = sorted((math.hypot(f["position"][0] - 5, f["position"][2] + 9), f["id"]) for f in stored)
        wanted = [feature_id for distance, feature_id in ranked if distance <= 70]
        self.assertEqual(([f["id"] for f in found["features"]], found["more"]), (wanted, False))
        few = self.client.call("find", position=[5, 0, -9], radius=70, rule="rock", limit=3)
        rocks = [i for i in wanted if self.client.holds(i)["rule"] == "rock"]
        self.assertEqual(([f["id"] for f in few["features"]], few["more"]), (rocks[:3], True))

    def test_get_gives_what_exists_in_the_order_asked(self):
        self.client.view(0, 0, 40)
        first, second, gone = self.client.ids("rock")[:3]
        crate = self.client.edit(add(), remove(gone))["ids"][0]
        found = self.client.get(second, gone, "nonsense", crate, self.client.ids("grass")[0], first)
        self.assertEqual([f["id"] for f in found], [second, crate, first])
        self.assertEqual(found[0], {**self.client.holds(second), "private": {}})

    def test_an_empty_world_streams_and_takes_edits(self):
        self.write("seed: 1\n")
        client = self.serve("--db", self.world / "empty.db").client()
        client.view(16, 16, 1)
        self.assertNotIn("heights", client.chunks[0, 0])
        self.assertNotIn("heights", client.call("sample", points=[[0, 0]]))
        self.assertEqual(client.edit(add())["ids"], list(client.features[0, 0]))


class Zones(WorldTest):
    text = """\
terrain: {height: 0}
zones:
  camp:
    areas: [{scatter: {chance: 60%, site_size: 64, radius: [8, 12]}}]
    features: {tent: {asset: tent, chance: 30%, persist: false}}
  town:
    altitude: [50, 60]
    areas:
      - {box: {min: [0, 0], max: [9, 8]}}
      - {polygon: [[0, 0], [5, 0], [0, 5]]}
      - {circle: {center: [900, 0], radius: 3}}
"""

    def test_the_areas_are_where_their_features_stand(self):
        client = self.serve().client()
        areas = client.call("zones", center=[0, 0], radius=200)["areas"]
        self.assertCountEqual(
            [area for area in areas if area["zone"] == "town"],
            [
                {"zone": "town", "box": {"min": [0, 0], "max": [9, 8]}},
                {"zone": "town", "polygon": [[0, 0], [5, 0], [0, 5]]},
            ],
        )
        circles = [area["circle"] for area in areas if area["zone"] == "camp"]
        client.view(0, 0, 128)
        tents = [client.holds(tent)["position"][::2] for tent in client.ids("camp.tent")]
        self.assertGreater(len(tents), 50)
        for tent in tents:
            self.assertTrue(any(math.dist(tent, c["center"]) <= c["radius"] + 0.01 for c in circles), tent)
        self.fails("limit", "limit of 1024", client.call, "zones", center=[0, 0], radius=1025)
        rule = client.call("hello")["rules"]["camp.tent"]
        self.assertEqual(rule, {"kind": "prop", "surface": "floor", "persist": False, "visibility": "near"})
