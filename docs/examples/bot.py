#!/usr/bin/env python3
"""Plays one game with random legal moves. Usage: bot.py [OPTION]... play GAME | join ROOM"""
import json
import random
import subprocess
import sys

if len(sys.argv) < 3:
    sys.exit(__doc__)
# A later --name wins.
command = ["meadow", "--json", "--as-bot", "--name", "pybot", "--games", "1", *sys.argv[1:]]
with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                      encoding="utf-8") as client:
    assert client.stdout
    for line in client.stdout:
        event = json.loads(line)
        if event["type"] == "your_turn":
            print("move", random.choice(event["legal"]), file=client.stdin, flush=True)
        elif event["type"] == "state" and event["result"]:
            print(event["result"]["winner"] or "no one", "won:", event["result"]["reason"])
        elif event["type"] == "error" and event["line"]:
            print(event["message"], file=sys.stderr)
sys.exit(client.returncode)
