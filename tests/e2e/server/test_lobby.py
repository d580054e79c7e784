"""The server's side of pairing, challenges, ratings, lists, chat, keys and bots."""
import time

import pytest

from support.harness import wait_until
from support.peer import Peer, fingerprint, pb
from support.table import X_WINS, Table, outcome, seated


def people(server, *names):
    return [Peer(server.port, name) for name in names]


def seek(peer, **terms):
    return peer.ask("play", **{"game": "graze", "rated": True, **terms}).entered.room


def standing(peer, name):
    standings = peer.ask("get_profile", name=name).profile.standings
    return [(line.rating, line.deviation, line.games, line.wins) for line in standings]


def test_seekers_are_paired_only_on_the_same_terms(server):
    north, south, *others = people(server, "north", "south", "aa", "bb", "cc")
    room = seek(north)
    for other, terms in zip(others, ({"game": "sboard"}, {"clock": {"base_ms": 60000}},
                                     {"rated": False})):
        assert seek(other, **terms) != room
    assert seek(south) == room
    state = north.expect("state", phase=pb.PHASE_PLAYING)
    assert (seated(state), state.rated, state.seeking) == (["north", "south"], True, False)


def test_no_one_is_paired_with_themselves_twice_or_after_leaving(server):
    north, south, east, west = people(server, "north", "south", "east", "west")
    first = seek(north)
    twin = Peer(server.port, "north", north.key)
    assert seek(twin) == first and seated(twin.look(first)) == ["north"]
    second = seek(twin, game="sboard")
    assert twin.expect("left", room=first).reason.code == "closed"
    assert seated(south.look(seek(south))) == ["south"]
    south.ask("leave", room=south.look(seek(south)).room)
    assert seated(east.look(seek(east))) == ["east"]
    twin.close()
    wait_until(lambda: not west.look(second).seats[0].connected, "the seeker to go")
    assert seek(west, game="sboard") != second


def test_the_rating_range_widens_with_the_wait(server):
    table = Table(server, rated=True)
    table.play(*X_WINS)
    table.south.expect("state", lambda state: state.seats[1].rating_change)
    began = time.monotonic()
    seek(table.north)
    room = seek(table.south)
    state = table.south.expect("state", lambda seen: seen.room != "lawn" and len(seen.seats) == 2)
    assert time.monotonic() - began > (1662 - 1338 - 200) / 50
    assert room == state.room or table.south.expect("left", room=room).moved_to == state.room
    assert not table.north.move(state, "1b").HasField("error")


def test_a_challenge_keeps_the_seat_until_it_is_accepted_or_declined(server):
    north, south, east = people(server, "north", "south", "east")
    assert north.refusal("play", game="graze", opponent="north") == "not_allowed"
    assert north.refusal("play", game="graze", opponent="west") == "not_online"
    room = seek(north, opponent="SOUTH", clock={"base_ms": 60000})
    challenge = south.expect("challenge", room=room, game="graze", rated=True, **{"from": "north"})
    assert challenge.clock.base_ms == 60000
    assert east.refusal("join", room=room) == "room_full"
    assert east.refusal("decline", room=room) == "no_such_room"
    south.ask("decline", room=room)
    assert north.expect("left").reason.code == "declined"
    south.ask("join", room=seek(north, opponent="south"))
    north.expect("state", phase=pb.PHASE_PLAYING)
    codes = [north.call("play", game="graze", opponent="east").error.code for _ in range(20)]
    assert codes[-1] == "rate_limited"


@pytest.mark.parametrize("seen", [True, False], ids=["after the result", "during its commit"])
def test_a_rating_changes_exactly_once_across_a_crash(server, seen):
    table = Table(server, rated=True)
    table.play(*X_WINS[:4])
    last = {**table.ref, "ply": 4, "move": X_WINS[4]}
    table.north.ask("move", **last) if seen else table.north.send("move", **last)
    for _ in range(2):
        server.crash_and_restart()
        table.reconnect()
        table.north.ask("move", **last)
    assert standing(table.north, "north") == [(1662, 290, 1, 1)]
    assert standing(table.north, "south") == [(1338, 290, 1, 0)]
    game, = table.north.ask("list_games", name="south").games.games
    assert [(who.rating, who.rating_change) for who in game.players] == [(1500, 162), (1500, -162)]


def test_casual_and_private_games_are_not_rated(server):
    table = Table(server)
    table.play(*X_WINS)
    Table(server, players=(table.north, table.south), is_private=True, rated=True).play(*X_WINS)
    assert not table.north.ask("get_leaderboard", game="graze").leaderboard.standings


def every_page(peer, request, reply, items, **fields):
    pages, cursor = [], ""
    while cursor or not pages:
        page = {"cursor": cursor, "limit": 3}
        answer = getattr(peer.ask(request, **({**fields, "page": page} if fields else page)), reply)
        pages.append(getattr(answer, items))
        cursor = answer.next
    assert all(len(page) == 3 for page in pages[:-1]) and len(pages) > 1
    return [item for page in pages for item in page]


def test_every_list_comes_in_pages_with_nothing_missed_or_repeated(server):
    north, *others = people(server, "north", *(f"rival-{letter}" for letter in "abcdefg"))
    tables = [Table(server, other.name, players=(north, other), rated=True) for other in others]
    tables[2].play(*X_WINS[:2])
    for table in tables[:2] + tables[3:]:
        table.play(X_WINS[0])
    mine = every_page(north, "list_rooms", "rooms", "rooms", mine=True)
    assert (mine[0].room, len({room.room for room in mine})) == ("rival-c", 7)
    rooms = every_page(north, "list_rooms", "rooms", "rooms", mine=False)
    assert sorted(room.room for room in rooms) == [other.name for other in others]
    for table in tables:
        table.play(*X_WINS[table.ply:])
    games = every_page(north, "list_games", "games", "games", name="north")
    assert [game.game_id for game in games] == [table.game_id for table in reversed(tables)]
    board = every_page(north, "get_leaderboard", "leaderboard", "standings", game="graze")
    assert [line.rank for line in board] == list(range(1, 9)) and board[0].name == "north"
    assert [line.rating for line in board] == sorted((line.rating for line in board), reverse=True)
    assert len({who.name for who in every_page(north, "list_online", "online", "players")}) == 8
    assert north.refusal("list_rooms", page={"cursor": "x"}) == "bad_cursor"
    assert north.refusal("list_games", name="nobody") == "no_such_player"
    assert north.refusal("get_game", game_id="nothing") == "no_such_record"


def test_a_page_holds_at_most_100(world):
    north = Peer(world.server("--trust", "127.0.0.1").port, "north")
    for number in range(101):
        north.ask("play", game="graze", room=f"room-{number}")
    assert len(north.ask("list_rooms").rooms.rooms) == 50
    assert len(north.ask("list_rooms", page={"limit": 10**6}).rooms.rooms) == 100


def heard(peer):
    peer.sync()
    return [chat.text for chat in peer.pending("chat")]


def test_spectators_talk_reaches_the_players_only_after_the_game(server):
    table = Table(server)
    east, guest = people(server, "east", "")
    for spectator in (east, guest):
        spectator.ask("watch", room="lawn")
    assert guest.refusal("say", room="lawn", text="hello") == "not_signed_in"
    east.ask("say", room="lawn", text="a hint")
    table.north.ask("say", room="lawn", text="good luck")
    table.play(*X_WINS)
    east.ask("say", room="lawn", text="well played")
    assert heard(table.south) == ["good luck", "well played"]
    assert heard(guest) == ["a hint", "good luck", "well played"]


def test_a_block_outlasts_a_restart_and_stops_challenges_and_pairing(server):
    north, south = people(server, "north", "south")
    assert north.ask("block", name="SOUTH").blocked.names == ["south"]
    server.crash_and_restart()
    north, south = (Peer(server.port, peer.name, peer.key) for peer in (north, south))
    assert north.welcome.blocked == ["south"]
    assert south.refusal("play", game="graze", opponent="north",
                         clock={"base_ms": 60000}) == "not_online"
    assert seek(north) != seek(south)
    north.ask("block", name="south", undo=True)
    north.expect("state", phase=pb.PHASE_PLAYING)


def test_only_the_host_removes_and_never_an_opponent_in_play(server):
    table, east = Table(server), Peer(server.port, "east")
    east.ask("watch", room="lawn")
    assert table.south.refusal("remove", room="lawn", name="east") == "not_host"
    assert table.north.refusal("remove", room="lawn", name="south") == "not_allowed"
    table.north.ask("remove", room="lawn", name="east")
    assert east.expect("left").reason.code == "removed"
    table.play(*X_WINS)
    table.north.ask("remove", room="lawn", name="south")
    server.crash_and_restart()
    for peer in (east, table.south):
        for request in ("join", "watch"):
            assert Peer(server.port, peer.name, peer.key).refusal(request, room="lawn") == "removed"


def link(server, code, name="north"):
    device = Peer(server.port)
    return device, device.call("hello", version=1, name=name, link_code=code).error.code


def test_a_link_code_works_once_and_a_revoked_key_is_put_out(server):
    north, south = people(server, "north", "south")
    own = fingerprint(north.key.public)
    assert north.refusal("revoke_key", fingerprint=own) == "last_key"
    code = north.ask("make_link_code").link_code.code
    assert link(server, code, "south")[1] == link(server, "wrong")[1] == "bad_link_code"
    assert link(server, "-", "south")[1] == "bad_link_code"
    laptop, refusal = link(server, code.upper())
    assert not refusal and link(server, code)[1] == link(server, " ")[1] == "bad_link_code"
    assert {key.fingerprint: key.current for key in laptop.ask("list_keys").keys.keys} == {
        own: False, fingerprint(laptop.key.public): True}
    assert south.refusal("revoke_key", fingerprint=own) == "no_such_key"
    laptop.ask("revoke_key", fingerprint=own)
    assert north.farewell() == "key_revoked"
    revoked = Peer(server.port, key=north.key)
    assert revoked.refusal("hello", version=1, name="north") == "name_taken"


def test_an_account_holds_16_keys(server):
    north = Peer(server.port, "north")
    codes = [link(server, north.ask("make_link_code").link_code.code)[1] for _ in range(16)]
    assert codes == [""] * 15 + ["too_many_keys"]


@pytest.mark.threads
@pytest.mark.parametrize("game", ["graze", "sboard", "garden"])
@pytest.mark.parametrize("level", ["easy", "hard"])
def test_a_servers_bot_plays_a_casual_game_through_a_restart(server, game, level):
    north = Peer(server.port, "north")
    options = {"sboard": [{"name": "target", "value": "1"}],
               "garden": [{"name": "tick", "value": "20"}]}.get(game, [])
    room = seek(north, game=game, bot_level=level, options=options)
    state = north.look(room)
    assert [(seat.name, seat.bot) for seat in state.seats] == [("north", 0), (f"bot-{level}", 1)]
    assert not state.rated
    north.move(state, state.legal[0])
    server.crash_and_restart()
    north = Peer(server.port, "north", north.key)
    north.ask("join", room=room, resume=True)
    while (state := north.look(room)).phase != pb.PHASE_OVER:
        if state.turn == 1:
            assert not north.move(state, state.legal[0]).HasField("error")
        else:
            north.expect("moved", lambda moved: moved.ply > state.ply)
    assert not state.rated and 2 in state.history.movers
    assert (game, level) != ("graze", "hard") or outcome(state)[0] == "bot-hard"


@pytest.mark.threads
def test_bots_beyond_the_limit_wait_their_turn_and_delay_no_person(world):
    server = world.server(settings={"limits.bots_thinking": 1})
    north, south = Peer(server.port, "north"), Peer(server.port, "south")
    states = [north.look(seek(north, game="sboard", bot_level="hard")) for _ in range(40)]
    mine = south.look(seek(south, game="graze", bot_level="easy", clock={"base_ms": 100}))
    for state in states:
        south.ask("watch", room=state.room)
    north.write(b"".join(north.sealed_request("move", room=state.room, game_id=state.game_id,
                                              move="4 4") for state in states))
    south.expect("moved", room=states[-1].room, ply=1)
    south.move(mine, "1a")
    south.expect("moved", room=mine.room, ply=1)
    answered = []
    while mine.room not in answered:
        answered.append(south.expect("moved", ply=2).room)
    assert len(answered) <= 3
    assert south.look(mine.room).phase == pb.PHASE_PLAYING
