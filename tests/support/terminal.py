"""Runs a program on a pseudo-terminal, and renders what it draws."""
import fcntl
import os
import select
import struct
import subprocess
import termios
import time

import pyte

from support.harness import PATIENCE_S

UP, DOWN, RIGHT, LEFT = "\033OA", "\033OB", "\033OC", "\033OD"
HOME, END, PAGE_UP, PAGE_DOWN = "\033OH", "\033OF", "\033[5~", "\033[6~"
ENTER, ESCAPE, TAB = "\r", "\033", "\t"


class Screen(pyte.Screen):
    """Adds what ncurses expects of an xterm. Dim text is kept as italics, which pyte knows."""

    last_drawn = " "

    def draw(self, data):
        self.last_drawn = data[-1:]
        super().draw(data)

    def repeat(self, count=1):
        super().draw(self.last_drawn * count)

    def scroll(self, count, edge, step):
        row = self.cursor.y
        self.cursor.y = (self.margins or (0, self.lines - 1))[edge]
        for _ in range(count or 1):
            step()
        self.cursor.y = row

    def scroll_up(self, count=1):
        self.scroll(count, 1, self.index)

    def scroll_down(self, count=1):
        self.scroll(count, 0, self.reverse_index)

    def select_graphic_rendition(self, *codes):
        if not {38, 48} & set(codes):
            codes = [3 if code == 2 else code for code in codes]
        super().select_graphic_rendition(*codes)


class Stream(pyte.ByteStream):
    csi = {**pyte.ByteStream.csi, "b": "repeat", "S": "scroll_up", "T": "scroll_down"}
    events = pyte.ByteStream.events | {"repeat", "scroll_up", "scroll_down"}


class Terminal:
    def __init__(self, command, log, rows=24, columns=80, **environment):
        self.log, self.output = log, b""
        self.screen = Screen(columns, rows)
        self.stream = Stream(self.screen)
        self.master, self.slave = os.openpty()
        self.resize(rows, columns)
        self.first_modes = self.modes()
        kept = {key: value for key, value in os.environ.items()
                if key not in ("NO_COLOR", "LINES", "COLUMNS")}
        with open(log, "ab") as stderr:
            self.process = subprocess.Popen(
                ["setsid", "--ctty", *map(str, command)], stdin=self.slave, stdout=self.slave,
                stderr=stderr,
                env={**kept, "TERM": "xterm-256color", "LC_ALL": "C.UTF-8", **environment})

    def modes(self):
        return termios.tcgetattr(self.slave)

    def resize(self, rows, columns):
        self.screen.resize(rows, columns)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def read(self):
        while select.select([self.master], [], [], 0.02)[0]:
            data = os.read(self.master, 65536)
            self.output += data
            self.stream.feed(data)

    def rows(self):
        """One character for each column, so the second half of a wide one is a NUL."""
        return ["".join(self.screen.buffer[y][x].data[:1] or "\0"
                        for x in range(self.screen.columns)) for y in range(self.screen.lines)]

    def text(self):
        return "\n".join(self.rows()).replace("\0", "")

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_S
        while True:
            self.read()
            if result := condition():
                return result
            assert time.monotonic() < deadline, f"never came:\n{self.text()}\n{self.stderr()}"

    def see(self, *texts):
        self.until(lambda: all(text in self.text() for text in texts))

    def find(self, text):
        """The row and column where `text` first shows."""
        return self.until(lambda: next(
            ((y, row.index(text)) for y, row in enumerate(self.rows()) if text in row), None))

    def cell(self, row, column):
        return self.screen.buffer[row][column]

    def type(self, *keys):
        os.write(self.master, "".join(keys).encode())

    def click(self, row, column):
        self.type(*(f"\033[<0;{column + 1};{row + 1}{edge}" for edge in "Mm"))

    def click_on(self, text):
        self.click(*self.find(text))

    def stderr(self):
        return self.log.read_text(errors="replace")

    def wait(self):
        self.until(lambda: self.process.poll() is not None)
        self.read()
        return self.process.returncode

    def kill(self):
        self.process.kill()
        self.process.wait()
        os.close(self.master)
        os.close(self.slave)


def open_terminal(world, command, **options):
    """The world ends the program, and checks its stderr for a sanitizer's findings."""
    world.programs.append(Terminal(command, world.folder / f"{len(world.programs)}.log", **options))
    return world.programs[-1]
