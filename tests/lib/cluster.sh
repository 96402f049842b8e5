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
}

# install_hook CAPTURE COMMAND: makes hooked/msprof-cluster, whose export of the capture begins with the command.
install_hook() {
    mkdir hooked
    cp "$BUILD/bin/msprof-cluster" hooked
    ln -s "$BUILD/bin/prof-decode" "$BUILD/bin/prof-comm" hooked
    cat >hooked/msprof <<EOF
#!/bin/sh
case \$* in --export*${1##*/}) $2 ;; esac
exec "$BUILD/bin/msprof" "\$@"
EOF
    chmod +x hooked/msprof
}

# await COMMAND...: until it succeeds.
await() {
    await_tries=0
    until "$@"; do
        [ $((await_tries += 1)) -lt 1200 ] || fail "never came true: $*"
        sleep 0.1
    done
}
