$(BUILD)/tests/unit/database: $(BUILD)/obj/tools/prof-db/vendor/strings.o
