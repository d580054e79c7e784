"""Challenges, draws and rematches, and the two words that answer them all."""
import pytest

from support.scripting import ask, do, lobby, take_turns
from support.table import X_WINS
from support.terminal import open_terminal


@pytest.fixture
def players(world, server):
    north, south = (lobby(world, server, name) for name in ("north", "south"))
    do(north, "play graze --room lawn")
    do(south, "join lawn")
    take_turns((north, south), X_WINS[:2])
    return north, south


def offer(maker, other, word):
    """Returns what the other is told."""
    name = do(maker, word, "offer")[-1]["from"]
    return other.expect("offer", **{"from": name})


def test_accept_takes_a_draw_and_then_a_rematch(players):
    north, south = players
    assert ask(south, "accept")[-1]["code"] == "no_challenge"
    assert "Type accept or decline" in offer(north, south, "draw")["message"]
    assert ask(north, "accept")[-1]["code"] == "no_challenge"
    drawn = do(south, "accept", "state")[-1]
    assert drawn["result"] == {"winner": None, "reason": "agreed"}
    offer(south, north, "Rematch")
    assert do(north, "accept south", "state")[-1]["game_id"] != drawn["game_id"]


def test_decline_turns_down_a_draw_and_a_rematch_and_their_maker_is_told(players):
    north, south = players
    for word in ("draw", "rematch"):
        offer(north, south, word)
        do(south, "decline")
        north.expect("notice", code="offer_declined")
        assert ask(south, "accept")[-1]["code"] == "no_challenge"
        if word == "draw":
            do(south, "resign")


def test_a_waiting_challenge_is_answered_before_an_offer(world, server, players):
    north, south = players
    east = world.client(server, "east", "--json", "challenge", "south", "graze")
    south.expect("challenge")
    assert "Type accept draw or decline draw" in offer(north, south, "draw")["message"]
    do(south, "decline")
    east.expect("left", code="declined")
    assert do(south, "accept", "state")[-1]["result"]["reason"] == "agreed"


def test_an_accept_for_a_withdrawn_challenge_does_not_fall_on_a_draw(world, server, players):
    north, south = players
    offer(north, south, "draw")
    east = lobby(world, server, "east")
    room = do(east, "challenge south graze --clock 5+0", "state")[-1]["room"]
    south.expect("challenge")
    do(east, "leave")
    south.expect("withdrawn", room=room, game="graze", **{"from": "east"})
    refusal = ask(south, "accept")[-1]
    assert refusal["code"] == "no_challenge" and "east was withdrawn" in refusal["message"]
    assert do(south, "accept", "state")[-1]["result"]["reason"] == "agreed"


def test_a_withdrawn_challenge_leaves_the_screen(world, server):
    north = open_terminal(world, world.command(server, "north"))
    north.see("north (you)")
    south = world.client(server, "south", "--json", "challenge", "north", "graze", "--clock", "30s",
                         "--move-time", "2.5")
    north.see("south challenges you: graze, 30s+0, 2.5s a move, rated", "[Accept]")
    assert south.finish() == 0
    north.see("The challenge from south is withdrawn.")
    north.until(lambda: "[Accept]" not in north.text())


@pytest.mark.parametrize("opponent", ["the server's", "meadow-bot"])
def test_a_bot_declines_a_draw_without_waiting_for_its_turn(world, server, opponent):
    north = lobby(world, server, "north")
    do(north, "play graze --room lawn")
    if opponent == "meadow-bot":
        world.client(server, "robot", "join", "lawn", program="meadow-bot")
    else:
        north.send("bot easy")
    north.expect("your_turn")
    north.send("draw")
    north.expect("notice", code="offer_declined")
