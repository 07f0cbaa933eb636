"""The commands and the daemon on a world with erosion and rivers."""

from harness import add
from test_keep_edited import HUTS, Keeping, heights

SMOOTH = (
    """\
seed: 5
terrain:
  height: 400
  noise: {wavelength: 1500, octaves: 4}
  sea_level: 60
features:
  pine: {asset: pine, chance: 10%}
"""
    + HUTS
)
CARVED = SMOOTH.replace("features:", "  erosion: {}\n  rivers: {}\nfeatures:")
EVERYTHING = "SELECT * FROM features ORDER BY id"


class Carved(Keeping):
    text = CARVED

    def test_pregen_stores_the_same_with_any_cache_and_it_verifies(self):
        self.tool("pregen", "--center", "0,0", "--radius", 300, "--workers", 1)
        other = self.world / "other.db"
        tiny = "--limit", "region_cache_mb=0", "--db", other
        self.tool("pregen", "--center", "0,0", "--radius", 300, "--workers", 3, *tiny)
        self.assertGreater(self.count("features"), 1000)
        self.assertEqual(self.sql(EVERYTHING, db=other), self.sql(EVERYTHING))
        self.assert_verifies(older=0)

    def test_the_cache_keeps_to_its_limit_and_shows_in_stats(self):
        client = self.serve("--limit", "region_cache_mb=4").client()
        first = self.ground(client, [[0, 0]])
        self.assertGreater(client.stat("cache_regions"), 0)
        self.assertEqual(client.stat("regions_dropped"), 0)
        for i in range(1, 12):
            client.edit(add(x=i * 100_000, z=0))
        stats = client.call("stats")
        self.assertLessEqual(stats["region_cache_bytes"], 4 << 20)
        self.assertGreater(stats["regions_dropped"], 0)
        self.assertEqual(stats["regions_generated"] - stats["regions_dropped"], stats["cache_regions"])
        self.assertEqual(self.ground(client, [[0, 0]]), first)

    def test_a_base_keeps_its_ground_as_erosion_comes_and_changes(self):
        self.write(SMOOTH)
        daemon = self.serve()
        client = daemon.client()
        points = self.build(client)
        before = self.ground(client, points)
        daemon.stop()

        self.write(CARVED)
        self.assertIn("terrain.erosion", self.refused_to_serve())
        fresh = self.serve("--db", self.world / "fresh.db").client()
        self.assertGreater(max(abs(new - old) for new, old in zip(self.ground(fresh, points), before)), 1)
        kept = self.tool_json("apply", "--keep-edited")["kept"]
        self.assertGreaterEqual(kept, 4)
        self.assert_verifies(older=kept)
        client = self.serve().client()
        self.assert_close(self.ground(client, points), before)
        far = heights(client, 800, 0, 64)
        self.assertEqual(far, heights(fresh, 800, 0, 64))

        # Nothing that was cached under one definition is served under the next.
        self.reload(client, CARVED.replace("erosion: {}", "erosion: {strength: 2}"), keep_edited=True)
        self.assert_close(self.ground(client, points), before)
        stronger = self.serve("--db", self.world / "stronger.db").client()
        self.assertEqual(heights(client, 800, 0, 64), heights(stronger, 800, 0, 64))
        self.assertNotEqual(heights(client, 800, 0, 64), far)
