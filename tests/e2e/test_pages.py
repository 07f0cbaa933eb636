"""The manual holds together: whatever a page points to is there."""

import os
import pathlib
import re
import unittest

import pages
from harness import ROOT

DOCS = sorted((ROOT / "docs").glob("*.md"))


def prose(file):
    return re.sub(pages.FENCE, "", file.read_text(), flags=re.M | re.S)


def links(file):
    return re.findall(r"\]\((?!https?:)([^)]+)\)", prose(file))


def anchor(heading):
    """As GitHub makes it."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def bold_words(text):
    return [" ".join(word.lower().split()) for word in re.findall(r"\*\*(.+?)\*\*", text, re.S)]


def source_paths():
    for folder, folders, files in os.walk(ROOT):
        folders[:] = set(folders) - {".git", "build", "node_modules"}
        yield from (pathlib.Path(folder, name).relative_to(ROOT) for name in folders + files)


def named_paths(file):
    """Code that has a slash or a source's extension. What is built, and routes like /rpc, are no sources."""
    words = re.findall(r"`([\w.][\w./*-]*)`", prose(file))
    return [
        w for w in words if re.search(r"/|\.(c|h|py|ts|js|sql|md|txt)$", w) and not w.startswith("build/")
    ]


class Pages(unittest.TestCase):
    def test_every_link_leads_to_a_file_and_a_heading(self):
        for file in [*ROOT.glob("*.md"), *DOCS]:
            for link in links(file):
                with self.subTest(page=file.name, link=link):
                    path, _, fragment = link.partition("#")
                    target = file.parent / path if path else file
                    self.assertTrue(target.exists())
                    if fragment:
                        self.assertIn(fragment, [*map(anchor, re.findall(r"^#+ (.*)", prose(target), re.M))])

    def test_every_path_that_a_contributor_is_sent_to_exists(self):
        """A path may leave out the folders above it, as in a table's row about one of them."""
        paths = list(source_paths())
        for file in ROOT / "CONTRIBUTING.md", ROOT / "docs" / "architecture.md":
            named = named_paths(file)
            self.assertGreater(len(named), 5)
            self.assertEqual([name for name in named if not any(p.match(name) for p in paths)], [], file.name)

    def test_the_contributors_patches_still_fit_the_sources(self):
        diffs = "".join(pages.blocks("../CONTRIBUTING.md", "diff"))
        patches = re.findall(r"^--- (.*)\n((?:[ +].*\n)+)", diffs, re.M)
        self.assertEqual("".join(f"--- {path}\n{lines}" for path, lines in patches), diffs)
        self.assertTrue(patches)
        for path, lines in patches:
            context = "".join(re.findall(r"^ (.*\n)", lines, re.M))
            self.assertEqual((ROOT / path).read_text().count(context), 1, f"{path}:\n{context}")

    def test_the_readme_lists_every_page(self):
        listed = re.findall(r"^\| \[.*?\]\(docs/(.*?)\)", prose(ROOT / "README.md"), re.M)
        self.assertCountEqual(listed, [file.name for file in DOCS])

    def test_the_index_of_concepts_leads_to_each_word(self):
        text, index = pages.read("concepts.md").split("\n## Index\n")
        sections = re.findall(r"^## (.*?)\n(.*?)(?=^## |\Z)", text, re.M | re.S)
        defined = [(word, anchor(heading)) for heading, body in sections for word in bold_words(body)]
        self.assertEqual(re.findall(r"\[(.*?)\]\(#(.*?)\)", index.lower()), sorted(defined))

    def test_the_tutorials_words_are_among_the_concepts(self):
        taught = {word.removesuffix("s") for word in bold_words(pages.read("tutorial.md"))}
        defined = {word.removesuffix("s") for word in bold_words(pages.read("concepts.md"))}
        self.assertIn("chunk", taught)
        self.assertEqual(taught - defined, set())
