# shellcheck shell=sh
# The command line.

# torch_npu looks for "--type" and for the words about the database, exactly as they stand.
print_help() {
    cat <<'END'
usage: msprof --export=on|--parse=on|--query=on|--analyze=on --output=DIR [OPTION]...

Reads Ascend profiler captures. DIR is a PROF_* directory, or lies any number of levels above some.

  --export=on                  write mindstudio_profiler_output/, msprof_*.db and the sqlite/ directories
    --type=text|db             text(which will also export the database), or the database alone
    --summary-format=csv|json  the format of the summaries
    --reports=FILE             the tracks of the timeline
    --model-id=M               only an iteration of this model; model 4294967295 has the steps
    --iteration-id=N           which iteration
    --iteration-count=K        K iterations, from N on
    --only=LIST                write just some of timeline, summary and db
    --clear=on                 write no sqlite/ directories, and remove those that exist
  --parse=on                   write host/sqlite/ and device_N/sqlite/, and print the query table
  --query=on                   print the devices, models and iterations
  --analyze=on                 write the analysis of communication to analyze/
    --rule=LIST                communication, communication_matrix, or both with a comma
    --type=text|db             JSON files and a database, or the database alone
    --clear=on                 then remove the sqlite/ directories

  --strict                     fail on a damaged capture
  --force                      replace earlier results, even if raw data that they came from is gone
  --jobs=N                     at most N captures at a time (the cores that may be used)
  --python-path=PATH           for a collection only: the Python that runs the vendor's export
  --help, --version

Options may be abbreviated. A command with a program to run, --application or another switch that
starts a collection goes to the vendor's msprof, and the export that follows it is this program's.

example: msprof --export=on --output=./PROF_000001_20260101120000000_ABCDEFGHIJKLMNOP
END
}

read_options() {
    given='' mode='' output='' jobs=''
    use_default_settings
    while [ $# -gt 0 ]; do
        # "--" is skipped instead of ending the options, because a worker gets its --output after the user's arguments.
        if [ "$1" = -- ]; then shift && continue; fi
        case $1 in -*) ;; *) wrong_usage "'$1' is not an option; the capture is named by --output" ;; esac
        expand_option "$1"
        case $?:$msprof_option in
        1:*) wrong_usage "$msprof_option is not an option of export, parse, query or analyze" ;;
        2:*) wrong_usage "$msprof_option is the beginning of several options; write more of it" ;;
        *:--help) print_help; exit ;;
        *:--version) print_version; exit ;;
        esac
        name=$msprof_option
        if value_follows "$@"; then
            [ $# -gt 1 ] || wrong_usage "$name needs a value"
            shift
            set_option "$name" "$1"
        else
            case $1 in *=*) set_option "$name" "${1#*=}" ;; *) set_option "$name" on ;; esac
        fi
        was_given "$name" || given="$given $name"
        shift
    done
    # Only an export uses these settings. In another mode, check_options warns that they are ignored.
    [ "$mode" = export ] || model='' iteration='' reports='' only=''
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
    --only) require_list "$@" 'timeline, summary or db' && only=$2 ;;
    --jobs) read_number "$@" 1 && jobs=$number ;;
    --clear) require_either "$@" on off && clear=$2 ;;
    --strict) require_either "$@" on off && strict=${2#off} ;;
    --force) require_either "$@" on off && force=${2#off} ;;
    --model-id) read_number "$@" 0 && model=$number ;;
    --iteration-id) read_number "$@" 0 && iteration=$number ;;
    --iteration-count) read_number "$@" 1 && iteration_count=$number ;;
    --rule) require_list "$@" 'communication or communication_matrix' && rule=$2 ;;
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

# require_list --NAME VALUE 'CHOICE, CHOICE or CHOICE': commas separate the items of VALUE.
require_list() {
    items=$2,
    while [ -n "$items" ]; do
        item=${items%%,*} items=${items#*,}
        case $item in '' | or | *' '*) ;; *) case " $3 " in *" $item "* | *" $item,"*) continue ;; esac ;; esac
        wrong_usage "$1 is $3, not '$item'"
    done
}

was_given() {
    case "$given " in *" $1 "*) ;; *) return 1 ;; esac
}

# check_fit --NAME: refuses what the vendor refuses in this mode, and like it warns of any other idle option.
check_fit() {
    case $1 in
    --export | --parse | --query | --analyze | --output | --strict | --force | --jobs | --python-path) return ;;
    --type | --clear) modes='export analyze' ;;
    --summary-format | --reports | --model-id | --iteration-id | --iteration-count | --only) modes='export' ;;
    --rule) modes='analyze' ;;
    *) modes= ;;
    esac
    case $modes in
    *"$mode"*) [ "$mode:$type" != export:db ] || [ "$1" = --type ] || wrong_usage "$1 does not go with --type=db" ;;
    *)
        case $1 in --rule | --clear) wrong_usage "$1 does not go with --$mode" ;; esac
        say "$1 does not apply to --$mode, and is ignored"
        ;;
    esac
}

check_options() {
    [ -n "$mode" ] || wrong_usage "give one of --export=on, --parse=on, --query=on and --analyze=on"
    for name in $given; do
        check_fit "$name"
    done
    if [ "${model:+set}" != "${iteration:+set}" ] || { [ "$mode:$model" = export: ] && was_given --iteration-count; }; then
        wrong_usage "give both --model-id and --iteration-id (--query=on lists them)"
    fi
    [ -n "$output" ] || wrong_usage "--$mode needs --output=DIR"
    [ -d "$output" ] || wrong_usage "$output: no such directory"
    if [ -n "$reports" ] && ! { [ -f "$reports" ] && [ -r "$reports" ]; }; then
        wrong_usage "$reports: --reports needs a file that can be read"
    fi
}
