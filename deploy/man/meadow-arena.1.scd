meadow-arena(1)

# NAME

meadow-arena - play a league of programs, and rate them

# SYNOPSIS

@usage

# DESCRIPTION

*meadow-arena* starts a *meadowd* of its own, and has each pair of entrants play in both seats from
the same random start. It prints a table with Elo and 95% error bars, and each entrant's forfeits.
*meadowd* and *meadowctl* must be beside it or on the PATH.

An entrant is a program's file, a folder of them, _NAME_=_COMMAND_ for a shell, or a level: easy,
normal or hard. A file is named without its suffix, unless it takes the suffix or the path to tell
two apart. A folder's subfolders are left out. A league has 2 to 200 entrants, and at most 50,000 games.

A program is started for each game. It reads the *state* and *your_turn* lines of *meadow*(6)'s JSON,
and answers each *your_turn* with one move on a line. It forfeits for *illegal_move*, *crashed* or
*timeout*, and is then ended with all that it started.

This is not a sandbox. A program can do whatever you can, unless its command confines it.

# OPTIONS

@options

# FILES

_DIR/standings.csv_, _DIR/games.csv_
	The table, and each game's result with the cause of any forfeit.

_DIR/games_, _DIR/stderr_
	Each game's record, and the first 256 KiB of each program's stderr.

_DIR/league.txt_
	The terms and entrants, which must be the same for the league to go on.

_/usr/share/meadow/examples/starter.py_, _starter.c_
	Programs to start from, in libmeadow-dev.

# ENVIRONMENT

*TMPDIR*
	Holds the server's files while it runs. The default is _/dev/shm_.

# EXIT STATUS

0 once every game is played, 1 for failure, 2 for wrong usage and 130 after Ctrl-C.

# EXAMPLES

```
meadow-arena sboard hard bots mine='./search --depth 3' --rounds 5 --out results
meadow-arena reversi easy bots --rules /usr/share/meadow/games/reversi.lua
```

# SEE ALSO

*meadow-bot*(6), *meadow-game*(1)
