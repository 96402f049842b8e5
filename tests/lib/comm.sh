# shellcheck shell=sh
# Streams of collectives, written by hand, for the tests of prof-comm.

# capture RANK [ORIGIN] <SCRIPT: prints the stream of a capture. RANK may be null. The lines of the script, with
# times in microseconds and in any order, are:
#
#     group ID SIZE LOCAL_RANK        describes a group; it is also the group of the operators that follow
#     device ID                       of what follows (0)
#     op NAME [TYPE]                  begins an operator
#     kernel START DURATION
#     PLANE START DURATION KIND ...   a task of the operator; a master unless a flag says otherwise
#
# KIND is wait, record, notify (by RDMA), unknown (as at Level0), "copy|reduce BYTES LINK REMOTE_RANK" or
# "payload BYTES ROCE REMOTE_RANK". Flags may follow: slave, aicpu and early.
capture() {
    awk -v rank="$1" -v origin="${2:-1700000000000000000}" '
        function emit(order, line) { printf "%.0f\t%s\n", order, line }
        function span(start, duration) {
            return sprintf("\"start_ns\":%.0f,\"duration_ns\":%.0f,\"device\":%d", start * 1000, duration * 1000, device)
        }
        BEGIN {
            split("wait Notify_Wait record Notify_Record notify RDMASend payload RDMASend copy Memcpy " \
                "reduce Reduce_Inline", words)
            for (i = 1; i < 12; i += 2) names[words[i]] = words[i + 1]
            group = 7; local = 0
            emit(-3, "{\"type\":\"capture\",\"origin_ns\":\"" origin "\",\"start_ns\":0,\"rank\":" rank \
                ",\"directory\":\"PROF_" rank "\",\"host_name\":\"host\"}")
        }
        !NF { next }
        $1 == "device" { device = $2; next }
        $1 == "group" {
            group = $2; local = $4
            emit(-1, sprintf("{\"type\":\"group\",\"id\":\"%s\",\"device\":%d,\"size\":%s,\"local_rank\":%s}",
                group, device, $3, local))
            next
        }
        $1 == "op" { op++; name = $2; type = $3; next }
        $1 == "kernel" { emit($2 * 1000, "{\"type\":\"task\",\"computing\":true," span($2, $3) "}"); next }
        {
            line = "{\"type\":\"comm_task\"," span($2, $3) ",\"plane\":" $1 ",\"name\":\"" names[$4] "\""
            line = line ",\"op\":" op ",\"op_name\":\"" name "\",\"op_type\":\"" type "\",\"group\":\"" group "\""
            line = line ",\"local_rank\":" local ",\"master\":" (/ slave/ ? "false" : "true")
            line = line ",\"device_side\":" (/ aicpu/ ? "true" : "false") ",\"early\":" (/ early/ ? "true" : "false")
            line = line ",\"transport\":\"" ($4 == "wait" ? "LOCAL" : names[$4] == "RDMASend" ? "RDMA" : "SDMA") "\""
            if ($4 ~ /copy|reduce|payload/) line = line ",\"bytes\":" $5 ",\"link\":\"" $6 "\",\"remote_rank\":" $7
            if ($4 == "payload") line = line ",\"rdma_type\":\"RDMA_SEND_PAYLOAD\""
            count++; lines[count] = line; starts[count] = $2 * 1000; ops[count] = op
            if ($2 * 1000 > last[op]) last[op] = $2 * 1000
        }
        END {
            for (i = 1; i <= count; i++) emit(starts[i], sprintf("%s,\"last_task_ns\":%.0f}", lines[i], last[ops[i]]))
            emit(1e18, "{\"type\":\"end\"}")
        }' | sort -s -n -k 1,1 | cut -f 2 | prof-pack
}

# columns LIST <CSV: those columns of the rows, as for cut, without the header.
columns() {
    sed 1d | cut -d , -f "$1"
}

# edit FILTER <STREAM
edit() {
    prof-dump | jq -c "$1" | prof-pack
}
