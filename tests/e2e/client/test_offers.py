"""Challenges, draws and rematches, and the two words that answer them all."""
import pytest

from support.scripting import ask, do, lobby, take_turns
from support.table import X_WINS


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


def test_a_waiting_challenge_is_answered_before_an_offer(world, server, players):
    north, south = players
    east = world.client(server, "east", "--json", "challenge", "south", "graze")
    south.expect("challenge")
    assert "Type accept draw or decline draw" in offer(north, south, "draw")["message"]
    do(south, "decline")
    east.expect("left", code="declined")
    assert do(south, "accept", "state")[-1]["result"]["reason"] == "agreed"
