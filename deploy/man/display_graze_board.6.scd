display_graze_board(6)

# NAME

display\_graze\_board - draw a Graze board from its compact form

# SYNOPSIS

display\_graze\_board BOARD

# DESCRIPTION

BOARD is 12 digits, row by row: 0 for an empty square, 1 for X and 2 for O. Blanks around it do not
count. A missing or malformed BOARD gets a message and exit status 2.

# EXAMPLES

	display\_graze\_board 000101202002

# SEE ALSO

*meadow*(6)
