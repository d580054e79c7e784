"""Drives the real client as a script would: by its command line, and by lines of --json."""
import json
import subprocess

from support.harness import BIN, PATIENCE_S


def meadow(*words, **options):
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, **options}
    return subprocess.run([str(word) for word in (BIN / "meadow", *words)], stderr=subprocess.PIPE,
                          text=True, timeout=PATIENCE_S, **options)


def objects(text, *kinds):
    return [line for line in map(json.loads, text.splitlines()) if line["type"] in kinds]


def lobby(world, server, name):
    client = world.client(server, name, "--json")
    client.expect("connection", status="online", name=name)
    return client


def ask(client, line):
    """Sends a line, and returns everything up to and including its answer."""
    client.send(line)
    lines = [json.loads(client.next_line())]
    while lines[-1].get("line") != line:
        lines.append(json.loads(client.next_line()))
    return lines


def do(client, line, kind=None):
    lines = ask(client, line)
    assert lines[-1]["type"] == "ok", lines[-1]
    return [found for found in lines if found["type"] == kind]
