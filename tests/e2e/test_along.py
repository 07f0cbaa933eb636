"""Rules that follow paths and fill plots, as a daemon serves them."""

import re
import shutil

from harness import ROOT, WorldTest
from pages import blocks_by_heading

LAND = """\
terrain: {height: 10}
prefabs: {shrine: {members: [{asset: idol, light: {}}]}}
places: {altar: {at: [22, 22], radius: 6, prefab: shrine}}
paths: {lane: {through: [[-40, 8], [70, 8]], width: 3}}
zones: {holy: {areas: [{place: altar, radius: 8}]}}
"""

RULES = """\
features:
  lamp: {asset: lamp, along: [lane, holy], step: 7.5, beside: 2.5, side: left, rotation: across}
  rail: {asset: rail, along: lane, step: 2, join: true}
  leek: {asset: leek, target: altar, step: 1, row_step: 1.5, rotation: along}
  weed: {asset: weed, chance: 50%, near: {lane: [2, 6]}, avoid: {altar: 9}}
"""

TABLE = """\
Name;Asset;Along;Step;Beside;Side;Rotation;Join;Target;Row step;Chance;Near lane;Avoid
lamp;lamp;lane, holy;7,5;2,5;Left;Across;;;;;;
rail;rail;lane;2;;;;WAHR;;;;;
leek;leek;;1;;;Along;;altar;1,5;;;
weed;weed;;;;;;;;;50 %;2..6;altar: 9
"""


class Along(WorldTest):
    text = LAND + RULES

    def chunk(self):
        daemon = self.serve("--workers", 1)
        chunk = daemon.client().call("get_chunk", cx=0, cz=0)
        daemon.stop()
        for path in self.world.glob("world.db*"):
            path.unlink()
        return chunk

    def test_a_table_gives_the_bytes_of_yaml(self):
        expected = self.chunk()
        self.assertEqual(
            {batch["rule"] for batch in expected["batches"]}, {"lamp", "rail", "leek", "weed", "altar"}
        )
        self.write(LAND + "tables: [props.csv]\n")
        (self.world / "props.csv").write_text(TABLE)
        self.assertTrue(self.chunk() == expected)

    def test_each_rule_of_each_world_in_the_manual_places_something(self):
        shutil.copy(ROOT / "examples" / "cave" / "grotto.glb", self.world)
        worlds = list(blocks_by_heading("along.md", "yaml"))
        self.assertGreater(len(worlds), 4)
        for (_, heading), text in worlds:
            with self.subTest(heading):
                self.write(text)
                daemon = self.serve("--workers", 1)
                client = daemon.client()
                client.view(0, 0, 120)
                found = {f["asset"] for held in client.features.values() for f in held.values()}
                self.assertEqual(set(re.findall(r"asset: (\w+)", text)) - found, set())
                daemon.stop()
                for path in self.world.glob("world.db*"):
                    path.unlink()
