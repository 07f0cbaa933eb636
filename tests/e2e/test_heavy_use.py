"""Clients who ask for much, and the others beside them. How long those wait is for the benchmark to say."""

import select
import ssl
import threading

from certificates import certify
from harness import WorldTest, add, disc, eventually, update
from test_tls import TlsClient
from web import HTTP, WebClient

PIECES = 2000  # of 1 KB


def build_castle(editor):
    ids = []
    for first in range(0, PIECES, 500):
        ops = [add(1 + i % 30, 1 + i % 29, state={"notes": f"{i:01000}"}) for i in range(first, first + 500)]
        ids += editor.edit(*ops)["ids"]
    return ids


def has_input(client):
    return bool(select.select([client.socket], [], [], 0)[0])


class CrowdedChunk(WorldTest):
    def test_its_bytes_are_shared_between_those_who_arrive(self):
        daemon = self.serve()
        editor = daemon.client()
        ids = build_castle(editor)
        editor.view(16, 16, 1)
        before_mb, sent = daemon.memory_mb(), editor.stat("chunks_sent")
        arrivals = [daemon.client(receive_buffer=4096) for _ in range(40)]
        views = [client.send("view", position=[16, 0, 16], radius=1) for client in arrivals]
        eventually(lambda: editor.stat("chunks_sent") == sent + 40, "all to be given the chunk")
        if not daemon.sanitized():
            self.assertLess(daemon.memory_mb() - before_mb, 25, "a copy for each would be 90 MB")
        editor.edit(*[update(piece, state={"notes": "x" * 1000}) for piece in ids[:500]])
        for client, view in zip(arrivals[:3], views):
            client.wait_ready(client.wait(view)["seq"])
            client.call("ping")
            self.assertEqual(client.features, editor.features)
        self.assertGreater(len(editor.features[0, 0]), PIECES)

    def test_it_is_one_message_over_websocket_and_whole_over_tls(self):
        daemon = self.serve(*HTTP)
        editor, browser = daemon.client(), WebClient(daemon)
        self.addCleanup(browser.close)
        ids = build_castle(editor)
        for client in editor, browser:
            client.view(16, 16, 40)
        editor.edit(*[update(piece, position=[i % 2 * 32 + 5, 0, 5]) for i, piece in enumerate(ids[:600])])
        browser.call("ping")
        self.assertEqual(browser.features, editor.features)
        daemon.stop()

        root = certify(self.world, "root")
        certificate, key = certify(self.world, "own", "IP:127.0.0.1", root)
        context = ssl.create_default_context(cafile=root[0])
        secure = TlsClient(self.serve("--tls-cert", certificate, "--tls-key", key), context)
        secure.view(16, 16, 40)
        self.assertEqual(secure.features, editor.features)

    def test_it_gets_out_while_it_is_edited_without_pause(self):
        daemon = self.serve()
        editor = daemon.client()
        door = build_castle(editor)[0]
        done, revs = threading.Event(), []

        def use_door():
            while not done.is_set() and len(revs) < 20000:
                revs.append(editor.edit(update(door, state={"used": len(revs)}))["rev"])

        user = threading.Thread(target=use_door)
        user.start()
        try:
            eventually(lambda: revs, "the first edit")
            arrivals = [daemon.client() for _ in range(4)]
            for client in arrivals:
                client.view(16, 16, 1)
                self.assertIn(door, client.snapshot((0, 0)))
            self.assertTrue(user.is_alive())
        finally:
            done.set()
            user.join()
        for client in arrivals:
            client.call("ping")
            told = [body["rev"] for name, body in client.events if name in ("chunk", "delta")]
            self.assertEqual(told, list(range(told[0], revs[-1] + 1)))
            self.assertEqual(client.features[0, 0], editor.snapshot((0, 0)))


class Greedy(WorldTest):
    def test_a_view_and_a_ray_do_not_wait_for_a_queue_of_maps(self):
        daemon = self.serve("--workers", 1)
        greedy, modest = [daemon.client() for _ in range(20)], daemon.client()
        maps = [client.send("biome_map", origin=[0, 0], size=[512, 512], step=300) for client in greedy]
        modest.view(0, 0, 40)
        self.assertTrue(modest.call("raycast", origin=[0, 500, 0], direction=[0, -1, 0])["hit"])
        self.assertLess(sum(map(has_input, greedy)), len(greedy))
        self.assertEqual(set(modest.chunks), set(disc(0, 0, 40)))
        for client, request in zip(greedy, maps):
            self.assertEqual(len(client.wait(request)["heights"]), 4 * 512 * 512)
