"""What a row reports, and how rows are found."""

import dataclasses
import importlib
import pathlib
from typing import Any, Callable, Iterator, Optional

from kit import Bench


@dataclasses.dataclass
class Figure:
    """One number. `at_least` and `at_most` bound its ratio to its peer; or, if it has none, the number."""

    name: str
    value: float
    unit: str
    peer: Optional[str] = None
    peer_value: Optional[float] = None  # None if the peer is not installed
    at_least: Optional[float] = None
    at_most: Optional[float] = None
    note: str = ""

    @property
    def ratio(self) -> Optional[float]:
        return self.value / self.peer_value if self.peer_value else None

    @property
    def verdict(self) -> Optional[str]:
        judged = self.ratio if self.peer else self.value
        if judged is None:
            return "skipped"
        if self.at_least is None and self.at_most is None:
            return None
        low = self.at_least is not None and judged < self.at_least
        high = self.at_most is not None and judged > self.at_most
        return "missed" if low or high else "met"

    def as_json(self) -> dict[str, Any]:
        return {**dataclasses.asdict(self), "ratio": self.ratio, "verdict": self.verdict}


Figures = Iterator[Figure]
Row = Callable[[Bench], Figures]
_rows: dict[str, Row] = {}


def add_row(name: str, summary: str, measure: Row) -> None:
    """The name and the summary appear in --help."""
    measure.__doc__ = summary
    _rows[name] = measure


def row(measure: Row) -> Row:
    """Makes a function in rows/ a row. The first line of its docstring is the summary."""
    add_row(measure.__name__, (measure.__doc__ or "").splitlines()[0], measure)
    return measure


def all_rows() -> dict[str, Row]:
    for file in sorted((pathlib.Path(__file__).parent / "rows").glob("*.py")):
        importlib.import_module(f"rows.{file.stem}")
    return _rows
