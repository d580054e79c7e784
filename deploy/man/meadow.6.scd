meadow(6)

# NAME

meadow - play and watch turn-based games on a Meadow server

# SYNOPSIS

@usage

# DESCRIPTION

On a terminal, *meadow* fills the screen and is played with the arrows, the mouse or typing. With no
command it opens the lobby. Elsewhere it reads and prints lines, as text or as JSON.

In a room, a typed line is a move or a word such as *resign*, *abort*, *draw*, *rematch*, *say* TEXT,
*leave* or *quit*. *help* lists them all. Quitting keeps your seat. *accept* and *decline* answer a
challenge, or else the offer of a draw or a rematch.

A server may add games of its own, which *meadow rules* lists with their options. In those, pick
the lit items and the buttons until they make one move, or type it. *move* TEXT makes a move that is
also one of the client's words. With *--confirm*, or after *confirm on*, a move is sent only when you
pick it again or type *confirm*.

*--clock 5+3* gives each player five minutes, and three seconds more for each move. A time may name
its unit, as in *--clock 30s+0* or *--move-time 2m*.

A player is a key, made on first use. The first key to claim a name on a server owns that name. The
name and the server default to the last ones used, then to your login name and 127.0.0.1:7337. An
invite, or a room's web link, works wherever ROOM does, and brings its own server. Typing *invite*
shows both, and the link as a QR code.

*tournament join* enters you, takes you to each game as it starts, and shows the standings in between.
Without the full screen it exits when the tournament ends. Quitting leaves you entered, and
*tournament leave* withdraws. NAME may be a tournament's invite or link, one of which a private
tournament needs. It is casual unless *--rated*, and with no time limit each move has a minute.

# COMMANDS

@commands

# OPTIONS

@options

# ENVIRONMENT

*NO\_COLOR*
	If set, the full-screen client uses no colour.

*XDG\_DATA\_HOME*
	Holds the home directory, _meadow_. The default is _~/.local/share_.

# FILES

These are in the home directory.

_keys/NAME.key_
	The secret key of a name. Without it or a linked device, the name is lost.

_known\_servers_
	The pinned key of each server. A changed key stops the client until you *forget* the old one.

_last_
	The name and the server last used.

_seen_
	How far your unfinished games had got, so that the client notices if a server loses moves.

# EXIT STATUS

0 for success, 1 for failure and 2 for wrong usage.

# EXAMPLES

Play the server's bot:

	meadow play graze --bot easy

Make a room, and print the invite for a friend:

	meadow play sboard --room lawn --private

Play Liar's Dice against three bots, with three dice each:

	meadow play liars --players 4 --option dice=3 --bot normal

Run a tournament, starting it once everyone has run *meadow tournament join cup*:

	meadow tournament create cup sboard --format swiss --clock 3+2

	meadow tournament start cup

Be told when it is your move in any game:

	meadow wait && notify-send "Your move"

# SEE ALSO

*meadow-bot*(6), *meadowd*(8)
