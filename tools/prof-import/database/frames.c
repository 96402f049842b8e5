#include "tools/prof-import/database/frames.h"

#include <stdlib.h>

/* A frame that lies deeper is no parent. */
enum { DEPTH_LIMIT = 1 << 14 };

struct open_frame {
    uint64_t id;
    int64_t end_ns;
    struct module_path path;
    uint32_t thread;
    bool is_module;
};

struct nesting {
    struct python *python;
    ARRAY(struct open_frame) stack;
};

/* Frames that start together keep the order of the table, in which the outer one is first. */
void frames_add(struct sorter *spans, const struct python_frame *frame, int64_t start_ns)
{
    struct python_frame *span = sorter_add(spans, frame->thread, (uint64_t)start_ns, 0);
    struct sort_key key = span->key;
    *span = *frame;
    span->key = key;
}

static struct open_frame innermost(const struct nesting *nesting)
{
    return nesting->stack.count ? nesting->stack.items[nesting->stack.count - 1] : (struct open_frame){0};
}

static void note_modules(struct nesting *nesting, uint32_t thread, int64_t time_ns)
{
    struct module_change *change = sorter_add(nesting->python->module_changes, (uint64_t)time_ns, 0, 0);
    change->path = innermost(nesting).path;
    change->thread = thread;
}

/* Closes the frames that cannot hold the next one, or all if that is NULL. */
static void close_frames(struct nesting *nesting, const struct python_frame *next)
{
    while (nesting->stack.count) {
        struct open_frame open = innermost(nesting);
        if (next && next->thread == open.thread && next->end_ns <= open.end_ns)
            return;
        nesting->stack.count--;
        if (open.is_module)
            note_modules(nesting, open.thread, open.end_ns);
    }
}

/* A module's frame is named like "nn.Module: Linear_2". Returns its number, or NONE for a function. */
static uint32_t enter_module(struct text_store *texts, text_ref name, struct module_path *path)
{
    static const char prefix[] = "nn.Module: ";
    const struct text *text = text_store_get(texts, name);
    if (!text_starts_with(text, prefix))
        return NONE;
    const char *number = strrchr(text->bytes, '_');
    path->last = text_store_add(texts, text->bytes + strlen(prefix), text->length - strlen(prefix));
    path->all = text_store_append(texts, path->all, path->last);
    return number ? (uint32_t)MIN(strtoull(number + 1, NULL, 10), NONE - 1) : 0;
}

void frames_nest(struct sorter *spans, struct text_store *texts, struct python *python)
{
    struct nesting nesting = {.python = python};
    uint64_t id = 0;
    for (const struct python_frame *span; (span = sorter_next(spans)); text_store_free_copies(texts)) {
        close_frames(&nesting, span);
        struct open_frame parent = innermost(&nesting);
        struct open_frame open = {++id, span->end_ns, parent.path, span->thread, false};
        struct python_frame *frame = sorter_add(python->frames, span->key.minor, id, 0);
        *frame = (struct python_frame){frame->key,
                                       span->end_ns,
                                       parent.id,
                                       span->name,
                                       span->pid,
                                       span->thread,
                                       enter_module(texts, span->name, &open.path)};
        open.is_module = frame->module != NONE;
        if (nesting.stack.count == DEPTH_LIMIT)
            continue;
        *ARRAY_PUSH(nesting.stack) = open;
        if (open.is_module)
            note_modules(&nesting, open.thread, (int64_t)span->key.minor);
    }
    close_frames(&nesting, NULL);
    free(nesting.stack.items);
}
