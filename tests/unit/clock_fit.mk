$(BUILD)/tests/unit/clock_fit: $(addprefix $(BUILD)/obj/tools/prof-decode/clocks/,envelope.o fit.o)
