"""The two libraries as MinGW builds them: what they need and export, and games that use them under Wine."""

import json
import os
import re
import select
import shutil
import subprocess
import unittest

from harness import MEADOWS, PATIENCE_S, ROOT, Client, add, disc, remove
from wine import AWKWARD, ENVIRONMENT, PACKAGE, WineTest, needs_package, needs_whole, windows_path

SOURCES = ROOT / "tests" / "e2e" / "windows"
MINGW = "x86_64-w64-mingw32-gcc-posix"
WINDOWS_OWN = "advapi32 bcrypt crypt32 iphlpapi kernel32 msvcrt psapi shell32 user32 userenv ws2_32".split()


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def headers_of(binary):
    return run("x86_64-w64-mingw32-objdump", "-p", binary)


def needs(binary):
    return {name.lower() for name in re.findall(r"DLL Name: (\S+)\.dll", headers_of(binary), re.I)}


def exports(binary):
    return set(
        re.findall(r"\] (\S+)", headers_of(binary).split("[Ordinal/Name Pointer]")[1].split("\n\n")[0])
    )


@needs_package
class Package(unittest.TestCase):
    def test_nothing_needs_a_library_that_windows_lacks(self):
        binaries = [*PACKAGE.rglob("*.dll"), *PACKAGE.rglob("*.exe")]
        self.assertIn(PACKAGE / "bin" / "libworldgen.dll", binaries)
        for binary in binaries:
            beside = {"libworldgen"} if binary.name == "worldgen_godot.dll" else set()
            self.assertEqual(needs(binary) - set(WINDOWS_OWN), beside, binary)

    def test_each_library_exports_what_its_header_declares_and_no_more(self):
        for library, header in ("libworldgen", "worldgen_host.h"), (
            "libworldgen-client",
            "worldgen_client.h",
        ):
            text = (PACKAGE / "include" / header).read_text()
            declared = set(re.findall(r"^WG_\w*API [^(;]*?(\w+)\(", text, re.M))
            self.assertEqual(exports(PACKAGE / "bin" / f"{library}.dll"), declared)

    @needs_whole
    def test_the_godot_addon_has_the_files_that_it_names(self):
        folder = PACKAGE / "godot" / "addons" / "worldgen" / "bin"
        text = (folder / "worldgen.gdextension").read_text()
        extension, *others = re.findall(r'^windows\.x86_64 = \{?"(.*?)"', text, re.M)
        self.assertEqual(exports(folder / extension), {re.search(r'entry_symbol = "(\w+)"', text)[1]})
        for name in *others, "worldgen-import.exe":
            self.assertTrue((folder / name).is_file(), name)


class Streams:
    """A game's standard input and output, as if they were a socket."""

    def __init__(self, process):
        self.process = process
        self.close = process.stdin.close

    def sendall(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def recv(self, size):
        assert select.select([self.process.stdout], [], [], PATIENCE_S)[0], "the game is silent"
        return os.read(self.process.stdout.fileno(), size)


class Game(Client):
    def open(self, process, _):
        self.process = process
        return Streams(process)

    def quit(self):
        self.close()
        assert (self.process.wait(PATIENCE_S), self.process.stderr.read()) == (0, b"")


class Games(WineTest):
    text = MEADOWS

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.compile(SOURCES / "game.c")

    @classmethod
    def compile(cls, source, *libraries):
        program = cls.installed / "bin" / f"{source.stem}.exe"
        folders = [f"-I{cls.installed}/include", f"-L{cls.installed}/lib"]
        run(MINGW, source, "-o", program, *folders, *libraries)
        return program.name

    def start(self, **options):
        """The game, and the first line that it has printed."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = ["wine", self.installed / "bin" / "game.exe"]
        process = self.enterContext(subprocess.Popen(command, env=ENVIRONMENT, cwd=self.world, **pipes))
        self.addCleanup(process.kill)
        game = Game(process)
        game.socket.sendall(json.dumps({"world": ".", **options}, ensure_ascii=False).encode() + b"\n")
        return game, process.stderr.readline().decode()

    def play(self, **options):
        game, said = self.start(**options)
        self.assertEqual(said, "opened\n")
        return game

    def test_a_game_with_decimal_commas_gets_what_the_daemon_gives_on_linux(self):
        game = self.play(world=windows_path(self.world), db="сейв.db", log="журнал.txt", history_days=1.5)
        client = self.serve().client()
        for cx, cz in sorted(disc(0, 0, 40)):
            self.assertEqual(game.call("get_chunk", cx=cx, cz=cz), client.call("get_chunk", cx=cx, cz=cz))
        self.assertTrue(client.snapshot((0, 0)))
        crate = game.edit(add(state={"weight": 0.5}))["ids"][0]
        game.quit()
        self.assertIn("stopping\n", (self.world / "журнал.txt").read_text())
        saved = self.serve("--db", self.world / "сейв.db").client()
        self.assertEqual(saved.get(crate)[0]["state"], {"weight": 0.5})

    def test_a_save_goes_from_linux_to_a_game_that_is_killed_and_back(self):
        daemon = self.serve()
        felled, kept = sorted(i for i, f in daemon.client().snapshot((0, 0)).items() if f["rule"] == "rock")[
            :2
        ]
        daemon.client().edit(remove(felled))
        daemon.stop()
        game = self.play()
        self.assertEqual([feature["id"] for feature in game.get(felled, kept)], [kept])
        crates = [game.edit(add(x))["ids"][0] for x in range(20)]
        game.process.kill()
        game.process.wait()
        game = self.play()
        self.assertEqual(len(game.get(*crates)), 20)
        game.quit()
        self.assertEqual(len(self.serve().client().get(*crates, felled)), 20)

    def test_a_save_that_is_open_is_refused(self):
        game = self.play()
        self.assertRegex(self.start()[1], r"already in use by another worldgen \(process \d+\)")
        (self.world / "world.db.lock").unlink()
        self.assertIn("already in use by another worldgen", self.start(db=windows_path(self.db).upper())[1])
        game.edit(add())
        game.quit()
        self.play().quit()

    def test_a_refusal_names_the_file_in_its_own_script(self):
        self.assertIn(f"{AWKWARD}/нет.yaml", self.start(world="нет.yaml")[1])

    def test_a_friend_joins_over_tcp(self):
        game = self.play(listen="127.0.0.1:0")
        friend = Client(int(game.call("address")["listen"].split(":")[1]))
        self.addCleanup(friend.close)
        self.assertEqual(len(game.get(friend.edit(add())["ids"][0])), 1)
        game.quit()

    def test_the_example_game_finds_its_cairn_again(self):
        program = self.compile(ROOT / "examples" / "single_player.c", "-lworldgen", "-lworldgen-client")
        first, second = (re.findall(r"cairns: (\d+)", self.wine(program).stdout)[0] for _ in range(2))
        self.assertEqual(int(second), int(first) + 1)

    def test_the_example_client_streams_and_then_names_a_daemon_that_has_gone(self):
        program = self.compile(ROOT / "examples" / "walk.c", "-lworldgen-client")
        daemon = self.serve()
        held = int(re.search(r"holding (\d+)", self.wine(program, f"localhost:{daemon.port}").stdout)[1])
        client = daemon.client()
        least, most = (sum(len(client.snapshot(at)) for at in disc(200, 0, r)) for r in (64, 96))
        self.assertTrue(0 < least <= held <= most)
        daemon.stop()
        self.assertIn(
            f"{daemon.address}: cannot connect: ", self.wine(program, daemon.address, expect=1).stderr
        )

    @needs_whole
    def test_a_program_built_in_microsofts_manner_links_to_both_libraries(self):
        lib, built = self.installed / "lib", self.world / "bare.obj"
        flags = "--driver-mode=cl --target=x86_64-pc-windows-msvc /c /W4 /WX /GS- /Zl /clang:-ffreestanding"
        (self.world / "string.h").write_text("void *memset(void *, int, size_t);\n")
        folders = f"/I{self.installed}/include", f"/I{self.world}"
        run("clang", *flags.split(), *folders, f"/Fo{built}", "--", SOURCES / "bare.c")
        system = [run(MINGW, f"-print-file-name=lib{name}.a").strip() for name in ("kernel32", "msvcrt")]
        flags = ["/entry:start", "/subsystem:console", "/WX", f"/out:{self.world.parent}/bare.exe"]
        run("lld-link", *flags, built, lib / "worldgen.lib", lib / "worldgen-client.lib", *system)
        shutil.copy(
            self.world.parent / "bare.exe", self.installed / "bin"
        )  # lld cannot write to a path with %
        self.wine("bare.exe")
        self.assertTrue(self.db.exists())

    @needs_whole
    def test_a_game_finds_the_importer(self):
        shutil.copytree(ROOT / "examples" / "cave", self.world, dirs_exist_ok=True)
        game = self.play()
        self.assertEqual(
            game.snapshot((0, 0)), self.serve("--db", self.world / "b.db").client().snapshot((0, 0))
        )
        self.assertTrue(game.snapshot((0, 0)))
        game.quit()
