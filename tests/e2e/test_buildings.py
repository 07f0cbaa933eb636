"""Buildings and rooms through the daemon: their pieces, `building` and `raycast`."""

import collections

from harness import WorldTest, features_of, remove, update

VILLAGE = """\
seed: 3
chunk_size: 16
terrain: {height: 30}
buildings:
  cottage:
    chance: 100%
    site_size: 32
    module: 1.5
    width: [8, 10]
    depth: [8, 10]
    storeys: 2
    footprints: [L, U]
    windows: {algorithm: quota, chance: 50%}
    pieces: {wall: [plain, timbered], window: pane, door: oak, floor: boards, roof: slates,
             stairs: spiral, inner_wall: lath, inner_door: arch}
rooms:
  cellar: {floor_y: -20, pieces: {wall: brick, door: hatch, floor: flags, ceiling: vault}}
"""
SITE = [(0, 0), (0, 1), (1, 0), (1, 1)]


def rounded(point):
    return tuple(round(v, 2) for v in point)


def summary(pieces):
    return {p["id"]: (p["kind"], p["asset"], rounded(p["position"]), rounded(p["rotation"])) for p in pieces}


class Buildings(WorldTest):
    text = VILLAGE

    def site(self, client, rule="cottage"):
        """The pieces in the site at the origin."""
        chunks = (client.call("get_chunk", cx=cx, cz=cz) for cx, cz in SITE)
        return [f for chunk in chunks for f in features_of(chunk, 16).values() if f["rule"] == rule]

    def first(self, pieces, kind):
        return min((p for p in pieces if p["kind"] == kind), key=lambda p: (p["position"][1], p["id"]))

    def test_pieces_are_streamed_stored_and_edited_and_survive_a_restart(self):
        daemon = self.serve()
        client = daemon.client()
        client.view(16, 16, 20)
        pieces = self.site(client)
        streamed = (f for at in SITE for f in features_of(client.chunks[at], 16).values())
        self.assertEqual([f for f in streamed if f["rule"] == "cottage"], pieces)
        wall, door = self.first(pieces, "wall")["id"], self.first(pieces, "door")["id"]
        client.edit(remove(wall), update(door, state={"open": True}))
        edited = summary(self.site(client))
        self.assertEqual(set(summary(pieces)) - set(edited), {wall})
        daemon.stop()
        self.assertLessEqual(set(edited), set(self.stored()))
        self.assertEqual(self.sql("SELECT kind FROM features WHERE id IN (?, ?)", wall, door), [("door",)])
        client = self.serve().client()
        self.assertEqual(summary(self.site(client)), edited)
        self.assertEqual(client.get(door)[0]["state"], {"open": True})

    def test_any_piece_gives_its_building_as_generated_even_when_moved(self):
        client = self.serve().client()
        pieces = self.site(client)
        self.assertGreater(len({p["id"].rsplit(":", 1)[0] for p in pieces}), 1)
        client.edit(update(pieces[0]["id"], position=[500, 0, 500]), remove(pieces[1]["id"]))
        for piece in pieces[:2] + pieces[::17]:
            self.assertEqual(summary(client.call("building", id=piece["id"])["pieces"]), summary(pieces))

    def test_rooms_and_facades_describe_the_pieces(self):
        client = self.serve().client()
        layouts = [client.call("building", style="cottage", seed=seed) for seed in range(4)]
        client.view(0, 0, 60)
        layouts += [client.call("building", id=i) for i in client.ids("cottage")[::400]]
        for layout in layouts:
            slots = {}
            for facade in layout["facades"]:
                (x, y, z), (nx, _, nz), kinds = facade["start"], facade["normal"], facade["slots"]
                for i, kind in enumerate(kinds):
                    slots[rounded((x + nz * 1.5 * (i + 0.5), y, z - nx * 1.5 * (i + 0.5)))] = kind
                self.assertEqual(kinds.count("window"), (len(kinds) - kinds.count("door") + 1) // 2)
            shell = (p for p in layout["pieces"] if p["kind"] in ("wall", "window", "door"))
            self.assertEqual(slots, {rounded(p["position"]): p["kind"] for p in shell})
            areas = collections.Counter()
            for room in layout["rooms"]:
                for box in room["boxes"]:
                    areas[room["storey"]] += (box["max"][0] - box["min"][0]) * (box["max"][2] - box["min"][2])
            roof = 1.5**2 * sum(p["kind"] == "roof" for p in layout["pieces"])
            self.assertEqual(areas, {0: roof, 1: roof})

    def test_a_style_is_laid_out_at_the_origin_by_seed_and_size(self):
        client = self.serve().client()
        size = {"width": 5, "depth": 7, "storeys": 3}
        layout = client.call("building", style="cottage", seed=7, **size)
        self.assertLessEqual(size.items(), layout.items())
        axes = list(zip(*(p["position"] for p in layout["pieces"])))
        self.assertEqual([(min(a), max(a)) for a in axes], [(0, 7.5), (0, 9), (0, 10.5)])
        self.assertEqual(client.call("building", style="cottage", seed="7", **size), layout)
        self.assertNotEqual(client.call("building", style="cottage", seed=8, **size), layout)

    def test_building_explains_what_it_refuses(self):
        client = self.serve("--limit", "building_pieces=100").client()
        cases = [
            ("not_found", "castle", {"style": "castle"}),
            ("invalid", "style", {}),
            ("invalid", "too small", {"style": "cottage", "width": 2}),
            ("invalid", "width", {"style": "cottage", "width": 65}),
            ("invalid", "storeys", {"style": "cottage", "storeys": 0}),
            ("invalid", "seed", {"style": "cottage", "seed": [1]}),
            ("limit", "100", {"style": "cottage"}),
            ("limit", "100", {"style": "cottage", "width": 6, "depth": 6}),
            ("limit", "100", {"id": self.site(client)[0]["id"]}),
            ("invalid", "endless", {"id": self.site(client, "cellar")[0]["id"]}),
            ("not_found", "nonsense", {"id": "nonsense"}),
            ("not_found", "cottage", {"id": "cottage:0:0:4000000000"}),
            ("not_found", "cottage", {"id": "cottage:2000000000:0:1"}),
        ]
        for code, words, params in cases:
            with self.subTest(params):
                self.fails(code, words, client.call, "building", **params)

    def test_a_ray_finds_roofs_rooms_and_ground_and_ignores_edits(self):
        client = self.serve().client()

        def ray(origin, direction, **more):
            return client.call("raycast", origin=origin, direction=direction, **more)

        def found(hit):
            return hit["target"], hit["kind"], hit["surface"], round(hit["distance"], 3)

        roof = self.first(self.site(client), "roof")
        x, y, z = roof["position"]
        client.edit(remove(roof["id"]))
        self.assertEqual(found(ray([x, y + 5, z], [0, -9, 0])), ("cottage", "roof", "floor", 5))
        self.assertEqual(found(ray([x, y - 5, z], [0, -1, 0])), ("cottage", "floor", "floor", 1))
        self.assertEqual(found(ray([1, -19, 1], [0, 1, 0])), ("cellar", "ceiling", "ceiling", 2))
        self.assertEqual(ray([1, -19, 1], [1, 0, 0])["surface"], "wall")
        height = client.call("sample", points=[[0.2, 0.3]])["heights"][0]
        self.assertEqual(found(ray([0.2, height + 50, 0.3], [0, -1, 0])), ("terrain", None, "floor", 50))
        self.assertEqual(ray([x, y + 5, z], [0, -1, 0], max_distance=4), {"hit": False})
        self.assertEqual(ray([0, 99, 0], [1, 0, 1]), {"hit": False})
        self.fails("invalid", "zero", ray, [0, 0, 0], [0, 0, 0])
        self.fails("limit", "1024", ray, [0, 99, 0], [1, 0, 0], max_distance=2000)

    def test_a_changed_building_is_refused_by_serve_and_mended_by_apply(self):
        daemon = self.serve()
        before = self.site(daemon.client())
        daemon.stop()
        self.write(VILLAGE.replace("storeys: 2", "storeys: 3"))
        refusal = self.refused_to_serve()
        self.assertIn("buildings.cottage.storeys", refusal)
        self.assertIn("apply", refusal)
        self.tool("apply")
        client = self.serve().client()
        after = self.site(client)
        self.assertGreater(len(after), len(before))
        self.assertEqual(summary(client.call("building", id=after[0]["id"])["pieces"]), summary(after))
