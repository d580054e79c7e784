"""Options, which mean the same on the command line and in a typed line."""
import json
import subprocess

import pytest

from support.harness import BIN, PATIENCE_S
from support.peer import Peer
from support.scripting import ask, do, lobby, meadow, objects
from support.terminal import ENTER, open_terminal

RECORD = """Meadow record 1
game: graze
player: north, score 1
player: south, score 0
winner: north
reason: resigned
moves: 1

1. north 1b
"""


@pytest.mark.parametrize("line, code", [
    ("play graze --clock soon", "bad_option"), ("play garden --clock 1", "bad_option"),
    ("play graze --target 3", "bad_option"), ("play sboard --target 0", "bad_option"),
    ("play graze --rated --casual", "bad_option"), ("play graze --rated --private", "bad_option"),
    ("play graze --bot easy --rated", "bad_option"), ("play garden --rated", "bad_option"),
    ("play graze --bot clever", "bad_option"), ("challenge south graze --bot easy", "bad_option"),
    ("play graze --private=no", "bad_option"), ("play graze --room", "bad_option"),
    ("play graze --room=", "bad_option"), ("rooms --limit 1.5", "bad_option"),
    ("join lawn --secret x", "bad_option"), ("play chess.lua", "no_such_game"),
    ("play graze --players 3", "bad_option"), ("play liars --players 9", "bad_option"),
    ("play liars --option dice", "bad_option"), ("play liars --target 3", "bad_option"),
    ("play sboard --option goal=3", "bad_option"), ("join lawn --players 2", "bad_option"),
    ("who" + " x" * 20, "bad_command"), ("challenge south", "bad_command"),
])
def test_wrong_usage_is_the_same_sentence_typed_or_not(world, line, code):
    # A replay needs no server, and neither does finding fault with a line.
    record = world.folder / "game.txt"
    record.write_text(RECORD)
    typed = meadow("--home", world.home, "--json", "replay", record, stdin=None, input=line)
    error, = objects(typed.stdout, "error")
    assert (typed.returncode, error["code"]) == (0, code)
    given = meadow("--home", world.home, *line.split())
    assert (given.returncode, given.stderr.splitlines()[0]) == (2, f"meadow: {error['message']}")


def test_a_challenge_is_rated_however_it_is_spelled(world, server):
    north, _ = lobby(world, server, "north"), lobby(world, server, "south")
    for line in ("challenge south graze --room a", "play graze --room b --opponent south"):
        assert do(north, line, "state")[-1]["rated"]
        do(north, "leave")


def test_a_typed_opening_is_a_file_whose_warnings_are_told(world, server):
    opening = world.folder / "opening.txt"
    opening.write_text("0 0\n0 2\n9 99\n")
    north = lobby(world, server, "north")
    warning, state, _ = ask(north, f"play sboard --room lawn --opening {opening}")
    assert warning["type"] == "warning" and "line 3" in warning["message"]
    assert state["board"] == "x.x" + "." * 97
    assert ask(north, f"play sboard --opening {opening}.gone")[-1]["code"] == "bad_opening"
    south = open_terminal(world, world.command(server, "south"), columns=200)
    south.see("Quick play")
    south.type(f"play sboard --room bed --opening {opening}", ENTER)
    south.see("SBoard in bed", "Warning: ")


def signup_code(server):
    made = subprocess.run([BIN / "meadowctl", "--data", server.data, "signup-code"], check=True,
                          capture_output=True, text=True, timeout=PATIENCE_S)
    return made.stdout.split()[0]


def test_a_signup_code_is_needed_once_and_spent(world):
    server = world.server(settings={"server.signup": "code"})
    code = signup_code(server)
    for name, flags, refusal in (("north", [], "signup_code_needed"),
                                 ("north", ["--signup-code", "wrong"], "bad_signup_code"),
                                 ("north", ["--signup-code", code], None),
                                 ("north", [], None),
                                 ("north", ["--signup-code", code], None),
                                 ("south", ["--signup-code", code], "bad_signup_code")):
        result = world.run(server, name, "--json", *flags, "games")
        codes = [line["code"] for line in objects(result.stdout, "error")]
        assert (result.returncode, codes) == ((1, [refusal]) if refusal else (0, []))


def test_the_lobby_asks_for_a_signup_code(world):
    server = world.server(settings={"server.signup": "code"})
    unanswered = world.run(server, "north", "--json")
    assert unanswered.returncode == 1
    assert objects(unanswered.stdout, "error")[0]["code"] == "signup_code_needed"
    north = world.client(server, "north", "--json")
    north.expect("choose_name", code="signup_code_needed")
    assert ask(north, "name north --signup-code wrong")[-1]["code"] == "bad_signup_code"
    do(north, f"name north --signup-code {signup_code(server)}")
    command = [BIN / "meadow", "--server", server.address, "--home", world.folder / "other",
               "play", "graze", "--bot", "easy"]
    south = open_terminal(world, command, LOGNAME="south")
    south.see("Choose a name", "needs a code")
    south.type(f"south --signup-code {signup_code(server)}", ENTER)
    south.see("south (you)", "Your move.")


def test_as_bot_labels_the_account_and_leaves_the_default_name_alone(world, server):
    assert world.run(server, "north", "games").returncode == 0
    assert world.run(server, None, "--as-bot", "games").returncode == 2
    profiles = (json.loads(world.run(server, name, *flags, "--json", "profile").stdout)
                for name, *flags in (("robot", "--as-bot"), (None,)))
    assert [(found["name"], found["bot"]) for found in profiles] == [
        ("robot", True), ("north", False)]


def test_games_asks_again_after_being_rate_limited(world):
    server = world.server(settings={"limits.requests_per_second": 1})
    north = world.client(server, "north", "--json", "play", "graze", "--room", "lawn", "--games", 2)
    first = north.expect("state")["game_id"]
    south = world.client(server, "south", "--json", "join", "lawn", "--games", 2)
    south.expect("state")
    while ask(north, "who")[-1]["type"] == "ok":
        pass
    south.send("resign")
    north.expect("state", game_id=lambda game_id: game_id != first)


def test_a_whole_list_outlasts_a_rate_limit(world):
    server = world.server(settings={"limits.requests_per_second": 2})
    names = {f"player{number}" for number in range(12)}
    peers = [Peer(server.port, name) for name in names]
    result = world.run(server, "north", "--json", "who", "--all", "--limit", 1)
    assert sorted(line["name"] for line in objects(result.stdout, "online")) == sorted(
        names | {"north"})
    for peer in peers:
        peer.close()


def test_likely_slips_are_pointed_the_right_way(world):
    assert "Commands:" in meadow("help").stdout
    assert "'meadow play graze'" in meadow("graze").stderr
    assert "put join or watch" in meadow("meadow://127.0.0.1:1/lawn").stderr
    page = meadow("--home", world.home, "watch", "http://127.0.0.1:1/watch/lawn")
    assert page.returncode == 1 and "for a browser" in page.stderr
