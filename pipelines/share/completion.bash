# shellcheck shell=bash
# Bash completion for msprof and the prof-* filters. Options are taken from --help, so the two cannot differ.

_msprof_help() {
    "$1" --help 2>/dev/null | sed '/^[Ee]xample/,$d'
}

# _msprof_values PROGRAM OPTION: fails if any file name will do.
_msprof_values() {
    case ${1##*/}:$2 in
    msprof:--export | msprof:--parse | msprof:--query | msprof:--analyze | msprof:--clear) echo on off ;;
    msprof:--only) echo timeline summary db ;;
    msprof:--type | msprof-torch:--type | prof-comm:--type) echo text db ;;
    *:--summary-format) echo csv json ;;
    *:--format) echo csv json table markdown ;;
    *:--rule) echo communication communication_matrix communication,communication_matrix ;;
    *:--table) _msprof_help "$1" | sed -n 's/^ *--table \([a-z_]*\) .*/\1/p' ;;
    prof-summary:--by) echo name type shape kernel call operator module device step ;;
    prof-diff:--by) echo name type shape kernel call ;;
    prof-path:--by) echo kind rank type name step ;;
    prof-comm:--by) echo step ;;
    *:--engine) echo local slurm ;;
    *:--scenario) "$1" --list 2>/dev/null | cut -d ' ' -f 1 ;;
    *) _msprof_takes_other_value "$1" "$2" || return ;;
    esac
    return 0
}

# _msprof_takes_other_value PROGRAM OPTION: whether --help gives the option a value that is not a file.
_msprof_takes_other_value() {
    [[ $2 =~ ^-[-a-z]+$ ]] &&
        _msprof_help "$1" | grep -E -e "^ +(-[a-z], )?$2(, --[a-z-]+)?[ =]\[?[A-Z]" | grep -qvE '[ =](FILE|DIR|PATH|PARENT)'
}

# _msprof_operands PROGRAM: fails if any file name will do. The first operand of prof-summary is a report.
_msprof_operands() {
    [[ ${1##*/} == prof-summary ]] || return
    local reports earlier
    reports=$("$1" --list 2>/dev/null | sed '1d; s/ .*//')
    for earlier in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $earlier != -o && $earlier != --output && $'\n'$reports$'\n' != *$'\n'"$earlier"$'\n'* ]] || return
    done
    echo "$reports"
}

_msprof() {
    local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} words
    # Bash splits --name=value into three words.
    if [[ $word == = ]]; then
        word=
    elif [[ $option == = ]]; then
        option=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    COMPREPLY=()
    if [[ $word == -* ]]; then
        words=$(_msprof_help "$1" | grep -oE -e '--[a-z][a-z-]*=?' | sort -u)
    elif ! words=$(_msprof_values "$1" "$option" || _msprof_operands "$1"); then
        compopt -o default 2>/dev/null
        return 0
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
    [[ ${COMPREPLY[0]:-} != *= ]] || compopt -o nospace 2>/dev/null
    return 0
}

complete -F _msprof msprof msprof-cluster msprof-torch prof-advise prof-comm prof-db prof-decode prof-diff prof-dump \
    prof-generate prof-grep prof-import prof-iter prof-pack prof-path prof-range prof-report prof-summary prof-timeline
