# make bench-cluster [RANKS=1024] [COLLECTIVES=1000]    the reduce of msprof-cluster, on ever more ranks

.PHONY: bench-cluster
bench-cluster: all $(BUILD)/tests/bench/measure
	@BUILD='$(BUILD)' tests/bench/cluster
