#include "tools/prof-timeline/trace/groups.h"

#include <assert.h>
#include <string.h>

#include "common/base/json.h"

enum { REPORTS_SIZE_LIMIT = 64 << 20 };

const struct track_group track_groups[] = {
    [GROUP_ANNOTATIONS] = {"", 6, .switch_name = "msproftx"},
    [GROUP_CALLS] = {"CANN", 7, .switch_name = "cann"},
    [GROUP_HARDWARE] = {"Ascend Hardware", 14, .switch_name = "ascend"},
    [GROUP_STEPS] = {"Ascend Hardware", 14, .switch_name = "step_trace"},
    [GROUP_DEVICE_MARKS] = {"Ascend Hardware", 14, .switch_name = "device_tx"},
    [GROUP_COMMUNICATION] = {"Communication", 16, .switch_name = "communication"},
    [GROUP_OVERLAP] = {"Overlap Analysis", 31, .switch_name = "overlap_analyse"},
    {"DPU", 8, .switch_name = "dpu", .title = "CANN", .unit = "DPU"},
    {"CPU Usage", 9, .switch_name = "cpu_usage"},
    {"Memory Usage", 10, .switch_name = "memory_usage"},
    {"Network Usage", 11, .switch_name = "network_usage"},
    {"Disk Usage", 12, .switch_name = "disk_usage"},
    {"OS Runtime API", 13, .switch_name = "os_runtime_api", .unsorted = true},
    {"AI Core Freq", 15, .switch_name = "freq"},
    {"NPU MEM", 17, .switch_name = "npu_mem"},
    {"DDR", 18, .switch_name = "ddr"},
    {"Acc PMU", 19, .switch_name = "acc_pmu"},
    {"HCCS", 20, .switch_name = "hccs"},
    {"NIC", 21, .switch_name = "nic"},
    {"RoCE", 22, .switch_name = "roce"},
    {"PCIe", 23, .switch_name = "pcie"},
    {"HBM", 24, .switch_name = "hbm"},
    {"Stars Soc Info", 25, .switch_name = "stars_soc"},
    {"Stars Chip Trans", 26, .switch_name = "stars_chip_trans"},
    {"LLC", 27, .switch_name = "llc"},
    {"SIO", 28, .switch_name = "sio"},
    {"QoS", 29, .switch_name = "qos"},
    {"CCU", 30, .switch_name = "ccu"},
    {"Biu Perf", 32, .switch_name = "biu_perf", .unsorted = true},
    {"Ub", 33, .switch_name = "ub"},
    {"Block Detail", 34, .switch_name = "block_detail", .unsorted = true},
    {"Fusion Task", 35, .switch_name = "fusion_task"},
    {"Voltage Info", 36, .switch_name = NULL},
    {"AI Core Utilization", 37, .switch_name = NULL},
    {"DVPP", 38, .switch_name = NULL},
};

static_assert(COUNT_OF(track_groups) <= GROUP_LIMIT, "a bit for each group");

enum group_id group_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(track_groups); i++)
        if (strcmp(track_groups[i].name, name) == 0)
            return (enum group_id)i;
    die("no group of tracks is called %s", name);
}

/* Returns a bit for each group that the switch controls, or with NULL for each group that has a switch. */
static uint64_t groups_of_switch(const char *name)
{
    uint64_t groups = 0;
    for (size_t i = 0; i < COUNT_OF(track_groups); i++) {
        const char *own = track_groups[i].switch_name;
        if (own && (!name || strcmp(own, name) == 0))
            groups |= UINT64_C(1) << i;
    }
    return groups;
}

static bool read_switches(const struct json *json, uint64_t *hidden, struct failure *failure)
{
    static const char prefix[] = "json_process.";
    bool has_switch = false;
    *hidden = groups_of_switch(NULL);
    for (size_t i = 0; i < json->values.count; i++) {
        const struct json_value *value = &json->values.items[i];
        if (strncmp(value->path, prefix, strlen(prefix)) != 0)
            continue;
        const char *name = value->path + strlen(prefix);
        uint64_t groups = groups_of_switch(name);
        if (!groups)
            return fail(failure, "\"%.200s\" is not one of the switches that prof-timeline(1) lists", name);
        if (value->type != JSON_BOOL)
            return fail(failure, "\"%s\" must be true or false", name);
        *hidden = strcmp(value->text, "true") == 0 ? *hidden & ~groups : *hidden | groups;
        has_switch = true;
    }
    return has_switch || fail(failure, "there is no object \"json_process\" with switches in it");
}

uint64_t read_hidden_groups(const char *path)
{
    struct json json = {0};
    struct failure failure;
    enum json_result result = json_load(&json, path, REPORTS_SIZE_LIMIT, &failure);
    if (result == JSON_UNREADABLE)
        die("%s: %s", path, failure.reason);

    uint64_t hidden;
    if (result != JSON_OK || !read_switches(&json, &hidden, &failure)) {
        warning("%s: %s; exporting all tracks", path, failure.reason);
        hidden = 0;
    }
    json_free(&json);
    return hidden;
}
