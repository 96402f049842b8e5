/*
 * What the command lines of all tools share. Every help text has this shape:
 *
 *     usage: prof-NAME [-z] [--format FORMAT] [STREAM...]
 *     Say in the imperative what the tool does, right under the usage lines.
 *
 *       -z, --compress   compress the stream with zstd
 *       --format FORMAT  csv, json, markdown or table; the default is table on a terminal, else csv
 *
 *     example: prof-decode PROF_* | prof-NAME
 *
 * An operand that is a record stream is STREAM, any other file is FILE, and a directory is DIR. An option's
 * value is a word in capitals, or N for a number. Every short option has a long one, and these mean the same
 * in every tool: -o, --output DIR; -z, --compress; -n, --rows ROWS; --format FORMAT; --stamp STAMP; --list.
 */
#ifndef COMMON_BASE_CLI_H
#define COMMON_BASE_CLI_H

#include <stdint.h>

#include "common/base/alloc.h"

struct cli {
    const char *name;
    const char *help; /* in the shape shown above */
};

typedef ARRAY(const char *) cli_texts;

/*
 * A row of a tool's table of options. It names the places that the option fills, and the option takes a value
 * if one of them needs it. A place keeps its default until the option is given.
 *
 *     const struct cli_option table[] = {
 *         {"compress", 'z', .given = &compress},
 *         {"rows", 'n', .u64 = &rows, .limit = UINT64_MAX, .given = &has_rows},
 *         {"split", .parse = parse_size, .place = &slice_bytes},
 *         {0},
 *     };
 */
struct cli_option {
    const char *name; /* without the dashes */
    char letter;      /* or 0 */

    /* These need no value. Rows may share a place, to learn whether any of them was given. */
    bool *given;
    unsigned *count;
    const char *if_repeated; /* with `count`: the usage error for a count above 1 */
    void (*action)(void);    /* for an option that answers at once and exits, as --help does */

    /* Of several values, these keep the last. */
    const char **text;
    uint32_t *u32;
    uint64_t *u64;
    uint64_t limit; /* the greatest number allowed */

    /* These get every value. `option` is for messages: "-n" if the row has a letter, else "--split". */
    cli_texts *texts; /* the caller frees its items */
    void (*parse)(const char *option, const char *value, void *place);
    void *place;
};

/* The arguments that are not options. */
struct cli_operands {
    char **items;
    int count;
};

/*
 * Applies the options from left to right. `table` ends with a row of zeros. This answers -h,
 * --help and --version, refuses wrong usage, and sets program_name, so call it first.
 */
struct cli_operands cli_parse(const struct cli *cli, const struct cli_option *table, int argc, char **argv);

/* A decimal argument of `option`, up to `limit`. Anything else is wrong usage. */
uint64_t cli_number(const char *option, const char *argument, uint64_t limit);

#endif
