#include "common/base/cli.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/base/out.h"

/* getopt_long gives a short option as its letter. The codes of long options lie above all letters. */
enum { CODE_HELP = 256, CODE_VERSION, CODE_FIRST_ROW };

enum { ROW_LIMIT = 64 };

/* A table of options in the form that getopt_long takes. */
struct getopt_tables {
    char letters[2 * ROW_LIMIT + sizeof ":h"];
    struct option names[ROW_LIMIT + 3]; /* with --help, --version and the end */
};

static _Noreturn void answer(const char *text)
{
    struct out *out = out_stdout();
    out_string(out, text);
    out_close(out);
    exit(EXIT_SUCCESS);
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

static struct getopt_tables translate(const struct cli_option *table)
{
    struct getopt_tables tables = {
        .letters = ":h",
        .names = {{"help", no_argument, NULL, CODE_HELP}, {"version", no_argument, NULL, CODE_VERSION}},
    };
    char *letter = strchr(tables.letters, '\0');
    for (int i = 0; table[i].name; i++) {
        if (i == ROW_LIMIT)
            die("the table of options has more than %d rows", ROW_LIMIT);
        int argument = takes_value(&table[i]) ? required_argument : no_argument;
        tables.names[2 + i] = (struct option){table[i].name, argument, NULL, CODE_FIRST_ROW + i};
        if (table[i].letter)
            *letter++ = table[i].letter;
        if (table[i].letter && argument == required_argument)
            *letter++ = ':';
    }
    return tables;
}

static const struct cli_option *row_of(const struct cli_option *table, int code)
{
    if (code >= CODE_FIRST_ROW)
        return &table[code - CODE_FIRST_ROW];
    while (table->letter != code)
        table++;
    return table;
}

struct cli_operands cli_parse(const struct cli *cli, const struct cli_option *table, int argc, char **argv)
{
    program_name = cli->name;
    /* A file size limit is then a write error like any other, with a message and a clean-up. */
    (void)signal(SIGXFSZ, SIG_IGN);

    struct getopt_tables tables = translate(table);
    char version[64];
    for (int code; (code = getopt_long(argc, argv, tables.letters, tables.names, NULL)) != -1;) {
        switch (code) {
        case 'h':
        case CODE_HELP:
            answer(cli->help);
        case CODE_VERSION:
            (void)snprintf(version, sizeof version, "%s %s\n", cli->name, PROF_VERSION);
            answer(version);
        case ':':
            die_usage("%s needs a value", argv[optind - 1]);
        case '?':
            if (optopt && optopt < CODE_HELP)
                die_usage("unknown option -%c", optopt);
            die_usage(optopt ? "%s takes no value" : "unknown option %s", argv[optind - 1]);
        default:
            apply(row_of(table, code), optarg);
        }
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
