# shellcheck shell=sh
# What the tests of the msprof script share. Source it after harness.sh.

# Every case gets its own copy of the script, so that it can replace programs and TEST_SHELL can run it.
own_msprof() {
    tree=$PWD/tree
    mkdir -p "$tree/bin"
    cp -R "$BUILD/tools" "$tree"
    ln -s "$BUILD/share" "$tree/share"
    ln -s "$BUILD"/bin/prof-* ../tools/profiler/bin/msprof "$tree/bin"
    sed -i "1s|.*|#!${TEST_SHELL:-/bin/sh}|" "$tree/tools/profiler/bin/msprof"
    PATH=$tree/bin:$PATH
}

# replace_program NAME <<EOF: puts a shell script in its place, in which $real is the program.
replace_program() {
    rm -f "$tree/bin/$1"
    {
        printf '#!/bin/sh\nreal=%s\n' "'$(command -v "$1")'"
        cat
    } >"$tree/bin/$1"
    chmod +x "$tree/bin/$1"
    hash -r
}

restore_program() {
    ln -sf "$BUILD/bin/$1" "$tree/bin/$1"
}

# For set_up.
generate_captures() {
    prof-generate sample
    prof-generate --ranks 4 job
}

# Copies the sample to `capture`, whose exports go to `exported`.
# shellcheck disable=SC2034 # for the caller
own_capture() {
    own_msprof
    cp -R "$SHARED"/sample/PROF_* capture
    exported=capture/mindstudio_profiler_output
}

# Copies the job to `job`. Its captures are rank0 to rank3.
own_job() {
    own_msprof
    mkdir job
    rank=0
    for original in $(prof-decode --list "$SHARED/job"); do
        cp -R "$original" "job/rank$rank"
        rank=$((rank + 1))
    done
}

# snapshot DIR: every name under it, and the checksum of every file.
snapshot() {
    (cd "$1" && find . && find . -type f -exec cksum {} +) | sort
}

# names DIR: its entries on one line, with S for a stamp.
names() {
    find "$1/" -mindepth 1 -maxdepth 1 -printf '%f\n' | sed -E 's/[0-9]{14}/S/' | sort | paste -sd ' ' -
}

# count PATTERN: how many files it has matched.
count() {
    if [ -e "$1" ]; then echo $#; else echo 0; fi
}

# cut_short CAPTURE: makes it look as it did halfway through its collection.
cut_short() {
    rm "$1"/*/end_info* "$1"/device_*/data/stars_soc*.done
    for slice in "$1"/device_*/data/stars_soc*; do
        records=$(($(wc -c <"$slice") / 128))
        truncate -s $((records * 64)) "$slice"
    done
}

# results DIR: the checksums of its files, whose names lose their stamps.
results() {
    (cd "$1" && find . -type f -exec cksum {} +) | sed -E 's/[0-9]{14}(\.|$)/S\1/' | sort
}
