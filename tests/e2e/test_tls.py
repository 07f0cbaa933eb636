"""TLS on both listeners, and SIGHUP, which takes up new tokens and certificates."""

import os
import pty
import shutil
import signal
import socket
import ssl
import subprocess

from certificates import certify
from harness import BIN, PATIENCE_S, TOKENS, Client, WorldTest, add, disc, eventually
from web import HTTP, WebClient, fetch


class TlsClient(Client):
    def __init__(self, daemon, context, **options):
        self.context = context
        super().__init__(daemon.port, **options)
        daemon.clients.append(self)

    def open(self, port, receive_buffer):
        return self.context.wrap_socket(super().open(port, receive_buffer), server_hostname="127.0.0.1")


def hang_up(daemon, words):
    before = daemon.log().count(words)
    daemon.process.send_signal(signal.SIGHUP)
    eventually(lambda: daemon.log().count(words) > before, words)


class Tls(WorldTest):
    def setUp(self):
        super().setUp()
        self.root = certify(self.world, "root")
        self.issuer = certify(self.world, "issuer", issuer=self.root)
        self.context = ssl.create_default_context(cafile=self.root[0])
        self.chain, self.key = self.world / "chain.pem", self.world / "key.pem"
        self.options = "--tls-cert", self.chain, "--tls-key", self.key
        self.issue("first")

    def issue(self, name):
        """The client knows only the root, so the daemon must send the whole chain."""
        certificate, key = certify(self.world, name, "IP:127.0.0.1", self.issuer)
        self.chain.write_bytes(certificate.read_bytes() + self.issuer[0].read_bytes())
        shutil.copy(key, self.key)

    def clients(self, daemon, **options):
        web = WebClient(daemon, sslopt={"context": self.context}, **options)
        return TlsClient(daemon, self.context, **options), web

    def names_shown(self, daemon):
        tcp, web = self.clients(daemon)
        return {each.getpeercert()["subject"][0][0][1] for each in (tcp.socket, web.socket.websocket.sock)}

    def test_both_listeners_carry_streams_and_large_requests(self):
        daemon = self.serve(*HTTP, *self.options)
        self.context.set_alpn_protocols(["h2", "http/1.1"])  # as browsers offer
        self.assertTrue(daemon.url.startswith("https://"))
        self.assertEqual(fetch(daemon, "/healthz", context=self.context).body, b"ok\n")
        for version in ssl.TLSVersion.TLSv1_3, ssl.TLSVersion.TLSv1_2:
            self.context.maximum_version = version
            for client in self.clients(daemon, receive_buffer=32768):
                client.view(0, 0, 200)
                self.assertEqual(set(client.chunks), disc(0, 0, 200))
                self.assertEqual(len(client.edit(*[add(900, state={"a": "x" * 9000})] * 50)["ids"]), 50)
                requests = [client.send("get_chunk", cx=0, cz=0) for _ in range(600)]
                self.assertEqual({client.wait(request)["cx"] for request in requests}, {0})
        options = "--connect", daemon.address, "--tls-ca", self.root[0], "--once"
        self.assertIn("ready: ", self.run_program("worldgen-client", "watch", *options).stdout)

    def test_refusals_reach_the_client(self):
        daemon = self.serve(*self.options, "--limit", "connections=2")
        admin, plain = TlsClient(daemon, self.context), daemon.client()
        plain.send("edit", ops=[add()])
        self.fails("limit", "limit of 2", TlsClient(daemon, self.context).wait, None)
        self.fails("unauthorized", "only TLS", plain.wait, None)
        self.assertEqual(admin.stat("edits"), 0)

    def test_broken_and_abandoned_handshakes_are_closed(self):
        daemon = self.serve(*HTTP, *self.options, *self.tokens(), "--limit", "hello_ms=500")
        opened = []
        for port in daemon.port, daemon.http_port:
            for start in b"", b"\x16\x03\x01", b"\x16\x03\x01\x00\x04junk":
                opened.append(Client(port))
                self.addCleanup(opened[-1].close)
                opened[-1].socket.sendall(start)
        for client in opened:
            while client.socket.recv(100):
                pass
        self.assertEqual(fetch(daemon, "/healthz", context=self.context).status, 200)

    def test_a_hangup_takes_up_a_new_certificate_and_a_bad_one_keeps_the_old(self):
        daemon = self.serve(*HTTP, *self.options)
        old = self.clients(daemon)
        self.assertEqual(self.names_shown(daemon), {"first"})
        self.issue("second")
        hang_up(daemon, "reloaded the certificate")
        self.assertEqual(self.names_shown(daemon), {"second"})
        shutil.copy(self.world / "first.key", self.key)
        hang_up(daemon, "keeping the old certificate")
        self.assertEqual(self.names_shown(daemon), {"second"})
        self.assertEqual([client.call("ping") for client in old], [{}, {}])

    def test_bad_files_are_named_with_their_cause(self):
        locked = self.world / "locked.key"
        command = ["openssl", "pkey", "-in", self.key, "-aes128", "-passout", "pass:word", "-out", locked]
        subprocess.run(command, check=True)
        for chain, key, words in (
            (self.world / "gone.pem", self.key, "gone.pem: No such file"),
            (self.key, self.key, "key.pem: it holds none"),
            (self.chain, self.root[1], "root.key: it does not belong to the certificate"),
            (self.chain, locked, "without a passphrase"),
        ):
            self.assertIn(words, self.refused_to_serve("--tls-cert", chain, "--tls-key", key))
        self.assertIn("go together", self.tool("serve", "--tls-cert", self.chain, expect=2).stderr)
        self.assertFalse(self.db.exists())


class Signals(WorldTest):
    def test_a_hangup_takes_up_new_tokens_and_ends_the_connections_of_the_old(self):
        options = self.tokens()
        daemon = self.serve(*HTTP, *options)
        admin, editor = daemon.client(TOKENS["admin"]), daemon.client(TOKENS["editor"])
        viewer, stranger = WebClient(daemon, TOKENS["viewer"]), daemon.client()
        options[1].write_text("not a line of tokens\n")
        hang_up(daemon, "keeping the old tokens")
        self.assertEqual(daemon.client(TOKENS["viewer"]).call("ping"), {})
        lines = f"new viewer fresh\nadmin-1 admin {TOKENS['admin']}\neditor-1 viewer {TOKENS['editor']}\n"
        options[1].write_text(lines)
        hang_up(daemon, "reloaded the tokens")
        for client in viewer, editor:
            self.fails("unauthorized", "revoked or changed", client.wait, None)
            client.wait_closed()
        self.assertEqual(admin.call("ping"), {})
        self.fails("unauthorized", "not known", stranger.call, "hello", token=TOKENS["viewer"])
        self.assertEqual(stranger.call("hello", token="fresh")["role"], "viewer")

    def test_a_hangup_with_nothing_to_reload_does_no_harm(self):
        daemon = self.serve()
        hang_up(daemon, "no tokens and no certificate")
        self.assertEqual(daemon.client().call("ping"), {})

    def test_the_daemon_does_not_outlive_its_terminal(self):
        terminal, line = pty.openpty()
        command = [BIN / "worldgen", "serve", self.world, "--listen", "127.0.0.1:0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=line) as process:
            process.stdout.readline()
            os.close(line)
            os.close(terminal)
            process.send_signal(signal.SIGHUP)
            try:
                self.assertEqual(process.wait(PATIENCE_S), 0)
            finally:
                process.kill()

    def test_a_supervisor_hears_when_it_is_ready_and_when_it_stops(self):
        for name in str(self.world / "notify"), f"@{self.world}":
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as supervisor:
                supervisor.bind(name.replace("@", "\0"))
                supervisor.settimeout(PATIENCE_S)
                daemon = self.serve(env={**os.environ, "NOTIFY_SOCKET": name})
                self.assertEqual(supervisor.recv(100), b"READY=1")
                daemon.stop()
                self.assertEqual(supervisor.recv(100), b"STOPPING=1")
