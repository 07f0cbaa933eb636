"""Reads the manual's pages, so that tests can run what they show."""

import re

from harness import ROOT

FENCE = r"^```(?P<language>\w*)\n(?P<code>.*?)^```"


def read(page):
    return (ROOT / "docs" / page).read_text()


def blocks_by_heading(page, language):
    """Each block of code, with its page and the heading above it."""
    heading = None
    for title, kind, code in re.findall(rf"^#+ ([^\n]*)|{FENCE}", read(page), re.M | re.S):
        heading = title or heading
        if kind == language:
            yield (page, heading), code


def blocks(page, language):
    return [code for _, code in blocks_by_heading(page, language)]


def block(page, language, start=""):
    """The first block in that language that starts so."""
    return next(code for code in blocks(page, language) if code.startswith(start))
