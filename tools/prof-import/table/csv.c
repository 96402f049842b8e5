#include "tools/prof-import/table/csv.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <stdlib.h>

#include "common/base/files.h"

enum { ROW_LIMIT = TEXT_LIMIT, CELL_LIMIT = 1 << 15, CHUNK_SIZE = 1 << 14 };

/* Replaces the file by a scratch file in UTF-8. */
static void convert_utf16(struct csv *csv)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        die_errno("%s: cannot convert UTF-16", csv->import->path);
    int fd = open_scratch_file();
    char input[CHUNK_SIZE], output[2 * CHUNK_SIZE];
    size_t left = 0;
    bool is_sound = true;
    for (size_t got; is_sound && (got = fread(input + left, 1, sizeof input - left, csv->file));) {
        char *from = input, *to = output;
        size_t room = sizeof output;
        left += got;
        is_sound = iconv(converter, &from, &left, &to, &room) != (size_t)-1 || errno == EINVAL;
        write_all(fd, output, (size_t)(to - output), scratch_name);
        memmove(input, from, left);
    }
    if (left || ferror(csv->file))
        import_fail(csv->import, "its UTF-16 is damaged or cut short");
    iconv_close(converter);
    (void)fclose(csv->file);
    if (!(csv->file = fdopen(fd, "r")))
        die_errno("%s", scratch_name);
}

bool csv_open(struct csv *csv, struct import *import)
{
    *csv = (struct csv){.import = import, .file = fopen(import->path, "re"), .separator = ','};
    if (!csv->file)
        return import_fail(import, "%s", strerror(errno));
    char mark[3] = "";
    (void)!fread(mark, 1, sizeof mark, csv->file);
    if (memcmp(mark, "\xFF\xFE", 2) == 0 || memcmp(mark, "\xFE\xFF", 2) == 0) {
        csv_seek(csv, (struct csv_place){0, 1});
        convert_utf16(csv);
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

/* Returns what ended the cell: the separator, a line end or EOF. A quote inside a plain cell is a character.
 */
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
