"""With real threads and sockets too, a client that applies the stream holds what a fresh snapshot gives."""

import collections
import os

from harness import WOODS, Client, WorldTest, add, disc, remove, restore, update

STEPS = int(os.environ.get("WORLDGEN_STEPS", 2000))
REACH = 90
COLUMNS = {"terrain": "heights", "biomes": "biome_ids", "features": "batches"}


class Player(Client):
    """Sends without waiting, so that views, edits and loads overlap in the daemon."""

    def __init__(self, port):
        super().__init__(port)
        self.hello = self.call("hello", protocol=1)
        self.views = {}
        self.layers = {}
        self.owed = {}

    def move(self, viewer, x, z, radius, layers, **more):
        self.views[viewer], self.layers[viewer] = (x, z, radius), layers
        self.owed[viewer] = self.send(
            "view", viewer=viewer, position=[x, 0, z], radius=radius, layers=layers, **more
        )

    def layers_of(self, at):
        return {layer for layer, column in COLUMNS.items() if column in self.chunks[at]}

    def claim(self, at):
        return [*at, self.chunks[at]["rev"] if self.layers_of(at) == set(COLUMNS) else -1]

    def leave(self, viewer):
        self.views.pop(viewer, None)
        self.owed.pop(viewer, None)
        self.send("unview", viewer=viewer)

    def kept(self, x, z, radius):
        return disc(x, z, radius + self.hello["keep_margin"])

    def resume(self, port):
        self.connect(port)
        unclaimed = set(self.chunks)
        for left, (viewer, view) in enumerate(list(self.views.items()), 1 - len(self.views)):
            claimed = unclaimed & self.kept(*view) if left else unclaimed
            unclaimed = unclaimed - claimed
            have = {"epoch": self.hello["epoch"], "chunks": list(map(self.claim, sorted(claimed)))}
            self.move(viewer, *view, self.layers[viewer], have=have)

    def settle(self):
        for viewer, request in self.owed.items():
            self.wait_ready(self.wait(request)["seq"], viewer)
        self.owed = {}
        self.call("ping")
        self.events = []


class Replay(WorldTest):
    text = WOODS + "sample_size: 4\n"

    def test_every_replay_equals_a_fresh_snapshot(self):
        self.dice = dice = self.random()
        daemon = self.serve("--cache-mb", 0, "--workers", 3)
        self.editor, self.requests, self.seen = daemon.client(), [], collections.Counter()
        self.ids = [f["id"] for f in self.editor.call("find", position=[0, 0, 0], radius=60)["features"]]
        players = [Player(daemon.port) for _ in range(4)]
        daemon.clients += players
        for player in players:
            player.move(0, 0, 0, 40, list(COLUMNS))
        for step in range(1, STEPS + 1):
            player, roll = dice.choice(players), dice.random()
            if roll < 0.35:
                layers = dice.sample(list(COLUMNS), dice.choice([1, 2, 3, 3, 3]))
                player.move(
                    dice.randrange(3), self.coordinate(), self.coordinate(), dice.uniform(0, 70), layers
                )
            elif roll < 0.38:
                player.leave(dice.randrange(1, 3))
            elif roll < 0.43:
                player.resume(daemon.port)
                self.seen["resumed"] += bool(player.chunks)
            elif roll < 0.55:
                player.call("ping")
            else:
                ops = [self.op() for _ in range(dice.randint(1, 2))]
                self.requests.append(self.editor.send("edit", ops=ops))
            if step % 100 == 0 or step == STEPS:
                self.compare(players)
        print(dict(self.seen))
        for case in "resumed", "done", "refused", "edited chunks":
            self.assertGreater(self.seen[case], STEPS / 100, case)

    def coordinate(self):
        return self.dice.uniform(-REACH, REACH)

    def op(self):
        target, x, z = self.dice.choice(self.ids), self.coordinate(), self.coordinate()
        changes = [update(target, position=[x, 1, z]), update(target, state={"x": x})]
        return self.dice.choice([add(x, z), remove(target), restore(target), *changes, changes[0]])

    def compare(self, players):
        for request in self.requests:
            while request not in self.editor.replies:
                self.editor.pump()
            error, result = self.editor.replies.pop(request)
            self.seen["refused" if error else "done"] += 1
            if error:
                self.assertIn(error["code"], ("not_found", "conflict"))
            else:
                self.ids += result["ids"]
        self.requests = []
        fresh = {}
        for player in players:
            player.settle()
            views = player.views.values()
            for viewer, view in player.views.items():
                for at in disc(*view):
                    self.assertLessEqual(set(player.layers[viewer]), player.layers_of(at))
            self.assertLessEqual(set(player.chunks), set().union(*(player.kept(*view) for view in views)))
            for at, held in player.features.items():
                if "features" not in player.layers_of(at):
                    continue
                if at not in fresh:
                    fresh[at] = self.editor.snapshot(at)
                self.assertEqual(held, fresh[at], at)
                self.seen["edited chunks"] += player.chunks[at]["rev"] > 0
