"""meadowctl's commands, as players and the log see them."""
import socket
import sqlite3
import stat
from contextlib import closing

import pytest

from support.harness import wait_until
from support.operating import ctl, ctl_failure, greet, query, restart, run, start_game, turned_away
from support.peer import Peer, dial, new_key, pb
from support.web import Site


@pytest.fixture
def pair(server):
    return Peer(server.port, "north"), Peer(server.port, "south", source="127.0.0.9")


def test_status_who_and_rooms_show_what_is_there(server, pair):
    start_game(*pair, "Lawn")
    hidden = pair[0].ask("play", game="sboard", room="den", is_private=True).entered.room
    [status] = ctl(server.data, "status")
    assert (status["state"], status["players_online"], status["moves"]) == ("serving", 2, 2)
    assert ctl(server.data, "who")[1] == {
        "name": "south", "address": "127.0.0.9", "bot": False, "muted": False, "rooms": ["Lawn"]}
    assert run("meadowctl", "who", "--limit", 1, "--data", server.data).stderr.count("more") == 1
    restart(server)
    rooms = {room["room"]: room for room in ctl(server.data, "rooms")}
    assert rooms[hidden]["private"] and rooms["Lawn"]["ply"] == 2
    assert run("meadowctl", "--data", server.data, "rooms").stdout.splitlines()[2].split() == [
        "Lawn", "graze", "playing", "2", "0", "no", "north,south"]


def test_only_the_owner_can_open_the_socket_however_long_its_path(world):
    server = world.server(data=world.folder / ("deep" * 40) / "data")
    assert stat.S_IMODE((server.data / "control.sock").stat().st_mode) == 0o600
    server.kill()
    assert "no meadowd is running" in ctl_failure(server.data, "status")
    server.start()
    assert ctl(server.data, "status")[0]["state"] == "serving"


def test_nonsense_and_silence_on_the_socket_do_no_harm(server, monkeypatch):
    monkeypatch.chdir(server.data)
    callers = []
    for data in (b"\xff" * 9, b"\x08\x63", b"\x08\x08\x1a\x03\x0a\x01x", b"x" * 5000, None):
        callers.append(socket.socket(socket.AF_UNIX))
        callers[-1].connect("control.sock")
        if data:
            callers[-1].sendall(data)
            callers[-1].shutdown(socket.SHUT_WR)
    assert b"does not know that command" in callers[1].recv(999)
    assert b"does not take this address" in callers[2].recv(999)
    assert callers[0].recv(999) == b""
    assert ctl(server.data, "bans") == []
    server.stop()


@pytest.mark.parametrize("words, status, says", [
    (["stauts"], 2, 'the nearest is "status"'),
    (["ban"], 2, "usage:"),
    (["ban", "north", "2h"], 2, "--for 2h"),
    (["ban", "north", "--for", "2"], 2, "such as 90s"),
    (["kick", "north", "--for", "2h"], 2, "does not take --for"),
    (["ban", "10.0.0.300"], 2, "not an address"),
    (["ban", "nobody"], 1, "No account is called nobody"),
    (["erase", "n0rth"], 1, "Did you mean north?"),
    (["unban", "north"], 1, "is not banned"),
    (["unban", "10.0.0.1"], 1, "has no ban"),
    (["close", "nowhere"], 1, "No room is called nowhere"),
    (["announce", "a\x1b[2Jb"], 1, "control characters"),
])
def test_a_mistake_is_named(server, pair, words, status, says):
    assert says in ctl_failure(server.data, *words, status=status)
    assert ctl(server.data, "bans") == [] and len(ctl(server.data, "who")) == 2


def assert_resumes(player, room):
    """A plain join would also take a seat that had been given up."""
    player.ask("join", room=room, resume=True)
    assert player.look(room).ply == 2


def test_a_kicked_player_hears_why_and_keeps_the_seat(server, pair):
    north, south = pair
    start_game(north, south, "lawn")
    assert ctl(server.data, "kick", "SOUTH", "cool", "off") == [{"connections_closed": 1}]
    goodbye = south.expect("goodbye")
    assert (goodbye.reason.code, goodbye.come_back) == ("kicked", False)
    assert goodbye.reason.message.endswith(": cool off")
    assert 'ran kick SOUTH "cool off": done' in server.program.stderr()
    assert_resumes(Peer(server.port, "south", key=south.key), "lawn")
    ctl(server.data, "kick", "127.0.0.0/30")
    assert north.farewell() == "kicked"


def test_a_mute_stops_chat_across_restarts_until_it_is_lifted(server, pair):
    north, south = pair
    start_game(north, south, "lawn")
    ctl(server.data, "mute", "south", "--for", "3h")
    assert "3 more hours" in south.call("say", room="lawn", text="hi").error.message
    north.ask("say", room="lawn", text="hello")
    restart(server)
    south = Peer(server.port, "south", key=south.key)
    south.ask("join", room="lawn")
    assert south.refusal("say", room="lawn", text="hi") == "muted"
    ctl(server.data, "unmute", "south")
    south.ask("say", room="lawn", text="hi")


def test_bans_last_across_a_crash_until_they_are_lifted(server, pair):
    north, south = pair
    ctl(server.data, "ban", "north", "spam")
    ctl(server.data, "ban", "127.0.0.10/29", "--for", "1w")
    assert (north.farewell(), south.farewell()) == ("banned", "banned")
    server.kill()
    server.start()
    assert [(ban["target"], bool(ban["until"])) for ban in ctl(server.data, "bans")] == [
        ("north", False), ("127.0.0.8/29", True)]
    error = greet(server, "north", north.key).error
    assert (error.code, error.message) == ("banned", "This account is banned: spam")
    goodbye = turned_away(server, "127.0.0.15").goodbye
    assert (goodbye.reason.code, goodbye.come_back) == ("banned", False)
    Peer(server.port, "south", key=south.key, source="127.0.0.16")
    ctl(server.data, "unban", "north")
    ctl(server.data, "unban", "127.0.0.8/29")
    Peer(server.port, "north", key=north.key, source="127.0.0.15")


def test_the_http_port_keeps_to_bans_and_stays_out_of_who(world):
    site = Site(world)
    server, port = site.server, site.port
    north = Peer(server.port, "north")
    for room in ("lawn", "yard", "plot"):
        north.ask("play", game="graze", room=room)
    streams = [site.stream(f"/watch/{room}", source="127.0.0.9")
               for room in ("lawn", "yard", "plot")]
    assert all("Graze" in stream.block() for stream in streams)
    assert [each["name"] for each in ctl(server.data, "who")] == ["north"]
    assert ctl(server.data, "status")[0]["connections"] == 1
    ctl(server.data, "ban", "127.0.0.9")
    for source, status in (("127.0.0.9", b"403"), ("127.0.0.10", b"200")):
        with dial(port, source) as visitor:
            visitor.sendall(b"GET /api/rooms HTTP/1.0\r\n\r\n")
            assert visitor.recv(999).split()[1] == status
    wait_until(lambda: site.metrics()["meadow_http_spectators"] == 0, "the streams to end")
    north.close()
    wait_until(lambda: ctl(server.data, "who") == [], "north to go")


def test_bans_run_out(server, pair):
    for target, peer in zip(("north", "127.0.0.9"), pair):
        ctl(server.data, "ban", target, "--for", "1s")
        assert peer.farewell() == "banned"
    wait_until(lambda: not ctl(server.data, "bans"), "the bans to end")
    Peer(server.port, "north", key=pair[0].key, source="127.0.0.9")


def test_closing_a_room_keeps_its_game_whether_or_not_it_is_in_memory(server, pair):
    north, south = pair
    games = [start_game(north, south, room).game_id for room in ("lawn", "yard")]
    ctl(server.data, "close", "LAWN", "rude name")
    assert south.expect("left", room="lawn").reason.message.endswith("rude name")
    restart(server)
    ctl(server.data, "close", "yard")
    assert ctl(server.data, "rooms") == []
    for game in games:
        record = Peer(server.port, "").ask("get_game", game_id=game).game
        assert (record.result.reason, record.result.winner) == ("abandoned", 0)
    assert ctl(server.data, "check") == [{"games": 2, "rooms": 0, "damaged": 0}]


def test_a_damaged_room_is_found_and_can_be_closed(server, pair):
    start_game(*pair, "lawn")
    server.stop()
    query(server.data, "UPDATE rooms SET record = x'ff'")
    assert "room lawn cannot be loaded" in ctl_failure(server.data, "check")
    server.start()
    assert ctl(server.data, "rooms")[0]["phase"] == "damaged"
    ctl(server.data, "close", "lawn")
    assert ctl(server.data, "check")[0]["rooms"] == 0


def test_an_announcement_reaches_players_and_guests(server, pair):
    guest = Peer(server.port, "")
    ctl(server.data, "announce", "Back at 9 ✓")
    for peer in (*pair, guest):
        assert peer.expect("notice", code="announcement").message == "Back at 9 ✓"


def test_rekey_shuts_out_the_lost_key_and_admits_one_new_one(server, pair):
    north, south = pair
    start_game(north, south, "lawn")
    code = ctl(server.data, "rekey", "north")[0]["code"]
    assert north.farewell() == "key_revoked"
    assert greet(server, "north", north.key).error.code == "name_taken"
    key = new_key()
    assert greet(server, "north", key, link_code=code).welcome.name == "north"
    assert greet(server, "north", link_code=code).error.code == "bad_link_code"
    assert_resumes(Peer(server.port, "north", key=key), "lawn")
    assert "ran rekey north" in server.program.stderr() and code not in server.program.stderr()


def test_sign_up_can_need_a_code(world):
    server = world.server(settings={"server.signup": "code"})
    code = ctl(server.data, "signup-code", "--uses", 2)[0]["code"]
    assert greet(server, "north").error.code == "signup_code_needed"
    assert greet(server, "north", signup_code="--").error.code == "bad_signup_code"
    assert world.run(server, "north", "--signup-code", code.upper(), "games").returncode == 0
    assert greet(server, "north", signup_code=code).error.code == "name_taken"
    restart(server)
    assert greet(server, "south", signup_code=code).welcome.name == "south"
    assert greet(server, "west", signup_code=code).error.code == "bad_signup_code"
    assert world.run(server, "north", "games").returncode == 0
    assert greet(server, "").HasField("welcome")
    code = ctl(server.data, "signup-code")[0]["code"]
    ctl(server.data, "revoke-codes")
    assert greet(server, "west", signup_code=code).error.code == "bad_signup_code"
    assert code not in server.program.stderr()


def test_erasing_leaves_no_trace_and_opponents_keep_their_games(server):
    name = "Quixotic"
    gone, south = Peer(server.port, name), Peer(server.port, "south")
    finished = start_game(gone, south, "done", rated=True)
    south.ask("resign", room="done", game_id=finished.game_id)
    asleep = start_game(south, gone, "asleep", rated=True)
    start_game(gone, south, "closed")
    ctl(server.data, "close", "closed")
    south.ask("play", game="sboard", opponent=name)
    gone.ask("play", game="sboard", room="alone")
    restart(server)
    gone, south = (Peer(server.port, peer.name, key=peer.key) for peer in (gone, south))
    live = start_game(gone, south, "live", rated=True)
    south.ask("play", game="sboard", opponent=name)
    gone.ask("play", game="garden", room="plot")
    south.ask("join", room="plot")
    plot = gone.look("plot")
    assert not gone.move(plot, plot.legal[0]).HasField("error")
    south.ask("block", name=name)
    gone.ask("block", name="south")
    ctl(server.data, "mute", name, "for being", name)

    ctl(server.data, "erase", name)
    assert gone.farewell() == "erased"
    assert south.refusal("get_profile", name=name) == "no_such_player"
    assert len(south.ask("list_games", name="south").games.games) == 4
    for state, winner in ((finished, "(erased)"), (asleep, "south"), (live, "south")):
        record = south.ask("get_game", game_id=state.game_id).game
        assert sorted(player.name for player in record.players) == ["(erased)", "south"]
        assert record.players[record.result.winner - 1].name == winner
    assert south.look("live").phase == pb.PHASE_OVER
    assert [seat.name for seat in south.look("plot").seats] == ["south"]
    for path in server.data.glob("meadow.db*"):
        held = path.read_bytes()
        assert b"uixot" not in held.lower() and gone.key.public.data not in held, path
    assert ctl(server.data, "check")[0]["damaged"] == 0
    assert greet(server, name).welcome.name == name
    server.stop()
    for table in ("played", "standings", "seats"):
        assert query(server.data, f"SELECT DISTINCT account FROM {table}") == [(2,)]
    assert query(server.data, "SELECT * FROM blocks") == []


def test_erase_run_again_finishes_what_a_crash_cut_short(server):
    Peer(server.port, "Quixotic")
    server.stop()
    # As a crash leaves it once the rows have gone, and before the file has been rewritten.
    with closing(sqlite3.connect(server.data / "meadow.db")) as database:
        database.executescript("PRAGMA secure_delete = OFF; DELETE FROM keys; DELETE FROM accounts")
    assert b"Quixotic" in (server.data / "meadow.db").read_bytes()
    server.start()
    done = run("meadowctl", "--data", server.data, "erase", "Quixotic")
    assert done.returncode == 0 and "No account is called Quixotic" in done.stdout
    assert ctl(server.data, "erase", "Quixotic") == [{"connections_closed": 0, "found": False}]
    for path in server.data.glob("meadow.db*"):
        assert b"uixot" not in path.read_bytes().lower(), path


def test_drain_returns_once_the_next_server_can_start(server, pair):
    start_game(*pair, "lawn")
    ctl(server.data, "drain")
    drained = server.program
    server.start()
    goodbye = pair[0].expect("goodbye")
    assert (goodbye.reason.code, goodbye.come_back) == ("shutdown", True)
    assert drained.wait() == 0 and "ran drain" in drained.stderr()
    assert Peer(server.port, "").look("lawn").ply == 2
