/*
 * Fits a trace into a number of bytes.
 *
 * The trace is drawn once, as usual, into a scratch file, and a short note is taken of each event. Two
 * numbers then decide what is written. A slice whose weight, which is its length, reaches the first is copied
 * as it is. The second is the width of the cells into which time is cut. The lighter slices of a lane that
 * start in one cell become one slice, and a counter keeps the least, the greatest and the last point of each
 * cell. No slice outweighs one that encloses it, so the copied slices keep their parents; and a merged slice
 * ends wherever a copied one starts or ends, so it nests. An arrow weighs as much as the slice that it points
 * to, and both its ends stay or go together. Its start always has a slice to stand on, since every slice is
 * copied or merged.
 *
 * A pass over the notes gives the exact size for any two numbers. So they are found by a search, and only a
 * pair that has been seen to fit is ever written: that the size shrinks as they grow makes the result near
 * the limit, but the limit does not depend on it.
 */
#ifndef PROF_TIMELINE_FIT_FIT_H
#define PROF_TIMELINE_FIT_FIT_H

#include "tools/prof-timeline/fit/draft.h"

/*
 * Writes at most the draft's limit to `out`, and frees the draft. A trace that fits is written unchanged. If
 * the limit is too small, it dies before it writes anything.
 */
void write_fitted(struct draft *draft, struct out *out);

#endif
