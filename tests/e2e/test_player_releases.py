"""A player's token that was signed for a release, with every claim, still admits its player."""

from frozen import FrozenTest
from harness import add


class FrozenTokens(FrozenTest):
    def test_its_claims_mean_what_they_did(self):
        for _ in self.each_release(having="world/player.jwt"):
            with self.serving("--token-key", self.world / "token.key") as daemon:
                player = daemon.client()
                hello = player.call("hello", token=(self.world / "player.jwt").read_text().strip())
                self.assertEqual((hello["role"], hello["area"]), ("editor", [0, 0, 100]))
                rev = player.edit(add())["rev"]
                self.assertEqual(self.sql("SELECT actor FROM edits WHERE rev = ?", rev), [("ann",)])
