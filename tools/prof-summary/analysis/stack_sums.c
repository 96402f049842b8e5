#include "tools/prof-summary/analysis/stack_sums.h"

#include <stdlib.h>

/* So many hashes are remembered. After that a stack is spelled out again, which costs only time. */
enum { HASH_LIMIT = 1 << 17 };

struct spelling {
    struct sort_key key; /* the number of the piece; for a stack, also the index of its hash */
    size_t length, piece_at;
    char bytes[];
};

struct stack_sums {
    struct map ns_by_hash;
    struct sorter *pieces, *stacks;
    struct duration_stats *result;
};

struct stack_sums *stack_sums_new(void)
{
    struct stack_sums *sums = xmalloc(sizeof *sums);
    *sums = (struct stack_sums){MAP_OF(int64_t), sorter_new(0), sorter_new(0), duration_stats_new()};
    sorter_retain(sums->pieces);
    return sums;
}

static struct spelling *add_spelling(struct sorter *to, struct sort_key key, const char *bytes, size_t length)
{
    struct spelling *spelling = sorter_add(to, key.major, key.minor, sizeof *spelling + length);
    *spelling = (struct spelling){.key = key, .length = length};
    memcpy(spelling->bytes, bytes, length);
    return spelling;
}

uint64_t stack_sums_keep_piece(struct stack_sums *sums, const char *bytes, size_t length)
{
    return add_spelling(sums->pieces, (struct sort_key){sorter_count(sums->pieces) + 1, 0}, bytes, length)
        ->key.major;
}

void stack_sums_spell(struct stack_sums *sums, const char *bytes, size_t length, uint64_t piece,
                      size_t piece_at)
{
    add_spelling(sums->stacks, (struct sort_key){piece, sums->ns_by_hash.count - 1}, bytes, length)
        ->piece_at = piece_at;
}

static void move_to_result(struct stack_sums *sums)
{
    static const struct spelling no_piece;
    const struct spelling *piece = &no_piece;
    struct arena scratch = {0};
    for (const struct spelling *stack; (stack = sorter_next(sums->stacks)); arena_clear(&scratch)) {
        while (piece->key.major < stack->key.major)
            piece = sorter_next(sums->pieces);
        char *line = arena_alloc(&scratch, stack->length + piece->length);
        char *rest = mempcpy(mempcpy(line, stack->bytes, stack->piece_at), piece->bytes, piece->length);
        memcpy(rest, stack->bytes + stack->piece_at, stack->length - stack->piece_at);
        duration_stats_add(sums->result, text_new(&scratch, line, stack->length + piece->length), &empty_text,
                           0, *(const int64_t *)map_value_at(&sums->ns_by_hash, stack->key.minor));
    }
    arena_free(&scratch);
    sorter_free(sums->stacks);
    map_free(&sums->ns_by_hash);
}

bool stack_sums_add(struct stack_sums *sums, uint64_t hash, int64_t ns)
{
    if (sums->ns_by_hash.count == HASH_LIMIT) {
        move_to_result(sums);
        sums->stacks = sorter_new(0);
        sorter_rewind(sums->pieces);
    }
    bool is_new;
    int64_t *sum_ns = map_insert(&sums->ns_by_hash, hash, 0, &is_new);
    *sum_ns += MIN(ns, INT64_MAX - *sum_ns);
    return is_new;
}

struct duration_stats *stack_sums_finish(struct stack_sums *sums)
{
    move_to_result(sums);
    struct duration_stats *result = sums->result;
    sorter_free(sums->pieces);
    free(sums);
    return result;
}
