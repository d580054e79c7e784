"""What meadowctl and the log say to a person."""
import os
import re

from support.harness import BIN, ROOT
from support.operating import ctl, ctl_failure, run
from support.peer import Peer

TIME = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ"


def test_each_command_says_what_it_did(world, server):
    north = Peer(server.port, "north")
    north.ask("play", game="graze", room="lawn")
    config = world.folder / "meadowd.ini"
    config.write_text(f"[server]\ndata = {server.data}\n")
    for words, says in (
            ("status", r"state +serving\n.*"),
            ("mute north --for 1h30m", f"Muted north until {TIME}."),
            ("ban 192.0.2.9/24", "Banned 192.0.2.0/24 until lifted. Connections closed: 0."),
            ("bans", r"kind +target +until +reason\n.*192.0.2.0/24 +forever +-.*"),
            ("unmute north", "Lifted the mute on north."),
            ("unban 192.0.2.0/24", "Lifted the ban on 192.0.2.0/24."),
            ("close lawn", "Closed the room lawn."),
            ("announce back at noon", "Done."),
            ("kick north", "Kicked north. Connections closed: 1."),
            ("rekey north", rf"Revoked .* {TIME}.*\n  meadow --name north --link-code \w{{16}}"),
            ("signup-code", r"\w{16}"),
            ("erase north", "Erased north.*"),
            ("reload", "Reloaded .*"),
            ("drain", "The server has saved everything and stopped."),
            ("backup copy", "Backed up and verified copy, with the server's key [0-9a-f]{32}."),
            ("check", "Finished games: 0. Rooms: 0. Damaged: 0.")):
        done = run("meadowctl", "--config", config, *words.split(), cwd=world.folder)
        assert done.returncode == 0 and re.fullmatch(says + "\n", done.stdout, re.S), done
    assert server.program.wait() == 0


def test_the_manual_lists_the_keys_that_json_has(server):
    north = Peer(server.port, "north")
    north.ask("play", game="graze", room="lawn")
    ctl(server.data, "mute", "north")
    manual = (ROOT / "deploy/man/meadowctl.8.scd").read_text().replace("\\_", "_")
    for command in ("status", "who", "rooms", "bans", "check"):
        [row] = re.findall(rf"^\*{command}\*\n\t(.*)", manual, re.M)
        assert row.split(", ") == list(ctl(server.data, command)[0])


def test_a_backup_needs_the_servers_key_and_somewhere_to_go(world, server):
    server.stop()
    key, file = server.data / "server.key", world.folder / "backup"
    assert "cannot write" in ctl_failure(server.data, "backup", world.folder / "none" / "backup")
    key.write_text("cut short")
    assert "server.key is damaged" in ctl_failure(server.data, "backup", file)
    key.unlink()
    assert "server.key: No such file" in ctl_failure(server.data, "backup", file)
    assert not key.exists() and not file.exists()


def test_lines_for_the_journal_carry_a_priority_and_no_time(world):
    log = world.folder / "0.log"
    log.touch()
    stream = f"{log.stat().st_dev}:{log.stat().st_ino}"
    server = world.spawn([BIN / "meadowd", "--data", log], env=dict(os.environ,
                                                                    JOURNAL_STREAM=stream))
    assert server.wait() == 1
    assert server.stderr().startswith("<3>error: cannot write to the data directory")
