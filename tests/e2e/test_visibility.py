"""The key `visibility`, as world files give it and as `hello` reports it."""

from harness import WorldTest

RULES = """\
seed: 7
terrain: {height: 40, noise: {wavelength: 200, octaves: 4}}
tables: [more.csv]
buildings:
  hut: {chance: 50%, doors: 0, windows: {chance: 0%}, pieces: {wall: w, floor: f, roof: r}, visibility: far}
features:
  tree: {asset: tree, chance: 5%, visibility: far}
  rock: {asset: rock, chance: 5%}
  grass: {asset: grass, chance: 10%, persist: false}
  cloud: {asset: cloud, chance: 1%, persist: false, visibility: normal}
"""
TABLE = "name,asset,chance,visibility\nchest,chest,2%,editors\nstump,stump,2%,\n"


class Visibility(WorldTest):
    text = RULES

    def setUp(self):
        super().setUp()
        (self.world / "more.csv").write_text(TABLE)

    def visibilities(self, client):
        return {name: rule["visibility"] for name, rule in client.call("hello", protocol=1)["rules"].items()}

    def test_hello_gives_each_rules_even_after_it_is_deleted(self):
        expected = dict(
            hut="far",
            tree="far",
            rock="normal",
            grass="near",
            cloud="normal",
            chest="editors",
            stump="normal",
        )
        daemon = self.serve()
        client = daemon.client()
        self.assertEqual(self.visibilities(client), expected)
        client.view(0, 0, 40)
        daemon.stop()
        self.write(RULES.replace("tables: [more.csv]\n", ""))
        self.assertEqual(self.visibilities(self.serve().client()), expected)

    def test_it_changes_nothing_that_is_stored(self):
        self.tool("pregen", "--center", "0,0", "--radius", 100)
        query = "SELECT * FROM features"
        before = self.sql(query)
        self.write(
            RULES.replace(", visibility: far", "").replace("rock, chance", "rock, visibility: near, chance")
        )
        self.serve().stop()
        self.assertEqual(self.tool_json("verify")["older"], 0)
        self.db.unlink()
        self.tool("pregen", "--center", "0,0", "--radius", 100)
        self.assertEqual(sorted(self.sql(query)), sorted(before))
        self.assertGreater(len(before), 500)

    def test_a_building_is_normal_or_far(self):
        self.write(RULES.replace("r}, visibility: far", "r}, visibility: editors"))
        self.assertIn("buildings.hut.visibility", self.tool("check", expect=1).stderr)
