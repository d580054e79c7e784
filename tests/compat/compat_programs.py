"""What users write against: the JavaScript library, and the arena's lines and files."""
# mypy: allow-untyped-calls
import csv
import json
import re
import shutil
from collections.abc import Iterator
from typing import Any

from compat_lua import GAME
from compat_release import Release, shape
from support.browser import PACKAGE
from support.building import output
from support.harness import BIN, ROOT
from support.programs import write_program

EXAMPLES = ("starter.py", "bot.mjs")
# Those that the library's page names.
MEMBERS = {"Client": "play join watch createTournament followTournament on request close",
           "Room": "state legal move say draw resign again leave",
           "Tournament": "state list enter leave start remove correct cancel sit"}
INSPECT = """
import * as node from 'meadow';
import * as browser from './node_modules/meadow/lib/index.js';
for (const [place, library] of Object.entries({node, browser}))
  for (const [name, value] of Object.entries(library)) {
    console.log(place, 'exports', name, typeof value);
    for (const [key, number] of Object.entries(value))
      if (typeof number === 'number') console.log(`${name}.${key} = ${number}`);
  }
const client = new node.Client({transport: {address: 'none', dial: () => ({close() {}})}});
const made = {Client: client, Room: new node.Room(client, {}), Tournament: new node.Tournament()};
for (const [name, members] of Object.entries(JSON.parse(process.argv[2])))
  for (const member of members.split(' '))
    if (member in made[name]) console.log(`${name} has ${member}`);
client.close();
"""


def keep_examples(release: Release) -> None:
    """The suffix keeps them from the project's linters, whose rules may change."""
    for name in EXAMPLES:
        shutil.copy(ROOT / "docs/examples" / name, release.folder / f"{name}.txt")


def example(world: Any, release: Release, name: str) -> Any:
    return shutil.copyfile(release.folder / f"{name}.txt", world.folder / name)


def install_javascript(world: Any) -> None:
    (world.folder / "node_modules").mkdir()
    (world.folder / "node_modules/meadow").symlink_to(PACKAGE)


def javascript(world: Any) -> Iterator[str]:
    (world.folder / "inspect.mjs").write_text(INSPECT)
    yield from output("node", world.folder / "inspect.mjs", json.dumps(MEMBERS)).splitlines()
    # tsc holds each `emit` to this list.
    source = "".join(path.read_text() for path in (PACKAGE / "lib").glob("*.js"))
    events = source.split("@typedef {object} Events")[1].split("*/")[0]
    for event in re.findall(r"@property \{.*\} (\w+)", events):
        yield f"Client emits {event}"


def arena(world: Any, release: Release) -> Iterator[str]:
    """The kept program plays one that copies out its input. Neither may forfeit."""
    heard = world.folder / "heard"
    spy = write_program(world.folder, "spy", f"print(json.dumps(state), line, sep='\\n', end='', "
                                             f"file=open({str(heard)!r}, 'a'))")
    starter = example(world, release, "starter.py")
    for game in ("graze", GAME):
        flags = ["--rules", release.rules(world) / f"{GAME}.lua"] if game == GAME else []
        out = world.folder / f"league-{game}"
        league = world.spawn([BIN / "meadow-arena", game, *flags, starter, spy, "--json", "--out",
                              out, "--move-time", 20, "--start-time", 20, "--jobs", 1])
        assert league.wait(120) == 0, league.stderr()
        for line in (*league.lines, *heard.read_text().splitlines()):
            # What is null depends on how the games happen to go.
            found = {key: value for key, value in json.loads(line).items() if value is not None}
            yield from shape(f"{game} {found['type']} ", found)
        heard.unlink()
        for name in ("standings.csv", "games.csv"):
            with open(out / name, newline="", encoding="utf-8") as file:
                yield from (f"{name} has {column}" for column in next(csv.reader(file)))
        reasons = [re.findall(r"(?m)^reason: (\w+)", path.read_text())[0]
                   for path in out.glob("games/*.txt")]
        assert len(reasons) == 2 and not {"illegal_move", "crashed", "timeout"} & set(reasons)
