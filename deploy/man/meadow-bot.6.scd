meadow-bot(6)

# NAME

meadow-bot - let the computer play on a Meadow server

# SYNOPSIS

@usage

# DESCRIPTION

*meadow-bot* takes a seat as any player does, and prints the room's invite and each result. It is
marked as a bot. Without *--name* it makes one up and keeps no key. Without *--games* it accepts
every rematch. It declines draws.

# OPTIONS

@options

# EXIT STATUS

0 for success, 1 for failure and 2 for wrong usage.

# EXAMPLES

Keep a strong opponent waiting in a room:

	meadow-bot --name north --level hard play graze --room lawn

# SEE ALSO

*meadow*(6), *meadow-load*(1)
