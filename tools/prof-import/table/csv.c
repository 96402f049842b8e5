#include "tools/prof-import/table/csv.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "common/base/files.h"

enum { ROW_LIMIT = TEXT_LIMIT, CELL_LIMIT = 1 << 15 };

static long next_unit(FILE *file, bool is_big_endian)
{
    int first = getc_unlocked(file), second = getc_unlocked(file);
    return second == EOF ? EOF : is_big_endian ? first << 8 | second : second << 8 | first;
}

static void put_utf8(FILE *file, long code)
{
    static const int leads[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    (void)putc_unlocked(leads[more] | (int)(code >> 6 * more), file);
    while (more--)
        (void)putc_unlocked(0x80 | (int)(code >> 6 * more & 0x3F), file);
}

/* Replaces the file by a scratch file in UTF-8. A statically linked program has no converters for iconv. */
static void convert_utf16(struct csv *csv, bool is_big_endian)
{
    FILE *converted = fdopen(open_scratch_file(), "w+");
    if (!converted)
        die_errno("%s", scratch_name);
    for (long code; (code = next_unit(csv->file, is_big_endian)) != EOF;) {
        if ((code & 0xFC00) == 0xD800)
            code = 0x10000 + ((code & 0x3FF) << 10 | (next_unit(csv->file, is_big_endian) & 0x3FF));
        put_utf8(converted, code);
    }
    if (ferror(csv->file))
        import_fail(csv->import, "%s", strerror(errno));
    if (fflush(converted) != 0 || ferror(converted))
        die_errno("%s", scratch_name);
    (void)fclose(csv->file);
    csv->file = converted;
}

bool csv_open(struct csv *csv, struct import *import)
{
    *csv = (struct csv){.import = import, .file = fopen(import->path, "re"), .separator = ','};
    if (!csv->file)
        return import_fail(import, "%s", strerror(errno));
    char mark[3] = "";
    (void)!fread(mark, 1, sizeof mark, csv->file);
    if (memcmp(mark, "\xFF\xFE", 2) == 0 || memcmp(mark, "\xFE\xFF", 2) == 0) {
        csv_seek(csv, (struct csv_place){2, 1});
        convert_utf16(csv, *mark == '\xFE');
    }
    csv_seek(csv, (struct csv_place){memcmp(mark, "\xEF\xBB\xBF", sizeof mark) == 0 ? sizeof mark : 0, 1});
    return !import->failed;
}

static bool skip_if(FILE *file, int wanted)
{
    int next = getc_unlocked(file);
    if (next != wanted)
        (void)ungetc(next, file);
    return next == wanted;
}

/* Returns what ended the cell: the separator, a line end or EOF. A quote inside a plain cell is text. */
static int read_cell(struct csv *csv)
{
    *ARRAY_PUSH(csv->starts) = csv->bytes.count;
    int next = getc_unlocked(csv->file);
    for (; next == ' ' && csv->bytes.count < ROW_LIMIT; next = getc_unlocked(csv->file))
        *ARRAY_PUSH(csv->bytes) = ' ';
    bool is_quoted = next == '"';
    for (next = is_quoted ? getc_unlocked(csv->file) : next; next != EOF; next = getc_unlocked(csv->file)) {
        if (is_quoted && next == '"' && !skip_if(csv->file, '"')) {
            is_quoted = false;
            continue;
        }
        if (!is_quoted && (next == csv->separator || next == '\n' || next == '\r'))
            break;
        if (!next || csv->bytes.count >= ROW_LIMIT) {
            import_fail(csv->import, "line %" PRIu64 " %s, so the file is damaged or is no table", csv->line,
                        next ? "is longer than 1 MB" : "has a NUL byte");
            return EOF;
        }
        csv->next_line += next == '\n';
        *ARRAY_PUSH(csv->bytes) = (char)next;
    }
    if (is_quoted)
        import_fail(csv->import, "the file is truncated: it ends inside the quotes of line %" PRIu64,
                    csv->line);
    *ARRAY_PUSH(csv->bytes) = '\0';
    return next;
}

static bool is_blank(const struct csv *csv)
{
    for (size_t i = 0; i < csv->bytes.count; i++)
        if (!strchr(" \t\x1A", csv->bytes.items[i]))
            return false;
    return true;
}

bool csv_next(struct csv *csv)
{
    while (!csv->import->failed && !feof(csv->file)) {
        csv->bytes.count = csv->starts.count = 0;
        csv->line = csv->next_line++;
        int end = read_cell(csv);
        while (end == csv->separator && csv->starts.count < CELL_LIMIT)
            end = read_cell(csv);
        if (end == csv->separator)
            import_fail(csv->import, "line %" PRIu64 " has more than %d cells", csv->line, CELL_LIMIT);
        if (end == '\r')
            skip_if(csv->file, '\n');
        if (ferror(csv->file))
            import_fail(csv->import, "%s", strerror(errno));
        csv->ended_line = end != EOF;
        if (!csv->import->failed && !is_blank(csv))
            return true;
    }
    return false;
}

void csv_guess_separator(struct csv *csv)
{
    static const char separators[] = ",;\t|";
    struct csv_place start = csv_tell(csv);
    size_t counts[sizeof separators] = {0}, best = 0, seen = 0;
    bool has_letter = false;
    for (int next; (next = getc_unlocked(csv->file)) > 0 && seen++ < ROW_LIMIT;) {
        if (has_letter && (next == '\n' || next == '\r'))
            break;
        has_letter |= isalpha(next) != 0;
        size_t kind = (size_t)(strchrnul(separators, next) - separators);
        if (separators[kind] && ++counts[kind] > counts[best])
            best = kind;
    }
    csv->separator = separators[best];
    csv_seek(csv, start);
}

struct csv_place csv_tell(const struct csv *csv)
{
    return (struct csv_place){ftello(csv->file), csv->next_line};
}

void csv_seek(struct csv *csv, struct csv_place place)
{
    if (fseeko(csv->file, place.offset, SEEK_SET) != 0)
        import_fail(csv->import, "%s", strerror(errno));
    csv->next_line = place.line;
}

void csv_close(struct csv *csv)
{
    if (csv->file)
        (void)fclose(csv->file);
    free(csv->bytes.items);
    free(csv->starts.items);
}
