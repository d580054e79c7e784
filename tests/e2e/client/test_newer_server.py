"""The client against a scripted server that is newer than it is."""
import pytest

from support.peer import FakeServer, fill, new_key, pb
from support.terminal import ENTER, open_terminal

UNKNOWN_EVENT = b"\x0a\x05\xfa\x07\x02hi"  # An envelope whose event has only field 127.
HEX = {"room": "lawn", "epoch": 1, "sequence": 1, "game": "hex", "game_id": "g1",
       "phase": pb.PHASE_PLAYING, "board": "..#..", "turn": 1,
       "seats": [{"name": name, "connected": True, "player": number}
                 for number, name in enumerate(("north", "south"), 1)],
       "players": [{"name": "north"}, {"name": "south"}], "history": {}}


class NewerServer(FakeServer):
    def welcome(self):
        self.channel = self.accept(new_key())
        self.answer("hello", welcome={"name": "north"})

    def send(self, envelope):
        self.channel.write(self.channel.seal(envelope))

    def tell(self, **event):
        self.send(fill(pb.Envelope(), {"events": [event]}).SerializeToString())

    def answer(self, kind, **reply):
        """Answers the next request, which must be of this kind, and returns it."""
        while not (plaintext := self.channel.read_plaintext()):
            pass
        request = pb.Request.FromString(plaintext)
        assert request.WhichOneof("kind") == kind
        self.tell(reply={"id": request.id, **reply})
        return getattr(request, kind)

    def show(self, **changes):
        state = fill(pb.State(legal=["p1", "swap"]), {**HEX, **changes})
        self.send(pb.Envelope(events=[pb.Event(state=state)]).SerializeToString())

    def seat(self, **changes):
        self.answer("join", entered={"room": "lawn", "seated": True})
        self.show(**changes)

    def close(self):
        self.listener.close()
        if self.channel:
            self.channel.close()


@pytest.fixture
def newer():
    made = NewerServer()
    yield made
    made.close()


def test_new_events_codes_and_games_pass_through_the_lobby(world, newer):
    north = world.client(newer, "north", "--json")
    newer.welcome()
    newer.send(UNKNOWN_EVENT)
    newer.tell(notice={"code": "tournament", "message": "It starts at noon."})
    north.expect("notice", code="tournament")
    newer.tell(challenge={"from": "a" + "草" * 12, "room": "lawn", "game": "hex"})
    north.expect("challenge", game="hex", clock=None)
    north.send("accept")
    assert newer.answer("join", error={"code": "not_entered", "message": "Enter."}).room == b"lawn"
    north.expect("error", line="accept", code="not_entered")
    north.send("rooms")
    newer.answer("list_rooms", rooms={"rooms": [{"room": "lawn", "game": "hex", "phase": 4}]})
    north.expect("room", game="hex", phase="unknown")
    assert north.finish() == 0


def test_a_new_game_is_played_to_a_new_kind_of_result(world, newer):
    north = world.client(newer, "north", "--json", "join", "lawn", "--games", 1)
    newer.welcome()
    newer.seat()
    north.expect("state", game="hex", board="..#..")
    north.expect("your_turn", legal=["p1", "swap"])
    north.send("rules")
    north.expect("rules", text=lambda text: "newer" in text)
    north.send("swap")
    assert newer.answer("move").move == b"swap"
    north.expect("ok", line="swap")
    newer.show(sequence=2, phase=pb.PHASE_OVER, turn=0, result={"winner": 1, "reason": "bridge"})
    north.expect("state", result={"winner": "north", "reason": "bridge"})
    assert north.wait() == 0


@pytest.mark.parametrize("flags", [[], ["--plain"]])
def test_a_person_is_shown_a_new_game_and_its_moves(world, newer, flags):
    north = open_terminal(world, world.command(newer, "north", *flags, "join", "lawn"))
    newer.welcome()
    newer.seat()
    north.see("hex in lawn", "..#..", "p1, swap")
    north.type("p1", ENTER)
    assert newer.answer("move").move == b"p1"
    north.type("quit", ENTER)
    assert north.wait() == 0


def test_a_room_that_cannot_be_followed_refuses_the_line(world, newer):
    north = world.client(newer, "north", "--json")
    newer.welcome()
    north.send("join lawn")
    newer.seat(turn=9)
    north.expect("error", line="join lawn", code="bad_room")
    assert north.finish() == 0


def test_being_moved_is_followed_whatever_the_reason(world, newer):
    north = world.client(newer, "north", "--json", "join", "lawn")
    newer.welcome()
    newer.seat()
    newer.tell(left={"room": "lawn", "reason": {"code": "promoted", "message": "On you go."},
                     "moved_to": "final"})
    north.expect("left", code="promoted", moved_to="final")
    newer.show(room="final")
    north.expect("state", room="final")
    assert north.finish() == 0


def test_games_fails_if_another_game_is_refused_for_good(world, newer):
    north = world.client(newer, "north", "--json", "join", "lawn", "--games", 2)
    newer.welcome()
    newer.seat(phase=pb.PHASE_OVER, turn=0, result={"reason": "bridge"})
    newer.answer("again", error={"code": "resting", "message": "Soon.", "temporary": True})
    newer.answer("again", error={"code": "knocked_out", "message": "That was all."})
    north.expect("error", line=None, code="knocked_out")
    assert north.wait() == 1


def test_the_leaders_of_a_new_game_are_asked_of_the_server(world, newer):
    north = world.client(newer, "north", "--json", "leaderboard", "hex")
    newer.welcome()
    leaders = {"standings": [{"rank": 1, "name": "south", "game": "hex"}]}
    assert newer.answer("get_leaderboard", leaderboard=leaders).game == b"hex"
    north.expect("standing", name="south")
    assert north.wait() == 0


def test_an_option_that_a_variant_lacks_is_left_out(world, newer):
    north = world.client(newer, "north", "--plain", "join", "lawn")
    newer.welcome()
    newer.seat(game="sboard")
    assert north.next_line() == "You are playing sboard in lawn, casual."


def test_the_screen_itself_disarms_chat_that_a_server_lets_through(world, newer):
    north = open_terminal(world, world.command(newer, "north", "join", "lawn"))
    newer.welcome()
    newer.seat()
    newer.tell(chat={"room": "lawn", "from": "south", "text": "\033]0;owned\a \u202eevil"})
    north.see("<south> ?]0;owned? ?evil")
    assert b"\033]" not in north.output and "\u202e".encode() not in north.output
