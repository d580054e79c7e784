#compdef @program@
# The words come from the program's own --help, so a new option, command or game needs no change.

local program=${~words[1]} text name value meaning MATCH MBEGIN MEND
local -a help games specs commands settings match mbegin mend
local -A actions operands
help=(${(f)"$($program --help 2>/dev/null)"})
text=${(M)${(f)"$(${program%meadow*}meadow --help 2>/dev/null)"}:#Play *}
games=(${${=${${${text#Play }% on a Meadow*}//,}}:#or})
settings=(${${(M)help:#  [a-z]##.[a-z0-9_]##=*}%%=*})
actions=(FILE _files GAME_ID\|FILE _files DIR _directories GAME "($games)"
    LEVEL '(easy normal hard)' ROLE '(players spectators)'
    SECTION.KEY=VALUE "{compadd -S = $settings}")

for text in $help; do
    if [[ $text =~ '^  ([a-z-]+)( \[?([A-Z][^] ]*))?.*  +(.+)$' ]]; then
        name=$match[1] value=$match[3] meaning=$match[4]
        if [[ $name != -* ]]; then commands+=("$name:$meaning"); fi
    elif [[ $text =~ '\[OPTION\]\.\.\. ([a-z]+) ([A-Z]+)' ]]; then
        name=$match[1] value=$match[2] meaning=
        commands+=($name)
    else
        continue
    fi
    operands[$name]=$value
    if [[ $name = --game ]]; then actions[GAME]="($games mix)"; fi
    if [[ $name = --* ]]; then
        specs+=("$name${value:+=}[${meaning//]/\\]}]${value:+:${value//:/\\:}:$actions[$value]}")
    fi
done
# Some flags stand only in the synopsis.
text=${(j: :)help}
while [[ $text =~ '(--[a-z][a-z-]*)( ([A-Z][^] ]*))?' ]]; do
    name=$match[1] value=$match[3] text=${text[$MEND+1,-1]}
    if (( $+operands[$name] )); then continue; fi
    operands[$name]=$value
    specs+=("*$name${value:+=:${value//:/\\:}:$actions[$value]}")
done

local state state_descr context
local -a line
local -A opt_args
_arguments $specs '1: :->command' '2: :->operand' '*: :' && return
case $state in
command) _describe command commands ;;
operand) _alternative "operand:${operands[$line[1]]}:${actions[${operands[$line[1]]}]}" ;;
esac
