# shellcheck shell=bash
# Completion of splc for bash. It does not need the bash-completion package.

_splc_offer() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@" -- "$current")
}

_splc_offer_files() {
    compopt -o filenames 2>/dev/null
    _splc_offer -d
    _splc_offer -f "$@"
}

# The names that a file defines at the start of a line.
_splc_entries() {
    local file=${1/#\~\//$HOME/}
    [[ -f $file ]] &&
        sed -nE "/^import /d; s/^([a-z_][A-Za-z0-9_']*)([ =].*)?$/\1/p" -- "$file" |
        grep -v "'" | sort -u
}

_splc() {
    local commands='run eval check emit plot repl devices validate'
    local with_value='--paths --dt --seed --device --lanes --precision --format --until -o'
    with_value+=' --batch --map --decimal --dates --encoding --rng --tolerance --quantiles'
    with_value+=' --training-paths --degree'
    with_value+=' --greeks --greek-method --bump'
    local flags='--antithetic --bias --mpi --ir --help --version'
    local current=${COMP_WORDS[COMP_CWORD]} option='' operands=() word
    COMPREPLY=()

    # Bash splits --format=json into three words.
    [[ $current == = ]] && current=''
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if [[ $option ]]; then
            [[ $word == = ]] || option=''
        elif [[ " $with_value " == *" $word "* ]]; then
            option=$word
        elif [[ $word != --* ]]; then
            operands+=("$word")
        fi
    done

    case $option in
    --device) _splc_offer -W 'gpu cpu reference' ;;
    --lanes) _splc_offer -W '1 2 4 8 16' ;;
    --precision) _splc_offer -W 'f64 f32' ;;
    --rng) _splc_offer -W 'mwc64x mrg32k3a sobol' ;;
    --greeks) _splc_offer -W all ;;
    --greek-method) _splc_offer -W 'adjoint bump' ;;
    --format) _splc_offer -W 'text json csv' ;;
    --decimal) _splc_offer -W 'point comma' ;;
    --dates) _splc_offer -W 'dmy mdy' ;;
    --encoding) _splc_offer -W 'UTF-8 UTF-16LE windows-1250 windows-1251 windows-1252' ;;
    -o | --batch) _splc_offer_files ;;
    '')
        case $current:${#operands[@]}:${operands[0]-} in
        -*) _splc_offer -W "$with_value $flags" ;;
        *:0:) _splc_offer -W "$commands" ;;
        *:1:run | *:1:check | *:1:emit | *:1:plot | *:1:repl) _splc_offer_files -X '!*.spl' ;;
        *:2:run | *:2:emit | *:2:plot) _splc_offer -W "$(_splc_entries "${operands[1]}")" ;;
        esac
        ;;
    esac
}

complete -F _splc splc
