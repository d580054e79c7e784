meadow-ssh(8)

# NAME

meadow-ssh - let people play on a Meadow server with nothing but ssh

# SYNOPSIS

@usage

# DESCRIPTION

*meadow-ssh* is an ssh server that runs *meadow*(6), from its own directory, for each visitor. It
needs no root and no system accounts. The ssh user name is the player's name, and the ssh key is
their account. If they offer several keys, the one that owns the name is used. *keys* shows Meadow's
fingerprints, not ssh's. A visitor with no key can watch, except in ssh's BatchMode. An ssh command is
a *meadow* command. An unknown terminal type is treated as xterm-256color.

It offers no shell, files, forwarding or environment, and no server but the one in *--server*, which
is 127.0.0.1:7337 by default. A connection runs one command at a time, and each of its two processes
may use 64 MiB. The systemd service may use 4 GiB in all.

With *--proxy-protocol*, the server's bans and limits see each visitor's address. The server must
list the gateway's address in *server.proxy_from*. Without it, all visitors share that address.

It prints *listening on* and its address once it is ready. A socket from systemd takes the place of
*--listen*. SIGTERM and SIGINT end every session, and seats are kept.

# OPTIONS

@options

# FILES

These are in the directory given with *--data*, which for the service is _/var/lib/meadow-ssh_.

_visitors.key_
	The secret from which each visitor's Meadow key is derived. Back it up, and keep it private.

_ssh\_host\_ed25519\_key_
	The host key. Its fingerprint is logged at each start.

_known\_servers_
	The server's pinned key.

# EXIT STATUS

1 if it cannot start. 2 for wrong usage.

# EXAMPLES

```
meadow-ssh --server 127.0.0.1:7337 --listen '[::]:2222' --data ~/meadow-ssh
ssh -p 2222 north@games.example.org
ssh -p 2222 north@games.example.org -- --json play graze --room lawn
```

# SEE ALSO

*meadow*(6), *meadowd*(8), *ssh*(1)
