#include "common/stream/hccl_names.h"

#include <stdlib.h>
#include <string.h>

/* clang-format off */
#define SPECIAL_VALUES {255, "RESERVED"}, {HCCL_UNKNOWN, "N/A"}, {HCCL_INVALID, "INVALID_TYPE"}, {0, NULL}

const struct hccl_name hccl_data_types[] = {
    {0, "INT8"}, {1, "INT16"}, {2, "INT32"}, {3, "FP16"}, {4, "FP32"}, {5, "INT64"}, {6, "UINT64"}, {7, "UINT8"},
    {8, "UINT16"}, {9, "UINT32"}, {10, "FP64"}, {11, "BFP16"}, {12, "INT128"}, {14, "HIF8"}, {15, "FP8E4M3"},
    {16, "FP8E5M2"}, {17, "FP8E8M0"}, SPECIAL_VALUES,
};

const struct hccl_name hccl_link_types[] = {
    {0, "ON_CHIP"}, {1, "HCCS"}, {2, "PCIE"}, {3, "ROCE"}, {4, "SIO"}, {5, "HCCS_SW"}, {6, "STANDARD_ROCE"},
    {7, "UB"}, {8, "UBoE"}, SPECIAL_VALUES,
};

const struct hccl_name hccl_transport_types[] = {
    {0, "SDMA"}, {1, "RDMA"}, {2, "LOCAL"}, {3, "UB"}, {4, "ROCE"}, SPECIAL_VALUES,
};

const struct hccl_name hccl_rdma_types[] = {
    {0, "RDMA_SEND_NOTIFY"}, {1, "RDMA_SEND_PAYLOAD"}, SPECIAL_VALUES,
};

const struct hccl_name hccl_reduce_ops[] = {
    {0, "SUM"}, {1, "MUL"}, {2, "MAX"}, {3, "MIN"}, SPECIAL_VALUES,
};
/* clang-format on */

const char *hccl_name_of(const struct hccl_name *names, uint32_t number)
{
    while (names->name && names->number != number)
        names++;
    return names->name;
}

uint32_t hccl_number_of(const struct hccl_name *names, const struct text *name)
{
    if (text_is_empty(name))
        return HCCL_UNKNOWN;
    for (; names->name; names++)
        if (name->bytes[0] == names->name[0] && strcmp(name->bytes, names->name) == 0)
            return names->number;
    char *end;
    unsigned long number = strtoul(name->bytes, &end, 10);
    return *end || number > UINT32_MAX ? HCCL_UNKNOWN : (uint32_t)number;
}

unsigned rdma_closing_tasks(const struct text *op_type, const struct text *op_name)
{
    /* A graph node's name holds its scope, which may have any word in it, so the type decides if there is
     * one. */
    const struct text *kind = text_is_empty(op_type) ? op_name : op_type;
    return kind && (strcasestr(kind->bytes, "send") || strcasestr(kind->bytes, "receive")) ? 2 : 4;
}
