# shellcheck shell=bash
# Bash completion for msprof and the prof-* filters. Options are taken from --help, so the two cannot differ.

# _msprof_values PROGRAM OPTION: fails if any file name will do.
_msprof_values() {
    case $2 in
    --export | --parse | --query | --analyze | --clear) echo on off ;;
    --type) echo text db ;;
    --summary-format) echo csv json ;;
    --format) echo csv json table ;;
    --only) echo timeline summary ;;
    --rule) echo communication communication_matrix communication,communication_matrix ;;
    --table) echo time bandwidth matrix ranks links ;;
    --by) echo name type shape ;;
    --engine) echo local slurm ;;
    --scenario) "$1" --list 2>/dev/null | cut -d ' ' -f 1 ;;
    --kernels | --slow-rank | --seed | --platform | --level | --slice-size | --jobs) ;;
    --model-id | --iteration-id | --iteration-count | --stamp | --split | --time | --fail-above | -n) ;;
    prof-summary | */prof-summary) "$1" --list 2>/dev/null | cut -d ' ' -f 1 ;;
    *) return 1 ;;
    esac
}

_msprof_options() {
    "$1" --help 2>/dev/null | sed '/^[Ee]xample/,$d' | grep -oE -e '--[a-z][a-z-]*=?' | sort -u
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
        words=$(_msprof_options "$1")
    elif ! words=$(_msprof_values "$1" "$option"); then
        compopt -o default 2>/dev/null
        return 0
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
    [[ ${COMPREPLY[0]:-} != *= ]] || compopt -o nospace 2>/dev/null
    return 0
}

complete -F _msprof msprof msprof-cluster prof-comm prof-db prof-decode prof-diff prof-dump prof-generate \
    prof-iter prof-pack prof-range prof-summary prof-timeline
