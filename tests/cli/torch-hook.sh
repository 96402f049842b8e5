#!/bin/sh
# The hook, with a stand-in for torch_npu that has its modules and its signature.
. "$(dirname "$0")/../lib/harness.sh"

out=run_ascend_pt/ASCEND_PROFILER_OUTPUT

# stand_in [PARAMETERS]
stand_in() {
    command -v python3 >/dev/null || skip 'there is no python3'
    prof-generate --scenario torch parent
    mv parent/* run_ascend_pt
    mkdir -p site/torch_npu/profiler/analysis
    touch site/torch_npu/__init__.py site/torch_npu/profiler/analysis/__init__.py
    echo 'from .analysis._npu_profiler import NpuProfiler' >site/torch_npu/profiler/__init__.py
    cat >site/torch_npu/profiler/analysis/_npu_profiler.py <<END
class NpuProfiler:
    @classmethod
    def analyse(cls, input_path, ${1:-analysis_type='tensorboard_trace_handler', output_path=None}, **kwargs):
        print("torch_npu:", input_path, analysis_type, output_path, kwargs)
END
    PYTHONPATH=$(msprof-torch --hook):site
    export PYTHONPATH
}

# analyse ARGUMENTS
analyse() {
    run 0 python3 -B -c "from torch_npu.profiler import NpuProfiler; NpuProfiler.analyse($1)"
}

test_the_analysis_is_ours_also_in_the_background() {
    stand_in
    analyse "'run_ascend_pt', export_type=['db'], max_process_number=2"
    assert_empty stdout
    assert_empty stderr
    assert test -f $out/analysis.db
    refute test -e $out/trace_view.json
    analyse "'run_ascend_pt', async_mode=True"
    assert_empty stdout
    assert test -s $out/trace_view.json
    analyse "'run_ascend_pt', 'export_chrome_trace', 'new/trace.json'"
    assert_same new/trace.json $out/trace_view.json
}

test_what_we_do_not_write_goes_to_torch_npu() {
    stand_in
    analyse "'run_ascend_pt', 'export_stack', 'stacks.log', metric='self_cpu_time_total'"
    echo "torch_npu: run_ascend_pt export_stack stacks.log {'metric': 'self_cpu_time_total'}" | assert_file stdout
    echo 'msprof-torch: it does not write export_stack, so torch_npu does the analysis' | assert_file stderr
    refute test -e $out
}

test_a_failure_goes_to_torch_npu() {
    stand_in
    rm -r run_ascend_pt/PROF_* run_ascend_pt/profiler_info.json
    analyse "'run_ascend_pt'"
    assert_contains stdout 'torch_npu: run_ascend_pt tensorboard_trace_handler'
    assert_contains stderr 'msprof-torch: it failed with status 1, so torch_npu does the analysis'
    analyse "'run_ascend_pt', 'export_chrome_trace', 'trace.json'"
    assert_contains stdout 'torch_npu: run_ascend_pt export_chrome_trace trace.json'
    assert_equal "$(find . -name 'trace.json*')" ''
}

test_a_failure_is_seen_when_children_are_ignored() {
    stand_in
    echo 'import signal; signal.signal(signal.SIGCHLD, signal.SIG_IGN)' >>site/torch_npu/__init__.py
    cp -R run_ascend_pt other_ascend_pt
    analyse "'.'"
    assert_empty stdout
    assert test -f $out/analyse.done
    rm -r run_ascend_pt/*
    mkdir run_ascend_pt/FRAMEWORK
    echo '[]' >trace.json
    analyse "'run_ascend_pt', 'export_chrome_trace', 'trace.json'"
    assert_contains stdout 'torch_npu: run_ascend_pt export_chrome_trace'
    echo '[]' | assert_file trace.json
    analyse "'run_ascend_pt'"
    assert_contains stdout 'torch_npu: run_ascend_pt tensorboard_trace_handler'
}

test_torch_npu_is_not_let_at_results_that_were_kept() {
    stand_in
    analyse "'run_ascend_pt'"
    rm -r run_ascend_pt/FRAMEWORK
    for directory in run_ascend_pt .; do
        analyse "'$directory'"
        assert_empty stdout
        assert_contains stderr 'it would delete the earlier results'
    done
}

test_an_unknown_release_is_left_alone() {
    stand_in 'output_path=None, analysis_type=None'
    analyse "'run_ascend_pt'"
    assert_contains stdout 'torch_npu: run_ascend_pt'
    assert_contains stderr 'this release of torch_npu is unknown'
}

test_the_hidden_sitecustomize_still_runs() {
    stand_in
    echo 'print("theirs")' >site/sitecustomize.py
    run 0 python3 -B -c 'import sys; print("subprocess" in sys.modules)'
    printf 'theirs\nFalse\n' | assert_file stdout
    assert_empty stderr
}

test_every_sitecustomize_runs_once_in_any_order() {
    stand_in
    hook=$(msprof-torch --hook)
    mkdir -p second/share/msprof chained plain
    cp -R "$hook" second/share/msprof
    ln -s "$BUILD/bin" second
    second=second/share/msprof/torch-hook
    echo 'print("plain")' >plain/sitecustomize.py
    cat >chained/sitecustomize.py <<'END'
import importlib.machinery, importlib.util, os, sys
print("chained")
others = [entry for entry in sys.path if os.path.realpath(entry) != os.path.dirname(os.path.realpath(__file__))]
spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
spec.loader.exec_module(importlib.util.module_from_spec(spec))
END
    while read -r PYTHONPATH expected; do
        PYTHONPATH=$PYTHONPATH:site
        analyse "'run_ascend_pt', 'export_stack'"
        assert_equal "$(grep -v torch_npu: stdout | paste -sd ' ' -)" "$expected"
        echo 'msprof-torch: it does not write export_stack, so torch_npu does the analysis' | assert_file stderr
    done <<END
$hook:$hook:plain plain
$hook:$second:plain plain
$hook:$second:$hook:plain plain
chained:$hook:plain chained plain
$hook:chained:plain chained plain
$hook:chained:$second:plain chained plain
END
}

run_cases "$@"
