"""What rows are made with: scratch worlds, and programs that are started, measured and always stopped."""

import contextlib
import ctypes
import dataclasses
import json
import os
import pathlib
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from typing import Any, Callable, Iterator, TypeVar

sys.path.append(str(pathlib.Path(__file__).resolve().parents[1] / "e2e"))
import postgres  # noqa: E402, F401
from harness import BIN, ROOT, Client, Daemon, RpcError, disc, distance_to, eventually  # noqa: E402, F401

DEMO = ROOT / "examples" / "demo"
PATIENCE_S = 300
T = TypeVar("T")


class Failure(Exception):
    """A row could not do the work that it is meant to measure."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Failure(complaint)


def in_turns(turns: int, key: Callable[[T], float], *measures: Callable[[], T]) -> list[T]:
    """The median result of each. Taking turns, they share whatever else happens to the machine."""
    results = [[measure() for measure in measures] for _ in range(turns)]
    return [sorted(own, key=key)[turns // 2] for own in zip(*results)]


def cpu_seconds(pid: int) -> float:
    clock = ctypes.c_int()
    require(ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)) == 0, f"process {pid} is gone")
    return time.clock_gettime(clock.value)


def peak_mb(pid: int) -> float:
    """The most that a running process has had resident. MB are 10^6 bytes throughout."""
    status = pathlib.Path(f"/proc/{pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


@dataclasses.dataclass
class Finished:
    output: str
    seconds: float
    cpu_seconds: float
    peak_mb: float  # never less than this interpreter's own, some 20 MB, which a child starts out with

    def json(self) -> Any:
        return json.loads(self.output)


def run(*command: object, **popen: Any) -> Finished:
    """Runs a program to its end, which must be a success."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as log:
        start = time.monotonic()
        with background(*words, stdout=out, stderr=log, **popen) as process:
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.monotonic() - start
        out.seek(0)
        log.seek(0)
        require(status == 0, f"{pathlib.Path(words[0]).name} {words[1]} failed: {log.read()[-2000:].strip()}")
        return Finished(out.read(), seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


@contextlib.contextmanager
def background(*command: object, **popen: Any) -> Iterator["subprocess.Popen[str]"]:
    """A process that is killed when the block is left, or patience runs out."""
    with subprocess.Popen([str(word) for word in command], text=True, **popen) as process:
        watchdog = threading.Timer(PATIENCE_S, process.kill)
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.kill()


@contextlib.contextmanager
def serving(world: pathlib.Path, *options: object, programs: pathlib.Path = BIN) -> Iterator[Daemon]:
    daemon = Daemon(world, *options, program=programs / "worldgen")
    try:
        yield daemon
        daemon.stop()
    finally:
        daemon.kill()


@dataclasses.dataclass
class Bench:
    """What one row is given."""

    scratch: pathlib.Path  # empty, and deleted afterwards
    quick: bool  # only shows that the row works: its figures mean nothing

    def size(self, full: T, quick: T) -> T:
        return quick if self.quick else full

    def folder(self) -> pathlib.Path:
        return pathlib.Path(tempfile.mkdtemp(dir=self.scratch))

    def world(self, source: pathlib.Path = DEMO) -> pathlib.Path:
        """A copy of a world's folder, with nothing stored."""
        ignore = shutil.ignore_patterns("*.db", "*.db-*", "*.db.*")
        return pathlib.Path(shutil.copytree(source, self.folder() / source.name, ignore=ignore))

    def probe(self, name: str, **params: object) -> Any:
        """Runs a function of probe/. None if it needs a peer that is not installed."""
        text = json.dumps({"seconds": self.size(1.5, 0), **params}, default=str)
        return run(BIN / "worldgen-probe", name, text).json()

    def pregen(self, world: pathlib.Path, radius: float, *options: object) -> Finished:
        return run(
            BIN / "worldgen", "pregen", world, "--center", "0,0", "--radius", radius, "--json", *options
        )
