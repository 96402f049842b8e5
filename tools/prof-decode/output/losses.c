#include "tools/prof-decode/output/losses.h"

#include <inttypes.h>

#include "tools/prof-decode/capture/dictionary.h"
#include "tools/prof-decode/capture/unused_files.h"
#include "tools/prof-decode/output/missing_files.h"

static void report_metadata(const struct capture_files *files, const struct directory *directory)
{
    if (directory->unfinished)
        raw_damage(metadata_file(files, directory, "end_info"),
                   "missing or unreadable: the collection was cut off or "
                   "is still running, so its last records may be lost");
    if (directory->lacks_sample_json)
        raw_damage(missing_file(files, directory, "sample.json"),
                   "missing or unreadable: the collection level and the meaning of counters may be unknown");
    if (directory->cut_clock_file)
        raw_damage(metadata_file(files, directory, directory->cut_clock_file),
                   "its end is lost, so times may be off by some microseconds");
}

/* The collector writes this file only if the driver has told it of a loss. */
static void report_loss_note(struct raw_file *file)
{
    if (strcmp(file->stem, "prof_collect.info") != 0)
        return;
    file->decoded = true;
    raw_damage(file, "the driver lost data, such as parts of instruction traces; this file says where");
}

static bool report_file(const struct capture_files *files, struct prologue *to, const struct raw_file *file)
{
    bool unused = !file->decoded && (is_unused_kind(file) || !file->bytes);
    *ARRAY_PUSH(to->sources) = (struct source){
        .file = text_intern_string(files->texts, file->name),
        .bytes = file->bytes,
        .records = file->records,
        .lost_records = file->lost_records,
        .skipped_bytes = file->skipped_bytes,
        .decoded = file->decoded,
        .damage = text_intern_string(files->texts, file->damage ? file->damage : ""),
        .unused = unused,
    };
    if (file->damage)
        warning("%s/%s: %s", files->path, file->name, file->damage);
    if (!file->decoded && !unused)
        warning("%s/%s: not decoded: its %" PRIu64 " bytes are in no output", files->path, file->name,
                file->bytes);
    return file->damage != NULL;
}

static bool report_directory(const struct capture_files *files, struct prologue *to,
                             const struct directory *directory)
{
    bool damaged = false;
    report_metadata(files, directory);
    for (size_t i = 0; i < directory->files.count; i++) {
        report_loss_note(&directory->files.items[i]);
        damaged |= report_file(files, to, &directory->files.items[i]);
    }
    return damaged;
}

bool report_losses(const struct results *results, struct prologue *to)
{
    const struct capture_files *files = results->files;
    dictionary_check(files);
    find_missing_files(results);
    bool damaged = files->has_host && report_directory(files, to, files->host);
    for (size_t i = 0; i < files->devices.count; i++)
        damaged |= report_directory(files, to, &files->devices.items[i]);
    for (size_t i = 0; i < files->missing->count; i++)
        damaged |= report_file(files, to, files->missing->items[i]);
    return damaged;
}
