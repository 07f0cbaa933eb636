"""Other people's msgpack: every encoding in npm's msgpack-test-suite, and pynvim's MessagePack-RPC client."""

import json
import unittest

import msgpack
import pynvim.msgpack_rpc

from harness import ROOT, RpcError, WorldTest, add, disc

SUITE = ROOT / "tests/msgpack/node_modules/msgpack-test-suite/dist/msgpack-test-suite.json"
HOLE = "a hole for the encoding"


def unhex(text):
    return bytes.fromhex(text.replace("-", ""))


def encodings():
    """Each with the kind of its value, and the value."""
    for group in json.loads(SUITE.read_text()).values():
        for case in group:
            kind, value = next((k, v) for k, v in case.items() if k != "msgpack")
            for encoding in case["msgpack"]:
                yield unhex(encoding), kind, value


@unittest.skipUnless(SUITE.exists(), "./dev msgpack installs the suite")
class Suite(WorldTest):
    def setUp(self):
        super().setUp()
        self.client = self.serve().client()

    def call_with(self, encoding, method, params, request=7):
        self.client.socket.sendall(
            msgpack.packb([0, request, method, [params]]).replace(msgpack.packb(HOLE), encoding)
        )
        return request

    def stored(self, encoding):
        reply = self.client.wait(
            self.call_with(encoding, "edit", {"ops": [add(state={"v": HOLE, "next": 1})]})
        )
        state = self.client.get(*reply["ids"])[0]["state"]
        self.assertEqual(state["next"], 1)
        return state["v"]

    def test_a_state_keeps_each_value_or_refuses_what_json_cannot_hold(self):
        outcomes = []
        for encoding, kind, value in encodings():
            refusal = {"bignum": "2^53", "timestamp": "JSON", "ext": "JSON"}.get(kind)
            if kind == "binary":
                refusal = "UTF-8" if b"\xff" in unhex(value) else None
                value = unhex(value).decode("latin-1")
            with self.subTest(encoding.hex()):
                if refusal:
                    self.fails("invalid", refusal, self.stored, encoding)
                else:
                    kept = self.stored(encoding)
                    self.assertEqual((kept, isinstance(kept, bool)), (value, kind == "bool"))
            outcomes.append(refusal is None)
        self.assertEqual((outcomes.count(True), outcomes.count(False)), (194, 39))

    def test_every_spelling_of_a_whole_number_serves_as_an_id(self):
        whole = [(e, value) for e, kind, value in encodings() if kind == "number" and value == int(value)]
        self.assertGreater(len(whole), 100)
        for encoding, value in whole:
            self.call_with(encoding, "ping", {}, request=HOLE)
            self.assertEqual(self.client.wait(value), {})

    def test_the_stream_stays_in_step_when_each_arrives_byte_by_byte(self):
        for encoding, _, _ in encodings():
            for byte in b"\x93\x02\xa4news" + encoding:
                self.client.socket.sendall(bytes([byte]))
            self.assertEqual(self.client.call("ping"), {})


class Pynvim(WorldTest):
    def test_it_calls_edits_and_streams(self):
        session = pynvim.msgpack_rpc.tcp_session("127.0.0.1", self.serve().port)
        self.addCleanup(session.close)
        self.assertEqual(session.request("hello", {"protocol": 1})["chunk_size"], 32)
        self.assertEqual(session.request("ping"), {})
        ids = session.request("edit", {"ops": [add(state={"é": [1.5]})]})["ids"]
        self.assertEqual(session.request("get", {"ids": ids})["features"][0]["state"], {"é": [1.5]})

        session.request("view", {"position": [0, 0, 0], "radius": 40})
        chunks = []
        while (message := session.next_message())[1] != "ready":
            chunks.extend((chunk["cx"], chunk["cz"]) for chunk in message[2])
        self.assertCountEqual(chunks, disc(0, 0, 40))

        session.error_wrapper = RpcError  # by default it expects Neovim's errors, which are arrays
        self.fails("unknown_method", "nvim_eval", session.request, "nvim_eval")
