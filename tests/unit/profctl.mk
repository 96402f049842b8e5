# The unit test takes libprofctl as an archive, and the launcher as a shared library.

$(BUILD)/tests/unit/profctl: $(BUILD)/lib/libprofctl.a

test-programs: $(BUILD)/tests/unit/profctl-launcher/launcher
$(BUILD)/tests/unit/profctl-launcher/launcher: LDLIBS = -L$(BUILD)/lib -lprofctl -Wl,-rpath,$(abspath $(BUILD)/lib)
$(BUILD)/tests/unit/profctl-launcher/launcher: $(BUILD)/obj/tests/unit/profctl-launcher/launcher.o $(BUILD)/lib/libprofctl.so
	$(link)
