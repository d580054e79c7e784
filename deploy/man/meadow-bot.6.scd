meadow-bot(6)

# NAME

meadow-bot - let the computer play on a Meadow server

# SYNOPSIS

@usage

# DESCRIPTION

*meadow-bot* takes a seat as any player does, and prints the room's invite and each result. It is
marked as a bot. Without *--name* it makes one up and keeps no key. Without *--games* it accepts
every rematch, and ends once it is left alone, except in a contest's *--room*, where it waits for the
next opponent. It declines draws, and tells of lost moves on standard error.

With *--program*, a program of the kind that *meadow-arena*(1) takes chooses the moves. One is
started for each game. If it crashes or answers with an illegal move, the bot forfeits that game.

# OPTIONS

@options

# EXIT STATUS

0 for success, 1 for failure and 2 for wrong usage.

# EXAMPLES

Keep a strong opponent waiting in a room:

	meadow-bot --name north --level hard play graze --room lawn

Enter a program in a tournament:

	meadow-bot --name south --program starter.py tournament spring

# SEE ALSO

*meadow*(6), *meadow-arena*(1), *meadow-load*(1)
