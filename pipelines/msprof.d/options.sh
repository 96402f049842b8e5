# shellcheck shell=sh
# The command line.

# torch_npu looks for "--type" and for the words about the database, exactly as they stand.
print_help() {
    cat <<'END'
usage: msprof --export=on|--parse=on|--query=on|--analyze=on --output=DIR [OPTION]...

Reads Ascend profiler captures. DIR is a PROF_* directory, or lies one or two levels above some.

  --export=on                  write mindstudio_profiler_output/ and msprof_*.db
    --type=text|db             text(which will also export the database), or the database alone
    --summary-format=csv|json  the format of the summaries
    --reports=FILE             the tracks of the timeline
    --model-id=M               only an iteration of this model; model 4294967295 has the steps
    --iteration-id=N           which iteration
    --iteration-count=K        K iterations, from N on
    --only=timeline|summary    write just that
    --clear=on                 then remove the sqlite/ directories
  --parse=on                   write host/sqlite/ and device_N/sqlite/, and print the query table
  --query=on                   print the devices, models and iterations
  --analyze=on                 write the analysis of communication to analyze/
    --rule=LIST                communication, communication_matrix, or both with a comma
    --type=text|db             JSON files and a database, or the database alone
    --clear=on                 then remove the sqlite/ directories

  --strict                     fail on a damaged capture
  --python-path=PATH           has no effect
  --help, --version

A program to run, --application and other collection options go to the vendor's msprof.

example: msprof --export=on --output=./PROF_000001_20260101120000000_ABCDEFGHIJKLMNOP
END
}

# option_modes --NAME: sets msprof_modes to the modes that take the option. Fails if it is not ours.
option_modes() {
    case $1 in
    --export | --parse | --query | --analyze | --output | --strict | --python-path)
        msprof_modes='export parse query analyze'
        ;;
    --type | --clear) msprof_modes='export analyze' ;;
    --summary-format | --reports | --model-id | --iteration-id | --iteration-count | --only) msprof_modes='export' ;;
    --rule) msprof_modes='analyze' ;;
    *) return 1 ;;
    esac
}

# value_follows ARGUMENT [NEXT]: whether an option of ours is written as two arguments.
value_follows() {
    case $1 in
    *=*) return 1 ;;
    --strict) [ "${2:-}" = on ] || [ "${2:-}" = off ] ;;
    esac
}

read_options() {
    given='' mode='' output=''
    use_default_settings
    while [ $# -gt 0 ]; do
        name=${1%%=*}
        case $1 in
        -h | --help) print_help; exit ;;
        --version) print_version; exit ;;
        -*) option_modes "$name" || wrong_usage "$name is not an option of export, parse, query or analyze" ;;
        *) wrong_usage "'$1' is not an option; the capture is named by --output" ;;
        esac
        if value_follows "$@"; then
            [ $# -gt 1 ] || wrong_usage "$name needs a value"
            shift
            set_option "$name" "$1"
        elif [ "$1" = --strict ]; then
            set_option "$name" on
        else
            set_option "$name" "${1#*=}"
        fi
        given="$given $name"
        shift
    done
}

# set_option --NAME VALUE
set_option() {
    [ -n "$2" ] || wrong_usage "$1 needs a value"
    case $1 in
    --export | --parse | --query | --analyze) require_either "$@" on off && set_mode "${1#--}" "$2" ;;
    --output) read_path "$2" && output=$path ;;
    --reports) read_path "$2" && reports=$path ;;
    --type) require_either "$@" text db && type=$2 ;;
    --summary-format) require_either "$@" csv json && format=$2 ;;
    --only) require_either "$@" timeline summary && only=$2 ;;
    --clear) require_either "$@" on off && clear=$2 ;;
    --strict) require_either "$@" on off && strict=${2#off} ;;
    --model-id) read_number "$@" 0 && model=$number ;;
    --iteration-id) read_number "$@" 0 && iteration=$number ;;
    --iteration-count) read_number "$@" 1 && iteration_count=$number ;;
    --rule) require_rules "$2" && rule=$2 ;;
    esac
}

# set_mode MODE on|off
set_mode() {
    case $2:$mode in
    on: | on:"$1") mode=$1 ;;
    on:*) wrong_usage "--$mode and --$1 cannot both be on" ;;
    off:"$1") mode= ;;
    esac
}

# require_either --NAME VALUE CHOICE CHOICE
require_either() {
    [ "$2" = "$3" ] || [ "$2" = "$4" ] || wrong_usage "$1 is $3 or $4, not '$2'"
}

# read_number --NAME VALUE LEAST: sets number, without the leading zeros that would make it octal.
read_number() {
    number=${2#"${2%%[!0]*}"}
    number=${number:-0}
    case $number in
    *[!0-9]* | ???????????*) ;;
    *) [ "$number" -lt "$3" ] || [ "$number" -gt 4294967295 ] || return 0 ;;
    esac
    wrong_usage "$1 is a number from $3 to 4294967295, not '$2'"
}

require_rules() {
    rules=$1,
    while [ -n "$rules" ]; do
        require_either --rule "${rules%%,*}" communication communication_matrix
        rules=${rules#*,}
    done
}

was_given() {
    case "$given " in *" $1 "*) ;; *) return 1 ;; esac
}

check_options() {
    [ -n "$mode" ] || wrong_usage "give one of --export=on, --parse=on, --query=on and --analyze=on"
    for name in $given; do
        option_modes "$name"
        case $msprof_modes in *"$mode"*) ;; *) wrong_usage "$name does not go with --$mode" ;; esac
        # --type=db takes only the options that go with every mode, which are those of a query.
        case $mode:$type:$name:$msprof_modes in
        export:db:--type:* | export:db:*query*) ;;
        export:db:*) wrong_usage "$name does not go with --type=db" ;;
        esac
    done
    if [ "${model:+set}" != "${iteration:+set}" ] || { was_given --iteration-count && [ -z "$model" ]; }; then
        wrong_usage "give both --model-id and --iteration-id (--query=on lists them)"
    fi
    [ -n "$output" ] || wrong_usage "--$mode needs --output=DIR"
    [ -d "$output" ] || wrong_usage "$output: no such directory"
    if [ -n "$reports" ] && ! { [ -f "$reports" ] && [ -r "$reports" ]; }; then
        wrong_usage "$reports: --reports needs a file that can be read"
    fi
}
