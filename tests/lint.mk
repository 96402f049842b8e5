# Format and style checks. `make lint FILES='common/base/out.c man/msprof.1'` checks only those files.

FILES ?= $(shell find .ci common man pipelines tests tools -type f ! -path '*/fixtures/*' 2>/dev/null | sort)
SCRIPTS = $(filter %.sh %.bash,$(FILES)) $(shell grep -l '^.!/bin/sh' $(filter-out %.c %.h,$(FILES)) </dev/null)
# The parts in msprof.d share the variables of the scripts that source them, so they are checked with those.
SHELL_FILES = $(sort $(filter-out pipelines/msprof.d/%,$(SCRIPTS)) \
	$(if $(filter pipelines/msprof.d/%,$(SCRIPTS)),$(addprefix pipelines/,msprof msprof-cluster msprof-torch)))
TIDY_STAMPS = $(patsubst %.c,$(BUILD)/tidy/%.passed,$(filter %.c,$(FILES)))
# $(call on_files,COMMAND,FILES) does nothing if there are none.
on_files = @$(if $(strip $(2)),echo '$(firstword $(1)): $(words $(2)) files'; $(1) $(2))

.PHONY: lint lint-layers lint-format lint-shell lint-man lint-python lint-tidy
lint: lint-layers lint-format lint-shell lint-man lint-python lint-tidy

lint-layers:
	$(call on_files,tests/check-layers,$(filter %.c %.h,$(FILES)))

lint-format:
	$(call on_files,clang-format --dry-run --Werror,$(filter %.c %.h,$(FILES)))

lint-shell:
	$(call on_files,shellcheck --check-sourced,$(SHELL_FILES))

# Below "warning" come remarks on the machine, such as a page that is referred to but not installed.
lint-man:
	$(call on_files,mandoc -Tlint -Wwarning,$(filter man/%,$(FILES)))

lint-python:
	$(call on_files,pyflakes3,$(filter %.py,$(FILES)))
	$(call on_files,mypy --strict --python-version 3.7 --cache-dir $(BUILD)/mypy,$(filter %.py,$(FILES)))

# A stamp says that a file has passed. Its object is remade whenever the file or one of its headers changes, so
# only those files are analyzed again.
lint-tidy: $(TIDY_STAMPS)
	@echo 'clang-tidy: $(words $^) files'

# One process a file: clang-tidy 14 carries analyzer state from one file into the next.
$(TIDY_STAMPS): $(BUILD)/tidy/%.passed: %.c $(BUILD)/obj/%.o .clang-tidy
	@clang-tidy --quiet $< -- -std=c11 -fno-caret-diagnostics $(ALL_CPPFLAGS)
	@mkdir -p $(@D) && touch $@
