# shellcheck shell=sh
# What the tests of msprof-cluster's two engines share.

# capture_of PARENT N: the Nth capture.
capture_of() {
    prof-decode --list "$1" | sed -n "$2p"
}

# count_exports PARENT
count_exports() {
    find "$1" -name 'op_summary_*.csv' | wc -l
}

# assert_tables PARENT: they are what one pipeline makes of all captures.
assert_tables() {
    for table in ranks links; do
        prof-decode "$1" | prof-comm --table $table >expected.csv
        assert_same expected.csv "$1/cluster/$table.csv"
    done
    prof-path --by rank,kind "$1" >expected.csv
    assert_same expected.csv "$1/cluster/path.csv"
}

# install_hook CAPTURE COMMAND: makes hooked/bin/msprof-cluster, whose prof-timeline first runs the command when
# it exports that capture. Its prof-decode adds its arguments to the file "decodes".
install_hook() {
    mkdir -p hooked/bin
    cp "$BUILD/bin/msprof-cluster" hooked/bin
    ln -s "$BUILD/share" hooked
    ln -s "$BUILD/bin/prof-comm" "$BUILD/bin/prof-db" "$BUILD/bin/prof-path" "$BUILD/bin/prof-summary" hooked/bin
    cat >hooked/bin/prof-timeline <<EOF
#!/bin/sh
case \$* in *${1##*/}/*) $2 ;; esac
exec "$BUILD/bin/prof-timeline" "\$@"
EOF
    cat >hooked/bin/prof-decode <<EOF
#!/bin/sh
echo "\$*" >>'$PWD/decodes'
exec "$BUILD/bin/prof-decode" "\$@"
EOF
    chmod +x hooked/bin/prof-timeline hooked/bin/prof-decode
}

# await COMMAND...: until it succeeds.
await() {
    await_tries=0
    until "$@"; do
        [ $((await_tries += 1)) -lt 1200 ] || fail "never came true: $*"
        sleep 0.1
    done
}
