# Format and style checks. `make lint FILES='common/out.c man/msprof.1'` checks only those files.

FILES ?= $(shell find .ci common man pipelines tests tools -type f ! -path '*/fixtures/*' 2>/dev/null | sort)
SHELL_FILES = $(sort $(filter %.sh %.bash,$(FILES)) $(shell awk 'FNR == 1 && /^.!.bin.sh/ { print FILENAME } \
	{ nextfile }' $(FILES) </dev/null))
LINT_JOBS ?= $(shell nproc)
# $(call on_files,COMMAND,FILES) does nothing if there are none.
on_files = @$(if $(strip $(2)),echo '$(firstword $(1)): $(words $(2)) files'; $(1) $(2))

.PHONY: lint lint-format lint-shell lint-man lint-tidy
lint: lint-format lint-shell lint-man lint-tidy

lint-format:
	$(call on_files,clang-format --dry-run --Werror,$(filter %.c %.h,$(FILES)))

lint-shell:
	$(call on_files,shellcheck,$(SHELL_FILES))

# Below "warning" come remarks on the machine, such as a page that is referred to but not installed.
lint-man:
	$(call on_files,mandoc -Tlint -Wwarning,$(filter man/%,$(FILES)))

# One process a file: clang-tidy 14 carries analyzer state from one file into the next.
lint-tidy:
	@echo 'clang-tidy: $(words $(filter %.c,$(FILES))) files'
	@echo $(filter %.c,$(FILES)) | tr ' ' '\n' | xargs -P $(LINT_JOBS) -I {} \
		clang-tidy --quiet {} -- -std=c11 -fno-caret-diagnostics $(ALL_CPPFLAGS)
