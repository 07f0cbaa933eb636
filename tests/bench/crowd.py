"""`worldgen-client load` against a daemon, watched from the moment that all its players have joined."""

import contextlib
import json
import subprocess
import time
from typing import Any, Iterator

from kit import BIN, Daemon, background, cpu_seconds, require


class Crowd:
    def __init__(self, daemon: Daemon, process: "subprocess.Popen[str]"):
        assert process.stderr
        line = process.stderr.readline()
        require(" joined, in " in line, f"the players did not join: {line.strip()}")
        self.daemon, self.process = daemon, process
        self.since, self.cpu_before = time.monotonic(), cpu_seconds(daemon.process.pid)

    def report(self) -> Any:
        """Waits for its end. To its JSON it adds `cores`: how many the daemon has used meanwhile."""
        output, log = self.process.communicate()
        require(self.process.returncode == 0, f"the load failed: {log.strip()}")
        used = cpu_seconds(self.daemon.process.pid) - self.cpu_before
        return {**json.loads(output), "cores": used / (time.monotonic() - self.since)}


@contextlib.contextmanager
def crowd(daemon: Daemon, **options: float) -> Iterator[Crowd]:
    """An option that is True or False is a flag without a value."""
    flags: list[object] = []
    for name, value in options.items():
        if value is not False:
            flags += ["--" + name.replace("_", "-")] + ([] if value is True else [value])
    command = BIN / "worldgen-client", "load", "--connect", daemon.address, "--json", *flags
    with background(*command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        yield Crowd(daemon, process)
