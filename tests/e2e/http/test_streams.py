"""/watch/ROOM for curl and as events: what spectators see, and what they cost."""
import http.client

import pytest

from support.faulty_disk import Disk
from support.harness import BIN, wait_until
from support.operating import ctl
from support.peer import Peer, dial
from support.table import X_WINS, Table
from support.web import HTML, Site


@pytest.fixture
def site(world):
    return Site(world, "--trust", "127.0.0.1")


def blocks(lines):
    return [block.strip("\n") for block in "\n".join(lines).split("\n\n")]


@pytest.mark.threads
@pytest.mark.parametrize("flags", [(), ("--http1.0",)])
def test_curl_gets_the_boards_of_meadow_watch_as_they_happen(world, site, flags):
    table = Table(site.server)
    curl = site.curl("/watch/LAWN", *flags)
    terminal = world.client(site.server, "east", "watch", "lawn")
    for spectator in (curl, terminal):
        spectator.next_line(lambda line: "to move" in line)
    for ply, move in enumerate(X_WINS, 1):
        table.play(move)
        for spectator in (curl, terminal):
            spectator.next_line(lambda line: f"move {ply}:" in line)
    assert (curl.wait(), terminal.wait()) == (0, 0)
    assert len(blocks(curl.lines)) == 6 and blocks(curl.lines) == blocks(terminal.lines)[1:]


def test_a_stream_costs_one_descriptor(site):
    table = Table(site.server)
    descriptors = site.server.descriptors()
    spectator = site.events("/watch/lawn")
    spectator.event("state", ply=0)
    wait_until(lambda: site.server.descriptors() <= descriptors + 1, "any other to close")
    table.play("1a")
    assert spectator.event("state", ply=1)["last"] == "1a"


def test_a_finished_game_gives_its_last_board_and_follow_goes_on(site):
    table = Table(site.server)
    table.play(*X_WINS)
    following = site.stream("/watch/lawn?follow")
    assert "north wins by line" in following.block()
    curl = site.curl("/watch/lawn")
    assert curl.wait() == 0 and len(blocks(curl.lines)) == 1 and "Game over" in curl.lines[-2]
    table.north.ask("again", **table.ref)
    table.south.ask("again", **table.ref)
    assert "south (X) to move" in following.block()


def test_a_garden_streams_until_it_has_bloomed(site):
    north = Peer(site.server.port, "north")
    north.ask("play", game="garden", room="plot", options=[{"name": "tick", "value": "1"}])
    state = north.expect("state")
    curl = site.curl("/watch/plot")
    curl.next_line()
    for ply in range(5):
        north.move(state, "rose", ply)
    assert curl.wait() == 0 and blocks(curl.lines)[-1].count("R R R R R") == 5
    game = site.json(f"/api/games/{state.game_id}")
    assert (game["moves"], game["move_names"]) == (["2"] * 5 + [None] * 3, {"2": "rose"})


def test_events_carry_the_grid_and_chat_stays_text(site):
    table = Table(site.server, game="sboard", clock={"base_ms": 60000})
    events, text = site.events("/watch/lawn"), site.stream("/watch/lawn")
    table.play("0 0", "0 2", "2 0", "2 2")
    state = events.event("state", ply=4)
    assert (state["grid"]["boxes"], state["grid"]["last"]) == ([[0, 0, 2, 2]], [22])
    assert state["grid"]["scored"] == [0, 2, 20, 22] and state["scores"] == [0, 1]
    assert (state["moves"][-1], state["movers"][-1], state["spectators"]) == ("2 2", "south", 2)
    assert state["clock_running"] and 0 < state["clocks_ms"][0] <= 60000
    words = 'event: state "}<b>é'
    table.north.ask("say", room="lawn", text=words)
    assert events.event("chat") == {
        "type": "chat", "from": "north", "text": words, "spectator": False}
    assert [text.block() for _ in range(6)][-1] == f"<north> {words}\n"


def test_a_crowd_is_counted_and_leaves_nothing_behind(site):
    table = Table(site.server)
    descriptors = site.server.descriptors()
    crowd = [site.stream("/watch/lawn") for _ in range(50)]
    table.north.expect("audience", spectators=50)
    assert site.metrics()["meadow_http_rooms_watched"] == 1
    table.play("1a")
    for spectator in crowd:
        assert "move 1:" in [spectator.block(), spectator.block()][1]
        spectator.close()
    table.north.expect("audience", spectators=0)
    wait_until(lambda: site.server.descriptors() == descriptors, "the sockets to close")
    assert site.metrics()["meadow_http_rooms_watched"] == 0


def test_crowds_in_several_rooms_all_get_their_own_boards(site):
    players = [Peer(site.server.port, name) for name in ("north", "south")]
    tables = [Table(site.server, room=room, players=players) for room in ("lawn", "yard")]
    crowds = [[site.events(f"/watch/{table.room}") for _ in range(20)] for table in tables]
    for table, move in zip(tables, ("1a", "2b")):
        table.north.send("move", **table.ref, ply=0, move=move)
    for crowd, move in zip(crowds, ("1a", "2b")):
        assert [spectator.event("state", ply=1)["last"] for spectator in crowd] == [move] * 20


def test_a_room_that_closes_ends_its_streams(site):
    north = Peer(site.server.port, "north")
    north.ask("play", game="graze", room="lawn")
    events, curl = site.events("/watch/lawn"), site.curl("/watch/lawn")
    curl.next_line()
    north.ask("leave", room="lawn", game_id=north.expect("state").game_id)
    left = events.event("left", room="lawn", code="closed", moved_to=None)
    assert "last player left" in left["message"]
    assert curl.wait() == 0 and "last player left" in curl.lines[-2]


@pytest.mark.threads
def test_a_stopping_server_says_so_and_curl_fails(site):
    Table(site.server)
    curl = site.curl("/watch/lawn")
    curl.next_line()
    site.server.stop()
    assert curl.wait() == 18 and curl.lines[-2] == "The server is stopping."


def test_a_private_room_looks_like_none_even_while_it_is_watched(site):
    table = Table(site.server, is_private=True)
    other = table.room[:-1] + ("a" if table.room[-1] != "a" else "b")

    def look(room, query, **options):
        response = site.get(f"/watch/{room}{query}", **options)
        headers = [header for header in response.getheaders() if header[0] != "Date"]
        return response.status, headers, response.text.replace(room, "ROOM")

    def assert_hidden():
        for query in ("", "?secret=", "?secret=" + "0" * 32, f"?secret={table.secret[:-1]}",
                      f"?secret={table.secret}0", f"?secret={table.secret}%00"):
            for options in ({}, {"headers": HTML}, {"method": "HEAD"},
                            {"headers": {"Accept": "text/event-stream"}}):
                seen = look(table.room, query, **options)
                assert seen[0] == 404 and seen == look(other, query, **options)

    assert_hidden()
    invited = [site.events(f"/watch/{table.room}?secret={table.secret}") for _ in range(2)]
    assert_hidden()
    table.play(*X_WINS)
    assert all(spectator.event("state", phase="over")["private"] for spectator in invited)
    assert site.json("/api/rooms?states")["rooms"] == []
    for route in ("/api/games/", "/games/"):
        hidden, missing = site.get(route + table.game_id), site.get(route + "zzzzzzz1")
        assert (hidden.status, hidden.text) == (404, missing.text)
        assert site.get(f"{route}{table.game_id}?secret={table.secret}").status == 200


def test_a_ban_breaks_off_the_streams_of_its_address_and_no_others(site):
    table = Table(site.server)
    banned = [site.stream("/watch/lawn", source="127.0.0.2"),
              site.events("/watch/lawn", source="127.0.0.2")]
    neighbour = site.events("/watch/lawn", source="127.0.0.3")
    for spectator in (*banned, neighbour):
        spectator.block()
    ctl(site.server.data, "ban", "127.0.0.2")
    for spectator in banned:
        with pytest.raises(http.client.IncompleteRead):
            spectator.response.read()
    table.play("1a")
    assert neighbour.event("state", ply=1)["spectators"] == 1


def test_a_ban_catches_the_requests_that_were_waiting_for_the_store(world, tmp_path):
    disk = Disk(tmp_path)
    site = Site(world, env=disk.env)
    table = Table(site.server)
    waiting = [dial(site.port, "127.0.0.2") for _ in range(2)]
    with disk.being("slow"):
        table.north.send("move", **table.ref, ply=0, move="1a")
        wait_until(lambda: site.metrics()["meadow_moves_total"], "the move to hold the store")
        before = site.metrics()["meadow_commit_backlog_bytes"]
        ban = world.spawn([BIN / "meadowctl", "--data", site.server.data, "ban", "127.0.0.2"])
        wait_until(lambda: site.metrics()["meadow_commit_backlog_bytes"] > before, "the ban")
        for connection in waiting:
            connection.sendall(b"GET /watch/lawn HTTP/1.1\r\nHost: x\r\n\r\n")
        wait_until(lambda: site.metrics()["meadow_http_lookups_waiting"], "the requests")
    assert ban.wait() == 0
    assert [connection.recv(12) for connection in waiting] == [b"HTTP/1.1 403"] * 2


def test_a_room_that_outruns_its_streams_is_picked_up_from_its_latest_board(world, tmp_path):
    disk = Disk(tmp_path)
    site = Site(world, "--trust", "127.0.0.1", env=disk.env)
    table = Table(site.server)
    spectator = site.events("/watch/lawn")
    spectator.event("state")
    with disk.being("slow"):  # All of this is then released at once.
        table.north.send("move", **table.ref, ply=0, move="1a")
        wait_until(lambda: site.metrics()["meadow_moves_total"] == 1, "the first move")
        for _ in range(350):
            table.south.send("say", room="lawn", text="x" * 500)
        table.south.send("move", **table.ref, ply=1, move="2a")
        wait_until(lambda: site.metrics()["meadow_moves_total"] == 2, "the second")
    assert spectator.event("state", ply=2)["moves"] == ["1a", "2a"]
    assert site.metrics()["meadow_http_spectators_skipped_total"] > 0
    table.ply = 2
    table.play("1b")
    assert spectator.event("state", ply=3)["spectators"] == 1


def chatter(table, lines):
    for _ in range(lines // 50):
        for _ in range(50):
            table.north.send("say", room="lawn", text="x" * 500)
        table.north.sync()
        table.south.sync()
        table.north.events.clear()
        table.south.events.clear()


@pytest.mark.threads
def test_a_slow_spectator_is_bounded_and_skips_to_the_final_board(site):
    table = Table(site.server)
    slow = site.stream("/watch/lawn", receive_buffer=2048)
    chatter(table, 1000)
    assert wait_until(lambda: site.metrics()["meadow_http_backlog_bytes"], "a backlog") < 40000
    prompt = site.stream("/watch/lawn")
    opening = prompt.block()
    table.play(X_WINS[0])
    while f"played {X_WINS[0]}" not in (first := prompt.block()):
        pass  # The last of the chatter may still be on its way, and cause a skip.
    table.play(*X_WINS[1:])
    assert (opening + first + prompt.response.read().decode()).count("Graze in lawn") == 6
    seen = slow.response.read().decode()
    assert len(seen) < 200000 and seen.endswith("Game over: north wins by line.\n\n")
    metrics = site.metrics()
    assert metrics["meadow_http_spectators_skipped_total"] >= 1  # Again, if the kernel took more.
    assert metrics["meadow_http_backlog_bytes"] == 0


def test_a_spectator_that_never_reads_is_closed(world):
    site = Site(world, "--trust", "127.0.0.1", settings={"http.stall_timeout": "1s"})
    table = Table(site.server)
    stalled = site.events("/watch/lawn", receive_buffer=2048)
    chatter(table, 300)
    wait_until(lambda: site.metrics()["meadow_http_spectators"] == 0, "the spectator to be closed")
    metrics = site.metrics()
    assert metrics["meadow_http_slow_readers_closed_total"] == 1
    assert metrics["meadow_http_backlog_bytes"] == 0
    stalled.close()


def test_a_blocked_spectator_does_not_hold_up_a_stop(site):
    table = Table(site.server)
    stalled = site.events("/watch/lawn", receive_buffer=2048)
    chatter(table, 300)
    wait_until(lambda: site.metrics()["meadow_http_backlog_bytes"], "a backlog")
    site.server.stop()
    stalled.close()


def test_spectators_leave_descriptors_for_players_and_probes(world):
    site = Site(world, wrapper=["prlimit", "--nofile=160"])
    table = Table(site.server)
    crowd = []
    while (spectator := site.stream("/watch/lawn")).status == 200:
        crowd.append(spectator)
    assert spectator.status == 503 and spectator.response.getheader("Retry-After")
    assert 10 < len(crowd) < 160 / 3
    assert site.get("/readyz").status == 200
    guests = [Peer(site.server.port, "") for _ in range(80)]
    table.play("1a")
    assert guests[-1].look("lawn").ply == 1


@pytest.mark.parametrize("spell", [str.upper, str.lower, str.title])
def test_a_private_room_looks_like_none_in_any_letter_case(site, spell):
    table = Table(site.server, room="Den", is_private=True)
    other = table.room[:-1] + ("a" if table.room[-1] != "a" else "b")
    for invited in (False, True):
        if invited:
            spectator = site.events(f"/watch/{spell(table.room)}?secret={table.secret}")
            assert spectator.event("state")["private"]
        for headers in ({}, HTML, {"Accept": "text/event-stream"}):
            hidden, missing = (site.get(f"/watch/{spell(room)}", headers=headers)
                               for room in (table.room, other))
            assert (hidden.status, hidden.text.replace(spell(table.room), "ROOM")) == (
                404, missing.text.replace(spell(other), "ROOM"))
    table.play(*X_WINS)
    for route in ("/api/games/", "/games/"):
        hidden, missing = (site.get(route + spell(game)) for game in (table.game_id, "zzzzzzz1"))
        assert (hidden.status, hidden.text) == (404, missing.text)
