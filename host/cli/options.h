/* Every option, once. Parsing, --help, the man page and bash completion all come from here. */
#ifndef DSBENCH_CLI_OPTIONS_H
#define DSBENCH_CLI_OPTIONS_H

#include "base/list.h"

typedef enum {
    OPTION_END, /* closes a command's list */
    OPTION_HELP,
    OPTION_RUNTIME,
    OPTION_SIMULATE,
    OPTION_DEVICE,
    OPTION_WAVE,
    OPTION_MODE,
    OPTION_BITS,
    OPTION_ALIGN,
    OPTION_DIRECTION,
    OPTION_PATTERN,
    OPTION_OFFSET,
    OPTION_SEQUENCE,
    OPTION_SEQUENCES,
    OPTION_INSTRUCTIONS,
    OPTION_LANE_COUNTS,
    OPTION_RIVALS,
    OPTION_STRIDE,
    OPTION_ADDRESSES,
    OPTION_WAVES,
    OPTION_LATENCY,
    OPTION_DRY_RUN,
    OPTION_SEED,
    OPTION_BUDGET,
    OPTION_RESULTS_FILE,
    OPTION_DIRECTORY,
    OPTION_TABLE_FORMAT,
    OPTION_PAGE_FORMAT,
    OPTION_IMAGE_FORMAT,
    OPTION_CYCLES,
    OPTION_QUANTITY,
    OPTION_TARGET,
    OPTION_TARGETS,
    OPTION_RANK_TABLE,
    OPTION_RANKS,
    OPTION_SUGGEST,
    OPTION_TOLERANCE,
    OPTION_CHECK,
    OPTION_BRIEF,
    OPTION_ALLOW_SIMULATED,
    OPTION_LLC,
    OPTION_BASELINE,
    OPTION_TRIPLE,
    OPTION_MATTR,
    OPTION_TIMEOUT,
    OPTION_BATCH,
    OPTION_EMIT_TESTS,
    OPTION_MISSING,
    OPTION_LIST_INSTRUCTIONS,
    OPTION_ONE_TARGET,
    OPTION_TARGET_LIST,
    OPTION_LANES,
    OPTION_VARY,
    OPTION_BANKS,
    OPTION_PLOT,
    OPTION_BANK_INSTRUCTION,
    OPTION_BANK_FILE,
    OPTION_BLOCK,
    OPTION_SUM,
    OPTION_SUGGEST_FIX,
    OPTION_SCAN_TARGETS,
    OPTION_KERNEL,
    OPTION_ARG,
    OPTION_GROUP,
    OPTION_BASELINE_FILE,
    OPTION_COUNT
} OptionId;

typedef struct {
    const char *name;
    const char *value; /* what --help calls it; NULL for a flag */
    const char *help;
    const char *const *choices;
    char letter;
} Option;

extern const Option options[OPTION_COUNT];

/* Such as "-o, --output FILE". */
const char *option_synopsis(Arena *arena, OptionId id);

/* The help text, with the choices where there are some. */
const char *option_description(Arena *arena, OptionId id);

#endif
