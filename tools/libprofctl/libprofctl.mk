# libprofctl goes into users' programs, so it takes nothing from common/.

PROFCTL_OBJECT = $(BUILD)/obj/tools/libprofctl/profctl.o
PROFCTL_SONAME = libprofctl.so.1
# Relative to the build directory, and to the prefix.
PROFCTL_FILES = include/profctl.h lib/libprofctl.a lib/$(PROFCTL_SONAME) lib/pkgconfig/profctl.pc

all: $(addprefix $(BUILD)/,$(PROFCTL_FILES) lib/libprofctl.so)

$(PROFCTL_OBJECT): ALL_CFLAGS += -fPIC

$(BUILD)/lib/libprofctl.a: $(PROFCTL_OBJECT)
	@mkdir -p $(@D)
	rm -f $@
	$(AR) rcs $@ $^

# A static build has the shared library too, since that belongs to the programs of others.
$(BUILD)/lib/$(PROFCTL_SONAME): $(PROFCTL_OBJECT)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(filter-out -static -static-pie,$(LDFLAGS)) -shared -Wl,-soname,$(PROFCTL_SONAME) -o $@ $^

$(BUILD)/lib/libprofctl.so: $(BUILD)/lib/$(PROFCTL_SONAME)
	ln -sf $(PROFCTL_SONAME) $@

$(BUILD)/include/profctl.h: tools/libprofctl/profctl.h
	@install -D -m 644 $< $@

$(BUILD)/lib/pkgconfig/profctl.pc: tools/libprofctl/profctl.pc.in Makefile
	@mkdir -p $(@D)
	sed 's/@VERSION@/$(VERSION)/' $< >$@

.PHONY: install-libprofctl uninstall-libprofctl
install: install-libprofctl
uninstall: uninstall-libprofctl

install-libprofctl: $(addprefix $(BUILD)/,$(PROFCTL_FILES))
	for file in $(PROFCTL_FILES); do install -D -m 644 $(BUILD)/$$file "$(DESTDIR)$(PREFIX)/$$file" || exit; done
	ln -sf $(PROFCTL_SONAME) "$(DESTDIR)$(PREFIX)/lib/libprofctl.so"

uninstall-libprofctl:
	for file in $(PROFCTL_FILES) lib/libprofctl.so; do rm -f "$(DESTDIR)$(PREFIX)/$$file" || exit; done
