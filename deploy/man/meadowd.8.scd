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
*server.listen* and *http.listen*. Those stay open while _meadowd.service_ restarts.

# OPTIONS

*--data*, *--rules*, *--listen*, *--advertise* and *--trust* set those keys of the *server* section, and
*--postgres* and *--nats* those of *cluster*. *--http* sets *http.listen*, *--web-play* turns
*http.web\_play* on, and *--metrics* sets
*http.metrics\_listen*. Flags override variables named MEADOWD\_SECTION\_KEY, which override the file.

@options

# SETTINGS

Each is shown at its default. In the file, SECTION.KEY is KEY under [SECTION].

@settings

# SIGNALS

*SIGHUP*
	Reads the settings again. If any is bad, all stay as they were.

*SIGTERM*, *SIGINT*
	Finishes the last commit and exits. Games go on at the next start.

# FILES

_/etc/meadow/meadowd.ini_
	The service's settings.

_/var/lib/meadow_
	The service's data directory, with the database and the server's key.

# EXIT STATUS

0 for success, 1 for failure and 2 for wrong usage.

# SEE ALSO

*meadowctl*(8), *meadow*(6), *meadow-load*(1)
