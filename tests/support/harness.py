"""Starts the real programs on loopback, in scratch directories, and reads what they print."""
import contextlib
import json
import os
import queue
import signal
import subprocess
import threading
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OPTIMISED_BIN = ROOT / "build" / "bin"
BIN = Path(os.environ.get("MEADOW_BIN", OPTIMISED_BIN))
PATIENCE_S = 30


def wait_until(condition, what, timeout=PATIENCE_S, every_s=0.02):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(every_s)
    return result


class Program:
    """A running program whose stdout is read line by line, and whose stderr goes to a file."""

    def __init__(self, command, log, **popen):
        self.log = log
        with open(log, "ab") as stderr:
            self.process = subprocess.Popen(
                [str(word) for word in command], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                stderr=stderr, **popen)
        self.lines = []
        self._unread = queue.Queue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        for raw in self.process.stdout:
            self.lines.append(raw.decode().rstrip("\n"))
            self._unread.put(self.lines[-1])
        self._unread.put(None)

    def stderr(self):
        return self.log.read_text(errors="replace")

    def send(self, line):
        self.process.stdin.write(line.encode() + b"\n")
        self.process.stdin.flush()

    def next_line(self, matches=lambda line: True, timeout=PATIENCE_S):
        deadline = time.monotonic() + timeout
        while True:
            try:
                line = self._unread.get(timeout=max(0, deadline - time.monotonic()))
            except queue.Empty:
                line = None
            assert line is not None, f"no such line after {self.lines[-12:]}\n{self.stderr()}"
            if matches(line):
                return line

    def expect(self, kind, timeout=PATIENCE_S, **fields):
        """The next JSON line of this type whose fields are equal, or pass a given predicate."""
        def matches(line):
            found = json.loads(line)
            return found["type"] == kind and all(
                want(found.get(key)) if callable(want) else found.get(key) == want
                for key, want in fields.items())
        return json.loads(self.next_line(matches, timeout))

    def wait(self, timeout=PATIENCE_S):
        status = self.process.wait(timeout)
        self._reader.join(timeout)
        return status

    def finish(self):
        """Ends the input, and returns the exit status."""
        self.process.stdin.close()
        return self.wait()

    def kill(self):
        self.process.kill()
        self.wait()
        self.process.stdout.close()
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.close()


class Server:
    """A meadowd that keeps its port and data across restarts."""

    def __init__(self, world, data, flags, wrapper=(), folder=BIN, host="127.0.0.1", **popen):
        self.world, self.data, self.flags = world, data, flags
        self.wrapper, self.folder, self.popen = wrapper, folder, popen
        self.address = f"{host}:0"
        self.start()

    def launch(self):
        """Starts it without waiting until it is ready."""
        self.program = self.world.spawn(
            [*self.wrapper, self.folder / "meadowd", "--data", self.data, "--listen", self.address,
             *self.flags], **self.popen)
        self.pid = self.program.process.pid

    def start(self):
        self.launch()
        self.address = self.program.next_line().removeprefix("listening on ")
        self.port = int(self.address.rsplit(":", 1)[1])

    def stop(self):
        """A sanitizer's finding, a leak included, makes the exit status non-zero."""
        self.program.process.send_signal(signal.SIGTERM)
        assert self.program.wait() == 0, self.program.stderr()

    def kill(self):
        self.program.kill()

    def crash_and_restart(self):
        self.kill()
        self.start()

    def memory_kib(self, field="RssAnon"):
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.split(f"{field}:")[1].split()[0])

    def reads_and_writes(self):
        """How many system calls of these kinds it has made: a measure of how far it has got."""
        lines = Path(f"/proc/{self.pid}/io").read_text().splitlines()
        return sum(int(line.split()[1]) for line in lines if line.startswith("sysc"))

    def descriptors(self):
        return len(os.listdir(f"/proc/{self.pid}/fd"))


class World:
    """Everything that one test starts."""

    def __init__(self, folder):
        self.folder = folder
        self.home = folder / "home"
        self.programs, self.servers = [], []

    def spawn(self, command, **popen):
        self.programs.append(Program(command, self.folder / f"{len(self.programs)}.log", **popen))
        return self.programs[-1]

    def server(self, *flags, settings=None, data=None, **options):
        for key, value in (settings or {}).items():
            flags += ("--set", f"{key}={value}")
        data = data or self.folder / f"data{len(self.servers)}"
        self.servers.append(Server(self, data, flags, **options))
        return self.servers[-1]

    def command(self, server, name, *words, program="meadow", folder=None):
        return [str(word) for word in (
            (folder or BIN) / program, "--server", server.address, "--home", self.home,
            *(("--name", name) if name else ()), *words)]

    def client(self, server, name, *words, **which):
        return self.spawn(self.command(server, name, *words, **which))

    def load(self, server, *words, folder=None):
        """A meadow-load whose clients are all seated. It plays until it gets SIGINT."""
        load = self.spawn([(folder or server.folder) / "meadow-load", "--server", server.address,
                           "--json", "--seconds", 86400, *words])
        wait_until(lambda: "running" in load.stderr() or load.process.poll(), "the load to start")
        assert load.process.poll() is None, load.stderr()
        return load

    def run(self, server, name, *words, text="", **which):
        return subprocess.run(self.command(server, name, *words, **which), input=text,
                              capture_output=True, text=True, timeout=PATIENCE_S)

    def close(self):
        try:
            for server in self.servers:
                if server.program.process.poll() is None:
                    server.stop()
        finally:
            for program in self.programs:
                program.kill()
        for program in self.programs:
            report = program.stderr()
            assert "Sanitizer" not in report and "runtime error" not in report, report
