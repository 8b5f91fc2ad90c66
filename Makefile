# `make help` lists the goals. V=1 shows every command.

PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
ifeq ($(HIPCC),)
HIPCC := $(shell export ROCM_PATH='$(ROCM_PATH)'; scripts/find-in-rocm program hipcc || \
           command -v hipcc || scripts/find-in-rocm program clang || echo hipcc)
endif
TARGETS ?= $(shell sed -n 's/^TARGET.\([-a-z0-9]*\),.*/\1/p' host/gpu/isa/targets.def)
VERSION := $(shell sed -n 's/.*DSBENCH_VERSION "\(.*\)"/\1/p' host/base/version.h)

# A libcsv of your own, where none is installed: its source, or Debian's libcsv-dev unpacked.
LIBCSV ?= $(wildcard build/libcsv)
ifeq ($(LIBCSV),)
LIBCSV_LINK := -lcsv
else
LIBCSV_INCLUDE := -isystem $(LIBCSV) -isystem $(LIBCSV)/usr/include
LIBCSV_LINK := -fPIC $(LIBCSV_INCLUDE) $(or $(wildcard $(LIBCSV)/libcsv.c $(LIBCSV)/usr/lib/*/libcsv.a), \
                 $(error LIBCSV=$(LIBCSV) holds neither libcsv.c nor usr/lib/*/libcsv.a))
endif

WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes \
            -Wmissing-prototypes -Wformat=2 -Wundef -Wvla -Wwrite-strings
LANGUAGE := -std=c11 -D_GNU_SOURCE -Ihost -Ikernels $(LIBCSV_INCLUDE)
COMPILE := $(CC) $(LANGUAGE) $(WARNINGS) -fPIC -fvisibility=hidden $(CPPFLAGS) $(CFLAGS)
LINK := $(CC) $(CFLAGS) $(LDFLAGS)
LIBRARIES := $(LIBCSV_LINK) -lm -ldl -pthread

quiet = $(if $(V),,@$(if $(SILENT),,printf '  %-7s %s\n' $(1) $(or $(2),$@);))
objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(1))

SOURCES := $(wildcard host/*/*.c host/*/*/*.c)
KERNEL_SOURCES := $(wildcard $(patsubst %,host/%/*.c,base gpu/isa gpu/object gpu/banks time/kernel))
SIM_SOURCES := $(filter host/time/sim/%,$(SOURCES))
LIBRARY_SOURCES := $(filter-out $(SIM_SOURCES) host/tools/% host/cli/main.c,$(SOURCES))
LIBRARY := $(BUILD)/libdsbench.a
KERNEL_LIBRARY := $(BUILD)/libdsbench-kernel.a
# For tests, which also drive the parts of the simulator directly.
SIM_LIBRARY := $(BUILD)/libdsbench-sim.a
SIMULATOR := $(BUILD)/libdsbench-sim.so

MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.PHONY: all host kernels run test unit sanitized bench fuzz lint format install uninstall dist clean help FORCE

all: host kernels $(BUILD)/dsbench.1 $(BUILD)/dsbench.bash
host: $(BUILD)/dsbench $(SIMULATOR)

help:
	@echo 'make            build build/dsbench, and kernels for each target that HIPCC knows'
	@echo 'make run        measure, or without a GPU simulate and use the published rows'
	@echo 'make test       unit and command-line tests, most under ASan and UBSan'
	@echo 'make bench      the speed goals of docs/performance.md'
	@echo 'make fuzz       libFuzzer on each parser, for FUZZ_SECONDS each'
	@echo 'make lint       formatters and linters, and warnings as errors; make format mends layout'
	@echo 'make install    into DESTDIR and PREFIX; also uninstall, dist and clean'

# Each holds a setting and changes only with it, so that a new setting rebuilds what it affects.
$(BUILD)/compile.setting: export SETTING = $(COMPILE) $(LINK)
$(BUILD)/hipcc.setting: export SETTING = $(HIPCC)
$(BUILD)/compile.setting $(BUILD)/hipcc.setting: FORCE
	@mkdir -p $(@D)
	@printf '%s\n' "$$SETTING" | cmp -s - $@ || printf '%s\n' "$$SETTING" > $@

# The compiler does not report files that EMBED pulls in, so they are added to its list.
$(BUILD)/objects/%.o: %.c $(BUILD)/compile.setting
	@mkdir -p $(@D)
	$(call quiet,CC,$<) $(COMPILE) -MMD -MP -c $< -o $@
	@sed -n 's|^EMBED(.*"\(.*\)");|$@: \1\n\1:|p' $< >> $(@:.o=.d)

$(LIBRARY): $(call objects,$(LIBRARY_SOURCES))
$(KERNEL_LIBRARY): $(call objects,$(KERNEL_SOURCES))
$(SIM_LIBRARY): $(call objects,$(SIM_SOURCES))
$(LIBRARY) $(KERNEL_LIBRARY) $(SIM_LIBRARY):
	$(call quiet,AR) rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/dsbench: $(call objects,host/cli/main.c) $(LIBRARY)
$(BUILD)/write_manual: $(call objects,host/tools/write_manual.c) $(LIBRARY)
$(BUILD)/build_kernels: $(call objects,host/tools/build_kernels.c) $(KERNEL_LIBRARY)
$(BUILD)/dsbench $(BUILD)/write_manual $(BUILD)/build_kernels:
	$(call quiet,LINK) $(LINK) $^ $(LIBRARIES) -o $@

$(SIMULATOR): $(call objects,$(SIM_SOURCES)) $(LIBRARY)
	$(call quiet,LINK) $(LINK) -shared $^ $(LIBRARIES) -o $@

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
	test -z "$$skipped" || test -n '$(SILENT)' || \
	    echo "Skipped, because $(HIPCC) does not know them:$$skipped"

run:
	@echo 'Building dsbench and its kernels...'
	@$(MAKE) --no-print-directory SILENT=1 all
	@scripts/first-run $(BUILD)/dsbench $(RUN_FLAGS)

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/test_*.c))
# Undefined behaviour traps, and ASan says where. UBSan's own messages triple the program's size.
SANITIZE := -O1 -g1 -fsanitize=address,undefined -fsanitize-undefined-trap-on-error

$(UNIT_TESTS): $(BUILD)/tests/%: $(call objects,tests/%.c tests/support/support.c) \
                                 $(SIM_LIBRARY) $(LIBRARY)
	@mkdir -p $(@D)
	$(call quiet,LINK) $(LINK) $^ -lcmocka $(LIBRARIES) -o $@

unit: $(UNIT_TESTS)

# The sanitized program runs the same code objects.
sanitized:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZE)' host unit
	@ln -sfn ../kernels $(BUILD)/sanitized/kernels

# On every core, unless -j says otherwise.
test:
	@$(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc)) all sanitized
	@python3 tests/run.py $(BUILD)

bench: all
	@scripts/bench/run $(BUILD)/dsbench

FUZZERS := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_SECONDS ?= 600

$(FUZZERS:%=$(BUILD)/fuzz_%): $(BUILD)/%: $(call objects,tests/fuzz/%.c) $(SIM_LIBRARY) $(LIBRARY)
	$(call quiet,LINK) $(LINK) -fsanitize=fuzzer $(filter %.o,$^) $(filter %.a,$^) $(LIBRARIES) -o $@

# The readers of text share a driver. The seeds of the other are binary, so they are built.
$(filter-out %_objects,$(FUZZERS:%=$(BUILD)/fuzz_%)): $(call objects,tests/fuzz/driver.c)
fuzz-objects: $(BUILD)/corpus/objects/linked.co
$(BUILD)/corpus/objects/linked.co: tests/fuzz/make-object-seeds
	$(call quiet,SEED,objects) $< $(@D)

fuzz-%: $(BUILD)/fuzz_%
	@mkdir -p $(BUILD)/corpus/$*
	$(call quiet,FUZZ,$*) $< -max_total_time=$(FUZZ_SECONDS) -timeout=10 -max_len=8192 \
	    -close_fd_mask=2 -verbosity=0 -print_funcs=0 -print_final_stats=1 -artifact_prefix=$(BUILD)/ \
	    $(BUILD)/corpus/$* $(wildcard tests/fuzz/seeds/$*)

fuzz:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CC=clang \
	    CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' $(FUZZERS:%=fuzz-%)

lint:
	@LANGUAGE_FLAGS='$(LANGUAGE)' WARNING_FLAGS='$(WARNINGS)' scripts/lint

format:
	@scripts/lint --format

# The program finds its kernels and simulator beside itself, so bin/ holds only a link to it.
ROOT = $(DESTDIR)$(PREFIX)
MAN_PAGE := share/man/man1/dsbench.1
COMPLETION := share/bash-completion/completions/dsbench

install: all
	@rm -rf '$(ROOT)/lib/dsbench'
	@install -d '$(ROOT)/bin' '$(ROOT)/lib/dsbench/kernels'
	@install -m 755 $(BUILD)/dsbench $(SIMULATOR) '$(ROOT)/lib/dsbench'
	@for target in $(TARGETS); do test ! -e $(BUILD)/kernels/$$target.co || \
	    install -m 644 $(BUILD)/kernels/$$target.co '$(ROOT)/lib/dsbench/kernels' || exit; done
	@ln -sfn ../lib/dsbench/dsbench '$(ROOT)/bin/dsbench'
	@install -D -m 644 $(BUILD)/dsbench.1 '$(ROOT)/$(MAN_PAGE)'
	@install -D -m 644 $(BUILD)/dsbench.bash '$(ROOT)/$(COMPLETION)'
	@for file in *.md LICENSE docs/*.md examples/* plots/*.svg results/published/*; do \
	    install -D -m 644 $$file '$(ROOT)/share/doc/dsbench/'$$file || exit; done
	@echo 'Installed $(ROOT)/bin/dsbench'

uninstall:
	@rm -rf '$(ROOT)/bin/dsbench' '$(ROOT)/lib/dsbench' '$(ROOT)/$(MAN_PAGE)' \
	    '$(ROOT)/$(COMPLETION)' '$(ROOT)/share/doc/dsbench'

DISTRIBUTED := .ci .clang-format .clang-tidy .gitignore CHANGELOG.md LICENSE Makefile README.md \
               data docs examples host kernels plots results/published scripts tests

dist:
	@mkdir -p $(BUILD)
	$(call quiet,TAR,$(BUILD)/dsbench-$(VERSION).tar.gz) tar --create --gzip --sort=name \
	    --owner=0 --group=0 --numeric-owner --exclude=__pycache__ \
	    --transform='s|^|dsbench-$(VERSION)/|' --file=$(BUILD)/dsbench-$(VERSION).tar.gz $(DISTRIBUTED)

clean:
	rm -rf $(BUILD)

-include $(wildcard $(BUILD)/objects/*/*/*.d $(BUILD)/objects/*/*/*/*.d)
