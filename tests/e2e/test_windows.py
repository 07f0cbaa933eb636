"""worldgen.exe and worldgen-client.exe, under Wine."""

import ctypes
import hashlib
import itertools
import json
import pathlib
import re
import shutil
import signal
import ssl
import struct

import msgpack
import test_crash
from certificates import certify
from harness import DEMO, ROOT, WOODS, add, eventually, remove
from players import PlayerTest, sign
from web import HTTP, WebClient, fetch
from wine import AWKWARD, WineTest, needs_whole, quietly, windows_path

FIXTURES = ROOT / "tests" / "fixtures"
GOLDEN_AREAS = (-6, -6), (312487, -312500)
CAVE = ROOT / "examples" / "cave" / "grotto.glb"
MODELS = pathlib.Path("/usr/share/assimp/models")
AREA = "--center", "0,0", "--radius", 100


def xxh64(data):
    function = ctypes.CDLL("libxxhash.so.0").XXH64
    function.restype = ctypes.c_uint64
    return function(data, ctypes.c_size_t(len(data)), ctypes.c_uint64(0))


@needs_whole
class Commands(WineTest):
    def same_file_as_on_linux(self, name, command, *arguments):
        self.exe(command, *arguments, "-o", f"вывод {name}")
        self.run_program("worldgen", command, *arguments, "-o", self.world / name)
        self.assertEqual((self.world / f"вывод {name}").read_bytes(), (self.world / name).read_bytes(), name)

    def test_it_gives_the_golden_hashes_on_every_vector_path(self):
        pinned = (ROOT / "tests/unit/server/gen/test_generate.c").read_text()
        worlds = re.findall(r'"tests/fixtures/(\w+).yaml",\s*\{(0x\w{16})U, (0x\w{16})U\}', pinned)
        self.assertEqual(len(worlds), len(list(FIXTURES.glob("golden*.yaml"))))
        for file in FIXTURES.glob("golden*.*"):
            shutil.copy(file, self.world)
        for (name, *expected), path in itertools.product(worlds, ["", "sse2", "scalar"]):
            self.write((FIXTURES / f"{name}.yaml").read_text())
            db = self.world / f"{name}-{path}.db"
            daemon = self.serve_exe("--db", db, environment={"WORLDGEN_SIMD": path})
            client = daemon.client()
            self.assertIn(path, client.stat("simd"))
            for (x, z), digest in zip(GOLDEN_AREAS, expected):
                chunks = (client.call("get_chunk", cx=x + i % 13, cz=z + i // 13) for i in range(169))
                hashes = struct.pack("<169Q", *(xxh64(msgpack.packb(chunk)) for chunk in chunks))
                self.assertEqual(xxh64(hashes), int(digest, 16), (name, path))
            daemon.stop(signal.SIGINT)

    def test_it_populates_the_example_cave_as_linux_does(self):
        cave = pathlib.Path(shutil.copy(CAVE, self.world / "洞窟.glb"))
        for name in "filled.glb", "filled.csv":
            self.same_file_as_on_linux(name, "populate", cave, "--floor", "rock", "--ceiling", "stalactite")
        self.assertGreater((self.world / "filled.csv").read_text().count("stalactite"), 100)

    def test_it_imports_every_format(self):
        meshes = "FBX/box.fbx PLY/cube_binary.ply STL/Spider_binary.stl OBJ/spider.obj"
        for mesh in *meshes.split(), "glTF2/BoxTextured-glTF/BoxTextured.gltf":
            self.same_file_as_on_linux("normals.glb", "populate", MODELS / mesh, "--show-normals")

    def test_it_unpacks_draco_and_meshopt(self):
        for name in "draco-32-bit.glb", "meshopt.glb":
            mesh = pathlib.Path(shutil.copy(FIXTURES / "meshes" / name, self.world))
            self.same_file_as_on_linux("normals.glb", "populate", mesh, "--show-normals")

    def test_it_reads_tiff_and_exr(self):
        for name in "hill.tif", "hill-float.tif", "hill-tiled.tif", "hill.exr", "hill-half-rgba.exr":
            shutil.copy(FIXTURES / "pictures" / name, self.world / f"холм {name}")
            self.write(f"terrain: {{height: 50, heightmap: {{file: холм {name}, size: 64}}}}")
            self.same_file_as_on_linux("a.wgb", "bundle", self.world)

    def test_an_import_that_fails_says_why(self):
        def refusal(mesh, *limit, **options):
            return self.exe(
                "populate", mesh, "--floor", "rock", "-o", "a.glb", *limit, expect=1, **options
            ).stderr

        (self.world / "пусто.obj").write_text("")
        self.assertRegex(refusal("пусто.obj"), "пусто.obj.*empty")
        elsewhere = {"WORLDGEN_IMPORTER": "C:\\нет\\import.exe"}
        self.assertIn("cannot start the importer, C:\\нет\\import.exe", refusal(CAVE, environment=elsewhere))
        (self.world / "large.obj").write_text("v 0 0 0\nv 0 0 1\nv 1 0 0\n" + "f 1 2 3\n" * 6_000_000)
        self.assertIn("limit of 1 s (import_seconds)", refusal("large.obj", "--limit", "import_seconds=1"))

    def test_every_other_command_does_its_job(self):
        self.exe("init", self.world / "новый" / "мир")
        self.world /= "новый/мир"
        self.db = self.world / "world.db"
        self.assertEqual((self.world / "world.yaml").read_text(), DEMO)
        self.exe("check", ".")
        self.assertEqual(self.exe("schema").stdout, self.run_program("worldgen", "schema").stdout)
        for name in "a.png", "a.png":  # the second replaces the first
            self.same_file_as_on_linux(name, "map", self.world, *AREA)
        for name in "a.glb", "a.csv":
            self.same_file_as_on_linux(name, "export", self.world, *AREA)
        self.same_file_as_on_linux("a.wgb", "bundle", self.world)
        self.write(WOODS)
        explain = "explain", self.world, "--rule", "tree", *AREA
        self.assertEqual(self.exe(*explain).stdout, self.run_program("worldgen", *explain).stdout)
        self.exe("pregen", "..\\мир\\", *AREA)
        before = self.count("features")
        self.write(WOODS.replace("5%", "8%"))
        self.exe("apply", self.world / "world.yaml")
        self.assertGreater(self.count("features"), before)
        self.exe("prune", ".", "--before", "2001-02-03T04:05:06+07:00")
        self.exe("backup", ".", "-o", "копия.db")
        checked = json.loads(self.exe("verify", ".", "--db", "копия.db", "--json").stdout)
        self.assertEqual(checked["differing"], 0)
        self.assertEqual(
            self.sql("SELECT count(*) FROM features", db=self.world / "копия.db")[0][0],
            self.count("features"),
        )
        self.assertEqual(list(self.world.glob("*.partial*")), [])

    def test_a_world_names_files_in_any_script_and_encoding(self):
        (self.world / "части").mkdir()
        shutil.copy(CAVE, self.world / "части" / "洞窟.glb")
        table = "name,asset,chance\ntree,Bäume/Größe €,5%\n"
        far = windows_path(self.world / "части" / "洞窟.glb")
        meshes = f"meshes:\n  near: {{file: 'части\\洞窟.glb'}}\n  far: {{file: '{far}'}}\n"
        self.write(f"terrain: {{height: 10}}\n{meshes}tables: ['части\\表.csv']\n")
        for encoding in "utf-8-sig", "utf-16", "utf-16-be", "cp1252":
            (self.world / "части" / "表.csv").write_bytes(table.encode(encoding))
            self.exe("export", self.world, *AREA, "-o", "a.csv")
            self.assertIn("Bäume/Größe €", (self.world / "a.csv").read_text(), encoding)
        (self.world / "части" / "表.csv").write_bytes(table.encode("cp1252") + b"rock,\x81,1%\n")
        self.assertIn(f"{AWKWARD}/части/表.csv:3:1: ", self.exe("check", self.world, expect=1).stderr)


@needs_whole
class Serving(WineTest, PlayerTest):
    def test_it_serves_the_viewer_and_its_websocket(self):
        daemon = self.serve_exe(*HTTP)
        viewer = self.installed / "share" / "worldgen" / "viewer"
        self.assertEqual(fetch(daemon, "/").body, (viewer / "index.html").read_bytes())
        for file in filter(pathlib.Path.is_file, viewer.rglob("*")):
            self.assertEqual(fetch(daemon, f"/{file.relative_to(viewer)}").body, file.read_bytes(), file.name)
        for path in "/..%5Cworld.schema.json", "/index.html::$DATA", "/nul", "/missing.js":
            self.assertEqual(fetch(daemon, path).status, 404, path)
        self.assertEqual(fetch(daemon, "/healthz").body, b"ok\n")
        web, plain = WebClient(daemon), daemon.client()
        for client in web, plain:
            client.view(0, 0, 300)
        self.assertTrue(web.ids("tree") and web.features == plain.features)
        daemon.process.send_signal(signal.SIGINT)
        web.wait_closed()
        self.assertEqual(daemon.process.wait(60), 0)
        self.assertIn("stopping", daemon.log())
        self.assertFalse((self.world / "world.db-wal").exists())

    def test_players_join_over_tls_with_their_tokens(self):
        authority = certify(self.world, "authority")
        certificate, key = certify(self.world, "daemon", "IP:127.0.0.1", authority)
        daemon = self.serve_exe(*HTTP, *self.token_key(), "--tls-cert", certificate, "--tls-key", key)
        trust = {"sslopt": {"context": ssl.create_default_context(cafile=authority[0])}}
        web = WebClient(daemon, sign(), **trust)
        web.view(0, 0, 50)
        self.assertTrue(web.ids("tree"))
        self.fails(
            "unauthorized", "signature", WebClient, daemon, sign("another-key-of-thirty-two-bytes!"), **trust
        )
        call = "worldgen-client.exe", "call", "ping", "--connect", daemon.address, "--tls"
        token = {"WORLDGEN_TOKEN": sign()}
        self.wine(*call, "--tls-ca", authority[0], environment=token)
        self.assertIn("certificate is refused", self.wine(*call, environment=token, expect=1).stderr)
        self.add_to_store(authority[0])
        self.wine(*call, environment=token)

    def add_to_store(self, root):
        """That of the tests' own Wine, which is kept in its registry."""
        der = ssl.PEM_cert_to_DER_cert(root.read_text())
        digest = hashlib.sha1(der).digest()
        key = rf"HKCU\Software\Microsoft\SystemCertificates\Root\Certificates\{digest.hex().upper()}"
        blob = b"".join(
            struct.pack("<3I", kind, 1, len(part)) + part for kind, part in ((3, digest), (32, der))
        )
        quietly("wine", "reg", "add", key, "/v", "Blob", "/t", "REG_BINARY", "/d", blob.hex(), "/f")
        self.addCleanup(quietly, "wine", "reg", "delete", key, "/f")

    def test_the_client_tool_calls_and_loads(self):
        daemon = self.serve_exe()
        connect = "--connect", daemon.address
        edit = json.dumps({"ops": [add(state={"name": 'a "b" \\ 世界'})]}, ensure_ascii=False)
        crate = json.loads(self.wine("worldgen-client.exe", "call", "edit", edit, *connect).stdout)["ids"][0]
        self.assertEqual(daemon.client().get(crate)[0]["state"], {"name": 'a "b" \\ 世界'})
        load = "load", "--players", 10, "--seconds", 1, "--radius", 50, "--compress", "--json"
        report = json.loads(self.wine("worldgen-client.exe", *load, *connect).stdout)
        self.assertEqual(report["failed_calls"], 0)
        self.assertGreater(report["views"], 0)

    def test_it_follows_saves(self):
        client = self.serve_exe("--watch").client()
        before = len(client.snapshot((0, 0)))
        self.write(WOODS.replace("10%", "30%"))
        eventually(lambda: len(client.snapshot((0, 0))) > before, "the reload")

    def test_a_database_moves_between_linux_and_windows(self):
        self.write(DEMO)
        crates, felled = [], []
        for serve in self.serve, self.serve_exe, self.serve, self.serve_exe:
            daemon = serve()
            client = daemon.client()
            self.assertEqual([feature["id"] for feature in client.get(*crates, *felled)], crates)
            x = 100 * len(crates)
            felled.append(client.call("find", position=[x, 0, 0], radius=200, limit=1)["features"][0]["id"])
            crates.append(client.edit(add(x + 5000), remove(felled[-1]))["ids"][0])
            client.view(x, 0, 64)
            daemon.stop(signal.SIGINT)
        for report in self.tool_json("verify"), json.loads(self.exe("verify", ".", "--json").stdout):
            self.assertEqual(report["differing"], 0)
        self.assertGreater(self.count("features"), 100)

    def test_postgresql_is_refused_by_name(self):
        said = self.exe("serve", ".", "--db", "postgresql://127.0.0.1/world", expect=1).stderr
        self.assertIn("WORLDGEN_POSTGRES", said)

    def test_a_second_daemon_is_refused(self):
        self.serve_exe()
        said = self.exe("serve", ".", "--listen", "127.0.0.1:0", expect=1).stderr
        self.assertIn("already in use by another worldgen (process", said)


@needs_whole
class Crash(WineTest, test_crash.Crash):
    def serve(self, *options):
        return self.serve_exe(*options)
