"""Rules from spreadsheets."""

import csv
import io

from harness import WorldTest

LAND = """\
terrain: {height: 30, noise: {wavelength: 60}}
climate: {wet: {wavelength: 40}}
biomes: {dry: {climate: {wet: 0.2}}, mid: {climate: {wet: 0.5}}, wet: {climate: {wet: 0.8}}}
rooms: {hall: {floor_y: -9, pieces: {wall: w, door: d, floor: f, ceiling: c}}}
"""

RULES = """\
features:
  rock: {asset: Gerölle, chance: 8%, rotation: random_yaw, scale: [0.5, 2], biomes: [dry, wet], persist: true}
  vent: {asset: vent, chance: 0.25, rotation: yaw4, target: hall, surface: ceiling, data: {health: 2.5}}
  glow: {asset: glow, chance: 12.5%, rotation: yaw8, persist: false, light: {color: "#ffd9a0"}}
"""

TABLE = [
    "name|asset|chance|rotation|scale|biomes|persist|target|surface|data.health|light color".split("|"),
    "rock|Gerölle|8%|random_yaw|0.5..2|dry wet|true||||".split("|"),
    "vent|vent|0.25|yaw4||||hall|ceiling|2.5|".split("|"),
    "glow|glow|12.5%|yaw8|||false||||#ffd9a0".split("|"),
]

COMMAS = {"0.25": "0,25", "12.5%": "12,5 %", "0.5..2": "0,5..2"}


def sheet(cells=None, rows=TABLE, **dialect):
    """The table as a spreadsheet saves it, with some cells spelt otherwise."""
    out = io.StringIO()
    csv.writer(out, **dialect).writerows([(cells or {}).get(cell, cell) for cell in row] for row in rows)
    return out.getvalue()


def with_column(*cells):
    return [row + [cell] for row, cell in zip(TABLE, cells)]


class Tables(WorldTest):
    def save(self, table):
        self.write(LAND + "tables: [props.csv]\n")
        (self.world / "props.csv").write_bytes(table if isinstance(table, bytes) else table.encode())

    def served(self):
        for path in self.world.glob("world.db*"):
            path.unlink()
        daemon = self.serve("--workers", 1)
        client = daemon.client()
        result = client.call("hello", protocol=1)["rules"], client.call("get_chunk", cx=0, cz=0)
        daemon.stop()
        return result

    def assert_like_yaml(self, *tables):
        self.write(LAND + RULES)
        expected = self.served()
        self.assertEqual(
            {batch["rule"] for batch in expected[1]["batches"]}, {"rock", "vent", "glow", "hall"}
        )
        for table in tables:
            with self.subTest(table=table):
                self.save(table)
                self.assertTrue(self.served() == expected)

    def test_encodings_and_separators_give_the_bytes_of_yaml(self):
        self.assert_like_yaml(
            *(sheet().encode(name) for name in ("utf-8", "utf-8-sig", "utf-16-le", "cp1252")),
            ("\ufeff" + sheet()).encode("utf-16-be"),
            sheet(delimiter="\t").encode("utf-16"),
            sheet({**COMMAS, "2.5": "2,5"}, delimiter=";"),
            sheet(COMMAS, delimiter="\t"),
            sheet(COMMAS, quoting=csv.QUOTE_ALL, lineterminator="\r"),
            "sep=;\n" + sheet(delimiter=";", lineterminator="\n").rstrip(),
        )

    def test_titles_gaps_notes_and_any_headings_give_the_bytes_of_yaml(self):
        self.assert_like_yaml(
            sheet(rows=[["Props, by name"], [], TABLE[0], [""] * 11, *TABLE[:0:-1], ["# old", "x"], []]),
            sheet(rows=[["", *row[::-1], ""] for row in TABLE]),
            sheet(rows=with_column("Notes", 'a "big" one,\nor two', "", "")),
            sheet({"light color": "Light colour"}, with_column("Remarks", "ask Sam", "", "")),
            sheet(rows=with_column("# cost", "1,000", "", "")),
            sheet({"name": " NAME ", "chance": "Rarity", "light color": "LightColor", "biomes": "Biome"}),
            sheet({"scale": "Scale Min", "0.5..2": "0.5"}, with_column("scale_max", "2", "", "")),
            sheet({"light color": "light", "#ffd9a0": '{color: "#ffd9a0"}'}),
        )

    def test_each_spelling_of_a_value_gives_the_bytes_of_yaml(self):
        ranges = "0.5-2", "0.5 to 2", "0.5; 2", "[0.5, 2]", "0.5\u20132"
        lists = "dry,wet", "wet; dry", "[dry, wet]", "dry|wet", "dry, wet"
        flags = ("TRUE", "FALSE"), ("yes", "No"), ("1", "0"), ("WAHR", "FALSCH"), ("True", "False")
        chances = "8 %", "8.00%", "0.08", "8\u00a0%", "8E-02"
        self.assert_like_yaml(
            *(
                sheet({"0.5..2": scale, "dry wet": biomes, "true": yes, "false": no, "8%": chance})
                for scale, biomes, (yes, no), chance in zip(ranges, lists, flags, chances)
            )
        )

    def test_unreals_export_gives_the_bytes_of_yaml(self):
        cells = {
            "name": "---",
            "rotation": "Spawn Rotation",
            "surface": "SpawnPosition",
            "random_yaw": "Random Z",
            "yaw4": "4-dir random Z",
            "yaw8": "8-dir random Z",
            "ceiling": "Ceiling",
            "0.25": "0.250000",
            "0.5..2": "(Min=0.500000,Max=2.000000)",
            "dry wet": '("dry","wet")',
        }
        rows = with_column("Collection", "None", "None", "None")
        self.assert_like_yaml(
            sheet(cells, rows, quoting=csv.QUOTE_ALL).encode("utf-16"),
            sheet(cells),
        )

    def test_data_that_looks_like_a_number_with_spaces_gets_a_warning(self):
        for cell, warnings in (
            ("1\u00a0200", 1),
            ("-45\u202f000,5", 1),
            ("1200", 0),
            ("1 2", 0),
            ("1 200 m", 0),
        ):
            self.save(sheet({"2.5": cell}, delimiter=";"))
            found = self.tool_json("check")["warnings"]
            self.assertEqual(len(found), warnings, cell)
            self.assertTrue(all("props.csv:3:10" in text and "kept as text" in text for text in found))

    def test_what_is_ambiguous_or_wrong_gets_its_row_and_column(self):
        for table, place, words in [
            (sheet({"8%": "8"}), "2:3", "8%"),
            (sheet({"0.5..2": "1,5"}), "2:5", "ambiguous"),
            (sheet(rows=with_column("order", "", "1,000", "")), "3:12", "ambiguous"),
            (sheet(rows=with_column("order", "", "1.000", ""), delimiter=";"), "3:12", "ambiguous"),
            (sheet({"2.5": "2,5"}, delimiter="\t"), "3:10", "ambiguous"),
            (sheet({"2.5": "1,000"}), "3:10", "ambiguous"),
            (sheet({"0.5..2": "1...5"}), "2:5", "ambiguous"),
            (sheet(rows=[TABLE[1], TABLE[0], *TABLE[2:]]), "1:1", "the header is below it, in row 2"),
            (sheet({"0.5..2": "0.5-"}), "2:5", 'got "0.5-"'),
            (sheet({"0.5..2": "02-Jan"}), "2:5", "scale"),
            (sheet({"0.5..2": "01.02.2024"}, delimiter=";"), "2:5", "scale"),
            ("Props\n\n" + sheet({"yaw4": "yaw5"}), "5:4", "yaw5"),
            (sheet({"scale": "scael"}), "1:5", 'did you mean "scale"'),
            (sheet({"scale": "rarity"}), "1:5", "repeats column 3"),
            (sheet().replace("#ffd9a0", "#ffd9a0,7"), "4:12", "under no heading"),
            (sheet().replace("hall", '"hall'), "3:8", "quote"),
            (sheet(rows=TABLE + [TABLE[1]]), "5:1", "rock"),
            (b"PK\3\4", "1:1", "workbook"),
        ]:
            with self.subTest(table=table):
                self.save(table)
                done = self.tool("check", expect=1)
                self.assertIn(f"props.csv:{place}: ", done.stdout + done.stderr)
                self.assertIn(words, done.stdout + done.stderr)
