#!/bin/sh
# The example of msprof-install(7), from the page's own text.
. "$(dirname "$0")/../lib/harness.sh"

test_the_kernels_have_the_nanoseconds_of_the_csv_text() {
    prof-generate sample
    msprof --export=on --output=sample
    sed -n '/^import glob/,/^\.Ed/p' "$ROOT/man/msprof-install.7" | sed '$d' >example.py
    cat >>example.py <<'END'
import csv
rows = [row for row in csv.DictReader(open(*glob.glob("sample/*/*/op_summary_*.csv")))
        if row["Task Type"] != "COMMUNICATION"]
def nanoseconds(microseconds):
    return int(microseconds.replace(".", ""))
expected = [(row["Op Name"], row["OP Type"], nanoseconds(row["Task Start Time(us)"]), nanoseconds(row["Task Duration(us)"]))
            for row in rows]
loaded = [(kernel.name, kernel.type, kernel.start.value, kernel.duration.value) for kernel in kernels.itertuples()]
assert sorted(loaded) == sorted(expected), (loaded, expected)
assert any(int(float(start)) != start for _, _, start, _ in expected), "a double would have done"
END
    /usr/bin/python3 example.py
}

run_cases "$@"
