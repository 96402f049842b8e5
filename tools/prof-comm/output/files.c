#include "tools/prof-comm/output/files.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "common/base/files.h"
#include "tools/prof-comm/output/formats.h"

struct device_files {
    struct out *communication, *matrix;
    struct database *database;
    struct analyzer_tables tables;
};

struct output_files {
    struct file_options options;
    const struct prologue *prologue;
    char *capture_path; /* NULL until the capture has something to write */
    struct map files;   /* device to struct device_files */
    struct map ranks_written;
};

struct output_files *output_files_new(const struct file_options *options)
{
    struct output_files *output = xmalloc(sizeof *output);
    *output = (struct output_files){
        .options = *options, .files = MAP_OF(struct device_files), .ranks_written = MAP_OF(bool)};
    return output;
}

const struct file_options *output_files_options(const struct output_files *output)
{
    return &output->options;
}

void output_files_start_capture(struct output_files *output, const struct prologue *prologue)
{
    output->prologue = prologue;
    free(output->capture_path);
    output->capture_path = NULL;
}

static char *make_subdirectory(const char *parent, const char *kind, uint32_t number)
{
    char *path = xasprintf("%s/%s_%u", parent, kind, number);
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISLNK(status.st_mode))
        die("%s: is a symbolic link; remove it", path);
    ensure_directory(path);
    return path;
}

static char *make_capture_directory(struct output_files *output)
{
    const struct capture *capture = &output->prologue->capture;
    output_dir_make(&output->options.dir);
    if (!output->options.by_rank)
        return xstrdup(output->options.dir.path);
    bool added;
    map_insert(&output->ranks_written, capture->rank, 0, &added);
    if (capture->rank == NONE || !added)
        die("%s: %s; analyze it alone, into a directory of its own", capture->directory->bytes,
            capture->rank == NONE ? "the capture has no rank" : "an earlier capture has the same rank");
    return make_subdirectory(output->options.dir.path, "rank", capture->rank);
}

/* A process often opens a device that it does not work on, so only devices in a group count. */
static bool communicates_alone(const struct prologue *prologue, uint32_t device)
{
    for (size_t i = 0; i < prologue->groups.count; i++)
        if (prologue->groups.items[i].device != device)
            return false;
    return prologue->groups.count > 0 || prologue->devices.count <= 1;
}

struct out *create_json(const char *folder, const char *name)
{
    char *path = xasprintf("%s/%s", folder, name);
    struct out *out = out_create(path);
    free(path);
    return out;
}

static struct device_files create_files(const struct file_options *options, const char *folder)
{
    struct device_files files = {0};
    char *path = xasprintf("%s/communication_analyzer.db", folder);
    files.database = database_create(path);
    free(path);
    files.tables = create_analyzer_tables(files.database, options->communication, options->matrix, false);
    if (options->json && options->communication)
        files.communication = create_json(folder, "communication.json");
    if (options->json && options->matrix)
        files.matrix = create_json(folder, "communication_matrix.json");
    return files;
}

const char *output_files_folder(struct output_files *output)
{
    if (!output->capture_path)
        output->capture_path = make_capture_directory(output);
    return output->capture_path;
}

char *output_files_device_folder(struct output_files *output, uint32_t device, bool is_first)
{
    const char *folder = output_files_folder(output);
    return is_first && communicates_alone(output->prologue, device)
               ? xstrdup(folder)
               : make_subdirectory(folder, "device", device);
}

static struct device_files *files_of(struct output_files *output, uint32_t device)
{
    bool added;
    struct device_files *files = map_insert(&output->files, device, 0, &added);
    if (!added)
        return files;
    char *folder = output_files_device_folder(output, device, output->files.count == 1);
    *files = create_files(&output->options, folder);
    free(folder);
    return files;
}

void output_files_write(struct output_files *output, struct analysis *analysis)
{
    struct device_files *files = files_of(output, analysis->device);
    if (files->communication)
        write_communication_json(files->communication, analysis);
    if (files->matrix)
        write_matrix_json(files->matrix, analysis);
    write_analyzer_rows(&files->tables, analysis);
    if (!analysis->is_total)
        return;
    if (files->communication)
        out_close(files->communication);
    if (files->matrix)
        out_close(files->matrix);
    database_close(files->database);
    map_remove(&output->files, analysis->device, 0);
}

void output_files_finish(struct output_files *output)
{
    publish_staged_files();
    free(output->capture_path);
    map_free(&output->files);
    map_free(&output->ranks_written);
    free(output);
}
