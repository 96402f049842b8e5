# make bench [CAPTURE=dir] [PEER=path/to/msprof]    speed and memory, beside their targets
# make check-memory                                 fails if an awkward capture makes any process grow

MEASURE = $(BUILD)/tests/bench/measure

$(MEASURE): $(BUILD)/obj/tests/bench/measure.o $(BUILD)/libcommon.a
	$(link)

.PHONY: bench check-memory
bench: all $(MEASURE)
	@BUILD='$(BUILD)' tests/bench/run

check-memory: all $(MEASURE)
	@BUILD='$(BUILD)' tests/bench/memory.sh
