/*
 * This is Glushkov's automaton: its states are the words of the pattern, and a set of states is one machine
 * word. regexec would need the kernels as a string, and a call for each kernel and pattern takes longer than
 * decoding the kernel does.
 */
#include "tools/prof-advise/sequences/pattern.h"

struct parser {
    struct pattern *pattern;
    const char *source, *cursor;
    unsigned words;
};

struct fragment {
    uint64_t first, last;
    bool may_be_empty;
};

static char peek(struct parser *parser)
{
    parser->cursor += strspn(parser->cursor, " ");
    return *parser->cursor;
}

static bool take(struct parser *parser, char sign)
{
    bool is_next = peek(parser) == sign;
    parser->cursor += is_next;
    return is_next;
}

static void require(const struct parser *parser, bool is_sound)
{
    if (!is_sound)
        die("a rule's pattern is faulty, or too long, at '%s' in '%s'", parser->cursor, parser->source);
}

static uint64_t take_word(struct parser *parser)
{
    size_t length = strspn(parser->cursor, "abcdefghijklmnopqrstuvwxyz_");
    uint64_t operations = operations_called(parser->cursor, length);
    require(parser, operations && parser->words < PATTERN_WORD_LIMIT);
    parser->cursor += length;
    return operations;
}

static void link_words(struct pattern *pattern, uint64_t from, uint64_t to)
{
    for (; from; from &= from - 1)
        pattern->follow[__builtin_ctzll(from)] |= to;
}

static struct fragment parse_alternatives(struct parser *parser);

static struct fragment parse_item(struct parser *parser)
{
    struct fragment item;
    if (take(parser, '(')) {
        item = parse_alternatives(parser);
        require(parser, take(parser, ')'));
    } else {
        uint64_t operations = take_word(parser), word = UINT64_C(1) << parser->words++;
        for (; operations; operations &= operations - 1)
            parser->pattern->accepting[__builtin_ctzll(operations)] |= word;
        item = (struct fragment){word, word, false};
    }
    bool is_starred = take(parser, '*');
    if (is_starred || take(parser, '+'))
        link_words(parser->pattern, item.last, item.first);
    item.may_be_empty |= is_starred || take(parser, '?');
    return item;
}

static struct fragment parse_sequence(struct parser *parser)
{
    struct fragment sequence = {.may_be_empty = true};
    while (!strchr("|)!", peek(parser))) { /* strchr finds the NUL too */
        struct fragment item = parse_item(parser);
        link_words(parser->pattern, sequence.last, item.first);
        sequence = (struct fragment){sequence.first | (sequence.may_be_empty ? item.first : 0),
                                     item.last | (item.may_be_empty ? sequence.last : 0),
                                     sequence.may_be_empty && item.may_be_empty};
    }
    return sequence;
}

static struct fragment parse_alternatives(struct parser *parser)
{
    struct fragment any = {0};
    do {
        struct fragment one = parse_sequence(parser);
        any = (struct fragment){any.first | one.first, any.last | one.last,
                                any.may_be_empty || one.may_be_empty};
    } while (take(parser, '|'));
    return any;
}

void pattern_compile(struct pattern *pattern, const char *source)
{
    *pattern = (struct pattern){0};
    struct parser parser = {pattern, source, source, 0};
    struct fragment whole = parse_alternatives(&parser);
    pattern->first = whole.first;
    pattern->last = whole.last;
    while (take(&parser, '!'))
        pattern->forbidden_next |= take_word(&parser);
    require(&parser, !peek(&parser));
}

size_t pattern_match(const struct pattern *pattern, const struct kernel *kernels, size_t count)
{
    size_t longest = 0, pending = 0; /* a pending match awaits the operation after it */
    uint64_t expected = pattern->first;
    for (size_t i = 0; i < count && (expected || pending); i++) {
        const struct kind *kind = kernels[i].kind;
        if (only_moves(kind->class))
            continue;
        if (i && kind->is_foreach && kind == kernels[i - 1].kind) {
            pending += pending == i;
            continue;
        }
        if (pending && !(pattern->forbidden_next >> kind->operation & 1))
            longest = pending;
        uint64_t reached = expected & pattern->accepting[kind->operation];
        pending = reached & pattern->last ? i + 1 : 0;
        for (expected = 0; reached; reached &= reached - 1)
            expected |= pattern->follow[__builtin_ctzll(reached)];
    }
    return pending ? pending : longest;
}
