#!/bin/bash
# The first release's symbol version holds just the functions that it was released with.
set -euo pipefail
library=$1 released=$2
diff <(grep @ "$released" | sort) \
    <(nm --dynamic --defined-only "$library" | sed -n 's/.* \(.*\)@@\(MEADOW_0\.1\)$/\1@\2/p' | sort)
