# `make help` lists the goals. V=1 shows every command.

PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
ROCM_PATH ?= /opt/rocm
HIPCC ?= $(firstword $(wildcard $(ROCM_PATH)/bin/hipcc) hipcc)
TARGETS ?= $(shell sed -n 's/^TARGET.\([a-z0-9]*\),.*/\1/p' host/isa/targets.def)
VERSION := $(shell sed -n 's/.*DSBENCH_VERSION "\(.*\)"/\1/p' host/base/version.h)

WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes \
            -Wmissing-prototypes -Wformat=2 -Wundef -Wvla -Wwrite-strings
LANGUAGE := -std=c11 -D_GNU_SOURCE -Ihost -Ikernels
COMPILE := $(CC) $(LANGUAGE) $(WARNINGS) -fPIC -fvisibility=hidden $(CPPFLAGS) $(CFLAGS)
LINK := $(CC) $(CFLAGS) $(LDFLAGS)
LIBRARIES := -lcsv -lm -ldl

quiet = $(if $(V),,@printf '  %-7s %s\n' $(1) $(or $(2),$@);)
objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(1))

KERNEL_SOURCES := $(wildcard host/base/*.c host/isa/*.c host/kernel/*.c)
SIM_SOURCES := $(wildcard host/sim/*.c)
LIBRARY_SOURCES := $(filter-out $(SIM_SOURCES) host/cli/main.c,$(wildcard host/*/*.c))
LIBRARY := $(BUILD)/libdsbench.a
KERNEL_LIBRARY := $(BUILD)/libdsbench-kernel.a
SIMULATOR := $(BUILD)/libdsbench-sim.so

.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all host kernels run test unit sanitized bench fuzz lint format install uninstall dist clean help FORCE

all: host kernels $(BUILD)/dsbench.1 $(BUILD)/dsbench.bash
host: $(BUILD)/dsbench $(SIMULATOR)

help:
	@echo 'make            build build/dsbench, and kernels for each target that HIPCC knows'
	@echo 'make run        measure, or without a GPU simulate and use the published rows'
	@echo 'make test       unit and command-line tests, also under ASan and UBSan'
	@echo 'make bench      host overhead, audit batching and large files'
	@echo 'make fuzz       libFuzzer on each parser, for FUZZ_SECONDS each'
	@echo 'make lint       formatters and linters, and warnings as errors; make format mends layout'
	@echo 'make install    into DESTDIR and PREFIX; also uninstall, dist and clean'

# Each holds a setting and changes only with it, so that a new setting rebuilds what it affects.
$(BUILD)/compile.setting: export SETTING = $(COMPILE) $(LINK)
$(BUILD)/hipcc.setting: export SETTING = $(HIPCC)
$(BUILD)/%.setting: FORCE
	@mkdir -p $(@D)
	@printf '%s\n' "$$SETTING" | cmp -s - $@ || printf '%s\n' "$$SETTING" > $@

# The compiler does not report files that EMBED pulls in, so they are added to its list.
$(BUILD)/objects/%.o: %.c $(BUILD)/compile.setting
	@mkdir -p $(@D)
	$(call quiet,CC,$<) $(COMPILE) -MMD -MP -c $< -o $@
	@sed -n 's|^EMBED(.*"\(.*\)");|$@: \1\n\1:|p' $< >> $(@:.o=.d)

$(LIBRARY): $(call objects,$(LIBRARY_SOURCES))
$(KERNEL_LIBRARY): $(call objects,$(KERNEL_SOURCES))
$(LIBRARY) $(KERNEL_LIBRARY):
	$(call quiet,AR) rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/dsbench: $(call objects,host/cli/main.c) $(LIBRARY)
$(BUILD)/write_manual: $(call objects,tools/write_manual.c) $(LIBRARY)
$(BUILD)/build_kernels: $(call objects,tools/build_kernels.c) $(KERNEL_LIBRARY)
$(BUILD)/dsbench $(BUILD)/write_manual $(BUILD)/build_kernels:
	$(call quiet,LINK) $(LINK) $^ $(LIBRARIES) -o $@

$(SIMULATOR): $(call objects,$(SIM_SOURCES)) $(KERNEL_LIBRARY)
	$(call quiet,LINK) $(LINK) -shared $^ -lm -o $@

$(BUILD)/dsbench.1 $(BUILD)/dsbench.bash: $(BUILD)/write_manual
	$(call quiet,WRITE) $< $(@F) > $@

# A target that the compiler does not know leaves a stamp and no code object.
$(BUILD)/objects/%.tried: $(BUILD)/build_kernels $(BUILD)/hipcc.setting
	@mkdir -p $(BUILD)/kernels && rm -f $(BUILD)/kernels/$*.co
	$(call quiet,HIPCC,$*) $< '$(HIPCC)' $* $(BUILD)/kernels/$*.co
	@touch $@

kernels: $(TARGETS:%=$(BUILD)/objects/%.tried)
	@skipped=; for target in $(TARGETS); do \
	    test -e $(BUILD)/kernels/$$target.co || skipped="$$skipped $$target"; done; \
	test -z "$$skipped" || echo "Skipped, because $(HIPCC) does not know them:$$skipped"

clean:
	rm -rf $(BUILD)

-include $(wildcard $(BUILD)/objects/*/*.d $(BUILD)/objects/*/*/*.d)
