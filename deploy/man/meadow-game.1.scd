meadow-game(1)

# NAME

meadow-game - write and test a Meadow game in one Lua file

# SYNOPSIS

@usage

# DESCRIPTION

A game is a Lua file that returns its rules as a table of functions. *meadow-game* runs that file
within the same limits as the server.

*try* starts a *meadowd* in a temporary folder, prints its address for browsers, and runs *meadow*
against its bots. Each save of the file starts a new game. A file that does not load, and a mistake
in play, are shown in the client with their line. Quitting deletes the server. *meadowd*, *meadowctl*
and *meadow* must be beside this program or on the PATH.

*check* plays with each number of players, and with options at and between their limits. It stops at an error, a game that stalls or does not end, a replay that differs, a bad view, or
a guess that changes what its seat sees. It prints the line of the file, and the moves that led
there. It warns of a change outside the state in its first 100 moves, of picks that fit no move, and of a move
that starts with one of the client's commands. The same command always plays the same games.

*count* counts each order of the moves of seats that can act at once.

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
meadow-game try noughts.lua --bot hard
meadow-game check noughts.lua
meadow-game count /usr/share/meadow/games/chess.lua 4
```

# SEE ALSO

*meadowd*(8), *meadow*(6)
