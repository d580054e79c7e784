planter(6)

# NAME

planter - plant one season of Meadow's garden, with no server

# SYNOPSIS

planter

# DESCRIPTION

*planter* asks for five flowers, by number or name, and prints the garden after every round. It asks
again after a wrong choice, and exits with status 1 if its input ends early.

# EXAMPLES

	echo 3 0 1 2 0 | planter

# SEE ALSO

*meadow*(6)
