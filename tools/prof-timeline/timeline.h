/* Sends each record of a stream to the module that draws its tracks. */
#ifndef PROF_TIMELINE_TIMELINE_H
#define PROF_TIMELINE_TIMELINE_H

#include "tools/prof-timeline/trace/trace.h"

/* Draws all captures of the stream, into staged files or on standard output. */
void draw_stream(struct stream_reader *reader, const struct trace_options *options);
/* Makes the reader skip the records that no track shows. */
void ignore_undrawn(struct stream_reader *reader, const struct trace_options *options);

#endif
