"""Invites to another server than the one that the client is on."""
import json

import pytest

from support.scripting import ask, do, lobby
from support.terminal import ENTER, open_terminal


@pytest.fixture
def other(world):
    return world.server()


def invite_to(world, server, line="play graze --room bed --private"):
    return do(lobby(world, server, "south"), line, "state")[-1]["invite"]


def unfinished_games(world, server):
    listed = world.run(server, "north", "--json", "games").stdout
    return [json.loads(line)["room"] for line in listed.splitlines()]


@pytest.mark.parametrize("words, you", [
    ("join", "north"), ("accept", "north"), ("play graze --room", "north"), ("watch", None)])
def test_a_typed_invite_leads_to_its_server_and_the_old_seat_is_kept(world, server, other, words,
                                                                     you):
    invite, north = invite_to(world, other), lobby(world, server, "north")
    way_back = do(north, "play graze --room lawn", "state")[-1]["invite"]
    lines = ask(north, f"{words} {invite}")
    assert [line["server"] for line in lines if line["type"] == "connection"] == [other.address]
    assert [(line["invite"], line["you"]) for line in lines if line["type"] == "state"] == [
        (invite, you)]
    assert lines[-1]["type"] == "ok"
    assert do(north, "name east", "connection")[0]["server"] == other.address
    do(north, "name north")
    assert unfinished_games(world, server) == ["lawn"]
    assert do(north, f"join {way_back}", "state")[-1]["players"] == ["north"]
    assert north.finish() == 0


def test_a_search_for_an_opponent_ends_on_the_old_server(world, server, other):
    invite, north = invite_to(world, other), lobby(world, server, "north")
    do(north, "play graze")
    do(north, f"join {invite}")
    assert unfinished_games(world, server) == []


def test_an_invite_that_fails_leaves_the_client_in_its_room(world, server, other):
    invite, north = invite_to(world, other, "play graze --room bed"), lobby(world, server, "north")
    do(north, "play graze --room lawn --bot easy")
    for bad, code in ((invite.replace("/bed", "/gone"), "no_such_room"),
                      (invite[:-32] + "0" * 32, "wrong_key"), (invite[:-1], "bad_invite"),
                      (f"http://{other.address}/watch/bed", "bad_invite")):
        assert ask(north, f"join {bad}")[-1]["code"] == code
    other.stop()
    assert ask(north, f"join {invite}")[-1]["code"] == "unreachable"
    assert do(north, "1b", "state")[0]["room"] == "lawn"
    assert north.finish() == 0


def test_an_invite_works_while_the_old_server_is_down(world, server, other):
    invite, north = invite_to(world, other), lobby(world, server, "north")
    do(north, "play graze --room lawn")
    server.kill()
    north.expect("connection", status="reconnecting")
    assert do(north, f"join {invite}", "state")[-1]["players"] == ["south", "north"]
    assert north.finish() == 0


def test_a_challenge_elsewhere_is_declined_without_moving(world, server, other):
    lobby(world, other, "north")
    south, north = lobby(world, other, "south"), lobby(world, server, "north")
    invite = do(south, "challenge north graze", "state")[-1]["invite"]
    assert do(north, f"decline {invite}", "connection") == []
    south.expect("left", code="declined")
    assert [row["name"] for row in do(north, "who", "online")] == ["north"]


def test_an_invite_given_to_accept_overrides_the_server(world, server, other):
    result = world.run(server, "north", "--json", "accept", invite_to(world, other))
    assert result.returncode == 0, result.stderr


def test_the_full_screen_client_follows_an_invite(world, server, other):
    invite = invite_to(world, other, "play graze --room bed")
    north = open_terminal(world, world.command(server, "north"))
    north.see("Quick play")
    north.type(f"join {invite}", ENTER)
    north.see("Graze in bed", "south")
    north.type("quit", ENTER)
    assert north.wait() == 0
