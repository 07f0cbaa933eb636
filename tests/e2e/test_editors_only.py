"""`visibility: editors`: what the role viewer must never learn."""

import msgpack

from harness import TOKENS, WorldTest, add, clear, dig, eventually, features_of, remove, update

VAULT = """\
seed: 7
terrain: {height: 0}
features:
  tree: {asset: tree, chance: 5%}
  lamp: {asset: lamp, chance: 2%, light: {}}
  grass: {asset: grass, chance: 10%, persist: false}
  hoard: {asset: hoard_chest, chance: 5%, visibility: editors, light: {}}
"""


def ids_in(events, wanted):
    return [i for name, body in events if name == wanted for i in body["high"] + body["low"] + body["off"]]


class EditorsOnly(WorldTest):
    text = VAULT

    def setUp(self):
        super().setUp()
        self.start()

    def start(self):
        self.daemon = self.serve(*self.tokens())
        self.viewer, self.editor = (self.daemon.client(TOKENS[role]) for role in ("viewer", "editor"))

    def assert_censored(self, viewer):
        viewer.call("ping")
        self.assertNotIn("hoard", repr([event for event in viewer.events if event[0] != "reset"]))
        hidden = 0
        for at, held in viewer.features.items():
            whole = self.editor.snapshot(at)
            shown = {i: f for i, f in whole.items() if not f["rule"] or "hoard" not in f["rule"]}
            self.assertEqual({**held, **viewer.near.get(at, {})}, shown)
            self.assertEqual(viewer.snapshot(at), shown)
            hidden += len(whole) - len(shown)
        self.assertGreater(hidden, 0)

    def test_chunks_and_lights_lack_them_whoever_has_asked_first(self):
        self.assertIn("hoard", repr(ids_in(self.editor.view(5, 5, 40), "lights")))
        self.assertIn("lamp", repr(ids_in(self.viewer.view(5, 5, 40), "lights")))
        self.assert_censored(self.viewer)
        split = self.daemon.client(TOKENS["viewer"])
        split.view(500, 5, 40, near_radius=40)
        self.assert_censored(split)

    def test_a_compressed_chunk_lacks_them(self):
        sizes = []
        for role in "editor", "viewer":
            client = self.daemon.client()
            client.call("hello", token=TOKENS[role], compression=["zstd-planes"])
            frames = client.call("get_chunk", cx=0, cz=0, layers=["features"])["compressed"]
            sizes.append(len(*frames))
        self.assertLess(sizes[1], sizes[0] - 50)

    def test_deltas_come_with_empty_lists(self):
        self.viewer.view(5, 5, 40)
        self.editor.view(5, 5, 40)
        first, second, *_ = (i for i in self.editor.features[0, 0] if i.startswith("hoard"))
        self.viewer.events = []
        rev = self.editor.edit(remove(first), update(second, position=[-5, 0, 5]))["rev"]
        self.viewer.call("ping")
        empty = [{"cx": cx, "cz": 0, "remove": [], "upsert": []} for cx in (0, -1)]
        self.assertEqual(self.viewer.events, [("delta", {"rev": rev, "chunks": empty})])
        crate = self.editor.edit(add(rule="hoard", asset=None), add())["ids"][1]
        self.assert_censored(self.viewer)
        self.assertTrue(self.viewer.holds(crate))
        self.assertEqual(self.editor.holds(second)["position"], [-5, 0, 5])
        self.assertEqual(ids_in(self.viewer.events, "lights"), [])

    def test_a_timer_brings_one_back_unseen(self):
        self.viewer.view(5, 5, 0)
        chest = min(i for i in self.editor.snapshot((0, 0)) if i.startswith("hoard"))
        self.editor.edit(remove(chest, restore_after=0.01))
        eventually(lambda: self.editor.get(chest), "the timer")
        self.assert_censored(self.viewer)
        self.assertEqual(self.viewer.chunks[0, 0]["rev"], 2)

    def test_changing_the_ground_gives_none_away(self):
        self.daemon.stop()
        self.write(VAULT + "  hoard_mark: {asset: x, chance: 20%, persist: false, visibility: editors}\n")
        self.start()
        patched = self.daemon.client()
        patched.call("hello", token=TOKENS["viewer"], ground_deltas=True)
        for viewer in self.viewer, patched:
            viewer.view(5, 5, 40, near_radius=40)
        self.editor.edit(dig(0, 0, 20), clear(40, 5, 20))
        self.editor.edit(dig(-30, 0, 20, props="remove"))
        for viewer in self.viewer, patched:
            viewer.wait_ready(viewer.call("view")["seq"])
            self.assert_censored(viewer)

    def test_it_outlives_its_rule(self):
        self.editor.view(5, 5, 40)
        self.daemon.stop()
        self.write(VAULT[: VAULT.index("  hoard")])
        self.start()
        self.viewer.view(5, 5, 40)
        self.assert_censored(self.viewer)

    def test_a_hello_that_changes_the_role_starts_the_views_again(self):
        client = self.daemon.client(TOKENS["editor"])
        client.view(5, 5, 40)
        chests = client.ids("hoard")
        client.events = []
        client.call("hello", token=TOKENS["viewer"])
        self.assertEqual(client.events[0][0], "reset")
        self.editor.edit(update(chests[0], scale=2))
        client.wait_ready(1)
        self.assert_censored(client)
        client.call("hello", token=TOKENS["editor"])
        client.wait_ready(1)
        self.assertEqual(client.ids("hoard"), chests)
        client.events = []
        client.call("hello", token=TOKENS["admin"])
        self.assertEqual(client.events, [])

    def test_a_chunk_that_was_asked_for_under_the_other_role_still_comes(self):
        whole = self.editor.snapshot((0, 0))
        asks = [0, 100, "get_chunk", [{"cx": 0, "cz": 0}]], [0, 101, "hello", [{"token": TOKENS["editor"]}]]
        self.viewer.socket.sendall(b"".join(map(msgpack.packb, asks)))
        self.assertEqual(features_of(self.viewer.wait(100)), whole)

    def test_a_viewer_claims_tiles_under_its_own_epoch(self):
        epoch = self.viewer.call("hello", token=TOKENS["viewer"])["epoch"]
        events = self.viewer.view(5, 5, 40, horizon=500)
        tiles = [
            [tile[key] for key in ("level", "tx", "tz", "rev")] for name, tile in events if name == "tile"
        ]
        self.assertGreater(len(tiles), 0)
        self.viewer.connect(self.daemon.port)
        self.viewer.call("hello", token=TOKENS["viewer"])
        have = {"epoch": epoch, "chunks": [], "tiles": tiles}
        self.assertNotIn("tile", set(dict(self.viewer.view(5, 5, 40, horizon=500, have=have))))

    def test_chunks_cannot_be_claimed_under_the_other_role(self):
        client = self.daemon.client()
        epoch = client.call("hello", token=TOKENS["editor"])["epoch"]
        client.view(5, 5, 40)
        for role, resent in ("admin", False), ("viewer", True), ("viewer", False), ("editor", True):
            have = {"epoch": epoch, "chunks": [[*at, 0] for at in client.chunks]}
            client.connect(self.daemon.port)
            epoch = client.call("hello", token=TOKENS[role])["epoch"]
            self.assertEqual("chunk" in dict(client.view(5, 5, 40, have=have)), resent)
            self.assertEqual(bool(client.ids("hoard")), role != "viewer")
