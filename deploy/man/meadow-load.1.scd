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
