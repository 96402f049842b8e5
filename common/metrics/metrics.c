#include "common/metrics/metrics.h"

#include <math.h>
#include <string.h>

#include "common/metrics/define.h"

static const struct metric *const families[] = {core_metrics,       memory_metrics,    link_metrics,
                                                host_metrics,       processor_metrics, per_task_metrics,
                                                instruction_metrics};

const struct metric *metric_at(size_t index)
{
    for (size_t family = 0; family < COUNT_OF(families); family++)
        for (const struct metric *metric = families[family]; metric->name; metric++)
            if (index-- == 0)
                return metric;
    return NULL;
}

const struct metric *metric_find(const char *name)
{
    for (size_t family = 0; family < COUNT_OF(families); family++)
        for (const struct metric *metric = families[family]; metric->name; metric++)
            if (metric->name[0] == name[0] && strcmp(metric->name, name) == 0)
                return metric;
    return NULL;
}

enum metric_timing metric_timing(const struct text *name)
{
    const struct metric *metric = metric_find(name->bytes);
    return metric ? metric->timing : TIMING_SAMPLED;
}

static bool ends_name(char c)
{
    return c == '\0' || c == '(';
}

size_t value_name_length(const char *name)
{
    return strcspn(name, "(");
}

bool same_value_name(const char *a, const char *b)
{
    for (; !ends_name(*a); a++, b++)
        if (*a != *b)
            return false;
    return ends_name(*b);
}

const struct cell *sample_value(const struct sample *sample, const char *name)
{
    for (size_t i = 0; i < sample->values.count; i++)
        if (same_value_name(sample->values.items[i].name->bytes, name))
            return &sample->values.items[i];
    return NULL;
}

bool cell_is_whole(const struct cell *cell, int64_t *whole)
{
    if (cell->kind == CELL_TEXT)
        return false;
    if (cell->kind != CELL_REAL) {
        *whole = cell->integer;
        return true;
    }
    if (fabs(cell->real) >= 0x1p63 || cell->real != trunc(cell->real))
        return false;
    *whole = (int64_t)cell->real;
    return true;
}

double cell_number(const struct cell *cell)
{
    if (!cell || cell->kind == CELL_TEXT)
        return 0;
    return cell->kind == CELL_REAL ? cell->real : (double)cell->integer;
}

double safe_ratio(double dividend, double divisor)
{
    if (divisor == 0)
        return 0;
    double quotient = dividend / divisor;
    return isfinite(quotient) ? quotient : 0;
}

double round_decimals(double value, int decimals)
{
    double unit = 1;
    while (decimals-- > 0)
        unit *= 10;
    double scaled = value * unit;
    return fabs(scaled) < 0x1p52 ? nearbyint(scaled) / unit : value;
}

/* clang-format off */
const char *const npu_module_names[NPU_MODULE_COUNT] = {
    "SLOG", "IDEDD", "SCC", "HCCL", "FMK", "CCU", "DVPP", "RUNTIME", "CCE", "HDC", "DRV", "NET",
    [22] = "DEVMM", "KERNEL", "LIBMEDIA", "CCECPU",
    [27] = "ROS", "HCCP", "ROCE", "TEFUSION", "PROFILING", "DP", "APP", "TS", "TSDUMP", "AICPU", "LP", "TDT",
    "FE", "MD", "MB", "ME", "IMU", "IMP", "GE",
    [47] = "CAMERA", "ASCENDCL", "TEEOS", "ISP", "SIS", "HSM", "DSS", "PROCMGR", "BBOX", "AIVECTOR", "TBE", "FV",
    [60] = "TUNE", "HSS", "FFTS", "OP", "UDF", "HICAID", "TSYNC", "AUDIO", "TPRT", "ASCENDCKERNEL", "ASYS",
    "ATRACE", "RTC", "SYSMONITOR", "AMP", "ADETECT", "MBUFF", "CUSTOM",
};
/* clang-format on */
