# make dist-binary and wheel, on Debian. Both pack one static installation; msprof-install(7) describes them.

CC_ARCH = $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))
ARCH = $(CC_ARCH)
STATIC_CC = $(if $(filter $(ARCH),$(CC_ARCH)),$(CC),$(ARCH)-linux-gnu-gcc)
STATIC_BUILD = $(BUILD)/static-$(ARCH)
# Debugging information would name the build directory, and other flags could bring in libraries without a notice.
STATIC_SETTINGS = BUILD='$(STATIC_BUILD)' CC='$(STATIC_CC)' AR="$$($(STATIC_CC) -print-prog-name=ar)" \
	CPPFLAGS= CFLAGS=-O2 LDFLAGS='-static -s'
STATIC_LIBRARIES = $(patsubst -l%,lib%.a,$(filter -l%,$(LDLIBS)) -lc -lgcc)

BINARY_ARCHIVE = $(ARCHIVE)-linux-$(ARCH)
STATIC_TREE = $(STATIC_BUILD)/$(BINARY_ARCHIVE)
WHEEL_SOURCE = $(STATIC_BUILD)/wheel
# prof-grep needs this to match whole characters, and a static C library does not hold it.
UTF8_LOCALE = /usr/lib/locale/C.utf8/LC_CTYPE
# The time of every packed file. The default is the earliest that a wheel can hold, the start of 1980.
SOURCE_DATE_EPOCH ?= 315532800
PYTHON = /usr/bin/python3

.PHONY: static-tree dist-binary wheel

static-tree: | $(filter deps,$(MAKECMDGOALS))
	$(MAKE) $(STATIC_SETTINGS) all
	rm -rf $(STATIC_TREE)
	$(MAKE) $(STATIC_SETTINGS) install DESTDIR=$(STATIC_TREE) PREFIX= >/dev/null
	install -D -m 644 $(UTF8_LOCALE) $(STATIC_TREE)/share/msprof/locale/C.utf8/LC_CTYPE
	mkdir -p $(STATIC_TREE)/share/doc/msprof
	pipelines/binary/print-notices $(foreach name,$(STATIC_LIBRARIES),"$$($(STATIC_CC) -print-file-name=$(name))") \
		$(UTF8_LOCALE) >$(STATIC_TREE)/share/doc/msprof/NOTICES
	chmod -R u+w,go=rX,a-s $(STATIC_TREE)

dist-binary: static-tree
	tar -cf $(STATIC_TREE).tar.gz --use-compress-program='gzip -n' --format=ustar --sort=name \
		--mtime=@$(SOURCE_DATE_EPOCH) --owner=0 --group=0 --numeric-owner -C $(STATIC_BUILD) $(BINARY_ARCHIVE)
	mv $(STATIC_TREE).tar.gz $(BUILD)

# A wheel can hold no link, so each becomes a copy. The modes of its files follow the umask.
wheel: static-tree
	rm -rf $(WHEEL_SOURCE)
	umask 022 && mkdir $(WHEEL_SOURCE) && cp -RL $(STATIC_TREE) $(WHEEL_SOURCE)/prefix && \
		install -m 644 pipelines/binary/*.py pipelines/binary/*.pth $(WHEEL_SOURCE) && \
		VERSION=$(VERSION) ARCH=$(ARCH) SOURCE_DATE_EPOCH=$(SOURCE_DATE_EPOCH) \
		$(PYTHON) -m build --wheel --no-isolation $(WHEEL_SOURCE) >$(WHEEL_SOURCE)/log 2>&1 || \
		{ cat $(WHEEL_SOURCE)/log >&2; exit 1; }
	mv $(WHEEL_SOURCE)/dist/*.whl $(BUILD)
