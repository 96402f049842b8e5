# The build directory has the layout of an installation, in which frameworks expect the vendor's paths.

PROFILER = tools/profiler
ANALYSIS = $(PROFILER)/profiler_tool/analysis
COMPLETIONS = share/bash-completion/completions

# PLACE=SOURCE
VENDOR_PLACES = \
	$(PROFILER)/bin/msprof=pipelines/msprof \
	$(ANALYSIS)/msprof/msprof.py=pipelines/vendor-entry/msprof.py \
	$(ANALYSIS)/interface/get_msprof_info.py=pipelines/vendor-entry/get_msprof_info.py
SCRIPT_PLACES = $(VENDOR_PLACES) $(foreach f,$(wildcard pipelines/msprof-cluster),bin/msprof-cluster=$(f))
DATA_PLACES = \
	$(ANALYSIS)/msconfig/reports_sample_config.json=pipelines/vendor-entry/reports_sample_config.json \
	$(COMPLETIONS)/msprof=pipelines/share/completion.bash \
	$(foreach f,$(wildcard man/*.[1-9]),share/man/man$(subst .,,$(suffix $(f)))/$(notdir $(f))=$(f)) \
	$(foreach f,$(wildcard pipelines/msprof.d/*) pipelines/share/output-README.txt,share/msprof/$(notdir $(f))=$(f))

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
