# Where the scripts, pages and data go, and make install, uninstall and dist.
#
# The build directory has the layout of an installation, in which frameworks expect the vendor's paths.
# Nothing installed here names PREFIX, so the tree can be moved.

PROFILER = tools/profiler
ANALYSIS = $(PROFILER)/profiler_tool/analysis
COMPLETIONS = share/bash-completion/completions

# PLACE=SOURCE
VENDOR_PLACES = \
	$(PROFILER)/bin/msprof=pipelines/msprof \
	$(ANALYSIS)/msprof/msprof.py=pipelines/vendor-entry/msprof.py \
	$(ANALYSIS)/interface/get_msprof_info.py=pipelines/vendor-entry/get_msprof_info.py
SCRIPT_PLACES = $(VENDOR_PLACES) bin/msprof-cluster=pipelines/msprof-cluster bin/msprof-torch=pipelines/msprof-torch \
	$(PROFILER)/bin/msprof-python=pipelines/vendor-entry/msprof-python
DATA_PLACES = \
	$(ANALYSIS)/msconfig/reports_sample_config.json=pipelines/vendor-entry/reports_sample_config.json \
	$(COMPLETIONS)/msprof=pipelines/share/completion.bash \
	$(foreach f,$(wildcard pipelines/torch-hook/*.py),share/msprof/torch-hook/$(notdir $(f))=$(f)) \
	$(foreach f,$(wildcard man/*.[1-9]),share/man/man$(subst .,,$(suffix $(f)))/$(notdir $(f))=$(f)) \
	$(foreach f,$(wildcard pipelines/msprof.d/*),share/msprof/$(notdir $(f))=$(f))

places_in = $(foreach pair,$(1),$(firstword $(subst =, ,$(pair))))

# $(call copy_rule,PLACE=SOURCE,MODE)
define copy_rule
all: $(BUILD)/$(call places_in,$(1))
$(BUILD)/$(subst =,: ,$(1))
	@install -D -m $(2) $$< $$@
endef
$(foreach pair,$(SCRIPT_PLACES),$(eval $(call copy_rule,$(pair),755)))
$(foreach pair,$(DATA_PLACES),$(eval $(call copy_rule,$(pair),644)))

all: $(BUILD)/bin/msprof
$(BUILD)/bin/msprof: | $(BUILD)/$(PROFILER)/bin/msprof
	@mkdir -p $(@D)
	ln -sf ../$(PROFILER)/bin/msprof $@

DESTINATION = $(DESTDIR)$(PREFIX)
EXECUTABLES = $(addprefix bin/,$(TOOLS)) $(call places_in,$(SCRIPT_PLACES))
DATA_FILES = $(call places_in,$(DATA_PLACES))
LINKS = bin/msprof $(addprefix $(COMPLETIONS)/,$(TOOLS) msprof-cluster msprof-torch)
OWN_DIRECTORIES = share/msprof/torch-hook share/msprof $(addprefix $(ANALYSIS)/,msprof interface msconfig) $(ANALYSIS) \
	$(PROFILER)/profiler_tool $(PROFILER)/bin $(PROFILER) tools
ARCHIVE = msprof-$(VERSION)

.PHONY: install uninstall dist spare-vendor

# Every rule that installs or removes files first checks that PREFIX is not the vendor's installation.
install uninstall install-libprofctl uninstall-libprofctl: spare-vendor
spare-vendor:
	@for place in bin/msprof $(call places_in,$(VENDOR_PLACES)); do \
		file="$(DESTINATION)/$$place"; \
		if [ -e "$$file" ] && ! grep -qs '^# Part of the prof-\* filters' "$$file"; then \
			echo "make: $$file is another program, perhaps the vendor's; choose another PREFIX" >&2; \
			exit 1; \
		fi; \
	done

install: all
	@for place in $(EXECUTABLES); do install -D -m 755 $(BUILD)/$$place "$(DESTINATION)/$$place" || exit; done
	@for place in $(DATA_FILES); do install -D -m 644 $(BUILD)/$$place "$(DESTINATION)/$$place" || exit; done
	@ln -sfn ../$(PROFILER)/bin/msprof "$(DESTINATION)/bin/msprof"
	@for place in $(filter-out bin/msprof,$(LINKS)); do ln -sfn msprof "$(DESTINATION)/$$place" || exit; done
	@echo "Installed. Put $(PREFIX)/bin on PATH, before CANN's directories."
	@$(if $(findstring tools,$(PREFIX)),echo 'make: warning: torch_npu cannot use a PREFIX that contains "tools"' >&2)

uninstall:
	@rm -rf "$(DESTINATION)/share/msprof/torch-hook/__pycache__"
	@for place in $(LINKS) $(EXECUTABLES) $(DATA_FILES); do rm -f "$(DESTINATION)/$$place" || exit; done
	@for place in $(OWN_DIRECTORIES); do rmdir "$(DESTINATION)/$$place" 2>/dev/null || true; done

# It does not ask git, so that it also works in an unpacked archive.
dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/$(ARCHIVE).tar.gz --sort=name --owner=0 --group=0 --numeric-owner --mode=go=rX \
		--exclude=__pycache__ --transform='s,^,$(ARCHIVE)/,S' \
		$(wildcard README.md) Makefile common man pipelines tests tools \
		.ci .clang-format .clang-tidy .gitignore .shellcheckrc
