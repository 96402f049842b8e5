# The filter that prof-internals(7) shows is built from the page's own text.

MANUAL_FILTER = $(BUILD)/tests/manual-filter

test-programs: $(MANUAL_FILTER)

$(MANUAL_FILTER).c: man/prof-internals.7
	@mkdir -p $(@D)
	sed -n '/^#include <inttypes/,/^}/{s/\\e/\\/g;p;}' $< >$@

$(MANUAL_FILTER): $(BUILD)/obj/$(MANUAL_FILTER).o $(BUILD)/libcommon.a
	$(link)
