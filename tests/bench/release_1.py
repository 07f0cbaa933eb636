"""Release 1, from this repository's history: its files, and its programs."""

import shutil
import subprocess
import tempfile
from typing import Optional

from kit import BIN as TODAY
from kit import ROOT as CHECKOUT
from kit import Bench, run

COMMIT = "b402325"
ROOT = TODAY.parent / "peers" / "release-1"
BIN = ROOT / "build" / "bin"
DEMO = ROOT / "examples" / "demo"
NO_HISTORY = f"release 1 is commit {COMMIT}, which git cannot find here"


def unpack() -> bool:
    """Puts its files in ROOT, unless there is no history to take them from."""
    if ROOT.exists():
        return True
    ROOT.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=ROOT.parent) as scratch:
        command = [
            "git",
            "-C",
            str(CHECKOUT),
            "archive",
            "--prefix=files/",
            f"--output={scratch}/tar",
            COMMIT,
        ]
        if not shutil.which("git") or subprocess.run(command, capture_output=True).returncode != 0:
            return False
        run("tar", "-xf", f"{scratch}/tar", "-C", scratch)
        shutil.move(f"{scratch}/files", ROOT)
    return True


def missing(bench: Bench) -> Optional[str]:
    """Builds its programs into BIN, or says why not."""
    if not unpack():
        return NO_HISTORY
    if (BIN / "worldgen-probe").exists():
        return None
    if bench.quick:
        return "a quick run does not build release 1"
    run("cmake", "-S", ROOT, "-B", BIN.parent, "-DCMAKE_BUILD_TYPE=Release")
    for target in "worldgen-import", "worldgen", "worldgen-client", "worldgen-probe":
        run("cmake", "--build", BIN.parent, "--target", target, "--parallel", 2)
    return None
