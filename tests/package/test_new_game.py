"""The game of docs/adding-a-game.md, built in by the guide's own steps and nothing else."""
import http.client
import json

import pytest

from support import harness
from support.operating import run
from support.terminal import open_terminal

pytestmark = [pytest.mark.package, pytest.mark.xdist_group("source")]

LAST_BOARD = ["X . . . . . .", "X O . . . . .", "X O . . . . .", "X O . . . . .", "1 2 3 4 5 6 7"]


@pytest.fixture
def server(world, prefixes, monkeypatch):
    monkeypatch.setattr(harness, "BIN", prefixes[1] / "bin")
    return world.server("--http", "127.0.0.1:0", "--trust", "127.0.0.1/32", folder=harness.BIN)


def get(server, path):
    line = harness.wait_until(
        lambda: [line for line in server.program.lines if line.startswith("http on ")], "HTTP")
    link = http.client.HTTPConnection(line[0].split()[-1], timeout=harness.PATIENCE_S)
    link.request("GET", path)
    response = link.getresponse()
    assert response.status == 200
    return response


def seat_two(world, server):
    north = world.client(server, "north", "--json", "play", "fours", "--room", "lawn")
    north.expect("state")
    return north, world.client(server, "south", "--json", "join", "lawn")


def play(players, columns):
    for ply, column in enumerate(columns):
        players[ply % 2].expect("your_turn")
        players[ply % 2].send(column)
        players[ply % 2].expect("ok")


def test_it_is_watched_in_a_terminal_and_over_http(world, server):
    players = seat_two(world, server)
    play(players, "12")
    watcher = world.client(server, None, "watch", "lawn")
    watcher.next_line()
    stream = get(server, "/watch/lawn")
    play(players, "12121")
    assert watcher.wait() == 0
    for text in ("\n".join(watcher.lines), stream.read().decode()):
        assert "\n".join(LAST_BOARD) in text


def test_it_is_played_on_the_full_screen(world, server):
    north = open_terminal(world, world.command(server, "north", "play", "fours", "--room", "lawn"))
    north.see("Fours")
    south = world.client(server, "south", "--json", "join", "lawn")
    north.see("Your move")
    north.type("4\r")
    south.expect("state", last="4", board="0" * 38 + "1000")
    north.until(lambda: "(X)" in north.text() or "[X]" in north.text())


def test_a_full_column_is_refused_and_the_game_is_stored_across_a_crash(world, server):
    north, south = players = seat_two(world, server)
    play(players, "777777")
    north.send("7")
    north.expect("error", code="occupied")
    north.send("1")
    north.expect("ok")
    server.crash_and_restart()
    play((south, north), "21212")
    north.expect("your_turn")
    north.send("1")
    game_id = south.expect("state", result={"winner": "north", "reason": "line"})["game_id"]
    server.crash_and_restart()
    assert "game: fours" in world.run(server, "north", "export", game_id).stdout
    assert "fours" in json.load(get(server, f"/api/games/{game_id}")).values()


def test_a_bot_plays_it_against_the_servers_bot(world, server):
    done = world.run(server, "north", "--level", "normal", "play", "fours", "--bot", "easy",
                     "--games", "1", program="meadow-bot")
    assert done.returncode == 0 and "Game over" in done.stdout, done.stderr


def test_it_is_load_tested(world, server):
    load = world.spawn([server.folder / "meadow-load", "--server", server.address, "--json",
                        "--game", "fours", "--rooms", 20, "--spectators", 1, "--seconds", 2])
    assert load.wait() == 0, load.stderr()
    summary = json.loads(load.lines[-1])
    assert summary["moves"] > 0 and summary["errors"] == 0


def test_a_mistake_in_its_table_stops_every_program_at_once(world, prefixes):
    data, fault = world.folder / "data", 'the game "fours" has a bad table: `max_players` is 3'
    for command in (("meadowd", "--data", data, "--listen", "127.0.0.1:0"),
                    ("meadowctl", "--data", data, "check"),
                    ("meadow", "--help"), ("meadow-bot", "--help"), ("meadow-load", "--help")):
        done = run(*command, folder=prefixes[2] / "bin")
        assert done.returncode == 1 and fault in done.stderr, command
    assert not data.exists()
