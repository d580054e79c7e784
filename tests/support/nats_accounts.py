"""An operator, an account and a user for NATS, as its `nsc` tool would make them."""
import base64
import binascii
import json
import os

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

BASE32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"


def spell_key(letters, key):
    """The letters are the first of the result, and say what the key is for."""
    head = 0
    for letter in letters:
        head = head << 5 | BASE32.index(letter)
    raw = (head << 3 * len(letters)).to_bytes(len(letters), "big") + key
    checksum = binascii.crc_hqx(raw, 0).to_bytes(2, "little")
    return base64.b32encode(raw + checksum).decode().strip("=")


def base64url(data):
    return base64.urlsafe_b64encode(data).decode().strip("=")


class Identity:
    def __init__(self, kind):
        seed = os.urandom(32)
        self.kind, self.key = kind, Ed25519PrivateKey.from_private_bytes(seed)
        public = self.key.public_key().public_bytes(Encoding.Raw, PublicFormat.Raw)
        self.name = spell_key(kind[0].upper(), public)
        self.seed = spell_key("S" + kind[0].upper(), seed)

    def vouch_for(self, other, **grants):
        claims = {"iss": self.name, "sub": other.name,
                  "nats": {"type": other.kind, "version": 2, **grants}}
        signed = ".".join(base64url(json.dumps(part).encode())
                          for part in ({"typ": "JWT", "alg": "ed25519-nkey"}, claims))
        return f"{signed}.{base64url(self.key.sign(signed.encode()))}"


def make_accounts():
    """The text of a server's config, and of a credentials file that may use only `meadow.>`."""
    operator, account, user = map(Identity, ("operator", "account", "user"))
    unlimited = {"subs": -1, "data": -1, "payload": -1}
    account_token = operator.vouch_for(account, limits={**unlimited, "conn": -1})
    subjects = {"allow": ["meadow.>"]}
    user_token = account.vouch_for(user, pub=subjects, sub=subjects, **unlimited)
    config = (f'operator: "{operator.vouch_for(operator)}"\nresolver: MEMORY\n'
              f'resolver_preload: {{{account.name}: "{account_token}"}}\n')
    return config, "".join(
        f"-----BEGIN {title}-----\n{body}\n------END {title}------\n\n"
        for title, body in (("NATS USER JWT", user_token), ("USER NKEY SEED", user.seed)))
