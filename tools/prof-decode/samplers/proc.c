/* Copies of /proc files from the host or a device. Each is a frame: a header with its time, and a body. */
#include <stdlib.h>

#include "tools/prof-decode/samplers/text_lines.h"

enum { CPU_STATE_COUNT = 10, OLDEST_CPU_STATE_COUNT = 7 };

struct frame {
    int64_t time_ns;
    uint64_t number; /* from 1 */
};

/* Returns the next line of a body, or NULL, and sets `frame` to the frame that holds it. */
static char *next_body_line(struct sampling *sampling, struct frame *frame)
{
    for (char *line; (line = next_line(sampling));) {
        const char *stamp = after_prefix(line, "TimeStamp:");
        uint64_t reading;
        if (stamp) {
            frame->time_ns = parse_u64(stamp, &reading) ? sample_time(sampling, reading) : 0;
            frame->number++;
        }
        if (!frame->time_ns)
            raw_reject(sampling->reader);
        else if (!stamp && !after_prefix(line, "Index:") && !after_prefix(line, "DataLen:"))
            return line;
    }
    return NULL;
}

/* Parses what follows "cpu" or "cpuN" in /proc/stat. Old kernels have fewer states. */
static bool parse_cpu_states(const struct words *words, uint64_t *ticks)
{
    memset(ticks, 0, CPU_STATE_COUNT * sizeof *ticks);
    return words->count > OLDEST_CPU_STATE_COUNT &&
           parse_u64s(words->at + 1, MIN(words->count - 1, CPU_STATE_COUNT), ticks);
}

static const char *cpu_type(const struct directory *directory, bool is_one_cpu, uint64_t cpu)
{
    if (directory->device == NONE)
        return "host";
    if (is_one_cpu && is_ai_cpu(directory, cpu))
        return "aicpu";
    return is_one_cpu && is_control_cpu(directory, cpu) ? "ctrlcpu" : NULL;
}

static void decode_system_cpu(struct sampling *sampling)
{
    struct frame frame = {0};
    for (char *line; (line = next_body_line(sampling, &frame));) {
        struct words words;
        split_words(line, &words);
        const char *number = after_prefix(line, "cpu");
        uint64_t cpu = 0, ticks[CPU_STATE_COUNT];
        if (!number || (*number && !parse_u64(number, &cpu)) || !parse_cpu_states(&words, ticks)) {
            raw_reject(sampling->reader);
            continue;
        }
        struct value values[2 + CPU_STATE_COUNT] = {*number ? natural(cpu) : ABSENT,
                                                    string(cpu_type(sampling->directory, *number, cpu))};
        for (size_t i = 0; i < CPU_STATE_COUNT; i++)
            values[2 + i] = natural(ticks[i]);
        put_values(sampling->samplers, sampling->directory, "system_cpu", frame.time_ns, 0, values,
                   COUNT_OF(values));
    }
}

static void decode_system_memory(struct sampling *sampling)
{
    static const char *const keys[] = {"MemTotal",     "MemFree",         "Buffers",
                                       "Cached",       "Shmem",           "CommitLimit",
                                       "Committed_AS", "HugePages_Total", "HugePages_Free"};
    struct value values[COUNT_OF(keys)] = {0};
    struct frame frame = {0}, gathered = {0};
    for (;;) {
        char *line = next_body_line(sampling, &frame);
        if (gathered.number && (!line || frame.number != gathered.number)) {
            put_values(sampling->samplers, sampling->directory, "system_memory", gathered.time_ns, 0, values,
                       COUNT_OF(values));
            memset(values, 0, sizeof values);
        }
        if (!line)
            return;
        gathered = frame;
        const char *key = strsep(&line, ":");
        struct words words = {0};
        uint64_t amount;
        if (line)
            split_words(line, &words);
        if (!words.count || !parse_u64(words.at[0], &amount)) {
            raw_reject(sampling->reader);
            continue;
        }
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            if (strcmp(key, keys[i]) == 0)
                values[i] = natural(amount);
    }
}

/* A process's files are named PID-KIND.data. */
static bool names_process(const struct sampling *sampling)
{
    const char *stem = sampling->file->stem;
    uint64_t pid;
    return scan_u64(&stem, &pid) && *stem == '-';
}

static struct value process_id(const struct sampling *sampling)
{
    const char *stem = sampling->file->stem;
    uint64_t pid;
    return scan_u64(&stem, &pid) ? natural(pid) : ABSENT;
}

static double add_up(const uint64_t *numbers, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (double)numbers[i];
    return sum;
}

/* A body is the process's stat line, its name, and the first line of /proc/stat. */
static void decode_process_cpu(struct sampling *sampling)
{
    struct frame frame = {0};
    uint64_t stat_frame = 0, own_ticks[4] = {0}, all_ticks[CPU_STATE_COUNT];
    char *name = NULL;
    for (char *line, *rest; (line = next_body_line(sampling, &frame));) {
        struct words words;
        if ((rest = after_prefix(line, "ProcessName:"))) {
            free(name);
            name = xstrdup(rest);
        } else if (after_prefix(line, "cpu ")) {
            split_words(line, &words);
            if (!parse_cpu_states(&words, all_ticks))
                raw_reject(sampling->reader);
            else if (stat_frame == frame.number)
                PUT_SAMPLE(sampling, "process_cpu", frame.time_ns, process_id(sampling), string(name),
                           real(add_up(own_ticks, COUNT_OF(own_ticks))),
                           real(add_up(all_ticks, CPU_STATE_COUNT)));
        } else {
            bool is_stat = split_stat(line, &words) &&
                           parse_u64s(words.at + STAT_USER_TICKS, COUNT_OF(own_ticks), own_ticks);
            stat_frame = is_stat ? frame.number : 0;
            if (!is_stat)
                raw_reject(sampling->reader);
        }
    }
    free(name);
}

/* A body is the process's statm line and its name. */
static void decode_process_memory(struct sampling *sampling)
{
    struct frame frame = {0};
    uint64_t statm_frame = 0, pages[3] = {0};
    for (char *line; (line = next_body_line(sampling, &frame));) {
        const char *name = after_prefix(line, "ProcessName:");
        if (!name) {
            struct words words;
            split_words(line, &words);
            statm_frame = parse_u64s(words.at, COUNT_OF(pages), pages) ? frame.number : 0;
            if (!statm_frame)
                raw_reject(sampling->reader);
        } else if (statm_frame == frame.number) {
            PUT_SAMPLE(sampling, "process_memory", frame.time_ns, process_id(sampling), string(name),
                       natural(pages[0]), natural(pages[1]), natural(pages[2]));
        }
    }
}

/* clang-format off */
const struct sampler proc_samplers[] = {
    {.file = "SystemCpuUsage.data", .clock = CLOCK_DEVICE, .decode = decode_system_cpu},
    {.file = "Memory.data", .clock = CLOCK_DEVICE, .decode = decode_system_memory},
    {.file = "*-CpuUsage.data", .clock = CLOCK_DEVICE, .decode = decode_process_cpu, .applies = names_process},
    {.file = "*-Memory.data", .clock = CLOCK_DEVICE, .decode = decode_process_memory, .applies = names_process},
    {.file = "host_sys_cpu.data", .place = ON_HOST, .clock = CLOCK_HOST, .decode = decode_system_cpu},
    {.file = "host_sys_mem.data", .place = ON_HOST, .clock = CLOCK_HOST, .decode = decode_system_memory},
    {.file = "*-CpuUsage.data", .place = ON_HOST, .clock = CLOCK_HOST, .decode = decode_process_cpu,
     .applies = names_process},
    {.file = "*-Memory.data", .place = ON_HOST, .clock = CLOCK_HOST, .decode = decode_process_memory,
     .applies = names_process},
    {0},
};
/* clang-format on */
