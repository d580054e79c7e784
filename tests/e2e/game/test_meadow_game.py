"""meadow-game, as an author uses it."""
import re

import pytest

from support.harness import ROOT

EXAMPLES = ROOT / "docs/examples/games"
GUIDE = ROOT / "docs/adding-a-game.md"

GAME = """return {{
  name = "test", title = "Test", rules = "None", players = {{2, 3}}, {fields}
  setup = function(game) return {{n = 0, secret = game.random(1000)}} end,
  moves = function(state, seat) {moves} return {{"step"}} end,
  play = function(state, seat, move, game) state.n = state.n + 1 {play}
    if state.n == 5 then return {{ranks = {{table.unpack({{1, 2, 2}}, 1, game.players)}},
                                 reason = "done"}} end end,
  view = function(state, seat) {view} return {{}} end,
  {guess}
}}"""

# The length of a list with gaps can depend on where Lua happened to put other keys.
UNREPEATABLE = """for i = 1, 100 do
  local t, key = {}, "a key long enough to mix well " .. i
  for k = 1, 4 do t[key .. k] = 1 end for k = 1, 3 do t[key .. k] = nil end
  for k = 2, 4 do t[k] = 1 end state[#state + 1] = #t
end""".replace("\n", " ")


@pytest.fixture
def write(tmp_path):
    def write_game(**parts):
        blank = dict.fromkeys(("fields", "moves", "play", "view", "guess"), "")
        (tmp_path / "test.lua").write_text(GAME.format(**{**blank, **parts}))
        return "test.lua"
    return write_game


def test_a_new_game_plays_and_is_never_overwritten(run, tmp_path):
    assert run("new", "my-game").returncode == 0
    checked = run("check", "my-game.lua")
    assert checked.stdout.startswith("my-game: no mistakes in 200 games") and not checked.stderr
    assert run("count", "my-game.lua", 6).stdout == "54720\n"

    (tmp_path / "my-game.lua").write_text("mine")
    again = run("new", "my-game")
    assert again.returncode == 1 and "File exists" in again.stderr
    assert (tmp_path / "my-game.lua").read_text() == "mine"


def test_the_tutorial_does_as_it_says(run, tmp_path):
    guide = GUIDE.read_text()
    run("new", "noughts")
    noughts = tmp_path / "noughts.lua"
    noughts.write_text(noughts.read_text().replace("state.marked + 1", "state.market + 1"))
    assert f"```text\n{run('check', 'noughts.lua').stderr}```" in guide

    (tmp_path / "pig.lua").write_text(re.search(r"```lua\n(.*?)```", guide, re.S)[1])
    checked = run("check", "pig.lua", "--games", 10)
    assert (checked.returncode, checked.stderr) == (0, "")


@pytest.mark.parametrize("name, games", [("reversi", 10), ("chess", 2), ("liars", 10),
                                         ("prizes", 20)])
def test_the_examples_have_no_mistakes_or_warnings(run, name, games):
    checked = run("check", EXAMPLES / f"{name}.lua", "--games", games)
    assert (checked.returncode, checked.stderr) == (0, "")


@pytest.mark.parametrize("name, counts", [
    ("reversi", [1, 4, 12, 56, 244, 1396, 8200, 55092]),
    ("chess", [1, 20, 400, 8902, 197281]),
])
def test_count_gives_the_published_counts(run, name, counts):
    assert [run("count", EXAMPLES / f"{name}.lua", depth).stdout
            for depth in range(len(counts))] == [f"{count}\n" for count in counts]


def test_count_takes_terms_and_each_order_of_moves_at_once(run):
    counted = run("count", EXAMPLES / "prizes.lua", 2, "--players", 3, "--option", "cards=4")
    assert counted.stdout == f"{12 * 8}\n"


@pytest.mark.parametrize("parts, line, cause, moves", [
    ({"play": "assert(state.n < 3, 'oops')"}, 5, "in play: oops", 3),
    ({"play": "assert(game.players == 2, 'oops')"}, 5, "With --players 3", 1),
    ({"fields": "options = {n = {min = 0, max = 9, default = 1}},",
      "play": "local _ = 1 // game.options.n"}, 5, "--option n=0", 1),
    ({"moves": "if state.n == 2 then return {} end"}, 4, "the game stalls", 2),
    ({"play": "state.n = 0"}, 5, "does not end", 1000),
    ({"play": UNREPEATABLE}, 5, "a replay differs", 1),
    ({"view": "if state.n == 4 then return {{row = 3}} end"}, 8, "row must be a table", 4),
    ({"fields": "hidden = true,", "view": "if seat then return {{text = state.secret}} end",
      "guess": "guess = function(state) state.secret = 0 end"}, 9, "seat 1 sees: its view", 0),
    ({"fields": "hidden = true,", "moves": "if state.secret == 0 then return {'other'} end",
      "guess": "guess = function(state) state.secret = 0 end"}, 9, "seat 1 sees: its moves", 0),
    ({"view": "end"}, 8, "expected", 0),
])
def test_check_names_the_line_and_the_moves_that_led_there(run, write, parts, line, cause, moves):
    checked = run("check", write(**parts))
    assert checked.returncode == 1
    assert checked.stderr.startswith(f"meadow-game: test.lua, line {line}: ")
    assert cause in checked.stderr
    assert len(re.findall(r"^  seat \d: step$", checked.stderr, re.M)) == moves


def test_count_reports_a_mistake_in_the_same_way(run, write):
    counted = run("count", write(play="assert(state.n < 2, 'oops')"), 4)
    assert (counted.returncode, counted.stdout) == (1, "")
    assert "line 5: in play: oops" in counted.stderr and counted.stderr.count("step") == 2


def test_check_warns_once_of_each_clash_and_of_bots_that_cannot_guess(run, write):
    checked = run("check", write(fields="hidden = true,",
                                 moves="do return {'draw', 'Play 7', 'play 8', 'drawn'} end"))
    warnings = checked.stderr.splitlines()
    assert checked.returncode == 0 and len(warnings) == 3
    assert "at random" in warnings[0] and '"move draw"' in warnings[1]
    assert '"move Play 7"' in warnings[2]


def test_check_warns_of_changes_outside_the_state_and_of_picks_that_fit_no_move(run, tmp_path):
    path = tmp_path / "slips.lua"
    run("new", "slips")
    path.write_text("local last, nan = 0, 0/0\n" + path.read_text().replace(
        "local owners = state.owners",
        "owners, last, MARKS[1].label = state.owners, nan and seat, move").replace(
        "pick = cell", "pick = cell:sub(1, 1)"))
    checked = run("check", path, "--games", 3)
    assert checked.returncode == 0
    assert sorted(re.findall(r'a call changes "(.*?)"', checked.stderr)) == [
        "MARKS", "last", "owners"]
    assert 'no pick, such as "a", is part of a listed move' in checked.stderr


def test_a_seed_repeats_its_games(run):
    first, again, other = (
        run("check", EXAMPLES / "liars.lua", "--games", 1, "--show", "--seed", seed).stdout
        for seed in (5, 5, 6))
    assert first == again != other
    assert "-- Seat 2 sees\n@1: [?]" in first and "loses a die" in first


@pytest.mark.parametrize("words, status, message", [
    ("", 2, "give a command"),
    ("mend test.lua", 2, "unknown command"),
    ("new ../up", 2, "lower-case word"),
    ("new graze", 2, "built-in"),
    ("new one --seed 3", 2, "takes no --seed"),
    ("check test.lua --server x", 2, "unknown option"),
    ("check test.lua --players 4", 2, "for 2 to 3 players"),
    ("check test.lua --option n=1", 2, "no option"),
    ("check test.lua --option n", 2, "NAME=VALUE"),
    ("count test.lua", 2, "FILE DEPTH"),
    ("count test.lua deep", 2, "whole number"),
    ("check absent.lua", 1, "absent.lua: No such file"),
    ("check .", 1, "Is a directory"),
])
def test_wrong_usage_is_explained(run, write, words, status, message):
    write()
    done = run(*words.split())
    assert done.returncode == status and message in done.stderr and not done.stdout
