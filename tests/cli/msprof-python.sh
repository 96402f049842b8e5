#!/bin/sh
# The two Python entry scripts.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/msprof.sh"

set_up() {
    prof-generate sample
}

# entry STATUS SCRIPT ARGUMENT...
entry() {
    wanted=$1 script=$2
    shift 2
    run "$wanted" python3 "$tree/tools/profiler/profiler_tool/analysis/$script" "$@"
}

test_each_command_becomes_one_of_msprof() {
    own_msprof
    printf '#!/bin/sh\necho "$*"\nexit 3\n' >"$tree/tools/profiler/bin/msprof"
    while IFS='|' read -r arguments options; do
        # shellcheck disable=SC2086 # a list of words
        entry 3 msprof/msprof.py $arguments </dev/null
        assert_equal "$(cat stdout)" "$options"
    done <<'END'
import -dir d|--parse=on --output=d
query --collection-dir=d|--query=on --output=d
export db -dir=d|--export=on --type=db --output=d
export timeline -dir d -reports r --clear|--export=on --only=timeline,db --output=d --reports=r --clear=on
export summary -dir d --format json|--export=on --only=summary,db --output=d --summary-format=json
analyze -dir d -r communication --type db|--analyze=on --output=d --rule=communication --type=db
END
    entry 2 msprof/msprof.py export -dir d
    entry 2 msprof/msprof.py query
}

test_timeline_and_summary_are_exported_apart() {
    own_capture
    entry 0 msprof/msprof.py export timeline -dir capture
    assert_equal "$(names "$exported")" 'README.txt msprof_S.json msprof_tx_S.json step_trace_S.json'
    assert_equal "$(count capture/*.db) $(count capture/host/sqlite/api_event.db)" '1 1'
    rm -r "$exported" capture/*.db capture/*/sqlite
    entry 0 msprof/msprof.py export summary -dir capture
    assert_equal "$(count capture/*.db) $(count capture/host/sqlite/api_event.db)" '1 1'
    rm -r "$exported" capture/*.db
    entry 0 msprof/msprof.py export summary -dir capture --model-id 1 --iteration-id 2 --iteration-count 2
    assert_equal "$(cut -d , -f 2 "$exported"/step_trace_*.csv | paste -sd , -)" 'Iteration ID,2,3'
    assert_equal "$(count "$exported"/*.json) $(count capture/*.db)" '0 0'
}

test_info_describes_the_host() {
    own_msprof
    mkdir -p capture/host
    printf '\357\273\277%s\r\n' '{"hostname": "node", "OS": "Linux", "version": "2.0", "drvVersion": 467731,
        "DeviceInfo": [], "CPU": [{"Id": 0, "Name": "N", "Type": "T", "Frequency": "", "Logical_CPU_Count": "8"},
        {"Id": 1, "Logical_CPU_Count": 4}]}' >capture/host/info.json
    echo '{"collectionTimeBegin": "1000"}' >capture/host/start_info
    for directory in capture/host capture; do
        entry 0 interface/get_msprof_info.py -dir $directory
        assert_jq stdout '[.status, .data.device_info, .data.model_info]' '[0,{},{"iterations":[]}]'
        assert_jq stdout .data.version_info \
            '{"analysis_version":"1.0","collection_version":"2.0","drv_version":467731}'
        assert_jq stdout '.data.host_info | [.cpu_num, .cpu_info[1]."CPU ID", ."Host Computer Name"]' \
            '[12,"CPU1","node"]'
        assert_jq stdout '.data.collection_info | [."Collection start time", ."Collection end time"]' '["1000",null]'
    done
}

test_info_gives_the_cores_and_iterations_of_a_device() {
    own_capture
    entry 0 interface/get_msprof_info.py -dir capture/device_0
    assert_jq stdout '.data.device_info."AI Core Number"' \
        "$(jq '.DeviceInfo[0].ai_core_num' capture/device_0/info.json.0)"
    last=$(prof-decode capture | prof-dump | jq -s 'map(select(.type == "iteration" and .model == 1)) | length')
    assert_jq stdout '.data.model_info.iterations[0]' "{\"Device Id\":0,\"Model Id\":1,\"Iteration Number\":$last}"
}

test_info_names_a_broken_file() {
    own_msprof
    mkdir host empty
    echo '{' >host/info.json
    entry 1 interface/get_msprof_info.py -dir host
    assert_jq stdout '[.status, (.info | contains("host/info.json"))]' '[1,true]'
    entry 1 interface/get_msprof_info.py -dir empty
    assert_contains stderr 'has no info.json'
}

run_cases "$@"
