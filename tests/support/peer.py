"""A client that shares no code with Meadow: it follows docs/protocol.md and the .proto file.

    north = Peer(server.port, "north")
    north.ask("play", game="graze", room="lawn")
    state = north.expect("state")
    assert north.refusal("move", room="lawn", game_id=state.game_id, move="1b") == "not_started"
"""
import contextlib
import hashlib
import importlib.util
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from dissononce.cipher.chachapoly import ChaChaPolyCipher
from dissononce.dh.private import PrivateKey
from dissononce.dh.x25519.x25519 import X25519DH
from dissononce.extras.dh.dangerous.dh_nogen import NoGenDH
from dissononce.hash.sha256 import SHA256Hash
from dissononce.processing.handshakepatterns.interactive.XX import XXHandshakePattern
from dissononce.processing.impl.cipherstate import CipherState
from dissononce.processing.impl.handshakestate import HandshakeState
from dissononce.processing.impl.symmetricstate import SymmetricState

from support.harness import PATIENCE_S, ROOT

HEARTBEAT_S = 10


def generate_messages():
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["protoc", f"-I{ROOT / 'proto'}", f"--python_out={folder}", "meadow.proto"],
                       check=True)
        spec = importlib.util.spec_from_file_location("meadow_pb2", Path(folder, "meadow_pb2.py"))
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
    return module


pb = generate_messages()


def new_key():
    return X25519DH().generate_keypair()


def key_of(seed):
    """The same key for the same text."""
    return X25519DH().generate_keypair(PrivateKey(hashlib.sha256(seed.encode()).digest()))


def fingerprint(public_key):
    return hashlib.sha256(public_key.data).hexdigest()[:32]


def framed(payload):
    return len(payload).to_bytes(2, "big") + bytes(payload)


def fill(message, fields):
    """Sets a message's fields from a dict, taking str for bytes."""
    message.SetInParent()
    for name, value in fields.items():
        field = message.DESCRIPTOR.fields_by_name[name]
        if isinstance(value, dict):
            fill(getattr(message, name), value)
        elif isinstance(value, list):
            for item in value:
                fill(getattr(message, name).add(), item)
        elif field.type == field.TYPE_BYTES and isinstance(value, str):
            setattr(message, name, value.encode())
        else:
            setattr(message, name, value)
    return message


class Closed(Exception):
    """The other side ended the connection. `code` is its Goodbye's, if it sent one."""

    def __init__(self, goodbye=None):
        super().__init__(goodbye)
        self.goodbye = goodbye
        self.code = goodbye.reason.code if goodbye else None


def dial(port, source=None, receive_buffer=None):
    """`source` is another address in 127.0.0.0/8, to stand for another machine."""
    connection = socket.socket()
    connection.settimeout(PATIENCE_S)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if receive_buffer:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
    if source:
        connection.bind((source, 0))
    connection.connect(("127.0.0.1", port))
    return connection


class Channel:
    """Frames and Noise over one socket, for either side."""

    def __init__(self, connection):
        self.socket = connection
        self.unread = b""
        self.sender = self.receiver = self.remote_key = None

    def write(self, data):
        self.socket.sendall(data)

    def read_frame(self):
        while len(self.unread) < (end := 2 + int.from_bytes(self.unread[:2], "big")):
            try:
                data = self.socket.recv(65536)
            except ConnectionResetError:
                data = b""
            if not data:
                raise Closed()
            self.unread += data
        frame, self.unread = self.unread[2:end], self.unread[end:]
        return frame

    def read_payload(self):
        """The next frame, unless an unencrypted refusal comes in its place."""
        if frame := self.read_frame():
            return frame
        raise Closed(pb.Goodbye.FromString(self.read_frame()))

    def handshake(self, key, initiator=True, prologue=b"meadow", pin=None, ephemeral=None):
        curve = NoGenDH(X25519DH(), ephemeral.private) if ephemeral else X25519DH()
        noise = HandshakeState(
            SymmetricState(CipherState(ChaChaPolyCipher()), SHA256Hash()), curve)
        noise.initialize(XXHandshakePattern(), initiator, prologue, s=key)
        for writing in (initiator, not initiator, initiator):
            if writing:
                if pin and noise.rs and fingerprint(noise.rs) != pin:
                    raise ValueError("the server's key is not the pinned one")
                message = bytearray()
                ciphers = noise.write_message(b"", message)
                self.write(framed(message))
            else:
                ciphers = noise.read_message(self.read_payload(), bytearray())
        self.sender, self.receiver = ciphers if initiator else reversed(ciphers)
        self.remote_key = noise.rs

    def seal(self, plaintext):
        return framed(self.sender.encrypt_with_ad(b"", plaintext))

    def read_plaintext(self):
        return self.receiver.decrypt_with_ad(b"", self.read_payload())

    def close(self):
        self.socket.close()


class Peer(Channel):
    """A connected client. The name "" makes a guest, and None leaves Hello to the caller."""

    def __init__(self, port, name=None, key=None, pin=None, **dialling):
        super().__init__(self.connect(port, **dialling))
        self.name, self.key = name, key or new_key()
        self.last_id = 0
        self.events = []  # Those that nothing has taken yet.
        self.handshake(self.key, pin=pin)
        if name is not None:
            self.welcome = self.ask("hello", version=1, name=name).welcome

    def connect(self, port, **dialling):
        return dial(port, **dialling)

    def sealed_request(self, kind, /, **fields):
        self.last_id += 1
        request = fill(pb.Request(id=self.last_id), {kind: fields})
        return self.seal(request.SerializeToString())

    def send(self, kind, /, **fields):
        self.write(self.sealed_request(kind, **fields))
        return self.last_id

    def receive(self):
        self.socket.settimeout(HEARTBEAT_S)
        try:
            self.events += pb.Envelope.FromString(self.read_plaintext()).events
        except TimeoutError:
            self.write(self.seal(b""))

    def pending(self, kind):
        return [getattr(event, kind) for event in self.events if event.HasField(kind)]

    def expect(self, kind, matches=lambda event: True, /, **fields):
        """Takes the first such event, and drops the ones of its kind that came before it."""
        deadline = time.monotonic() + PATIENCE_S
        while True:
            for event in [event for event in self.events if event.HasField(kind)]:
                self.events.remove(event)
                body = getattr(event, kind)
                if matches(body) and all(getattr(body, k) == v for k, v in fields.items()):
                    return body
            if goodbyes := self.pending("goodbye"):
                raise Closed(goodbyes[0])
            assert time.monotonic() < deadline, f"no {kind} {fields} among {self.events[-5:]}"
            self.receive()

    def call(self, kind, /, **fields):
        return self.expect("reply", id=self.send(kind, **fields))

    def ask(self, kind, /, **fields):
        """The reply to a request that must be granted."""
        reply = self.call(kind, **fields)
        assert not reply.HasField("error"), f"{kind} {fields}: {reply.error}"
        return reply

    def refusal(self, kind, /, **fields):
        """The code of a request that must be refused with a sentence."""
        error = self.call(kind, **fields).error
        assert " " in error.message, f"{kind} {fields} was not refused"
        return error.code

    def farewell(self):
        """The Goodbye's code, once the server has closed the connection."""
        code = self.expect("goodbye").reason.code
        try:
            self.read_frame()
        except Closed:
            return code
        raise AssertionError("a frame came after the Goodbye")

    def rest(self):
        """The events that nothing has taken, once the connection has ended."""
        with contextlib.suppress(Closed):
            while True:
                self.receive()
        return self.events

    def sync(self):
        """Returns once all that the server has said so far is in `events`."""
        self.ask("list_online", limit=1)

    def look(self, room, secret=""):
        """The room's State now."""
        self.ask("watch", room=room, secret=secret)
        self.sync()
        state = [state for state in self.pending("state") if state.room.lower() == room.lower()][-1]
        self.events = [event for event in self.events if event.state.room != state.room]
        return state

    def move(self, state, move, ply=None):
        return self.call("move", room=state.room, game_id=state.game_id,
                         ply=state.ply if ply is None else ply, move=move)


class FakeServer:
    """Stands where a server would, to see what the C client accepts."""

    def __init__(self):
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.listener.settimeout(PATIENCE_S)
        self.address = f"127.0.0.1:{self.listener.getsockname()[1]}"

    def accept(self, key):
        channel = Channel(self.listener.accept()[0])
        channel.socket.settimeout(PATIENCE_S)
        channel.handshake(key, initiator=False)
        return channel
