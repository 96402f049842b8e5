/* prof-decode: raw captures to the record stream. */
#include <libgen.h>
#include <stdlib.h>

#include "common/base/cli.h"
#include "common/base/out.h"
#include "common/clocks/align.h"
#include "common/sort/sorter.h"
#include "common/stream/schema.h"
#include "common/stream/scratch_stream.h"
#include "tools/prof-decode/capture/find.h"
#include "tools/prof-decode/decoder.h"

/* The sorters share this much memory, and spill the rest to temporary files. */
enum { SORTING_MEMORY = 60 << 20 };

static const struct cli cli = {
    .name = "prof-decode",
    .help = "usage: prof-decode [-z] [--align] [--strict] [--only LIST] DIR...\n"
            "       prof-decode --list [-0] DIR...\n"
            "Decode Ascend profiler captures into one record stream on standard output.\n"
            "Each DIR is a PROF_* or *_ascend_pt directory, or lies at any level above several.\n"
            "\n"
            "  -z, --compress  compress the stream with zstd\n"
            "  --align         put all device times on the host's clock\n"
            "  --strict        fail on a damaged capture, instead of warning\n"
            "  --only LIST     write only these types of record, such as task,mark\n"
            "  --list          print the captures' paths, and decode nothing\n"
            "  -0, --null      end each path with NUL\n"
            "\n"
            "example: prof-decode PROF_000001_* | prof-summary top\n",
};

struct options {
    bool compress, align, strict, list, null;
    uint64_t types; /* 0 for all */
};

static void list_captures(const name_list *paths, char separator)
{
    struct out *out = out_stdout();
    for (size_t i = 0; i < paths->count; i++) {
        out_string(out, paths->items[i]);
        out_char(out, separator);
    }
    out_close(out);
}

static enum decode_result decode_aligned(const char *path, const char *folder, struct stream_writer *writer)
{
    struct scratch_stream decoded = scratch_stream_new();
    enum decode_result result = decode_capture(path, folder, decoded.writer);
    if (result != NOT_DECODED) {
        const struct prologue *prologue = scratch_stream_read(&decoded);
        align_capture(prologue, decoded.reader, writer);
    }
    scratch_stream_free(&decoded);
    return result;
}

/* Returns whether anything was left out. A failure leaves the stream without its end, so readers fail too. */
static bool decode_captures(const name_list *paths, const struct options *options)
{
    struct stream_writer *writer = stream_create(options->compress);
    if (options->types)
        stream_keep_only(writer, options->types);
    bool any = false;
    bool partial = false;
    sorter_set_budget(SORTING_MEMORY);
    for (size_t i = 0; i < paths->count; i++) {
        /* The bytes of a single capture do not depend on where it lies. */
        char *path = xstrdup(paths->items[i]);
        const char *folder = paths->count > 1 ? dirname(path) : NULL;
        enum decode_result result =
            (options->align ? decode_aligned : decode_capture)(paths->items[i], folder, writer);
        free(path);
        if (options->strict && result != DECODED)
            die("%s: the capture is damaged, and --strict was given", paths->items[i]);
        any |= result != NOT_DECODED;
        partial |= result >= DECODED_IN_PART;
    }
    if (!any)
        die("no capture could be decoded");
    stream_finish(writer);
    return partial;
}

int main(int argc, char **argv)
{
    struct options options = {0};
    const struct cli_option table[] = {
        {"compress", 'z', .given = &options.compress},
        {"zstd", .given = &options.compress},
        {"align", .given = &options.align},
        {"strict", .given = &options.strict},
        {"only", .parse = parse_record_types, .place = &options.types},
        {"list", .given = &options.list},
        {"null", '0', .given = &options.null},
        {0},
    };
    struct cli_operands operands = cli_parse(&cli, table, argc, argv);
    if (!operands.count)
        die_usage("give a capture directory");
    if (options.null && !options.list)
        die_usage("-0 goes with --list");

    name_list paths = {0};
    bool partial = false;
    for (int i = 0; i < operands.count; i++) {
        struct failure failure;
        if (!(options.list ? find_captures : find_profiles)(operands.items[i], &paths, &failure)) {
            warning("%s", failure.reason);
            partial = true;
        }
    }
    bool usable = paths.count && !(partial && options.strict);
    if (usable && options.list)
        list_captures(&paths, options.null ? '\0' : '\n');
    else if (usable)
        partial |= decode_captures(&paths, &options);
    name_list_free(&paths);
    return !usable ? EXIT_FAILURE : partial ? EXIT_PARTIAL : EXIT_SUCCESS;
}
