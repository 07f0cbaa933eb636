"""Measures worldgen beside its peers. A missed target is reported; only a row that cannot run fails."""

import argparse
import fnmatch
import json
import math
import multiprocessing
import os
import pathlib
import signal
import sys
import tempfile
from typing import Optional

from figure import Figure, all_rows
from kit import BIN, Bench, Failure, RpcError

# It is Markdown too, for docs/performance.md.
COLUMNS = "| {:<27} | {:>16} | {:<18} | {:>6} | {:<16} | {} |"


def number(value: Optional[float]) -> str:
    """To three digits, or all those before the point."""
    if not value:
        return "-" if value is None else "0"
    return f"{value:,.{max(0, 2 - math.floor(math.log10(abs(value))))}f}"


def line(row: str, figure: Figure) -> str:
    times = "x" if figure.peer else ""
    bounds = (">=", figure.at_least), ("<=", figure.at_most)
    target = [f"{sign} {bound:,g}{times}" for sign, bound in bounds if bound is not None]
    verdict = "MISSED" if figure.verdict == "missed" else figure.verdict or ""
    return COLUMNS.format(
        f"{row}: {figure.name}",
        f"{number(figure.value)} {figure.unit}",
        f"{figure.peer} {number(figure.peer_value)}" if figure.peer else "",
        f"{number(figure.ratio)}x" if figure.ratio else "",
        " ".join([*target, verdict]),
        figure.note,
    )


def measure(name: str, arguments: argparse.Namespace) -> None:
    # Not under /tmp, which may be in memory, where a commit costs nothing.
    with tempfile.TemporaryDirectory(prefix="bench-", dir=BIN.parent) as scratch:
        try:
            for figure in all_rows()[name](Bench(pathlib.Path(scratch), arguments.quick)):
                text = json.dumps({"row": name, **figure.as_json()}) if arguments.json else line(name, figure)
                print(text, flush=True)
        except (Failure, AssertionError, EOFError, RpcError) as failure:  # the rest are the harness's
            print(f"{name}: {str(failure) or 'the daemon hung up'}", file=sys.stderr)
            sys.exit(1)


def main() -> int:
    rows = all_rows()
    listing = (f"  {name:<14} {row.__doc__}" for name, row in rows.items())
    parser = argparse.ArgumentParser(
        "./dev bench",
        description=__doc__,
        epilog="\n".join(["rows:", *listing]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "rows", nargs="*", metavar="ROW", help="names, or patterns such as 'r1_*'; all by default"
    )
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each figure")
    parser.add_argument("--quick", action="store_true", help="only show that the rows work, at tiny sizes")
    arguments = parser.parse_args()
    chosen = []
    for pattern in arguments.rows or ["*"]:
        if not fnmatch.filter(rows, pattern):
            parser.error(f"no row is named {pattern}; there are: {' '.join(rows)}")
        chosen += fnmatch.filter(rows, pattern)

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that what was started is stopped
    if os.getloadavg()[0] > (os.cpu_count() or 1) and not arguments.quick:
        print("this machine is busy, which will spoil the figures that go by the clock", file=sys.stderr)
    if not arguments.json:
        print(COLUMNS.format("row", "measured", "peer", "ratio", "target", "work"))
        print(COLUMNS.format("-" * 27, "-" * 15 + ":", "-" * 18, "-" * 5 + ":", "-" * 16, "----"))
    status = 0
    for name in chosen:
        # A program's peak memory starts at its parent's, so no row may leave this process larger.
        child = multiprocessing.get_context("fork").Process(target=measure, args=(name, arguments))
        sys.stdout.flush()
        child.start()
        try:
            child.join()
        finally:
            child.terminate()
            child.join()
        status |= child.exitcode != 0
    return status


if __name__ == "__main__":
    sys.exit(main())
