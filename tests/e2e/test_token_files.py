"""The tokens file, as editors save it."""

from harness import WorldTest

LINES = ["# name role token", "", "players\tviewer  token-of-players # public", "ops admin token-of-ops"]
LINE_ENDS = "\n", "\r\n", "\r"


class TokenFiles(WorldTest):
    def saved(self, text):
        path = self.world / "tokens.txt"
        path.write_bytes(text.encode())
        return "--tokens", path

    def test_any_line_end_gives_the_same_roles(self):
        for end in LINE_ENDS:
            daemon = self.serve(*self.saved("\ufeff" + end.join(LINES)))
            for token, role in ("token-of-players", "viewer"), ("token-of-ops", "admin"):
                self.assertEqual(daemon.client().call("hello", protocol=1, token=token)["role"], role)
            daemon.stop()

    def test_any_line_end_gives_the_right_line_number(self):
        for end in LINE_ENDS:
            self.assertIn("tokens.txt:5: ", self.refused_to_serve(*self.saved(end.join([*LINES, "lost"]))))
