/* prof-advise: says what to change in a program, by the time at stake. */
#include "tools/prof-advise/output/print.h"

static const struct cli cli = {
    .name = "prof-advise",
    .help = "usage: prof-advise [-n ROWS] [--format FORMAT] [STREAM|DIR...]\n"
            "Say what to change in a run or a job, the finding with the most time first.\n"
            "\n"
            "  -n, --rows ROWS  how many findings (10); 0 for all\n"
            "  --format FORMAT  csv, json, markdown or table, which is a paragraph for each finding;\n"
            "                   the default is table on a terminal, else csv\n"
            "\n"
            "example: prof-advise PROF_000001\n",
};

int main(int argc, char **argv)
{
    enum table_format format = table_default_format();
    uint64_t rows = 10;
    const struct cli_option options[] = {
        {"format", .parse = table_format_option, .place = &format},
        {"rows", 'n', .u64 = &rows, .limit = UINT64_MAX},
        {0},
    };
    struct cli_operands input = cli_parse(&cli, options, argc, argv);

    struct stream_reader *reader = stream_open(input.items, input.count);
    struct advice advice = {0};
    advise(&advice, reader);
    int status = stream_close(reader);

    size_t found = advice.findings.all.count;
    print_advice(&advice, format, rows ? MIN(rows, found) : found, input);
    advice_free(&advice);
    return status;
}
