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

uint64_t cli_number(const char *option, const char *argument, uint64_t limit)
{
    char *end;
    errno = 0;
    uint64_t value = strtoull(argument, &end, 10);
    if (*argument < '0' || *argument > '9' || *end || errno || value > limit)
        die_usage("%s takes a whole number from 0 to %" PRIu64 ", not \"%s\"", option, limit, argument);
    return value;
}
