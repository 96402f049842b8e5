/* prof-grep: keeps the records that match. */
#include <locale.h>
#include <regex.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base/cli.h"
#include "common/base/process.h"
#include "common/stream/schema.h"
#include "common/where/where.h"

static const struct cli cli = {
    .name = "prof-grep",
    .help = "usage: prof-grep [-ivz] [--type LIST] REGEX [STREAM...]\n"
            "       prof-grep [-ivz] [--type LIST] [-e REGEX] --where EXPR [STREAM...]\n"
            "Keep the tasks whose name matches an extended regular expression. All other records pass.\n"
            "\n"
            "  -e, --regexp REGEX  the regular expression; of several, one must match\n"
            "  -i, --ignore-case   ignore case in it\n"
            "  --where EXPR        an expression in SQL on the fields that prof-dump shows, which must hold\n"
            "  -v, --invert-match  keep those that fail the test\n"
            "  --type LIST         test these types of record instead of task, such as api,mark\n"
            "  -z, --compress      compress the stream with zstd\n"
            "\n"
            "example: prof-grep --where \"duration_ns > 50000 and op_type = 'MatMulV2'\" PROF_* | "
            "prof-summary top\n",
};

struct request {
    struct cli_operands streams;
    cli_texts patterns;
    char *expression; /* or NULL */
    uint64_t types;
    bool ignore_case, invert, compress;
};

struct test {
    ARRAY(regex_t) patterns;
    const struct field *names[RECORD_TYPE_COUNT]; /* what the patterns are matched against */
    struct text_cache_owner answers;
    struct where *where; /* or NULL */
};

static void add_expression(const char *option, const char *expression, void *place)
{
    (void)option;
    struct request *request = place;
    char *earlier = request->expression;
    request->expression = earlier ? xasprintf("(%s\n) AND (%s\n)", earlier, expression) : xstrdup(expression);
    free(earlier);
}

static struct request parse_arguments(int argc, char **argv)
{
    struct request request = {0};
    const struct cli_option table[] = {
        {"regexp", 'e', .texts = &request.patterns},
        {"ignore-case", 'i', .given = &request.ignore_case},
        {"invert-match", 'v', .given = &request.invert},
        {"where", .parse = add_expression, .place = &request},
        {"type", .parse = parse_record_types, .place = &request.types},
        {"compress", 'z', .given = &request.compress},
        {"zstd", .given = &request.compress},
        {0},
    };
    request.streams = cli_parse(&cli, table, argc, argv);
    /* With --where the regular expression is optional, so an operand that exists is a stream. */
    const char *first = request.streams.count ? request.streams.items[0] : NULL;
    if (first && !request.patterns.count &&
        (!request.expression || (strcmp(first, "-") != 0 && access(first, F_OK) != 0))) {
        *ARRAY_PUSH(request.patterns) = first;
        request.streams.items++;
        request.streams.count--;
    }
    if (!request.patterns.count && !request.expression)
        die_usage("give a regular expression, or --where");
    if (!request.types)
        request.types = UINT64_C(1) << RECORD_TASK;
    return request;
}

static const struct field *name_field(const struct schema *schema)
{
    static const char *const keys[] = {"name", "message", "metric"};
    for (size_t k = 0; k < COUNT_OF(keys); k++)
        for (const struct field *field = schema->fields; field != schema->fields + schema->field_count;
             field++)
            if (strcmp(field->name, keys[k]) == 0 &&
                (field->kind == FIELD_TEXT || field->kind == FIELD_MESSAGE))
                return field;
    die_usage("a record of type %s has no name to match; use --where", schema->name);
}

/* All text in a stream is UTF-8, whatever the user's locale. */
static void match_whole_characters(void)
{
    if (setlocale(LC_CTYPE, "C.UTF-8"))
        return;
    /* The binary archive and the wheel bring the locale along, for machines that lack it. */
    char *locales = sibling_path("../share/msprof/locale");
    if (setenv("LOCPATH", locales, 1) == 0)
        (void)setlocale(LC_CTYPE, "C.UTF-8");
    free(locales);
}

static struct test prepare_test(const struct request *request)
{
    struct test test = {0};
    match_whole_characters();
    ARRAY_RESERVE(test.patterns, request->patterns.count);
    for (size_t i = 0; i < request->patterns.count; i++) {
        regex_t *pattern = ARRAY_PUSH(test.patterns);
        int error = regcomp(pattern, request->patterns.items[i],
                            REG_EXTENDED | REG_NOSUB | (request->ignore_case ? REG_ICASE : 0));
        char reason[128];
        if (error && regerror(error, pattern, reason, sizeof reason))
            die_usage("%s: not a regular expression: %s", request->patterns.items[i], reason);
    }
    for (size_t type = 0; test.patterns.count && type < RECORD_TYPE_COUNT; type++)
        if (request->types >> type & 1)
            test.names[type] = name_field(&schemas[type]);
    if (request->expression)
        test.where = where_new("--where", request->expression, request->types);
    return test;
}

static bool name_matches(struct test *test, struct text *name)
{
    enum { UNTRIED, MATCHES, DIFFERS };
    uint64_t *answer = &text_cache(name, &test->answers)->number;
    for (size_t i = 0; *answer == UNTRIED && i < test->patterns.count; i++) {
        int result = regexec(&test->patterns.items[i], name->bytes, 0, NULL, 0);
        if (result == REG_ESPACE)
            die("out of memory");
        if (!result)
            *answer = MATCHES;
    }
    if (*answer == UNTRIED)
        *answer = DIFFERS;
    return *answer == MATCHES;
}

static bool passes(struct test *test, const struct record *record)
{
    const struct field *name = test->names[record->type];
    return (!name || name_matches(test, FIELD_AT(struct text *const, record, name))) &&
           (!test->where || where_holds(test->where, record));
}

static void test_free(struct test *test)
{
    for (size_t i = 0; i < test->patterns.count; i++)
        regfree(&test->patterns.items[i]);
    free(test->patterns.items);
    if (test->where)
        where_free(test->where);
}

int main(int argc, char **argv)
{
    struct request request = parse_arguments(argc, argv);
    struct test test = prepare_test(&request);
    struct stream_writer *writer = stream_create(request.compress);
    struct stream_reader *reader = stream_open(request.streams.items, request.streams.count);
    bool any_kept = false;
    for (const struct prologue *prologue; (prologue = stream_next_capture(reader));) {
        stream_write_prologue(writer, prologue);
        if (test.where)
            where_begin_capture(test.where, prologue);
        for (const struct record *record; (record = stream_next(reader));) {
            bool is_tested = request.types >> record->type & 1;
            if (is_tested && passes(&test, record) == request.invert)
                continue;
            any_kept |= is_tested;
            stream_write(writer, record);
        }
    }
    stream_finish(writer);
    if (!any_kept)
        warning("no record matches");
    test_free(&test);
    free(request.patterns.items);
    free(request.expression);
    return stream_close(reader);
}
