"""`locate`, as a method and as a command, against what other methods find the slow way."""

import math

from harness import TOKENS, WorldTest

KIT = "pieces: {wall: w, window: o, door: d, floor: f, roof: r}"
WORLD = f"""\
seed: 4
fields: {{east: "smoothstep(4900, 5100, x)"}}
terrain: {{height: 30, noise: {{wavelength: 2000, octaves: 2}}}}
climate: {{dryness: {{source: east}}, cold: {{source: 0 * x}}}}
biomes:
  meadow: {{climate: {{dryness: 0}}}}
  desert: {{climate: {{dryness: 1}}}}
  dirt: {{climate: painted}}
  glacier: {{climate: {{cold: 1}}}}
buildings:
  hut: {{chance: 20%, site_size: 60, biomes: [meadow], {KIT}}}
  inn: {{chance: 5%, site_size: 90, biomes: [desert], {KIT}}}
  chapel: {{{KIT}}}
  tower: {{{KIT}}}
  cloud_castle: {{chance: 100%, altitude: [900, 1000], {KIT}}}
places:
  spawn: {{at: [40, -25]}}
  keep: {{at: [400, -300], yaw: 30, building: tower}}
  altar: {{count: 3, distance: [1000, 3000], apart: 800}}
  oasis: {{site_size: 700, biomes: [desert], settlement: hamlet}}
paths:
  lane: {{through: [[-300, 640], [300, 640]], width: 8, biome: dirt}}
settlements:
  hamlet: {{radius: 70, buildings: {{chapel: {{count: 1}}, hut: {{weight: 1}}}}}}
"""


def locate(client, x=0, z=0, **params):
    return client.call("locate", **params, **{"from": [x, z]})


def flat(found):
    return found["position"][::2]


class Locate(WorldTest):
    text = WORLD

    def setUp(self):
        super().setUp()
        self.client = self.serve().client()

    def found(self, *start, **params):
        found = locate(self.client, *start, **params)["found"]
        for one in found:
            self.assertAlmostEqual(one["distance"], math.dist(flat(one), start or (0, 0)))
        self.assertEqual(found, sorted(found, key=lambda one: one["distance"]))
        return found

    def test_buildings_are_those_that_stand_there_nearest_first(self):
        huts = self.found(-900, 70, structure="hut", count=1000, max_distance=200)
        doors = self.client.call("find", position=[-900, 0, 70], radius=230, kind="door")["features"]
        for door in doors:
            within = [hut for hut in huts if math.dist(flat(hut), flat(door)) <= hut["radius"]]
            self.assertTrue(len(within) == 1 or math.dist(flat(door), (-900, 70)) > 185, door)
        self.assertGreater(len(huts), 3)
        for hut in huts:
            floors = [p for p in self.client.call("building", id=hut["id"])["pieces"] if p["kind"] == "floor"]
            self.assertLess(max(math.dist(flat(p), flat(hut)) for p in floors), hut["radius"])
            self.assertEqual(min(p["position"][1] for p in floors), hut["position"][1])
        self.assertEqual(self.found(-900, 70, structure="hut", count=3), huts[:3])

    def test_a_far_building_costs_no_chunk(self):
        (inn,) = self.found(structure="inn")
        self.assertTrue(4900 < inn["position"][0] < 5500, inn)
        self.assertEqual(self.found(structure="inn", max_distance=inn["distance"] - 0.01), [])
        self.assertEqual((self.client.stat("chunks_generated"), self.client.stat("chunks_stored")), (0, 0))

    def test_buildings_of_places_and_settlements_are_found(self):
        (tower,) = self.found(structure="tower", count=2)
        self.assertEqual([round(n, 2) for n in flat(tower) + tower["direction"]], [400, -300, 0.5, 0.87])
        oases = self.found(place="oasis", count=8)
        for chapel in self.found(structure="chapel", count=3):
            (oasis,) = [one for one in oases if math.dist(flat(one), flat(chapel)) < one["radius"]]
            oases.remove(oasis)
            self.assertEqual(self.client.call("building", id=chapel["id"])["style"], "chapel")

    def test_places_of_several_names_are_merged(self):
        altars = self.found(place="altar", count=10)
        self.assertEqual(len(altars), 3)
        mixed = self.found(place=["oasis", "altar", "keep", "altar"], count=5)
        self.assertEqual([one["name"] for one in mixed], ["keep", "altar", "altar", "altar", "oasis"])
        self.assertEqual(mixed[1:4], altars)

    def test_a_biome_is_where_sample_says_it_is(self):
        for name, least, most in ("meadow", 0, 0), ("desert", 5000, 5150), ("dirt", 640, 640):
            (point,) = self.found(biome=name)
            self.assertTrue(least <= point["distance"] <= most, point)
            there = self.client.call("sample", points=[point["position"]])
            self.assertGreater(there["biomes"][0][name], 0.89)
            self.assertAlmostEqual(there["heights"][0], point["position"][1], 3)

    def test_a_point_that_a_road_has_painted_over_is_passed_by(self):
        (point,) = self.found(0, 640, biome="meadow")
        self.assertEqual([abs(n) for n in (point["position"][0], point["position"][2] - 640)], [0, 32])

    def test_it_says_how_far_it_has_looked(self):
        self.assertEqual(
            locate(self.client, biome="glacier", max_distance=900), {"found": [], "searched": 900}
        )
        hopeless = locate(self.client, structure="cloud_castle", max_distance=1e300)
        self.assertTrue(hopeless["found"] == [] and 1000 < hopeless["searched"] < 20000, hopeless)
        edge = self.found(1e7, -1e7, biome="desert", count=3)
        self.assertTrue(len(edge) == 3 and all(max(map(abs, flat(one))) <= 1e7 for one in edge), edge)

    def test_mistakes_are_named(self):
        for code, words, params in [
            ("invalid", "one of place, structure and biome", {}),
            ("invalid", "one of place, structure and biome", {"place": "keep", "biome": "desert"}),
            ("invalid", "at least one name", {"place": []}),
            ("invalid", "count", {"place": "keep", "count": 0}),
            ("invalid", "max_distance", {"place": "keep", "max_distance": -1}),
            ("limit", "1001 is over the limit of 1000", {"place": "keep", "count": 1001}),
            ("not_found", 'did you mean "altar"', {"place": ["keep", "alter"]}),
            ("not_found", '"hut" is a structure, not a place', {"place": "hut"}),
            ("not_found", 'locate the place "oasis"', {"structure": "hamlet"}),
        ]:
            self.fails(code, words, locate, self.client, **params)

    def test_the_command_agrees_and_starts_at_the_spawn(self):
        expected = locate(self.client, 40, -25, place=["altar", "keep"], count=3)
        self.assertEqual(
            self.tool_json("locate", "--place", "altar", "--place", "keep", "--count", 3), expected
        )
        lines = self.tool("locate", "--place", "keep", "--from", "400,0", "--count", 2).stdout.splitlines()
        self.assertRegex(lines[0], r"^keep at 400.0,-300.0 \(y .*\), 300 m away$")
        self.assertEqual(lines[1], "no more within 20000 m of 400.0,0.0")
        self.assertIn("give one of --place", self.tool("locate", expect=2).stderr)
        self.assertIn("no biome is named", self.tool("locate", "--biome", "moon", expect=1).stderr)


class Limits(WorldTest):
    text = WORLD

    def test_recurring_places_count_as_regions(self):
        client = self.serve("--limit", "query_regions=9", "--limit", "locate_count=2").client()
        self.fails("limit", "squares of 1000 m", client.call, "paths", center=[0, 0], radius=2000)
        self.fails("limit", "over the limit of 2", locate, client, place="keep", count=3)
        result = locate(client, structure="cloud_castle")
        self.assertTrue(result["found"] == [] and 900 <= result["searched"] < 2000, result)

    def test_points_far_apart_cost_only_their_own_regions(self):
        client = self.serve().client()
        x, _, z = locate(client, structure="chapel")["found"][0]["position"]
        x, z = round(x), round(z)
        before = client.stat("regions_generated")
        sparse = client.call("biome_map", origin=[x - 1e5, z - 1e5], size=[3, 3], step=1e5)
        self.assertLess(client.stat("regions_generated") - before, 1000)
        alone = client.call("biome_map", origin=[x, z], size=[1, 1], step=1)
        self.assertEqual(sparse["heights"][16:20], alone["heights"])


class Spawn(WorldTest):
    text = WORLD

    def test_everyone_learns_the_spawn_and_only_editors_the_places(self):
        daemon = self.serve(*self.tokens())
        viewer, editor = (daemon.client().call("hello", token=TOKENS[role]) for role in ("viewer", "editor"))
        self.assertEqual((viewer["places"], editor["places"]), ([], ["altar", "keep", "oasis", "spawn"]))
        admin = daemon.client(TOKENS["admin"])
        self.assertEqual(viewer["spawn"], locate(admin, place="spawn")["found"][0]["position"])
        self.write(WORLD.replace("at: [40, -25]", "at: [-70, 5]"))
        admin.call("reload")
        self.assertEqual(admin.call("hello", token=TOKENS["admin"])["spawn"][::2], [-70, 5])

    def test_commands_start_there(self):
        watched = self.run_program(
            "worldgen-client", "watch", "--connect", (daemon := self.serve()).address, "--radius", 0, "--once"
        )
        self.assertRegex(watched.stdout, "^chunk 1,-1 ")
        daemon.stop()
        self.assertEqual(self.tool_json("pregen", "--radius", 0)["skipped"], 1)
        self.assertEqual(
            self.tool_json("export", "--radius", 2, "-o", self.world / "h.raw")["origin"], [38, -27]
        )
        drawn = self.tool_json("map", "--radius", 5, "--size", 16, "-o", self.world / "m.png")
        self.assertEqual([place["name"] for place in drawn["places"]], ["spawn"])
