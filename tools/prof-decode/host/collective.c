#include "tools/prof-decode/host/collective.h"

#include "common/stream/hccl_names.h"
#include "tools/prof-decode/capture/dictionary.h"
#include "tools/prof-decode/capture/raw_reader.h"

const struct comm_task_description undescribed_comm_task = {.local_rank = NONE,
                                                            .remote_rank = NONE,
                                                            .plane = NONE,
                                                            .transport = HCCL_UNKNOWN,
                                                            .link = HCCL_UNKNOWN,
                                                            .data_type = HCCL_UNKNOWN,
                                                            .rdma_type = HCCL_UNKNOWN};
const struct collective_info undescribed_collective = {.count = NONE, .data_type = HCCL_UNKNOWN};

/* compact.hccl_op_info */
enum {
    OP_INFO_FLAGS_AT = 24,
    OP_INFO_DATA_TYPE_AT = 25,
    OP_INFO_ALGORITHM_AT = 26,
    OP_INFO_COUNT_AT = 34,
    OP_INFO_GROUP_AT = 42
};
enum { OP_INFO_RELAY = 1, OP_INFO_RETRY = 2 };

/* The group's hash comes last. Its upper half is a hash of the name too, and so is not 0. */
bool collective_info_is_zeroed(const struct raw_reader *reader)
{
    return raw_is_zeroed_from(reader, OP_INFO_GROUP_AT + sizeof(uint32_t));
}

struct collective_info parse_collective_info(const struct capture_files *files, const uint8_t *record)
{
    return (struct collective_info){
        .relay = record[OP_INFO_FLAGS_AT] & OP_INFO_RELAY,
        .retry = record[OP_INFO_FLAGS_AT] & OP_INFO_RETRY,
        .data_type = record[OP_INFO_DATA_TYPE_AT],
        .algorithm = hashed_name(files, u64_at(record, OP_INFO_ALGORITHM_AT)),
        .count = u64_at(record, OP_INFO_COUNT_AT),
        .group = u64_at(record, OP_INFO_GROUP_AT),
    };
}

void collective_launched(struct host_reports *reports, const struct collective *collective)
{
    *(struct collective *)sorter_add(reports->collectives, collective->key.major, collective->key.minor, 0) =
        *collective;
}

void collective_set_flags(struct host_reports *reports, uint64_t collective, bool relay, bool retry)
{
    collective_launched(reports, &(struct collective){.key = {collective, COLLECTIVE_FLAGS},
                                                      .info = {.relay = relay, .retry = retry}});
}
