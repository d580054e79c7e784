"""The benchmark's verdicts, from saved results. Nothing is measured here."""
import json
import subprocess

from support.harness import ROOT


def verdicts(folder, row, rounds, failures=(), **settings):
    saved = folder / "saved.json"
    saved.write_text(json.dumps({row: {"rounds": rounds, "failures": failures, **settings}}))
    done = subprocess.run([ROOT / "tests/bench/run", "--from", saved, "--out", folder],
                          capture_output=True, text=True)
    assert done.returncode == bool(failures), done.stderr
    return [[cell.strip() for cell in line.split("|")[3:-1]]
            for line in done.stdout.splitlines() if line.startswith(f"| `{row}`")]


def test_a_ratio_is_of_medians_and_shows_each_rounds_spread(tmp_path):
    rounds = [{"meadow.move_us": us, "relay.move_us": 10, "colyseus.move_us": 20,
               "websocket.move_us": 1.1 * us} for us in (12, 30, 13)]
    assert verdicts(tmp_path, "move", rounds) == [["1.3x (1.2-3)", "1.4x", "met"],
                                                  ["0.65x (0.6-1.5)", "0.6x", "missed"],
                                                  ["", "0.15x", "not measured"],
                                                  ["1.1x", "1.15x", "met"],
                                                  ["0.715x (0.66-1.65)", "0.55x", "missed"]]


def crowd_round(meadow_ms):
    return {"meadow.players_ms": meadow_ms, "meadow.timed": 500,
            "relay.players_ms": [[100, 500]], "relay.timed": 500}


def test_percentiles_pool_the_rounds_and_need_a_thousand_moves(tmp_path):
    calm, stalled = crowd_round([[1, 500]]), crowd_round([[1, 480], [50, 20]])
    assert verdicts(tmp_path, "crowd", [calm, stalled, calm]) == [
        ["0.5x (0.01-0.5)", "0.2x", "missed"]]
    assert verdicts(tmp_path, "crowd", [calm]) == [["0.01x", "0.2x", "met, on too few moves"]]


def test_a_failed_trial_marks_its_row(tmp_path):
    assert verdicts(tmp_path, "memory", [{"meadow.connection_kib": 1}, {}], ["lost"]) == [
        ["1 KiB", "2 KiB", "met, but a trial failed"],
        ["", "4 KiB", "not measured, but a trial failed"]]


def test_a_comparison_divides_todays_figure_by_the_other_builds(tmp_path):
    rounds = [{"meadow.move_us": us, "baseline.move_us": 10} for us in (9, 12, 8)]
    assert verdicts(tmp_path, "move", rounds, against="abc1234") == [
        ["9 (8-12)", "10", "0.9x (0.8-1.2)"]]
