# make install, uninstall and dist. Nothing installed here names PREFIX, so the tree can be moved.

DESTINATION = $(DESTDIR)$(PREFIX)
EXECUTABLES = $(addprefix bin/,$(TOOLS)) $(call places_in,$(SCRIPT_PLACES))
DATA_FILES = $(call places_in,$(DATA_PLACES))
LINKS = bin/msprof $(addprefix $(COMPLETIONS)/,$(TOOLS) msprof-cluster)
OWN_DIRECTORIES = share/msprof $(addprefix $(ANALYSIS)/,msprof interface msconfig) $(ANALYSIS) \
	$(PROFILER)/profiler_tool $(PROFILER)/bin $(PROFILER) tools
ARCHIVE = msprof-$(VERSION)

.PHONY: install uninstall dist spare-vendor

# Before anything is installed or removed, by any folder's rules.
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
	@for place in $(LINKS) $(EXECUTABLES) $(DATA_FILES); do rm -f "$(DESTINATION)/$$place" || exit; done
	@for place in $(OWN_DIRECTORIES); do rmdir "$(DESTINATION)/$$place" 2>/dev/null || true; done

# It does not ask git, so that it also works in an unpacked archive.
dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/$(ARCHIVE).tar.gz --sort=name --owner=0 --group=0 --numeric-owner --mode=go=rX \
		--exclude=__pycache__ --transform='s,^,$(ARCHIVE)/,S' \
		$(wildcard README.md) Makefile common man pipelines tests tools \
		.ci .clang-format .clang-tidy .gitignore .shellcheckrc
