meadow(6)

# NAME

meadow - play and watch turn-based games on a Meadow server

# SYNOPSIS

@usage

# DESCRIPTION

On a terminal, *meadow* fills the screen and is played with the arrows, the mouse or typing. With no
command it opens the lobby. Elsewhere it reads and prints lines, as text or as JSON.

In a room, a typed line is a move, a command with its options, or a word such as *resign*, *abort*,
*draw*, *rematch*, *say* TEXT, *leave* or *quit*. *help* lists them all. Quitting keeps your seat.
A slash or *meadow* at the start is ignored, so a command line can be pasted, and quotes keep a
value with spaces together. Typed or on the command line, the case of commands and options does not
count, nor do blanks and quotes around a value. A path may use ~ and variables such as $HOME.

*accept* and *decline* answer the newest challenge, or else the offer of a draw or a rematch. Add a
name, *draw* or *rematch* to choose. Just after a challenge is withdrawn, the bare word is refused
once, so that it cannot fall on an offer.

Lists come in pages. Type *more*, or give *--cursor* or *--all*. *meadow rooms* alone prints every page.

A server may add games of its own, which *meadow rules* lists with their options. In those, pick
the lit items and the buttons until they make one move, or type it. *move* TEXT makes a move that is
also one of the client's words. With *--confirm*, or after *confirm on*, a move is sent only when you
pick it again or type *confirm*.

*--clock 5+3* gives each player five minutes, and three seconds more for each move. A time may be
written in other ways, as in *--clock 30s+0*, *1m30s+500ms* or *5:00+0:02*, and *--move-time 0.5* or *2m*.
A clock cannot start at zero. A room that exists already keeps its own limits, with a warning.

A player is a key, made on first use. The first key to claim a name on a server owns that name. The
name and the server default to the last ones used, then to your login name and 127.0.0.1:7337. An
invite, or a room's web link, works wherever ROOM does, and brings its own server. Typing *invite*
shows both, and the link as a QR code. A typed invite to another server moves the client there once
it is admitted, and you keep your seats. If it fails, you stay where you were. Until you have a key
or give *--name*, *watch* and the look-ups connect as a guest.

*tournament join* enters you, takes you to each game as it starts, and shows the standings in between.
Without the full screen it exits when the tournament ends. Quitting leaves you entered, and
*tournament leave* drops out. NAME may be a tournament's invite or link, one of which a private
tournament needs. It is casual unless *--rated*, and with no time limit each move has a minute.

# COMMANDS

@commands

# OPTIONS

@options

# KEYS

*Arrows*, *Tab*
	Move over cells, rows and buttons, and between groups of them. In a replay, Left and Right
	step, and Home and End jump.

*Enter*, *space*, a click
	Picks one. Resigning, aborting, blocking and revoking need a second Enter.

Any text
	Starts a line, which Ctrl-A, E, K, U and W edit.

*?*
	Shows the rules in a room, and help in the lobby.

*Esc*
	Clears the line, closes a page, or goes to the lobby unless you are playing.

*PgUp*, *PgDn*
	Scroll a page or the chat.

*Ctrl-L*, *Ctrl-Z*, *Ctrl-C*
	Redraw, suspend and quit.

The full screen needs 52 columns and 19 rows. It shows only ASCII unless the locale's name says
UTF-8, but what you type is sent whole either way. Most terminals select text while Shift is held.

# SCRIPTS

Lines of input are UTF-8, at most 2,046 bytes, and end in LF, CRLF or CR. With *--plain*, a piped
move waits for your turn, or is refused when the game ends, and refusals go to standard error. With
*--json*, each line is sent once the one before is answered.

The client exits at the end of input, once every line is answered. That keeps your seat, and leaves
you entered in a tournament. With *--games*, it first lets a planted garden bloom. *watch* ignores
its input and ends with the game, unless *--follow*. *replay* with no input prints every position.

The manual's page on bots describes the JSON lines of play. Commands answer with these types and keys:

*room*, for rooms, games and wait
	room, game, players, phase, turn, ply, open\_seats, spectators, clock, rated

*online*, for who
	name, bot

*profile*, before its standings
	name, bot, online, joined\_unix

*standing*, for profile and leaderboard
	name, bot, game, rating, deviation, games, wins, draws, tally, and on a leaderboard rank

*game*, for history
	game\_id, game, room, players, scores, result, clock, rated, rating\_changes, ended\_unix

*place*, after the *tournament* line of tournament show
	rank, name, points, games, wins, draws, forfeits, byes, tiebreak

*act*, after the places and between games
	message, done\_unix, and kind, which is removed, corrected, cancelled or stopped

*pairing*, for tournament games
	number, round, first, second, outcome, reason, corrected, game\_id, room

*key*, for keys
	fingerprint, added\_unix, current

*more*, after a page that is not the last
	next, for *--cursor*

*replay*, for each position
	game, game\_id, ply, plies, board, last, players, scores, result, and threw\_away, which is
	win, draw or null

*record*, *rules*, *help*
	text. A record adds game\_id, and rules adds game and games.

*invite*
	invite, and link and ssh where the server has them

*link\_code*
	code, valid\_s, and link where browsers can play

*blocked*, *muted*, *forgotten*, *removed*, *revoked*, *lobby*
	These confirm a command. The first has names, the second name and muted, and the third server.

# ENVIRONMENT

*NO\_COLOR*
	If set, the full-screen client uses no colour.

*XDG\_DATA\_HOME*
	Holds the home directory, _meadow_. The default is _~/.local/share_.

# FILES

These are in the home directory.

_keys/NAME.key_
	The secret key of a name, in hex. Without it or a linked device, the name is lost.

_known\_servers_
	A line HOST:PORT FINGERPRINT for each pinned server, and comments after #. A changed key stops
	the client until you *forget* the old one. While a line is damaged, no new server is pinned.

_last_
	The lines *name* NAME and *server* HOST:PORT, as last used. Others are ignored.

_seen_
	How far your unfinished games had got, so that the client notices if a server loses moves. It
	holds up to 256 games, and is safe to delete.

# EXIT STATUS

0 after *quit* or the end of input, even if lines were refused, and if the output's reader goes
away. 1 if the command line's command is refused, the client is put out of the room that it
entered, or the connection fails for good. 2 for wrong usage.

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
