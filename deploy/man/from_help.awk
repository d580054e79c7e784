# Reads a program's --help, then copies an scdoc file, filling in each line that is one of
# @usage, @commands, @options and @settings.

function escaped(text) {
    gsub(/[\\*_]/, "\\\\&", text)
    sub(/^[-.[|:#;]/, "\\\\&", text) # Or scdoc would start a list, a table or a heading.
    return text
}

function add_entry(    gap, term) {
    sub(/^ +/, "")
    list = /^-/ ? "options" : /^[a-z]+\.[a-z0-9_]+=/ ? "settings" : "commands"
    gap = index($0 "  ", "  ")
    term = substr($0, 1, gap - 1)
    parts["@" list] = parts["@" list] "\n*" escaped(term) "*\n"
    add_meaning(substr($0, gap))
}

function add_meaning(text) {
    sub(/^ +/, "", text)
    if (text != "") parts["@" list] = parts["@" list] "\t" escaped(text) "\n"
}

NR == FNR {
    if ($0 == "") past_usage = 1
    if (!past_usage) {
        sub(/^([Uu]sage:)? +/, "")
        parts["@usage"] = parts["@usage"] (/^meadow/ ? "\n" : "") escaped($0) "\n"
    } else if (/^   /) {
        add_meaning($0)
    } else if (/^  /) {
        add_entry()
    }
    next
}

/^@/ {
    if (!($0 in parts)) {
        print FILENAME ": --help has nothing for " $0 >"/dev/stderr"
        exit 1
    }
    printf "%s", substr(parts[$0], 2)
    next
}

{ print }
