"""`near_radius`: near batches travel apart from their chunks, and only close by."""

from harness import WorldTest, clear, dig, disc, features_of, remove, update

GLADE = """\
seed: 7
terrain: {height: 40, noise: {wavelength: 200, octaves: 4}}
features:
  tree: {asset: tree, chance: 5%}
  berry: {asset: berry, chance: 5%, visibility: near}
  grass: {asset: grass, chance: 60%, per_cell: 3, on_occupied: alongside, persist: false}
  cloud: {asset: cloud, chance: 2%, on_occupied: alongside, persist: false, visibility: normal}
"""


def named(events, wanted):
    return [body for name, body in events if name == wanted]


def places(events, wanted):
    bodies = named(events, wanted)
    return {tuple(at) for body in bodies for at in body.get("chunks") or [(body["cx"], body["cz"])]}


def claim(client, epoch, near=()):
    return {
        "epoch": epoch,
        "chunks": [[*at, chunk["rev"], at in near] for at, chunk in client.chunks.items()],
    }


class Near(WorldTest):
    text = GLADE

    def setUp(self):
        super().setUp()
        self.daemon = self.serve()
        self.client = self.daemon.client()

    def assert_exact(self, client):
        """Each chunk is a fresh one, less the near batches unless it holds those."""
        client.call("ping")
        self.assertLessEqual(client.near.keys(), client.chunks.keys())
        fresh = self.daemon.client()
        for at, held in client.features.items():
            whole = fresh.snapshot(at)
            near = {i: f for i, f in whole.items() if f["rule"] in ("berry", "grass") and f["rev"] == 0}
            self.assertEqual(client.near.get(at, near), near)
            self.assertEqual(held, {i: f for i, f in whole.items() if i not in near})
            self.assertGreater(min(len(near), len(held)), 0)

    def berry_in(self, at):
        return min(i for i, f in self.daemon.client().snapshot(at).items() if f["rule"] == "berry")

    def test_near_batches_come_only_within_near_radius(self):
        events = self.client.view(5, 5, 150, near_radius=40)
        self.assertEqual(set(self.client.chunks), disc(5, 5, 150))
        self.assertEqual(set(self.client.near), disc(5, 5, 40))
        self.assertEqual(len(named(events, "near")), len(self.client.near))
        self.assertEqual(set(named(events, "near")[0]), {"cx", "cz", "rev", "batches"})
        self.assert_exact(self.client)
        self.assertIn("grass", {f["rule"] for f in self.client.snapshot((3, 0)).values()})

    def test_a_connection_that_gives_none_gets_whole_chunks_beside_one_that_does(self):
        alone = self.client.view(0, 0, 60)
        self.daemon.client().view(0, 0, 60, near_radius=10)
        self.assertEqual(self.daemon.client().view(0, 0, 60), alone)
        self.assertEqual({name for name, _ in alone}, {"chunk", "ready"})

    def test_it_follows_radius_until_given_and_never_exceeds_it(self):
        self.client.view(0, 0, 40, near_radius=500)
        self.client.view(900, 0, 50, viewer=1)
        self.assertEqual(set(self.client.near), disc(0, 0, 40) | disc(900, 0, 50))
        self.fails("limit", "near_radius", self.client.view, 0, 0, 40, near_radius=5000)
        self.fails("invalid", "near_radius", self.client.view, 0, 0, 40, near_radius=-1)

    def test_walking_changes_only_rims_and_pacing_nothing(self):
        self.client.view(0, 0, 150, near_radius=40)
        loads = self.client.stat("chunks_loaded")
        dropped = set()
        for x in range(8, 200, 8):
            before = set(self.client.near)
            events = self.client.view(x, 0, 150)
            self.assertEqual(places(events, "near"), disc(x, 0, 40) - before)
            self.assertEqual(places(events, "drop_near"), before - disc(x, 0, 40 + 32))
            dropped |= places(events, "drop_near")
        self.assertGreater(len(dropped), 10)
        self.assertEqual(self.client.stat("chunks_loaded"), loads)
        self.client.view(x - 20, 0, 150)
        for there in x, x - 20, x:
            self.assertEqual([name for name, _ in self.client.view(there, 0, 150)], ["ready"])
        self.assert_exact(self.client)

    def test_chunks_from_before_the_first_near_radius_come_again(self):
        self.client.view(0, 0, 100)
        events = self.client.view(0, 0, 100, near_radius=10)
        self.assertEqual(places(events, "drop"), disc(0, 0, 100))
        self.assertEqual(set(self.client.near), disc(0, 0, 10))
        self.assert_exact(self.client)

    def test_edits_to_near_features_hold_within_and_beyond_near_radius(self):
        self.client.view(5, 5, 150, near_radius=10)
        editor = self.daemon.client()
        for at in (0, 0), (3, 0):
            editor.edit(remove(self.berry_in(at)))
            editor.edit(update(self.berry_in(at), scale=2))
        self.assert_exact(self.client)
        self.client.view(110, 5, 150)
        self.assertIn((3, 0), self.client.near)
        self.assert_exact(self.client)

    def test_a_near_light_shines_beyond_near_radius_once_it_is_edited(self):
        self.write(GLADE.replace("visibility: near", "visibility: near, light: {low_distance: 500}"))
        self.client.call("reload")
        berry = self.berry_in((3, 0))
        lit = [
            i for told in named(self.client.view(5, 5, 150, near_radius=10), "lights") for i in told["low"]
        ]
        self.assertTrue(lit and berry not in lit)
        self.daemon.client().edit(update(berry, state={"ripe": True}))
        self.assertEqual([told["low"] for told in named(self.client.view(5, 5, 150), "lights")], [[berry]])

    def test_they_follow_the_ground_whole_or_by_patches(self):
        patched = self.daemon.client()
        patched.call("hello", ground_deltas=True)
        for client in self.client, patched:
            client.view(5, 5, 100, near_radius=10)
        self.daemon.client().edit(dig(0, 0, 8), dig(80, 5, 8), clear(20, 20, 6))
        self.daemon.client().edit(dig(0, 0, 8))
        for client in self.client, patched:
            client.view(5, 5, 100)
            self.assertEqual(set(client.near), disc(5, 5, 10))
            self.assert_exact(client)

    def test_resuming_sends_only_what_has_changed(self):
        epoch = self.client.call("hello")["epoch"]
        self.client.view(5, 5, 100, near_radius=40)
        self.client.connect(self.daemon.port)
        self.daemon.client().edit(remove(self.berry_in((0, 0))), remove(self.berry_in((2, 0))))
        close = set(self.client.near)
        events = self.client.view(5, 5, 100, near_radius=40, have=claim(self.client, epoch, close))
        self.assertEqual((places(events, "chunk"), places(events, "near")), ({(0, 0), (2, 0)}, {(0, 0)}))
        self.assertEqual(set(self.client.near), close)
        self.assert_exact(self.client)

    def test_near_batches_that_are_not_claimed_are_dropped_or_sent_again(self):
        epoch = self.client.call("hello")["epoch"]
        self.client.view(5, 5, 100, near_radius=70)
        self.client.connect(self.daemon.port)
        self.fails(
            "invalid", "near_radius", self.client.view, 5, 5, 100, have=claim(self.client, epoch, [(0, 0)])
        )
        events = self.client.view(5, 5, 100, near_radius=10, have=claim(self.client, epoch, [(2, 0)]))
        self.assertEqual(places(events, "chunk"), set())
        self.assertEqual(set(self.client.near), disc(5, 5, 10))
        self.assert_exact(self.client)

    def test_a_chunk_that_comes_again_is_followed_by_the_near_batches_that_were_held(self):
        self.client.view(5, 5, 100, near_radius=50)
        kept = set(self.client.near) & disc(5, 5, 1 + 32)
        events = self.client.view(5, 5, 100, near_radius=1, layers=["features", "apron"])
        again = [i for i, (name, body) in enumerate(events) if name == "chunk" and body.get("near_follows")]
        self.assertEqual(places([events[i] for i in again], "chunk"), kept)
        self.assertEqual(places([events[i + 1] for i in again], "near"), kept)
        self.assert_exact(self.client)

    def test_it_survives_a_reload_that_changes_what_is_near(self):
        self.client.view(5, 5, 100, near_radius=20)
        self.write(GLADE.replace("tree, chance: 5%", "tree, chance: 5%, visibility: near"))
        self.client.call("reload")
        self.client.wait_ready(1)
        self.assertEqual(set(self.client.near), disc(5, 5, 20))
        self.assertEqual(self.client.ids("tree"), [])
        whole = features_of(self.client.call("get_chunk", cx=0, cz=0))
        self.assertEqual({**self.client.features[0, 0], **self.client.near[0, 0]}, whole)
