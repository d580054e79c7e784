meadow-game(1)

# NAME

meadow-game - write and test a Meadow game in one Lua file

# SYNOPSIS

@usage

# DESCRIPTION

A game is a Lua file that returns its rules as a table of functions. *meadow-game* runs that file
within the same limits as the server, and needs no server itself.

*check* stops at an error, a game that stalls or does not end, a replay that differs, a bad view, or
a guess that changes what its seat sees. It prints the line of the file, and the moves that led
there. The same command always plays the same games.

*replay* takes a record from *meadow export*. It checks that the file is the one that the game was
played by and that the seed has the promised hash, then plays the moves and checks the result.

# COMMANDS

@commands

# OPTIONS

@options

# FILES

_/usr/share/meadow/games_
	Four games to play and learn from: Reversi, chess, Liar's Dice and Prizes.

# EXIT STATUS

1 for a mistake in the rules or a record, or a file that cannot be read or written. 2 for wrong
usage.

# EXAMPLES

```
meadow-game new noughts
meadow-game check noughts.lua
meadow-game count /usr/share/meadow/games/chess.lua 4
```

# SEE ALSO

*meadowd*(8), *meadow*(6)
