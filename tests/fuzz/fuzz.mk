# make fuzz [FUZZ_TARGETS='raw pack'] [FUZZ_SECONDS=60]    needs clang and its libFuzzer

FUZZ_TARGETS ?= raw samplers framework stream pack import
FUZZ_SECONDS ?= 600
FUZZ_CFLAGS = -O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all \
	-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
FUZZERS = $(addprefix $(BUILD)/fuzz-,decode stream pack import)

.PHONY: fuzz fuzzers
fuzz: all
	$(MAKE) fuzzers BUILD='$(BUILD)/fuzz' CC=clang CFLAGS='$(FUZZ_CFLAGS)'
	BUILD='$(BUILD)' tests/fuzz/run $(FUZZ_SECONDS) $(FUZZ_TARGETS)

# With sanitizers, clang takes minutes to optimize the unrolled code of these two files.
fuzzers: UNOPTIMIZED = -O0
$(BUILD)/obj/common/stream/wire_decode.o $(BUILD)/obj/common/stream/wire_encode.o: ALL_CFLAGS += $(UNOPTIMIZED)

fuzzers: $(FUZZERS)
# libFuzzer brings a main, so the probe for the libraries must be linked without it.
$(FUZZERS): private override LDFLAGS += -fsanitize=fuzzer
$(BUILD)/fuzz-decode: $(call parts_of,prof-decode)
$(BUILD)/fuzz-import: $(call parts_of,prof-import)
$(BUILD)/fuzz-pack: $(call parts_of,prof-pack)
$(FUZZERS): $(BUILD)/fuzz-%: $(BUILD)/obj/tests/fuzz/%.o $(BUILD)/obj/tests/fuzz/fuzz.o $(BUILD)/libcommon.a
	$(link)
