/* Text for people at a terminal: quantities with units, and names that cannot control the screen. */
#ifndef COMMON_BASE_TERMINAL_TEXT_H
#define COMMON_BASE_TERMINAL_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each writes at most this many bytes, no NUL, and returns their end. */
enum { READABLE_LIMIT = 96 };

/* Three digits and a unit of two characters: "980 ns", "12.5 ms", "3.00 s ". */
char *put_readable_duration(char *to, int64_t ns);
/* "512 B  ", "1.50 MiB". */
char *put_readable_size(char *to, double bytes);
/* A bar for a percentage, padded to a fixed width. */
char *put_bar(char *to, double percent);

/* These take valid UTF-8, and use no locale. */

/* Replaces control characters in place. Line ends and tabs become spaces if `one_line`. Returns the length.
 */
size_t disarm_text(char *bytes, size_t length, bool one_line);
/* In terminal cells: most East Asian characters take two. */
size_t display_width(const char *bytes, size_t length);
/* Cuts the middle out of a text that is wider than `width`, which is at least 8. Returns the length. */
size_t shorten_text(char *bytes, size_t length, size_t width);

#endif
