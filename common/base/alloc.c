#include "common/base/alloc.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_ARENA_BLOCK = 4096, LARGEST_ARENA_BLOCK = 1 << 20 };

struct arena_block {
    struct arena_block *older;
    _Alignas(8) char bytes[];
};

static void *checked(void *memory)
{
    if (!memory)
        die("out of memory");
    return memory;
}

void *xmalloc(size_t size)
{
    return checked(malloc(size ? size : 1));
}

void *xcalloc(size_t count, size_t size)
{
    return checked(count && size ? calloc(count, size) : calloc(1, 1));
}

void *xreallocarray(void *memory, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        die("out of memory");
    return checked(realloc(memory, bytes ? bytes : 1));
}

char *xstrdup(const char *string)
{
    return checked(strdup(string));
}

char *xvasprintf(size_t *length, const char *format, va_list arguments)
{
    char *string;
    int written = vasprintf(&string, format, arguments);
    *length = (size_t)written;
    return checked(written < 0 ? NULL : string);
}

char *xasprintf(const char *format, ...)
{
    size_t length;
    va_list arguments;
    va_start(arguments, format);
    char *string = xvasprintf(&length, format, arguments);
    va_end(arguments);
    return string;
}

void *array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
    *capacity = MAX(wanted, *capacity + *capacity / 2 + 8);
    return xreallocarray(items, *capacity, item_size);
}

void *arena_alloc(struct arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        die("out of memory");
    size = (size + 7) & ~(size_t)7;
    if (!arena->newest || arena->capacity - arena->used < size) {
        size_t usual = MIN(2 * arena->capacity + FIRST_ARENA_BLOCK, (size_t)LARGEST_ARENA_BLOCK);
        size_t capacity = MAX(size, usual);
        struct arena_block *block = xmalloc(sizeof *block + capacity);
        block->older = arena->newest;
        *arena = (struct arena){.newest = block, .capacity = capacity, .total = arena->total};
    }
    void *memory = arena->newest->bytes + arena->used;
    arena->used += size;
    arena->total += size;
    return memory;
}

void arena_clear(struct arena *arena)
{
    while (arena->newest && arena->newest->older) {
        struct arena_block *block = arena->newest->older;
        arena->newest->older = block->older;
        free(block);
    }
    arena->used = arena->total = 0;
}

void arena_free(struct arena *arena)
{
    arena_clear(arena);
    free(arena->newest);
    *arena = (struct arena){0};
}
