#include "tools/prof-summary/analysis/tensors.h"

#include <stdlib.h>

/* In a cycle, a cube multiplies 16 x 16 by 16 x 16 numbers of 16 bits, or 16 x 32 by 32 x 16 of 8. */
enum { HALF_OPERATIONS = 2 * 16 * 16 * 16, BYTE_OPERATIONS = 2 * HALF_OPERATIONS };

static const struct data_type data_types[] = {
    {"FLOAT16", 2, HALF_OPERATIONS},
    {"BF16", 2, HALF_OPERATIONS},
    {"FLOAT", 4, 0},
    {"INT8", 1, BYTE_OPERATIONS},
    {"UNDEFINED", 0, 0},
    {"INT32", 4, 0},
    {"INT64", 8, 0},
    {"BOOL", 1, 0},
    {"UINT8", 1, 0},
    {"INT16", 2, 0},
    {"UINT16", 2, 0},
    {"UINT32", 4, 0},
    {"UINT64", 8, 0},
    {"DOUBLE", 8, 0},
    {"INT4", 0.5, 0},
    {"COMPLEX32", 4, 0},
    {"COMPLEX64", 8, 0},
    {"COMPLEX128", 16, 0},
    {"HIFLOAT8", 1, 0},
    {"FLOAT8_E4M3FN", 1, 0},
    {"FLOAT8_E5M2", 1, 0},
    {"FLOAT8_E8M0", 1, 0},
};

static const struct data_type *find_type(const char *item)
{
    if (strncmp(item, "DT_", strlen("DT_")) == 0)
        item += strlen("DT_");
    size_t length = strcspn(item, ";");
    for (size_t i = 0; i < COUNT_OF(data_types); i++)
        if (strncmp(data_types[i].name, item, length) == 0 && !data_types[i].name[length])
            return &data_types[i];
    return NULL;
}

/* A dynamic size is negative, and so is refused. */
static bool parse_shape(const char *item, struct tensor *tensor)
{
    tensor->rank = 0;
    tensor->elements = 1;
    while (*item && *item != ';') {
        if (*item < '0' || *item > '9' || tensor->rank == DIMENSION_LIMIT)
            return false;
        char *end;
        double size = (double)strtoull(item, &end, 10);
        tensor->sizes[tensor->rank++] = size;
        tensor->elements *= size;
        item = end + (*end == ',');
    }
    return true;
}

/* Returns NULL after the last item. */
static const char *next_item(const char *item)
{
    const char *separator = item ? strchr(item, ';') : NULL;
    return separator ? separator + 1 : NULL;
}

bool tensors_parse(const struct tensors *texts, struct tensor_list *list)
{
    list->count = 0;
    if (!has_shapes(texts))
        return false;
    const char *shape = texts->shapes->bytes, *type = texts->types->bytes, *format = texts->formats->bytes;
    for (; shape && type; shape = next_item(shape), type = next_item(type), format = next_item(format)) {
        if (list->count == TENSOR_LIMIT)
            return false;
        struct tensor *tensor = &list->items[list->count++];
        tensor->type = find_type(type);
        if (!tensor->type || !parse_shape(shape, tensor))
            return false;
        tensor->is_fractal =
            format && tensor->rank >= 4 && strncmp(format, "FRACTAL_NZ", strlen("FRACTAL_NZ")) == 0;
    }
    return !shape && !type;
}
