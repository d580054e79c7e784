"""Starts programs, waits for what they say, and reads what they have cost."""
import ctypes
import json
import os
import queue
import re
import subprocess
import threading
import time
from collections import deque
from pathlib import Path
from typing import Any, Sequence

PATIENCE_S = 120


class Failure(Exception):
    """A trial that gave no figure worth keeping."""


class Program:
    """A running program, with stdout and stderr read as one stream of lines."""

    def __init__(self, command: Sequence[object]) -> None:
        self.name = Path(str(command[0])).name
        self.process = subprocess.Popen(
            [str(word) for word in command], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT, text=True, errors="replace",
            env={**os.environ, "NODE_ENV": "production"})
        self._unread: queue.Queue[str | None] = queue.Queue()
        self._recent: deque[str] = deque(maxlen=8)
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        assert self.process.stdout
        for line in self.process.stdout:
            self._recent.append(line.rstrip()[:300])
            self._unread.put(line.rstrip())
        self._unread.put(None)

    def failure(self, what: str) -> Failure:
        return Failure("\n    ".join([f"{self.name} {what}. Its last lines:", *self._recent]))

    def expect(self, start: str, timeout_s: float = PATIENCE_S) -> str:
        """The next line that begins with `start`."""
        deadline = time.monotonic() + timeout_s
        while True:
            try:
                line = self._unread.get(timeout=max(0, deadline - time.monotonic()))
            except queue.Empty:
                line = None
            if line is None:
                raise self.failure(f"never printed '{start}'")
            if line.startswith(start):
                return line

    def summary(self, timeout_s: float = PATIENCE_S) -> dict[str, Any]:
        """A driver's last word. A run in which it saw an error does not count."""
        summary: dict[str, Any] = json.loads(self.expect("{", timeout_s))
        if summary.get("errors"):
            raise self.failure("reported errors")
        return summary

    def send(self, line: str) -> None:
        assert self.process.stdin
        self.process.stdin.write(line + "\n")
        self.process.stdin.flush()

    def signal(self, number: int) -> None:
        self.process.send_signal(number)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


class Server(Program):
    def __init__(self, command: Sequence[object]) -> None:
        began = time.monotonic()
        super().__init__(command)
        try:
            self.address = self.expect("listening on ").split()[-1]
        except BaseException:
            self.kill()
            raise
        self.start_ms = (time.monotonic() - began) * 1000
        self._clock = ctypes.c_int()
        if ctypes.CDLL(None).clock_getcpuclockid(self.process.pid, ctypes.byref(self._clock)):
            raise self.failure("has no CPU clock")
        self._resting_files = self._open_files()

    def cpu_us(self) -> float:
        """User and system time over all threads, as the scheduler counts it, in nanoseconds."""
        return time.clock_gettime_ns(self._clock.value) / 1000

    def rss_kib(self) -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        found = re.search(r"VmRSS:\s+(\d+)", status)
        if not found:
            raise self.failure("has exited")
        return int(found[1])

    def _open_files(self) -> int:
        return len(os.listdir(f"/proc/{self.process.pid}/fd"))

    def await_connections(self, count: int) -> None:
        """For the relay, which has no way to say that it has accepted them."""
        deadline = time.monotonic() + PATIENCE_S
        while self._open_files() < self._resting_files + count:
            if time.monotonic() > deadline:
                raise self.failure(f"did not accept {count} connections")
            time.sleep(0.02)
