/* Text and quantities in HTML. */
#ifndef PROF_REPORT_DRAW_HTML_H
#define PROF_REPORT_DRAW_HTML_H

#include "common/base/out.h"

/* A text for people, of a few words or a number with its unit. */
struct label {
    char text[400];
};

/* Writes text that can never be markup, also inside an attribute's quotes. */
void html_text(struct out *out, const char *text);
/* Writes an element with such text. `tag` is what stands in its opening brackets, such as "p class=note". */
void html_element(struct out *out, const char *tag, const char *format, ...) PRINTF_LIKE(3);
/* Writes an item of a list, which begins with a name in bold. */
void html_item(struct out *out, const char *name, const char *text);

struct label format_label(const char *format, ...) PRINTF_LIKE(1);
/* "12.5 ms" and "1.50 GiB", as the tables print them. */
struct label duration_label(double microseconds);
struct label size_label(double bytes);

#endif
