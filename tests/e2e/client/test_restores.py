"""What a player is told when the server comes back from a backup that is older than their game."""
import os

import pytest

from support.harness import wait_until
from support.operating import ctl
from support.scripting import do, lobby, objects, take_turns
from support.table import X_WINS
from support.terminal import open_terminal


def back_up(world, server):
    ctl(server.data, "backup", world.folder / "backup")


def restore(world, server):
    server.stop()
    server.data = world.folder / "restored"
    ctl(server.data, "restore", world.folder / "backup")
    server.start()


def losses(client):
    """All that a client that is in its room again has been told."""
    for _ in range(2):  # The first may overtake the look-up of a record.
        do(client, "who")
    return [line["message"] for line in objects("\n".join(client.lines), "notice")
            if line["code"] == "moves_lost"]


def start_game(north, south):
    do(north, "play graze --room lawn")
    do(south, "join lawn")


@pytest.fixture
def players(world, server):
    return [lobby(world, server, name) for name in ("north", "south")]


def test_players_and_spectators_hear_of_lost_moves_and_play_on(world, server, players):
    start_game(*players)
    take_turns(players, X_WINS[:2])
    back_up(world, server)
    take_turns(players, X_WINS[2:4], 2)
    plain = world.client(server, "north", "--plain", "watch", "lawn")
    screen = open_terminal(world, world.command(server, "south", "watch", "lawn"), columns=200)
    plain.next_line(lambda line: "move 4" in line)
    screen.see("4. 2b")
    restore(world, server)
    for player in players:
        notice = player.expect("notice", code="moves_lost", room="lawn")
        assert "had 4 moves, but the server now has 2" in notice["message"]
    plain.next_line(lambda line: line.startswith("Part of a game is lost"))
    screen.see("Part of a game is lost")
    take_turns(players, X_WINS[2:], 2)


def test_a_lost_result_is_told_and_the_next_one_counts(world, server, players):
    north = players[0]
    do(north, "play graze --room lawn")
    bot = world.client(server, "robot", "join", "lawn", program="meadow-bot")
    take_turns([north], ["1b"])
    north.expect("your_turn", ply=2)
    back_up(world, server)
    do(north, "resign")
    bot.next_line(lambda line: "Game over" in line)
    restore(world, server)
    assert "now has no result" in north.expect("notice", code="moves_lost")["message"]
    north.expect("your_turn", ply=2)
    wait_until(lambda: "(moves_lost)" in bot.stderr(), "the bot to say so")
    do(north, "resign")
    bot.next_line(lambda line: "Game over" in line)


def test_a_game_that_is_gone_from_its_room_is_told(world, server, players):
    start_game(*players)
    take_turns(players, X_WINS)
    back_up(world, server)
    for player in players:
        player.send("again")
    take_turns(players[::-1], X_WINS[:1])
    restore(world, server)
    notice = players[1].expect("notice", code="moves_lost")
    assert "had 1 move, but the server no longer has it" in notice["message"]


def test_a_room_that_is_gone_is_not_blamed_on_its_spelling(world, server, players):
    back_up(world, server)
    start_game(*players)
    take_turns(players, X_WINS[:2])
    restore(world, server)
    message = players[1].expect("left", code="no_such_room")["message"]
    assert "had 2 moves" in message and "older backup" in message


def test_a_player_who_had_quit_is_told_once_on_coming_back(world, server, players):
    start_game(*players)
    back_up(world, server)
    take_turns(players, X_WINS[:2])
    assert [player.finish() for player in players] == [0, 0]
    restore(world, server)
    assert "had 2 moves, but the server now has 0" in world.run(server, "south", "join",
                                                                "lawn").stdout
    assert "lost" not in world.run(server, "south", "join", "lawn").stdout


def test_a_player_who_had_quit_is_told_of_a_room_that_is_gone(world, server, players):
    back_up(world, server)
    start_game(*players)
    take_turns(players, X_WINS[:2])
    assert players[1].finish() == 0
    restore(world, server)
    refused = world.run(server, "south", "join", "Lawn")
    assert refused.returncode == 1 and "had 2 moves" in refused.stderr
    assert "backup" not in world.run(server, "south", "join", "lea").stderr


def test_the_oldest_note_of_a_game_makes_way(world, server, players):
    (seen := world.home / "seen").mkdir()
    for number in range(256):
        (seen / str(number)).touch()
    os.utime(seen / "7", (0, 0))
    start_game(*players)
    take_turns(players, X_WINS[:2])
    assert players[0].finish() == 0
    assert len(list(seen.iterdir())) == 256 and not (seen / "7").exists()


def test_nothing_is_said_when_a_game_went_on_or_ended_meanwhile(world, server, players):
    north, south = players
    start_game(north, south)
    take_turns(players, X_WINS[:2])
    server.crash_and_restart()
    for player in players:
        player.expect("connection", status="online")
        assert losses(player) == []
    assert south.finish() == 0

    elsewhere = world.folder / "seen"
    (world.home / "seen").rename(elsewhere)  # South plays on as if from another device.
    south = lobby(world, server, "south")
    do(south, "join lawn")
    do(south, "resign")
    for player in (north, south):
        do(player, "again")
    assert south.finish() == 0
    elsewhere.rename(world.home / "seen")
    south = lobby(world, server, "south")
    assert do(south, "join lawn", "state")[-1]["ply"] == 0
    assert losses(south) == []
