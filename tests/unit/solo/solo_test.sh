#!/bin/bash
# Runs the solo programs as a user would, from the top of the source tree.
set -euo pipefail
display=$1 planter=$2 sboard=$3
vectors=tests/data/vectors
season=$vectors/planter-3-0-1-2-0.txt
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "failed: line $LINENO" >&2; cat "$scratch/err" >&2' ERR

# expect STATUS STDERR_TEXT COMMAND...: leaves the command's output in $scratch/out.
expect() {
    local wanted=$1 text=$2 status=0
    shift 2
    "$@" >"$scratch/out" 2>"$scratch/err" || status=$?
    [ "$status" = "$wanted" ] || return 1
    if [ -z "$text" ]; then
        [ ! -s "$scratch/err" ] || return 1
    else
        grep -qF -- "$text" "$scratch/err" || return 1
    fi
}

expect 0 '' "$display" 000101202002
printf '  abcd\n0  **\n1 *X*X\n2 O*O*\n3  *O\n' | cmp - "$scratch/out"
expect 0 '' "$display" 111111111111
for board in $'000101202002\r' '000101202002 ' $'\xef\xbb\xbf 000101202002\r\n' '"000101202002"'; do
    expect 0 '' "$display" "$board"
    "$display" 000101202002 | cmp - "$scratch/out"
done
expect 2 '(byte 0x0D) at position 7' "$display" $'000101\r202002'
expect 2 'missing' "$display"
expect 2 'too many' "$display" 000101202002 1
expect 2 'length: 11' "$display" 00010120200
expect 2 'length: 13' "$display" 0001012020021
expect 2 "'3' at position 12" "$display" 000101202003
[ ! -s "$scratch/out" ]

for input in '3\n0\n1\n2\n0\n' '3 0 1 2 0' '\xef\xbb\xbfTulip\r\n\r\n0\r\ndaisy\r\n2\r\n0'; do
    printf '%b' "$input" | expect 0 '' "$planter"
    cmp "$season" "$scratch/out"
done
printf '4\n3\n-1\n0\n1x\n1\n2\n0\n' | expect 0 'not a choice' "$planter"
[ "$(grep -o 'Which Flower' "$scratch/out" | wc -l)" -eq 8 ]
cmp <(grep -v Which "$season") <(grep -v Which "$scratch/out")
printf '3\n0\n' | expect 1 'ended after 2 of 5' "$planter"
to_full_disk() { "$@" >/dev/full; }
expect 1 'cannot write' to_full_disk "$display" 000101202002
echo 3 0 1 2 0 | expect 1 'cannot write' to_full_disk "$planter"

expect 0 '' "$sboard" "$vectors/sboard-example.txt" 6 3 6 3 10 0 0 -1
[ "$(head -n 1 "$scratch/out")" = '4 -1 -1 -1 19 tokens' ]
printf 'row;col\r\n0;9\r\n0;9\r\n12;1\r\n9;0' >"$scratch/good.txt"
expect 0 '' "$sboard" "$scratch/good.txt"
{
    printf '2 tokens\n  0 1 2 3 4 5 6 7 8 9\n0 . . . . . . . . . x\n'
    printf '%d . . . . . . . . . .\n' 1 2 3 4 5 6 7 8
    printf '9 x . . . . . . . . .\n'
} >"$scratch/board.txt"
cmp "$scratch/board.txt" "$scratch/out"
for text in 'col,row\n9,0\n0,9\n' '"0","9"\n,\n9.0,0.0,\n'; do
    printf '%b' "$text" >"$scratch/sheet.csv"
    expect 0 '' "$sboard" "$scratch/sheet.csv"
    cmp "$scratch/board.txt" "$scratch/out"
done
for line in ',1' 'n/a,1' '#DIV/0!,1' '"#N/A","#N/A"' 'NaN 1' 'O;1' '"2",""' '#WERT!;1'; do
    printf '%s\n2,3\n' "$line" >"$scratch/holed.csv"
    expect 1 'holed.csv, line 1: ' "$sboard" "$scratch/holed.csv"
done
printf '1 1\n2 x\n' >"$scratch/bad.txt"
expect 1 'bad.txt, line 2' "$sboard" "$scratch/bad.txt"
[ "$(head -n 1 "$scratch/out")" = '0 tokens' ]
printf 'two three\n' >"$scratch/words.txt"
expect 1 'words.txt, line 1: was taken for a title' "$sboard" "$scratch/words.txt"
expect 1 'absent.txt: No such file' "$sboard" "$scratch/absent.txt"

# The documented commands, with no other flag or library.
expect 0 '' cc client/solo/planter.c -o "$scratch/planter"
echo 3 0 1 2 0 | "$scratch/planter" | cmp - "$season"
expect 0 '' cc client/solo/display_graze_board.c -o "$scratch/display"
expect 0 '' "$scratch/display" 000101202002
expect 0 '' g++ -Iclient/solo tests/unit/solo/sboard_driver.cpp client/solo/SBoard.cpp \
    -o "$scratch/sboard"
"$scratch/sboard" "$scratch/good.txt" | cmp - "$scratch/board.txt"
