"""The man pages and the completion scripts, as their real readers take them."""

import re
import shlex
import subprocess

from harness import PATIENCE_S, WorldTest

PROGRAMS = "worldgen", "worldgen-client"


class Manual(WorldTest):
    def printed(self, program, *arguments):
        return self.run_program(program, *arguments).stdout

    def options_by_command(self, program):
        commands = re.findall(r"^  (\w+) ", self.printed(program, "--help"), re.M)
        self.assertGreater(len(commands), 2)
        return {
            c: re.findall(r"^  (--?\w[-\w]*)", self.printed(program, c, "--help"), re.M) for c in commands
        }

    def read_by(self, command, text):
        done = subprocess.run(
            command, input=text, capture_output=True, text=True, timeout=PATIENCE_S, cwd=self.world
        )
        self.assertEqual((done.returncode, done.stderr), (0, ""), done.stdout)
        return done.stdout

    def bash_completes(self, line):
        words = line.split(" ")
        call = f"""
            COMP_WORDS=({shlex.join(words)}) COMP_CWORD={len(words) - 1}
            _{words[0]} {shlex.join([words[0], words[-1], words[-2]])}
            echo "${{COMPREPLY[@]}}"
        """
        return self.read_by(["bash"], self.printed(words[0], "--completion", "bash") + call).split()

    def test_a_man_page_is_sound_and_has_every_option_under_its_command(self):
        for program in PROGRAMS:
            page = self.read_by(
                ["groff", "-man", "-ww", "-Tascii", "-P-cbou"], self.printed(program, "--man")
            )
            sections = dict(re.findall(rf"^   {program} (\w+)(.*?)(?=^ {{0,3}}\S)", page, re.M | re.S))
            for command, options in self.options_by_command(program).items():
                for option in options:
                    self.assertIn(option, sections[command])

    def test_bash_completes_commands_and_their_options(self):
        for program in PROGRAMS:
            for command, options in self.options_by_command(program).items():
                self.assertIn(command, self.bash_completes(f"{program} {command[:2]}"))
                self.assertCountEqual(self.bash_completes(f"{program} {command} -"), ["--help", *options])

    def test_bash_completes_files_only_where_one_is_wanted(self):
        self.assertEqual(self.bash_completes("worldgen check wor"), ["world.yaml"])
        self.assertEqual(self.bash_completes("worldgen map . -o wor"), ["world.yaml"])
        self.assertEqual(self.bash_completes("worldgen map . --radius "), [])

    def test_the_other_shells_get_every_option(self):
        for program in PROGRAMS:
            zsh, fish = (self.printed(program, "--completion", shell) for shell in ("zsh", "fish"))
            for command, options in self.options_by_command(program).items():
                for option in options:
                    self.assertRegex(zsh, rf"(?m)^{command}\)\n(  .*\n)+    '\*?{option}=?\[")
                    self.assertRegex(fish, rf"from {command}' -[ls] {option.lstrip('-')} ")

    def test_an_unknown_shell_is_wrong_usage(self):
        for shell in [], ["csh"]:
            self.assertIn("bash, zsh", self.run_program("worldgen", "--completion", *shell, expect=2).stderr)
