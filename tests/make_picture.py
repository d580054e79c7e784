#!/usr/bin/python3
"""Plays the real client against a real server, and saves its screen as docs/client.svg."""
# mypy: allow-untyped-calls, no-warn-return-any
import itertools
import re
import tempfile
from pathlib import Path
from xml.sax.saxutils import escape

from pyte.screens import Char

from support.harness import ROOT, World
from support.terminal import ENTER, RIGHT, Terminal, open_terminal

WIDTH, HEIGHT, MARGIN = 9, 19, 12
PAPER, INK = "#16191d", "#d7dae0"
COLOURS = {"red": "#f07178", "green": "#8fce7a", "brown": "#f0c95c", "magenta": "#d68fe0",
           "cyan": "#6cc7dc"}


def colour(name: str, default: str) -> str:
    return default if name == "default" else COLOURS.get(name, f"#{name}")


def look(cell: Char) -> tuple[str, str, str]:
    """The cell's background, its ink, and any further attributes of its text."""
    paper, ink = colour(cell.bg, PAPER), colour(cell.fg, INK)
    attributes = ' font-weight="bold"' * cell.bold + ' opacity=".6"' * cell.italics
    return (ink, paper, attributes) if cell.reverse else (paper, ink, attributes)


def draw_row(terminal: Terminal, row: int) -> list[str]:
    shapes, top = [], MARGIN + row * HEIGHT
    cells = [(MARGIN + column * WIDTH, terminal.cell(row, column))
             for column in range(terminal.screen.columns)]
    for (paper, ink, attributes), group in itertools.groupby(cells, lambda cell: look(cell[1])):
        run = list(group)
        if paper != PAPER:
            shapes.append(f'<rect x="{run[0][0]}" y="{top}" width="{len(run) * WIDTH}" '
                          f'height="{HEIGHT}" fill="{paper}" shape-rendering="crispEdges"/>')
        # Each word has its own place and length, so that the picture holds with any font.
        for word in re.finditer(r"\S+", "".join(cell.data for _, cell in run)):
            shapes.append(f'<text x="{run[word.start()][0]}" y="{top + 14}" '
                          f'textLength="{len(word[0]) * WIDTH}" fill="{ink}"{attributes}>'
                          f'{escape(word[0])}</text>')
    return shapes


def picture(terminal: Terminal) -> str:
    width = terminal.screen.columns * WIDTH + 2 * MARGIN
    height = terminal.screen.lines * HEIGHT + 2 * MARGIN
    rows = (draw_row(terminal, row) for row in range(terminal.screen.lines))
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="15">',
        f'<rect width="{width}" height="{height}" rx="8" fill="{PAPER}"/>',
        *itertools.chain.from_iterable(rows), "</svg>\n"])


def play(world: World) -> Terminal:
    server = world.server()
    south = world.client(server, "south", "--json")
    south.expect("connection")
    north = open_terminal(world, world.command(
        server, "north", "challenge", "south", "graze", "--room", "lawn", "--clock", "3+2",
        "--rated"))
    south.expect("challenge")
    south.send("accept")
    north.see("Your move.")
    world.client(server, "east", "watch", "lawn")
    north.type("say good luck", ENTER)
    south.expect("chat")
    south.send("say you too")
    for mine, theirs in (("1b", "1a"), ("2c", "2b"), ("0c", "1c")):
        north.type(mine, ENTER)
        south.expect("your_turn")
        south.send(theirs)
        north.see(f". {theirs}", "Your move.")
    south.send("say mind the gap")
    north.type(RIGHT, RIGHT)
    north.see("mind the gap", "1 watching", "play 1d")
    return north


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        world = World(Path(folder))
        try:
            (ROOT / "docs" / "client.svg").write_text(picture(play(world)), encoding="utf-8")
        finally:
            world.close()


if __name__ == "__main__":
    main()
