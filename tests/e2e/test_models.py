"""A world may name glTF files for its assets. They, and only they, are served."""

import json
import struct

from harness import TOKENS, WOODS, WorldTest
from web import HTTP, fetch


def gltf(**more):
    return json.dumps({"asset": {"version": "2.0"}, **more}).encode()


def glb(**more):
    text = gltf(**more)
    text += b" " * (-len(text) % 4)
    return struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text), len(text), b"JSON") + text


class Models(WorldTest):
    def put(self, name, content):
        (self.world / name).parent.mkdir(parents=True, exist_ok=True)
        (self.world / name).write_bytes(content)
        return content

    def test_models_and_their_parts_are_served_and_their_neighbours_are_not(self):
        tree = self.put("art/grön gran+1.glb", glb())
        images = [{"uri": "./skins/old%20bark.png"}, {"uri": "data:image/png;base64,AA=="}, {"bufferView": 0}]
        rock = self.put("art/rock.gltf", gltf(buffers=[{"uri": "rock.bin"}], images=images))
        parts = {name: self.put("art/" + name, name.encode()) for name in ("rock.bin", "skins/old bark.png")}
        self.put("art/other.png", b"private")
        self.write(WOODS + "models: {tree: art/grön gran+1.glb, 'res://rock': art\\rock.gltf}\n")
        daemon = self.serve(*HTTP, *self.tokens())
        hello = daemon.client().call("hello", token=TOKENS["viewer"])
        urls = hello["models"]
        self.assertEqual(set(urls), {"tree", "res://rock"})
        response = fetch(daemon, urls["tree"])
        self.assertEqual((response.body, response.headers["Content-Type"]), (tree, "model/gltf-binary"))
        self.assertEqual(fetch(daemon, urls["res://rock"]).body, rock)
        folder = urls["res://rock"].removesuffix("rock.gltf")
        for name, content in parts.items():
            self.assertEqual(fetch(daemon, folder + name.replace(" ", "%20")).body, content)
        guessed = urls["tree"].replace(hello["epoch"], "0" * len(hello["epoch"]))
        beyond = f"/models/{hello['epoch']}/2/rock.gltf"
        for path in folder + "other.png", folder + "../world.yaml", folder, guessed, beyond, "/models/":
            self.assertEqual(fetch(daemon, path).status, 404, path)

    def test_a_link_does_not_bring_another_file_in(self):
        self.put("art/rock.gltf", gltf(buffers=[{"uri": "rock.bin"}]))
        self.put("art/parts/real.bin", b"vertices")
        self.put("art/notes.txt", b"private")
        self.put("artist.bin", b"private")
        self.write(WOODS + "models: {rock: art/rock.gltf}\n")

        def link(name, target):
            (self.world / "art" / name).unlink(missing_ok=True)
            (self.world / "art" / name).symlink_to(target)

        link("rock.bin", "parts/real.bin")
        daemon = self.serve(*HTTP)
        urls = {"rock.gltf": daemon.client().call("hello")["models"]["rock"]}
        urls["rock.bin"] = urls["rock.gltf"].replace(".gltf", ".bin")
        self.assertEqual(fetch(daemon, urls["rock.bin"]).body, b"vertices")
        for name, target in (
            ("rock.bin", "../world.db"),
            ("rock.bin", "notes.txt"),
            ("rock.bin", "../artist.bin"),
            ("rock.gltf", "../world.db"),
        ):
            link(name, target)
            self.assertEqual(fetch(daemon, urls[name]).status, 404, target)
            self.assertRegex(self.tool("check", expect=1).stderr, f"world.yaml:6:.*{name}.* is a link to")

    def test_models_do_not_change_the_stored_world(self):
        self.tool("pregen", "--center", "0,0", "--radius", 40)
        before = self.sql("SELECT * FROM rule_sets"), self.sql("SELECT * FROM ground_settings")
        self.put("tree.glb", glb())
        self.write(WOODS + "models: {tree: tree.glb}\n")
        report = self.tool_json("apply")
        self.assertEqual((report["ground_changed"], report["rules"]), (False, {}))
        self.assertEqual(
            (self.sql("SELECT * FROM rule_sets"), self.sql("SELECT * FROM ground_settings")), before
        )

    def test_a_bad_model_is_named_with_its_cause(self):
        for name, content, words in (
            ("gone.glb", None, "cannot be read"),
            ("tree.obj", b"v 0 0 0", "must be a .glb or a .gltf"),
            ("text.glb", gltf(), "is not binary glTF 2"),
            ("short.glb", glb()[:-1], "is cut short"),
            ("broken.gltf", b"{", "is not glTF: line 1"),
            ("other.gltf", b"[]", 'has no "asset"'),
            ("lost.gltf", gltf(buffers=[{"uri": "lost.bin"}]), "lost.bin, which cannot be read"),
            ("up.gltf", gltf(images=[{"uri": "a/%2e%2e/../b.png"}]), "not in its folder"),
            ("root.glb", glb(images=[{"uri": "/b.png"}]), "not in its folder"),
            ("far.gltf", gltf(images=[{"uri": "https://a.example/b.png"}]), "not in its folder"),
            ("nosy.gltf", gltf(buffers=[{"uri": "world.yaml"}]), "neither a .bin nor a picture"),
            ("[a, b]", None, "expected a file's name"),
        ):
            if content:
                self.put(name, content)
            self.write(WOODS + f"models:\n  tree: {name}\n")
            self.assertRegex(self.tool("check", expect=1).stderr, f"world.yaml:7:9: .*{words}")
