"""A `near`, `avoid` or `on_top_of` that could only leave the rooms empty is refused."""

from harness import WorldTest

WORLD = """\
terrain: {height: 5}
assets: {table: {size: [1, 1, 1]}, desk: {size: [1, 1, 1]}, oak: {radius: 0.5, height: 9}}
buildings:
  inn: {chance: 50%%, pieces: {wall: w, window: n, door: d, floor: f, roof: r}}
  hut: {chance: 50%%, pieces: {wall: w, window: n, door: d, floor: f, roof: r}}
features:
  tables: {asset: table, target: inn, per_room: 1}
  rugs: {asset: rug, target: inn, per_room: 1}
  oaks: {asset: oak, chance: 1%%}
  cup: {asset: cup, per_room: 1, %s}
"""


class RoomNeighbours(WorldTest):
    def test_what_is_never_in_its_rooms_is_refused(self):
        for keys, words in {
            "target: inn, on_top_of: rugs": 'on_top_of names "rugs", which has no top to stand on',
            "target: inn, on_top_of: rug": 'on_top_of names "rug", which has no top to stand on',
            "target: inn, on_top_of: oaks": 'on_top_of names "oaks", but no other rule puts that in',
            "target: inn, on_top_of: desk": 'on_top_of names "desk", but no other rule',
            "target: hut, on_top_of: table": 'on_top_of names "table", but no other rule',
            "target: inn, near: {oaks: 5}": 'near names "oaks", which places nothing in its rooms',
            "target: hut, avoid: {tables: 1}": 'avoid names "tables", which places nothing in its rooms',
        }.items():
            self.write(WORLD % keys)
            self.assertIn(words, self.tool("check", expect=1).stderr)

    def test_one_support_in_one_target_is_enough(self):
        for keys in (
            "target: inn, on_top_of: [desk, table]",
            "target: [hut, inn], on_top_of: tables, near: {rugs: 50}",
        ):
            self.write(WORLD % keys)
            told = self.tool_json("explain", "--rule", "cup", "--center", "0,0", "--radius", 150)
            self.assertGreater(told["placed"], 0, keys)
