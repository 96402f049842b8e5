/* The style sheet, for light and dark screens and for narrow ones. */
#ifndef PROF_REPORT_DRAW_STYLE_H
#define PROF_REPORT_DRAW_STYLE_H

extern const char *const style_lines[]; /* ended by NULL */

#endif
