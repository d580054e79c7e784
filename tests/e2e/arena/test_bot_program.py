"""meadow-bot with --program, and in a tournament."""
import json

import pytest

from support.harness import ROOT, wait_until
from support.programs import running_from, write_program
from support.scripting import do


def bot(world, server, name, *words):
    return world.client(server, name, *words, program="meadow-bot")


def test_each_game_gets_a_new_program(world, server):
    program = write_program(world.folder / "bots", "mine",
                            "print(os.getpid(), state['game_id'], file=sys.stderr)")
    north = bot(world, server, "north", "--program", program, "play", "graze", "--bot", "easy",
                "--games", 3)
    assert north.wait() == 0 and len(north.lines) == 4
    pairs = {tuple(line.split()) for line in north.stderr().splitlines()}
    assert len({process for process, _ in pairs}) == len({game for _, game in pairs}) == 3
    assert len(pairs) == 3 and not running_from(world.folder / "bots")


@pytest.mark.parametrize("turn, reason, told", [
    ("move = 'zz'", "illegal_move", 'answered "zz"'),
    ("sys.exit(3)", "crashed", "exited with status 3"),
    ("time.sleep(30)", "timeout", "")])
def test_a_failed_program_loses_for_its_reason(world, server, turn, reason, told):
    program = write_program(world.folder / "bots", "mine", turn)
    north = bot(world, server, "north", "--program", program, "play", "graze", "--bot", "easy",
                "--games", 1, "--move-time", 20 if told else 0.3)
    assert north.wait() == 0 and told in north.stderr()
    record = world.run(server, "north", "export", north.lines[-1].split()[0]).stdout
    assert f"reason: {reason}\n" in record and not running_from(world.folder / "bots")


def test_a_failed_program_ends_a_gardener(world, server):
    north = bot(world, server, "north", "--program", "exit 3", "play", "garden", "--room", "bed")
    assert north.wait() == 1 and "exited with status 3" in north.stderr()


def test_a_program_plays_where_all_move_at_once(world):
    server = world.server("--rules", ROOT / "docs/examples/games")
    north = bot(world, server, "north", "--program", ROOT / "docs/examples/starter.py", "play",
                "prizes", "--bot", "easy", "--players", 3, "--games", 2)
    assert north.wait() == 0 and north.stderr() == ""


@pytest.mark.parametrize("command", ["typo.py", "./typo --deep"])
def test_a_missing_program_is_refused_before_any_game(world, server, command):
    north = bot(world, server, "north", "--program", command, "play", "graze", "--bot", "easy",
                "--games", 1)
    assert north.wait() == 2 and not north.lines
    assert f"cannot run '{command}': no such file or command" in north.stderr()


# Seat 2 changes what seat 1 may do, then takes its turn away, and then gives it back.
SNATCH = """return {
  name = "snatch", title = "Snatch", players = {2, 2}, rules = "Be quick.",
  setup = function() return {at = 1} end,
  moves = function(state, seat)
    if seat == 2 then return state.at < 4 and {"go"} or {} end
    return ({{"first"}, {"second"}, {}, {"last"}})[state.at]
  end,
  play = function(state, seat)
    if seat == 1 then return {ranks = {1, 2}, reason = "taken"} end
    state.at = state.at + 1
  end,
  view = function() return {} end,
}
"""


def test_a_slow_program_is_not_asked_about_a_turn_that_has_passed(world):
    rules, gate = world.folder / "rules", world.folder / "gate"
    rules.mkdir()
    (rules / "snatch.lua").write_text(SNATCH)
    server = world.server("--rules", rules)
    program = write_program(world.folder / "bots", "mine", f"""print(move, file=sys.stderr)
        while not os.path.exists('{gate}'): time.sleep(0.01)
        print('answered', file=sys.stderr)""")
    north = bot(world, server, "north", "--program", program, "play", "snatch", "--room", "lawn",
                "--games", 1)
    north.next_line()
    south = world.client(server, "south", "--json", "join", "lawn")
    wait_until(lambda: "first" in north.stderr(), "the first question")
    for _ in range(2):
        do(south, "go")
    gate.touch()
    wait_until(lambda: "answered" in north.stderr(), "the first answer")
    do(south, "go")
    assert north.wait() == 0 and north.lines[-1].endswith("north wins by taken.")
    # It may have answered before it heard of the second move.
    assert set(north.stderr().split()) - {"second", "answered"} == {"first", "last"}


def test_bots_play_a_tournament_to_its_end(world, server):
    def organise(*words):
        done = world.run(server, "teacher", "--json", "tournament", *words)
        assert done.returncode == 0, done.stdout + done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    organise("create", "cup", "graze", "--format", "round-robin")
    bots = [bot(world, server, name, *words, "tournament", "cup") for name, *words in [
        ("level", "--level", "easy"), ("broken", "--program", "exit 1"),
        ("mine", "--program", write_program(world.folder, "mine"))]]
    for each in bots:
        assert each.next_line().endswith("has entered cup")
    organise("start", "cup")
    for each in bots:
        assert each.wait() == 0 and "cup is over" in each.lines
        assert sum("Game over" in line for line in each.lines) == 4
    places = {line["name"]: line for line in organise("show", "cup") if line["type"] == "place"}
    assert [place["games"] for place in places.values()] == [4, 4, 4]
    assert {name: place["forfeits"] for name, place in places.items()} == {
        "level": 0, "mine": 0, "broken": 4}
    lost = bot(world, server, "level", "tournament", "nowhere")
    assert lost.wait() == 1 and "nowhere" in lost.stderr()
