"""`meadow tournament`, for scripts, in plain lines and on the full screen."""
import csv
import json

import pytest

from support.scripting import ask, do, lobby, meadow, objects
from support.table import X_WINS
from support.terminal import ENTER, open_terminal


@pytest.fixture
def run(world, server):
    def run(name, *words, status=0):
        done = meadow(*world.command(server, name, *words)[1:])
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr
    return run


def enter(world, server, name, which="cup"):
    client = world.client(server, name, "--json", "tournament", "join", which)
    client.expect("tournament", entry="entered")
    return client


def first_seat_wins(first, second):
    for ply, move in enumerate(X_WINS):
        (first, second)[ply % 2].expect("your_turn", ply=ply)
        (first, second)[ply % 2].send(move)


def test_entrants_are_seated_through_a_crash_and_the_export_replays(world, server, run, tmp_path):
    (made,) = objects(run("host", "--json", "tournament", "create", "Cup", "graze", "--format",
                          "round-robin", "--move-time", 30), "tournament")
    assert made.items() >= {"name": "Cup", "game": "graze", "format": "round-robin",
                            "phase": "waiting", "round": 0, "entrants": 0}.items()
    north, south = (enter(world, server, name) for name in ("north", "south"))
    north.expect("tournament", entrants=2)
    server.crash_and_restart()
    run("host", "tournament", "start", "cup")
    pair = [north, south]
    if north.expect("state", tournament="Cup")["players"][0] != "north":
        pair.reverse()
    first_seat_wins(*pair)
    pair[1].expect("your_turn", ply=0)
    pair[1].send("resign")
    for client in pair:
        assert client.wait() == 0
        assert objects(client.lines[-1], "tournament")[0]["phase"] == "over"

    shown = map(json.loads, run("host", "--json", "tournament", "show", "cup").splitlines())
    assert [(line["type"], line.get("rank"), line.get("points")) for line in shown] == [
        ("tournament", None, None), ("place", 1, 2), ("place", 2, 0)]
    assert "to a draw" in run("host", "tournament", "correct", "cup", 2, "Draw")
    assert "2 games" in run("host", "tournament", "export", "cup", tmp_path / "out")
    with open(tmp_path / "out/standings.csv", newline="") as table:
        assert [row["points"] for row in csv.DictReader(table)] == ["1.5", "0.5"]
    games = objects(run("host", "--json", "tournament", "games", "cup"), "pairing")
    assert [game["outcome"] for game in games] == ["first_won", "drawn"]
    for game in games:
        assert meadow("replay", tmp_path / f"out/games/{game['game_id']}.txt").returncode == 0
    assert "Cup" in run("host", "tournament", "list")
    (tmp_path / "file").touch()
    assert "cannot write" in run("host", "tournament", "export", "cup", tmp_path / "file", status=1)


def test_a_private_one_needs_its_secret_and_each_act_is_shown(world, server, run):
    host = lobby(world, server, "host")
    (made,) = do(host, "tournament create cup graze --format swiss --rounds 2 --private",
                 "tournament")
    secret = made["invite"].split("secret=")[1]
    assert "no_such_tournament" in run("east", "tournament", "show", "cup", status=1)
    assert "waiting" in run("east", "tournament", "show", "cup", "--secret", secret)
    assert ask(host, "tournament start cup")[-1]["code"] == "too_few_entrants"
    north, south, east, west = (enter(world, server, name, which) for name, which in (
        ("north", f"http://{server.address}/tournaments/cup/#secret={secret}"),
        ("south", made["invite"]), ("east", made["invite"]), ("west", made["invite"])))
    run("west", "tournament", "leave", "cup")
    assert west.wait() == 0
    do(host, "tournament remove cup east")
    act = host.expect("act")
    assert (act["kind"], act["message"]) == ("removed", "host removed east.")
    assert east.wait() == 1 and "removed" in east.stderr()
    do(host, "tournament start cup")
    north.expect("state", private=True)
    do(host, "tournament cancel cup")
    for client in (north, south):
        client.next_line(lambda line: '"kind":"cancelled"' in line)
        client.expect("tournament", phase="over", cancelled=True)
        assert client.wait() == 0


@pytest.mark.parametrize("words, status, cause", [
    ("", 2, "list, create"),
    ("create cup graze", 2, "--format swiss"),
    ("create cup graze --format knockout", 1, "round-robin or swiss"),
    ("create cup graze --format swiss --bot easy", 2, "--bot"),
    ("correct cup 1 2-0", 1, "1-0, 0-1"),
    ("join cup#secret=123", 1, "32 hex digits"),
])
def test_a_refusal_names_its_cause(run, words, status, cause):
    assert cause in run("host", "tournament", *words.split(), status=status)


def test_piped_moves_wait_for_each_game_and_the_standings_follow(world, server, run):
    run("host", "tournament", "create", "cup", "graze", "--format", "swiss", "--rounds", 1)
    north = world.client(server, "north", "--plain", "tournament", "join", "cup")
    assert "You have entered" in north.next_line()
    north.send("1a")
    south = enter(world, server, "south")
    run("host", "tournament", "start", "cup")
    first = south.expect("state")
    if first["last"] != "1a":  # North may have moved before south was seated.
        if first["turn"] == "south":
            south.send("2c")
        south.expect("state", last="1a")
    south.send("resign")
    assert north.wait() == 0
    assert north.lines[-3].split() == ["1", "north", "1", "1", "1", "0", "0"]


def test_the_screen_goes_from_the_list_to_a_game_and_back_to_the_standings(world, server, run):
    run("host", "tournament", "create", "cup", "graze", "--format", "swiss", "--rounds", 1)
    north = open_terminal(world, world.command(server, "north"))
    north.click_on("Tournaments")
    north.click_on("cup ")
    north.see("No one has entered yet.")
    north.type(ENTER)
    south = enter(world, server, "south")
    north.see("It begins when host starts it.", "south")
    run("host", "tournament", "start", "cup")
    north.see("you play south", "[Resign]", "[Standings]")
    south.expect("state")
    south.send("resign")
    north.see("POINTS", "(resigned)", "2 entrants, over")
