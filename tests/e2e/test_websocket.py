"""WebSocket carries what TCP does: the same messages, roles, limits and back-pressure."""

import signal

import msgpack
from websocket import WebSocketBadStatusException

from harness import TOKENS, WorldTest, add, disc, eventually, update
from web import HTTP, WebClient


class WebSocket(WorldTest):
    def told_why(self, code, words, client):
        self.fails(code, words, client.wait, None)
        client.wait_closed()

    def test_both_transports_stream_the_same_and_see_each_others_edits(self):
        daemon = self.serve(*HTTP)
        web, tcp = WebClient(daemon), daemon.client()
        web.view(0, 0, 200)
        tcp.view(0, 0, 200)
        self.assertEqual(set(web.chunks), disc(0, 0, 200))
        self.assertEqual(web.chunks, tcp.chunks)
        first, second = web.edit(add())["ids"][0], tcp.edit(add())["ids"][0]
        web.call("ping")
        self.assertTrue(tcp.holds(first) and web.holds(second))

    def test_large_messages_go_both_ways_and_input_may_be_split_anywhere(self):
        daemon = self.serve(*HTTP)
        web = WebClient(daemon, receive_buffer=16384)
        grid = {"origin": [0, 0], "size": [512, 512], "step": 1}
        self.assertEqual(web.call("biome_map", **grid), daemon.client().call("biome_map", **grid))
        self.assertEqual(len(web.edit(*[add(state={"a": "x" * 9000})] * 100)["ids"]), 100)
        two = msgpack.packb([0, 101, "ping"]) + msgpack.packb([0, 102, "ping"])
        for part in two[:2], b"", two[2:-1], two[-1:]:
            web.socket.sendall(part)
        self.assertEqual([web.wait(101), web.wait(102)], [{}, {}])

    def test_roles_and_the_time_for_a_hello(self):
        daemon = self.serve(*HTTP, *self.tokens(), "--limit", "hello_ms=1500")
        viewer, silent = WebClient(daemon, TOKENS["viewer"]), WebClient(daemon)
        self.fails("unauthorized", "hello", silent.call, "ping")
        self.fails("unauthorized", "needs the role editor", viewer.edit, add())
        self.told_why("unauthorized", "within 1500 ms", silent)
        viewer.view(0, 0, 10)

    def test_bad_input_is_told_why_and_closed(self):
        daemon = self.serve(*HTTP, "--limit", "request_bytes=1000")
        texter, large = WebClient(daemon), WebClient(daemon)
        texter.socket.websocket.send('[0, 1, "ping"]')
        self.fails("invalid", "binary", texter.wait, None)
        self.fails("limit", "limit of 1000", large.call, "hello", name="x" * 50000)
        texter.wait_closed()
        large.wait_closed()
        admin = daemon.client()
        eventually(lambda: admin.stat("connections") == 1, "both to close")

    def test_a_client_that_is_still_sending_is_told_why(self):
        daemon = self.serve(*HTTP, "--limit", "request_bytes=1000")
        for client in daemon.client(), WebClient(daemon):
            self.fails("limit", "limit of 1000", client.call, "hello", name="x" * 8_000_000)
            client.wait_closed()

    def test_idleness_and_wrong_tokens_end_with_a_close_frame(self):
        daemon = self.serve(*HTTP, *self.tokens(), "--limit", "idle_seconds=1")
        guesser = WebClient(daemon)
        for _ in range(3):
            self.fails("unauthorized", "token", guesser.call, "hello", protocol=1, token="wrong")
        guesser.wait_closed()
        self.told_why("limit", "idle_seconds", WebClient(daemon, TOKENS["viewer"]))

    def test_each_of_a_crowd_beyond_the_limit_is_told_why(self):
        daemon = self.serve(*HTTP, "--limit", "connections=1")
        daemon.client().call("ping")
        for client in [each for _ in range(20) for each in (daemon.client(), WebClient(daemon))]:
            self.told_why("limit", "limit of 1", client)

    def test_one_close_frame_goes_each_way_whoever_begins(self):
        daemon = self.serve(*HTTP)
        leaver, texter = WebClient(daemon).socket.websocket, WebClient(daemon)
        leaver.send_close(1000)
        self.assertEqual(leaver.recv_frame().data, (1000).to_bytes(2, "big"))
        texter.socket.websocket.send("text")
        self.told_why("invalid", "binary", texter)
        for ended in leaver, texter.socket.websocket:
            self.assertEqual(ended.sock.recv(100), b"")

    def test_connections_of_both_kinds_count_towards_one_limit(self):
        daemon = self.serve(*HTTP, "--limit", "connections=2")
        tcp, web = daemon.client(), WebClient(daemon)
        tcp.call("ping")
        self.told_why("limit", "limit of 2", WebClient(daemon))
        web.close()
        eventually(lambda: tcp.stat("connections") == 1, "the connection to close")

    def test_a_stalled_reader_holds_chunks_back_and_is_dropped_by_deltas(self):
        daemon = self.serve(*HTTP, "--limit", "unsent_bytes=1000000")
        admin, stuck = daemon.client(), WebClient(daemon, receive_buffer=4096)
        crate = admin.edit(add())["ids"][0]
        stuck.view(0, 0, 1)
        stuck.send("view", viewer=1, position=[5000, 0, 0], radius=1024)
        for i in range(3000):
            admin.edit(update(crate, state={"text": f"{i:16000}"}))
            if admin.stat("slow_readers_dropped"):
                break
        self.assertEqual(admin.stat("slow_readers_dropped"), 1)
        self.assertLess(admin.stat("chunks_generated"), 2000)
        eventually(lambda: admin.stat("connections") == 1, "the connection to close")

    def test_requests_wait_for_a_client_that_does_not_read_its_replies(self):
        daemon = self.serve(*HTTP)
        client, admin = WebClient(daemon, receive_buffer=65536), daemon.client()
        requests = [client.send("get_chunk", cx=0, cz=0) for _ in range(2000)]
        eventually(lambda: admin.stat("chunks_sent") > 100, "the first replies")
        self.assertLess(admin.stat("chunks_sent"), 2000)
        self.assertEqual({client.wait(request)["cx"] for request in requests}, {0})

    def test_a_stop_closes_open_websockets(self):
        daemon = self.serve(*HTTP)
        web, deaf = WebClient(daemon), WebClient(daemon, receive_buffer=4096)
        deaf.call("view", position=[0, 0, 0], radius=900)
        web.call("ping")
        daemon.process.send_signal(signal.SIGTERM)
        web.wait_closed()
        self.assertEqual(daemon.process.wait(30), 0)

    def refused(self, status, daemon, **options):
        with self.assertRaises(WebSocketBadStatusException) as caught:
            WebClient(daemon, **options)
        self.assertEqual(caught.exception.status_code, status)

    def test_a_foreign_page_cannot_connect(self):
        daemon = self.serve(*HTTP, "--allow-origin", "https://game.example", "--allow-host", "world.example")
        port = daemon.http_port
        for origin in "https://other.example", "null", "http://127.0.0.1:1", "https://game.example.org":
            self.refused(403, daemon, origin=origin)
        self.refused(403, daemon, host=f"other.example:{port}", origin=f"http://other.example:{port}")
        self.refused(404, daemon, path="/other")
        for options in (
            {"origin": "https://game.example"},
            {"suppress_origin": True},
            {"host": f"localhost:{port}", "origin": f"http://localhost:{port}"},
            {"host": f"[::1]:{port}", "origin": f"http://[::1]:{port}"},
            {"host": "World.example", "origin": "https://world.example"},
        ):
            self.assertEqual(WebClient(daemon, **options).call("ping"), {})
