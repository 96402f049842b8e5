#include "common/base/cli.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/base/out.h"

static _Noreturn void answer(const char *text)
{
    struct out *out = out_stdout();
    out_string(out, text);
    out_close(out);
    exit(EXIT_SUCCESS);
}

int cli_next(const struct cli *cli, int argc, char **argv)
{
    program_name = cli->name;
    /* A file size limit is then a write error like any other, with a message and a clean-up. */
    (void)signal(SIGXFSZ, SIG_IGN);

    char short_options[64];
    char version[64];
    (void)snprintf(short_options, sizeof short_options, ":%sh", cli->short_options ? cli->short_options : "");
    int option = getopt_long(argc, argv, short_options, cli->long_options, NULL);
    switch (option) {
    case 'h':
    case OPTION_HELP:
        answer(cli->help);
    case OPTION_VERSION:
        (void)snprintf(version, sizeof version, "%s %s\n", cli->name, PROF_VERSION);
        answer(version);
    case ':':
        die_usage("%s needs a value", argv[optind - 1]);
    case '?':
        if (optopt && optopt < OPTION_HELP && strncmp(argv[optind - 1], "--", 2) != 0)
            die_usage("unknown option -%c", optopt);
        die_usage(optopt ? "%s takes no value" : "unknown option %s", argv[optind - 1]);
    default:
        return option;
    }
}

static bool takes_value(const struct cli_option *row)
{
    return row->text || row->u32 || row->u64 || row->texts || row->parse;
}

static void apply(const struct cli_option *row, const char *value)
{
    char option[64];
    if (row->letter)
        (void)snprintf(option, sizeof option, "-%c", row->letter);
    else
        (void)snprintf(option, sizeof option, "--%s", row->name);

    if (row->given)
        *row->given = true;
    if (row->count && ++*row->count > 1 && row->if_repeated)
        die_usage("%s", row->if_repeated);
    if (row->action)
        row->action();
    if (row->text)
        *row->text = value;
    if (row->u32)
        *row->u32 = (uint32_t)cli_number(option, value, MIN(row->limit, UINT32_MAX));
    if (row->u64)
        *row->u64 = cli_number(option, value, row->limit);
    if (row->texts)
        *ARRAY_PUSH(*row->texts) = value;
    if (row->parse)
        row->parse(option, value, row->place);
}

/* What getopt_long returns for a row. */
static int code_of(const struct cli_option *table, size_t row)
{
    return table[row].letter ? table[row].letter : OPTION_FIRST_FREE + (int)row;
}

struct cli_operands cli_parse(const struct cli *cli, const struct cli_option *table, int argc, char **argv)
{
    enum { ROW_LIMIT = 30 };
    struct option names[ROW_LIMIT + 3] = {CLI_COMMON_OPTIONS};
    char letters[2 * ROW_LIMIT + 1] = "", *end = letters;
    size_t count = 0;
    for (; table && table[count].name; count++) {
        const struct cli_option *row = &table[count];
        if (count == ROW_LIMIT)
            die("too many options");
        names[2 + count] = (struct option){row->name, takes_value(row), NULL, code_of(table, count)};
        if (row->letter)
            *end++ = row->letter;
        if (row->letter && takes_value(row))
            *end++ = ':';
    }
    struct cli whole = {cli->name, cli->help, letters, names};
    for (int code; (code = cli_next(&whole, argc, argv)) != -1;)
        for (size_t row = 0; row < count; row++)
            if (code_of(table, row) == code) {
                apply(&table[row], optarg);
                break;
            }
    return (struct cli_operands){argv + optind, argc - optind};
}

uint64_t cli_number(const char *option, const char *argument, uint64_t limit)
{
    char *end;
    errno = 0;
    uint64_t value = strtoull(argument, &end, 10);
    if (*argument < '0' || *argument > '9' || *end || errno || value > limit)
        die_usage("%s takes a whole number from 0 to %" PRIu64 ", not \"%s\"", option, limit, argument);
    return value;
}
