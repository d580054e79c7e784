"""Today's server and client each talk to the other side of every release, and of later ones."""
import pytest

from compat_messages import FROM_THE_FUTURE, Codec
from compat_recording import NAMES, conversation_server, fixed_handshake
from compat_replay import OldServer, replay_to_client, replay_to_server
from support.peer import Channel, Peer, dial, key_of

ADDITIONS = pytest.mark.parametrize("extra", [b"", FROM_THE_FUTURE], ids=["as kept", "added to"])


@pytest.fixture
def log(release):
    return release.objects("conversation.jsonl")


def codec_of(release, extra=b""):
    return Codec(release.folder / "descriptors.binpb", extra)


def first(log, kind, part):
    return next(entry[kind][part] for entry in log if part in entry.get(kind, {}))


def test_the_handshake_has_the_same_bytes(world, release):
    """This pins the independent peer, which the other tests then put before the real programs."""
    kept = release.lines("handshake.txt")
    assert fixed_handshake() == kept
    channel = Channel(dial(world.server().port))
    channel.write(bytes.fromhex(kept[0]))
    assert len(channel.read_payload()) >= len(bytes.fromhex(kept[1])) - 2


@ADDITIONS
def test_the_server_gives_a_recorded_client_the_same_answers(world, release, log, extra):
    replay_to_server(conversation_server(world, release), codec_of(release, extra), log)


@ADDITIONS
@pytest.mark.parametrize("who", NAMES)
def test_the_client_says_the_same_to_a_recorded_server(world, release, log, who, extra):
    assert replay_to_client(world, codec_of(release, extra), log, who).program.finish() == 0


def test_another_answer_from_the_server_is_noticed(world, release, log):
    first(log, "event", "moved")["turn"] = 0
    with pytest.raises(AssertionError, match="moved.turn was 0"):
        replay_to_server(conversation_server(world, release), codec_of(release), log)


@pytest.mark.parametrize("kind, part, key", [("request", "play", "room"),
                                             ("printed", "options", "gone")])
def test_another_request_or_line_from_the_client_is_noticed(world, release, log, kind, part, key):
    first(log, kind, part)[key] = "other"
    with pytest.raises(AssertionError, match=f"{part}.{key} "):
        replay_to_client(world, codec_of(release), log, "north")


def test_a_newer_client_is_refused_what_the_server_lacks_and_carries_on(world):
    peer = Peer(world.server().port, key=key_of("north"))
    assert peer.refusal("hello", version=1000, name="north") == "bad_version"
    peer.ask("hello", version=1, name="north")
    peer.write(peer.seal(b"\x08\x4d" + FROM_THE_FUTURE))
    assert peer.expect("reply", id=77).error.code == "unknown_request"
    assert peer.refusal("play", game="newgame") == "no_such_game"
    assert peer.refusal("get_leaderboard", game="newgame") == "no_such_game"
    assert peer.refusal("play", game="graze", bot_level="newlevel") == "bad_option"
    assert peer.refusal("play", game="graze", options=[{"name": "new"}]) == "bad_option"
    assert peer.ask("play", game="graze", room="lawn").entered.seated


class NewerServer(OldServer):
    def reply(self, line, **fields):
        """Types a line, and answers the request that it makes."""
        if line:
            self.program.send(line)
        self.send({"reply": {"id": self.next_request()["id"], **fields}})


def test_the_client_passes_on_a_newer_servers_codes_games_and_values(world, release, log):
    server = NewerServer(world, "north", codec_of(release, FROM_THE_FUTURE))
    client = server.program
    server.reply(None, welcome={"name": "north"})
    client.expect("connection", status="online")
    server.send({"notice": {"code": "new_notice", "message": "Hear this."}})
    client.expect("notice", code="new_notice")
    server.reply("join lawn", error={"code": "new_refusal", "message": "Not so."})
    client.expect("error", code="new_refusal")
    room = {"room": "new", "game": "newgame", "phase": 77, "seats": ["a1", "a2", "a3"], "turn": 3}
    server.reply("rooms", rooms={"rooms": [room]})
    client.expect("room", game="newgame", turn="a3")
    game = {"game_id": "x", "game": "newgame", "result": {"reason": "new_reason"}}
    server.reply("history", games={"games": [game]})
    client.expect("game", result={"winner": None, "reason": "new_reason"})
    server.reply("profile", profile={"name": "north", "standings": [{"game": "newgame"}]})
    client.expect("standing", game="newgame")

    state = next(entry["event"]["state"] for entry in log
                 if entry.get("event", {}).get("state", {}).get("phase") == 1)
    server.reply("join lawn", entered={"room": "lawn", "seated": True})
    server.send({"state": {**state, "phase": 2, "turn": 0, "legal": [],
                           "result": {"winner": 1, "reason": "new_reason"}}})
    client.expect("state", result={"winner": "north", "reason": "new_reason"})
    server.send({"left": {"room": "lawn", "reason": {"code": "new_cause", "message": "Out."}}})
    client.expect("left", code="new_cause")
    assert client.finish() == 0


def test_the_client_plays_a_game_that_only_a_newer_server_knows(world, release):
    server = NewerServer(world, "north", codec_of(release, FROM_THE_FUTURE))
    client = server.program
    server.reply(None, welcome={"name": "north"})
    client.expect("connection", status="online")
    server.reply("join new", entered={"room": "new", "seated": True})
    server.send({"state": {
        "room": "new", "game": "newgame", "game_id": "x", "phase": 1, "turn": 1, "board": "..",
        "legal": ["up", "down"], "options": [{"name": "depth", "value": "3"}],
        "seats": [{"name": "north", "player": 1}, {"name": "south", "player": 2}],
        "players": [{"name": "north"}, {"name": "south"}]}})
    client.expect("state", game="newgame", board="..")
    client.expect("your_turn", legal=["up", "down"])
    client.send("down")
    assert server.next_request()["move"]["move"] == "down"
