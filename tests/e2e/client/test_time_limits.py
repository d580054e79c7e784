"""Games that are aborted, and limits for each move, as the clients show them."""
import re

from support.load import summary
from support.operating import ctl
from support.scripting import ask, do, lobby, objects, results, take_turns
from support.table import X_WINS
from support.terminal import ENTER, open_terminal

ABORTED = {"winner": None, "reason": "aborted"}


def table(world, server, flags=""):
    north, south = (lobby(world, server, name) for name in ("north", "south"))
    do(north, f"play graze --room lawn {flags}")
    return north, south, do(south, "join lawn", "state")[-1]


def replayed(world, server, game_id):
    """The game's record, and what replaying that file prints."""
    record = world.folder / "game.txt"
    record.write_text(world.run(server, "east", "export", game_id).stdout)
    return record.read_text(), world.run(server, "east", "replay", record).stdout


def test_an_aborted_game_is_never_called_drawn(world, server):
    north, south, state = table(world, server, "--rated")
    take_turns([north], X_WINS[:1])
    ended = do(south, "abort", "state")[-1]
    assert (ended["result"], ended["rated"]) == (ABORTED, False)
    assert "Game over: aborted." in world.run(server, "east", "watch", "lawn").stdout
    history = world.run(server, "north", "history").stdout
    assert re.search(r"graze +aborted +north, south\n", history)
    record, replay = replayed(world, server, state["game_id"])
    assert "reason: aborted" in record and "Result: aborted." in replay


def test_a_game_that_was_abandoned_with_no_winner_is_not_called_drawn(world, server):
    north, south, _ = table(world, server)
    take_turns((north, south), X_WINS[:2])
    ctl(server.data, "close", "lawn")
    assert re.search(r"graze +abandoned +north", world.run(server, "north", "history").stdout)


def test_abort_is_refused_once_both_have_moved(world, server):
    north, south, _ = table(world, server)
    take_turns((north, south), X_WINS[:2])
    refusal = ask(north, "abort")[-1]
    assert refusal["type"] == "error" and "moved" in refusal["message"]


def test_a_move_time_is_told_in_json_and_text(world):
    server = world.server(settings={"rooms.first_move_timeout": "10m"})
    north, south, state = table(world, server, "--move-time 10m")
    assert state["clock"] == {"base_ms": 0, "increment_ms": 0, "move_ms": 600000}
    assert state["clocks_ms"] is None and 500000 < state["move_left_ms"] <= 600000
    text = world.client(server, "east", "watch", "lawn")
    assert text.next_line() == "You are watching Graze in lawn, 600s a move, casual."
    assert re.fullmatch(r"north has \d+:\d\d for this move.", text.next_line(
        lambda line: "for this move" in line or "Clocks" in line))
    assert do(north, "1b", "state")[-1]["move_left_ms"] > 500000
    assert do(south, "resign", "state")[-1]["move_left_ms"] is None


def test_a_game_lost_on_its_move_time_is_exported_and_replayed(world, server):
    north, _, state = table(world, server, "--move-time 0.25")
    north.expect("state", result={"winner": "south", "reason": "timeout"})
    record, replay = replayed(world, server, state["game_id"])
    assert "move_time: 0:00.250" in record and "Result: south wins (timeout)." in replay


def test_the_screen_counts_a_first_move_down_and_offers_to_abort(world):
    server = world.server(settings={"rooms.first_move_timeout": "10m"})
    north = open_terminal(world, world.command(server, "north", "play", "graze", "--bot", "easy",
                                               "--clock", "5+0"))
    north.see("Your move.")

    def left():
        return re.findall(r"(\d+:\d\d) to move", north.text())
    first = north.until(left)
    north.until(lambda: left() not in ([], first))
    north.click_on("[Abort]")
    north.see("> abort")
    north.type(ENTER)
    north.see("Game over: aborted.")
    north.until(lambda: not left())


def test_a_bot_asks_for_a_move_time(world, server):
    bot = world.client(server, "robot", "play", "graze", "--bot", "easy", "--level", "easy",
                       "--clock", "5+0", "--move-time", "30", "--games", 1, program="meadow-bot")
    assert len(results(bot)) == 1
    game, = objects(world.run(server, "robot", "--json", "history").stdout, "game")
    assert game["clock"] == {"base_ms": 300000, "increment_ms": 0, "move_ms": 30000}


def test_load_counts_games_that_run_out_of_time_and_plays_on(world):
    server = world.server("--trust", "127.0.0.1")
    load = world.load(server, *"--game mix --rooms 6 --tick 50 --move-time 0.1 --rate 30".split(),
                      "--moves", 40)
    report = summary(load)
    assert report["errors"] == 0 and report["timeouts"] > 0
