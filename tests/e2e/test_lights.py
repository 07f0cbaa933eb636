"""Light tiers, as a client sees them."""

import math

from harness import Client, WorldTest, disc, distance_to, eventually, remove, restore, update

WORLD = """\
terrain: {height: 0}
features:
  lamp: {asset: lamp, chance: %s, light: {high_distance: 20, low_distance: 50}}
"""


def lamp(x, y=0, z=0):
    return {"op": "add", "rule": "lamp", "position": [x, y, z]}


class Watcher(Client):
    """Keeps each viewer's tiers, and checks every `lights` against what it holds."""

    def __init__(self, port):
        super().__init__(port)
        self.tiers = {}
        self.views = {}

    def look(self, x, y=0, z=0, viewer=0, **params):
        """Returns the `lights` that came before `ready`."""
        self.events = []
        view = self.views.setdefault(viewer, {"radius": 64})
        view.update(params, position=[x, y, z])
        self.wait_ready(self.call("view", viewer=viewer, **view)["seq"], viewer)
        names = [name for name, _ in self.events]
        assert len(self.views) > 1 or names[-1] == "ready"
        return [body for name, body in self.events if name == "lights"]

    def change(self, *ops):
        ids = self.edit(*ops)["ids"]
        self.catch_up()
        return ids

    def catch_up(self):
        self.call("ping")
        self.call("ping")

    def tier(self, light, viewer=0):
        return self.tiers.get(viewer, {}).get(light, "off")

    def lit(self, tier, viewer=0):
        return {light for light, own in self.tiers.get(viewer, {}).items() if own == tier}

    def forget(self, lights):
        for tiers in self.tiers.values():
            for light in lights:
                tiers.pop(light, None)

    def on_lights(self, viewer, high, low, off):
        assert len({*high, *low, *off}) == len(high + low + off) > 0
        for tier, lights in ("high", high), ("low", low), ("off", off):
            for light in lights:
                assert self.holds(light)["kind"] == "light"
                assert self.tier(light, viewer) != tier or (tier == "off" and self.holds(light)["rev"] > 0)
                self.tiers.setdefault(viewer, {})[light] = tier
        assert len(self.lit("high", viewer)) <= self.views[viewer].get("shadow_budget", math.inf)

    def on_chunk(self, **chunk):
        if "batches" not in chunk:
            self.forget(self.features.get((chunk["cx"], chunk["cz"]), ()))
        super().on_chunk(**chunk)

    def on_drop(self, chunks, **_):
        for cx, cz in chunks:
            self.forget(self.features[cx, cz])
        super().on_drop(chunks)

    def on_delta(self, rev, chunks, **_):
        for part in chunks:
            self.forget(part["remove"])
        super().on_delta(rev, chunks)


class LightTest(WorldTest):
    def watch(self, *options):
        self.daemon = self.serve(*options)
        return self.watcher()

    def watcher(self):
        watcher = Watcher(self.daemon.port)
        self.daemon.clients.append(watcher)
        return watcher

    def check(self, client, viewer=0):
        """What must hold whichever way the viewer came."""
        view = client.views[viewer]
        x, _, z = view["position"]
        budget = view.get("shadow_budget", math.inf)
        high, waiting = [], []
        for at, held in client.features.items():
            covered = distance_to(at, x, z) <= view["radius"] + 32
            for light, feature in held.items():
                distance, tier = math.dist(feature["position"], view["position"]), client.tier(light, viewer)
                self.assertTrue(distance <= {"high": 22, "low": 55, "off": math.inf}[tier], light)
                self.assertFalse(covered and tier == "off" and distance <= 50, light)
                if tier == "high":
                    high.append(distance)
                elif tier == "low" and distance <= 20:
                    waiting.append(distance)
        self.assertLessEqual(len(high), budget)
        if waiting:
            self.assertEqual(len(high), budget)
            self.assertLessEqual(max(high, default=0), min(waiting) + 2)
        return bool(waiting)


class AddedLights(LightTest):
    text = WORLD % "0%"

    def test_tiers_go_by_distance_in_3d(self):
        client = self.watch()
        ids = client.change(lamp(19), lamp(21), lamp(0, 21), lamp(-49), lamp(30, 30, 30), lamp(0, -51))
        client.look(0)
        self.assertEqual([client.tier(i) for i in ids], ["high", "low", "low", "low", "off", "off"])
        client.look(0, -45)
        self.assertEqual([client.tier(i) for i in ids], ["low", "low", "off", "off", "off", "high"])

    def test_a_light_that_has_long_been_held_comes_on_at_the_end_of_a_slow_walk(self):
        client = self.watch()
        (light,) = client.change(lamp(250))
        for x in range(0, 240, 3):
            client.look(x, radius=256)
            self.assertEqual(client.tier(light), "off" if x < 200 else "low" if x < 230 else "high")

    def test_of_200_only_the_nearest_8_are_high(self):
        client, dice = self.watch(), self.random()
        ops = [lamp(*(dice.uniform(-11, 11) for _ in "xyz")) for _ in range(200)]
        distance = {i: math.hypot(*op["position"]) for i, op in zip(client.change(*ops), ops)}
        nearest = sorted(distance, key=distance.get)
        client.look(0, shadow_budget=8)
        self.assertEqual(client.lit("high"), set(nearest[:8]))
        self.assertEqual(client.lit("low"), set(nearest[8:]))
        for budget in 3, 0, 8:
            client.look(0, shadow_budget=budget)
            self.assertEqual(client.lit("high"), set(nearest[:budget]))

    def test_wavering_at_a_distance_causes_no_flicker(self):
        client = self.watch()
        client.change(lamp(0))
        for boundary in 50, 20:
            client.look(boundary + 0.4)
            self.assertEqual(len(client.look(boundary - 0.4)), 1)
            for step in range(6):
                self.assertEqual(client.look(boundary + 0.4 * (-1) ** step), [])

    def test_wavering_between_rivals_for_the_budget_causes_no_flicker(self):
        client = self.watch()
        west, east = client.change(lamp(-10), lamp(10))
        client.look(-0.4, shadow_budget=1)
        for step in range(6):
            self.assertEqual(client.look(0.4 * (-1) ** step), [])
        self.assertEqual(client.look(3), [{"viewer": 0, "high": [east], "low": [west], "off": []}])

    def test_wavering_at_the_edge_of_a_chunk_that_another_viewer_holds_causes_no_flicker(self):
        client = self.watch()
        (light,) = client.change(lamp(65))
        client.look(65, viewer=1)
        client.look(27.4, radius=5)
        self.assertEqual(client.tier(light), "low")
        for step in range(6):
            self.assertEqual(client.look(27 - 0.4 * (-1) ** step), [])

    def test_tiers_follow_edits(self):
        client, other = self.watch(), self.watcher()
        client.look(5)
        other.look(-30)
        (light,) = client.change(lamp(6))
        for op, own, others in [
            (update(light, position=[30, 0, 0]), "low", "off"),
            (update(light, position=[-12, 0, 0]), "high", "high"),
            (update(light, position=[-12, 0, -1]), "high", "high"),
            (update(light, state={"lit": True}), "high", "high"),
            (remove(light), "off", "off"),
            (restore(light), "high", "high"),
            (update(light, position=[900, 0, 0]), "off", "off"),
            (update(light, position=[15, 0, 0]), "high", "low"),
        ]:
            client.change(op)
            other.catch_up()
            self.assertEqual((client.tier(light), other.tier(light)), (own, others), op)

    def test_each_of_a_game_servers_viewers_follows_a_large_edit(self):
        client, viewers = self.watch(), range(300)
        lights = client.change(*(lamp(1, 100 + i / 10) for i in range(400)))
        for viewer in viewers:
            client.look(0, viewer=viewer, radius=8, shadow_budget=1)
        client.change(
            update(lights[0], position=[1, 5, 0]), *(update(i, position=[2, 99, 0]) for i in lights[1:])
        )
        eventually(lambda: client.catch_up() or len(client.tiers) == len(viewers), "every viewer's tiers")
        self.assertEqual(client.tiers, {viewer: {lights[0]: "high"} for viewer in viewers})

    def test_a_dropped_light_is_announced_again_on_return(self):
        client = self.watch("--cache-mb", 0)
        (light,) = client.change(lamp(1))
        for x, tier in (0, "high"), (500, "off"), (0, "high"):
            client.look(x)
            self.assertEqual(client.tier(light), tier)

    def test_a_viewer_without_features_gets_no_lights(self):
        client = self.watch()
        (light,) = client.change(lamp(1))
        for layers in "terrain", "terrain features", "terrain", "features", "biomes", "biomes features":
            client.look(0, layers=layers.split())
            self.assertEqual(client.tier(light), "high" if "features" in layers else "off", layers)

    def test_an_edit_over_the_limit_leaves_no_light_stuck_on(self):
        client = self.watch("--limit", "lights=2")
        client.look(0, shadow_budget=2)
        client.change(lamp(1), lamp(2))
        client.change(lamp(3))
        self.watcher().look(0, layers=["features", "biomes"])
        client.look(-60)
        self.assertEqual(client.lit("high") | client.lit("low"), set())


class GeneratedLights(LightTest):
    text = WORLD % "3%"

    def test_resumed_chunks_have_their_lights_announced(self):
        client = self.watch("--cache-mb", 0)
        epoch = client.call("hello", protocol=1)["epoch"]
        client.look(0)
        before, client.tiers = client.tiers, {}
        client.connect(self.daemon.port)
        chunks = [[*at, 0] for at in client.chunks]
        client.look(0, have={"epoch": epoch, "layers": ["terrain", "biomes", "features"], "chunks": chunks})
        self.assertNotIn("chunk", [name for name, _ in client.events])
        self.assertTrue(client.lit("high"))
        self.assertEqual(client.tiers, before)

    def test_a_deleted_rules_stored_lights_keep_their_distances(self):
        first = self.watch()
        first.look(0)
        self.daemon.stop()
        self.write("terrain: {height: 0}\n")
        second = self.watch()
        second.look(0)
        self.assertTrue(second.lit("high"))
        self.assertEqual(second.tiers, first.tiers)

    def test_lights_over_the_limit_stay_off_and_are_counted(self):
        client = self.watch("--limit", "lights=20")
        client.look(0)
        self.assertTrue(0 < len(client.tiers[0]) <= client.stat("lights") <= 20)
        self.assertEqual(client.stat("lights") + client.stat("lights_left_off"), len(client.ids("lamp")))
        self.assertIn("over the limit of 20 lights", self.daemon.log())

    def test_a_random_walk_with_edits_agrees_with_the_model(self):
        client, dice = self.watch("--cache-mb", 0), self.random()
        places, removed, contested = [[0, 0, 0], [40, 0, 0]], [], 0
        for viewer, place in enumerate(places):
            client.look(*place, viewer=viewer, shadow_budget=4)
        for _ in range(250):
            viewer = dice.randrange(2)
            stride = dice.choice([1, 10, 10, 70])
            x, y, z = places[viewer]
            near = [x + dice.uniform(-stride, stride), dice.uniform(-5, 5), z + dice.uniform(-stride, stride)]
            lit = sorted(client.lit("high", viewer) | client.lit("low", viewer))
            action = dice.choice(["walk", "walk", "walk", "add", "move", "remove", "restore"])
            if action == "move" and lit:
                client.change(*(update(i, position=near) for i in dice.sample(lit, min(2, len(lit)))))
            elif action == "remove" and lit:
                removed += client.change(remove(dice.choice(lit)))
            elif action == "restore" and removed:
                client.change(restore(removed.pop()))
            elif action == "add":
                client.change(lamp(*near))
            else:
                places[viewer] = near
                client.look(*near, viewer, radius=dice.choice([8, 40, 64]), shadow_budget=dice.randrange(8))
                client.catch_up()
            contested += self.check(client, 0) + self.check(client, 1)
        self.assertGreater(contested, 100)


class OverhangingLights(LightTest):
    text = """\
terrain: {height: 0}
collections:
  camp: {group: [{asset: torch, offset: [9, 0, 0], light: {high_distance: 20, low_distance: 50}}]}
features:
  camp: {collection: camp, chance: 5%}
"""

    def test_a_change_of_state_that_hands_a_light_to_the_next_chunk_leaves_it_on(self):
        client = self.watch()
        client.look(32, 0, 16)
        light = min(i for i, f in client.features[0, 0].items() if f["position"][0] > 32)
        tier = client.tier(light)
        self.assertNotEqual(tier, "off")
        client.change(update(light, state={"lit": True}))
        self.assertIn(light, client.features[1, 0])
        self.assertEqual(client.tier(light), tier)


class Explain(WorldTest):
    def test_counts_add_up_to_what_is_streamed(self):
        client = self.serve().client()
        result = client.call("explain", rule="tree", center=[-5, 70], radius=50)
        client.view(-5, 70, 50)
        self.assertEqual(result["chunks"], len(disc(-5, 70, 50)))
        self.assertEqual(result["candidates"], 256 * result["chunks"])
        self.assertEqual(result["placed"], len(client.ids("tree")))
        self.assertEqual(result["placed"] + sum(result["rejected"].values()), result["candidates"])

    def test_mistakes_are_named(self):
        daemon = self.serve(*self.tokens())
        admin, editor = daemon.client("token-of-ops"), daemon.client("token-of-shard")
        area = {"center": [0, 0], "radius": 9}
        self.fails("not_found", 'did you mean "tree"', admin.call, "explain", rule="tre", **area)
        self.fails("limit", "1024", admin.call, "explain", rule="tree", center=[0, 0], radius=5000)
        self.fails("unauthorized", "admin", editor.call, "explain", rule="tree", **area)
