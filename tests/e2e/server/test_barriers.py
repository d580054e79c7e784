"""Blocks, bans, private rooms and rate limits hold on every path."""
import pytest

from support.harness import wait_until
from support.operating import ctl, ctl_failure, greet, turned_away
from support.peer import Peer, pb
from support.table import Table


def blocker_and_pest(server):
    north, pest = Peer(server.port, "north"), Peer(server.port, "pest")
    north.ask("block", name="pest")
    return north, pest


def test_the_blocked_cannot_join_a_listed_search(server):
    north, pest = blocker_and_pest(server)
    north.ask("play", game="graze", rated=True)
    (listed,) = pest.ask("list_rooms").rooms.rooms
    assert pest.refusal("join", room=listed.room) == "room_full"
    assert pest.refusal("play", game="graze", room=listed.room) == "room_full"
    Peer(server.port, "south").ask("join", room=listed.room)


@pytest.mark.parametrize("game", ["graze", "garden"])
def test_a_block_holds_while_its_maker_is_offline(server, game):
    north, pest = blocker_and_pest(server)
    north.ask("play", game=game, room="lawn")
    north.close()
    wait_until(lambda: pest.ask("list_online").online.total == 1, "north to go")
    assert pest.refusal("join", room="lawn") == "room_full"
    pest.ask("watch", room="lawn")


def test_the_blocker_is_told_why_they_cannot_sit_down(server):
    north, pest = blocker_and_pest(server)
    pest.ask("play", game="graze", room="lawn")
    assert "You have blocked" in north.call("join", room="lawn").error.message


def test_a_block_stops_a_rematch_that_was_already_offered(server):
    table = Table(server)
    table.south.ask("resign", **table.ref)
    table.north.ask("again", **table.ref)
    table.north.ask("block", name="south")
    assert table.south.refusal("again", **table.ref) == "room_full"
    assert table.south.refusal("play", game="graze", room="lawn") == "room_full"
    assert table.look().phase == pb.PHASE_OVER


@pytest.mark.parametrize("request_kind", ["join", "watch", "decline"])
def test_a_private_room_answers_as_a_missing_one_in_any_letter_case(server, request_kind):
    room = Table(server, room="Den", is_private=True).room.upper()
    other = room[:-1] + ("A" if room[-1] != "A" else "B")
    east = Peer(server.port, "east")
    hidden, missing = (east.call(request_kind, room=name).error for name in (room, other))
    assert hidden.message.replace(room, other) == missing.message


def test_a_ban_can_cover_the_accounts_last_address(server):
    rude = Peer(server.port, "rude", source="127.0.0.7")
    rude.close()
    rude = Peer(server.port, "rude", rude.key, source="127.0.0.8")
    (done,) = ctl(server.data, "ban", "rude", "--with-address")
    assert (done["address"], rude.farewell()) == ("127.0.0.8", "banned")
    turned_away(server, "127.0.0.8")
    assert greet(server, "rude", rude.key, source="127.0.0.7").error.code == "banned"
    assert sorted(ban["target"] for ban in ctl(server.data, "bans")) == ["127.0.0.8", "rude"]
    assert "account's name" in ctl_failure(server.data, "ban", "127.0.0.9", "--with-address",
                                           status=2)


def test_reconnecting_refills_neither_chat_nor_challenges(server):
    table = Table(server)
    said = challenged = 0
    for _ in range(3):
        table.north.close()
        wait_until(lambda: table.south.ask("list_online").online.total == 1, "north to go")
        table.reconnect("north")
        for _ in range(31):
            said += not table.north.call("say", room="lawn", text="hello").HasField("error")
        for _ in range(11):
            challenged += not table.north.call("play", game="graze",
                                               opponent="south").HasField("error")
    # A few come back while the test runs.
    assert 30 <= said < 45 and 10 <= challenged < 15


def test_gardens_that_were_left_count_against_their_founder(world):
    north = Peer(world.server(settings={"limits.rooms_per_account": 3}).port, "north")
    for number in range(3):
        north.ask("play", game="garden", room=f"g{number}")
        assert not north.move(north.look(f"g{number}"), "rose").HasField("error")
        north.ask("leave", room=f"g{number}")
    assert north.refusal("play", game="garden", room="g3") == "too_many_rooms"
    north.ask("play", game="garden", room="g0")
    assert north.look("g0").ply == 1
    north.ask("play", game="graze", room="lawn")
