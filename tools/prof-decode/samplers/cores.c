/* The counters of the AI Cores, when they are read on a timer and not at the end of each task. */
#include "tools/prof-decode/device/counter_columns.h"
#include "tools/prof-decode/samplers/internal.h"

/* A record has a mode, a u64 for each counter, and a tail. TAIL offsets count from the start of the tail. */
enum { CORE_MODE_AT = 0, CORE_COUNTERS_AT = 8 };
enum { TAIL_CYCLES_AT = 0, TAIL_TIME_AT = 8, TAIL_USED_COUNTERS_AT = 16, TAIL_CORE_AT = 17 };

enum { CORE_LIMIT = 256, DECLARED_VALUE_COUNT = 4 };
enum { SAMPLED_COLUMN_LIMIT = (SAMPLE_VALUE_LIMIT - DECLARED_VALUE_COUNT) / 2 };

struct core_file {
    size_t counter_count;
    enum { CUBE_CORES, VECTOR_CORES, BOTH_KINDS } holds;
};

/* A column of the collected counter group. A quotient becomes two values, so that each can be summed. */
struct sampled_column {
    struct column column;
    struct text *name, *divisor_name; /* the second is NULL for a count */
};

struct core_kind {
    double mhz;
    struct sampled_column columns[SAMPLED_COLUMN_LIMIT];
    size_t column_count;
};

/* The cube cores that have reported in the present tick. */
struct tick_mean {
    int64_t time_ns;
    double sum;
    unsigned count;
    bool seen[CORE_LIMIT];
};

static void add_column(struct samplers *samplers, struct core_kind *kind, const struct column *column)
{
    struct arena *arena = &samplers->files->texts->arena;
    const char *name = column->heading->bytes;
    bool is_count = column->formula == FORMULA_SUM || column->formula == FORMULA_COUNT;
    bool is_quotient = column->formula == FORMULA_RATIO || column->formula == FORMULA_BANDWIDTH ||
                       (column->formula == FORMULA_QUOTIENT && column->other_divisor.count == 0);
    if (!*name || text_is_empty(column->name) || kind->column_count == SAMPLED_COLUMN_LIMIT)
        return;
    if (is_count)
        kind->columns[kind->column_count++] = (struct sampled_column){*column, column->heading, NULL};
    else if (is_quotient)
        kind->columns[kind->column_count++] = (struct sampled_column){
            *column, text_format(arena, "%s:dividend", name), text_format(arena, "%s:divisor", name)};
}

static void describe_kind(struct sampling *sampling, bool vector, struct core_kind *kind)
{
    const struct json *info = &sampling->directory->info;
    *kind = (struct core_kind){.mhz = json_number(info, "DeviceInfo[0].aic_frequency", 0)};
    if (vector)
        kind->mhz = json_number(info, "DeviceInfo[0].aiv_frequency", kind->mhz);
    struct prologue group = {0};
    sampled_columns(sampling->samplers->files, sampling->directory, vector, &group);
    for (size_t i = 0; i < group.columns.count; i++)
        add_column(sampling->samplers, kind, &group.columns.items[i]);
    prologue_free(&group);
}

static double weigh(const struct numbers *weights, const double *counters)
{
    double sum = 0;
    for (size_t i = 0; i < MIN(weights->count, COUNTER_LIMIT); i++)
        sum += (double)weights->values[i] * counters[i];
    return MAX(sum, 0);
}

static struct value named(struct text *name, double number)
{
    struct value value =
        number < 0x1p53 && number == floor(number) ? natural((uint64_t)number) : real(number);
    value.name = name;
    return value;
}

/* Returns the end of the values that it has written. */
static struct value *put_columns(struct value *to, const struct core_kind *kind, const double *counters,
                                 double cycles)
{
    for (size_t i = 0; i < kind->column_count; i++) {
        const struct sampled_column *sampled = &kind->columns[i];
        const struct column *column = &sampled->column;
        double sum = weigh(&column->weights, counters);
        if (column->formula == FORMULA_SUM)
            sum *= column->scale;
        else if (column->formula == FORMULA_BANDWIDTH)
            sum *= column->scale * MAX(kind->mhz, 0) * 1e6;
        *to++ = named(sampled->name, sum);
        if (sampled->divisor_name)
            *to++ = named(sampled->divisor_name,
                          column->formula == FORMULA_QUOTIENT ? weigh(&column->divisor, counters) : cycles);
    }
    return to;
}

static void put_mean(struct sampling *sampling, struct tick_mean *mean)
{
    if (mean->count)
        PUT_SAMPLE(sampling, "cube_core_mean", mean->time_ns, real(mean->sum / mean->count));
    *mean = (struct tick_mean){0};
}

/* A tick is over when a core reports again. */
static void add_to_mean(struct sampling *sampling, struct tick_mean *mean, uint8_t core, int64_t time_ns,
                        struct value utilization)
{
    if (mean->seen[core])
        put_mean(sampling, mean);
    mean->seen[core] = true;
    mean->time_ns = time_ns;
    if (utilization.kind != VALUE_ABSENT) {
        mean->sum += utilization.real;
        mean->count++;
    }
}

/* The value is absent if the time since the core's previous record is unknown, as for its first. */
static struct value utilization_of(const struct sampling *sampling, struct ticker *core, int64_t time_ns,
                                   double cycles, double mhz)
{
    int64_t elapsed_ns;
    if (!next_tick(sampling, core, time_ns, &elapsed_ns) || elapsed_ns <= 0 || mhz <= 0)
        return ABSENT;
    return real(100 * per_second(cycles, elapsed_ns) / (mhz * 1e6));
}

static void decode_cores(struct sampling *sampling)
{
    const struct core_file *file = sampling->detail;
    struct core_kind kinds[2];
    describe_kind(sampling, false, &kinds[CUBE_CORES]);
    describe_kind(sampling, true, &kinds[VECTOR_CORES]);
    struct ticker cores[CORE_LIMIT] = {0};
    struct tick_mean mean = {0};

    for (const uint8_t *record; (record = raw_record(sampling->reader));) {
        if (record[CORE_MODE_AT] == 0) /* padding */
            continue;
        const uint8_t *tail = record + CORE_COUNTERS_AT + sizeof(uint64_t) * file->counter_count;
        uint64_t cycles = u64_at(tail, TAIL_CYCLES_AT);
        int64_t time_ns = sample_time(sampling, u64_at(tail, TAIL_TIME_AT));
        if (!accept_time(sampling, time_ns))
            continue;
        uint8_t core = tail[TAIL_CORE_AT];
        double counters[COUNTER_LIMIT] = {0};
        for (size_t i = 0; i < MIN(tail[TAIL_USED_COUNTERS_AT], file->counter_count); i++)
            counters[i] = (double)u64_at(record, CORE_COUNTERS_AT + sizeof(uint64_t) * i);

        bool vector =
            file->holds == BOTH_KINDS ? core > sampling->traits->last_cube_core : file->holds == VECTOR_CORES;
        const struct core_kind *kind = &kinds[vector];
        struct value utilization = utilization_of(sampling, &cores[core], time_ns, (double)cycles, kind->mhz);
        struct value values[SAMPLE_VALUE_LIMIT] = {natural(core), natural(cycles), real(kind->mhz),
                                                   utilization};
        const struct value *end = put_columns(values + DECLARED_VALUE_COUNT, kind, counters, (double)cycles);
        if (!vector)
            add_to_mean(sampling, &mean, core, time_ns, utilization);
        put_values(sampling->samplers, sampling->directory, vector ? "vector_core" : "cube_core", time_ns,
                   time_ns, values, (size_t)(end - values));
    }
    put_mean(sampling, &mean);
}

static bool is_sampled(const struct sampling *sampling)
{
    const struct core_file *file = sampling->detail;
    const char *key = file->holds == VECTOR_CORES ? "aiv_profiling_mode" : "ai_core_profiling_mode";
    return strcmp(json_text(&sampling->directory->sample, key), "sample-based") == 0;
}

/* clang-format off */
const struct sampler core_samplers[] = {
    {.file = "aicore.data", .record_size = 96, .clock = CLOCK_DEVICE, .decode = decode_cores,
     .detail = &(const struct core_file){8, CUBE_CORES}, .needs = HAS_HWTS_COUNTERS, .applies = is_sampled},
    {.file = "aiVectorCore.data", .record_size = 96, .clock = CLOCK_DEVICE, .decode = decode_cores,
     .detail = &(const struct core_file){8, VECTOR_CORES}, .needs = HAS_HWTS_COUNTERS, .applies = is_sampled},
    {.file = "ffts_profile.data", .record_size = 96, .clock = CLOCK_DEVICE, .decode = decode_cores,
     .detail = &(const struct core_file){8, BOTH_KINDS}, .needs = HAS_FFTS_COUNTERS, .applies = is_sampled},
    {.file = "ffts_profile.data", .record_size = 112, .clock = CLOCK_TICK, .decode = decode_cores,
     .detail = &(const struct core_file){10, BOTH_KINDS}, .needs = HAS_WIDE_RECORDS, .applies = is_sampled},
    {0},
};
/* clang-format on */
