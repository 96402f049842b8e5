/* Allocation that dies instead of returning NULL, and growing arrays. */
#ifndef COMMON_BASE_ALLOC_H
#define COMMON_BASE_ALLOC_H

#include <stdarg.h>
#include <stddef.h>

#include "common/base/diag.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
/* Buffers that are read a word at a time end with this many spare bytes. */
enum { READ_SLACK = 8 };

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

void *xmalloc(size_t size) __attribute__((returns_nonnull));
void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xreallocarray(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));
char *xstrdup(const char *string) __attribute__((returns_nonnull));
char *xasprintf(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));
char *xvasprintf(size_t *length, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0), returns_nonnull));

/* A growing array. All zero is empty; free(array.items) releases it. */
#define ARRAY(type)                                                                                          \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

/* Returns `items`, moved if need be, with room for `wanted` of them. */
void *array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size)
    __attribute__((returns_nonnull));

#define ARRAY_RESERVE(array, wanted)                                                                         \
    ((wanted) > (array).capacity                                                                             \
         ? (void)((array).items = array_grow((array).items, &(array).capacity, wanted,                       \
                                             sizeof(__typeof__(*(array).items))))                            \
         : (void)0)

/* The address of a new, uninitialised last item. */
#define ARRAY_PUSH(array) (ARRAY_RESERVE(array, (array).count + 1), &(array).items[(array).count++])

/* Memory that is released all at once. All zero is empty. */
struct arena {
    struct arena_block *newest;
    size_t used, capacity; /* of the newest block */
    size_t total;          /* bytes handed out */
};

/* Uninitialised, and aligned to 8. */
void *arena_alloc(struct arena *arena, size_t size) __attribute__((returns_nonnull));
/* Forgets the content but keeps a block for reuse. */
void arena_clear(struct arena *arena);
void arena_free(struct arena *arena);

#endif
