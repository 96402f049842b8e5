#include "common/torch/info.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>

#include "common/torch/python_json.h"

/* Accepts profiler_info.json and profiler_info_RANK.json. RANK is $RANK, which some launchers set to -1. */
static int is_info_file(const struct dirent *entry)
{
    return strcmp(entry->d_name, "profiler_info.json") == 0 ||
           fnmatch("profiler_info_*[0-9].json", entry->d_name, 0) == 0;
}

char *profiler_info_name(const char *directory)
{
    struct dirent **entries;
    int count = scandir(directory, &entries, is_info_file, alphasort);
    char *name = xstrdup(count > 0 ? entries[count - 1]->d_name : "profiler_info.json");
    for (int i = 0; i < count; i++)
        free(entries[i]);
    if (count >= 0)
        free(entries);
    return name;
}

uint32_t rank_in_name(const char *name)
{
    if (fnmatch("profiler_info_@(0|[1-9]*([0-9])).json", name, FNM_EXTMATCH) != 0)
        return NONE;
    return (uint32_t)MIN(strtoull(name + strlen("profiler_info_"), NULL, 10), NONE);
}

bool info_count(const struct json *info, const char *key, uint64_t limit, uint64_t *count)
{
    const char *text = json_text(info, key);
    char *end;
    *count = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && !*end && *count < limit;
}

bool info_is_on(const struct json *info, const char *key)
{
    return strcmp(json_text(info, key), "true") == 0;
}

static void read_settings(struct framework *settings, const struct json *info)
{
    uint64_t rank;
    if (info_count(info, "rank_id", NONE, &rank))
        settings->rank = (uint32_t)rank;
    for (uint32_t level = 0; profiler_level_names[level]; level++)
        if (strcmp(json_text(info, "config.experimental_config._profiler_level"),
                   profiler_level_names[level]) == 0)
            settings->level = level;
    settings->l2_cache = info_is_on(info, "config.experimental_config._l2_cache");
    settings->sys_io = info_is_on(info, "config.experimental_config._sys_io");
    settings->sys_interconnection = info_is_on(info, "config.experimental_config._sys_interconnection");
}

bool profiler_info_read(const char *path, struct arena *arena, struct framework *settings, struct json *info,
                        struct failure *failure)
{
    settings->rank = rank_in_name(basename(path)); /* until the file itself gives one */
    char *text = python_json_load(path, info, failure);
    if (!text)
        return false;
    settings->info = text_new(arena, text, strlen(text));
    settings->version = text_format(arena, "%s", json_text(info, "torch_npu_version"));
    read_settings(settings, info);
    free(text);
    return true;
}
