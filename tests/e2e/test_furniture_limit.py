"""A world may ask each chunk for only so much furniture."""

from harness import ROOT, WorldTest

LIMIT = "over the limit of 500000"
PIECES = "pieces: {wall: w, door: d, floor: f, stairs: s}"
TOWER = "rooms: {it: {storeys: 30, room_types: {a: {}, b: {}}, %s}}\n" % PIECES
CUPS = "assets: {cup: {radius: 0.02, height: 0.1}, tray: {size: [0.5, 0.05, 0.5]}, bed: {size: [1, 1, 2]}}\n"


def features(*rules):
    return "features:\n" + "".join(f"  r{i}: {{target: it, {rule}}}\n" for i, rule in enumerate(rules))


class FurnitureLimit(WorldTest):
    def refused(self, text, rule):
        self.write(text)
        problems = self.tool("check", expect=1).stderr
        self.assertIn(LIMIT, problems)
        self.assertIn(f"features.{rule}", problems)

    def accepted(self, text):
        self.write(text)
        self.tool("check")

    def test_each_way_of_asking_is_counted_and_the_greediest_rule_is_named(self):
        for rules in (
            ["asset: bed, per_room: 1", "asset: speck, step: 0.1"],
            ["asset: cup, per_room: 900", "asset: speck, per_room: 1024"],
            ["asset: tray, step: 0.6", "asset: cup, on_top_of: tray, per_cell: 16"],
            ["asset: speck, surface: wall, placement: wall, step: 0.1", "asset: cup, per_room: 700"],
        ):
            with self.subTest(rules):
                self.refused(TOWER + CUPS + features(*rules), "r1")
                self.accepted(TOWER.replace("storeys: 30", "storeys: 1") + CUPS + features(*rules))

    def test_tall_buildings_and_layers_of_rooms_are_counted(self):
        specks = "asset: speck, step: 0.1"
        hall = "terrain: {height: 0}\nbuildings: {it: {chance: 1, width: 8, depth: 8, storeys: %d, %s}}\n"
        parts = PIECES.replace("}", ", roof: r, window: g}")
        self.accepted(hall % (2, parts) + "chunk_size: 64\n" + features(specks))
        self.refused(hall % (30, parts) + "chunk_size: 64\n" + features(specks), "r0")
        kinds = "rooms:\n" + "".join(f"  k{i}: {{floor_y: {10 * i}, {PIECES}}}\n" for i in range(9))
        targets = ", ".join(f"k{i}" for i in range(9))
        self.refused(kinds + f"features: {{r0: {{target: [{targets}], {specks}}}}}", "r0")

    def test_what_could_never_be_there_together_is_not_added_up(self):
        self.accepted(TOWER + CUPS + features("asset: bed, per_room: 1024", "asset: bed, per_room: 1024"))
        self.accepted(TOWER + features(*(f"asset: speck, per_room: 600, room: {kind}" for kind in "ab")))
        self.refused(TOWER + features(*["asset: speck, per_room: 600, room: a"] * 2), "r0")

    def test_rules_that_furnish_nothing_are_not_counted(self):
        self.accepted(TOWER + features(*["asset: speck, chance: 1, per_cell: 16"] * 8))

    def test_the_examples_are_far_within_it(self):
        rooms = (ROOT / "examples" / "rooms" / "world.yaml").read_text()
        self.accepted("chunk_size: 64\n" + rooms.replace("storeys: 3", "storeys: 30"))
        self.assertIn("per_room", rooms)
