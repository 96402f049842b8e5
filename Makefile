VERSION = 1.0.0
BUILD ?= build

CFLAGS ?= -O2 -g
WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
ALL_CPPFLAGS = -I. -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DPROF_VERSION='"$(VERSION)"' $(CPPFLAGS)
# Fused multiply-add rounds differently, and the same input must give the same bytes on every machine.
ALL_CFLAGS = -std=c11 -pthread -ffp-contract=off $(WARNINGS) $(if $(WERROR),-Werror) $(CFLAGS)
LDLIBS = -Wl,--as-needed -lsqlite3 -lzstd -lm

TOOLS = $(patsubst tools/%/main.c,%,$(wildcard tools/*/main.c))
objects_in = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(1)/*.c $(1)/*/*.c))

.PHONY: all clean
all: $(addprefix $(BUILD)/bin/,$(TOOLS))

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/libcommon.a: $(call objects_in,common)
	rm -f $@
	$(AR) rcs $@ $^

.SECONDEXPANSION:
$(addprefix $(BUILD)/bin/,$(TOOLS)): $(BUILD)/bin/%: $$(call objects_in,tools/$$*) $(BUILD)/libcommon.a
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
