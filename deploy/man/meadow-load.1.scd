meadow-load(1)

# NAME

meadow-load - load a Meadow server, and check every move that it delivers

# SYNOPSIS

@usage

# DESCRIPTION

*meadow-load* plays random legal moves with many clients, checks what each one sees against the true
game, and times each move until the opponent has it. It prints *running* to standard error once
every client is seated, and measures from then on.

For a Lua game it seats *--players* in each room. It cannot check those moves against the rules, but
still checks that none is lost, repeated or changed.

Its accounts and games stay in the server's store, so aim it at a server of your own that has a
scratch data directory and trusts this address.

# OPTIONS

@options

# METHOD

Each player has a connection of its own. A game that runs out of time is counted, and followed by another.

Latency runs from when a move was due until the opponent has it. Flat out, a move is due as soon as it
can be made. With *--rate*, moves fall due at random times whether or not the server keeps up, and each
goes to the room that has waited longest. Percentiles are rounded up, by at most 2%. *--stagger* first
plays each room 0 to 99 moves in.

A move is true once any client has seen it or had it acknowledged, and each client must agree with the
true moves and the rules. A run rides out restarts, and at the end waits up to 30 seconds for all
clients to catch up.

To keep spectators from slowing the players, run one process with *--role players* and another with
*--role spectators*. Give both the same *--seed*, game, rooms, spectators and *--timings*.

# JSON

*connections*, *seat\_ms*
	The clients seated, and how long that took.

*moves*, *moves\_per\_s*, *games*, *seconds*
	Players' moves and finished games while measuring.

*timeouts*
	Those of the games that ended on time.

*p50\_ms*, *p90\_ms*, *p99\_ms*, *p999\_ms*, *max\_ms*, *samples*
	Latency to the opponent, or null with no samples. With *spectator\_* in front, latency to spectators.

*histogram*, *spectator\_histogram*
	The same, as pairs of an upper bound in milliseconds and a count.

*deliveries*
	Moves that spectators received.

*untimed*
	Moves whose due time was unknown, for lack of *--timings* or because they came over 1,024 moves late.

*behind\_ms*
	How overdue the next move was at the end. If it is large, *--rate* was not held.

*outages*, *outage\_ms*, *reseat\_ms*
	How often connections broke unasked. For the last outage, the time until all were seated again,
	from the break and from the server's return.

*reconnects*, *refusals*
	Connections lost, *--churn* included, and clients turned away.

*resyncs*
	States that skipped a client forward.

*errors*
	Failed checks and refused requests.

# EXIT STATUS

1 if a move was lost, repeated or out of order, or if a limit refused a client. 2 for wrong usage.

# EXAMPLES

```
meadowd --data "$(mktemp -d)" --listen 127.0.0.1:7400 \\
    --trust 127.0.0.1 &
meadow-load --server 127.0.0.1:7400 --game mix --rooms 100
```

# SEE ALSO

*meadowd*(8), *meadow-bot*(6)
