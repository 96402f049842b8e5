#include "common/stream/find_results.h"

#include <ctype.h>
#include <fnmatch.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "common/base/text.h"

/* A slice ends in its number. The marks that outlast it, such as all_file.complete, do not. */
#define SLICES "data/*[0-9]"
/* The folders of raw data, which stay when only the data is deleted. */
#define RAW_FOLDERS "{FRAMEWORK,{,PROF_*/}{host,device_*}}"

const char advice_on_trace[] =
    "trace JSON is not read; give the ascend_pytorch_profiler*.db, msprof_*.db, kernel_details.csv or "
    "op_summary_*.csv that was exported with it, or the raw capture";

static const char advice_on_names[] = "no capture there, and no ascend_pytorch_profiler*.db, msprof_*.db, "
                                      "kernel_details.csv or op_summary_*.csv; "
                                      "if one was renamed, give the file itself";

/* The results, best first. */
static const struct result_form {
    const char *folders; /* where it lies, below the directory of a rank or of a capture */
    const char *name;
    const char *gathered_name; /* in any other folder, where people add to names to keep them apart */
    bool is_stamped;           /* its name ends in the time of the export, so one capture may have several */
} forms[] = {
    {"{,ASCEND_PROFILER_OUTPUT/}", "ascend_*_profiler{,_*[0-9]}.db", "*ascend_*_profiler*.db", false},
    {"{,PROF_*/}", "msprof_*[0-9].db", "*msprof_*.db", true},
    {"{,ASCEND_PROFILER_OUTPUT/}", "kernel_details.csv", "*kernel_details*.csv", false},
    {"{,PROF_*/}{,mindstudio_profiler_output/}", "op_summary{,_*[0-9]}.csv", "*op_summary*.csv", true},
};

struct search {
    enum raw_data raw_data;
    char *real_start;   /* with a slash at its end */
    struct map visited; /* by device and inode */
    source_paths *found;
    source_paths loose; /* the results that lie in no directory of a rank or of a capture */
};

static int by_version(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

/* The paths below the directory that match, with rank 10 after rank 9. The caller calls globfree. */
static glob_t list(const char *directory, const char *folders, const char *name)
{
    char *escaped = xmalloc(2 * strlen(directory) + 2), *end = escaped;
    for (const char *next = directory; *next; *end++ = *next++)
        if (strchr("\\*?[]{},", *next))
            *end++ = '\\';
    stpcpy(end, end > escaped && end[-1] == '/' ? "" : "/");
    char *pattern = xasprintf("%s%s%s", escaped, folders, name);
    glob_t paths = {0};
    if (glob(pattern, GLOB_BRACE | GLOB_NOSORT, NULL, &paths) == GLOB_NOSPACE)
        die("out of memory");
    if (paths.gl_pathc)
        qsort(paths.gl_pathv, paths.gl_pathc, sizeof *paths.gl_pathv, by_version);
    free(pattern);
    free(escaped);
    return paths;
}

static bool holds(const char *directory, const char *pattern)
{
    glob_t paths = list(directory, "", pattern);
    bool found = paths.gl_pathc > 0;
    globfree(&paths);
    return found;
}

static void add(source_paths *paths, const char *path, bool is_result)
{
    *ARRAY_PUSH(*paths) = (struct source_path){xstrdup(path), is_result, NULL};
}

long slice_number(const char *path)
{
    static const char prefix[] = "op_summary_slice_";
    const char *name = basename(path);
    return strncmp(name, prefix, strlen(prefix)) == 0 ? strtol(name + strlen(prefix), NULL, 10) : -1;
}

int compare_stamps(const char *a, const char *b)
{
    return strverscmp(strrchr(basename(a), '_'), strrchr(basename(b), '_'));
}

bool share_folder(const char *a, const char *b)
{
    size_t length = (size_t)(basename(a) - a);
    return strncmp(a, b, length) == 0 && basename(b) == b + length;
}

/* Whether no later export has begun beside the file. The slices of one export may differ in their stamps. */
static bool is_current(const glob_t *files, const char *file)
{
    for (size_t i = 0; i < files->gl_pathc; i++) {
        const char *other = files->gl_pathv[i];
        if (share_folder(file, other) && slice_number(other) <= 0 && compare_stamps(other, file) > 0)
            return false;
    }
    return true;
}

/* Adds the latest results of the best kind that one rank or capture has. Returns false if it has none. */
static bool add_best_results(source_paths *paths, const char *directory)
{
    size_t before = paths->count;
    for (const struct result_form *form = forms; form < forms + COUNT_OF(forms) && paths->count == before;
         form++) {
        glob_t files = list(directory, form->folders, form->name);
        for (size_t i = 0; i < files.gl_pathc; i++)
            if (!form->is_stamped || is_current(&files, files.gl_pathv[i]))
                add(paths, files.gl_pathv[i], true);
        globfree(&files);
    }
    return paths->count > before;
}

/*
 * Outside the directory of a rank or of a capture, the files in a folder have been gathered from many, and
 * only the name of torch_npu's database shows that it is a rank's. Beside ranks, even that may be a copy.
 */
static void add_gathered_results(struct search *search, const char *directory, bool is_beside_ranks)
{
    bool has_any = false;
    for (const struct result_form *form = forms; form < forms + COUNT_OF(forms) && !has_any; form++) {
        glob_t files = list(directory, "", form->gathered_name);
        for (size_t i = 0; i < files.gl_pathc; i++)
            add(form == forms && !is_beside_ranks ? search->found : &search->loose, files.gl_pathv[i], true);
        has_any = files.gl_pathc > 0;
        globfree(&files);
    }
}

/* Adds a directory with neither raw data nor a result. Unless it has other exports, prof-decode says why. */
static void add_unreadable(source_paths *paths, const char *directory)
{
    const char *refusal = holds(directory, RAW_FOLDERS)                         ? NULL
                          : holds(directory, "{,*/}{trace_view,msprof_*}.json") ? advice_on_trace
                          : holds(directory, "{,*/}*.{db,csv}")                 ? advice_on_names
                                                                                : NULL;
    *ARRAY_PUSH(*paths) = (struct source_path){xstrdup(directory), refusal != NULL, refusal};
}

enum { PROFILED_CPU = 1, PROFILED_NPU = 2 };

/* What torch_npu says that it profiled in a rank, or 0. */
static unsigned activities_of(const char *directory)
{
    glob_t files = list(directory, "", "profiler_info*.json");
    size_t size;
    char *info =
        files.gl_pathc ? read_text_file(files.gl_pathv[0], TEXT_LIMIT, &size, &(struct failure){0}) : NULL;
    unsigned activities = (info && strstr(info, "ProfilerActivity.CPU") ? PROFILED_CPU : 0) |
                          (info && strstr(info, "ProfilerActivity.NPU") ? PROFILED_NPU : 0);
    free(info);
    globfree(&files);
    return activities;
}

static void point_to_result(const char *directory, const char *missing)
{
    source_paths results = {0};
    if (add_best_results(&results, directory))
        warning("%s: its raw data is read, but has nothing of %s; if that was deleted, give %s instead",
                directory, missing, results.items[0].path);
    source_paths_free(&results);
}

/* Returns false if there is no raw data. PyTorch's files alone have no kernels, so the results say more. */
static bool add_raw_data(source_paths *paths, const char *directory, bool is_rank)
{
    bool has_host = holds(directory, is_rank ? "{,PROF_*/}host/" SLICES : "host/" SLICES);
    bool has_device = holds(directory, is_rank ? "{,PROF_*/}device_*/" SLICES : "device_*/" SLICES);
    bool has_torch = is_rank && holds(directory, "FRAMEWORK/torch.*");
    if (!has_host && !has_device && !(has_torch && activities_of(directory) == PROFILED_CPU))
        return false;
    if (has_host != has_device)
        point_to_result(directory, has_host ? "the devices" : "the host");
    else if (is_rank && !has_torch && activities_of(directory) & PROFILED_CPU)
        point_to_result(directory, "PyTorch");
    add(paths, directory, false);
    return true;
}

/* Returns false if the directory is not that of one rank or capture. */
static bool add_profile(struct search *search, const char *directory, const char *name)
{
    source_paths *found = search->found;
    bool is_rank = holds(directory, "{ASCEND_PROFILER_OUTPUT,FRAMEWORK}") ||
                   fnmatch("*_ascend_pt", name, 0) == 0 || fnmatch("*_ascend_ms", name, 0) == 0;
    if (search->raw_data == RAW_DATA_WINS && add_raw_data(found, directory, is_rank))
        return true;
    if (!is_rank && fnmatch("PROF_*", name, 0) != 0 && strcmp(name, "ASCEND_PROFILER_OUTPUT") != 0 &&
        strcmp(name, "mindstudio_profiler_output") != 0 &&
        !holds(directory, "{mindstudio_profiler_output,{host,device_*}/{data,sample.json}}"))
        return false;
    size_t first = found->count;
    if (!add_best_results(found, directory))
        add_unreadable(found, directory);
    else if (search->raw_data == RAW_DATA_WINS && holds(directory, RAW_FOLDERS))
        warning("%s: the raw data of its capture is gone, so %s is read", directory,
                basename(found->items[first].path));
    return true;
}

/* A link may lead to a directory that has been searched, or to one above the search's start. */
static bool is_new(struct search *search, const char *real_path, const struct stat *status)
{
    bool added;
    size_t length = strlen(real_path);
    map_insert(&search->visited, status->st_dev, status->st_ino, &added);
    return added && !(strncmp(search->real_start, real_path, length) == 0 &&
                      (length == 1 || search->real_start[length] == '/') && search->real_start[length + 1]);
}

static void search_directory(struct search *search,
                             const char *path) /* NOLINT(misc-no-recursion): PATH_MAX bounds it */
{
    struct stat status;
    char *real_path = realpath(path, NULL);
    if (!real_path || stat(path, &status) != 0) {
        if (fnmatch("PROF_*", basename(path), 0) == 0 || fnmatch("*_ascend_??", path, 0) == 0)
            add(search->found, path, false);
    } else if (S_ISDIR(status.st_mode) && is_new(search, real_path, &status) &&
               !add_profile(search, path, basename(real_path))) {
        size_t before = search->found->count;
        glob_t children = list(path, "", "*");
        for (size_t i = 0; i < children.gl_pathc; i++)
            search_directory(search, children.gl_pathv[i]);
        globfree(&children);
        add_gathered_results(search, path, search->found->count > before);
    }
    free(real_path);
}

/* Whether the file lies in a folder that is named as one of the raw captures, as prof-db's copies do. */
static bool copies_raw_data(const struct search *search, size_t first, const char *file)
{
    if (basename(file) == file)
        return false;
    char *folder = xasprintf("%.*s", (int)(basename(file) - file - 1), file);
    const char *name = basename(folder);
    bool copies = false;
    for (size_t i = first; fnmatch("PROF_*", name, 0) == 0 && i < search->found->count && !copies; i++) {
        const struct source_path *other = &search->found->items[i];
        copies = !other->is_result && (strcmp(basename(other->path), name) == 0 || holds(other->path, name));
    }
    free(folder);
    return copies;
}

static void drop_copies(struct search *search, size_t first)
{
    source_paths *found = search->found;
    bool has_raw = false;
    for (size_t i = first; i < found->count; i++)
        has_raw |= !found->items[i].is_result;
    for (size_t i = found->count; has_raw && i-- > first;) {
        if (found->items[i].is_result && copies_raw_data(search, first, found->items[i].path)) {
            free(found->items[i].path);
            memmove(found->items + i, found->items + i + 1, (--found->count - i) * sizeof *found->items);
        }
    }
}

/* Beside the ranks of a job, a loose file is more likely a summary of them than one more rank. */
static void settle_loose_results(struct search *search, size_t first)
{
    bool has_profiles = search->found->count > first;
    for (size_t i = 0; i < search->loose.count; i++) {
        const char *path = search->loose.items[i].path;
        if (has_profiles)
            warning(
                "%s: it is in no directory of a rank or a capture, so it is passed over; name it to read it",
                path);
        else
            add(search->found, path, true);
    }
    source_paths_free(&search->loose);
}

bool find_results(const char *directory, enum raw_data raw_data, source_paths *found)
{
    char *real_path = realpath(directory, NULL);
    struct search search = {.raw_data = raw_data,
                            .real_start = xasprintf("%s/", real_path ? real_path : directory),
                            .visited = MAP_OF(char),
                            .found = found};
    size_t first = found->count;
    search_directory(&search, directory);
    settle_loose_results(&search, first);
    if (raw_data == RAW_DATA_WINS)
        drop_copies(&search, first);
    if (found->count == first)
        add_unreadable(found, directory);
    map_free(&search.visited);
    free(search.real_start);
    free(real_path);
    bool has_results = false;
    for (size_t i = first; i < found->count; i++)
        has_results |= found->items[i].is_result;
    return has_results;
}

void source_paths_free(source_paths *found)
{
    for (size_t i = 0; i < found->count; i++)
        free(found->items[i].path);
    free(found->items);
    *found = (source_paths){0};
}

enum file_kind file_kind_of(const unsigned char head[FILE_HEAD_SIZE])
{
    if (memcmp(head, "SQLite format 3", sizeof "SQLite format 3") == 0)
        return FILE_DATABASE;
    if (is_archive(head))
        return FILE_OTHER;
    /* What is left without spaces, byte order marks and the zeros of UTF-16. */
    char letters[FILE_HEAD_SIZE + 1], *end = letters;
    for (size_t i = 0; i < FILE_HEAD_SIZE; i++)
        if (isgraph(head[i]))
            *end++ = (char)head[i];
    *end = '\0';
    if (strncmp(letters, "[{", 2) == 0 || (*letters == '{' && strstr(letters, "\"traceEvents\"")))
        return FILE_TRACE;
    return *letters != '{' && strcasestr(letters, "StartTime") ? FILE_TABLE : FILE_OTHER;
}
