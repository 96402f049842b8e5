# shellcheck shell=sh
# Writes a capture's launches and runs by hand. Source it after samples.sh. Times are microseconds from the start.

# blank_capture PLATFORM: `capture` without records. The hashes 1 to 9 stand for the names a to i.
blank_capture() {
    rm -rf capture
    generate capture --scenario eager --kernels 1 --platform "$1" --metrics '' --events ''
    rm capture/*/data/*
    platform=$1 sequence=0
    case $1 in
    1) mhz=100 ;;
    5) mhz=50 ;;
    15) mhz=1000 ;;
    esac
    printf '%s\n' 1:a 2:b 3:c 4:d 5:e 6:f 7:g 8:h 9:i | on_host unaging.additional.hash_dic
    printf '5000_%s\n' 0:KERNEL_AICORE 1:KERNEL_AICPU 52:FFTS_PLUS 98:FLIP_TASK 802:task_track |
        on_host unaging.additional.type_info_dic
}

# to_host STEM, to_device STEM: standard input is appended to that file.
to_host() {
    cat >>"capture/host/data/$1.slice_0"
}

to_device() {
    cat >>"capture/device_0/data/$1.0.slice_0"
}

stamp() {
    echo $((8650000000000 + $1 * 100))
}

tick() {
    tick_at_us "$1" "$mhz"
}

# compact_record LEVEL TYPE US FIELD...: from thread 7.
compact_record() {
    compact_head="0:2:0x5A5A,$1" compact_type="4:4:$2,7,40" compact_time="16:8:$(stamp "$3")"
    shift 3
    raw_record 64 "$compact_head" "$compact_type" "$compact_time" "$@"
}

# track US STREAM ID FLIP_COUNT TYPE KERNEL [BLOCKS]
track() {
    compact_record 5000 802 "$1" "24:2:0,$2,$3,$4" "32:8:$5,$6" "48:2:${7:-1}" | to_host aging.compact.task_track
}

# launch US ID FLIP_COUNT KERNEL: on stream 2, as are the next four.
launch() {
    track "$1" 2 "$2" "$3" 0 "$4"
}

# host_flip US ID FLIP_COUNT, device_flip US ID FLIP_COUNT: both are 65535 if the stream is destroyed.
host_flip() {
    track "$1" 2 "$2" "$3" 98 0
}

device_flip() {
    raw_record 40 0:1:1,14 2:2:40 "8:8:$(tick "$1")" "16:2:2,$3,98,$2" | to_device ts_track.data
}

# log_event US FUNCTION ID [QUEUE_ENTRY_TYPE [FIELD]...]
log_event() {
    log_tick="8:8:$(tick "$1")" log_function=$2 log_id=$3 log_type=${4:-0}
    shift $(($# < 4 ? 3 : 4))
    log_head="0:2:$((log_function | sequence << 6 | log_type << 10)),0x6BD3"
    case $platform in
    1) raw_record 64 "0:2:$((log_function | sequence << 4)),0x6BD3,0,$log_id" "$log_tick" 16:4:2 | to_device hwts.data ;;
    5) raw_record 64 "$log_head,2,$log_id" "$log_tick" | to_device stars_soc.data ;;
    15) raw_record 32 "$log_head" "4:4:$log_id" "$log_tick" "$@" | to_device stars_soc.data ;;
    esac
    sequence=$(((sequence + 1) % 16))
}

# ran US ID [DURATION_US [QUEUE_ENTRY_TYPE]]
ran() {
    log_event "$1" 0 "$2" "${4:-0}"
    log_event $(($1 + ${3:-5})) 1 "$2" "${4:-0}"
}

# assert_names EXPECTED: the kernels of the runs in order, with a dash for a run without a launch.
assert_names() {
    decode capture
    assert_rows task 'map(if .launched then .name else "-" end) | join("")' "\"$1\""
}
