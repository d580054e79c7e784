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

# EXIT STATUS

0 for success, 1 for failure and 2 for wrong usage.

# EXAMPLES

```
sudo meadowctl --data /var/lib/meadow status
sudo meadowctl --data /var/lib/meadow ban north --for 7d
```

# SEE ALSO

*meadowd*(8)
