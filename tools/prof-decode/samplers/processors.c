/* A device's Arm processors, and its media engines. */
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tools/prof-decode/samplers/text_lines.h"

enum { HEX_TEXT_SIZE = sizeof "0x0123456789abcdef" };

/* The Arm architecture's common events, by number. */
/* clang-format off */
static const char *const event_names[] = {
    "Sw_incr", "L1i_cache_refill", "L1i_tlb_refill", "L1d_cache_refill", "L1d_cache", "L1d_tlb_refill",
    "Ld_retired", "St_retired", "Inst_retired", "Exc_taken", "Exc_return", "Cid_write_retired",
    "Pc_write_retired", "Br_immed_retired", "Br_return_retired", "Unaligned_ldst_retired", "Br_mis_pred",
    "Cpu_cycles", "Br_pred", "Mem_access", "L1i_cache", "L1d_cache_wb", "L2d_cache", "L2d_cache_refill",
    "L2d_cache_wb", "Bus_access", "Memory_error", "Inst_spec", "Ttbr_write_retired", "Bus_cycles", "Chain",
    "L1d_cache_allocate", "L2d_cache_allocate", "Br_retired", "Br_mis_pred_retired", "Stall_frontend",
    "Stall_backend", "L1d_tlb", "L1i_tlb",
};
/* clang-format on */

struct pmu_sample {
    const char *metric; /* NULL once it is emitted, or if its CPU is of no known kind */
    int64_t time_ns;
    uint64_t event, count;
};

static void put_pmu_sample(struct sampling *sampling, struct pmu_sample *sample, const char *function,
                           const char *module)
{
    if (!sample->metric)
        return;
    char event[HEX_TEXT_SIZE];
    snprintf(event, sizeof event, "0x%" PRIx64, sample->event);
    PUT_SAMPLE(sampling, sample->metric, sample->time_ns, string(event),
               string(sample->event < COUNT_OF(event_names) ? event_names[sample->event] : NULL),
               natural(sample->count), string(function), string(module));
    sample->metric = NULL;
}

/* Parses "rEVENT:" or "raw 0xEVENT:". */
static bool parse_event(const char *text, uint64_t *event)
{
    if (*text != 'r')
        return false;
    text += strncmp(text, "raw ", 4) == 0 ? 4 : 1;
    char *end;
    *event = strtoull(text, &end, 16);
    return end != text && *end == ':';
}

/* Parses what follows the opening bracket in "COMM PID/TID [CPU] SECONDS: COUNT EVENT:". */
static bool parse_heading_at(const struct sampling *sampling, const char *cursor, struct pmu_sample *sample)
{
    uint64_t cpu, reading;
    if (!scan_u64(&cursor, &cpu) || *cursor++ != ']')
        return false;
    cursor += strspn(cursor, " ");
    if (!scan_decimal(&cursor, NANO_DIGITS, &reading) || *cursor++ != ':')
        return false;
    cursor += strspn(cursor, " ");
    if (!scan_u64(&cursor, &sample->count) || !parse_event(cursor + strspn(cursor, " "), &sample->event))
        return false;
    sample->time_ns = sample_time(sampling, reading);
    sample->metric = is_control_cpu(sampling->directory, cpu) ? "ctrl_cpu" : NULL;
    if (is_ai_cpu(sampling->directory, cpu))
        sample->metric = "ai_cpu";
    return true;
}

static bool parse_heading(const struct sampling *sampling, const char *line, struct pmu_sample *sample)
{
    for (const char *bracket = line; (bracket = strchr(bracket, '[')); bracket++)
        if (parse_heading_at(sampling, bracket + 1, sample))
            return true;
    return false;
}

/* Parses "ADDRESS SYMBOL+OFFSET (MODULE)", where the symbol may hold spaces and parentheses. */
static bool parse_frame(char *line, const char **function, const char **module)
{
    size_t address_length = strspn(line, "0123456789abcdef");
    char *close = line + strlen(line) - 1, *open = NULL;
    for (char *next = line + address_length; (next = strstr(next, " (")); next++)
        if (strcmp(next, " (deleted))") != 0)
            open = next;
    if (!address_length || line[address_length] != ' ' || *close != ')' || !open)
        return false;
    *open = *close = '\0';
    *module = open + 2;
    char *symbol = line + address_length;
    symbol += strspn(symbol, " ");
    char *offset = strrchr(symbol, '+');
    if (offset && after_prefix(offset, "+0x"))
        *offset = '\0';
    *function = !*symbol || strstr(symbol, "unknown") ? "unknown" : symbol;
    return true;
}

/* The output of perf script: a heading for each sample, then its stack from the innermost frame. */
static void decode_perf(struct sampling *sampling)
{
    struct pmu_sample sample = {0}, next;
    for (char *line; (line = next_line(sampling));) {
        const char *function, *module;
        if (parse_heading(sampling, line, &next)) {
            put_pmu_sample(sampling, &sample, "unknown", NULL);
            sample = next;
        } else if (parse_frame(line, &function, &module)) {
            put_pmu_sample(sampling, &sample, function, module);
        } else {
            raw_reject(sampling->reader);
            put_pmu_sample(sampling, &sample, "unknown", NULL);
        }
    }
    put_pmu_sample(sampling, &sample, "unknown", NULL);
}

#define TS_MAGIC 0xABABABABU

/* The task scheduler's CPU writes its stack, its program counter, the time, and pairs of event and count. */
enum { TS_MAGIC_AT = 0, TS_WIDE_SIZE = 304, TS_NARROW_SIZE = 184, TS_LAST_EVENT = 0xEC };
enum { PAIR_EVENT_AT = 0, PAIR_COUNT_AT = 8, TS_PAIR_SIZE = 16 };

struct ts_layout {
    size_t address_at, time_at, pairs_at, pair_count;
    bool wide_address;
};

static const struct ts_layout narrow_ts_layout = {
    .address_at = 92, .time_at = 96, .pairs_at = 104, .pair_count = 5};
static const struct ts_layout wide_ts_layout = {
    .address_at = 176, .time_at = 184, .pairs_at = 192, .pair_count = 7, .wide_address = true};

static bool has_ts_magic(const uint8_t *record)
{
    return u32_at(record, TS_MAGIC_AT) == TS_MAGIC;
}

/* A 32-bit processor writes shorter records. Only the distance between two magic numbers shows it. */
static bool has_narrow_ts_records(const struct sampling *sampling)
{
    uint8_t start[3 * TS_WIDE_SIZE];
    size_t size = 0;
    for (size_t i = 0; i < sampling->file->slices.count && size < sizeof start; i++) {
        int fd = open(sampling->file->slices.items[i].path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
        if (fd < 0)
            return false; /* the raw reader reports the error later */
        ssize_t got = read(fd, start + size, sizeof start - size);
        close(fd);
        size += got > 0 ? (size_t)got : 0;
    }
    for (size_t at = 0; at + TS_NARROW_SIZE + sizeof(uint32_t) <= size; at++)
        if (has_ts_magic(start + at) && has_ts_magic(start + at + TS_NARROW_SIZE))
            return true;
    return size == TS_NARROW_SIZE;
}

static void decode_ts_cpu(struct sampling *sampling)
{
    const struct ts_layout *layout = sampling->detail;
    const char *events = json_text(&sampling->directory->sample, "ts_cpu_profiling_events");
    for (const uint8_t *record; (record = raw_record(sampling->reader));) {
        const uint8_t *pairs = record + layout->pairs_at;
        bool is_valid = true;
        for (size_t i = 0; i < layout->pair_count; i++)
            is_valid &= u64_at(pairs, i * TS_PAIR_SIZE + PAIR_EVENT_AT) <= TS_LAST_EVENT;
        if (!is_valid) {
            raw_reject(sampling->reader);
            continue;
        }
        char address[HEX_TEXT_SIZE];
        snprintf(address, sizeof address, "0x%" PRIx64,
                 layout->wide_address ? u64_at(record, layout->address_at)
                                      : u32_at(record, layout->address_at));
        for (size_t i = 0; i < layout->pair_count; i++, pairs += TS_PAIR_SIZE) {
            struct pmu_sample sample = {"ts_cpu", sample_time(sampling, u64_at(record, layout->time_at)),
                                        u64_at(pairs, PAIR_EVENT_AT), u64_at(pairs, PAIR_COUNT_AT)};
            if (sample.count && (!*events || list_position(events, 16, sample.event) >= 0))
                put_pmu_sample(sampling, &sample, address, NULL);
        }
    }
}

static void decode_dvpp(struct sampling *sampling)
{
    static const char *const types[] = {"VDEC", "JPEGD", "PNGD", "JPEGE", "VPC", "VENC", "SCD"};
    enum { TYPE = 1, VALUE_COUNT = 9, WORD_COUNT = 12 };
    int64_t time_ns;
    for (struct words words; next_stamped_words(sampling, &words, &time_ns);) {
        struct value values[VALUE_COUNT];
        uint64_t type;
        if (words.count < WORD_COUNT || !parse_values(words.at + 1, VALUE_COUNT, values) ||
            !parse_u64(words.at[1 + TYPE], &type)) {
            raw_reject(sampling->reader);
            continue;
        }
        values[TYPE] = string(type < COUNT_OF(types) ? types[type] : words.at[1 + TYPE]);
        put_values(sampling->samplers, sampling->directory, "dvpp", time_ns, time_ns, values, VALUE_COUNT);
    }
}

/* clang-format off */
const struct sampler processor_samplers[] = {
    {.file = "ai_ctrl_cpu.data", .clock = CLOCK_DEVICE, .decode = decode_perf},
    {.file = "tscpu.data", .record_size = TS_NARROW_SIZE, .recognize = has_ts_magic, .clock = CLOCK_DEVICE,
     .decode = decode_ts_cpu, .detail = &narrow_ts_layout, .applies = has_narrow_ts_records},
    {.file = "tscpu.data", .record_size = TS_WIDE_SIZE, .recognize = has_ts_magic, .clock = CLOCK_DEVICE,
     .decode = decode_ts_cpu, .detail = &wide_ts_layout},
    {.file = "dvpp.data", .clock = CLOCK_DEVICE, .decode = decode_dvpp},
    {0},
};
/* clang-format on */
