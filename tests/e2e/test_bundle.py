"""A bundle is a world and all that it names in one file, and any command takes it in the world's place."""

import json
import os
import shutil
import struct
import urllib.parse

from harness import ROOT, WOODS, WorldTest, eventually
from test_models import glb, gltf
from web import HTTP, fetch

TEXT = """\
seed: 5
tables: art/rules.csv
terrain: {height: 40, heightmap: {file: art\\hills.raw, size: 60}}
meshes:
  cave: {file: art/grotto.glb, position: [0, 60, 0]}
  twin: {file: ./art/grotto.glb, position: [0, 120, 0]}
features:
  moss: {asset: moss, target: twin, chance: 30%}
models: {tree: art/tree.glb, rock: art/rock.gltf, stone: art/rock.gltf}
"""
FILES = {
    "rules.csv": b"name,asset,chance\ntree,tree,5%\n",
    "hills.raw": struct.pack("<9H", *range(0, 63000, 7000)),
    "grotto.glb": (ROOT / "examples" / "cave" / "grotto.glb").read_bytes(),
    "tree.glb": glb(),
    "rock.gltf": gltf(buffers=[{"uri": "rock data.bin"}]),
    "rock data.bin": bytes(range(256)) * 1000,
}
NO_IMPORTER = {**os.environ, "WORLDGEN_IMPORTER": "/nonexistent"}


class Bundle(WorldTest):
    def setUp(self):
        super().setUp()
        self.source = self.world / "source"
        (self.source / "art").mkdir(parents=True)
        (self.source / "world.yaml").write_text(TEXT)
        for name, content in FILES.items():
            (self.source / "art" / name).write_bytes(content)
        # The harness serves the folder's world.yaml, and a bundle is known by its bytes.
        self.file = self.world / "world.yaml"
        self.bundle(self.source, self.file)

    def bundle(self, world, to, *options):
        self.run_program("worldgen", "bundle", world, "-o", to, *options)
        return to.read_bytes()

    def exported(self, world, **options):
        to = self.world / "features.json"
        self.run_program("worldgen", "export", world, "--center", "0,0", "--radius", 60, "-o", to, **options)
        return to.read_text()

    def test_it_generates_the_same_without_its_files_or_the_importer(self):
        expected = self.exported(self.source)
        self.assertTrue('"tree"' in expected and '"moss"' in expected)
        shutil.rmtree(self.source)
        self.assertEqual(self.exported(self.file, env=NO_IMPORTER), expected)

    def test_the_same_world_gives_the_same_bytes(self):
        moved = shutil.copytree(self.source, self.world / "moved", copy_function=shutil.copyfile)
        self.assertEqual(self.bundle(moved, self.world / "a.wgb"), self.file.read_bytes())
        self.assertEqual(self.bundle(self.file, self.world / "b.wgb"), self.file.read_bytes())
        told = json.loads(self.tool("bundle", "-o", self.world / "c.wgb", "--json").stdout)
        self.assertEqual((told["files"], told["bytes"]), (8, self.file.stat().st_size))

    def test_a_database_moves_between_a_world_and_its_bundle(self):
        self.run_program(
            "worldgen", "pregen", self.source, "--center", "0,0", "--radius", 40, "--db", self.db
        )
        self.assertTrue(self.serve(env=NO_IMPORTER).client().view(0, 0, 60))
        self.tool("verify")
        self.run_program(
            "worldgen", "bundle", self.source, "-o", self.world / "a.wgb", "--db", self.db, env=NO_IMPORTER
        )

    def test_its_models_are_served(self):
        shutil.rmtree(self.source)
        daemon = self.serve(*HTTP)
        urls = daemon.client().call("hello")["models"]
        self.assertEqual(fetch(daemon, urls["tree"]).body, FILES["tree.glb"])
        part = urllib.parse.urljoin(urls["stone"], "rock%20data.bin")
        self.assertEqual(fetch(daemon, part).body, FILES["rock data.bin"])

    def test_it_is_reloaded_and_watched(self):
        client = self.serve("--watch").client()
        client.call("reload")
        (self.source / "world.yaml").write_text(WOODS.replace("tree:", "birch:"))
        self.bundle(self.source, self.file)
        eventually(lambda: "birch" in client.call("hello")["rules"], "the new rule")

    def test_a_newer_or_damaged_one_is_refused_by_its_cause(self):
        sound = self.file.read_bytes()
        for content, cause in [
            (sound[:8] + b"\2" + sound[9:], "has format 2, which is newer than this worldgen"),
            (sound[:20], "cut short"),
            (sound[:-1], f"cut short: it has {len(sound) - 1} bytes, and should have {len(sound)}"),
            (sound + b"\n", "damaged"),
            (sound[:-1] + b"?", "its checksum does not match"),
            (sound.replace(b"\r\n", b"\n"), "its line ends have been changed"),
        ]:
            self.file.write_bytes(content)
            self.assertIn(cause, self.refused_to_serve())
        self.assertFalse(self.db.exists())

    def test_limits_hold_for_its_meshes(self):
        self.assertIn("(mesh_triangles)", self.tool("check", "--limit", "mesh_triangles=10", expect=1).stderr)

    def test_one_may_be_larger_than_a_world_file(self):
        (self.source / "art" / "rock data.bin").write_bytes(bytes(33 << 20))
        self.bundle(self.source, self.file)
        self.tool("check")

    def test_it_replaces_none_of_the_worlds_files(self):
        for name in "world.yaml", "art/hills.raw", "art/rock data.bin":
            done = self.run_program("worldgen", "bundle", self.source, "-o", self.source / name, expect=1)
            self.assertIn("one of the world's own files", done.stderr)
