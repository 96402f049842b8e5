# The same tests in other settings.

.PHONY: check-sanitizers check-threads check-aarch64 check-bash

check-sanitizers:
	$(MAKE) check BUILD='$(BUILD)/sanitizers' CFLAGS='-O1 -g -fsanitize=address,undefined,float-cast-overflow'

# prof-decode, prof-import and the sorters start threads, and the sorters' memory is shared between them.
THREAD_TESTS = unit/worker unit/chunk_pool unit/sorter prof-import-database $(wildcard tests/cli/prof-decode*.sh)

check-threads:
	$(MAKE) check BUILD='$(BUILD)/threads' CFLAGS='-O1 -g -fsanitize=thread' TESTS='$(or $(TESTS),$(THREAD_TESTS))'

# Needs `.ci/install-packages aarch64`.
check-aarch64:
	$(MAKE) check BUILD='$(BUILD)/aarch64' CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar EMULATOR=qemu-aarch64

# On openEuler sh is bash, which behaves as a POSIX shell when it is called by that name.
check-bash: test-programs
	@mkdir -p $(BUILD)/bash && ln -sf "$$(command -v bash)" $(BUILD)/bash/sh
	@BUILD='$(BUILD)' TEST_SHELL='$(abspath $(BUILD))/bash/sh' tests/run $(or $(TESTS),tests/cli/msprof*.sh)
