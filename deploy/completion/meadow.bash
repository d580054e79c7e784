# shellcheck shell=bash
# Completion for every Meadow program. The words come from the program's own --help, so a new
# option, command, setting or game needs no change here.

# _meadow_placeholder HELP WORD: what follows that option or command in the help, such as FILE.
_meadow_placeholder() {
    local pattern="(^  |\\[|^[Uu]sage: .* |^ +meadow.* )$2 \\[?([A-Z][A-Z_|:.=+]*)" line
    [[ $2 =~ ^[a-z-]+$ ]] || return 0
    while IFS= read -r line; do
        if [[ $line =~ $pattern ]]; then echo "${BASH_REMATCH[2]}" && return; fi
    done <<<"$1"
}

# _meadow_games PROGRAM: asks the client that is installed beside it.
_meadow_games() {
    "${1%meadow*}meadow" --help 2>/dev/null |
        sed -n '/^Play /{s/^Play //;s/ on a Meadow.*//;s/,//g;s/ or / /;p;}'
}

_meadow() {
    local program=${1/#\~/$HOME} current=$2 previous=$3 help wanted words='' i operands=()
    help=$("$program" --help 2>/dev/null) || return
    # Bash splits --flag=VALUE at the sign.
    if [ "$previous" = = ]; then previous=${COMP_WORDS[COMP_CWORD - 2]}; fi
    for ((i = 1; i < COMP_CWORD; i++)); do
        case ${COMP_WORDS[i]} in
        = | :) ((i++)) ;;
        --*)
            if [ "${COMP_WORDS[i + 1]}" != = ] &&
                [ -n "$(_meadow_placeholder "$help" "${COMP_WORDS[i]}")" ]; then ((i++)); fi
            ;;
        *) operands+=("${COMP_WORDS[i]}") ;;
        esac
    done

    wanted=
    if [[ $previous = --* ]]; then wanted=$(_meadow_placeholder "$help" "$previous"); fi
    if [ -n "$wanted" ]; then
        :
    elif [[ $current = -* ]]; then
        wanted=OPTION
    elif [ ${#operands[@]} = 0 ]; then
        wanted=COMMAND
    elif [[ ${operands[0]} = tournament && $help = *'  tournament create '* ]]; then
        case ${#operands[@]}:${operands[1]} in
        1:) wanted=ACTION ;;
        3:create) wanted=GAME ;;
        3:export) wanted=DIR ;;
        esac
    elif [ ${#operands[@]} = 1 ]; then
        wanted=$(_meadow_placeholder "$help" "${operands[0]}")
    elif [[ ${#operands[@]} = 2 && ${operands[0]} = challenge ]]; then
        wanted=GAME
    fi

    if [[ $program = *meadow-arena && $wanted != OPTION && $previous != --* ]]; then
        if [ ${#operands[@]} = 0 ]; then wanted=GAME; else wanted=FILE; fi
    fi

    case $wanted in
    OPTION) words=$(grep -oE -e '--[a-z][a-z-]*' <<<"$help" | sort -u) ;;
    COMMAND)
        words=$(sed -nE -e '/^Commands:/,/^$/s/^  ([a-z-]+).*/\1/p' \
            -e 's/.*\[OPTION\]\.\.\. ([a-z]+) .*/\1/p' <<<"$help")
        ;;
    GAME | GAME\|)
        words=$(_meadow_games "$program")
        if [ "$previous" = --game ]; then words+=' mix'; fi
        ;;
    ACTION) words=$(sed -nE 's/^  tournament ([a-z]+).*/\1/p' <<<"$help") ;;
    FORMAT) words='round-robin swiss' ;;
    LEVEL) words='easy normal hard' ;;
    ROLE) words='players spectators' ;;
    SECTION.*)
        words=$(grep -oE '^  [a-z]+\.[a-z0-9_]+=' <<<"$help")
        compopt -o nospace 2>/dev/null
        ;;
    *FILE) compopt -o default 2>/dev/null ;;
    DIR) compopt -o dirnames 2>/dev/null ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current" | uniq)
}

complete -F _meadow meadow meadow-arena meadow-bot meadow-game meadow-load meadow-ssh meadowd meadowctl
