meadowd(8)

# NAME

meadowd - serve turn-based multiplayer games

# SYNOPSIS

@usage

# DESCRIPTION

*meadowd* referees games between Meadow clients over encrypted connections, and stores each move
before anyone sees it. It needs no configuration. When ready, it prints its address to standard
output. It logs to standard error.

Under systemd it takes its ports from _meadowd.socket_ and _meadowd-http.socket_, in place of
*server.listen* and *http.listen*. Those stay open while _meadowd.service_ restarts. Under any service
manager it reports readiness, feeds the watchdog, and takes inherited sockets named players and http,
or else the first and the second.

# OPTIONS

*--data*, *--rules*, *--listen*, *--advertise* and *--trust* set those keys of the *server* section, and
*--postgres* and *--nats* those of *cluster*. *--http* sets *http.listen*, *--web-play* turns
*http.web\_play* on, and *--metrics* sets
*http.metrics\_listen*. Flags override variables named MEADOWD\_SECTION\_KEY, which override the file.

@options

# SETTINGS

Each is shown at its default. In the file, SECTION.KEY is KEY under [SECTION]. A # or a ; starts a
comment at the start of a line or after a blank, even within quotes. Only a list of addresses may be
given more than once. Blanks and quotes around a value do not count.

A time needs its unit, which is ms, s, m, h, d or w, as in 90s or 1h30m. A path may start with ~, and
any of its parts with a variable such as $HOME, unless it exists just as written.

@settings

# AN ACCOUNT'S SHARE

An account has one share for all its connections, and guests have one for each address. Addresses in
*server.trust* are exempt from the rates.

Requests
	It may make five connections' worth of *limits.requests\_per\_second*. A look-up or a Play counts
	five times, and moves are counted apart. Past that, requests wait in order, and one that would
	wait over 30 seconds is refused.

Look-ups
	Each gives up to 100 rows, or reads 500 of the account's own games. Accounts take turns. A list of
	a player's public games has to pass over their private ones, which takes longer.

The server's bots
	One thinks at a time, for up to half a second, and accounts take turns. A bot's clock runs only
	once it may think.

Rooms
	Finished rooms do not count towards *limits.rooms\_per\_account*. A garden that has had a planting
	counts for as long as it exists, but only against new gardens.

Chat and challenges
	The allowance is for the whole of a cluster.

Searches and tournaments
	It may have one search for an opponent, and a connection may follow 16 tournaments. Tournaments
	take turns to begin their games.

# AN ADDRESS'S SHARE

An address is an IPv4 address or an IPv6 /64. In each pass of its loop, the server first reads from
players and starts their commit. Handshakes then get a slice of time, and so does HTTP. A slice is a
quarter of what the pass has taken so far, and at least 50 microseconds or one step.

Connections
	Keep *limits.connections\_per\_address* well under *limits.connections*. An address may hold seven
	eighths of the sign-in slots, and of the HTTP connections, that others have left. A pass accepts
	16 new connections on each port.

Handshakes and HTTP requests
	Addresses take turns, with one step or one request each. Closing a late or silent connection is a
	step too. An HTTP connection has one request at a time.

Input
	A pass reads from an address 16 times, or up to 2 KiB. The rest waits in the kernel.

Output
	Each connection has its own backlog, which delays no other. Over HTTP, that is one answer or one
	stretch of a stream.

HTTP look-ups
	These ask for a list, a player, a tournament, a finished game or a room that no stream is
	watching. Four run at once, and one for each address. A long answer is written one row or
	position at a time, and answers take turns.

Streams
	Rooms take turns, with four spectators in a step. A room keeps 128 KiB of events, and a spectator
	who is further behind skips to the latest board.

Each connection from an exempt address takes turns as if it were an address of its own, and is read
without a share. On the players' port, only *server.trust* is exempt. On the HTTP port, so are
127.0.0.1, ::1 and a listed proxy's own address.

# SIGNALS

*SIGHUP*
	Reads the settings again. If any is bad, all stay as they were. Changes to *trust* and
	*proxy\_from* reach new connections only.

*SIGTERM*, *SIGINT*
	Stops accepting, gives those who are signing in a quarter of a second, finishes the last commit
	and exits. Games go on at the next start.

# FILES

_/etc/meadow/meadowd.ini_
	The service's settings.

_/var/lib/meadow_
	The service's data directory, with the database and the server's key.

# EXIT STATUS

0 for success, 1 for failure and 2 for wrong usage.

# SEE ALSO

*meadowctl*(8), *meadow*(6), *meadow-load*(1)
