"""Reading meshes: formats, units, and files that are wrong."""

import itertools
import json
import os
import pathlib
import signal
import struct
import unittest

import solids
from harness import BIN, WorldTest

IMPORTER = BIN.parent / "libexec" / "worldgen" / "worldgen-import"
MODELS = pathlib.Path("/usr/share/assimp/models")
ORDINARY = """
    OBJ/WusonOBJ.obj OBJ/box.obj OBJ/box_UTF16BE.obj OBJ/box_without_lineending.obj OBJ/concave_polygon.obj
    OBJ/spider.obj OBJ/testmixed.obj PLY/Wuson.ply PLY/cube.ply PLY/cube_binary.ply STL/3DSMaxExport.STL
    STL/Spider_ascii.stl STL/Spider_binary.stl STL/Wuson.stl FBX/box.fbx FBX/phong_cube.fbx FBX/spider.fbx
    FBX/cubes_with_mirroring_and_pivot.fbx glTF/CesiumMilkTruck/CesiumMilkTruck.gltf
    glTF2/BoxTextured-glTF/BoxTextured.gltf glTF2/BoxTextured-glTF-Binary/BoxTextured.glb
    glTF2/BoxTextured-glTF-Embedded/BoxTextured.gltf""".split()
HALL = solids.room((1, 2, 3), (11, 6, 9))
HALL_AREAS = {"floor": 60, "wall": 128, "ceiling": 60}
HALL_BOUNDS = {"min": [1, 2, 3], "max": [11, 6, 9]}


class Import(WorldTest):
    def put(self, name, data):
        (self.world / name).write_bytes(data)
        return self.world / name

    def report(self, path, *options):
        self.last = self.run_program(
            "worldgen", "populate", path, "-o", self.world / "out.csv", "--json", *options
        )
        return json.loads(self.last.stdout)

    def refusal(self, path, *options, **more):
        output = self.world / "refused.json"
        done = self.run_program("worldgen", "populate", path, "-o", output, *options, expect=1, **more)
        self.assertIn(f"{path}: ", done.stderr)
        self.assertFalse(output.exists())
        return done.stderr

    def assert_is_hall(self, path, *options):
        report = self.report(path, *options)
        for ours, expected in zip(report["areas"].values(), HALL_AREAS.values()):
            self.assertAlmostEqual(ours, expected, 3, path)
        self.assertEqual({k: [round(c, 4) for c in v] for k, v in report["bounds"].items()}, HALL_BOUNDS)
        self.assertEqual((report["triangles"], report["inside_out"], self.last.stderr), (12, False, ""))

    @unittest.skipUnless(MODELS.exists(), "./dev test installs assimp-testmodels")
    def test_ordinary_files_populate_and_formats_agree(self):
        reports = {name: self.report(MODELS / name) for name in ORDINARY}
        self.assertEqual([name for name, report in reports.items() if report["features"] < 5], [])
        for same in (
            ("OBJ/WusonOBJ.obj", "PLY/Wuson.ply", "STL/Wuson.stl"),
            ("OBJ/spider.obj", "FBX/spider.fbx"),
            ("OBJ/box.obj", "OBJ/box_UTF16BE.obj", "PLY/cube.ply", "glTF2/BoxTextured-glTF/BoxTextured.gltf"),
        ):
            for name in same[1:]:
                for surface, area in reports[same[0]]["areas"].items():
                    self.assertAlmostEqual(reports[name]["areas"][surface] / area, 1, 4, name)
        for name in "OBJ/point_cloud.obj", "OBJ/testline.obj", "PLY/points.ply":
            self.assertRegex(self.refusal(MODELS / name), "only points|no faces")

    def forms(self):
        return {
            "a.obj": solids.obj(HALL),
            "a.ply": solids.ply(HALL),
            "b.ply": solids.ply(HALL, "binary_little_endian"),
            "c.ply": solids.ply(HALL, "binary_big_endian"),
            "a.stl": solids.stl(HALL),
            "b.STL": solids.stl(HALL, binary=False),
            "a.gltf": solids.gltf(HALL)[0],
            "a.fbx": solids.fbx(HALL, centimetres=100),
        }

    def test_every_format_gives_the_same_features(self):
        results = set()
        forms = self.forms()
        for name in "a.obj", "a.ply", "b.STL", "a.gltf":
            text = forms[name].decode().replace("\n", "\r\n")
            forms |= {f"marked {name}": text.encode("utf-8-sig"), f"wide {name}": text.encode("utf-16")}
        for name, data in forms.items():
            self.assert_is_hall(self.put(name, data))
            results.add((self.world / "out.csv").read_text())
        self.assertEqual(len(results), 1)

    def test_units_and_axes_are_the_files_or_the_users(self):
        z_up = [[(100 * x, -100 * z, 100 * y) for x, y, z in triangle] for triangle in HALL]
        self.assert_is_hall(self.put("z.fbx", solids.fbx(z_up, axes=((0, 1), (2, 1), (1, -1)))))
        self.assert_is_hall(self.put("z.stl", solids.stl(z_up)), "--up", "z", "--scale", 0.01)
        self.report(self.world / "z.stl", "--scale", 10)
        self.assertIn("1e+04 m long. If its unit is not the metre, set --scale", self.last.stderr)

    def test_nodes_are_followed_and_a_mirror_keeps_the_open_side(self):
        half = 0.5**0.5
        nodes = [
            {"translation": [1, 2, 9], "rotation": [0, half, 0, half], "children": [1]},
            {"scale": [-6, 4, 10], "mesh": 0},
        ]
        self.assert_is_hall(self.put("a.gltf", solids.gltf(solids.room((-1, 0, 0), (0, 1, 1)), nodes)[0]))
        twice = [{"children": [1, 2]}, {"mesh": 0}, {"mesh": 0, "translation": [20, 0, 0]}]
        self.assertEqual(self.report(self.put("b.gltf", solids.gltf(HALL, twice)[0]))["areas"]["floor"], 120)

    def test_normals_overrule_the_winding_and_inside_out_is_noticed(self):
        sheet = solids.quad((0, 0, 0), (0, 0, 5), (5, 0, 5), (5, 0, 0))
        for normal, floor in (None, 25), ((0, 1, 0), 25), ((0, -1, 0), 0):
            report = self.report(self.put("a.gltf", solids.gltf(sheet, normal=normal)[0]))
            self.assertEqual((report["areas"]["floor"], report["inside_out"]), (floor, floor == 0))
        reversed_hall = self.put("a.obj", solids.obj([triangle[::-1] for triangle in HALL]))
        self.report(reversed_hall)
        self.assertRegex(self.last.stderr, "point into the rock.*--flip-normals")
        self.assert_is_hall(reversed_hall, "--flip-normals")

    def test_polygons_are_cut_up_and_slivers_left_out(self):
        ell = [(0, 0), (0, 4), (2, 4), (2, 2), (6, 2), (6, 0)]
        text = "".join(f"v {x} 0 {z}\n" for x, z in ell) + "v 0 0 2\nf 1 2 3 4 5 6\nf 1 1 2\nf 1 7 2\nl 1 2\n"
        report = self.report(self.put("a.obj", text.encode()))
        self.assertEqual((report["triangles"], report["degenerate"], report["areas"]["floor"]), (4, 2, 16))

    def test_a_text_file_may_lack_its_last_line_break(self):
        triangles = solids.grotto()[:200]
        for name, data in ("a.ply", solids.ply(triangles)), ("a.obj", solids.obj(triangles)):
            whole, bare = (self.report(self.put(name, text))["areas"] for text in (data, data[:-1]))
            self.assertEqual(bare, whole)

    def test_a_binary_ply_may_start_with_a_byte_that_looks_like_space(self):
        header, body = solids.ply(HALL, "binary_little_endian").split(b"end_header\n")
        for line_end, byte in itertools.product((b"\n", b"\r\n"), b"\0\t\n\f\r "):
            with self.subTest(line_end=line_end, byte=byte):
                lines = (header + b"end_header\n").replace(b"\n", line_end)
                self.assert_is_hall(self.put("a.ply", lines + bytes([byte]) + body[1:]))

    def test_an_stl_that_is_cut_in_its_second_solid_is_refused(self):
        first, second = (solids.stl(part, binary=False) for part in (HALL[:9], HALL[9:]))
        self.assert_is_hall(self.put("a.stl", first + second))
        self.assertIn(
            "cut short", self.refusal(self.put("a.stl", first + second[: second.rindex(b"facet n")]))
        )

    def test_a_file_that_is_cut_short_or_empty_is_refused_by_name(self):
        for name, data in {**self.forms(), "a.glb": solids.GROTTO.read_bytes()}.items():
            self.assertIn("empty", self.refusal(self.put(name, b"")))
            for size in 9, len(data) // 2, len(data) - 20:
                size -= 2 * (name == "a.obj" and data[size - 1 : size + 1].count(b"\n"))
                with self.subTest(name=name, size=size):
                    self.assertIn("cut short", self.refusal(self.put(name, data[:size])))

    def test_other_wrong_files_are_refused_with_their_cause(self):
        (self.world / "folder.obj").mkdir()
        huge = solids.stl(HALL)[:96] + struct.pack("<f", float("nan")) + solids.stl(HALL)[100:]
        for path, cause in (
            (self.world / "missing.obj", "No such file"),
            (self.world / "folder.obj", "Is a directory"),
            (self.put("a.blend", b"BLENDER"), "must end in .obj, .gltf"),
            (self.put("points.obj", b"v 0 0 0\nv 1 0 0\nv 0 0 1\n"), "only points"),
            (
                self.put("flat.obj", b"v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n"),
                "none of its triangles has any area",
            ),
            (self.put("nan.stl", huge), "a vertex at"),
            (self.put("a.gltf", solids.gltf(HALL, uri="gone.bin")[0]), 'its buffer "gone.bin"'),
            (self.put("index.ply", solids.ply(HALL).replace(b"\n3 0 1 2", b"\n3 0 1 99")), "does not exist"),
        ):
            self.assertIn(cause, self.refusal(path))

    def test_each_limit_holds_at_its_value(self):
        hall = self.put("a.obj", solids.obj(HALL))
        self.report(hall, "--limit", "mesh_triangles=12")
        self.assertIn("limit of 11 (mesh_triangles)", self.refusal(hall, "--limit", "mesh_triangles=11"))
        self.report(self.put("b.obj", solids.obj(HALL).ljust(1 << 20, b"\n")), "--limit", "mesh_mb=1")
        over = self.put("b.obj", solids.obj(HALL).ljust((1 << 20) + 1, b"\n"))
        self.assertIn("limit of 1 (mesh_mb)", self.refusal(over, "--limit", "mesh_mb=1"))
        os.mkfifo(self.world / "slow.obj")
        self.assertIn(
            "1 s (import_seconds)", self.refusal(self.world / "slow.obj", "--limit", "import_seconds=1")
        )
        if b"san.so" not in (BIN / "worldgen").read_bytes():
            many = self.put(
                "many.stl", solids.stl(HALL)[:80] + struct.pack("<I", 200000) + bytes(50 * 200000)
            )
            self.assertIn("24 MiB (import_mb)", self.refusal(many, "--limit", "import_mb=24"))

    def test_an_importer_that_is_missing_or_crashes_is_reported(self):
        hall = self.put("a.obj", solids.obj(HALL))
        script = self.world / "importer"
        for body, cause in (
            (None, "cannot start"),
            ("kill -SEGV $$", "gave out"),
            ("echo nonsense", "damaged"),
        ):
            if body:
                script.write_text(f"#!/bin/sh\n{body}\n")
                script.chmod(0o755)
            self.assertIn(cause, self.refusal(hall, env={**os.environ, "WORLDGEN_IMPORTER": str(script)}))

    def test_a_parent_that_ignores_its_children_changes_nothing(self):
        careless = {"preexec_fn": lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN)}
        hall, empty = self.put("a.obj", solids.obj(HALL)), self.put("empty.obj", b"")
        self.run_program("worldgen", "populate", hall, "-o", self.world / "out.csv", **careless)
        self.assertIn("the file is empty", self.refusal(empty, **careless))
        script = self.put("importer", f'#!/bin/sh\n"{IMPORTER}" "$@"\nkill -SEGV $$\n'.encode())
        script.chmod(0o755)
        env = {**os.environ, "WORLDGEN_IMPORTER": str(script)}
        self.assertIn("gave out", self.refusal(hall, env=env, **careless))

    def test_the_daemon_does_not_link_assimp(self):
        self.assertIn(b"libassimp.so", IMPORTER.read_bytes())
        self.assertNotIn(b"libassimp", (BIN / "worldgen").read_bytes())
