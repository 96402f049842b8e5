# make bench [CAPTURE=dir] [PEER=path/to/msprof] [RUNS=11] [KERNELS=100000]
#                                                   speed and memory, beside their targets
# make check-memory                                 fails if an awkward capture makes any process grow
# make bench-cluster [RANKS=1024] [COLLECTIVES=1000]
#                                                   how the last stage of msprof-cluster scales with the ranks

MEASURE = $(BUILD)/tests/bench/measure

$(MEASURE): $(BUILD)/obj/tests/bench/measure.o $(BUILD)/libcommon.a
	$(link)

.PHONY: bench bench-cluster check-memory
bench: all $(MEASURE)
	@BUILD='$(BUILD)' tests/bench/run

bench-cluster: all $(MEASURE)
	@BUILD='$(BUILD)' tests/bench/cluster

check-memory: all $(MEASURE)
	@BUILD='$(BUILD)' tests/bench/memory.sh
