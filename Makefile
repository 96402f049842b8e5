# make                build into build/bin; WERROR=1 stops on a warning, BUILD=DIR builds elsewhere
# make deps           install what the build and the tests need, with apt or dnf
# make demo           export a sample capture, and show the result
# make check          run the tests, or only TESTS='name name:case'
# make check-sanitizers, check-threads, check-aarch64, check-bash, check-slurm, check-browser, check-packages
# make lint           check layers, format and style, or only those of FILES='path path'
# make bench, fuzz
# make install        into PREFIX, under DESTDIR; also uninstall and dist
# make dist-binary    pack static programs in an archive, for this machine or ARCH=aarch64; also wheel

VERSION = 1.2.0
BUILD ?= build
PREFIX ?= /usr/local

CFLAGS ?= -O2 -g
WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
ALL_CPPFLAGS = -I. -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DPROF_VERSION='"$(VERSION)"' $(CPPFLAGS)
# Fused multiply-add rounds differently, and the same input must give the same bytes on every machine.
ALL_CFLAGS = -std=c11 -pthread -ffp-contract=off $(WARNINGS) $(if $(WERROR),-Werror) $(CFLAGS)
# libdl is for a static SQLite.
LDLIBS = -Wl,--as-needed -lsqlite3 -lzstd -lm -ldl

TOOLS = $(patsubst tools/%/main.c,%,$(wildcard tools/*/main.c))
PROGRAMS = $(addprefix $(BUILD)/bin/,$(TOOLS))
UNIT_TESTS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))

objects_in = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(1)/*.c $(1)/*/*.c))
# A tool without its main, for a unit test: $(BUILD)/tests/unit/NAME: $(call parts_of,TOOL)
parts_of = $(filter-out %/main.o,$(call objects_in,tools/$(1)))

# The recipe of every program. A cross build that names an EMULATOR gets launchers, so that the tests run.
define link
@mkdir -p $(@D)
$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@$(if $(EMULATOR),.elf) $(filter %.o,$^) $(filter %.a,$^) $(LDLIBS)
$(if $(EMULATOR),@printf '#!/bin/sh\nexec %s "%s" "$$@"\n' '$(EMULATOR)' '$(abspath $@).elf' >$@; chmod +x $@)
endef

.PHONY: all deps demo test-programs check clean
.DELETE_ON_ERROR:
all: $(PROGRAMS)

deps:
	@.ci/install-packages test

# `make -j deps check` must not compile before the packages are there. Whoever sets LDLIBS knows where they are.
$(BUILD)/libraries-checked: | $(filter deps,$(MAKECMDGOALS))
	@mkdir -p $(@D)
	@$(if $(filter file,$(origin LDLIBS)),.ci/check-libraries $(abspath $@).probe $(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS))
	@touch $@

$(BUILD)/obj/%.o: %.c | $(BUILD)/libraries-checked
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

# These show VERSION.
$(BUILD)/obj/common/base/cli.o $(BUILD)/obj/tools/prof-report/main.o: Makefile

$(BUILD)/libcommon.a: $(call objects_in,common)
	@mkdir -p $(@D)
	rm -f $@
	$(AR) rcs $@ $^

$(UNIT_TESTS): $(BUILD)/%: $(BUILD)/obj/%.o $(BUILD)/libcommon.a
	$(link)

demo: all
	@rm -rf $(BUILD)/demo
	@PATH="$(abspath $(BUILD))/bin:$$PATH" pipelines/demo $(BUILD)/demo

test-programs: all $(UNIT_TESTS)

check: test-programs
	@BUILD='$(BUILD)' tests/run $(TESTS)

clean:
	rm -rf $(BUILD)

# A folder's own rules. They may add prerequisites to all, test-programs, install and uninstall.
include $(wildcard pipelines/*.mk tools/*/*.mk tests/*.mk tests/*/*.mk)
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

.SECONDEXPANSION:
$(PROGRAMS): $(BUILD)/bin/%: $$(call objects_in,tools/$$*) $(BUILD)/libcommon.a
	$(link)
