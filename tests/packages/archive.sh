#!/bin/sh
# The binary archives. It must run as root.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/packages.sh"

set_up() {
    run_usual_workload
}

# unpack ARCH DIR: the top directory of the archive becomes DIR.
unpack() {
    top=msprof-$version-linux-$1
    assert_equal "$(tar -tzf "$PACKAGES/$top.tar.gz" | cut -d / -f 1 | uniq)" "$top"
    busybox tar -xzf "$PACKAGES/$top.tar.gz"
    mv "$top" "$2"
}

# add_to_root PROGRAM: with the libraries that it needs.
add_to_root() {
    cp "$(command -v "$1")" root/bin
    ldd "root/bin/$1" | grep -o '/[^ ]*' | xargs -r cp --parents -t root
}

make_root() {
    umask 022
    mkdir -p root/bin root/dev
    mkdir -m 1777 root/tmp
    touch root/dev/null
    add_to_root busybox
    busybox --list | grep -vx busybox | xargs -I {} ln -s busybox root/bin/{}
    cp "$ROOT/tests/packages/workload" root/bin
    chmod -R a+rX root
}

assert_works_in_root() {
    # shellcheck disable=SC2016 # for the inner shell
    assert_usual_results root/work unshare --mount sh -ec 'mount --bind /dev/null ../dev/null
        exec chroot --userspec=65534:65534 --groups= .. /bin/env -i PATH="/any where/bin:/bin" sh -c "cd work && workload"'
    assert_equal "$(stat -c %u root/work/sample.html)" 65534
}

test_x86_64_runs_for_a_plain_user_beside_busybox_alone() {
    make_root
    unpack x86_64 'root/any where'
    assert_works_in_root
}

test_aarch64_does_so_under_qemu() {
    make_root
    add_to_root qemu-aarch64
    unpack aarch64 'root/any where'
    emulate 'root/any where'
    assert_works_in_root
}

test_nothing_of_an_installation_is_missing() {
    for arch in x86_64 aarch64; do
        unpack $arch $arch
        assert_complete $arch
        for words in 'libc6-dev' 'libsqlite3-dev' 'libzstd-dev' 'Meta Platforms' 'Redistributions in binary form' \
            'Version 2.1, February 1999' 'GCC RUNTIME LIBRARY EXCEPTION'; do
            assert_contains $arch/share/doc/msprof/NOTICES "$words"
        done
    done
}

test_no_more_is_needed_than_the_manual_says() {
    for arch in x86_64 aarch64; do
        unpack $arch $arch
        for program in "$arch"/bin/prof-*; do
            run 0 readelf --dynamic --notes "$program"
            assert_contains stdout 'no dynamic section'
            kernel=$(sed -n 's/.*OS: Linux, ABI: \(.*\)\.0$/\1/p' stdout)
            assert_contains "$ROOT/man/msprof-install.7" "Linux $kernel on $arch"
        done
        run 0 readelf --version-info $arch/lib/libprofctl.so.1
        assert_equal "$(grep -o 'GLIBC_[0-9.]*' stdout | sort -V | tail -n 1)" GLIBC_2.17
    done
}

run_cases "$@"
