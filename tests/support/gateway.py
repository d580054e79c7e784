"""A meadow-ssh on loopback, and the two real clients that visit it: OpenSSH and paramiko."""
import socket
import subprocess
from pathlib import Path

import paramiko

from support.harness import BIN, PATIENCE_S


class Visitors:
    """The ways in to the gateway at `address`."""

    def __init__(self, world, address):
        self.world, self.address = world, address

    @property
    def port(self):
        return int(self.address.rsplit(":", 1)[1])

    def key(self, label, kind="ed25519"):
        path = self.world.folder / f"{label}.id"
        if not path.exists():
            subprocess.run(["ssh-keygen", "-q", "-t", kind, "-N", "", "-f", path], check=True)
        return path

    def ssh(self, name, *words, keys=None, options=()):
        """OpenSSH's command line. Its key is the one labelled `name`, unless `keys` has others."""
        keys = [name] if keys is None else keys
        settings = ["IdentitiesOnly=yes", "IdentityAgent=none", "IdentityFile=none",
                    "LogLevel=ERROR", f"BatchMode={'yes' if keys else 'no'}",
                    "KexAlgorithms=curve25519-sha256", "StrictHostKeyChecking=accept-new",
                    f"UserKnownHostsFile={self.world.folder}/known_hosts"]
        return [str(word) for word in (
            "ssh", "-F", "none", "-p", self.port, *(f"-o{setting}" for setting in settings),
            *(f"-i{self.key(label)}" for label in keys), *options, f"{name}@127.0.0.1", "--",
            *words)]

    def run(self, name, *words, text="", **how):
        return subprocess.run(self.ssh(name, *words, **how), input=text, capture_output=True,
                              text=True, timeout=PATIENCE_S)

    def spawn(self, name, *words, **how):
        return self.world.spawn(self.ssh(name, *words, **how))

    def dial(self, source="127.0.0.1"):
        return socket.create_connection(("127.0.0.1", self.port), PATIENCE_S, (source, 0))

    def paramiko(self, name, keys=None):
        keys = [name] if keys is None else keys
        client = paramiko.SSHClient()
        client.set_missing_host_key_policy(paramiko.MissingHostKeyPolicy())
        client.connect("127.0.0.1", self.port, name, password=None if keys else "",
                       key_filename=[str(self.key(label)) for label in keys], sock=self.dial(),
                       allow_agent=False, look_for_keys=False, banner_timeout=PATIENCE_S)
        return client


class Gateway(Visitors):
    """Keeps its port and data across restarts."""

    def __init__(self, world, server, *flags, wrapper=(), folder=BIN, **popen):
        super().__init__(world, "127.0.0.1:0")
        self.server, self.flags, self.wrapper, self.popen = server, flags, wrapper, popen
        self.folder, self.data = folder, world.folder / f"gateway{len(world.programs)}"
        self.start()
        # The world stops it as it does a server, and so finds any leak.
        world.servers.insert(0, self)

    def start(self):
        self.program = self.world.spawn(
            [*self.wrapper, self.folder / "meadow-ssh", "--server", self.server.address,
             "--listen", self.address, "--data", self.data, *self.flags], **self.popen)
        self.address = self.program.next_line().removeprefix("listening on ")

    def stop(self):
        self.program.process.terminate()
        assert self.program.wait() == 0, self.program.stderr()

    def processes(self):
        """All its descendants, which include any orphan, since it adopts them."""
        def children(pid):
            try:
                found = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
            except OSError:
                return []
            return [each for child in found for each in (int(child), *children(child))]
        return children(self.program.process.pid)


def execute(client, command):
    """A paramiko client's exit status, output and errors from a command with no input."""
    given, output, errors = client.exec_command(command, timeout=PATIENCE_S)
    given.channel.shutdown_write()
    printed = output.read().decode(), errors.read().decode()
    return output.channel.recv_exit_status(), *printed
