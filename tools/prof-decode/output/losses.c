/* Accounts for every raw file, and says what is missing. */
#include <inttypes.h>
#include <stdlib.h>

#include "tools/prof-decode/device/task_log.h"
#include "tools/prof-decode/host/dictionary.h"
#include "tools/prof-decode/output/description.h"

struct raw_file *decoder_loss(struct decoder *decoder, const struct directory *directory, const char *name)
{
    struct raw_file *file = *ARRAY_PUSH(decoder->other_losses) = xmalloc(sizeof *file);
    *file = (struct raw_file){.name = xasprintf("%s/%s", directory->name, name), .decoded = true};
    return file;
}

static void report_unfinished(struct decoder *decoder, const struct directory *directory)
{
    if (!directory->unfinished)
        return;
    char *name =
        directory->device == NONE ? xstrdup("end_info") : xasprintf("end_info.%" PRIu32, directory->device);
    raw_damage(decoder_loss(decoder, directory, name), "missing or unreadable: the collection was cut off or "
                                                       "is still running, so its last records may be lost");
    free(name);
}

static void report_unmatched(struct decoder *decoder, const struct directory *device)
{
    const struct device_summary *summary = device_summary(decoder, device);
    if (!summary->unended && !summary->never_ran)
        return;
    struct raw_file *log = summary->log ? summary->log : decoder_loss(decoder, device, "data");
    if (summary->unended)
        raw_damage(log, "%" PRIu64 " task%s started and never ended", summary->unended,
                   plural(summary->unended));
    if (summary->never_ran)
        raw_damage(log,
                   "no run of %" PRIu64 " operator%s that the host launched (prof-summary health names them)",
                   summary->never_ran, plural(summary->never_ran));
}

static bool report_file(struct decoder *decoder, const char *path, const struct raw_file *file)
{
    *ARRAY_PUSH(decoder->prologue.sources) = (struct source){
        .file = text_intern_string(&decoder->texts, file->name),
        .bytes = file->bytes,
        .records = file->records,
        .lost_records = file->lost_records,
        .skipped_bytes = file->skipped_bytes,
        .decoded = file->decoded,
        .damage = text_intern_string(&decoder->texts, file->damage ? file->damage : ""),
    };
    if (file->damage)
        warning("%s/%s: %s", path, file->name, file->damage);
    if (!file->decoded)
        warning("%s/%s: not decoded: its %" PRIu64 " bytes are in no output", path, file->name, file->bytes);
    return file->damage != NULL;
}

static bool report_directory(struct decoder *decoder, const char *path, const struct directory *directory)
{
    bool damaged = false;
    report_unfinished(decoder, directory);
    if (directory->lacks_switches)
        raw_damage(decoder_loss(decoder, directory, "sample.json"),
                   "missing or unreadable: the collection level and the meaning of counters may be unknown");
    for (size_t i = 0; i < directory->files.count; i++)
        damaged |= report_file(decoder, path, &directory->files.items[i]);
    return damaged;
}

bool report_losses(struct decoder *decoder, const char *path)
{
    dictionary_check(decoder);
    bool damaged = decoder->prologue.capture.has_host && report_directory(decoder, path, decoder->host);
    for (size_t i = 0; i < decoder->devices.count; i++) {
        report_unmatched(decoder, &decoder->devices.items[i]);
        damaged |= report_directory(decoder, path, &decoder->devices.items[i]);
    }
    for (size_t i = 0; i < decoder->other_losses.count; i++) {
        damaged |= report_file(decoder, path, decoder->other_losses.items[i]);
        raw_file_free(decoder->other_losses.items[i]);
        free(decoder->other_losses.items[i]);
    }
    free(decoder->other_losses.items);
    return damaged;
}
