"""Real PostgreSQL and NATS servers in scratch directories, and wires to them that can be cut."""
import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
from pathlib import Path

from support.harness import wait_until

POSTGRES_BIN = Path("/usr/lib/postgresql/15/bin")
PASSWORD = "swordfish-9d41"


_reservations = []


def free_port():
    """Stays this process's, before a server takes it and across a restart. A socket that is bound
    but not listening keeps the kernel from handing the port out, yet lets a server listen there."""
    _reservations.append(holder := socket.socket())
    holder.bind(("127.0.0.1", 0))
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    return holder.getsockname()[1]


def accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Postgres:
    """With a `primary`, it is an asynchronous standby, which follows through `self.wire`."""

    def __init__(self, primary=None):
        self.folder = Path(tempfile.mkdtemp(prefix="meadow-postgres-"))
        self.port = free_port()
        # PostgreSQL refuses to run as root.
        self.user = {"user": "nobody", "cwd": "/"} if os.geteuid() == 0 else {}
        (self.folder / "password").write_text(PASSWORD)
        self.give(self.folder)
        if primary:
            self.wire = Wire(primary.port)
            make = [POSTGRES_BIN / "pg_basebackup", "-Rc", "fast",
                    "-d", primary.uri(self.wire.port)]
        else:
            make = [POSTGRES_BIN / "initdb", "--no-locale", "-U", "meadow", "-A", "scram-sha-256",
                    "--pwfile", self.folder / "password"]
        subprocess.run([*make, "--no-sync", "-D", self.folder / "data"], check=True,
                       stdout=subprocess.DEVNULL, **self.user)
        self.start()

    def give(self, path):
        if self.user:
            shutil.chown(path, "nobody")

    def uri(self, port=None, password=PASSWORD):
        return f"postgresql://meadow:{password}@127.0.0.1:{port or self.port}/postgres"

    def start(self):
        with open(self.folder / "log", "ab") as log:
            self.process = subprocess.Popen(
                [POSTGRES_BIN / "postgres", "-D", self.folder / "data", "-h", "127.0.0.1", "-p",
                 str(self.port), "-k", ""], stderr=log, **self.user)
        ask = [POSTGRES_BIN / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(self.port)]
        wait_until(lambda: subprocess.run(ask).returncode == 0, "PostgreSQL", timeout=60)

    def crash(self):
        """Stops with no checkpoint, so that the next start must recover."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def ask(self, query):
        answer = subprocess.run([POSTGRES_BIN / "psql", "-XAtc", query, self.uri()], check=True,
                                capture_output=True, text=True)
        return answer.stdout.split()

    def set(self, name, value):
        self.ask(f"ALTER SYSTEM SET {name} = '{value}'")
        self.ask("SELECT pg_reload_conf()")
        wait_until(lambda: self.ask(f"SHOW {name}") == [str(value)], f"{name} to be set")

    def close(self):
        self.crash()
        shutil.rmtree(self.folder)


class Nats:
    def __init__(self, folder, *options, login=("--user", "meadow", "--pass", PASSWORD)):
        self.folder, self.options, self.login = folder, options, login
        self.port, self.monitor_port = free_port(), free_port()
        self.start()

    def url(self, port=None, password=PASSWORD):
        return f"nats://meadow:{password}@127.0.0.1:{port or self.port}"

    def start(self):
        program = shutil.which("nats-server", path=os.environ["PATH"] + ":/usr/sbin")
        self.process = subprocess.Popen(
            [program, "-a", "127.0.0.1", "-p", str(self.port), "-m", str(self.monitor_port),
             *self.login, "-l", self.folder / "nats.log", *self.options])
        wait_until(lambda: accepts(self.port), "NATS")

    def crash(self):
        self.process.kill()
        self.process.wait()

    close = crash


class Wire:
    """Carries TCP to a local port. While it is cut, nothing passes and nothing is closed."""

    def __init__(self, target):
        self.target = target
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.whole = threading.Event()
        self.whole.set()
        self.swallow()
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        self.whole.clear()

    def mend(self):
        self.whole.set()

    def swallow(self, *patterns, then_cut=False):
        """Once each pattern has matched in turn, drops the link in place of the last match, either
        way. Returns an Event."""
        self.trap = (list(patterns), then_cut, threading.Event())
        return self.trap[2]

    def _springs(self, data):
        patterns, then_cut, sprung = self.trap
        if not patterns or not re.search(patterns[0], data, re.DOTALL):
            return False
        del patterns[0]
        if patterns:
            return False
        if then_cut:
            self.cut()
        sprung.set()
        return True

    def _accept(self):
        while True:
            try:
                near = self.listener.accept()[0]
            except OSError:
                return
            threading.Thread(target=self._join, args=(near,), daemon=True).start()

    def _join(self, near):
        self.whole.wait()
        with near, socket.socket() as far:
            if far.connect_ex(("127.0.0.1", self.target)) == 0:
                back = threading.Thread(target=self._pump, args=(far, near), daemon=True)
                back.start()
                self._pump(near, far)
                back.join()

    def _pump(self, source, sink):
        try:
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while (data := source.recv(65536)) and not self._springs(data):
                self.whole.wait()
                sink.sendall(data)
        except OSError:
            pass
        self.whole.wait()
        for end in (source, sink):
            try:
                end.shutdown(socket.SHUT_RDWR)
            except OSError:
                pass

    def close(self):
        self.mend()
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()
