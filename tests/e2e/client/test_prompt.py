"""--plain on a terminal, where news and typing share one stream of lines."""
import shlex
import signal
import termios

import pytest

from support.terminal import ENTER, LEFT, open_terminal

BACKSPACE, ERASE_WORD, ERASE_LINE, END_OF_INPUT = "\x7f", "\x17", "\x15", "\x04"


def last_row(terminal):
    return terminal.text().splitlines()[terminal.screen.cursor.y].rstrip()


def typed(terminal, text):
    terminal.until(lambda: last_row(terminal) == f"> {text}".rstrip())


def table(world, server, **options):
    north = open_terminal(world, world.command(server, "north", "--plain", "play", "graze",
                                               "--room", "lawn"), **options)
    north.see("Waiting for a player.")
    south = world.client(server, "south", "--json", "join", "lawn")
    north.see("Your move.")
    typed(north, "")
    return north, south


def test_news_goes_above_a_half_typed_line_which_can_still_be_edited(world, server):
    north, south = table(world, server)
    north.type("say good 草x")
    typed(north, "say good 草x")
    south.send("say hello")
    north.see("<south> hello")
    typed(north, "say good 草x")
    assert north.text().count("say good") == 1
    north.type(BACKSPACE * 2, "bad day", ERASE_WORD * 2, LEFT, "\033[3~", "luck")
    typed(north, "say good luck")
    north.type(ENTER)
    south.expect("chat", text="good luck")
    north.type("resign", ERASE_LINE, "1b", ENTER)
    south.expect("state", last="1b")
    assert b"\033" not in north.output


def test_a_line_wider_than_the_window_comes_back_whole(world, server):
    north, south = table(world, server)
    north.type("say ", "w" * 90)
    north.until(lambda: last_row(north) == "w" * 16)
    south.send("say hello")
    north.see("\n<south> hello")
    north.until(lambda: north.output.endswith(b"\n> say " + b"w" * 90))


@pytest.mark.parametrize("ending", ["quit\r", "\x03", END_OF_INPUT, signal.SIGTERM])
def test_the_terminal_gets_its_echo_back(world, server, ending):
    north, _ = table(world, server)
    assert not north.modes()[3] & termios.ECHO
    if isinstance(ending, str):
        north.type(ending)
    else:
        north.process.send_signal(ending)
    assert north.wait() == 0 and north.modes() == north.first_modes


def test_suspending_keeps_what_was_typed(world, server):
    command = shlex.join(world.command(server, "north", "--plain", "play", "graze", "--bot=easy"))
    shell = open_terminal(world, ["sh", "-mc", f"{command}; echo stopped; read line; fg"])
    shell.see("Your move.")
    typed(shell, "")
    shell.type("qu")
    typed(shell, "qu")
    shell.type("\x1a")
    shell.see("stopped")
    assert shell.modes() == shell.first_modes
    shell.type(ENTER)
    typed(shell, "qu")
    shell.type("it", ENTER)
    assert shell.wait() == 0


def test_lines_and_an_end_of_input_typed_ahead_are_all_taken(world, server):
    command = shlex.join(world.command(server, "north", "--plain", "play", "graze", "--bot=easy"))
    shell = open_terminal(world, ["sh", "-c", f"read line; exec {command}"])
    shell.type(ENTER, "resign", ENTER, END_OF_INPUT)
    assert shell.wait() == 0 and "resign" in shell.text().split("Game over")[1]
