"""The method `stand_in`. The shapes themselves are tested in tests/unit/server/stand_ins."""

import array

from harness import WorldTest


def rows(data, width):
    numbers = array.array("f", data)
    return list(zip(*[iter(numbers)] * width, strict=True))


def extent(data):
    return [round(max(axis) - min(axis), 3) for axis in zip(*rows(data, 3))]


class StandIns(WorldTest):
    text = """
terrain: {height: 0}
buildings:
  hall: {module: 3, storey_height: 4, wall_thickness: 0.25, chance: 1,
         pieces: {wall: wall, window: window, door: door, floor: floor, roof: roof}}
  barn: {module: 4, chance: 1, roof: {shape: gable, pitch: 45},
         pieces: {wall: wall, window: window, door: door, floor: floor, roof: roof}}
assets:
  desk: {size: [2, 0.8, 1]}
  vent: {size: [1, 0.5, 1]}
features:
  vent: {asset: vent, chance: 0%, target: hall, surface: ceiling}
  lamp: {asset: lamp, chance: 30%, target: hall, surface: ceiling, light: {range: 5, color: "#ff0000"}}
"""

    def test_it_has_three_details_of_four_columns(self):
        oak = self.serve().client().call("stand_in", asset="oak")
        counts = []
        for detail in oak.pop("lods"):
            widths = {"positions": 3, "colors": 3, "finishes": 2, "patterns": 4}
            (count,) = {len(rows(data, 3 * widths[name])) for name, data in detail.items()}
            counts.append(count)
        self.assertTrue(counts[0] > counts[1] > counts[2] == 20, counts)
        (trunk,) = oak.pop("solids")
        self.assertLess(extent(trunk)[0], 1)
        self.assertEqual(oak, {"bulb": [0, 0.5, 0], "halo": True, "ground_color": False, "variety": 0.3})

    def test_the_rule_gives_sizes_surface_and_colour(self):
        client = self.serve().client()
        for rule, size in ("hall", [3, 4, 0.25]), ("gone", [2, 3, 0.04]), (None, [2, 3, 0.04]):
            (solid,) = client.call("stand_in", asset="wall", kind="wall", rule=rule)["solids"]
            self.assertEqual(extent(solid), size)
        for rule, hangs, color in ("lamp", True, (1, 0, 0)), ("gone", False, (1, 1, 1)):
            lamp = client.call("stand_in", asset="lamp", kind="light", rule=rule)
            fine = lamp["lods"][0]
            corners = zip(rows(fine["colors"], 3), rows(fine["finishes"], 2))
            self.assertEqual({rgb for rgb, (glow, _) in corners if glow}, {color})
            self.assertEqual((lamp["bulb"][1] < 0, lamp["solids"] == []), (hangs, hangs))

    def test_a_solid_asset_has_its_size_and_a_roof_its_pitch(self):
        client = self.serve().client()
        for asset, rule, size, top in ("desk", None, [2, 0.8, 1], 0.8), ("vent", "vent", [1, 0.5, 1], 0):
            positions = client.call("stand_in", asset=asset, rule=rule)["lods"][0]["positions"]
            self.assertEqual(extent(positions), size)
            self.assertAlmostEqual(max(y for _, y, _ in rows(positions, 3)), top, 5)
        (gable,) = client.call("stand_in", asset="wall_gable", kind="gable", rule="barn")["solids"]
        self.assertEqual([round(metres, 2) for metres in extent(gable)], [2, 2, 0.04])

    def test_bad_params_are_named(self):
        client = self.serve().client()
        for asset in None, "", "a\nb", "x" * 256, 7:
            self.fails("invalid", "asset", client.call, "stand_in", asset=asset)
        self.fails("invalid", "kind", client.call, "stand_in", asset="oak", kind="tree")
        self.fails("invalid", "rule", client.call, "stand_in", asset="oak", rule=7)
        self.assertTrue(client.call("stand_in", asset="x" * 255, kind="roof")["solids"])
