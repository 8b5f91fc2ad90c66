#include "cli/commands.h"

#define ACCEPTS(...) .options = ((const OptionId[]){__VA_ARGS__, OPTION_HELP, OPTION_END})
#define EXAMPLES(...) .examples = ((const char *const[]){__VA_ARGS__, NULL})

#define RUNTIME_OPTIONS OPTION_RUNTIME, OPTION_SIMULATE
#define CASE_OPTIONS                                                                               \
    OPTION_BITS, OPTION_ALIGN, OPTION_DIRECTION, OPTION_OFFSET, OPTION_SEQUENCE, OPTION_SEQUENCES, \
        OPTION_RIVALS, OPTION_STRIDE, OPTION_ADDRESSES, OPTION_WAVES, OPTION_LATENCY, OPTION_WAVE, \
        OPTION_MODE, OPTION_DEVICE, RUNTIME_OPTIONS, OPTION_DRY_RUN
#define JUDGING_OPTIONS OPTION_TARGET, OPTION_TOLERANCE, OPTION_ALLOW_SIMULATED
#define LLC_OPTIONS OPTION_LLC, OPTION_TRIPLE, OPTION_MATTR, OPTION_TIMEOUT

const Command commands[] = {
    {"doctor", "", "Check everything that dsbench needs, and say how to mend what is missing",
     ACCEPTS(OPTION_DEVICE, RUNTIME_OPTIONS),
     EXAMPLES("dsbench doctor", "ROCM_PATH=/opt/rocm-6.3.3 dsbench doctor --device 1"),
     .run = command_doctor},
    {"devices", "", "List the GPUs", ACCEPTS(RUNTIME_OPTIONS, OPTION_PAGE_FORMAT),
     EXAMPLES("dsbench devices", "dsbench devices --simulate gfx1030"), .run = command_devices},
    {"list", "", "List the built-in sequences",
     ACCEPTS(OPTION_TARGETS, OPTION_RANK_TABLE, OPTION_PAGE_FORMAT),
     EXAMPLES("dsbench list", "dsbench list --targets", "dsbench list --rank-table > proposed.csv"),
     .run = command_list},
    {"verify", "", "Check with tiny launches that every case moves the right bytes",
     ACCEPTS(CASE_OPTIONS),
     EXAMPLES("dsbench verify --bits 32,64,96,128",
              "dsbench verify --simulate gfx900 --offset 0-15"),
     .run = command_verify},
    {"run", "", "Verify, measure, print the table and save the CSV",
     ACCEPTS(OPTION_RESULTS_FILE, OPTION_TABLE_FORMAT, OPTION_CYCLES, CASE_OPTIONS, OPTION_BUDGET,
             OPTION_SEED),
     EXAMPLES("dsbench run -o mine.csv", "dsbench run --simulate gfx1030 -o simulated.csv",
              "dsbench run --sequence 'ds_read_b64; ds_read_b32 offset:8' --rivals",
              "dsbench run --sequence ds_read_b32 --stride 4-256:4"),
     .run = command_run},
    {"table", "[FILE...]", "Print results",
     ACCEPTS(OPTION_TABLE_FORMAT, OPTION_CYCLES, OPTION_TARGET),
     EXAMPLES("dsbench table mine.csv --format markdown",
              "git log --grep=D123956 | dsbench table - --format csv"),
     .run = command_table},
    {"plot", "[FILE...] -o DIR", "Draw results with gnuplot",
     ACCEPTS(OPTION_DIRECTORY, OPTION_IMAGE_FORMAT, OPTION_QUANTITY, OPTION_TARGET),
     EXAMPLES("dsbench plot -o published-plots",
              "dsbench plot mine.csv -o plots --format png --quantity peak"),
     .run = command_plot},
    {"ranks", "[FILE...]", "Judge LLVM's speed ranks; a finding is a contradiction or wrong data",
     ACCEPTS(OPTION_RANKS, OPTION_SUGGEST, OPTION_PAGE_FORMAT, OPTION_BRIEF, OPTION_CHECK,
             JUDGING_OPTIONS),
     EXAMPLES("dsbench ranks", "dsbench ranks --target gfx1030 --suggest > proposed.csv",
              "dsbench ranks --target gfx1030 --ranks proposed.csv --check"),
     .run = command_ranks},
    {"audit", "[FILE...]",
     "Judge what a real llc selects; with --baseline, only a regression is a finding",
     ACCEPTS(LLC_OPTIONS, OPTION_BASELINE, OPTION_EMIT_TESTS, OPTION_MISSING, OPTION_BATCH,
             OPTION_PAGE_FORMAT, OPTION_BRIEF, OPTION_CHECK, JUDGING_OPTIONS),
     EXAMPLES("dsbench audit --llc llc-22 --emit-tests findings",
              "dsbench audit --baseline llc-14 --llc llc-15 --check",
              "dsbench audit mine.csv --missing missing.txt"),
     .run = command_audit},
    {"compare", "OLD NEW",
     "Compare two runs, or a run with a table; OLD may be the word 'published'",
     ACCEPTS(OPTION_PAGE_FORMAT, OPTION_CHECK, OPTION_TARGET, OPTION_TOLERANCE),
     EXAMPLES("dsbench compare before.csv after.csv --check", "dsbench compare published mine.csv"),
     .run = command_compare},
    {"report", "[FILE...] -o DIR",
     "Write report.md with tables, plots, rank verdicts and the audit",
     ACCEPTS(OPTION_DIRECTORY, OPTION_IMAGE_FORMAT, OPTION_RANKS, LLC_OPTIONS, JUDGING_OPTIONS),
     EXAMPLES("dsbench report -o published-report",
              "dsbench report mine.csv -o report --llc llc-22"),
     .run = command_report},
    {0},
};
