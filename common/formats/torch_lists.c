#include "common/formats/torch_lists.h"

#include <stdlib.h>

enum { REMEMBERED_BYTES_LIMIT = 4 << 20 };

static struct text *break_lines(struct arena *arena, const struct text *list, const char *line_end)
{
    char *lines = xmalloc((1 + strlen(line_end)) * list->length + 1), *to = lines;
    for (const char *from = list->bytes; *from; from++) {
        *to++ = *from;
        if (*from == ';')
            to = stpcpy(to, line_end);
    }
    struct text *text = text_new(arena, lines, (size_t)(to - lines));
    free(lines);
    return text;
}

struct text *torch_list_lines(struct torch_lists *lists, struct text *list)
{
    if (!list->length)
        return list;
    if (lists->arena.total > REMEMBERED_BYTES_LIMIT)
        torch_lists_free(lists);
    union text_cache *cache = text_cache(list, &lists->owner);
    if (!cache->pointer)
        cache->pointer = break_lines(&lists->arena, list, lists->as_json ? "\\r\\n" : "\r\n");
    return (struct text *)cache->pointer;
}

void torch_lists_free(struct torch_lists *lists)
{
    arena_free(&lists->arena);
    *lists = (struct torch_lists){.as_json = lists->as_json};
}
