#!/bin/sh
# The wheels, wherever pip can put them.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/packages.sh"

# As for most users, Python is to leave its caches beside the modules.
unset PYTHONDONTWRITEBYTECODE

set_up() {
    run_usual_workload
}

# pip_install ARCH OPTION...: with the pip of $python.
pip_install() {
    wheel=$PACKAGES/msprof_filters-$version-py3-none-manylinux2014_$1.whl
    shift
    "$python" -m pip install --no-index "$@" "$wheel"
}

make_venv() {
    /usr/bin/python3 -m venv 'an env'
    prefix="$PWD/an env" python="$PWD/an env/bin/python3"
}

# found_script PATH: prints what the frameworks take for that file of the vendor's.
found_script() {
    "$python" -c 'import os, shutil, sys
print(os.path.join(os.path.realpath(shutil.which("msprof")).split("tools")[0], sys.argv[1]))' \
        "tools/profiler/profiler_tool/analysis/$1"
}

assert_frameworks_are_served() {
    run 0 "$(found_script msprof/msprof.py)" query -dir work/sample
    assert_contains stdout 'Job Info'
    run 0 "$(found_script interface/get_msprof_info.py)" -dir work/sample/*/device_0
    assert_jq stdout .status 0

    mkdir -p site/torch_npu/profiler/analysis
    echo 'from .analysis._npu_profiler import NpuProfiler' >site/torch_npu/profiler/__init__.py
    echo 'class NpuProfiler: analyse = lambda input_path, analysis_type, output_path, **kwargs: None' \
        >site/torch_npu/profiler/analysis/_npu_profiler.py
    prof-generate --scenario torch hooked
    run 0 env PYTHONPATH="$(msprof-torch --hook):site" "$python" -c \
        'from torch_npu.profiler import NpuProfiler; NpuProfiler.analyse("hooked")'
    assert_empty stderr
    assert test -s hooked/*/ASCEND_PROFILER_OUTPUT/trace_view.json
}

# Python makes caches of its own modules as it goes.
list_files() {
    find "$prefix" ! -type d \( ! -name '*.pyc' -o -path "$prefix/*msprof*" \) | sort
}

# install_use_and_remove ARCH PIP_OPTION...: with $python, into $prefix.
install_use_and_remove() {
    list_files >before
    pip_install "$@"
    assert_complete "$prefix"
    [ "$1" = x86_64 ] || emulate "$prefix"
    assert_works "$prefix"
    PATH=$prefix/bin:$PATH
    assert_frameworks_are_served
    rm -f "$prefix"/bin/*.elf
    "$python" -m pip uninstall --yes msprof-filters
    list_files | assert_file before
}

test_a_virtual_environment() {
    make_venv
    install_use_and_remove x86_64
}

test_aarch64_under_qemu() {
    make_venv
    run 1 pip_install aarch64
    assert_contains stderr 'not a supported wheel'
    export _PYTHON_HOST_PLATFORM=linux-aarch64
    install_use_and_remove aarch64
}

test_a_conda_environment() {
    command -v micromamba >/dev/null || skip 'needs micromamba'
    prefix=$PWD/conda python=$PWD/conda/bin/python3
    micromamba create --yes --quiet --root-prefix "$PWD/cache" --prefix "$prefix" --override-channels -c conda-forge \
        python pip
    install_use_and_remove x86_64
}

test_the_users_own_directory() {
    prefix=$PWD/local python=/usr/bin/python3
    mkdir "$prefix"
    # Debian's pip wants the second also for --user.
    export PYTHONUSERBASE="$prefix" PIP_BREAK_SYSTEM_PACKAGES=1
    install_use_and_remove x86_64 --user
}

test_no_python_starts_on_the_way_to_a_filter() {
    make_venv
    pip_install x86_64
    assert_usual_results work env PATH="$prefix/bin:$PATH" strace -f -e trace=execve -o ../trace "$ROOT/tests/packages/workload"
    grep -o 'execve("[^"]*"' trace | sed 's|.*/||' >started
    assert_contains started prof-timeline
    assert_lacks started python
}

test_python_changes_path_only_if_the_first_msprof_is_the_copy() {
    make_venv
    pip_install x86_64
    mkdir vendor
    install /dev/null vendor/msprof
    original=$prefix/tools/profiler/bin
    while IFS='|' read -r given expected; do
        run 0 env PATH="$given" "$python" -c 'import os; print(os.environ["PATH"])'
        assert_equal "$(cat stdout stderr)" "${expected:-$given}"
    done <<END
/bin:$prefix/bin:vendor|/bin:$original:$prefix/bin:vendor
$original:$prefix/bin
vendor:$prefix/bin
$BUILD/bin:$prefix/bin
/bin
END
}

test_a_collection_reaches_the_vendors_msprof() {
    make_venv
    pip_install x86_64
    mkdir vendor
    printf '#!/bin/sh\necho "$*"\n' >vendor/msprof
    chmod +x vendor/msprof
    for first in "$prefix/bin" "$prefix/tools/profiler/bin:$prefix/bin"; do
        run 0 env PATH="$first:$PWD/vendor:$PATH" msprof --output=run ./train
        assert_equal "$(cat stdout)" "--python-path=$prefix/tools/profiler/bin/msprof-python --output=run ./train"
    done
}

run_cases "$@"
