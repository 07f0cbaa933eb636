"""Distant land: `far_radius`, `horizon`, and the tiles that they bring."""

import json
import re
import time

from harness import (
    TOKENS,
    LOWLANDS,
    MEADOWS,
    WorldTest,
    add,
    bulky,
    disc,
    distance_to,
    eventually,
    remove,
    restore,
    update,
)
from horizon import Gazer, chunks_of, dropped_in, far_features_of, heights_of, tiles_in
from players import PlayerTest, sign

FAR = MEADOWS.replace("tree: {", "tree: {visibility: far, ")
SIGHT = {"far_radius": 300, "horizon": 2000}
OUTSIDE = {"wall", "window", "door", "roof", "corner", "parapet", "ridge", "eave", "eave_corner"}
OUTSIDE |= {"roof_slope", "roof_hip", "roof_valley", "gable", "gable_left", "gable_right"}


def of_rule(features, *rules):
    return {i: f for i, f in features.items() if f["rule"] in rules}


class TileTest(WorldTest):
    text = FAR

    def gaze(self, *options, **sight):
        self.daemon = self.serve(*options)
        client = Gazer(self.daemon)
        client.view(0, 0, 50, **(sight or SIGHT))
        return client

    def far_tree(self, client):
        """One that only a tile shows."""
        trees = of_rule(client.seen(), "tree").values()
        return min(trees, key=lambda f: abs(f["position"][0] - 200) + abs(f["position"][2] - 100))


class Contents(TileTest):
    @bulky
    def test_the_demo_s_trees_and_houses_are_exactly_those_of_its_chunks(self):
        self.write(LOWLANDS)
        client = self.gaze(far_radius=360, horizon=360)
        rules = [name for name, rule in client.hello["rules"].items() if rule["visibility"] == "far"]
        self.assertLess({"oak", "pine", "cottage"}, set(rules))
        from_afar = of_rule(client.seen(), *rules)
        near = self.daemon.client()
        near.view(0, 0, 620, layers=["features"])
        expected, within = {}, set()
        for at, held in near.features.items():
            far = {
                i: f
                for i, f in of_rule(held, *rules).items()
                if at in client.chunks or f["kind"] in OUTSIDE | {"prop"}
            }
            expected.update(far)
            within.update(far if distance_to(at, 0, 0) <= 360 else ())
        self.assertEqual(from_afar, {i: expected[i] for i in from_afar})
        self.assertLessEqual(within, from_afar.keys())
        kinds = {f["kind"] for tile in client.tiles.values() for f in far_features_of(tile).values()}
        self.assertLess({"prop", "wall", "roof_slope"}, kinds)
        self.assertLessEqual(kinds, OUTSIDE | {"prop"})
        self.assertGreater(len(within), 1000)

    def test_a_sample_is_the_chunk_s_at_that_point(self):
        for text in LOWLANDS, FAR + "chunk_size: 30\ncell_size: 3\nsample_size: 1.2\n":
            self.write(text)
            self.db.unlink(missing_ok=True)
            client = self.gaze()
            quads = round(client.hello["chunk_size"] / client.hello["sample_size"])
            dice = self.random()
            for (level, tx, tz), tile in client.tiles.items():
                column, row = dice.randrange(quads + 1), dice.randrange(quads + 1)
                (cx, i), (cz, j) = (
                    divmod((t * quads + n) << level, quads) for t, n in ((tx, column), (tz, row))
                )
                chunk = client.call("get_chunk", cx=cx, cz=cz, layers=["terrain", "biomes"])
                here, there = 4 * (row * (quads + 1) + column), 4 * (j * (quads + 1) + i)
                for key in "heights", "biome_ids", "biome_weights":
                    self.assertEqual(tile[key][here : here + 4], chunk[key][there : there + 4])
            self.assertGreater(len({level for level, _, _ in client.tiles}), 3)
            self.daemon.stop()

    def test_seeing_from_afar_stores_nothing(self):
        client = self.gaze()
        held = len(client.chunks)
        self.assertGreater(len(of_rule(client.seen(), "tree")), 1000)
        self.daemon.stop()
        self.assertEqual(self.count("chunks"), held)

    def test_stored_chunks_come_from_the_database_and_new_rules_run_in_them(self):
        self.tool("pregen", "--center", "200,100", "--radius", 40)
        stored = {i for i, row in self.stored().items() if row[1] == "tree"}
        homes = set(self.sql("SELECT cx, cz FROM chunks"))
        self.write(
            FAR.replace("10%, biomes", "0%, biomes") + "  mast: {asset: mast, chance: 2%, visibility: far}\n"
        )
        seen = self.gaze().seen()
        self.assertTrue(stored and of_rule(seen, "tree").keys() == stored)
        self.assertTrue(
            homes & {(f["position"][0] // 32, f["position"][2] // 32) for f in of_rule(seen, "mast").values()}
        )

    def test_decoration_may_be_far(self):
        self.write(MEADOWS.replace("grass: {", "grass: {visibility: far, "))
        client = self.gaze(far_radius=150)
        grass = of_rule(client.snapshot((3, 1)), "grass")
        self.assertTrue(grass and grass.items() <= client.seen().items())

    def test_compressed_tiles_are_the_same(self):
        plain = self.gaze()
        small = Gazer(self.daemon, compression=["zstd-planes"])
        events = small.view(0, 0, 50, **SIGHT)
        self.assertEqual(small.tiles, plain.tiles)
        self.assertFalse([body for name, body in events if name == "tile" and "heights" in body])

    def test_layers_and_worlds_without_ground(self):
        client = self.gaze(layers=["biomes"], **SIGHT)
        self.assertTrue(
            all("heights" not in t and t["biome_ids"] and not t["batches"] for t in client.tiles.values())
        )
        client.view(0, 0, 50, layers=["features"])
        self.assertTrue(all("biome_ids" not in tile for tile in client.tiles.values()))
        self.assertLess(max(distance_to(at[1:], 0, 0, 32 << at[0]) for at in client.tiles), 340)
        self.write("seed: 1\n")
        client.call("reload")
        client.view(0, 0, 50, layers=["terrain", "biomes"])
        self.assertEqual(client.uncovered(0, 0, 2000), [])


class Streaming(TileTest):
    def test_none_come_unless_asked_for_and_each_radius_follows_radius_until_given(self):
        client = self.gaze(far_radius=50)
        self.assertEqual({name for name, _ in client.events}, {"chunk", "ready"})
        client.view(0, 0, 50, horizon=400)
        self.assertTrue(client.tiles and not any(tile["batches"] for tile in client.tiles.values()))
        client.view(0, 0, 10)
        self.assertTrue(any(tile["batches"] for tile in client.tiles.values()))
        client.view(0, 0, 10, far_radius=0, horizon=0)
        self.assertEqual(client.tiles, {})

    def test_they_come_nearest_first_and_do_not_overlap(self):
        client = self.gaze()
        distances = [distance_to(at[1:], 0, 0, 32 << at[0]) for at in tiles_in(client.events)]
        self.assertEqual(distances, sorted(distances))
        self.assertEqual(client.events[-1][0], "ready")
        squares = [chunk for at in client.tiles for chunk in chunks_of(at)]
        self.assertEqual(len(squares), len(set(squares)))
        self.assertLessEqual(disc(0, 0, 2000), {*squares, *client.chunks})

    def test_walking_changes_only_rims_and_never_bares_the_ground(self):
        client = self.gaze()
        held, sent = len(client.tiles), 0
        dropping = client.on_drop_tiles

        def drop(tiles):
            dropping(tiles)
            self.assertEqual(client.uncovered(x, x / 3, 2000), [])

        client.on_drop_tiles = drop
        for x in range(10, 400, 10):
            events = client.view(x, x / 3, 50)
            self.assertLess(len(tiles_in(events)), held / 3)
            self.assertEqual(client.uncovered(x, x / 3, 2000), [])
            sent += len(tiles_in(events))
        self.assertTrue(0 < sent < 2 * held and len(client.tiles) < 1.2 * held)

    def test_pacing_across_any_boundary_sends_nothing(self):
        client = self.gaze()
        for start in range(0, 260, 13):
            client.view(start, 0, 50)
            client.view(start + 30, 0, 50)
            client.view(start, 0, 50)
            for x in start + 30, start:
                events = client.view(x, 0, 50)
                self.assertEqual(tiles_in(events) + dropped_in(events), [])

    def test_several_viewers_each_see_all_of_theirs(self):
        client = self.gaze()
        alone = of_rule(client.seen(), "tree")
        client.view(250, 100, 20, viewer=1, horizon=900)
        client.view(-3000, 0, 0, viewer=2, far_radius=100, horizon=500)
        for x, z, horizon in (0, 0, 2000), (250, 100, 900), (-3000, 0, 500):
            self.assertEqual(client.uncovered(x, z, horizon), [])
        self.assertLessEqual(alone.items(), client.seen().items())
        client.call("unview", viewer=0)
        self.assertEqual(client.uncovered(250, 100, 900), [])
        client.call("unview", viewer=2)
        client.wait_until(lambda: not any(tile["batches"] for tile in client.tiles.values()))
        client.call("unview", viewer=1)
        self.assertEqual(client.tiles, {})

    def test_they_are_made_once_for_all_and_count_against_the_cache(self):
        first = self.gaze()
        second = Gazer(self.daemon)
        second.view(0, 0, 50, **SIGHT)
        stats = first.call("stats")
        self.assertEqual(second.tiles, first.tiles)
        self.assertEqual(
            [stats[f"tiles_{what}"] for what in ("generated", "sent")],
            [len(first.tiles), 2 * len(first.tiles)],
        )
        self.assertGreater(stats["cache_bytes"], 2 << 20)
        self.daemon.stop()
        self.assertEqual(self.gaze("--cache-mb", 1).tiles, first.tiles)
        admin = self.daemon.client()
        eventually(lambda: admin.stat("cache_bytes") <= 1 << 20, "the cache to shrink")
        self.assertGreater(admin.stat("cache_tiles"), 0)

    def test_the_edge_of_the_world(self):
        client = Gazer(self.serve())
        client.view(1e7, -1e7, 50, far_radius=200, horizon=60000)
        self.assertEqual(client.uncovered(1e7 - 500, -1e7 + 500, 400), [])
        self.assertTrue(all(tx * (32 << level) <= 1e7 for level, tx, _ in client.tiles))

    def test_viewers_have_a_limit_of_their_own(self):
        daemon = self.serve(*self.tokens(), "--limit", "tiles=20")
        self.fails("limit", "over the limit of 20", daemon.client(TOKENS["viewer"]).view, 0, 0, 50, **SIGHT)
        daemon.client(TOKENS["editor"]).view(0, 0, 50, **SIGHT)

    def test_limits(self):
        client = self.gaze("--limit", "editor_tiles=300")
        before = dict(client.tiles)
        self.fails(
            "limit", "far_radius 2049 is over the limit of 2048", client.view, 0, 0, 50, far_radius=2049
        )
        self.fails("limit", "horizon 70000 is over the limit of 65536", client.view, 0, 0, 50, horizon=70000)
        self.fails("limit", "tile count is over the limit of 300", client.view, 0, 0, 50, far_radius=2048)
        self.fails("limit", "this connection's tile count", client.view, 9, 9, 50, viewer=1, **SIGHT)
        self.fails("invalid", "horizon", client.view, 0, 0, 50, horizon=-1)
        for claim in [1, 0, 0], [21, 0, 0, 0], [1, 1 << 30, 0, 0], [1, 0, 0, -2]:
            self.fails("invalid", "tiles", client.view, 0, 0, 50, have={"epoch": "", "tiles": [claim]})
        self.assertEqual(tiles_in(client.view(0, 0, 50)), [])
        self.assertEqual(client.tiles, before)


class Changes(TileTest):
    def test_a_felled_tree_goes_from_afar_and_others_come_and_move(self):
        client = self.gaze()
        tree = self.far_tree(client)
        client.events, start = [], time.monotonic()
        client.edit(remove(tree["id"]))
        client.wait_until(lambda: tree["id"] not in client.seen())
        self.assertLess(time.monotonic() - start, 10)
        self.assertEqual(len(tiles_in(client.events)), 1)
        moved = update(tree["id"], position=[-200, 9, 0])
        ids = client.edit(restore(tree["id"]), moved, add(150, -150, rule="tree"), add(150, -150))["ids"]
        client.wait_until(lambda: {ids[0], ids[2]} <= client.seen().keys())
        self.assertEqual(client.seen()[tree["id"]]["position"], [-200, 9, 0])
        self.assertNotIn(ids[3], client.seen())

    def test_sculpting_and_clearing_show_from_afar(self):
        client = self.gaze()
        tree = self.far_tree(client)
        spot = tree["position"][::2]
        hill = {"op": "sculpt", "mode": "raise", "amount": 30, "radius": 20, "falloff": 10}
        client.events = []
        # The last lies between the samples of its tile.
        client.edit(
            {**hill, "center": spot},
            {**hill, "center": [1024, 1024]},
            {**hill, "center": [-1800, 8], "radius": 1, "falloff": 0},
        )
        client.wait_until(lambda: client.seen()[tree["id"]]["position"][1] > tree["position"][1] + 29)
        client.edit({"op": "clear", "center": spot, "radius": 5})
        client.wait_until(lambda: tree["id"] not in client.seen())
        fresh = Gazer(self.daemon)
        fresh.view(0, 0, 50, **SIGHT)
        for at, tile in fresh.tiles.items():
            self.assertEqual({**client.tiles[at], "rev": 0}, {**tile, "rev": 0})
        corner = client.call("sample", points=[[1024, 1024]])["heights"][0]
        sent = set(tiles_in(client.events))
        self.assertIn(corner, [heights_of(client.tiles[at])[0, 0] for at in sent])
        self.assertTrue(all(tx >= 0 for _, tx, _ in sent))

    def test_a_busy_place_is_made_again_only_now_and_then(self):
        client = self.gaze()
        tree, made = self.far_tree(client)["id"], client.stat("tiles_generated")
        start = time.monotonic()
        for turn in range(200):
            client.edit(update(tree, state={"turn": turn}), add(-200, -200))
        client.wait_until(lambda: client.seen()[tree]["state"] == {"turn": 199})
        self.assertLessEqual(client.stat("tiles_generated") - made, (time.monotonic() - start) / 2 + 1)

    def test_resuming_sends_only_what_has_changed(self):
        client = self.gaze()
        tree, before = self.far_tree(client)["id"], dict(client.tiles)
        client.connect(self.daemon.port)
        self.assertEqual(
            [name for name, _ in client.view(0, 0, 50, have=client.claims(), **SIGHT)], ["ready"]
        )
        client.close()
        admin = self.daemon.client()
        eventually(lambda: admin.stat("viewers") == 0, "the viewer to go")
        admin.edit(remove(tree))
        client.connect(self.daemon.port)
        self.assertEqual(len(tiles_in(client.view(0, 0, 50, have=client.claims(), **SIGHT))), 1)
        self.assertNotIn(tree, client.seen())
        self.assertEqual(client.tiles.keys(), before.keys())

    def test_resuming_elsewhere_or_after_a_restart_equals_a_fresh_view(self):
        client = self.gaze()
        for x, restart in (150, False), (150, True):
            if restart:
                self.daemon.stop()
                self.daemon = self.serve()
            client.connect(self.daemon.port)
            sent = len(tiles_in(client.view(x, 0, 50, have=client.claims(), **SIGHT)))
            fresh = Gazer(self.daemon)
            fresh.view(x, 0, 50, **SIGHT)
            self.assertEqual(client.tiles, fresh.tiles)
            self.assertEqual(sent == len(fresh.tiles), restart)
        client.close()

    def test_a_reload_sends_them_again(self):
        client = self.gaze()
        before = heights_of(client.tiles[max(client.tiles)])
        self.write(re.sub("height: 60", "height: 120", MEADOWS))
        client.call("reload")
        client.wait_ready(1)
        self.assertEqual(client.uncovered(0, 0, 2000), [])
        self.assertNotEqual(heights_of(client.tiles[max(client.tiles)]), before)
        self.assertFalse(any(tile["batches"] for tile in client.tiles.values()))


class Tool(TileTest):
    def test_watch_prints_the_same_tiles_plain_or_compressed(self):
        expected = {at: len(far_features_of(tile)) for at, tile in self.gaze().tiles.items()}
        for more in [], ["--compress"]:
            options = "--radius", 50, "--far-radius", 300, "--horizon", 2000, "--once", "--json", *more
            done = self.run_program("worldgen-client", "watch", "--connect", self.daemon.address, *options)
            tiles = [event for event in map(json.loads, done.stdout.splitlines()) if event["event"] == "tile"]
            self.assertEqual({(t["level"], t["tx"], t["tz"]): t["features"] for t in tiles}, expected)


class Areas(PlayerTest):
    text = FAR

    def test_a_token_s_area_clips_far_features_but_not_the_horizon(self):
        daemon = self.serve(*self.token_key())
        whole = Gazer(daemon, token=sign())
        whole.view(0, 0, 50, **SIGHT)
        player = Gazer(daemon, token=sign(area=[20, 0, 200]))
        player.view(0, 0, 50, **SIGHT)
        for radius in 200, 30:
            area = disc(20, 0, radius)
            trees = of_rule(whole.seen(), "tree").items()
            expected = {i: f for i, f in trees if tuple(map(int, i.split(":")[1:3])) in area}
            self.assertTrue(expected and of_rule(player.seen(), "tree") == expected)
            self.assertEqual(player.uncovered(0, 0, 2000), [])
            player.ready = {}
            player.call("hello", token=sign(area=[20, 0, 30]))
            if radius == 200:
                player.wait_ready(1)
        player.view(0, 0, 400, horizon=400)
        self.assertEqual(player.uncovered(0, 0, 400), [])
