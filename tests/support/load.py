"""Follows a running meadow-load, which checks every move that its clients see."""
import json
import signal

from support.harness import wait_until


def summary(load, status=0):
    assert load.wait(60) == status, load.stderr()[-3000:]
    return json.loads(load.lines[-1])


def finish(load):
    """Ends a load that must have found nothing wrong. Returns its summary."""
    load.process.send_signal(signal.SIGINT)
    return summary(load)


def wait_for_moves(load):
    """Waits for a new progress line that shows play."""
    seen = len(load.stderr())
    wait_until(lambda: any("moves/s" in line and " 0 moves/s" not in line
                           for line in load.stderr()[seen:].splitlines()), "moves")
