$(BUILD)/tests/unit/database: $(BUILD)/obj/tools/prof-db/strings.o
