"""The C client's TLS, against a proxy in front of the daemon that sees what the client gives away."""

import contextlib
import json
import os
import select
import socket
import socketserver
import ssl
import threading

from certificates import certify, expired
from harness import TOKENS, WorldTest, add, disc

LOCAL = "DNS:localhost,IP:127.0.0.1"


class Relay(socketserver.BaseRequestHandler):
    def handle(self):
        proxy = self.server
        proxy.connections += 1
        with contextlib.suppress(OSError), proxy.context.wrap_socket(self.request, server_side=True) as near:
            with socket.create_connection(("127.0.0.1", proxy.daemon_port)) as far:
                while True:
                    source = near if near.pending() else select.select([near, far], [], [])[0][0]
                    if not (data := source.recv(1 << 16)):
                        return
                    proxy.received += data if source is near else b""
                    (far if source is near else near).sendall(data)


class ClientTls(WorldTest):
    def setUp(self):
        super().setUp()
        self.authority = certify(self.world, "authority")
        self.daemon = self.serve(*self.tokens())

    def proxy(self, certified, newest=ssl.TLSVersion.TLSv1_3):
        proxy = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay)
        proxy.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        proxy.context.load_cert_chain(*certified)
        proxy.context.maximum_version = newest
        proxy.daemon_port, proxy.port = self.daemon.port, proxy.server_address[1]
        proxy.received, proxy.connections = b"", 0
        threading.Thread(target=proxy.serve_forever, args=(0.01,)).start()
        self.addCleanup(proxy.server_close)
        self.addCleanup(proxy.shutdown)
        return proxy

    def issue(self, names):
        return certify(self.world, "daemon", names, self.authority)

    def client(self, address, *arguments, trust=None, environment={}, expect=0):
        trust = trust or ("--tls-ca", self.authority[0])
        env = {**os.environ, "WORLDGEN_TOKEN": TOKENS["admin"], **environment}
        return self.run_program(
            "worldgen-client", "--connect", address, *trust, *arguments, env=env, expect=expect
        )

    def assert_refused(self, certified, host, words, **options):
        proxy = self.proxy(certified)
        done = self.client(f"{host}:{proxy.port}", "watch", expect=1, **options)
        self.assertRegex(done.stderr, f"certificate is refused: .*{words}")
        self.assertEqual((proxy.received, proxy.connections), (b"", 1))

    def test_it_streams_by_name_and_by_address_over_both_versions(self):
        for host, version in ("localhost", ssl.TLSVersion.TLSv1_3), ("127.0.0.1", ssl.TLSVersion.TLSv1_2):
            proxy = self.proxy(self.issue(LOCAL), version)
            done = self.client(f"{host}:{proxy.port}", "watch", "--radius", 200, "--once", "--json")
            *chunks, _ = map(json.loads, done.stdout.splitlines())
            self.assertCountEqual([(chunk["cx"], chunk["cz"]) for chunk in chunks], disc(0, 0, 200))
            self.assertIn(TOKENS["admin"].encode(), proxy.received)

    def test_a_request_of_many_records_arrives_whole(self):
        ops = [add(state={"text": str(i) * 12000}) for i in range(10)]
        address = f"localhost:{self.proxy(self.issue(LOCAL)).port}"
        ids = json.loads(self.client(address, "call", "edit", json.dumps({"ops": ops})).stdout)["ids"]
        features = self.daemon.client(TOKENS["admin"]).get(*ids)
        self.assertEqual([feature["state"] for feature in features], [op["state"] for op in ops])

    def test_the_systems_authorities_count_unless_a_file_is_given(self):
        certified = self.issue(LOCAL)
        system = {"SSL_CERT_FILE": str(self.authority[0])}
        self.client(
            f"localhost:{self.proxy(certified).port}", "call", "ping", trust=["--tls"], environment=system
        )
        self.assert_refused(certified, "localhost", "issuer", trust=["--tls"])
        other = "--tls-ca", certify(self.world, "other")[0]
        self.assert_refused(certified, "localhost", "issuer", trust=other, environment=system)

    def test_a_certificate_for_another_host_gets_no_token_and_no_second_try(self):
        self.assert_refused(self.issue("DNS:world.example,IP:127.0.0.1"), "localhost", "[Hh]ostname mismatch")
        self.assert_refused(self.issue("DNS:localhost,DNS:127.0.0.1"), "127.0.0.1", "IP address mismatch")

    def test_an_expired_or_self_signed_certificate_is_refused(self):
        own = certify(self.world, "own", LOCAL)
        self.assert_refused(own, "localhost", "self.signed")
        old = expired(self.world, own)
        self.assert_refused(old, "localhost", "expired", trust=("--tls-ca", old[0]))

    def test_a_self_signed_certificate_may_be_trusted_by_itself(self):
        own = certify(self.world, "own", LOCAL)
        self.client(f"localhost:{self.proxy(own).port}", "call", "ping", trust=("--tls-ca", own[0]))

    def test_a_plain_daemon_and_an_unreadable_file_are_named(self):
        self.assertIn("does not speak TLS", self.client(self.daemon.address, "call", "ping", expect=1).stderr)
        for path in self.world / "missing.pem", self.world / "world.yaml":
            done = self.client(self.daemon.address, "call", "ping", trust=("--tls-ca", path), expect=1)
            self.assertIn(f"cannot read certificates from {path}", done.stderr)
