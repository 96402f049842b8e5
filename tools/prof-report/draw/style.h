/* The style sheet, for light, dark and narrow screens, and for paper. */
#ifndef PROF_REPORT_DRAW_STYLE_H
#define PROF_REPORT_DRAW_STYLE_H

extern const char *const style_lines[]; /* ended by NULL */

#endif
