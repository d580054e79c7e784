"""meadow-arena with programs that behave."""
import json
import re
import shutil
import signal
import subprocess
import urllib.request
from collections import Counter

import pytest

from support.harness import BIN, ROOT, wait_until
from support.programs import write_program
from support.terminal import open_terminal

EXAMPLES = ROOT / "docs" / "examples"


def moves_of(record):
    return re.findall(r"^\d+\. \S+ (.*)$", record, re.M)


def field(record, name):
    return re.search(rf"^{name}: (.*)$", record, re.M)[1]


def test_the_starters_and_a_level_get_a_table_that_their_records_bear_out(arena):
    arena.bots.mkdir()
    for suffix in "py", "c":
        assert len((EXAMPLES / f"starter.{suffix}").read_text().splitlines()) < 30
        shutil.copy(EXAMPLES / f"starter.{suffix}", arena.bots)
    subprocess.run(["cc", "-Wall", "-Werror", EXAMPLES / "starter.c", "-ljansson", "-o",
                    arena.bots / "compiled"], check=True)
    places = arena.places("graze", "normal", arena.bots, "--rounds", 2)
    assert "starter.c, which has no #! line" in arena.last.stderr()
    assert "12/12 " in arena.last.stderr()
    assert set(places) == {"normal", "starter", "compiled"}
    records = arena.records()
    assert [field(record, "game_id") for record in records.values()] == list(records)
    winners = Counter(field(record, "winner") for record in records.values())
    for name, place in places.items():
        assert (place["games"], place["wins"], place["forfeits"]) == (8, winners[name], 0)
        assert place["points"] == place["wins"] + place["draws"] / 2 and place["elo_error"] > 0
    assert sum(place["points"] for place in places.values()) == len(records) == 12
    assert abs(sum(place["elo"] for place in places.values()) - 4500) <= 2
    assert arena.table("standings.csv") == [
        {key: str(value) for key, value in place.items() if key != "type"}
        for place in places.values()]
    subprocess.run([BIN / "meadow", "--plain", "replay", next(arena.out.glob("games/*"))],
                   check=True, input=b"", capture_output=True)


def test_fixed_bots_get_a_new_start_each_round_and_the_same_in_both_seats(arena):
    bot = write_program(arena.bots, "same")
    arena.places("graze", f"north={bot}", f"south={bot}", "--rounds", 13)
    records = list(arena.records().values())
    assert [field(record, "player")[:5] for record in records] == ["north", "south"] * 13
    games = [tuple(moves_of(record)) for record in records]
    assert games[::2] == games[1::2] and len(set(games)) == 13


def test_a_program_reads_each_state_once_and_its_stderr_is_kept(arena):
    write_program(arena.bots, "echo", start="sys.stdin = (sys.stderr.write(line) and line "
                                            "for line in sys.stdin)")
    arena.places("sboard", "easy", arena.bots, "--target", 1, "--random-moves", 0)
    game_id, record = list(arena.records().items())[1]
    lines = [json.loads(line) for line in open(arena.out / "stderr" / f"{game_id}.echo.txt")]
    states = [line for line in lines if line["type"] == "state"]
    plies = len(moves_of(record))
    assert [state["ply"] for state in states] == list(range(plies + 1))
    assert [line["ply"] for line in lines if line["type"] == "your_turn"] == [*range(0, plies, 2)]
    assert (states[0]["you"], states[0]["options"], states[0]["move_left_ms"]) == (
        "echo", {"target": 1}, 20000)
    for state in states:
        assert "".join(item["text"] for row in state["view"][0]["grid"] for item in row) == \
            state["board"]
    assert states[-1]["result"]["winner"] == field(record, "winner")


@pytest.mark.parametrize("game, options", [
    ("reversi", []), ("prizes", ["--option", "cards=3"]), ("liars", [])])
def test_a_lua_game_takes_levels_and_deals_both_seats_the_same(arena, game, options):
    rules = EXAMPLES / "games" / f"{game}.lua"
    bots = ["easy", "other=easy"] if game == "reversi" else [
        "easy", write_program(arena.bots, "first"), "--rounds", 2]
    places = arena.places(game, *bots, "--rules", rules, *options, "--move-time", 5)
    assert [place["forfeits"] for place in places.values()] == [0, 0]
    records = list(arena.records().values())
    starts = [(field(record, "seed"), *moves_of(record)[:2]) for record in records]
    assert starts[::2] == starts[1::2] and len(set(starts)) == len(starts) // 2
    last = sorted(arena.out.glob("games/*"))[-1]
    subprocess.run([BIN / "meadow-game", "replay", rules, last], check=True, capture_output=True)
    last.unlink()
    arena.places(game, *bots, "--rules", rules, *options, "--move-time", 5)
    assert field(last.read_text(), "seed") == starts[-1][0]


def test_no_one_scores_in_a_game_that_both_lose(arena):
    (arena.world.folder / "doom.lua").write_text("""return {
      name = "doom", title = "Doom", players = {2, 2}, rules = "Lose.",
      setup = function() return {} end, view = function() return {} end,
      moves = function(state, seat) return seat == 1 and {"go"} or {} end,
      play = function() return {ranks = {2, 2}, reason = "flood"} end}""")
    places = arena.places("doom", "easy", "other=easy", "--rules", "doom.lua")
    assert [(place["games"], place["points"], place["draws"], place["elo"])
            for place in places.values()] == [(2, 0, 0, 1500)] * 2
    assert arena.last.stderr().count(": both lose\n") == 2


def test_any_name_enters_and_stays_text(arena):
    names = ["=1+1", 'a,"b"', "José", "bot1", "botl", "bot-easy", "\033"]
    arena.bots.mkdir()
    for name in names:
        (arena.bots / f"{name}.sh").write_text("#!/bin/sh\necho @SUM\n")
    printed = "\n".join(arena.run("graze", arena.bots, "--out", arena.out).lines)
    assert "José" in printed and "\033" not in printed + arena.last.stderr()
    safe = {"'=1+1", 'a,"b"', "José", "bot1", "botl", "bot-easy", "'?"}
    assert {row["name"] for row in arena.table("standings.csv")} == safe
    assert {row["winner"] for row in arena.table("games.csv")} == safe
    assert any("player: Jose," in record for record in arena.records().values())


def test_namesakes_are_told_apart_and_what_is_no_program_is_left_out(arena):
    for name in "same.sh", "same.pl", "one/main.sh", "two/main.sh", "__MACOSX/same.sh", "README":
        path = arena.bots / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o755)  # As from a memory stick.
    places = arena.places("graze", "bots", "bots/one", "bots/two/main.sh")
    assert set(places) == {"same.sh", "same.pl", "bots/one/main.sh", "bots/two/main.sh"}
    assert "g00001-one_main_sh-two_main_sh" in arena.records()
    assert re.findall(r"left out (\S+),", arena.last.stderr()) == [
        "bots/README", "bots/one", "bots/two"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_it_cleans_up_when_stopped_and_goes_on_from_its_records(arena, tmp_path, number):
    gate, waiting = tmp_path / "gate", tmp_path / "waiting"
    write_program(arena.bots, "zed", f"while not os.path.exists('{gate}'): "
                                     f"open('{waiting}', 'w').close(); time.sleep(0.02)")
    words = "graze", "easy", "normal", arena.bots, "--jobs", 1
    first = arena.start(*words, "--out", arena.out, "--http", "127.0.0.1:0")
    wait_until(waiting.exists, "the third game")
    address = re.search(r"watch at (\S+)", first.stderr())[1]
    with urllib.request.urlopen(f"{address}/api/rooms") as page:
        assert "zed" in page.read().decode()
    second = arena.start(*words, "--out", arena.out)
    assert second.wait() == 1 and "another meadow-arena is using" in second.stderr()
    first.process.send_signal(number)
    assert first.wait() == (130 if number == signal.SIGINT else -9)
    assert number == signal.SIGKILL or arena.has_cleaned_up()
    wait_until(arena.has_cleaned_up, "everything to end")
    before = {path: path.stat().st_ino for path in arena.out.glob("games/*")}
    assert len(before) == 2
    gate.touch()
    assert [place["games"] for place in arena.places(*words).values()] == [4, 4, 4]
    assert "2 of 6 games have been played already" in arena.last.stderr()
    assert all(path.stat().st_ino == inode for path, inode in before.items())


def test_a_folder_takes_more_rounds_but_not_other_terms_or_a_damaged_record(arena):
    bot = write_program(arena.bots, "mine")
    words = "graze", "easy", bot, "--out", arena.out
    arena.run(*words)
    arena.run(*words, "--rounds", 2)
    before = arena.records()
    assert len(before) == 4 and "2 of 4" in arena.last.stderr()
    assert "'move-time: 20000 ms'" in arena.run(*words, "--move-time", 3, status=1).stderr()
    assert "'entrants: 3'" in arena.run(*words, "hard", status=1).stderr()
    assert arena.records() == before
    (arena.out / "games" / "g00001-easy-mine.txt").write_text("Meadow record 1\n")
    assert "g00001-easy-mine.txt" in arena.run(*words, status=1).stderr()
    bot.write_text(bot.read_text() + "# Better now.\n")
    assert "'entrant: mine" in arena.run(*words, status=1).stderr()


def test_a_terminal_shows_a_bar_and_then_only_the_table(world):
    gate = world.folder / "gate"
    bot = write_program(world.folder, "zed",
                        f"while not os.path.exists('{gate}'): time.sleep(0.02)")
    terminal = open_terminal(world, ["sh", "-c", 'exec "$@" 2>&1', "-", BIN / "meadow-arena",
                                     "graze", "easy", "normal", bot, "--move-time", "30"])
    terminal.see("[########   ", "2 of 6 games")
    gate.touch()
    terminal.see("95% error", "zed")
    assert terminal.wait() == 0 and "6 games" not in terminal.text()


@pytest.mark.parametrize("words, status, cause", [
    ("", 2, "expected a game and its entrants"),
    ("graze easy", 2, "at least 2 entrants"),
    ("graze easy EASY", 2, "both called easy"),
    ("graze easy lost.py", 2, "cannot enter 'lost.py': No such file"),
    ("graze easy mine=", 2, "needs both a name and a command"),
    ("garden easy hard", 2, "not a contest of two"),
    ("chess easy hard", 2, "needs --rules FILE"),
    ("chess easy hard --rules lost.lua", 1, "lost.lua: No such file"),
    (f"chess easy hard --rules {EXAMPLES}/games/liars.lua", 2, "the rules of liars"),
    (f"prizes easy hard --rules {EXAMPLES}/games/prizes.lua --option cards=99", 2, "cards"),
    ("graze easy hard --rounds 0", 2, "--rounds takes a whole number"),
    ("graze easy normal hard --rounds 9000", 2, "54000 games, and a league has at most 50000"),
    ("graze " + " ".join(f"n{n}=easy" for n in range(201)), 2, "at most 200 entrants"),
    ("graze easy hard --http nonsense:port", 1, "nonsense:port"),
    ("graze easy hard --out /dev/null/out", 1, "cannot write in"),
], ids=lambda value: str(value)[:24])
def test_a_refusal_names_its_cause(arena, words, status, cause):
    assert cause in arena.run(*words.split(), status=status).stderr()
