"""Each public surface as a set of lines, one for each promise. A later set must hold them all."""
# mypy: allow-untyped-calls
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import compat_lua as lua
import compat_tournaments as tournaments
from compat_messages import read_descriptors
from compat_release import Release, shape
from compat_stored import read_answers, sign_in
from support.building import output
from support.harness import BIN
from support.operating import ctl, run
from support.web import HTML, Site

PROGRAMS = ("meadowd", "meadowctl", "meadow", "meadow-bot", "meadow-load", "meadow-arena",
            "meadow-game", "meadow-ssh")
LIBRARY = BIN.parent / "client" / "lib" / "package" / "libmeadow.so"


def messages(descriptors: Path) -> Iterator[str]:
    """A field is followed into its parts, so its type may give way to one that has more fields."""
    types = {}

    def collect(scope: str, holder: Any, nested: Any) -> Iterator[str]:
        for enum in holder.enum_type:
            for value in enum.value:
                yield f"{scope}.{enum.name}.{value.name} = {value.number}"
        for message in nested:
            types[f"{scope}.{message.name}"] = message
            yield from collect(f"{scope}.{message.name}", message, message.nested_type)

    def fields(path: str, within: tuple[str, ...]) -> Iterator[str]:
        message = types[within[-1]]
        for field in message.field:
            oneof = field.HasField("oneof_index") and message.oneof_decl[field.oneof_index].name
            yield (f"{path}.{field.name} = {field.number}, {field.Label.Name(field.label)} "
                   f"{field.Type.Name(field.type)}{f' in {oneof}' if oneof else ''}")
            if field.type_name in types and field.type_name not in within:
                yield from fields(f"{path}.{field.name}", (*within, field.type_name))

    for file in read_descriptors(descriptors).file:
        yield from collect(f".{file.package}", file, file.message_type)
    for name in types:
        yield name
        yield from fields(name, (name,))


def header(path: Path, scratch: Path) -> Iterator[str]:
    """The prototypes without their parameters' names, and the constants, as GCC reads them."""
    code = re.sub(r"(?s)/\*.*?\*/", "", path.read_text())
    names = sorted(set(re.findall(r"\bMEADOW_[A-Z0-9_]+", code)) - {"MEADOW_H"})
    prints = "".join(f'printf("{name} = %lld\\n", (long long){name});' for name in names)
    (scratch / "probe.c").write_text(
        f'#include "{path}"\n#include <stdio.h>\nint main(void) {{ {prints} }}\n')
    output("gcc", "-aux-info", scratch / "prototypes", "-o", scratch / "probe", scratch / "probe.c")
    yield from output(scratch / "probe").splitlines()
    yield from re.findall(r"\*/ extern (.*\bmeadow_.*);", (scratch / "prototypes").read_text())
    yield from re.findall(r"typedef struct \w+ \w+", code)


def symbols() -> Iterator[str]:
    yield from re.findall(r"soname: \[(.*)\]", output("readelf", "--dynamic", LIBRARY))
    for line in output("nm", "--dynamic", "--defined-only", LIBRARY).splitlines():
        if (name := line.split()[-1]).startswith("meadow_"):
            yield name.replace("@@", "@")  # A later version of a symbol may become the default.


def command_lines() -> Iterator[str]:
    for program in PROGRAMS:
        text = output(BIN / program, "--help")
        for flag in re.findall(r"--[a-z][a-z-]*", text):
            yield f"{program} {flag}"
        for section in re.findall(r"(?m)^Commands:\n((?: .*\n)+)", text):
            for command in re.findall(r"(?m)^  ([a-z-]+(?: [a-z]+)?)", section):
                yield f"{program} {command}"


def every_setting() -> list[str]:
    """A config file that sets every key but the one that is not promised."""
    lines = output(BIN / "meadowd", "--example-config").splitlines()
    return [line.removeprefix(";") for line in lines
            if line.startswith((";", "[")) and not line.startswith(";dice_key")]


def visit(site: Any, route: str, game_id: str, **options: Any) -> Iterator[str]:
    response = site.get(route.replace("GAME_ID", game_id), **options)
    content = response.getheader("Content-Type").split(";")[0]
    yield f"GET {route} {response.status} {content}"
    if content == "application/json":
        yield from shape(f"GET {route} ", json.loads(response.text))


def routes(site: Any, game_id: str) -> Iterator[str]:
    for route in ("/api/rooms", "/api/rooms?boards=1", "/api/rooms?limit=1", "/api/rooms?limit=0",
                  "/api/rooms?cursor=x", "/api/games/GAME_ID?boards=1", "/api/games/none",
                  "/api/leaderboard/graze", "/api/leaderboard/garden", "/api/server",
                  "/games/GAME_ID", "/watch/bloomed", "/watch/nowhere", "/healthz", "/readyz",
                  "/metrics"):
        yield from visit(site, route, game_id)
    for route in ("/", "/watch/lawn", "/games/GAME_ID"):
        yield from visit(site, route, game_id, headers=HTML)


def later_outputs(site: Any, lua_game_id: str) -> Iterator[str]:
    """Those about what the first release did not store."""
    cup, in_play = tournaments.FINISHED, tournaments.IN_PLAY
    for route in ("/api/rooms?states", "/api/games", f"/api/games?game={lua.GAME}&player=north",
                  "/api/games/GAME_ID?states", "/api/players/north", "/api/players/nobody",
                  "/api/tournaments", f"/api/tournaments/{cup}", "/api/tournaments/none",
                  f"/api/tournaments/{in_play}?states", f"/api/leaderboard/{lua.GAME}",
                  f"/tournaments/{cup}", "/players/north", "/ws", "/healthz?balancer"):
        yield from visit(site, route, lua_game_id)
    for route in ("/play/lawn", "/players/north", f"/tournaments/{cup}", "/account"):
        yield from visit(site, route, lua_game_id, headers=HTML)
    yield from shape("event state ", site.events(f"/watch/{lua.IN_PLAY}").event("state"))
    for words in (["list"], ["show", cup], ["games", cup], ["show", in_play], ["games", in_play]):
        done = site.world.run(site.server, None, "--json", "tournament", *words)
        for line in map(json.loads, done.stdout.splitlines()):
            yield from shape(f"meadow tournament {words[0]} {line['type']} ", line)
    entrant = site.world.client(site.server, "fir", "--json", "tournament", "join", in_play)
    yield from shape("meadow tournament join ", entrant.expect("tournament"))
    for words in (["history"], ["export", lua_game_id]):
        for line in ctl(site.server.data, *words):
            yield from shape(f"meadowctl {words[0]} ", line)


def streams(site: Any, north: Any, secrets: dict[str, str]) -> Iterator[str]:
    [private] = [f"{room}?secret={secret}" for room, secret in secrets.items() if secret]
    for room in (private, "bloomed?follow", "timed"):
        events = site.events(f"/watch/{room}")
        yield from shape("event state ", events.event("state"))
    north.ask("watch", room="timed")
    north.ask("say", room="timed", text="hello")
    yield from shape("event chat ", events.event("chat"))
    ctl(site.server.data, "announce", "hello")
    yield from shape("event notice ", events.event("notice"))
    ctl(site.server.data, "close", "timed")
    yield from shape("event left ", events.event("left"))


def metrics(site: Any) -> Iterator[str]:
    for line in site.get("/metrics").text.splitlines():
        if line.startswith("# TYPE "):
            yield line.replace("# TYPE", "metric")
        elif not line.startswith("#"):
            for label in re.findall(r'(\w+)="', line):
                yield f"metric {line.split('{')[0]} has the label {label}"


def administration(data: Path, scratch: Path) -> Iterator[str]:
    for command in ("status", "who", "rooms", "bans", "kick north", "mute north --for 1h",
                    "unmute north", "ban south --for 1h", "unban south", "close lawn",
                    "announce hello", "signup-code", "revoke-codes", "rekey west", "erase robot",
                    "compact", "reload", "check", "backup FILE", "restore FILE"):
        words = [scratch / "backup" if word == "FILE" else word for word in command.split()]
        for line in ctl(scratch / "restored" if words[0] == "restore" else data, *words):
            yield from shape(f"meadowctl {words[0]} ", line)


def outputs(world: Any, release: Release) -> Iterator[str]:
    """The shapes of what the programs say about the release's own data."""
    site = Site(world, "--trust", "127.0.0.1", "--set", "log.format=json",
                *(() if release.is_first else ("--web-play", "--rules", release.rules(world))),
                data=release.unpack("sqlite", world.folder / "toured"))
    north = sign_in(site.server, "north")
    north.refusal("join", room="nowhere")
    answers, secrets = read_answers(release, "sqlite")
    game_ids = {game["room"]: game["game_id"] for game in answers["public games"]["games"]}
    yield from routes(site, game_ids["rated"])
    if not release.is_first:
        yield from later_outputs(site, game_ids["dug"])
    yield from streams(site, north, secrets)
    yield from metrics(site)
    yield from administration(site.server.data, world.folder)
    load = run("meadow-load", "--server", site.server.address, "--json", "--game", "graze",
               "--rooms", 1, "--moves", 20, check=True)
    yield from shape("meadow-load ", json.loads(load.stdout.splitlines()[-1]))
    yield from shape("log ", json.loads(site.server.program.stderr().splitlines()[0]))
