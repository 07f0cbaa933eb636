"""Players' tokens, signed by PyJWT as a studio's login service would sign them."""

import time

import jwt

from harness import WorldTest

KEY = "a-key-of-exactly-thirty-two-byte"


def sign(key=KEY, algorithm="HS256", headers=None, without=None, **claims):
    claims = {"sub": "ann", "role": "viewer", "exp": int(time.time()) + 600, **claims}
    claims.pop(without, None)
    return jwt.encode(claims, key, algorithm=algorithm, headers=headers)


class PlayerTest(WorldTest):
    def token_key(self, text=KEY + "\n"):
        """The options for a daemon that admits players."""
        path = self.world / "token.key"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return "--token-key", path
