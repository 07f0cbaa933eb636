"""Keys that lie among those of the ground, but move none: they change as any rule does."""

import shutil

from harness import ROOT, WorldTest, features_of

# One cottage fills each site, and so stands in four chunks.
VILLAGE = """\
seed: 3
chunk_size: 16
terrain: {height: 30, sea_level: 1}
buildings:
  cottage:
    chance: 100%
    site_size: 32
    module: 1.5
    width: [12, 13]
    depth: [12, 13]
    storeys: 2
    pieces: {wall: [plain, timbered], window: pane, door: oak, floor: boards, roof: slates, stairs: spiral}
rooms:
  cellar: {floor_y: -20, pieces: {wall: brick, door: hatch, floor: flags, ceiling: vault}}
features:
  sconce: {asset: sconce, chance: 20%, target: cottage, surface: wall}
"""
SITE = [(0, 0), (0, 1), (1, 0), (1, 1)]
FROZEN = ROOT / "tests" / "fixtures" / "format-1"


def but_assets(chunk):
    return {key: {**feature, "asset": None} for key, feature in chunk.items()}


def assets(chunk, rule, kind):
    return {f["asset"] for f in chunk.values() if (f["rule"], f["kind"]) == (rule, kind)}


class Stored(WorldTest):
    def visit(self, *chunks):
        daemon = self.serve()
        client = daemon.client()
        found = [features_of(client.call("get_chunk", cx=cx, cz=cz), 16) for cx, cz in chunks]
        daemon.stop()
        return found

    def verified(self):
        """How many chunks were compared, and how many were made under other rules."""
        report = self.tool_json("verify")
        self.assertEqual(report["differing"], 0)
        return report["chunks"] - report["older"], report["older"]

    def replace(self, old, new):
        text = (self.world / "world.yaml").read_text()
        self.assertIn(old, text)
        (self.world / "world.yaml").write_text(text.replace(old, new))


class Pieces(Stored):
    text = VILLAGE

    def test_a_renamed_asset_is_in_new_chunks_and_after_apply_in_all(self):
        self.visit(SITE[0])
        self.replace("boards", "tiles")
        self.replace("flags", "earth")
        self.assertEqual(self.verified(), (0, 1))
        old, new = self.visit(*SITE[:2])
        self.assertEqual([assets(c, "cottage", "floor") for c in (old, new)], [{"boards"}, {"tiles"}])
        self.assertEqual([assets(c, "cellar", "floor") for c in (old, new)], [{"flags"}, {"earth"}])
        self.assertEqual(self.verified(), (1, 1))

        report = self.tool_json("apply")
        self.assertFalse(report["ground_changed"])
        floors = sum(f["asset"] == "boards" for f in old.values())
        self.assertEqual(report["rules"]["cottage"], {"added": 0, "moved": floors, "removed": 0})
        self.assertEqual(self.verified(), (2, 0))
        self.assertEqual(assets(self.visit(SITE[0])[0], "cottage", "floor"), {"tiles"})

    def test_a_building_in_stored_and_new_chunks_stays_whole(self):
        whole = self.visit(*SITE)
        self.assertTrue(all(assets(chunk, "cottage", "wall") for chunk in whole))
        for walls in "daub", "[timbered, plain]", "[plain, {asset: timbered, weight: 9}]", "[a, b, pane]":
            with self.subTest(walls):
                for file in self.world.glob("world.db*"):
                    file.unlink()
                self.write(VILLAGE)
                self.visit(SITE[0], SITE[3])
                self.replace("[plain, timbered]", walls)
                mixed = self.visit(*SITE)
                self.assertEqual([now == then for now, then in zip(mixed, whole)], [True, False, False, True])
                self.assertEqual(list(map(but_assets, mixed)), list(map(but_assets, whole)))
                self.assertEqual(self.verified(), (2, 2))

    def test_a_new_rule_fills_a_stored_chunk_and_doubles_no_renamed_piece(self):
        (before,) = self.visit(SITE[0])
        self.write(VILLAGE.replace("boards", "tiles") + "  rug: {asset: rug, chance: 30%, target: cottage}\n")
        (after,) = self.visit(SITE[0])
        self.assertEqual(assets(after, "rug", "prop"), {"rug"})
        self.assertEqual({key: f for key, f in after.items() if f["rule"] != "rug"}, before)

    def test_a_class_that_comes_or_goes_is_refused_since_half_a_building_would_lack_it(self):
        self.visit(SITE[0])
        self.replace("stairs: spiral", "corner: post")
        refusal = self.refused_to_serve()
        self.assertIn("buildings.cottage.pieces.corner is new\n", refusal)
        self.assertIn("buildings.cottage.pieces.stairs is gone\n", refusal)


class SeaLevel(Stored):
    def test_it_is_ground_while_a_style_stays_above_it(self):
        self.write(VILLAGE)
        self.visit(SITE[0])
        self.replace("sea_level: 1", "sea_level: 2")
        self.assertIn("terrain.sea_level was 1, and is now 2", self.refused_to_serve())

    def test_it_is_a_rule_if_every_style_has_an_altitude(self):
        self.write(VILLAGE.replace("storeys: 2", "altitude: [0, 99]"))
        self.visit(SITE[0])
        self.replace("sea_level: 1", "sea_level: 2")
        self.visit(SITE[1])
        self.assertEqual(self.verified(), (1, 1))

    def test_a_risen_sea_drowns_stored_trees_only_at_apply(self):
        self.write("chunk_size: 16\nterrain: {height: 9}\nfeatures: {tree: {asset: tree, chance: 50%}}\n")
        (wood,) = self.visit(SITE[0])
        self.assertTrue(wood)
        self.replace("height: 9", "height: 9, sea_level: 10")
        self.assertEqual(self.visit(*SITE[:2]), [wood, {}])
        self.assertEqual(self.verified(), (1, 1))
        self.assertEqual(self.tool_json("apply")["rules"]["tree"]["removed"], len(wood))


class Release1(Stored):
    """Its database records every piece's asset as ground."""

    CHUNKS = 13

    def setUp(self):
        super().setUp()
        shutil.copytree(FROZEN / "world", self.world, dirs_exist_ok=True)
        shutil.copy(FROZEN / "stored.sqlite", self.db)
        # With this rule, the world file is the one that its chunks were made under.
        self.replace("\nfeatures:\n", "\nfeatures:\n  gone: {asset: ruin, chance: 2%}\n")

    def test_its_chunks_are_compared_before_and_after_it_is_served(self):
        self.assertEqual(self.verified(), (self.CHUNKS, 0))
        self.assertFalse(self.tool_json("apply", "--dry-run")["ground_changed"])
        for more in 1, 2:
            self.visit((50, more))
            self.assertEqual(self.verified(), (self.CHUNKS + more, 0))

    def test_it_accepts_a_rename_at_its_first_start(self):
        stored = self.stored()
        self.replace("floor: f,", "floor: tiles,")
        self.assertEqual(self.verified(), (0, self.CHUNKS))
        self.visit((50, 0))
        self.assertEqual(self.verified(), (1, self.CHUNKS))
        self.assertLessEqual(stored.items(), self.stored().items())
        self.replace("floor: tiles,", "floor: f,")
        self.assertEqual(self.verified(), (self.CHUNKS, 1))

    def test_a_rename_can_be_applied_first(self):
        self.replace("floor: f,", "floor: tiles,")
        report = self.tool_json("apply")
        self.assertFalse(report["ground_changed"])
        self.assertGreater(report["rules"]["hut"]["moved"], 0)
        self.visit()
        self.assertEqual(self.verified(), (self.CHUNKS, 0))

    def test_it_still_refuses_a_class_that_is_gone(self):
        self.replace(" corner: k,", "")
        self.assertIn("buildings.hut.pieces.corner is gone", self.refused_to_serve())
