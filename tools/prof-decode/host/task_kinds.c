#include "tools/prof-decode/host/task_kinds.h"

#include <stdlib.h>

#include "tools/prof-decode/capture/dictionary.h"

struct task_kinds {
    const struct capture_files *files;
    struct map by_type; /* const struct task_kind * */
    struct arena arena;
    struct text *cores[CORE_COUNT];
};

static const char *const core_names[CORE_COUNT] = {
    "AI_CORE",   "AI_CPU",  "AI_VECTOR_CORE", "WRITE_BACK",    "MIX_AIC", "MIX_AIV",
    "FFTS_PLUS", "DSA_SQE", "DVPP",           "COMMUNICATION", "FUSION",  "INVALID",
};

enum { NO_CORE = CORE_COUNT };

#define CORE_KERNEL .computes = true, .takes_contexts = true, .reports_blocks = true

/* Any other type is a plain task, or an operator's kernel if its name starts with KERNEL. */
static const struct {
    const char *name;
    unsigned core;
    struct task_kind traits;
} special_kinds[] = {
    {"KERNEL_AICORE", CORE_AI_CORE, {CORE_KERNEL}},
    {"KERNEL_AIVEC", CORE_AI_VECTOR, {CORE_KERNEL}},
    {"KERNEL_MIX_AIC", CORE_MIX_AIC, {CORE_KERNEL, .is_mix = true}},
    {"KERNEL_MIX_AIV", CORE_MIX_AIV, {CORE_KERNEL, .is_mix = true}},
    {"KERNEL_SIMT",
     CORE_AI_VECTOR,
     {.computes = true, .takes_contexts = true, .is_simt = true, .spanning = true}},
    {"KERNEL_AICPU", CORE_AI_CPU, {.computes = true, .spanning = true}},
    {"FFTS_PLUS", NO_CORE, {.computes = true, .takes_contexts = true, .is_ffts_plus = true}},
    {"STARS_COMMON", NO_CORE, {.computes = true, .spanning = true}},
    {"MEMCPY_ASYNC", NO_CORE, {.is_copy = true, .spanning = true}},
    {"MODEL_EXECUTE", NO_CORE, {.executes_model = true, .spanning = true}},
    {"PROFILING_ENABLE", NO_CORE, {.spanning = false}},
    {"PROFILING_DISABLE", NO_CORE, {.spanning = false}},
};

struct task_kinds *task_kinds_new(const struct capture_files *files)
{
    struct task_kinds *kinds = xcalloc(1, sizeof *kinds);
    kinds->files = files;
    kinds->by_type = MAP_OF(const struct task_kind *);
    for (size_t i = 0; i < CORE_COUNT; i++)
        kinds->cores[i] = text_intern_string(kinds->files->texts, core_names[i]);
    return kinds;
}

struct text *core_name(struct task_kinds *kinds, uint32_t core)
{
    return core < CORE_COUNT ? kinds->cores[core] : decimal_text(kinds->files, core);
}

static struct task_kind describe_kind(struct task_kinds *kinds, struct text *name)
{
    struct task_kind kind = {.computes = text_starts_with(name, "KERNEL"), .spanning = true};
    for (size_t i = 0; i < COUNT_OF(special_kinds); i++) {
        if (text_is(name, special_kinds[i].name)) {
            kind = special_kinds[i].traits;
            kind.core = special_kinds[i].core == NO_CORE ? NULL : core_name(kinds, special_kinds[i].core);
        }
    }
    kind.name = name;
    return kind;
}

const struct task_kind *task_kind(struct task_kinds *kinds, uint32_t type)
{
    struct task_kind **kind = map_insert(&kinds->by_type, type, 0, NULL);
    if (!*kind) {
        *kind = arena_alloc(&kinds->arena, sizeof **kind);
        **kind = describe_kind(kinds, type_name(kinds->files, LEVEL_RUNTIME, type));
    }
    return *kind;
}

void task_kinds_free(struct task_kinds *kinds)
{
    map_free(&kinds->by_type);
    arena_free(&kinds->arena);
    free(kinds);
}
