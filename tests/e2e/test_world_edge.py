"""No feature is served from beyond the world's edge, where no request could name its place."""

import json

from harness import WorldTest, features_of, remove

EDGE = 10_000_000


class WorldEdge(WorldTest):
    text = """\
terrain: {height: 10}
rooms: {cellar: {floor_y: -20, pieces: {wall: wall, door: door, floor: floor}}}
collections: {pair: {group: [{asset: a, offset: [-9, 0, -9]}, {asset: b, offset: [9, 0, 9]}]}}
features:
  tree: {asset: tree, chance: 50%}
  pair: {collection: pair, chance: 20%, on_occupied: alongside}
  grass: {asset: grass, chance: 50%, persist: false, on_occupied: alongside}
"""

    def assert_up_to_the_edge(self, positions):
        farthest = max(max(abs(x), abs(z)) for x, _, z in positions)
        self.assertTrue(EDGE - 1 < farthest <= EDGE, farthest)

    def test_streams_queries_and_exports_end_at_it(self):
        client = self.serve().client()
        for corner in (EDGE, -EDGE):
            client.view(corner, corner, 40)
            streamed = [f for chunk in client.chunks.values() for f in features_of(chunk).values()]
            self.assertEqual({f["rule"] for f in streamed}, {"cellar", "tree", "pair", "grass"})
            self.assert_up_to_the_edge(f["position"] for f in streamed)
            found = client.call("find", position=[corner, 0, corner], radius=30)["features"]
            self.assert_up_to_the_edge(f["position"] for f in found)
            self.tool(
                "export", "--center", f"{corner},{corner}", "--radius", 40, "-o", self.world / "out.json"
            )
            self.assert_up_to_the_edge(
                f["position"] for f in json.loads((self.world / "out.json").read_text())
            )

    def test_rays_and_rooms_end_at_it(self):
        client = self.serve().client()
        for along, hits in ((-1, True), (0, True), (1, False)):
            ray = client.call("raycast", origin=[EDGE, 30, 1], direction=[along, -1, 0])
            self.assertEqual(ray["hit"], hits)
        rooms = client.call("rooms", center=[EDGE, 5], radius=20)["rooms"]
        self.assertLess(max(room["boxes"][0]["min"][0] for room in rooms), EDGE)

    def test_a_stored_row_beyond_it_is_in_no_view_has_no_id_and_still_verifies(self):
        stored = self.tool_json("pregen", "--center", f"{EDGE},{-EDGE}", "--radius", 10)["features"]
        self.tool("verify")
        positions = self.sql("SELECT x, y, z FROM features")
        self.assertLess(len(positions), stored)
        self.assert_up_to_the_edge(positions)
        client = self.serve().client()
        client.view(EDGE, -EDGE, 10)
        streamed = [f for chunk in client.chunks.values() for f in features_of(chunk).values()]
        self.assertEqual(len(positions), sum(f["rule"] != "grass" for f in streamed))
        for key in range(20):
            beyond = f"tree:{EDGE // 32}:{-EDGE // 32}:{key}"
            self.fails("not_found", beyond, client.edit, remove(beyond))
