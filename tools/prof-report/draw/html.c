#include "tools/prof-report/draw/html.h"

#include <math.h>
#include <stdlib.h>

#include "common/base/terminal_text.h"

void html_text(struct out *out, const char *text)
{
    for (; *text; text++) {
        if (strchr("&<>\"'", *text))
            out_format(out, "&#%d;", *text);
        else
            out_char(out, *text);
    }
}

void html_element(struct out *out, const char *tag, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length;
    char *text = xvasprintf(&length, format, arguments);
    va_end(arguments);
    out_format(out, "<%s>", tag);
    html_text(out, text);
    out_format(out, "</%.*s>\n", (int)strcspn(tag, " "), tag);
    free(text);
}

void html_item(struct out *out, const char *name, const char *text)
{
    out_string(out, "<li><b>");
    html_text(out, name);
    out_string(out, ":</b> ");
    html_text(out, text);
    out_char(out, '\n');
}

struct label format_label(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length;
    char *text = xvasprintf(&length, format, arguments);
    va_end(arguments);
    struct label label = {{0}};
    /* A character must not be cut in two. */
    for (length = MIN(length, sizeof label.text - 1); length && (text[length] & 0xC0) == 0x80;)
        length--;
    memcpy(label.text, text, length);
    free(text);
    return label;
}

static struct label without_padding(struct label label)
{
    for (size_t length = strlen(label.text); length && label.text[length - 1] == ' ';)
        label.text[--length] = '\0';
    return label;
}

struct label duration_label(double microseconds)
{
    struct label label = {{0}};
    put_readable_duration(label.text, fabs(microseconds) < 9e15 ? llround(microseconds * 1000) : 0);
    return without_padding(label);
}

struct label size_label(double bytes)
{
    struct label label = {{0}};
    put_readable_size(label.text, bytes);
    return without_padding(label);
}
