"""docs/protocol.md is enough to play by, and the channel refuses whoever meddles with it."""
import pytest
from dissononce.dh.keypair import KeyPair
from dissononce.exceptions.decrypt import DecryptFailedException

from support.peer import (Channel, Closed, FakeServer, Peer, dial, fill, fingerprint, framed,
                          new_key, pb)


def flip_last_bit(frame):
    return frame[:-1] + bytes([frame[-1] ^ 1])


def impostor_of(public_key):
    return KeyPair(public_key, new_key().private)


def test_an_independent_client_plays_the_c_client(world, server):
    north = world.client(server, "north", "--json", "play", "graze", "--room", "lawn")
    invite = north.expect("state")["invite"]
    south = Peer(server.port, "south", pin=invite.split("key=")[1])
    assert south.ask("join", room="LAWN").entered.room == "lawn"
    sequence = south.expect("state").sequence
    while True:
        north.send(north.expect("your_turn")["legal"][0])
        moved = south.expect("moved", mover=1)
        assert moved.sequence > sequence
        sequence, state = moved.sequence, south.look("lawn")
        if state.phase == pb.PHASE_OVER:
            break
        assert state.seats[state.turn - 1].name == south.welcome.name
        assert not south.move(state, state.legal[-1]).HasField("error")
        if south.expect("moved", mover=2).HasField("result"):
            break
    ours, theirs = south.look("lawn"), north.expect("state", result=bool)
    assert (ours.board, ours.ply) == (theirs["board"], theirs["ply"])
    assert theirs["result"] == {"winner": ours.players[ours.result.winner - 1].name,
                                "reason": ours.result.reason}


MEDDLING = {
    "tampered": lambda first, second: (flip_last_bit(first), 0),
    "replayed": lambda first, second: (first + first, 1),
    "reordered": lambda first, second: (second + first, 0),
    "truncated": lambda first, second: (framed(first[2:-1]), 0),
}


@pytest.mark.parametrize("how", MEDDLING)
def test_the_server_acts_on_no_meddled_frame(server, how):
    north, south = Peer(server.port, "north"), Peer(server.port, "south")
    north.ask("play", game="graze", room="lawn")
    south.ask("join", room="lawn")
    data, honest = MEDDLING[how](*(north.sealed_request("say", room="lawn", text=text)
                                   for text in ("one", "two")))
    north.write(data)
    assert north.farewell() == "bad_frame"
    south.sync()
    assert [chat.text for chat in south.pending("chat")] == ["one"] * honest


def test_a_recorded_session_cannot_be_played_again(server):
    class Recorder(Peer):
        sent = b""

        def write(self, data):
            self.sent += data
            super().write(data)

    replayer = Channel(dial(server.port))
    replayer.write(Recorder(server.port, "north").sent)
    assert len(replayer.read_payload()) == 96
    with pytest.raises(Closed, match="bad_handshake"):
        replayer.read_payload()


def test_a_name_answers_only_to_its_key(server):
    north = Peer(server.port, "north")
    other = Peer(server.port)
    assert other.refusal("hello", version=1, name="north") == "name_taken"
    assert other.refusal("play", game="graze", room="lawn") == "not_signed_in"
    impostor = Channel(dial(server.port))
    impostor.handshake(impostor_of(north.key.public))
    with pytest.raises(Closed, match="bad_handshake"):
        impostor.read_payload()
    assert Peer(server.port, "NORTH", north.key).welcome.name == "north"


def test_another_version_or_prologue_is_refused(server):
    peer = Peer(server.port)
    assert peer.refusal("hello", version=2, name="north") == "bad_version"
    with pytest.raises(DecryptFailedException):
        Channel(dial(server.port)).handshake(new_key(), prologue=b"field")


def test_a_heartbeat_and_an_unknown_request_are_answered(server):
    peer = Peer(server.port, "north")
    peer.write(peer.seal(b""))
    assert peer.read_plaintext() == b""
    field_999_empty = b"\xba\x3e\x00"
    peer.write(peer.seal(pb.Request(id=77).SerializeToString() + field_999_empty))
    assert peer.expect("reply", id=77).error.code == "unknown_request"
    peer.write(peer.seal(b"\xff\xff\xff"))
    assert peer.farewell() == "bad_request"


@pytest.mark.parametrize("claims_the_public_key", [False, True])
def test_the_c_client_tells_an_impostor_server_nothing(world, claims_the_public_key):
    fake, genuine = FakeServer(), new_key()
    invite = f"meadow://{fake.address}/lawn?key={fingerprint(genuine.public)}"
    client = world.client(fake, "north", "--json", "join", invite)
    with pytest.raises(Closed):  # In place of the frame that holds the client's own key.
        fake.accept(impostor_of(genuine.public) if claims_the_public_key else new_key())
    assert client.wait() == 1
    client.expect("error", code="bad_server" if claims_the_public_key else "wrong_key")


@pytest.mark.parametrize("how", MEDDLING)
def test_the_c_client_acts_on_no_meddled_frame(world, how):
    fake = FakeServer()
    client = world.client(fake, "north", "--json")
    channel = fake.accept(new_key())

    def sealed(**event):
        return channel.seal(fill(pb.Envelope(), {"events": [event]}).SerializeToString())

    hello = pb.Request.FromString(channel.read_plaintext())
    channel.write(sealed(reply={"id": hello.id, "welcome": {"name": "north"}}))
    client.expect("connection", status="online")
    data, honest = MEDDLING[how](*(sealed(notice={"code": "announcement", "message": text})
                                   for text in ("one", "two")))
    channel.write(data)
    with pytest.raises(Closed):
        while True:
            channel.read_frame()
    client.next_line(lambda line: '"reconnecting"' in line or '"error"' in line)
    assert sum('"notice"' in line for line in client.lines) == honest


def test_the_c_client_cleans_a_hostile_servers_text(world):
    fake = FakeServer()
    client = world.client(fake, "north", "--plain", "rooms")
    channel = fake.accept(new_key())
    hello = pb.Request.FromString(channel.read_plaintext())
    error = {"code": "bad\x1b[1m", "message": "one\x1b[2J\u202e\r\x9btwo"}
    envelope = fill(pb.Envelope(), {"events": [{"reply": {"id": hello.id, "error": error}}]})
    channel.write(channel.seal(envelope.SerializeToString()))
    assert client.wait() == 1
    assert "one?[2J???two" in client.stderr() and "\x1b" not in client.stderr()
