#include "common/sort/paged_array.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/base/alloc.h"
#include "common/base/files.h"

enum { PAGE_ITEMS = 256 };

/* The memory of one page. */
struct frame {
    char *bytes;
    size_t page;
    bool is_changed, was_used;
};

struct paged_array {
    size_t item_size, count, frame_limit;
    ARRAY(uint32_t) frame_of_page; /* 1 + its index, or 0 if the page is only in the file */
    ARRAY(struct frame) frames;
    size_t next_victim;
    int fd; /* -1 until a page has to go */
};

struct paged_array *paged_array_new(size_t item_size, size_t budget)
{
    struct paged_array *array = xmalloc(sizeof *array);
    *array = (struct paged_array){
        .item_size = item_size, .frame_limit = MAX(1, budget / PAGE_ITEMS / item_size), .fd = -1};
    return array;
}

size_t paged_array_count(const struct paged_array *array)
{
    return array->count;
}

/* Goes round the frames, and empties the first that was not used since the last round. */
static struct frame *empty_a_frame(struct paged_array *array, size_t page_size)
{
    struct frame *frame;
    for (;; frame->was_used = false) {
        frame = &array->frames.items[array->next_victim];
        array->next_victim = (array->next_victim + 1) % array->frames.count;
        if (!frame->was_used)
            break;
    }
    if (frame->is_changed) {
        if (array->fd < 0)
            array->fd = open_scratch_file();
        if (lseek(array->fd, (off_t)(frame->page * page_size), SEEK_SET) < 0)
            die_errno("%s", scratch_name);
        write_all(array->fd, frame->bytes, page_size, scratch_name);
    }
    array->frame_of_page.items[frame->page] = 0;
    return frame;
}

static void load_page(struct paged_array *array, size_t page)
{
    size_t page_size = PAGE_ITEMS * array->item_size;
    struct frame *frame;
    if (array->frames.count < array->frame_limit) {
        frame = ARRAY_PUSH(array->frames);
        frame->bytes = xcalloc(1, page_size);
    } else {
        frame = empty_a_frame(array, page_size);
    }
    bool is_new = page == array->frame_of_page.count;
    if (is_new)
        *ARRAY_PUSH(array->frame_of_page) = 0;
    else
        read_all_at(array->fd, frame->bytes, page_size, (off_t)(page * page_size), scratch_name);
    frame->page = page;
    frame->is_changed = is_new;
    array->frame_of_page.items[page] = (uint32_t)(frame - array->frames.items) + 1;
}

static void *item_at(struct paged_array *array, size_t index, bool to_change)
{
    size_t page = index / PAGE_ITEMS;
    if (page == array->frame_of_page.count || !array->frame_of_page.items[page])
        load_page(array, page);
    struct frame *frame = &array->frames.items[array->frame_of_page.items[page] - 1];
    frame->was_used = true;
    frame->is_changed |= to_change;
    return frame->bytes + index % PAGE_ITEMS * array->item_size;
}

const void *paged_array_read(struct paged_array *array, size_t index)
{
    return item_at(array, index, false);
}

void *paged_array_change(struct paged_array *array, size_t index)
{
    return item_at(array, index, true);
}

void *paged_array_push(struct paged_array *array)
{
    return memset(item_at(array, array->count++, true), 0, array->item_size);
}

void paged_array_pop(struct paged_array *array)
{
    array->count--;
}

void paged_array_free(struct paged_array *array)
{
    for (size_t i = 0; i < array->frames.count; i++)
        free(array->frames.items[i].bytes);
    free(array->frames.items);
    free(array->frame_of_page.items);
    if (array->fd >= 0)
        close(array->fd);
    free(array);
}
