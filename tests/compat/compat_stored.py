"""Fills a server with one of everything that it stores, and asks for it all back."""
# mypy: allow-untyped-calls
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import compat_lua as lua
import compat_tournaments as tournaments
from compat_browser import keep_browser
from compat_messages import plain
from compat_release import FIRST, Release, assert_agrees
from support.building import output
from support.engines import POSTGRES_BIN, Nats, Postgres
from support.harness import BIN, wait_until
from support.operating import ctl, query, run
from support.peer import Peer, fingerprint, key_of, pb
from support.web import Site

# Every kept store has these accounts, with the keys that key_of gives for their names.
PLAYERS = ("north", "south", "west")
GAMES = ("graze", "sboard", "garden")
CLOCK = {"base_ms": 3_600_000, "increment_ms": 2000}
# These may differ each time that the same store is opened. A deviation grows with idleness.
LOOSE = ("epoch", "sequence", "message", "deviation")
PATIENT = {"rooms.away_timeout": "1h", "limits.silence_timeout": "1h"}
Reader = Callable[[Any], Any]


def sign_in(server: Any, name: str) -> Any:
    return Peer(server.port, name, key_of(name))


def sign_in_all(server: Any, *names: str) -> dict[str, Any]:
    return {name: sign_in(server, name) for name in names}


def entrants(server: Any) -> list[Any]:
    return list(sign_in_all(server, *tournaments.ENTRANTS).values())


def version_of(folder: Path) -> str:
    return str(output(folder / "meadowd", "--version").split()[-1])


def play(players: dict[str, Any], room: str, plies: int = 10_000) -> Any:
    """Plays until the game is over, or a person is to move after `plies`. Returns the State."""
    def awaits_a_person() -> Any:
        state = next(iter(players.values())).look(room)
        mover = state.seats[state.turn - 1].name if state.turn else None
        return state if state.phase == pb.PHASE_OVER or mover in players else None

    while True:
        state = wait_until(awaits_a_person, f"a turn in {room}")
        if state.phase == pb.PHASE_OVER or state.ply >= plies:
            return state
        move = state.legal[(state.ply + 1) % min(len(state.legal), 3)]
        reply = players[state.seats[state.turn - 1].name].move(state, move)
        assert not reply.HasField("error"), reply


def fill_accounts(server: Any, north: Any) -> None:
    sign_in(server, "west")
    north.ask("block", name="west")
    for device in ("north's laptop", "north's lost phone"):
        code = north.ask("make_link_code").link_code.code
        Peer(server.port, key=key_of(device)).ask("hello", version=1, name="north", link_code=code)
    north.ask("revoke_key", fingerprint=fingerprint(key_of("north's lost phone").public))
    Peer(server.port, key=key_of("robot")).ask("hello", version=1, name="robot", bot=True)
    sign_in(server, "pest")
    ctl(server.data, "ban", "pest", "for cheating")
    ctl(server.data, "ban", "192.0.2.0/24", "for flooding")
    ctl(server.data, "mute", "west", "for shouting")


def fill(server: Any) -> dict[str, str]:
    """Returns the rooms that are left, with their secrets. None of them ever expires."""
    players = {name: sign_in(server, name) for name in ("north", "south")}
    north, south = players.values()
    fill_accounts(server, north)
    secrets = {}

    def start(room: str, game: str, plies: int = 10_000, **terms: Any) -> Any:
        entered = north.ask("play", game=game, room=room, **terms).entered
        secrets[entered.room] = entered.secret
        if "bot_level" not in terms:
            south.ask("join", room=entered.room, secret=entered.secret)
        return play(players, entered.room, plies)

    def ref(state: Any) -> dict[str, str]:
        return {"room": state.room, "game_id": state.game_id}

    short, fast = [{"name": "target", "value": "2"}], [{"name": "tick", "value": "1"}]
    start("rated", "graze", rated=True, clock=CLOCK)
    start("squares", "sboard", options=short, rated=True)
    south.ask("resign", **ref(start("hidden", "graze", 2, is_private=True)))
    drawn = start("drawn", "graze", 2, rated=True)
    for player in (north, south):
        player.ask("draw", **ref(drawn), ply=2)
    while secrets:
        ctl(server.data, "close", secrets.popitem()[0])

    start("bloomed", "garden", options=fast)
    north.ask("again", **ref(start("plot", "garden", options=fast)))
    play(players, "plot", 2)
    north.ask("draw", **ref(start("offered", "sboard", 3, options=short)), ply=3)
    start("timed", "graze", 3, rated=True, clock=CLOCK)
    start("nook", "graze", 2, is_private=True)
    start("practice", "graze", 2, bot_level="easy")
    start("lawn", "graze", 3)
    if version_of(server.folder) != FIRST:
        lua.fill(players, lambda room: ctl(server.data, "close", room))
        secrets[lua.IN_PLAY] = ""
        tournaments.fill(entrants(server), lambda room: ctl(server.data, "close", room))
    return secrets


def accounts_answers(server: Any, peers: dict[str, Any], read: Reader) -> Iterator[tuple[str, Any]]:
    for name, peer in peers.items():
        yield f"welcome {name}", read(peer.welcome)
        yield f"keys {name}", read(peer.ask("list_keys").keys)
        yield f"profile {name}", read(peer.ask("get_profile", name=name).profile)
        rooms = peer.ask("list_rooms", mine=True).rooms.rooms
        yield f"rooms {name}", {room.room: read(room) for room in rooms}
    yield "profile robot", read(peers["north"].ask("get_profile", name="robot").profile)
    for name, device in (("north", "north's laptop"), ("north", "north's lost phone"),
                         ("robot", "robot"), ("pest", "pest")):
        reply = Peer(server.port, key=key_of(device)).call("hello", version=1, name=name)
        yield f"hello {device}", read(reply)
    yield "bans", ctl(server.data, "bans")


def answers(server: Any, secrets: dict[str, str], read: Reader = plain) -> dict[str, Any]:
    """It ends by playing the Lua game out, so a store gives its answers only once."""
    peers = {name: sign_in(server, name) for name in PLAYERS}
    north, guest = peers["north"], Peer(server.port, "")
    found = dict(accounts_answers(server, peers, read))
    found["server key"] = fingerprint(guest.remote_key)
    found["public rooms"] = sorted(room.room for room in guest.ask("list_rooms").rooms.rooms)
    found["public games"] = read(guest.ask("list_games", name="north").games)
    for game in north.ask("list_games", name="north").games.games:
        found[f"game {game.game_id}"] = read(north.ask("get_game", game_id=game.game_id).game)
    for game in GAMES:
        found[f"leaderboard {game}"] = read(guest.ask("get_leaderboard", game=game).leaderboard)
    for room, secret in secrets.items():
        found[f"room {room}"] = read(guest.look(room, secret))
        found[f"stranger in {room}"] = peers["west"].call("watch", room=room).error.code
    if lua.IN_PLAY in secrets:
        found |= tournaments.answers(guest, read)
        found |= lua.answers({name: peers[name] for name in PLAYERS[:2]}, read)
        found["ending"] = lua.ending({name: peers[name] for name in PLAYERS[:2]}, read)
    return found


def play_on(server: Any, secrets: dict[str, str]) -> None:
    players = {name: sign_in(server, name) for name in ("north", "south")}
    north = players["north"]

    def standing() -> Any:
        standings = north.ask("get_profile", name="north").profile.standings
        return next(each for each in standings if each.game == "graze")

    before = standing()
    for room, secret in secrets.items():
        if room == lua.IN_PLAY:
            continue
        kept = north.look(room, secret)
        for seat in kept.seats:
            if not seat.bot:
                players[seat.name].ask("join", room=room, resume=True)
        last = play(players, room)
        assert last.phase == pb.PHASE_OVER
        moves = north.ask("get_game", game_id=kept.game_id).game.history.moves
        assert moves[:kept.ply] == kept.history.moves[:] and len(moves) == last.ply
        if kept.tally.seasons and kept.phase != pb.PHASE_OVER:
            assert north.look(room).tally.seasons == kept.tally.seasons + 1
    assert standing().games == before.games + 1
    if lua.IN_PLAY in secrets:
        tournaments.play_on(entrants(server))
    newcomer = sign_in(server, "newcomer")
    assert newcomer.ask("play", game="graze", room="new").entered.seated
    assert not newcomer.ask("list_games", name="newcomer").games.games


def holds_everything(server: Any, kept: dict[str, Any], secrets: dict[str, str]) -> None:
    """A server on what `fill` stored gives the `kept` answers, and plays each game to its end."""
    now = answers(server, secrets)
    assert_agrees(kept, now, LOOSE)
    for game in GAMES:
        boards = (found[f"leaderboard {game}"]["standings"] for found in (kept, now))
        assert all(old["deviation"] <= new["deviation"] <= 350 for old, new in zip(*boards))
    reader = sign_in(server, "west")
    for game in GAMES:
        recent = reader.ask("list_games", game=game).games.games
        assert recent and all(record.game == game for record in recent), game
        for record in recent:
            reader.ask("get_game", game_id=record.game_id)
    reader.close()
    muted = sign_in(server, "west")
    muted.ask("watch", room="lawn")
    assert muted.refusal("say", room="lawn", text="hello") == "muted"
    play_on(server, secrets)


def open_server(world: Any, data: Path | None = None, *flags: str, folder: Path = BIN) -> Any:
    """No rules file is given, so a Lua game goes on only from what is stored."""
    later = {} if version_of(folder) == FIRST else {"rooms.first_move_timeout": "1h"}
    return world.server(*flags, data=data, settings=PATIENT | later, folder=folder)


def new_server(world: Any, data: Path | None = None, *flags: str, folder: Path = BIN) -> Any:
    """One for `fill`."""
    if version_of(folder) != FIRST:
        (rules := world.folder / "hosted").mkdir()
        shutil.copy(lua.RULES, rules)
        flags += ("--rules", str(rules))
    return open_server(world, data, *flags, folder=folder)


@contextmanager
def engines(world: Any) -> Iterator[tuple[Any, list[str]]]:
    """An empty PostgreSQL, and the flags of a cluster of one node on it."""
    with closing(Postgres()) as postgres, closing(Nats(world.folder)) as nats:
        try:
            yield postgres, ["--postgres", postgres.uri(), "--nats", nats.url()]
        finally:
            for server in world.servers:
                if "--postgres" in server.flags and server.program.process.poll() is None:
                    server.stop()


def take_over(world: Any, postgres: Any, flags: list[str], folder: Path = BIN) -> Any:
    """A node that has recovered the rooms of the one that was killed."""
    [killed] = postgres.ask("SELECT id FROM nodes")
    server = open_server(world, None, *flags, folder=folder)
    wait_until(lambda: killed not in postgres.ask("SELECT id FROM nodes"), "the takeover")
    return server


def dump_of(postgres: Any) -> bytes:
    dump = subprocess.run([POSTGRES_BIN / "pg_dump", "--no-owner", postgres.uri()], check=True,
                          stdout=subprocess.PIPE).stdout
    return re.sub(rb"(?m)^\\(un)?restrict .*\n", b"", dump)  # Not every psql knows these.


@contextmanager
def open_dump(world: Any, dump: bytes, folder: Path = BIN) -> Iterator[Any]:
    with engines(world) as (postgres, flags):
        subprocess.run([POSTGRES_BIN / "psql", "-Xq", "-v", "ON_ERROR_STOP=1", postgres.uri()],
                       input=dump, check=True, stdout=subprocess.DEVNULL)
        yield take_over(world, postgres, flags, folder)


def write_answers(release: Release, store: str, server: Any, secrets: dict[str, str]) -> None:
    release.write_objects(f"{store}-answers.jsonl",
                          [["secrets", secrets], *answers(server, secrets).items()])


def read_answers(release: Release, store: str) -> tuple[dict[str, Any], dict[str, str]]:
    """The answers, and the rooms' secrets."""
    kept = dict(release.objects(f"{store}-answers.jsonl"))
    return kept, kept.pop("secrets")


def keep_exports(world: Any, release: Release, server: Any) -> None:
    for game in sign_in(server, "north").ask("list_games", name="north").games.games:
        done = world.run(server, None, "export", game.game_id)
        if done.returncode == 0:  # A guest cannot export the private one.
            name = f"games/{game.game}-{game.room}"
            release.write_lines(f"{name}.txt", done.stdout.splitlines())
            if game.HasField("script"):  # Only meadow-game can replay it.
                continue
            replay = world.run(server, None, "--json", "replay", release.folder / f"{name}.txt")
            release.write_lines(f"{name}.jsonl", replay.stdout.splitlines())


def keep_sqlite(world: Any, release: Release) -> None:
    """Also what a client keeps of this server: its home, its browser, and exported games."""
    site = Site(world, "--web-play")
    keep_browser(world, release, site)
    for room in ctl(site.server.data, "rooms"):
        ctl(site.server.data, "close", room["room"])
    site.server.stop()
    server = new_server(world, site.server.data)
    home = world.folder / "east"
    keys = run("meadow", "--home", home, "--server", server.address, "--name", "east", "--json",
               "keys", check=True)
    release.pack("home", home)
    release.write_lines("home-keys.jsonl", keys.stdout.splitlines())
    secrets = fill(server)
    server.kill()
    release.pack("sqlite", server.data)
    ctl(server.data, "backup", world.folder / "backup")
    release.write_compressed("backup", (world.folder / "backup").read_bytes())
    server = open_server(world, release.unpack("sqlite", world.folder / "reopened"))
    keep_exports(world, release, server)
    server.stop()
    expiring = query(server.data, "SELECT key FROM rooms WHERE expires_s > 0 AND tail = x''")
    assert not expiring, expiring
    server = open_server(world, release.unpack("sqlite", world.folder / "answering"))
    write_answers(release, "sqlite", server, secrets)


def keep_postgres(world: Any, release: Release) -> None:
    with engines(world) as (postgres, flags):
        server = new_server(world, None, *flags)
        secrets = fill(server)
        server.kill()
        dump = dump_of(postgres)
    release.write_compressed("postgres.sql", dump)
    with open_dump(world, dump) as server:
        write_answers(release, "postgres", server, secrets)
