"""meadow-arena with programs that do not behave. Each run also checks that nothing is left."""
import os
import shutil

import pytest

from support.programs import HEADER, PLAYER, write_program

DAEMONS = ("[os.fork() or (os.setsid(), time.sleep(30), open('survived', 'w'), os._exit(0))"
           " for _ in range(2)]")


@pytest.mark.parametrize("turn, reason, detail", [
    ("move = 'still thinking'", "illegal_move",
     'answered "still thinking": that is not a move. Print anything else to stderr.'),
    ("move = state['last']", "illegal_move", "already holds a token"),
    ("sys.stdout.write('x' * 10**7)", "illegal_move", 'printed 4096 bytes and no move, from "xxx'),
    ("1 / 0", "crashed", "exited with status 1: ZeroDivisionError: division by zero"),
    ("sys.exit()", "crashed", "exited before the game was over"),
    ("os.abort()", "crashed", "died of signal 6"),
    ("kept = b'x' * (80 << 20); time.sleep(30)", "crashed", "used more than 64 MiB of memory"),
    ("os.execlp('sh', 'sh', '-c', 'for n in $(seq 70); do sleep 30 & done; wait', __file__)",
     "crashed", "ran more than 64 processes"),
    ("while True: pass", "timeout", "gave no move in 0.4 s, and was still computing"),
    (DAEMONS + "; time.sleep(30)", "timeout", "gave no move in 0.4 s"),
], ids=["chatter", "taken", "flood", "raise", "exit", "abort", "memory", "forks", "loop",
        "daemons"])
def test_it_forfeits_with_its_cause_and_is_still_in_the_table(arena, turn, reason, detail):
    write_program(arena.bots, "bad", turn)
    limits = ["--move-time", 0.2, "--start-time", 0.2] if reason == "timeout" else []
    places = arena.places("graze", "easy", arena.bots, *limits,
                          "--memory", 64 if "MiB" in detail else 1024)
    assert not (arena.world.folder / "survived").exists()
    bad = places["bad"]
    assert (bad["rank"], bad["games"], bad["forfeits"], bad["points"]) == (2, 2, 2, 0)
    assert 1000 < bad["elo"] < 1500 and places["easy"]["forfeits"] == 0
    for game in arena.table("games.csv"):
        assert game["reason"] == reason and detail in game["forfeit"]
        assert f"reason: {reason}\n" in arena.records()[game["game_id"]]
        assert f"bad forfeits, {reason}: {game['forfeit']}" in arena.last.stderr()


def test_one_that_cannot_start_is_told_why(arena):
    arena.bots.mkdir()
    shutil.copyfile(shutil.which("true"), arena.bots / "unmarked")
    (arena.bots / "foreign").write_text("#!/no/ruby\r\n")
    (arena.bots / "source.c").write_text("int main;\n")
    printed = "\n".join(arena.run("graze", "easy", *arena.bots.iterdir(), "typo=./serach").lines)
    for name, cause in [("unmarked", "it needs chmod +x"), ("foreign", "/no/ruby: No such file"),
                        ("source", "it has no #! line"), ("typo", "./serach: not found")]:
        assert cause in printed.split(f"\n{name}: crashed in ")[1].splitlines()[1]


@pytest.mark.parametrize("name, text", [
    ("marked.py", HEADER + PLAYER.format(start="", turn="move += '\\r\\n'")),
    ("homebrew.py", "#!/opt/homebrew/bin/python3\n" + PLAYER.format(start="", turn="")),
    ("newer.py", "#!/usr/bin/env python3.99\n" + PLAYER.format(start="", turn="")),
    ("bare.py", PLAYER.format(start="", turn="")),
    ("shell.sh", '#!/usr/bin/env sh\nwhile read -r line; do\n  case $line in *your_turn*)\n'
                 '    echo "$line" | cut -d\\" -f10;;\n  esac\ndone\n'),
], ids=["marked", "homebrew", "newer", "bare", "shell"])
def test_a_script_plays_with_crlf_a_bom_and_no_permission(arena, name, text):
    arena.bots.mkdir()
    (arena.bots / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    places = arena.places("graze", "easy", arena.bots)
    assert [place["forfeits"] for place in places.values()] == [0, 0]


def test_start_time_is_for_the_first_move_alone(arena):
    write_program(arena.bots, "slow", "time.sleep(1.2)")
    arena.places("sboard", "easy", arena.bots, "--move-time", 0.3, "--random-moves", 0)
    assert [game["forfeit"] for game in arena.table("games.csv")] == ["gave no move in 0.3 s"] * 2
    assert [record.count(". slow ") for record in arena.records().values()] == [1, 1]


def test_a_flood_of_stderr_is_cut_and_costs_nothing(arena):
    write_program(arena.bots, "loud", "sys.stderr.write('x' * 10**6)")
    assert arena.places("graze", "easy", arena.bots)["loud"]["forfeits"] == 0
    sizes = [path.stat().st_size >> 10 for path in arena.out.glob("stderr/*")]
    assert sizes == [256, 256]


def test_no_one_is_charged_for_a_neighbour_that_takes_the_core(arena):
    """Fifteen spinners that slip out of the pause make 0.1 s of work take 1.6 s."""
    pin = f"os.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])"
    spin = "exec('while time.process_time() < 2: pass')"
    write_program(arena.bots, "hog", "move = move if state['ply'] < 4 else 'enough'",
                  f"{pin}; [os.fork() or (os.setsid(), {spin}, os._exit(0)) for _ in range(15)]")
    write_program(arena.bots, "worker", "exec('until = time.process_time() + 0.1\\n"
                                        "while time.process_time() < until: pass')", pin)
    places = arena.places("sboard", arena.bots, "--move-time", 1, "--random-moves", 0)
    assert places["worker"]["forfeits"] == 0
    assert [record.count(". worker ") for record in arena.records().values()] == [2, 3]
