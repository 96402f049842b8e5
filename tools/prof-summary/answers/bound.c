/* bound: what limits each operator. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/analysis/core_counters.h"
#include "common/analysis/kernel_types.h"
#include "tools/prof-summary/analysis/ranking.h"
#include "tools/prof-summary/analysis/workload.h"
#include "tools/prof-summary/registry.h"

/* Each figure is a mean over a group's runs, weighted by their durations. */
enum figure {
    CUBE,
    VECTOR,
    SCALAR,
    MEMORY_IN,
    MEMORY_OUT,
    MTE1,
    PIPE_COUNT,
    CORES_USED = PIPE_COUNT,
    CORES,
    GIGABYTES,
    TERAFLOPS,
    CUBE_PEAK,
    ON_AI_CPU,
    CORE_MICROS, /* for how long the cores counted, or else the duration */
    CORES_BUSY,  /* the percentage of all cores' cycles that were counted */
    FIGURE_COUNT
};

/* A figure has two of a group's sums: that of the weighted values, and that of the weights. */
enum { SUM_OF_VALUES = 0, SUM_OF_WEIGHTS = FIGURE_COUNT };
_Static_assert(2 * FIGURE_COUNT <= RANKING_SUMS, "a ranking has room for all sums");

/* The sums are whole numbers, of nanoseconds times so many parts of a figure's unit. */
enum { PARTS = 1000 };

enum { BUSY_PERCENT = 50, CLOSE_PERCENT = 3 };

/*
 * Every kernel begins by setting itself up, in the scalar pipe: on real devices for up to about 2.5 us. That
 * is half of a short kernel, and in a longer one it can still make the scalar pipe the busiest.
 */
static const double SET_UP_MICROS = 2.5;
enum { SHORT_MICROS = 5, SHORT_SCALAR_MICROS = 10 };

#define UNKNOWN (-1.0)

#define COLLECT_PIPES                                                                                        \
    "collect with --task-time=l1 --ai-core=on --aic-metrics=PipeUtilization (torch_npu: "                    \
    "AiCMetrics.PipeUtilization)"

static const char *const pipe_limits[PIPE_COUNT] = {"cube",      "vector",     "scalar",
                                                    "memory in", "memory out", "memory in"};

static const struct {
    const char *name;
    enum figure pipe;
} counted_pipes[] = {{"mac", CUBE},        {"vec", VECTOR},         {"scalar", SCALAR}, {"mte2", MEMORY_IN},
                     {"mte3", MEMORY_OUT}, {"fixpipe", MEMORY_OUT}, {"mte1", MTE1}};

struct bound {
    const struct report_context *context;
    enum grouping grouping;
    struct counter_plan *plan;
    enum figure *pipe_of_column; /* PIPE_COUNT for a column that is no pipe's ratio */
    struct ranking ranking;
    bool has_pipes;
};

/* A pipe's column is named like aic_mac_ratio, mac_ratio or mac_exe_ratio. */
static enum figure pipe_of(const struct column *column)
{
    const char *name = column->heading->bytes;
    if (text_starts_with(column->heading, "aic_") || text_starts_with(column->heading, "aiv_"))
        name += strlen("aic_");
    for (size_t i = 0; i < COUNT_OF(counted_pipes); i++) {
        size_t length = strlen(counted_pipes[i].name);
        if (strncmp(name, counted_pipes[i].name, length) == 0 &&
            (strcmp(name + length, "_ratio") == 0 || strcmp(name + length, "_exe_ratio") == 0))
            return counted_pipes[i].pipe;
    }
    return PIPE_COUNT;
}

static void begin(void *state, const struct report_context *context)
{
    const struct prologue *prologue = context->prologue;
    struct bound *bound = state;
    *bound = (struct bound){.context = context,
                            .grouping = context->key ? grouping_parse(context->key) : BY_NAME,
                            .plan = counter_plan_new(prologue),
                            .pipe_of_column = xcalloc(prologue->columns.count + 1, sizeof(enum figure))};
    for (size_t i = 0; i < prologue->columns.count; i++)
        bound->pipe_of_column[i] = pipe_of(&prologue->columns.items[i]);
    report_columns(context->output, grouping_headings(bound->grouping));
    report_columns(context->output,
                   RANKING_TOTAL_COLUMNS ",Bound,Cores Used,Cores,Cube(%),Vector(%),Scalar(%),"
                                         "Memory In(%),Memory Out(%),MTE1(%),GB/s,TFLOPS,Cube Peak(%)");
    report_late_columns(context->output, "Doubt");
}

/* A mixed kernel runs on both kinds of core. The kind that finishes sooner counts for that much less. */
static void measure_pipes(struct bound *bound, const struct task *task, double *figures)
{
    if (!task->has_counters || !(task->cube.cycles || task->vector.cycles))
        return;
    const struct prologue *prologue = bound->context->prologue;
    const double *ratios = counter_plan_evaluate(bound->plan, task);
    double longest_ps = (double)MAX(task->cube.time_ps, task->vector.time_ps);
    for (size_t i = 0; i < prologue->columns.count; i++) {
        enum figure pipe = bound->pipe_of_column[i];
        if (pipe == PIPE_COUNT)
            continue;
        double own_ps = (double)(prologue->columns.items[i].vector ? task->vector : task->cube).time_ps;
        double percent = 100 * ratios[i] * (own_ps > 0 ? own_ps / longest_ps : 1);
        figures[pipe] = MAX(figures[pipe], percent);
        bound->has_pipes = true;
    }
}

static void measure_cores(const struct task *task, const struct device *device, double *figures)
{
    uint64_t counted_ps = MAX(task->cube.time_ps, task->vector.time_ps);
    figures[CORE_MICROS] = counted_ps ? (double)counted_ps / 1e6 : (double)task->duration_ns / 1e3;
    figures[ON_AI_CPU] = runs_on_ai_cpu(task);
    uint32_t cores = cores_for(task, device);
    if (cores && task->blocks) {
        figures[CORES] = cores;
        figures[CORES_USED] = MIN(task->blocks, cores);
    } else if (device && (task->cube.cycles || task->vector.cycles)) {
        double offered = device->core_mhz * (double)task->duration_ns / 1000;
        double busy = MAX(percent_of((double)task->cube.cycles, offered * device->cube_cores),
                          percent_of((double)task->vector.cycles, offered * device->vector_cores));
        figures[CORES_BUSY] = busy > 0 ? busy : UNKNOWN;
    }
}

static void measure_rates(const struct task *task, const struct device *device, double *figures)
{
    struct workload work = workload_of(task, operator_type(task)->bytes);
    double ns = (double)task->duration_ns;
    if (work.bytes > 0)
        figures[GIGABYTES] = work.bytes / ns;
    if (work.operations > 0)
        figures[TERAFLOPS] = work.operations / ns / 1000;
    if (work.cube_cycles > 0 && device && device->cube_cores && device->core_mhz > 0)
        figures[CUBE_PEAK] = percent_of(work.cube_cycles, device->cube_cores * device->core_mhz * ns / 1000);
}

static void add(void *state, const struct record *record)
{
    struct bound *bound = state;
    const struct task *task = &record->task;
    if (!is_ranked_operator(task))
        return;
    ranking_add(&bound->ranking, grouping_texts(bound->grouping, task), task->duration_ns);
    if (!task->duration_ns)
        return;
    double figures[FIGURE_COUNT];
    for (int figure = 0; figure < FIGURE_COUNT; figure++)
        figures[figure] = UNKNOWN;
    const struct device *device = prologue_device(bound->context->prologue, task->device);
    measure_pipes(bound, task, figures);
    measure_cores(task, device, figures);
    measure_rates(task, device, figures);

    struct group_texts group = grouping_texts(bound->grouping, task);
    for (unsigned figure = 0; figure < FIGURE_COUNT; figure++) {
        double weighted = figures[figure] * PARTS * (double)task->duration_ns;
        if (weighted >= 0 && weighted < (double)TIME_LIMIT) {
            ranking_add_to_sum(&bound->ranking, group, SUM_OF_VALUES + figure, (int64_t)(weighted + 0.5));
            ranking_add_to_sum(&bound->ranking, group, SUM_OF_WEIGHTS + figure, task->duration_ns);
        }
    }
}

/* A figure is unknown unless the runs that have it take half of the group's time. */
static double mean_of(const struct ranked_group *group, int figure)
{
    double weight = group->sums[SUM_OF_WEIGHTS + figure];
    bool is_known = weight > 0 && 2 * weight >= (double)group->entry.totals.total_ns;
    return is_known ? group->sums[SUM_OF_VALUES + figure] / weight / PARTS : UNKNOWN;
}

/* Gives the busiest pipe but those that stand for the limit `passed_over`. */
static int busiest_pipe(const double *figures, const char *passed_over)
{
    int busiest = PIPE_COUNT;
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
        if (strcmp(pipe_limits[pipe], passed_over) != 0 &&
            (busiest == PIPE_COUNT || figures[pipe] > figures[busiest]))
            busiest = pipe;
    return busiest;
}

struct limit {
    const char *name;
    char doubt[200];
};

static struct limit doubted(const char *name, const char *format, ...) PRINTF_LIKE(2);

static struct limit doubted(const char *name, const char *format, ...)
{
    struct limit limit = {.name = name};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(limit.doubt, sizeof limit.doubt, format, arguments);
    va_end(arguments);
    return limit;
}

/* Tells whether the scalar pipe is the limit, but would not be without the set-up. */
static bool rests_on_set_up(const double *figures, int busiest)
{
    if (busiest != SCALAR || figures[SCALAR] < BUSY_PERCENT)
        return false;
    double set_up = 100 * SET_UP_MICROS / figures[CORE_MICROS], own = figures[SCALAR] - set_up;
    return own < figures[busiest_pipe(figures, pipe_limits[SCALAR])] ||
           100 * own < BUSY_PERCENT * (100 - set_up);
}

static struct limit limit_of_pipes(const double *figures, int busiest)
{
    bool is_busy = figures[busiest] >= BUSY_PERCENT;
    const char *name = is_busy ? pipe_limits[busiest] : "no single limit";
    int rival = is_busy ? busiest_pipe(figures, name) : busiest;
    if (figures[CORES_BUSY] >= 0 && figures[CORES_BUSY] < BUSY_PERCENT)
        return doubted(name,
                       "its blocks are unknown and may be too few: it takes %.0f%% of the cores' cycles",
                       figures[CORES_BUSY]);
    if (figures[CORES] > 0 && 100 * figures[CORES_USED] < (50 + CLOSE_PERCENT) * figures[CORES])
        return doubted(name, "nearly too few blocks: it uses %.0f of %.0f cores", figures[CORES_USED],
                       figures[CORES]);
    if (figures[rival] > MAX(figures[busiest], BUSY_PERCENT) - CLOSE_PERCENT)
        return doubted(name, "nearly %s: that pipe is busy for %.0f%%", pipe_limits[rival], figures[rival]);
    if (rests_on_set_up(figures, busiest))
        return doubted(name, "the kernel's set-up may be what makes that pipe the limit");
    return (struct limit){.name = name};
}

static struct limit limit_of(const double *figures)
{
    if (figures[ON_AI_CPU] >= 0.99)
        return (struct limit){.name = "AI CPU"};
    if (figures[ON_AI_CPU] >= 0.5)
        return doubted("AI CPU", "%.0f%% of its time is in kernels on the cores",
                       100 - 100 * figures[ON_AI_CPU]);
    /* The margin keeps a mean of exactly half, with its rounding errors, on one side. */
    bool has_few_blocks = figures[CORES] > 0 && figures[CORES_USED] / figures[CORES] < 0.499;
    int busiest = busiest_pipe(figures, "");
    if (figures[busiest] < 0 && !has_few_blocks)
        return (struct limit){.name = "not collected"};
    double micros = figures[CORE_MICROS];
    if (micros < SHORT_MICROS ||
        (micros < SHORT_SCALAR_MICROS && !has_few_blocks && rests_on_set_up(figures, busiest)))
        return doubted("too short to tell", "the cores run for only %.1f us with their set-up", micros);
    return has_few_blocks ? (struct limit){.name = "too few blocks"} : limit_of_pipes(figures, busiest);
}

static void add_figure(struct table *table, double value, int decimals)
{
    if (value < 0)
        table_missing(table);
    else
        table_rounded(table, value, decimals);
}

static void write_group(const struct bound *bound, const struct ranked_group *group)
{
    double figures[FIGURE_COUNT];
    for (int figure = 0; figure < FIGURE_COUNT; figure++)
        figures[figure] = mean_of(group, figure);
    struct table *table = report_row(bound->context->output);
    grouping_cells(bound->grouping, table, &group->entry);
    ranking_total_cells(&bound->ranking, table, group);
    struct limit limit = limit_of(figures);
    table_string(table, limit.name);
    add_figure(table, figures[CORES_USED], 1);
    add_figure(table, figures[CORES], 0);
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
        add_figure(table, figures[pipe], 1);
    add_figure(table, figures[GIGABYTES], 3);
    add_figure(table, figures[TERAFLOPS], 3);
    add_figure(table, figures[CUBE_PEAK], 2);
    table_string(table, limit.doubt);
    table_end_row(table);
}

static void end(void *state)
{
    struct bound *bound = state;
    uint64_t rows = 0;
    for (const struct ranked_group *group;
         rows < bound->context->row_limit && (group = ranking_next(&bound->ranking)); rows++)
        write_group(bound, group);
    bool *has_warned = bound->context->totals;
    if (rows && !bound->has_pipes && !*has_warned) {
        warning("bound has no pipe ratios: " COLLECT_PIPES);
        *has_warned = true;
    }
    ranking_free(&bound->ranking);
    counter_plan_free(bound->plan);
    free(bound->pipe_of_column);
}

DEFINE_REPORT(bound) = {
    .name = "bound",
    .about = "what limits each operator: a pipe of the cores, or too few blocks",
    .reads = READS(RECORD_TASK),
    .default_rows = DEFAULT_ROWS,
    .keys = "name,type,shape,kernel",
    .remedy = COLLECT_PIPES,
    .state_size = sizeof(struct bound),
    .begin = begin,
    .add = add,
    .end = end,
    .totals_size = sizeof(bool),
};
