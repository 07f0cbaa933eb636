"""Signed tokens: which are accepted, how long they hold, and the file of their key."""

import signal
import subprocess
import sys
import time
import urllib.error
import urllib.request

from cryptography.hazmat.primitives.asymmetric import ec, rsa

import pages
from harness import TOKENS, RpcError, add, disc, eventually
from players import KEY, PlayerTest, sign

OTHER_KEY = "another-key-that-is-long-enough-too"


class Tokens(PlayerTest):
    def refusal(self, daemon, token):
        client = daemon.client()
        with self.assertRaises(RpcError) as caught:
            client.call("hello", token=token)
        self.assertEqual(caught.exception.code, "unauthorized")
        self.fails("unauthorized", "hello", client.call, "ping")
        for secret in KEY, *filter(None, token.split(".")):
            self.assertNotIn(secret, caught.exception.message + daemon.log())
        return caught.exception.message

    def test_a_key_alone_admits_players_and_nobody_else(self):
        daemon = self.serve(*self.token_key())
        self.fails("unauthorized", "hello", daemon.client().call, "ping")
        self.fails("unauthorized", "needs a token", daemon.client().call, "hello")
        for role in "viewer", "editor", "admin":
            greeting = daemon.client().call("hello", token=sign(role=role, iss="us", iat=1, nbf=1))
            self.assertEqual((greeting["role"], greeting.get("area")), (role, None))
        self.assertEqual(daemon.client().call("hello", token=sign(area=[1.5, -2, 0]))["area"], [1.5, -2, 0])
        self.assertIn("not known here", self.refusal(daemon, TOKENS["admin"]))

    def test_only_hs256_with_this_key_will_do(self):
        daemon = self.serve(*self.token_key(), *self.tokens())
        signers = {"none": None, "HS384": KEY, "HS512": KEY, "ES256": ec.generate_private_key(ec.SECP256R1())}
        for algorithm, key in {**signers, "RS256": rsa.generate_private_key(65537, 2048)}.items():
            self.assertIn("HS256", self.refusal(daemon, sign(key, algorithm)))
        head, body, signature = sign().split(".")
        promoted = f"{head}.{sign(role='admin').split('.')[1]}.{signature}"
        for token in (
            sign(OTHER_KEY),
            sign(KEY + "\n"),
            promoted,
            f"{head}.{body}.",
            sign()[:-1],
            sign() + "AA",
        ):
            self.assertIn("signature", self.refusal(daemon, token))
        for token in "", "..", f"{head}.{body}", f"{head}..{signature}", "é.ü.ß":
            self.refusal(daemon, token)
        self.assertIn("crit", self.refusal(daemon, sign(headers={"crit": ["b"], "b": 1})))
        daemon.client(sign(headers={"kid": "2031", "typ": None}))

    def test_a_wrong_or_missing_claim_is_named(self):
        daemon = self.serve(*self.token_key())
        for claim in "sub", "role", "exp":
            self.assertIn(f"lacks the claim {claim}", self.refusal(daemon, sign(without=claim)))
        wrong = {
            "sub": ["", 7, None, "x" * 129],
            "role": ["none", "Admin", 3, ["admin"]],
            "exp": ["2031", None, True, -1, time.time() * 1000, 1e300],
            "nbf": ["now", None],
            "area": [None, [], [0, 0], [0, 0, 1, 1], [0, 0, -1], [0, "0", 1], [2e7, 0, 1], {"x": 0}, "all"],
        }
        for claim, values in wrong.items():
            for value in values:
                self.assertIn(f"claim {claim} must be", self.refusal(daemon, sign(**{claim: value})))
        self.assertIn("expired", self.refusal(daemon, sign(exp=int(time.time()) - 1)))
        self.assertIn("nbf", self.refusal(daemon, sign(nbf=int(time.time()) + 300)))

    def test_a_token_may_be_long_within_a_limit(self):
        daemon = self.serve(*self.token_key())
        daemon.client(sign(inventory="x" * 5900))
        self.assertIn("8192 bytes", self.refusal(daemon, sign(inventory="x" * 6200)))

    def test_a_players_actor_and_keys_are_its_own(self):
        daemon = self.serve(*self.token_key(), *self.tokens())
        names = ["editor-1", "editor-1", "player:editor-1", "Ünï " + "x" * 122]
        clients = [
            daemon.client(TOKENS["editor"]),
            *(daemon.client(sign(sub=n, role="editor")) for n in names),
        ]
        revs = [client.edit(add(), key="k", actor="somebody")["rev"] for client in clients]
        self.assertEqual(revs, [1, 2, 2, 3, 4])
        actors = [actor for actor, in self.sql("SELECT actor FROM edits ORDER BY rev")]
        self.assertEqual(actors, ["somebody", *names[1:]])

    def test_at_exp_the_connection_is_told_and_closed_unless_it_has_renewed(self):
        daemon = self.serve(*self.token_key(), "--limit", "hello_ms=600000")
        exp = time.time() + 3
        lapsing, renewing, shortening = (daemon.client(sign(exp=e)) for e in (exp, exp, exp + 600))
        renewing.view(0, 0, 40)
        renewing.events = []
        renewing.call("hello", token=sign())
        shortening.call("hello", token=sign(exp=exp))
        self.fails("unauthorized", "signature", lapsing.call, "hello", token=sign(OTHER_KEY))
        self.assertEqual(lapsing.call("ping"), {})
        for client in lapsing, shortening:
            client.wait_closed()
            self.assertGreaterEqual(time.time(), exp - 0.001)
            self.fails("unauthorized", "expired", client.wait, None)
        renewing.call("ping")
        self.assertEqual((renewing.events, set(renewing.chunks)), ([], disc(0, 0, 40)))

    def test_a_renewal_may_change_the_name_and_the_role(self):
        client = self.serve(*self.token_key()).client(sign(role="editor"))
        client.edit(add())
        client.call("hello", token=sign(sub="bob", role="editor"))
        client.edit(add())
        client.call("hello", token=sign(sub="bob"))
        self.fails("unauthorized", "role", client.edit, add())
        self.assertEqual(self.sql("SELECT actor FROM edits ORDER BY rev"), [("ann",), ("bob",)])

    def test_three_wrong_tokens_end_the_connection(self):
        client = self.serve(*self.token_key()).client(sign())
        for token in sign(OTHER_KEY), sign(exp=1), "word":
            self.fails("unauthorized", "token", client.call, "hello", token=token)
        self.assertRaises(EOFError, client.pump)

    def test_metrics_need_an_admin(self):
        daemon = self.serve(*self.token_key(), "--http", "127.0.0.1:0")
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

        def status(token):
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            try:
                with opener.open(
                    urllib.request.Request(f"{daemon.url}/metrics", headers=headers)
                ) as response:
                    return response.status
            except urllib.error.HTTPError as error:
                return error.code

        tokens = None, sign(role="editor"), sign(role="admin", exp=1), sign(role="admin")
        self.assertEqual([status(token) for token in tokens], [401, 401, 401, 200])

    def test_the_manuals_login_service_admits_a_player(self):
        daemon = self.serve(*self.token_key())
        script = pages.block("multiplayer.md", "python")
        token = subprocess.check_output([sys.executable, "-c", script], cwd=self.world, text=True).strip()
        client = daemon.client(token)
        client.view(0, 0, 1000)
        self.assertEqual(set(client.chunks), disc(120, -40, 300))


class KeyFile(PlayerTest):
    def test_white_space_around_the_key_does_not_count(self):
        for text in KEY, f"\ufeff \t{KEY}\r\n\r\n":
            daemon = self.serve(*self.token_key(text))
            daemon.client(sign())
            daemon.stop()
        spaced = "two lines, and\nspaces between the words é"
        self.serve(*self.token_key(spaced + "\n")).client(sign(spaced))

    def test_a_bad_key_is_refused_without_quoting_it(self):
        for text, words in [
            (f"  {KEY[:-1]}\n\n", "at least 32 bytes, and it has 31"),
            ("", "too short"),
            (KEY.encode("utf-16"), "UTF-8"),
            (KEY * 200, "4096"),
            (f"-----BEGIN PUBLIC KEY-----\n{KEY}\n", "shared secret"),
        ]:
            complaint = self.refused_to_serve(*self.token_key(text))
            self.assertIn(words, complaint)
            self.assertIn("token.key", complaint)
            self.assertNotIn(KEY[:10], complaint)
        self.assertIn("missing.key", self.refused_to_serve("--token-key", self.world / "missing.key"))

    def test_a_key_counts_for_listening_beyond_loopback(self):
        # The key is too short, so the daemon stops before it listens, but after it has judged the address.
        done = self.tool("serve", "--listen", "0.0.0.0:0", *self.token_key("short"), expect=1)
        self.assertIn("too short", done.stderr)

    def test_sighup_reads_the_key_again(self):
        daemon = self.serve(*self.token_key(), *self.tokens())
        player, shard = daemon.client(sign()), daemon.client(TOKENS["editor"])

        def reload(text, outcome):
            self.token_key(text)
            daemon.process.send_signal(signal.SIGHUP)
            eventually(lambda: outcome in daemon.log(), outcome)

        reload("short", "keeping the old token key")
        player.call("ping")
        daemon.client(sign())
        reload(OTHER_KEY, "reloaded the token key")
        player.wait_closed()
        self.fails("unauthorized", "revoked", player.wait, None)
        shard.call("ping")
        daemon.client(sign(OTHER_KEY))
        self.fails("unauthorized", "signature", daemon.client, sign())
        self.assertNotIn("-key-", daemon.log())
