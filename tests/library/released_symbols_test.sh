#!/bin/bash
# Each symbol version of each release holds just the functions that it was released with.
set -euo pipefail
library=$1 kept=$2
for released in "$kept"/*/symbols.txt; do
    versions=$(sed -n 's/.*@//p' "$released" | sort -u | paste -sd '|')
    diff <(grep @ "$released" | sort) \
        <(nm --dynamic --defined-only "$library" | sed -En "s/.* (.*)@@($versions)\$/\1@\2/p" | sort)
done
