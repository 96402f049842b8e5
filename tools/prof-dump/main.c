/* prof-dump: the record stream as JSON Lines. */
#include "common/base/cli.h"
#include "common/formats/record_json.h"

static const struct cli cli = {
    .name = "prof-dump",
    .help = "usage: prof-dump [STREAM...]\n"
            "Print a record stream as JSON Lines, one record a line. prof-pack is the inverse.\n"
            "\n"
            "example: prof-decode PROF_* | prof-dump | jq -c 'select(.type == \"task\") | [.name, "
            ".duration_ns]'\n",
};

static void dump_capture(struct out *out, struct stream_reader *reader, const struct prologue *prologue)
{
    struct counter_plan *plan = counter_plan_new(prologue);
    struct record description;

    for (size_t i = 0; prologue_record(prologue, i, &description); i++)
        record_json_line(out, &description, prologue, plan);
    for (const struct record *record; (record = stream_next(reader));)
        record_json_line(out, record, prologue, plan);
    counter_plan_free(plan);
}

int main(int argc, char **argv)
{
    const struct cli_option no_options[] = {{0}};
    struct cli_operands operands = cli_parse(&cli, no_options, argc, argv);
    struct stream_reader *reader = stream_open(operands.items, operands.count);
    struct out *out = out_stdout();
    for (const struct prologue *prologue; (prologue = stream_next_capture(reader));)
        dump_capture(out, reader, prologue);
    out_string(out, "{\"type\":\"end\"}\n");
    out_close(out);
    return stream_close(reader);
}
