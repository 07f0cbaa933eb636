"""`apply --keep-edited` and `reload {keep_edited: true}`."""

import math
import shutil

from harness import (
    ROOT,
    WOODS,
    Daemon,
    WorldTest,
    add,
    bulky,
    disc,
    eventually,
    features_of,
    numbers,
    remove,
    update,
)
from test_own_terrain import png

HUTS = """\
buildings:
  hut:
    chance: 80%
    site_size: 40
    width: [6, 9]
    depth: [6, 9]
    slope: [0, 60]
    pieces: {wall: planks, window: pane, door: oak, floor: boards, roof: thatch}
"""
TOWN = WOODS + "  stool: {asset: stool, target: hut, chance: 30%}\n" + HUTS
EVERYTHING = "SELECT * FROM features ORDER BY id"


def higher(text, height=70):
    return text.replace("height: 40", f"height: {height}")


def dig(x, z):
    return {"op": "sculpt", "mode": "raise", "amount": -3, "center": [x, z], "radius": 8, "falloff": 3}


def heights(client, x, z, size, step=1):
    """Rows of the ground's samples, from (x, z)."""
    count = size // step + 1
    found = numbers("f", client.call("biome_map", origin=[x, z], size=[count, count], step=step)["heights"])
    return [found[row * count : (row + 1) * count] for row in range(count)]


def steepest(rows):
    along = max(abs(a - b) for row in rows for a, b in zip(row, row[1:]))
    return max(along, max(abs(a - b) for one, other in zip(rows, rows[1:]) for a, b in zip(one, other)))


class Keeping(WorldTest):
    def ground(self, client, points):
        return client.call("sample", points=points)["heights"]

    def build(self, client, x=10, z=10, columns=25, rows=20):
        """Lays floors, 2 m apart, on the ground. Returns their points."""
        points = [[x + 2 * i, z + 2 * j] for i in range(columns) for j in range(rows)]
        floors = zip(points, self.ground(client, points))
        client.edit(*(add(asset="floor", position=[x, y, z]) for (x, z), y in floors))
        return points

    def assert_close(self, found, expected, within=0.002):
        self.assertEqual(len(found), len(expected))
        self.assertLess(max(abs(a - b) for a, b in zip(found, expected)), within)

    def stored_in(self, *chunks):
        query = "SELECT * FROM features WHERE cx = ? AND cz = ? ORDER BY id"
        return [row for at in chunks for row in self.sql(query, *at)]

    def kept(self):
        query = "SELECT cx, cz FROM kept_ground WHERE kept AND edition = (SELECT ground FROM current_edition)"
        return set(self.sql(query))

    def reload(self, client, text, **params):
        self.write(text)
        return client.call("reload", **params)

    def assert_verifies(self, older):
        report = self.tool_json("verify")
        self.assertEqual((report["older"], report["differing"]), (older, 0))


class KeepEdited(Keeping):
    def test_a_base_stays_on_its_ground_with_no_cliff_around_it(self):
        daemon = self.serve()
        client = daemon.client()
        client.view(32, 32, 200)
        points = self.build(client)
        before = self.ground(client, points)
        old_slope = steepest(heights(client, -224, -224, 511))
        daemon.stop()
        base = [(0, 0), (0, 1), (1, 0), (1, 1)]
        features = self.stored_in(*base)

        self.write(higher(WOODS))
        fresh = self.serve("--db", self.world / "fresh.db").client()
        self.assertGreater(min(new - old for new, old in zip(self.ground(fresh, points), before)), 5)
        report = self.tool_json("apply", "--keep-edited")
        self.assertEqual((report["kept"], report["lost_ground"], report["lost_rule"]), (4, [], []))
        self.assertGreater(report["eased"], 20)
        self.assertEqual(self.stored_in(*base), features)
        self.assert_verifies(older=4)

        client = self.serve().client()
        self.assert_close(self.ground(client, points), before)
        patched, new = heights(client, -224, -224, 511), heights(fresh, -224, -224, 511)
        self.assertLess(steepest(patched), max(old_slope, steepest(new)) + 0.25)
        self.assertEqual((patched[0], patched[-1]), (new[0], new[-1]))
        client.view(32, 32, 260)
        trees = [f["position"] for at in client.chunks for f in client.snapshot(at).values() if f["rule"]]
        for some in trees[:1000], trees[-1000:], trees[::20]:
            self.assert_close(
                [y for _, y, _ in some], self.ground(client, [[x, z] for x, _, z in some]), 0.01
            )

    def test_a_dry_run_tells_the_same_and_changes_nothing(self):
        self.write(TOWN)
        client = self.serve().client()
        client.view(0, 0, 200)
        self.build(client)
        eventually(lambda: self.count("chunks") == len(disc(0, 0, 200)), "the chunks to be stored")
        before = self.sql(EVERYTHING)
        self.write(higher(TOWN))
        dry = self.tool_json("apply", "--keep-edited", "--dry-run")
        text = self.tool("apply", "--keep-edited", "--dry-run").stdout
        self.assertIn(f"would keep {dry['kept']} chunks, and ease the ground of {dry['eased']} around", text)
        self.assertEqual((self.sql(EVERYTHING), self.kept()), (before, set()))
        self.assertEqual({**client.call("reload", keep_edited=True), "dry_run": True}, dry)

    def test_a_bridge_is_kept_whole(self):
        strait = "terrain: {height: 10, sea_level: 8, base: abs(x) > 40}\n"
        self.write(strait + "paths: {lane: {through: [[-90, 16], [90, 16]]}}\n")

        def decks(client):
            client.view(0, 16, 100)
            pieces = (f for at in client.chunks for f in client.snapshot(at).values())
            return sorted((f["position"], f["id"]) for f in pieces if f["kind"] == "deck")

        daemon = self.serve()
        before = decks(daemon.client())
        self.assertGreater(len(before), 20)
        daemon.client().edit(update(before[0][1], state={"burnt": True}))
        daemon.stop()
        self.write(strait)
        self.tool_json("apply", "--keep-edited")
        self.assertEqual(decks(self.serve().client()), before)

    def test_a_building_is_kept_whole_even_where_it_was_never_stored(self):
        self.write(TOWN)
        whole = self.serve("--db", self.world / "whole.db").client()
        whole.view(0, 0, 280)
        huts = self.huts(whole)
        chunks_of = {
            site: {(f["position"][0] // 32, f["position"][2] // 32) for f in huts[site]} for site in huts
        }
        site = min((s for s in huts if len(chunks_of[s]) == 4), key=lambda s: math.hypot(*s))
        daemon = self.serve()
        door = next(f for f in huts[site] if f["kind"] == "door")
        daemon.client().edit(update(door["id"], state={"locked": True}))
        daemon.stop()
        self.assertEqual(self.count("chunks"), 1)

        self.write(higher(TOWN).replace("planks", "stone"))
        self.assertGreaterEqual(self.tool_json("apply", "--keep-edited")["kept"], 4)
        touched = set(self.sql("SELECT cx, cz FROM kept_ground"))
        client = self.serve().client()
        client.view(0, 0, 280)
        after = self.huts(client)

        def poses(features):
            return sorted((f["id"], f["asset"], f["position"]) for f in features)

        self.assertEqual(poses(after[site]), poses(huts[site]))
        self.assertIn("stool", {f["asset"] for f in after[site]})
        old = [s for s in after if any(f["asset"] == "planks" for f in after[s])]
        for each in old:
            self.assertEqual(poses(after[each]), poses(huts[each]))
        self.assertLess(len(old), sum(bool(chunks_of[s] & self.kept()) for s in huts))
        new = [f["position"] for s in after if s not in old for f in after[s]]
        self.assertTrue(new)
        self.assertFalse({(x // 32, z // 32) for x, _, z in new} & touched)
        x, _, z = door["position"]
        nearest = client.call("locate", structure="hut", count=20, **{"from": [x, z]})
        asked = "--structure", "hut", "--count", 20, f"--from={x},{z}"
        self.assertEqual(self.tool_json("locate", *asked), nearest)
        floors = [f["position"] for f in after[site] if f["kind"] == "floor"]
        points = [[x, z] for x, _, z in floors]
        self.assert_close(self.ground(client, points), self.ground(whole, points))

        for height in 90, 30:
            grass = [
                f["position"]
                for at in chunks_of[site]
                for f in self.features(client, at)
                if f["rule"] == "grass"
            ]
            self.assertGreater(min(math.dist(point, tuft[::2]) for point in points for tuft in grass), 2)
            self.reload(client, higher(TOWN, height), keep_edited=True)
        self.reload(client, higher(TOWN), keep_edited=True)

        # A ray knows nothing of a new hut that is not built.
        fresh = self.serve("--db", self.world / "fresh.db").client()
        fresh.view(0, 0, 200)
        gone = next(hut for s, hut in self.huts(fresh).items() if s not in after)
        x, y, z = next(f["position"] for f in gone if f["kind"] == "floor")
        ray = {"origin": [x, 500, z], "direction": [0, -1, 0], "max_distance": 1000}
        self.assertGreater(fresh.call("raycast", **ray)["position"][1], y + 2)
        self.assert_close([client.call("raycast", **ray)["position"][1]], self.ground(client, [[x, z]]))

    def features(self, client, at):
        return client.snapshot((int(at[0]), int(at[1]))).values()

    def huts(self, client):
        """The features in and of each hut, by its site."""
        found = {}
        for at in client.chunks:
            for feature in client.snapshot(at).values():
                if feature["rule"] in ("hut", "stool"):
                    x, _, z = feature["position"]
                    found.setdefault((x // 40, z // 40), []).append(feature)
        return found

    def test_patches_compose_and_the_area_does_not_grow(self):
        self.write(TOWN)
        client = self.serve().client()
        client.view(0, 0, 150)
        points = self.build(client)
        before = self.ground(client, points)
        first = self.reload(client, higher(TOWN), keep_edited=True)
        kept = self.kept()
        features = self.stored_in(*kept)
        self.assertIn("hut", {row[1] for row in features})
        for text in higher(TOWN, 20), TOWN.replace("seed: 7", "seed: 8"), higher(TOWN):
            report = self.reload(client, text, keep_edited=True)
            self.assertEqual((self.kept(), self.stored_in(*kept)), (kept, features))
            self.assert_close(self.ground(client, points), before, 0.003)
            self.assert_verifies(older=len(kept))
        self.assertEqual((report["kept"], report["eased"]), (first["kept"], first["eased"]))

    def test_it_stays_kept_until_a_plain_apply_changes_the_ground(self):
        daemon = self.serve()
        client = daemon.client()
        client.view(0, 0, 100)
        points = self.build(client, columns=2, rows=2)
        before = self.ground(client, points)
        self.reload(client, higher(WOODS), keep_edited=True)
        features = self.stored_in((0, 0))
        rocks = higher(WOODS).replace("tree", "rock")
        report = self.reload(client, rocks)
        self.assertEqual((report["kept"], report["released"], report["lost_ground"]), (1, 0, []))
        daemon.stop()
        self.write(rocks.replace("5%", "9%"))
        self.assertIn("kept 1 chunk,", self.tool("apply").stdout)
        client = self.serve().client()
        self.assertIn("tree", client.call("hello")["rules"])
        chunk = features_of(client.call("get_chunk", cx=0, cz=0))
        self.assertEqual({f["rule"] for f in chunk.values()}, {"tree", "grass", None})
        self.assertEqual(self.stored_in((0, 0)), features)
        self.assert_close(self.ground(client, points), before)

        report = self.reload(client, higher(rocks, 70).replace("70", "90"))
        self.assertEqual((report["kept"], report["released"], len(report["lost_ground"])), (0, 1, 4))
        fresh = self.serve("--db", self.world / "fresh.db").client()
        self.assertEqual(heights(client, -64, -64, 128, 4), heights(fresh, -64, -64, 128, 4))
        self.assertEqual({row[1] for row in self.stored_in((0, 0))}, {"rock", None})
        self.assert_verifies(older=0)
        eventually(lambda: self.count("kept_ground") == 0, "the kept ground to go")

    def test_with_the_same_ground_it_keeps_features_for_that_once(self):
        client = self.serve().client()
        client.view(0, 0, 100)
        client.edit(add())
        features = self.stored_in((0, 0))
        report = self.reload(client, WOODS.replace("5%", "9%"), keep_edited=True)
        self.assertEqual((report["kept"], report["eased"]), (1, 0))
        self.assertEqual(self.stored_in((0, 0)), features)
        self.assert_verifies(older=1)
        self.assertGreater(client.call("reload")["rules"]["tree"]["added"], 0)
        self.assert_verifies(older=0)

    def test_sculpted_ground_is_kept_and_can_still_be_sculpted_and_reverted(self):
        client = self.serve().client()
        client.view(0, 0, 150)
        points = [[x, z] for x in range(20, 45) for z in range(20, 45)]
        untouched = self.ground(client, points)
        client.edit(dig(32, 32), actor="ann")
        client.edit(dig(-300, 0), actor="bob")
        client.call("revert", actor="bob")
        dug = self.ground(client, points)
        features = [row[:-1] for row in self.stored_in((0, 0), (1, 1))]
        self.assertEqual(self.reload(client, higher(WOODS), keep_edited=True)["kept"], 4)
        self.assert_close(self.ground(client, points), dug)
        self.assertEqual([row[:-1] for row in self.stored_in((0, 0), (1, 1))], features)

        # What is dug in eased ground is the players' too, and the easing itself is not.
        client.edit(dig(112, 16))
        self.assertEqual(self.reload(client, higher(WOODS, 50), keep_edited=True)["kept"], 5)
        client.call("revert", actor="ann")
        self.assert_close(self.ground(client, points), untouched)
        self.assert_verifies(older=5)

    def test_a_felled_tree_keeps_nothing(self):
        client = self.serve().client()
        client.view(0, 0, 50)
        client.edit(remove(client.ids("tree")[0]), remove(client.edit(add(99, 99))["ids"][0]))
        report = self.reload(client, higher(WOODS), keep_edited=True)
        self.assertEqual((report["kept"], report["eased"]), (0, 0))
        self.assert_verifies(older=0)

    def test_nor_does_one_that_is_back_as_it_was(self):
        client = self.serve().client()
        client.view(0, 0, 50)
        trees = regrown, restored, reverted = client.ids("tree")[:3]
        before = client.get(*trees)
        client.edit(remove(regrown, restore_after=0.001), remove(restored))
        client.edit({"op": "restore", "id": restored})
        client.edit(update(reverted, scale=3), remove(reverted), actor="vandal")
        client.call("revert", actor="vandal")
        eventually(lambda: all(client.get(*trees)), "the tree to grow back")
        report = self.reload(client, higher(WOODS), keep_edited=True)
        self.assertEqual((report["kept"], report["lost_ground"]), (0, []))
        for old, new in zip(before, client.get(*trees)):
            self.assertGreater(new["position"][1], old["position"][1] + 1)

    def test_what_cannot_be_kept_is_refused(self):
        client = self.serve().client()
        client.edit(add())
        before = self.sql(EVERYTHING)
        for text, words in (WOODS + "sample_size: 2\n", "sample_size changes"), ("seed: 7\n", "terrain is"):
            self.write(text)
            self.fails("conflict", words, client.call, "reload", keep_edited=True)
            self.assertIn(words, self.tool("apply", "--keep-edited", "--dry-run", expect=1).stderr)
        self.fails("invalid", "keep_edited", client.call, "reload", keep_edited="yes")
        self.assertEqual(self.sql(EVERYTHING), before)


class Pictures(Keeping):
    text = WOODS.replace("height: 40,", "height: 40, heightmap: {file: hills.png, size: 200},")

    def paint(self, level):
        (self.world / "hills.png").write_bytes(png([[level, level + 20], [level + 10, level]]))

    def test_the_old_picture_comes_from_the_database(self):
        self.paint(20)
        daemon = self.serve("--seed", "of this save")
        client = daemon.client()
        points = self.build(client, columns=3, rows=3)
        before = self.ground(client, points)
        daemon.stop()
        self.paint(200)
        self.assertEqual(self.tool_json("apply", "--keep-edited")["kept"], 1)
        client = self.serve().client()
        self.assert_close(self.ground(client, points), before)
        self.assertGreater(self.ground(client, [[199, 199]])[0], 25)


class FormatOne(Keeping):
    def setUp(self):
        super().setUp()
        frozen = ROOT / "tests" / "fixtures" / "format-1"
        shutil.copytree(frozen / "world", self.world, dirs_exist_ok=True)
        shutil.copy(frozen / "stored.sqlite", self.db)
        self.file = (self.world / "world.yaml").read_text()
        (self.world / "world.yaml").write_text(self.file.replace("height: 50", "height: 80"))

    def test_its_players_keep_their_ground(self):
        old = self.world / "old"
        shutil.copytree(self.world, old)
        (old / "world.yaml").write_text(self.file)
        points = self.sql("SELECT x, z FROM features WHERE rev > 0")
        reference = Daemon(old)
        self.addCleanup(reference.stop)
        before = self.ground(reference.client(), points)
        untouched = self.db.read_bytes()
        dry = self.tool_json("apply", "--keep-edited", "--dry-run")
        self.assertEqual(self.db.read_bytes(), untouched)
        self.assertEqual(self.tool_json("apply", "--keep-edited"), {**dry, "dry_run": False})
        self.assertEqual(dry["lost_ground"], [])
        self.assert_close(self.ground(self.serve().client(), points), before)

    def test_a_changed_or_lost_picture_is_refused(self):
        picture = self.world / "heights.raw"
        before = self.sql(EVERYTHING)
        picture.write_bytes(picture.read_bytes()[::-1])
        refusal = self.tool("apply", "--keep-edited", expect=1).stderr
        self.assertIn("terrain.heightmap.pixels changed", refusal)
        self.assertIn("format 1 holds no pictures", refusal)
        picture.rename(self.world / "other.raw")
        (self.world / "world.yaml").write_text(self.file.replace("heights.raw", "other.raw"))
        self.assertIn("heights.raw", self.tool("apply", "--keep-edited", expect=1).stderr)
        self.assertEqual(self.sql(EVERYTHING), before)

    def test_a_lost_table_is_no_reason_to_refuse(self):
        (self.world / "props.csv").rename(self.world / "other.csv")
        file = self.world / "world.yaml"
        file.write_text(file.read_text().replace("props.csv", "other.csv"))
        self.assertGreater(self.tool_json("apply", "--keep-edited")["kept"], 0)


@bulky
class Meanwhile(Keeping):
    text = TOWN

    def begin_reload(self, **params):
        """Returns once the chunks around the origin, which were stored first, have been prepared."""
        self.tool("pregen", "--center", "0,0", "--radius", 300)
        self.tool("pregen", "--center", "9000,0", "--radius", 1500)
        self.daemon = self.serve()
        self.admin, player = self.daemon.client(), self.daemon.client()
        self.write(higher(TOWN))
        self.reloading = self.admin.send("reload", **params)
        prepared = "SELECT count(*) FROM stored_chunks WHERE cx > 100 AND edition = 2"
        eventually(lambda: self.sql(prepared)[0][0], "the reload to begin")
        return player

    def end_reload(self, player):
        self.assertEqual(player.stat("reloads"), 0)
        return self.admin.wait(self.reloading)

    def test_a_base_that_is_begun_is_kept(self):
        player = self.begin_reload(keep_edited=True)
        points = self.build(player, columns=5, rows=5) + self.build(player, -5000, 0, 5, 5)
        before = self.ground(player, points)
        features = self.stored_in((0, 0))
        report = self.end_reload(player)
        self.assertEqual(report["lost_ground"], [])
        self.assert_close(self.ground(player, points), before)
        self.assertEqual(self.stored_in((0, 0)), features)
        self.assert_verifies(older=report["kept"])

    def assert_same_as_with_no_daemon(self, play, *options, **params):
        """The edits give the same world as if they had come before the reload."""
        player = self.begin_reload(**params)
        play(player)
        self.end_reload(player)
        self.write(TOWN)
        other = self.world / "other.db"
        self.tool("pregen", "--center", "0,0", "--radius", 300, "--db", other)
        daemon = self.serve("--db", other)
        play(daemon.client())
        daemon.stop()
        self.write(higher(TOWN))
        self.tool("apply", "--db", other, *options)
        near = "SELECT * FROM features WHERE cx < 100 ORDER BY id"
        self.assertEqual(self.sql(near), self.sql(near, db=other))
        reference = self.serve("--db", other).client()
        self.assertEqual(heights(player, -300, -300, 600, 10), heights(reference, -300, -300, 600, 10))
        self.assertEqual(self.tool_json("verify")["differing"], 0)

    def test_a_sculpt_and_a_clear_reach_the_chunks_that_are_prepared(self):
        ops = dig(32, 32), {**dig(-64, 0), "radius": 30}, {"op": "clear", "center": [100, 0], "radius": 20}
        self.assert_same_as_with_no_daemon(lambda client: client.edit(*ops))

    def test_players_who_never_stop_digging_do_not_hold_it_off(self):
        player = self.begin_reload(keep_edited=True)
        diggers = [self.daemon.client() for _ in range(16)]
        for strokes in range(2000):
            sent = [
                one.send("edit", ops=[{**dig(130 * (i % 4), 130 * (i // 4)), "amount": 0.01}])
                for i, one in enumerate(diggers)
            ]
            for one, request in zip(diggers, sent):
                one.wait(request)
            if player.stat("reloads"):
                break
        self.assertTrue(0 < strokes < 1999)
        self.assert_verifies(older=self.admin.wait(self.reloading)["kept"])

    def test_the_order_in_which_bases_are_found_does_not_matter(self):
        def play(client):
            for op in add(0, 0), dig(70, 0), add(-100, 90), add(40, 40):
                client.edit(op)

        self.assert_same_as_with_no_daemon(play, "--keep-edited", keep_edited=True)
