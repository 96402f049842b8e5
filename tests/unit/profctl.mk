# The unit test takes libprofctl as an archive, and the launcher as a shared library.

$(BUILD)/tests/unit/profctl: $(BUILD)/lib/libprofctl.a

test-programs: $(BUILD)/tests/profctl/launcher
$(BUILD)/tests/profctl/launcher: LDLIBS = -L$(BUILD)/lib -lprofctl -Wl,-rpath,$(abspath $(BUILD)/lib)
$(BUILD)/tests/profctl/launcher: $(BUILD)/obj/tests/profctl/launcher.o $(BUILD)/lib/libprofctl.so
	$(link)
