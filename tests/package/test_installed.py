"""What `cmake --install` leaves, from a clone that no longer exists."""
import os
import re
import shlex
import shutil

import pytest

from clean_root import run
from support.harness import ROOT
from support.terminal import open_terminal

pytestmark = [pytest.mark.package, pytest.mark.xdist_group("source")]

PROGRAMS = ["meadow", "meadow-arena", "meadow-bot", "meadow-game", "meadow-load", "meadow-ssh",
            "meadowd", "meadowctl"]


def options_in(text):
    return set(re.findall(r"--[a-z][a-z-]*", text))


def commands_in(text):
    listed = re.search(r"^Commands:\n(.*?)\n\n", text, re.M | re.S)
    return re.findall(r"^  ([a-z-]+)", listed[1], re.M) if listed else []


def manual(prefix, program):
    """Unhyphenated, and on lines so long that none is broken."""
    return run("man", "--nh", "--nj", "--warnings", "-M", prefix / "share/man", program,
               MANWIDTH="2000", LC_ALL="C")


def completions(prefix, line):
    words = line.split(" ")
    script = f"""
        . {prefix}/share/bash-completion/completions/{words[0]}
        compopt() {{ echo "<$2>"; }}
        COMP_WORDS=({shlex.join(words)}) COMP_CWORD={len(words) - 1}
        $(complete -p {words[0]} | cut -d' ' -f3) {shlex.join([words[0], words[-1], words[-2]])}
        echo "${{COMPREPLY[@]}}" """
    return set(run("bash", "-c", script, PATH=f"{prefix}/bin:{os.environ['PATH']}").split())


def test_the_python_bot_plays_each_game_with_the_installed_programs(world, prefix):
    server = world.server(folder=prefix / "bin")
    for game in ("graze --bot easy", "sboard --bot easy --target 1", "garden --tick 50 --room bed"):
        printed = run("/usr/bin/python3", prefix / "share/meadow/examples/bot.py", "--server",
                      server.address, "--home", world.home, "--name", "north", "play",
                      *game.split(), cwd=world.folder, PATH=str(prefix / "bin"))
        assert re.fullmatch(r".+ won: \w+\n", printed)


def test_the_javascript_bot_plays_with_the_installed_library(world, prefix):
    server = world.server(folder=prefix / "bin")
    run("npm", "install", "--install-links", "--prefer-offline", "--no-audit", "--prefix", ".",
        prefix / "share/meadow/javascript", cwd=world.folder)
    shutil.copy(prefix / "share/meadow/examples/bot.mjs", world.folder)
    world.spawn([prefix / "bin/meadow-bot", "--server", server.address, "--home", world.home,
                 "--name", "north", "play", "graze", "--room", "lawn", "--games", "1"]).next_line()
    assert " won: " in run("node", "bot.mjs", server.address, "graze", "lawn", cwd=world.folder)


def test_the_example_games_are_installed_and_play(prefix):
    games = sorted((prefix / "share/meadow/games").iterdir())
    assert [game.stem for game in games] == ["chess", "liars", "prizes", "reversi"]
    for game in games:
        assert "no mistakes" in run(prefix / "bin/meadow-game", "check", game, "--games", "1")


def test_the_installed_protocol_compiles(prefix, tmp_path):
    run("protoc", "-I", prefix / "share/meadow/proto", "--python_out", tmp_path,
        *(path.name for path in (ROOT / "proto").glob("*.proto")))
    assert (tmp_path / "meadow_pb2.py").exists()


def test_every_program_has_a_manual(prefix):
    programs = {path.name for path in (prefix / "bin").iterdir()}
    assert programs == {*PROGRAMS, "planter", "display_graze_board"}
    for program in programs:
        page = manual(prefix, program)
        assert f"{program} - " in page and "warning" not in page.split("NAME")[0]


@pytest.mark.parametrize("program", PROGRAMS)
def test_the_manual_says_what_help_says(prefix, program):
    printed, page = run(prefix / "bin" / program, "--help"), manual(prefix, program)
    entries = [line.split() for line in printed.splitlines() if line.startswith("  ")]
    assert entries
    for entry in entries:
        assert " ".join(entry) in " ".join(page.split())
    assert options_in(page.split("EXAMPLES")[0]) <= options_in(printed)


@pytest.mark.parametrize("program", PROGRAMS)
def test_completion_offers_what_help_lists(prefix, program):
    printed = run(prefix / "bin" / program, "--help")
    assert completions(prefix, f"{program} --") == options_in(printed)
    commands = {"meadow-bot": {"play", "join", "tournament"},
                "meadow-arena": {"graze", "sboard", "garden"}}.get(program, {*commands_in(printed)})
    assert completions(prefix, f"{program} ") == commands


@pytest.mark.parametrize("line, offered", [
    ("meadow --name north --json pl", "play"),
    ("meadow --server 127.0.0.1 : 7337 play ", "graze sboard garden"),
    ("meadow challenge south s", "sboard"),
    ("meadow play graze ", ""),
    ("meadow play graze --bot = e", "easy"),
    ("meadow --name ", ""),
    ("meadow replay ", "<default>"),
    ("meadow-bot play gr", "graze"),
    ("meadow-load --game ", "graze sboard garden mix"),
    ("meadowd --data ", "<dirnames>"),
    ("meadowd --set log.l", "log.level= <nospace>"),
    ("meadowctl --data here backup ", "<default>"),
])
def test_completion_offers_values(prefix, line, offered):
    assert completions(prefix, line) == set(offered.split())


def test_a_new_game_is_completed_only_where_it_is_built_in(prefixes):
    assert [completions(prefix, "meadow play f") for prefix in prefixes[:2]] == [set(), {"fours"}]


def test_zsh_completes_options_commands_and_values(world, prefix):
    (world.folder / ".zshrc").write_text(
        f"fpath+=({prefix}/share/zsh/site-functions); autoload compinit; compinit -u -D; PS1='> '")
    shell = open_terminal(world, ["zsh", "-d", "-i"], columns=120, ZDOTDIR=str(world.folder),
                          PATH=f"{prefix}/bin:{os.environ['PATH']}")
    for typed, completed in {
        "meadow --plai\t--na\tnorth pl\tsb\t--bot ea\t":
            "meadow --plain --name=north play sboard --bot easy",
        "meadow-bot pl\tgr\t": "meadow-bot play graze",
        "meadow-load --game m\t": "meadow-load --game mix",
        "meadowd --lis\tx --set log.l\t": "meadowd --listen=x --set log.level=",
        "meadowctl --data /et\t bac\t/et\t": "meadowctl --data /etc backup /etc/",
    }.items():
        shell.until(lambda: shell.text().strip() == ">")
        shell.type(typed)
        shell.see("> " + completed)
        shell.type("\x15\x0c")
    assert shell.stderr() == ""
