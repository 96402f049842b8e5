#include "tools/prof-summary/analysis/workload.h"

#include <math.h>

#include "tools/prof-summary/analysis/tensors.h"

enum {
    FRACTAL_PADDING = 32, /* FRACTAL_NZ rounds a side up to 16, or to 32 for 8-bit numbers */
    MOST_HEADS = 256,     /* a longer dimension of an attention's tensor is the sequence */
    SOFTMAX_COPIES = 8    /* the last dimension of the statistics that FlashAttentionScore keeps */
};

/* Operators with these words in their type touch only a part of some tensor. */
static const char *const partial_readers[] = {
    "Gather", "Scatter", "Index", "Slice",   "Embedding",  "Strided",    "ViewCopy",
    "Like",   "Cache",   "Paged", "Grouped", "IncreFlash", "FusedInfer",
};

static const char *const products[] = {
    "MatMul",        "MatMulV2",      "MatMulV3",           "BatchMatMul",
    "BatchMatMulV2", "BatchMatMulV3", "QuantBatchMatmulV3", "WeightQuantBatchMatmulV2"};

static const struct attention {
    const char *type;
    double products;  /* of the size of query x key: two forward, and five backward */
    bool takes_cache; /* lengths or a block table, if given, hide how much of the key is used */
} attentions[] = {
    {"FlashAttentionScore", 2, false},     {"FlashAttentionScoreGrad", 5, false},
    {"PromptFlashAttention", 2, true},     {"IncreFlashAttention", 2, true},
    {"FusedInferAttentionScore", 2, true},
};

static double bytes_of(const struct tensor_list *list)
{
    double bytes = 0;
    for (size_t i = 0; i < list->count; i++)
        bytes += list->items[i].elements * list->items[i].type->bytes;
    return bytes;
}

static bool touches_whole_tensors(const char *type)
{
    for (size_t i = 0; i < COUNT_OF(partial_readers); i++)
        if (strstr(type, partial_readers[i]))
            return false;
    return true;
}

struct matrix {
    double sides[2];
    bool is_padded;
};

static struct matrix matrix_of(const struct tensor *tensor)
{
    const double *end = tensor->sizes + tensor->rank;
    if (tensor->is_fractal)
        return (struct matrix){{end[-3] * end[-2], end[-4] * end[-1]}, true};
    return (struct matrix){{end[-2], end[-1]}, false};
}

static bool sides_agree(const struct matrix *a, int side_a, const struct matrix *b, int side_b)
{
    double unit = a->is_padded || b->is_padded ? FRACTAL_PADDING : 1;
    return ceil(a->sides[side_a] / unit) == ceil(b->sides[side_b] / unit);
}

/* The shapes do not say which factor is transposed, so each way is tried. */
static double product_operations(const struct tensor *left, const struct tensor *right,
                                 const struct tensor *result)
{
    if (left->rank < 2 || right->rank < 2 || result->rank < 2)
        return 0;
    struct matrix a = matrix_of(left), b = matrix_of(right), c = matrix_of(result);
    for (int m = 0; m < 2; m++)
        for (int n = 0; n < 2; n++)
            if (sides_agree(&a, m, &c, 0) && sides_agree(&b, n, &c, 1) && sides_agree(&a, !m, &b, !n))
                return 2 * result->elements * MIN(a.sides[!m], b.sides[!n]);
    return 0;
}

/* Returns the length of the query's sequence if a tensor of softmax statistics gives it, and else 0. */
static double softmax_length(const struct tensor_list *list, size_t first)
{
    for (const struct tensor *tensor = list->items + first; tensor < list->items + list->count; tensor++)
        if (tensor->rank == 4 && tensor->sizes[3] == SOFTMAX_COPIES &&
            strcmp(tensor->type->name, "FLOAT") == 0)
            return tensor->sizes[2];
    return 0;
}

/*
 * The layout may be BNSD, BSND, BSH or SBH, and the shapes do not name it. Returns the length of the key's
 * sequence if all the layouts that fit agree on it, and else 0. `query_length` is 0 where unknown.
 */
static double key_length(const struct tensor *query, const struct tensor *key, double query_length)
{
    bool has_heads = query->rank == 4;
    if (key->rank != query->rank || (!has_heads && (query->rank != 3 || query_length == 0)))
        return 0;
    const unsigned first = has_heads ? 1 : 0;
    double length = 0;
    for (unsigned sequence = first; sequence < first + 2; sequence++) {
        unsigned other = 2 * first + 1 - sequence, batch = has_heads ? 0 : other;
        if (query->sizes[batch] != key->sizes[batch] ||
            (query_length != 0 && query->sizes[sequence] != query_length))
            continue;
        if (has_heads &&
            (query->sizes[other] > MOST_HEADS || fmod(query->sizes[other], key->sizes[other]) != 0))
            continue;
        if (length != 0 && length != key->sizes[sequence])
            return 0;
        length = key->sizes[sequence];
    }
    return length;
}

static bool has_optional_input(const struct tensor_list *inputs, const char *type, const char *other_type)
{
    for (const struct tensor *tensor = inputs->items + 3; tensor < inputs->items + inputs->count; tensor++)
        if (tensor->rank &&
            (strcmp(tensor->type->name, type) == 0 || strcmp(tensor->type->name, other_type) == 0))
            return true;
    return false;
}

static double attention_operations(const struct attention *attention, const struct tensor_list *inputs,
                                   const struct tensor_list *outputs)
{
    const struct tensor *query = &inputs->items[0], *key = &inputs->items[1], *value = &inputs->items[2];
    if (key->elements == 0 || (attention->takes_cache && has_optional_input(inputs, "INT32", "INT64")))
        return 0;
    double length = key_length(query, key, MAX(softmax_length(outputs, 0), softmax_length(inputs, 3)));
    /* The value's heads may be narrower than the key's. Half of the products, rounded down, use them. */
    double with_value = floor(attention->products / 2);
    return 2 * query->elements * length *
           (attention->products - with_value + with_value * value->elements / key->elements);
}

struct workload workload_of(const struct task *task, const char *op_type)
{
    struct workload workload = {0};
    struct tensor_list inputs, outputs;
    if (!tensors_parse(&task->tensors[TENSOR_INPUTS], &inputs) ||
        !tensors_parse(&task->tensors[TENSOR_OUTPUTS], &outputs))
        return workload;
    if (touches_whole_tensors(op_type))
        workload.bytes = bytes_of(&inputs) + bytes_of(&outputs);

    double per_cycle = inputs.items[0].type->cube_operations;
    for (size_t i = 0; i < COUNT_OF(products); i++)
        if (inputs.count >= 2 && strcmp(op_type, products[i]) == 0)
            workload.operations = product_operations(&inputs.items[0], &inputs.items[1], &outputs.items[0]);
    for (size_t i = 0; i < COUNT_OF(attentions); i++) {
        if (inputs.count < 3 || strcmp(op_type, attentions[i].type) != 0)
            continue;
        workload.operations = attention_operations(&attentions[i], &inputs, &outputs);
        /* The cube skips an unknown part of what is masked. */
        if (has_optional_input(&inputs, "BOOL", "UINT8"))
            per_cycle = 0;
    }
    workload.cube_cycles = per_cycle != 0 ? workload.operations / per_cycle : 0;
    return workload;
}
