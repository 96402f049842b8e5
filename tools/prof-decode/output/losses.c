#include "tools/prof-decode/output/losses.h"

#include <inttypes.h>
#include <stdlib.h>

#include "tools/prof-decode/capture/dictionary.h"

static void report_unfinished(const struct capture_files *files, const struct directory *directory)
{
    if (!directory->unfinished)
        return;
    char *name =
        directory->device == NONE ? xstrdup("end_info") : xasprintf("end_info.%" PRIu32, directory->device);
    raw_damage(missing_file(files, directory, name), "missing or unreadable: the collection was cut off or "
                                                     "is still running, so its last records may be lost");
    free(name);
}

static void report_unmatched(const struct device_logs *logs, const struct directory *device)
{
    const struct device_summary *summary = device_summary(logs, device);
    if (!summary->unended && !summary->never_ran)
        return;
    struct raw_file *log = summary->log ? summary->log : missing_file(logs->files, device, "data");
    if (summary->unended)
        raw_damage(log, "%" PRIu64 " task%s started and never ended", summary->unended,
                   plural(summary->unended));
    if (summary->never_ran)
        raw_damage(log,
                   "no run of %" PRIu64 " operator%s that the host launched (prof-summary health names them)",
                   summary->never_ran, plural(summary->never_ran));
}

static bool report_file(const struct capture_files *files, struct prologue *to, const struct raw_file *file)
{
    *ARRAY_PUSH(to->sources) = (struct source){
        .file = text_intern_string(files->texts, file->name),
        .bytes = file->bytes,
        .records = file->records,
        .lost_records = file->lost_records,
        .skipped_bytes = file->skipped_bytes,
        .decoded = file->decoded,
        .damage = text_intern_string(files->texts, file->damage ? file->damage : ""),
    };
    if (file->damage)
        warning("%s/%s: %s", files->path, file->name, file->damage);
    if (!file->decoded)
        warning("%s/%s: not decoded: its %" PRIu64 " bytes are in no output", files->path, file->name,
                file->bytes);
    return file->damage != NULL;
}

static bool report_directory(const struct capture_files *files, struct prologue *to,
                             const struct directory *directory)
{
    bool damaged = false;
    report_unfinished(files, directory);
    if (directory->lacks_sample_json)
        raw_damage(missing_file(files, directory, "sample.json"),
                   "missing or unreadable: the collection level and the meaning of counters may be unknown");
    for (size_t i = 0; i < directory->files.count; i++)
        damaged |= report_file(files, to, &directory->files.items[i]);
    return damaged;
}

bool report_losses(const struct results *results, struct prologue *to)
{
    const struct capture_files *files = results->files;
    dictionary_check(files);
    bool damaged = files->has_host && report_directory(files, to, files->host);
    for (size_t i = 0; i < files->devices.count; i++) {
        report_unmatched(results->logs, &files->devices.items[i]);
        damaged |= report_directory(files, to, &files->devices.items[i]);
    }
    for (size_t i = 0; i < files->missing->count; i++)
        damaged |= report_file(files, to, files->missing->items[i]);
    return damaged;
}
