"""Release 1's clients and their own tests, built from this repository's history, against today's daemon."""

import json
import os
import pathlib
import shutil
import subprocess
import tempfile
import unittest

from harness import BIN, PATIENCE_S, ROOT, SANITIZED, WorldTest
from harness import add, clear, dig, disc, features_of, numbers, remove, sculpt, sqlite_only

RELEASE_1 = "b402325"
C_TESTS = "test_client", "test_client_lights", "test_client_reset", "test_mirror"
NODE_MODULES = ROOT / "client" / "web" / "node_modules"

scratch = tempfile.TemporaryDirectory()
OLD = pathlib.Path(scratch.name)


def run(*command, folder=OLD, **environment):
    options = {"cwd": folder, "env": {**os.environ, **environment}, "timeout": 4 * PATIENCE_S}
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)
    assert done.returncode == 0, f"{command[0]} ended with {done.returncode}:\n{done.stdout}"
    return done.stdout


def setUpModule():
    unittest.addModuleCleanup(scratch.cleanup)
    archive = ["git", "-C", ROOT, "archive", "--output", OLD / "sources.tar", RELEASE_1]
    if not shutil.which("git") or subprocess.run(archive, capture_output=True).returncode != 0:
        raise unittest.SkipTest(f"release 1 is built from commit {RELEASE_1}, which git cannot find here")
    run("tar", "-xf", "sources.tar")


def build_c():
    """Its CMake files would build its daemon too, for helpers that these tests never call."""
    libraries = run("pkg-config", "--libs", "msgpack-c" if has_package("msgpack-c") else "msgpack").split()
    libraries += ["-lssl", "-lcrypto", "-lzstd", "-ljansson", "-lxxhash", "-lcmocka", "-lm"]
    cc = "cc", "-w", "-std=c11", "-D_GNU_SOURCE", "-I.", "-fPIC", "-fvisibility=hidden", "-ffunction-sections"
    cc += "-DWG_BUILDING_CLIENT", f'-DWG_BIN_DIR="{BIN}"', f'-DWG_SOURCE_DIR="{OLD}"', "-Wl,--gc-sections"
    wire = "base/arena base/buffer base/error base/table base/text address convert coords frame geometry"
    wire += " layer_names pack planes read base/hash json json_parse"
    helpers = [f"tests/unit/{name}.c" for name in ("daemon", "scene", "wire")]
    run(*cc, "-c", *(f"proto/{name}.c" for name in wire.split()), *helpers)
    run("ar", "rcs", "libsupport.a", *OLD.glob("*.o"))
    client = [file for file in OLD.glob("client/c/*.c") if not file.name.startswith("no_")]
    library = "libworldgen-client.so.0"
    run(*cc, "-shared", f"-Wl,-soname,{library}", "-o", library, *client, "libsupport.a", *libraries)
    for source in ROOT / "tests" / "e2e" / "old_game.c", *(
        OLD / "tests" / "unit" / f"{t}.c" for t in C_TESTS
    ):
        run(*cc, "-o", source.stem, source, library, "libsupport.a", *libraries)


def has_package(name):
    return subprocess.run(["pkg-config", "--exists", name]).returncode == 0


@sqlite_only
class TheCLibrary(WorldTest):
    @classmethod
    def setUpClass(cls):
        build_c()

    def run_its_tests(self, library_folder):
        for test in C_TESTS:
            with self.subTest(test):
                self.assertIn("PASSED", run(OLD / test, LD_LIBRARY_PATH=str(library_folder)))

    def test_it_passes_its_own_tests(self):
        self.run_its_tests(OLD)

    @unittest.skipIf(SANITIZED, "a sanitized library needs a sanitized program")
    def test_programs_that_were_built_against_it_run_with_todays(self):
        self.run_its_tests(BIN.parent / "lib")

    def start_game(self, daemon):
        options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": {"LD_LIBRARY_PATH": str(OLD)}}
        self.game = subprocess.Popen([OLD / "old_game", daemon.address], text=True, **options)
        self.addCleanup(self.game.__exit__, None, None, None)
        self.addCleanup(self.game.kill)

    def check_game(self, witness, resumed=False):
        """It must hold what a newcomer would. Returns that."""
        print(file=self.game.stdin, flush=True)
        held, fresh = json.loads(self.game.stdout.readline()), {}
        self.assertEqual(held.pop("connections") > 1, resumed)
        for cx, cz in disc(0, 0, 40):
            chunk = witness.call("get_chunk", cx=cx, cz=cz)
            ys = {name: feature["position"][1] for name, feature in features_of(chunk).items()}
            fresh[f"{cx} {cz}"] = {"rev": chunk["rev"], "heights": numbers("f", chunk["heights"]), **ys}
        self.assertEqual(held, fresh)
        return held

    def test_it_stays_right_while_another_client_changes_the_ground(self):
        daemon = self.serve()
        self.start_game(daemon)
        other = daemon.client()
        other.call("hello", ground_deltas=True, name="digger")
        first = self.check_game(other)
        ops = dig(0, 0, 12, falloff=5), sculpt("flatten", 30, 2, 9, height=9, props="remove"), add(31, 3)
        ops += sculpt("smooth", -5, 5, 12, props="stay"), sculpt("reset", 0, 0, 4), clear(-20, -20, 15)
        for request in [other.send("edit", ops=[op]) for op in ops]:
            [last] = other.wait(request)["ids"]
        changed = self.check_game(other)
        self.assertNotEqual(changed["0 0"]["heights"], first["0 0"]["heights"])
        self.assertLess(len(changed["-1 -1"]), len(first["-1 -1"]))
        other.edit(remove(last))
        self.check_game(other)
        other.call("revert", actor="digger")
        self.assertEqual(self.check_game(other)["0 0"]["heights"], first["0 0"]["heights"])

    def test_after_a_drain_it_resumes_at_the_next_daemon(self):
        daemon = self.serve()
        self.start_game(daemon)
        other = daemon.client()
        self.check_game(other)
        other.edit(dig(0, 0))
        other.call("drain", seconds=0)
        self.assertEqual(daemon.process.wait(PATIENCE_S), 0)
        other = self.serve(port=daemon.port).client()
        other.edit(dig(9, 9), add())
        self.assertEqual(self.check_game(other, resumed=True)["0 0"]["rev"], 2)


@unittest.skipUnless(NODE_MODULES.exists(), "./dev test installs the packages of client/web")
class TheTypeScriptClient(unittest.TestCase):
    def test_it_passes_its_own_tests(self):
        web = OLD / "client" / "web"
        (web / "node_modules").symlink_to(NODE_MODULES)
        run(NODE_MODULES / ".bin" / "esbuild", *web.glob("src/*.ts"), "--outdir=dist", folder=web)
        report = run("node", "--test-reporter=tap", "test/client.test.js", folder=web, WORLDGEN_BIN=str(BIN))
        self.assertRegex(report, r"# pass 1\d\n# fail 0")
