"""The version is that of CMakeLists.txt. Files that other tools read as they lie must repeat it."""

import re
import subprocess

from harness import BIN, ROOT, WorldTest

VERSION = re.search(r"project\(worldgen VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
REPEATED = {
    "client/csharp/NuGet~/Worldgen.Client.csproj": r"<Version>(.*)</Version>",
    "client/csharp/package.json": r'"version": "(.*)"',
    "client/godot/addons/worldgen/plugin.cfg": r'version="(.*)"',
    "client/web/package.json": r'"version": "(.*)"',
    "client/web/package-lock.json": r'"name": "worldgen-client",\s*"version": "(.*)"',
    "deploy/kubernetes.yaml": r"image: \S*/worldgen:(\S+)",
}


class Version(WorldTest):
    def test_every_package_has_it(self):
        for path, pattern in REPEATED.items():
            self.assertEqual(set(re.findall(pattern, (ROOT / path).read_text())), {VERSION}, path)

    def test_the_programs_print_it(self):
        for program in "worldgen", "worldgen-client":
            self.assertEqual(self.run_program(program, "--version").stdout, f"{program} {VERSION}\n")

    def test_the_manual_names_no_package_of_another(self):
        manual = "".join(page.read_text() for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
        named = re.findall(r"worldgen[-._a-z]*(\d+\.\d+\.\d+)\S*\.(?:deb|nupkg|tgz|zip)", manual, re.I)
        self.assertEqual(set(named), {VERSION})

    def test_the_libraries_keep_the_names_that_games_were_linked_to(self):
        for name in "libworldgen-client.so", "libworldgen.so":
            headers = subprocess.check_output(["objdump", "-p", BIN.parent / "lib" / name], text=True)
            self.assertEqual(re.findall(r"SONAME +(\S+)", headers), [f"{name}.0"])
