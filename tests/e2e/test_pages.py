"""The manual holds together: whatever a page points to is there."""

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
