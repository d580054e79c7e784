meadowctl(8)

# NAME

meadowctl - administer, back up and restore a Meadow server

# SYNOPSIS

@usage

# DESCRIPTION

*meadowctl* talks to a *meadowd*(8) on this machine, over a socket in its data directory. Run it as
the server's user, or as root. *backup*, *restore* and *check* work on the files, and need no
running server. Where the settings name a PostgreSQL database, *check* reads that.

An ADDRESS is IPv4 or IPv6, alone or as a range such as 192.0.2.0/24.

# COMMANDS

@commands

# OPTIONS

@options

# MODERATION

*kick* closes connections, and seats are kept. *ban* also refuses new ones. A banned account resigns
its games, and can still watch as a guest. Bans and mutes last until lifted, unless you give *--for*.
The reason for a mute is only for your own list. Banning or erasing an account cancels the unfinished
tournaments that it organises.

Up to 4,096 addresses or ranges can be banned, which also bars them from HTTP. An IPv6 user usually
has a whole /64, so ban that. The server keeps one address for each account, its last, until the
account is erased. *--with-address* bans that too, until you *unban* the address.

*close* stores a game in play as abandoned, or as aborted before its first move. A garden where
nothing was planted leaves no record.

With *server.signup* set to code, a new account needs one from *signup-code*. By default a code makes
one account within a week. The code from *rekey* signs one new device in within a day, so make sure
of who is asking.

*erase* resigns the account's games, deletes its keys, standings, blocks and bans, and frees its
name. If a crash interrupts it, run it again: for a name that no account has, it says so, finishes
the clean-up and exits 0.

On SQLite, *erase* ends by zeroing all that has been deleted from the database's files. It works in
short steps while play goes on, needs no free space, and does not shrink the files. If a full disk, a
running backup or a stop prevents that, *compact* does it later. It refuses a database over 128 GiB.

# BACKUPS

*backup* checks and syncs its file, which has mode 0600 because it holds the server's secret key.
Run as root, *restore* gives the files to the directory's owner. New games get other ids than those
lost since the backup.

# JSON

With *--json*, each command prints objects with these keys. Later versions may add more.

*status*
	state, version, connections, players\_online, rooms\_in\_memory, seekers, moves, games\_finished, bots\_thinking, commit\_backlog\_bytes, signup, uptime\_s

*who*
	name, address, bot, muted, rooms

*rooms*
	room, game, phase, ply, spectators, private, players

*history*
	game\_id, game, room, private, started, ended, winner, reason, players

*export*
	record

*bans*
	kind, target, until, reason

*backup*, *restore*
	fingerprint

*check*
	games, rooms, damaged

*move-to-postgres*
	rows

Any other command gives connections\_closed, with until and code where they apply. *erase* adds found,
as false, if no account has the name. A guest's name is null, and until is in UTC, or null for no end.

The state is serving, or paused while the server cannot save. *status* and *who* answer even then.
The counts of moves and finished games run from the server's start.

# EXIT STATUS

0 for success, 1 for failure and 2 for wrong usage.

# EXAMPLES

```
sudo meadowctl --data /var/lib/meadow status
sudo meadowctl --data /var/lib/meadow ban north --for 7d
```

# SEE ALSO

*meadowd*(8)
