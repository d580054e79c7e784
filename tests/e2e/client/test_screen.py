"""The full-screen client, judged by what a terminal shows."""
import itertools
import re
import shlex
import signal
import subprocess

import pytest

from support.harness import BIN
from support.terminal import (DOWN, END, ENTER, ESCAPE, HOME, LEFT, PAGE_DOWN, PAGE_UP, RIGHT, TAB,
                              UP, open_terminal)

LEAVE_SCREEN, MOUSE_OFF, BELL = b"\033[?1049l", b"\033[?1006;1000l", b"\a"


def screen(world, server, name, *words, **options):
    return open_terminal(world, world.command(server, name, *words), **options)


def table(world, server, game="graze", *flags, **options):
    """north, full-screen and to move, against south, a script."""
    north = screen(world, server, "north", "play", game, "--room", "lawn", *flags, **options)
    north.see("in lawn")
    south = world.client(server, "south", "--json", "join", "lawn")
    south.expect("state")
    north.see("south", "Your move.")
    return north, south


def exchange(north, south, *moves):
    """Plays north's moves and south's in turn."""
    for number, move in enumerate(moves):
        if number % 2:
            south.expect("your_turn")
            south.send(move)
        else:
            north.see("Your move.")
            north.type(move, ENTER)
        north.until(lambda: re.search(rf" {number + 1}\. {move}", north.text()))


def graze_square(terminal, name):
    header = terminal.until(lambda: next(
        (row for row in terminal.rows() if re.match(r" +a +b +c +d ", row)), None))
    row = next(y for y, text in enumerate(terminal.rows()) if re.match(rf" +{name[0]} ", text))
    return row, header.index(name[1])


def around(terminal, name):
    row, column = graze_square(terminal, name)
    return terminal.rows()[row][column - 2:column + 3].strip()


def test_a_newcomer_goes_from_the_lobby_to_a_finished_game_and_another(world, server):
    north = screen(world, server, "north")
    north.see(">Quick play<", "north (you)", "No public rooms", "Leaders at graze")
    north.type(RIGHT, RIGHT)
    north.see(">Easy bot<")
    north.type(ENTER)
    north.see("(bot)", "Your move.")
    north.type("?")
    north.see("The rules of Graze", "Your new token grazes")
    north.type("?")
    north.see("Your move.")
    squares = [f"{row}{column}" for row in range(4) for column in "abcd"
               if row in (1, 2) or column in "bc"]
    for reply in itertools.count(2, 2):
        north.click(*graze_square(north, next(name for name in squares
                                              if "*" in around(north, name))))
        # Not a change of board: a graze can bring the same position back.
        north.until(lambda: re.search(rf"\b{reply}\. \d|Game over", north.text()))
        north.type("z")  # The input line is drawn last, so the frame is whole once this shows.
        north.see("> z")
        north.type("\x7f")
        north.until(lambda: "> z" not in north.text())
        if "Game over" in north.text():
            break
    north.see(">Play again<")
    north.type(ENTER)
    north.see("O north (you)", "Your move.")


def test_quick_play_offers_a_bot_when_no_one_comes(world, server):
    north = screen(world, server, "north")
    north.see(">Quick play<")
    north.type(ENTER)
    north.see("Looking for an opponent", "rated")
    north.see("No one has come yet", ">Play a bot<")
    north.type(ENTER)
    north.see("(bot)", "casual")


def test_a_taken_default_name_leads_to_another_and_on_to_the_game(world, server):
    assert world.run(server, "north", "games").returncode == 0
    command = [BIN / "meadow", "--server", server.address, "--home", world.folder / "other",
               "play", "graze", "--bot", "easy"]
    newcomer = open_terminal(world, command, LOGNAME="north")
    newcomer.see("Choose a name", "belongs to someone else")
    newcomer.type("x", ENTER)
    newcomer.until(lambda: "2" in newcomer.rows()[-4])
    newcomer.type("east", ENTER)
    newcomer.see("east (you)", "Your move.")


def test_arrows_the_mouse_and_typing_all_move_and_marks_need_no_colour(world, server):
    north, south = table(world, server)
    north.until(lambda: around(north, "1b") == "[ * ]")
    north.type(DOWN, RIGHT, UP, LEFT, LEFT)
    north.until(lambda: around(north, "1a") == "[ * ]")
    north.see("Enter: play 1a")
    north.type("?")
    north.see("The rules of Graze")
    north.type("?")
    north.type(ENTER)
    south.expect("state", last="1a")
    bells = north.output.count(BELL)
    south.send("1b")
    north.until(lambda: around(north, "1b") == "(O)" and north.output.count(BELL) == bells + 1)
    north.until(lambda: "Enter: play" not in north.text())
    colours = {north.cell(*graze_square(north, name)).fg for name in ("1a", "1b", "2b")}
    assert len(colours) == 3
    north.click(*graze_square(north, "1c"))
    north.until(lambda: around(north, "1b") == "-*-" and around(north, "1c") == "[(X)]")
    north.see("- - taken", "south (O) to move")
    north.type("2b", ENTER)
    north.until(lambda: "turn" in north.rows()[-4])
    south.send("2b")
    north.see("Your move.")
    north.type("C2", ENTER)
    south.expect("state", last="2c")


def test_a_completed_square_and_the_clocks_show(world, server):
    north, south = table(world, server, "sboard", "--clock", "5+0", "--target", "3")
    north.see("5+0, casual, target 3", "5:00")
    exchange(north, south, "0 0", "0 2", "2 0", "2 2")
    north.see("(x)", "{ } completed", " 4:")
    assert north.text().count("{x}") == 3


def test_flowers_bloom_in_their_colours(world, server):
    north = screen(world, server, "north", "play", "garden", "--room", "bed", "--tick", "100")
    north.see(">1 daisy<")
    north.type(ENTER)
    north.see("1. daisy")
    north.click_on("2 rose")
    north.see("2. rose")
    north.type("tulip\r0\r0\r")
    north.see("Game over: bloomed", "Tally of 1 season")
    colours = [north.cell(*north.find(f"{flower}      {flower}")).fg for flower in "DRT"]
    assert colours == ["ffff5f", "ff8787", "ffafff"], "yellow, red and magenta"


def test_events_and_resizing_leave_a_half_typed_line_alone(world, server):
    north, south = table(world, server)
    exchange(north, south, "1b")
    north.type("say god luck", *[LEFT] * 6)
    north.see("> say god luck")
    south.send("2c")
    south.send("say hello")
    south.send("draw")
    world.client(server, "east", "watch", "lawn")
    north.see("<south> hello", "south offers a draw", "[Accept draw]", "1 watching")
    north.resize(10, 30)
    north.see("Meadow needs a window")
    north.resize(40, 120)
    north.until(lambda: "> say god luck" in north.rows()[38] and "online" in north.rows()[0][110:])
    north.type("o", ENTER)
    south.expect("chat", text="good luck")


def test_chat_stays_in_its_pane_and_scrolls(world, server):
    north, south = table(world, server)
    south.send("say first %s%n café 草原 🌼")
    north.see("<south> first %s%n café 草原 🌼")
    board = [row[:38] for row in north.rows()[1:18]]
    for hostile in ("\033[2J\033]0;owned\a", "\u009b2J", "\u202eevil"):
        south.send(f"say {hostile}")
        south.expect("error")
    south.send("say " + "草" * 150)
    south.send("say " + "W" * 200 + " e" + "\u0301" * 20 + " end")
    north.see(" end")
    assert [row[:38] for row in north.rows()[1:18]] == board
    assert b"owned" not in north.output and b"evil" not in north.output
    assert "<south> first" not in north.text()
    north.type(PAGE_UP * 10)
    north.see("<south> first")


def test_a_lost_connection_shows_and_mends(world, server):
    north, south = table(world, server)
    north.type("1")
    north.see("> 1")
    server.kill()
    north.see("RECONNECTING", "> 1")
    north.type("b", ENTER)
    north.see("Waiting for the server to take: 1b")
    server.start()
    north.see("Reconnected", "north, online", "south (O) to move")
    south.expect("state", last="1b")


def test_suspending_gives_the_terminal_back_and_resuming_redraws(world, server):
    command = shlex.join(world.command(server, "north", "play", "graze", "--bot", "easy"))
    shell = open_terminal(world, ["sh", "-mc", f"{command}; echo stopped; read line; fg"])
    shell.see("Your move.")
    shell.type("say half")
    shell.see("> say half")
    shell.type("\x1a")
    shell.see("stopped")
    assert LEAVE_SCREEN in shell.output and shell.modes() == shell.first_modes
    shell.screen.reset()
    shell.type(ENTER)
    shell.see("Your move.", "> say half")
    shell.type("\x15", DOWN)
    shell.until(lambda: around(shell, "2b") == "[ * ]")
    shell.type("quit", ENTER)
    assert shell.wait() == 0


def test_no_color_and_an_ascii_locale_are_honoured(world, server):
    north, south = table(world, server, NO_COLOR="1", LC_ALL="C")
    exchange(north, south, "1b", "2c")
    south.send("say café")
    north.see("<south> caf?", "> X north", "(O)")
    assert north.output.isascii()
    assert not re.search(rb"\033\[[\d;]*\b([34][0-8]|9\d|10\d)\b[\d;]*m", north.output)


@pytest.mark.parametrize("locale, shown", [("xx_XX.UTF-8", "déjà vu"), ("C", "d?j? vu")])
def test_accents_are_sent_whole_whatever_the_locale(world, server, locale, shown):
    north, south = table(world, server, LC_ALL="", LC_CTYPE="", LANG=locale)
    north.type("say déjà vué\x7f", ENTER)
    assert south.expect("chat")["text"] == "déjà vu"
    north.see(f"<north> {shown}")


def test_a_terminal_with_direct_colour_is_not_given_palette_numbers(world, server):
    def colour(layer):
        return rf"\E[%?%p1%{{8}}%<%t{layer}%p1%d%e{layer}8;2;0;0;%p1%d%;m"
    source = world.folder / "direct.ti"
    source.write_text(f"direct|as xterm-direct,\n\tRGB, colors#0x1000000, pairs#0x10000, "
                      f"setaf={colour(3)}, setab={colour(4)}, use=xterm,\n")
    subprocess.run(["tic", "-x", "-o", world.folder / "terminfo", source], check=True)
    north, south = table(world, server, TERM="direct", TERMINFO=str(world.folder / "terminfo"))
    exchange(north, south, "1b", "2c")
    north.until(lambda: around(north, "2c") == "(O)")
    assert [north.cell(*graze_square(north, name)).fg for name in ("1b", "2c")] == ["red", "cyan"]
    assert b"8;2;0;0;" not in north.output


@pytest.mark.parametrize("ending", ["quit\r", "\x03", "\x04", signal.SIGTERM, signal.SIGABRT])
def test_the_terminal_is_always_restored(world, server, ending):
    north = screen(world, server, "north", "play", "graze", "--bot", "easy")
    north.see("Your move.")
    assert north.modes() != north.first_modes
    if isinstance(ending, str):
        north.type(ending)
    else:
        north.process.send_signal(ending)
    assert north.wait() == (-ending if ending == signal.SIGABRT else 0)
    assert north.modes() == north.first_modes
    assert LEAVE_SCREEN in north.output and MOUSE_OFF in north.output


def test_a_refusal_is_told_after_the_terminal_is_restored(world, server):
    command = shlex.join(world.command(server, "north", "join", "nowhere"))
    north = open_terminal(world, ["sh", "-c", f"exec {command} 2>&1"])
    assert north.wait() == 1
    assert b"nowhere" in north.output.split(LEAVE_SCREEN)[1] and north.modes() == north.first_modes


def test_the_lobby_leads_to_challenges_and_back_to_unfinished_games(world, server):
    north = screen(world, server, "north")
    north.see("north (you)")
    south = world.client(server, "south", "--json", "challenge", "north", "graze")
    north.see("south challenges you: graze, untimed, rated")
    north.click_on("[Accept]")
    south.expect("your_turn")
    south.send("1b")
    north.see("Your move.", "1500")
    north.click_on("[Lobby]")
    north.see("Your games", "your move")
    north.click_on("your move")
    north.see("Your move.", "1. 1b")
    north.type("2c", ENTER)
    north.see("2. 2c")
    north.type(TAB, RIGHT, ENTER)
    north.see("> resign")
    north.type(ENTER)
    north.see("south wins", "is now rated")


def test_a_friend_joins_with_the_invite_as_it_is_copied_from_the_screen(world, server):
    north = screen(world, server, "north")
    north.click_on("[Friend]")
    north.see("only on this machine")
    invite = north.until(lambda: re.search("meadow join '([^']*)'", north.text()))[1]
    assert "\n" in invite and "secret" in invite.replace("\n", "")
    world.client(server, "south", "--json", "join", invite).expect("state", you="south")
    north.see("Your move.")
    north.type("quit", ENTER)
    assert north.wait() == 0
    words = re.search("To come back: meadow (.*)", north.output.decode())[1].split()
    assert '"you":"north"' in world.run(server, None, "--json", *words).stdout


def test_history_leads_to_a_replay_that_marks_mistakes(world, server):
    north, south = table(world, server)
    exchange(north, south, "0b", "3b")
    north.type("resign", ENTER)
    north.see("Game over")
    north.type(ESCAPE)
    north.click_on("[History]")
    north.see("south wins (resigned)")
    north.type(ENTER)
    north.see("Move 0 of 2")
    north.type(RIGHT)
    north.see("north played 0b, which threw away a win", "0b ?? win lost")
    north.type(END)
    north.see("Move 2 of 2")
    north.type(LEFT)
    north.see("Move 1 of 2")
    north.type(HOME)
    north.see("Move 0 of 2")
    north.type(ESCAPE)
    north.see("Finished games of north")


def test_the_line_is_edited_by_character_and_by_word(world, server):
    north, south = table(world, server)
    backspace, delete = "\x7f", "\033[3~"
    north.type("junk\x15ay 草原é one two", "\x17", HOME, "s", *[RIGHT] * 4, delete, RIGHT, backspace,
               "!", END, "three four", *[LEFT] * 5, "\x0b", ENTER)
    south.expect("chat", text="草! one three")
    north.type("say ", "w" * 100, "end")
    north.until(lambda: north.rows()[-2].rstrip().endswith("wend"))


@pytest.mark.parametrize("columns", [52, 72, 73, 74])
def test_a_narrow_lobby_keeps_every_button(world, server, columns):
    north = screen(world, server, "north", rows=19, columns=columns)
    north.see("Play", "[History]", "[Profile]", "[Leaderboards]", "[Tournaments]", "[Devices]",
              "[Help]", "[Quit]")


def test_a_profile_leads_to_a_challenge_and_devices_to_a_link_code(world, server):
    south = world.client(server, "south", "--json")
    south.expect("connection")
    north = screen(world, server, "north")
    north.click_on("[Devices]")
    north.see("this device")
    north.click_on("[Link a device]")
    north.see("--link-code")
    north.click_on("Close")
    north.see("this device")
    north.click_on("[Close]")
    north.click_on("south")
    north.see("Profile of south")
    north.click_on("[Challenge: SBoard]")
    south.expect("challenge", game="sboard", rated=True)


def test_help_scrolls_to_its_end(world, server):
    north = screen(world, server, "north")
    north.see("Quick play")
    north.type("?")
    north.see("resign", "more below")
    north.type(PAGE_DOWN * 4)
    north.see("forget HOST:PORT")


@pytest.mark.parametrize("flags, environment", [(["--plain"], {}), ([], {"TERM": "dumb"})])
def test_plain_on_a_terminal_has_a_prompt_and_no_escape_codes(world, server, flags, environment):
    north = screen(world, server, "north", *flags, "play", "graze", "--bot", "easy", **environment)
    north.until(lambda: north.output.endswith(b"\n> "))
    north.type("1b", ENTER)
    north.until(lambda: b"north played 1b" in north.output)
    north.type("\x04")
    assert north.wait() == 0
    assert b"\033" not in north.output
