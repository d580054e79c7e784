#!/bin/bash
# The simulator must catch a core that sends before it commits, and its seed must repeat the run.
set -u
hasty=$1

if report=$("$hasty" --runs 12 2>&1); then
    echo "the planted bug went unnoticed"
    exit 1
fi
echo "$report"
grep -Eq 'before it was committed|not a prefix of what was committed' <<<"$report" || exit 1

read -ra again <<<"${report##*: meadow-sim }"
first=$("$hasty" "${again[@]}" 2>&1)
second=$("$hasty" "${again[@]}" 2>&1)
[[ $first == "$second" && $first == *"$report" ]] || {
    echo "the seed did not repeat the failure"
    exit 1
}
