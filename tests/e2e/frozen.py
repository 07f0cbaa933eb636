"""What the releases have frozen in tests/fixtures, and the checks that any database of theirs must pass."""

import json
import os
import shutil
import sys

import msgpack

from harness import ROOT, TOKENS, WorldTest

sys.path.append(str(ROOT / "tests" / "fixtures"))
import release  # noqa: E402
from release_play import Talk, serve  # noqa: E402

FOLDERS = sorted((ROOT / "tests" / "fixtures").glob("format-*"), key=lambda path: int(path.name[7:]))
# Fields and methods whose values may differ from run to run, or from release to release.
FREE = {"epoch", "limits", "models", "geometry", "compressed", "version", "stats", "address", "stand_in"}
# The database has the triangles and the scenes, so another version of assimp cannot move anything.
NO_IMPORTER = {**os.environ, "WORLDGEN_IMPORTER": "/nonexistent"}


def load(path):
    return json.loads(path.read_text()) if path.suffix == ".json" else msgpack.unpackb(path.read_bytes())


def tiers_in(notifications):
    tiers = {}
    for body in (body for name, body in notifications if name == "lights"):
        tiers.update((light, tier) for tier in ("high", "low", "off") for light in body[tier])
    return {light: tier for light, tier in tiers.items() if tier != "off"}


def in_order(step):
    """Chunks, tiles and lights may come in any order, and drops in any grouping. A tile's rev is opaque."""
    told = step["notifications"]

    def bodies(name, *place):
        return sorted((body for each, body in told if each == name), key=lambda b: [b[key] for key in place])

    def dropped(name, key):
        return sorted(at for body in bodies(name) for at in body[key])

    return {
        **step,
        "notifications": [event for event in told if event[0] in ("delta", "ready", "reset")],
        "chunk": bodies("chunk", "cx", "cz"),
        "near": bodies("near", "cx", "cz"),
        "tile": [{**tile, "rev": None} for tile in bodies("tile", "level", "tx", "tz")],
        "drops": [dropped("drop", "chunks"), dropped("drop_near", "chunks"), dropped("drop_tiles", "tiles")],
        "tiers": sorted(tiers_in(told).items()),
    }


class FrozenTest(WorldTest):
    maxDiff = None
    on_postgres = False
    stored_as = "stored.sqlite"

    def restore(self, stored):
        shutil.copy(stored, self.db)

    def each_release(self, having="world"):
        """Sets up the world and the database of each in turn. Earlier releases froze fewer kinds of file."""
        self.assertTrue((FOLDERS[-1] / having).exists() and (FOLDERS[-1] / self.stored_as).exists())
        for folder in FOLDERS:
            if (folder / having).exists() and (folder / self.stored_as).exists():
                shutil.rmtree(self.world)
                shutil.copytree(folder / "world", self.world)
                self.restore(folder / self.stored_as)
                yield folder

    def serving(self, *options, **popen):
        return serve(self.world, *self.with_database("serve", options), **popen)

    def frozen_views(self, folder):
        return load(folder / "views.msgpack")

    def assert_views_kept(self, folder):
        for view, then in self.frozen_views(folder).items():
            rows = self.sql(f"SELECT {', '.join(then['columns'])} FROM {view}")
            self.assertEqual(sorted(map(list, rows), key=repr), then["rows"])
            self.assertGreater(len(rows), 5)

    def heights_at_edited_features(self):
        points = self.sql("SELECT x, z FROM features WHERE id LIKE 'added:%' ORDER BY id")
        self.assertTrue(points)
        with self.serving() as daemon:
            return daemon.client(TOKENS["admin"]).call("sample", points=points)["heights"]

    def assert_kept(self, then, now, where, free=False):
        if isinstance(then, dict):
            for key, value in then.items():
                self.assertIn(key, now, where)
                self.assert_kept(value, now[key], f"{where}.{key}", free or key in FREE)
        elif isinstance(then, list):
            self.assertTrue(
                free or len(then) == len(now), f"{where} had {len(then)} items, and has {len(now)}"
            )
            for i, (one, other) in enumerate(zip(then, now)):
                self.assert_kept(one, other, f"{where}[{i}]", free)
        elif not free:
            self.assertEqual(then, now, where)


class StoredWorlds:
    """Tests for a FrozenTest of either kind of database."""

    def test_the_database_opens_whole_and_apply_finds_nothing_to_change(self):
        for folder in self.each_release():
            with self.serving():
                self.assert_views_kept(folder)
            self.tool("verify")
            # Only what the deleted rule placed, and what that kept out.
            changes = self.tool_json("apply")["rules"]
            self.assertGreater(changes.pop("gone")["removed"], 0)
            self.assertLessEqual(
                {(change["moved"], change["removed"]) for change in changes.values()}, {(0, 0)}
            )

    def test_the_conversation_goes_as_it_did_on_stored_and_unexplored_ground(self):
        for folder in self.each_release():
            with self.serving() as daemon:
                talk = Talk(daemon)
                for number, (method, params, then) in enumerate(load(folder / "stream.msgpack")):
                    now = talk.step(method, params)
                    where = f"{folder.name}, step {number}, {method}"
                    self.assert_kept(in_order(then), in_order(now), where, method in FREE)

    def test_unexplored_chunks_far_around_the_stored_ones_keep_their_bits(self):
        for folder in self.each_release(having="surveys.json"):
            with self.serving(env=NO_IMPORTER) as daemon:
                self.assertEqual(release.survey(daemon), load(folder / "surveys.json")["world.yaml"])

    def test_the_stored_picture_gives_the_old_ground_once_its_file_has_changed(self):
        for _ in self.each_release(having="world/stamp.raw"):
            before = self.heights_at_edited_features()
            (self.world / "stamp.raw").write_bytes(b"\x00\x30" * 16)
            self.assertTrue(self.tool_json("apply", "--keep-edited")["ground_changed"])
            for then, now in zip(before, self.heights_at_edited_features(), strict=True):
                self.assertAlmostEqual(then, now, delta=0.002)
