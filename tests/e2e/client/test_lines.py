"""What scripts rely on: the command line, exit statuses, and the lines of --plain and --json."""
import json
import socket
import subprocess

import pytest

from support.harness import PATIENCE_S
from support.scripting import meadow, objects


def host(world, server, *flags):
    north = world.client(server, "north", "--json", "play", "graze", "--room", "lawn", *flags)
    north.expect("state")
    return north


def test_help_and_version_succeed():
    assert "leaderboard GAME" in meadow("play", "--help").stdout
    assert all(text in meadow("--help").stdout for text in ("--tick MS", "--target N"))
    version = meadow("--version")
    assert version.returncode == 0 and version.stdout.startswith("meadow 0.")


@pytest.mark.parametrize("words, cause", [
    ("dance", "no command called dance"), ("play", "play takes GAME"), ("play a.b", "a.b"),
    ("join a b", "join takes ROOM"), ("rooms --follow", "--follow"), ("--frob rooms", "--frob"),
    ("--plain --json rooms", "one of"), ("join lawn --bot easy", "--bot"),
    ("play graze --games 0", "--games"), ("rooms --limit 101", "--limit"),
    ("rules a.b", "a.b"), ("play graze --clock soon", "--clock"),
])
def test_wrong_usage_exits_2_and_names_the_cause(tmp_path, words, cause):
    result = meadow("--home", tmp_path, *words.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


def test_the_server_refuses_the_leaders_of_an_unknown_game(world, server):
    result = world.run(server, "north", "leaderboard", "chess")
    assert result.returncode == 1 and "no_such_game" in result.stderr


def test_an_unreachable_server_is_one_line_and_status_1(tmp_path):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unheard.getsockname()[1]}"
        result = meadow("--home", tmp_path, "--server", address, "--name", "north", "play", "graze")
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.count("\n") == 1 and address in result.stderr


def test_a_refused_command_exits_1_with_its_code(world, server):
    host(world, server)
    bad = world.folder / "bad.txt"
    bad.write_text("2 x\n")
    for code, *words in (("no_such_room", "join", "nowhere"), ("no_such_room", "watch", "nowhere"),
                         ("room_exists", "play", "sboard", "--room", "lawn"),
                         ("bad_opening", "play", "sboard", "--opening", bad)):
        result = world.run(server, "south", *words, "--json")
        assert result.returncode == 1 and result.stderr.startswith("meadow: ")
        assert [line["code"] for line in objects(result.stdout, "error")] == [code]


def test_each_line_gets_exactly_one_answer(world, server):
    host(world, server).send("1b")
    lines = [("", None), ("help", None), ("9z", "bad_move"), ("\x1b[2J\u202e", "bad_move"),
             ("SAY hello", None), ("\u00a0say\u00a0hello", None),
             ("say", "bad_command"), ("who --frob 1", "bad_option"),
             ("next", "no_replay"), ("rules", None), ("resign", None), ("1c", "game_over"),
             ("leave", None), ("1c", "not_seated"), ("draw", "not_seated"), ("quit", None)]
    result = world.run(server, "south", "--json", "join", "lawn",
                       text="".join(f"{line}\n" for line, _ in lines) + "help\n")
    assert result.returncode == 0 and "\x1b" not in result.stdout and "\u202e" not in result.stdout
    answers = objects(result.stdout, "ok", "error")
    assert [(answer["line"], answer.get("code")) for answer in answers] == lines


def test_odd_input_is_answered_line_by_line(world, server):
    moves = world.folder / "moves"
    moves.write_bytes(b"\xef\xbb\xbfrules\r\nhelp\r" + b"x" * 9000 + b"\n\xff\xfe\n1\0b\n\t1B ")
    with moves.open() as stdin:
        result = meadow(*world.command(server, "north", "--json", "play", "graze", "--bot",
                                       "easy")[1:], stdin=stdin)
    assert [answer["type"] for answer in objects(result.stdout, "ok", "error")] == [
        "ok", "ok", "error", "error", "error", "ok"]


def test_json_does_not_wait_for_the_turn_and_tells_each_change_once(world, server):
    north = host(world, server)
    north.send("1b")
    north.expect("error", code="not_started")
    south = world.client(server, "south", "--json", "join", "lawn")
    south.send("1b")
    south.expect("error", code="not_your_turn")
    north.expect("your_turn", ply=0)
    world.client(server, "east", "watch", "lawn")
    north.expect("audience", spectators=1)
    south.send("draw")
    north.expect("offer", offer="draw")
    assert south.finish() == 0
    north.expect("presence", name="south", status="disconnected")
    server.kill()
    north.expect("connection", status="reconnecting")
    server.start()
    north.expect("connection", status="online")
    north.send("1b")
    assert north.finish() == 0
    output = "\n".join(north.lines)
    assert [(state["ply"], state["turn"]) for state in objects(output, "state")] == [
        (0, None), (0, "north"), (1, "south")]
    assert len(objects(output, "your_turn")) == 1


def test_piped_moves_wait_for_the_turn_until_the_game_ends(world, server):
    north = world.client(server, "north", "play", "graze", "--room", "lawn")
    north.send("1a\n1b\n1c")
    north.next_line(lambda line: line == "Waiting for a player.")
    south = world.run(server, "south", "join", "lawn", text="3b\n3c\n0b\n")
    assert south.returncode == 0 and "game_over" in south.stderr
    assert north.finish() == 0
    text = "\n".join(north.lines)
    for expected in ("meadow join 'meadow://", "only on this machine", "such as 1b",
                     "south played 3c", "Score: north (X) 3, south (O) 2", "north (X) to move",
                     "  abcd\n0  **\n1 XXX*\n2 ****\n3  OO\n", "north wins"):
        assert expected in text
    assert "\x1b" not in text and "> " not in text


def test_the_end_of_input_keeps_the_seat(world, server):
    command = world.command(server, "north", "--json", "play", "graze", "--room", "lawn")
    result = meadow(*command[1:])
    assert result.returncode == 0 and objects(result.stdout, "state")[0]["you"] == "north"
    assert objects(world.run(server, "south", "--json", "rooms").stdout, "room")[0]["players"] == [
        "north"]


def test_games_plays_again_and_exits_after_that_many(world, server):
    north = world.client(server, "north", "--json", "play", "graze", "--bot", "easy", "--games", 2)
    results = set()
    while len(results) < 2:
        line = json.loads(north.next_line())
        if line["type"] == "your_turn":
            north.send(line["legal"][0])
        if line["type"] == "state" and line["result"]:
            results.add(line["game_id"])
    assert north.wait() == 0
    assert len(objects("\n".join(north.lines), "ok")) == len(
        objects("\n".join(north.lines), "your_turn"))


def test_games_sees_a_piped_season_bloom(world, server):
    result = world.run(server, "north", "play", "garden", "--tick", 100, "--games", 1,
                       text="3\n0\n1\n2\n0\n")
    assert result.returncode == 0
    assert "Waiting for flowers to bloom..." in result.stdout and "bloomed" in result.stdout


def test_watch_ignores_its_input_and_ends_with_the_game_unless_it_follows(world, server):
    north = host(world, server)
    south = world.client(server, "south", "--json", "join", "lawn")
    first = south.expect("state")["game_id"]
    once = world.client(server, "east", "--json", "watch", "lawn")
    following = world.client(server, "west", "--json", "watch", "lawn", "--follow")
    for watcher in (once, following):
        watcher.send("quit")
        watcher.process.stdin.close()
        watcher.expect("state", you=None)
    north.send("resign")
    once.expect("state", result={"winner": "south", "reason": "resigned"})
    assert once.wait() == 0
    late = world.run(server, "east", "watch", "lawn")
    assert late.returncode == 0 and "south wins" in late.stdout
    north.send("again")
    south.send("again")
    following.expect("state", game_id=lambda game_id: game_id != first)


def test_a_reader_that_goes_away_ends_the_client_quietly(world, server):
    host(world, server)
    with subprocess.Popen(world.command(server, "east", "watch", "lawn"), stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as watcher:
        watcher.stdout.readline()
        watcher.stdout.close()
        assert watcher.wait(PATIENCE_S) == 0 and watcher.stderr.read() == b""


def test_output_that_cannot_be_written_is_a_failure():
    with open("/dev/full", "w") as full:
        result = meadow("rules", "graze", stdout=full)
    assert result.returncode == 1 and "cannot write" in result.stderr


def test_a_script_whose_seat_is_taken_over_is_told_and_fails(world, server):
    older = host(world, server)
    assert world.run(server, "north", "join", "lawn").returncode == 0
    older.expect("left", code="seat_taken")
    assert older.wait() == 1


def test_look_ups_need_no_account(world, server):
    host(world, server)
    home = world.folder / "visitor"
    result = meadow("rooms", "--server", server.address, "--home", home)
    assert result.returncode == 0 and "lawn" in result.stdout
    assert not (home / "keys").exists()


def test_forget_drops_a_pin_once(world, server):
    assert world.run(server, "north", "rooms").returncode == 0
    assert world.run(server, None, "forget", server.address).returncode == 0
    again = world.run(server, None, "forget", server.address)
    assert again.returncode == 1 and server.address in again.stderr
