#!/bin/sh
# A clone and the source archive.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/packages.sh"

# assert_installs_and_exports SOURCE SETTING...
assert_installs_and_exports() {
    make -s -C "$@" install PREFIX="$PWD/prefix"
    rm -rf "$1"
    prefix/bin/prof-generate sample
    prefix/bin/msprof --export=on --output=sample
    assert test -s sample/*/mindstudio_profiler_output/op_summary_*.csv
}

# Optimizing would be most of the time of the build.
test_a_clone_installs_and_exports() {
    [ -e "$ROOT/.git" ] || skip 'this is no git checkout'
    git clone --quiet "file://$ROOT" clone
    assert_installs_and_exports clone BUILD=build CFLAGS=-O0
}

test_the_source_archive_gives_the_same_packages_and_installs() {
    make -s -C "$ROOT" dist BUILD="$PWD"
    umask 077
    export TZ=CST-8 LC_ALL=C.UTF-8
    source=msprof-$version
    tar -xzf "$source.tar.gz" --no-same-permissions
    for arch in x86_64 aarch64; do
        make -s -C "$source" dist-binary wheel BUILD=build ARCH=$arch
        for package in "$source-linux-$arch.tar.gz" "msprof_filters-$version-py3-none-manylinux2014_$arch.whl"; do
            assert cmp "$PACKAGES/$package" "$source/build/$package"
        done
    done
    # The objects are there already, and are linked again in the usual way.
    rm -r "$source/build/static-x86_64/bin"
    assert_installs_and_exports "$source" BUILD=build/static-x86_64
}

run_cases "$@"
