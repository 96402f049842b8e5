#!/bin/sh
# What happens when a field or a record type is added. Each case changes a copy of common/ and compiles it.
. "$(dirname "$0")/../lib/harness.sh"

compile() {
    cc -std=c11 -D_GNU_SOURCE -DPROF_VERSION='""' -I. "$@"
}

# add_family NUMBER SECTION FIELDS: adds the record type "probe".
add_family() {
    rm -rf common
    cp -R "$ROOT/common" .
    cat >common/stream/records/probes.h <<END
#include "common/stream/records/declare.h"
#define PROBE_FIELDS(r) $3
struct probe { PROBE_FIELDS(probe) };
#define PROBE_RECORDS(EACH) EACH(RECORD_PROBE, $1, probe, $2, probe, PROBE_FIELDS)
END
    sed -i -e 's|^#define COMMON_STREAM_RECORD_H$|&\n#include "common/stream/records/probes.h"|' \
        -e 's|^    DESCRIPTION_RECORDS(EACH)|& PROBE_RECORDS(EACH)|' common/stream/record.h
}

# compiles STATUS NUMBER SECTION FIELDS. Warnings are off, so a refusal does not depend on -Werror.
compiles() {
    add_family "$2" "$3" "$4"
    run "$1" compile -w -fsyntax-only common/stream/wire_encode.c
}

# numbered_fields COUNT KIND: f1, f2 and so on.
numbered_fields() {
    seq -s ' ' -f "FIELD(r, $2, f%g)" "$1"
}

# write_stream: builds the statements on standard input into a program that writes the file `stream`.
write_stream() {
    cat >write.c <<END
#include "common/stream/stream.h"
int main(void)
{
    struct arena arena = {0};
    struct record record;
    struct stream_writer *writer = stream_create(false);
    record_init(&record, RECORD_CAPTURE);
    stream_write(writer, &record);
    $(cat)
    stream_finish(writer);
}
END
    compile -c common/base/*.c common/sort/*.c common/stream/*.c
    compile -o write write.c ./*.o -pthread -lsqlite3 -lzstd -lm
    ./write >stream
}

test_a_field_of_the_wrong_type_does_not_compile() {
    compiles 0 63 TIMED 'TIMED_FIELDS(r) PART(struct origin o) PART_FIELD(r, U64, o.connection, "key")'
    for kind in U32 I64 REAL BOOL TEXT NUMBERS; do
        compiles 1 63 TIMED "TIMED_FIELDS(r) PART(struct origin o) PART_FIELD(r, $kind, o.connection, \"key\")"
        assert grep -qi generic stderr
    done
}

test_too_many_fields_do_not_compile() {
    compiles 0 63 DESCRIPTION "$(numbered_fields 112 U32)"
    compiles 1 63 DESCRIPTION "$(numbered_fields 113 U32)"
    assert_contains stderr 'has more than FIELD_LIMIT fields'
}

test_a_number_that_is_taken_or_out_of_range_does_not_compile() {
    compiles 1 12 TIMED 'TIMED_FIELDS(r)'
    assert_contains stderr 'duplicate case'
    for number in 2 64; do
        compiles 1 "$number" TIMED 'TIMED_FIELDS(r)'
        assert_contains stderr 'is out of range'
    done
}

test_a_timed_record_must_begin_with_its_times() {
    compiles 1 63 TIMED 'FIELD(r, U32, first) TIMED_FIELDS(r)'
    assert_contains stderr 'must begin with TIMED_FIELDS'
}

test_a_later_version_reads_its_additions_and_this_one_skips_them() {
    add_family 63 DESCRIPTION "$(numbered_fields 111 ID) FIELD(r, MESSAGE, last)"
    sed -i 's|^#define TASK_FIELDS(r)|#define PRESENT_TASK_FIELDS(r)|
        s|^struct task {|#define TASK_FIELDS(r) PRESENT_TASK_FIELDS(r) FIELD(r, OPTIONAL, extra) FIELD(r, TEXT, more)\n&|' \
        common/stream/records/tasks.h
    write_stream <<END
    static char long_text[5000];
    __builtin_memset(long_text, 'x', sizeof long_text);
    record_init(&record, RECORD_PROBE);
    $(seq -f 'record.probe.f%g = UINT64_MAX;' 111)
    record.probe.last = text_new(&arena, long_text, sizeof long_text);
    stream_write(writer, &record);

    record_init(&record, RECORD_TASK);
    record.task.comm_op = 7;
    stream_write(writer, &record);
    record.task.extra = 0;
    record.task.more = text_new(&arena, "new", 3);
    stream_write(writer, &record);
END
    mkdir tools
    cp -R "$ROOT/tools/prof-dump" tools
    compile -o later-dump tools/prof-dump/*.c common/formats/record_json.c common/analysis/core_counters.c \
        ./*.o -pthread -lsqlite3 -lzstd -lm
    ./later-dump stream >later
    assert_jq later 'select(.type == "probe") | [([.[] | select(. == "18446744073709551615")] | length), (.last | length)]' \
        '[111,5000]'
    assert_jq later 'map(select(.type == "task") | [.comm_op, .extra, .more])' '[[7,null,null],[7,0,"new"]]' -s

    prof-dump stream >present
    jq -c 'select(.type != "probe") | del(.extra, .more)' later >expected
    jq -c . present | assert_file expected
}

run_cases "$@"
