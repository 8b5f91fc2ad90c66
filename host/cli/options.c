#include "cli/options.h"

#include "base/text.h"
#include "charts/time_charts.h"
#include "page/page.h"
#include "plan/plan.h"

static const char *const wave_sizes[] = {"32", "64", NULL};

const Option options[OPTION_COUNT] = {
    [OPTION_HELP] = {"help", NULL, "show this help", .letter = 'h'},
    [OPTION_RUNTIME] = {"runtime", "LIBRARY", .help = "use this HIP runtime instead of ROCm's"},
    [OPTION_SIMULATE] = {"simulate", "TARGET",
                         .help = "use the simulator, as a gfx900, gfx1030 or other target"},
    [OPTION_DEVICE] = {"device", "N",
                       .help = "the GPU, numbered as 'dsbench devices' shows (default 0)"},
    [OPTION_WAVE] = {"wave", "LANES", "wave size on RDNA (default 32)", .choices = wave_sizes},
    [OPTION_MODE] = {"mode", "MODE", "LDS mode on RDNA (default wgp)", .choices = mode_names},
    [OPTION_BITS] = {"bits", "LIST",
                     .help = "every sequence of these widths (default: three of 128 bits)"},
    [OPTION_ALIGN] = {"align", "LIST", .help = "only these alignments, of 1, 2, 4, 8 and 16"},
    [OPTION_DIRECTION] = {"direction", "LIST", "only these directions", .choices = direction_names},
    [OPTION_PATTERN] = {"pattern", "NAME",
                        "one address for all lanes, or an array (default: shared for the published "
                        "tables' rows, otherwise dense)",
                        .choices = pattern_choice_names},
    [OPTION_OFFSET] = {"offset", "LIST", .help = "byte offsets in place of --align, such as 0-15"},
    [OPTION_SEQUENCE] = {"sequence", "TEXT",
                         .help = "your own DS instructions, separated by ';', and after an '@' "
                                 "each lane's address if you wish (repeatable)"},
    [OPTION_SEQUENCES] = {"sequences", "FILE", .help = "your own sequences, one to a line"},
    [OPTION_INSTRUCTIONS] = {"instructions", "LIST",
                             "the table of every DS instruction in these classes",
                             .choices = class_names},
    [OPTION_LANE_COUNTS] = {"lanes", "LIST",
                            .help = "enable only so many lanes, from lane 0, such as 1,8,32"},
    [OPTION_RIVALS] = {"rivals", NULL,
                       .help = "add the built-in sequences that move as many bits as yours"},
    [OPTION_STRIDE] = {"stride", "LIST", .help = "bytes between lanes, such as 128,132 or 4-256:4"},
    [OPTION_ADDRESSES] = {"addresses", "FILE",
                          .help = "one LDS address for each lane of a wave (repeatable)"},
    [OPTION_WAVES] = {"waves", "LIST", .help = "resident waves per CU or WGP (default 16 per CU)"},
    [OPTION_LATENCY] = {"latency", NULL,
                        .help = "one wave, waiting for each access before the next"},
    [OPTION_DRY_RUN] = {"dry-run", NULL,
                        .help = "print the cases and the expected duration, and launch nothing"},
    [OPTION_SEED] = {"seed", "N", .help = "shuffle the rounds as an earlier run did"},
    [OPTION_BUDGET] = {"budget", "SECONDS",
                       .help = "device time after which a run stops (default 150)"},
    [OPTION_RESULTS_FILE] = {"output", "FILE",
                             "save the CSV here; '-' prints it (default: a new file)",
                             .letter = 'o'},
    [OPTION_DIRECTORY] = {"output", "DIR", "write into this directory (required)", .letter = 'o'},
    [OPTION_TABLE_FORMAT] = {"format", "FORMAT", "the layout (default commit)",
                             .choices = table_format_names},
    [OPTION_PAGE_FORMAT] = {"format", "FORMAT", "the layout (default text)",
                            .choices = page_format_names},
    [OPTION_IMAGE_FORMAT] = {"format", "FORMAT", "the image format (default svg)",
                             .choices = image_format_names},
    [OPTION_CYCLES] = {"cycles", NULL,
                       .help = "add cycles, bytes per clock and share of peak to each row"},
    [OPTION_QUANTITY] = {"quantity", "NAME", "what to draw (default auto)",
                         .choices = quantity_names},
    [OPTION_TARGET] = {"target", "TARGET",
                       .help = "keep to this target, and give it to tables that name none"},
    [OPTION_TARGETS] = {"targets", NULL,
                        .help = "list the targets instead, with their products and prebuilt code"},
    [OPTION_RANK_TABLE] = {"rank-table", NULL,
                           .help = "print LLVM's rank table instead, to edit for --ranks"},
    [OPTION_RANKS] = {"ranks", "FILE", .help = "judge this rank table instead of LLVM's"},
    [OPTION_SUGGEST] = {"suggest", NULL,
                        .help = "print the nearest rank table that one target's times support"},
    [OPTION_TOLERANCE] = {"tolerance", "PERCENT",
                          .help = "how much slower counts as slower (default 5)"},
    [OPTION_CHECK] = {"check", NULL, .help = "exit with 1 if there is a finding"},
    [OPTION_BRIEF] = {"brief", NULL, .help = "only the summary"},
    [OPTION_ALLOW_SIMULATED] = {"allow-simulated", NULL,
                                .help = "judge simulated rows, which say nothing of a GPU"},
    [OPTION_LLC] = {"llc", "PATH",
                    .help = "the llc to ask (default: ROCm's, or the newest on PATH)"},
    [OPTION_BASELINE] = {"baseline", "LLC",
                         .help = "judge only the choices that differ from this llc's"},
    [OPTION_TRIPLE] = {"triple", "TRIPLE", .help = "llc's -mtriple (default amdgcn-amd-amdhsa)"},
    [OPTION_MATTR] = {"mattr", "FEATURES",
                      .help = "llc's -mattr, such as +cumode or -unaligned-access-mode"},
    [OPTION_TIMEOUT] = {"timeout", "SECONDS",
                        .help = "stop an llc process after this long (default 20)"},
    [OPTION_BATCH] = {"batch", "N", .help = "probes per llc process (default: all of a target's)"},
    [OPTION_EMIT_TESTS] = {"emit-tests", "DIR", .help = "write a .ll test for each finding"},
    [OPTION_LIST_INSTRUCTIONS] = {"instructions", NULL,
                                  .help = "list the DS instructions of one target instead"},
    [OPTION_ONE_TARGET] = {"target", "TARGET", .help = "the chip, such as gfx942 or MI300X"},
    [OPTION_TARGET_LIST] = {"target", "LIST", .help = "the chips, such as gfx942,gfx1201, or all"},
    [OPTION_LANES] = {"lanes", "N", .help = "enable only lanes 0 to N - 1"},
    [OPTION_VARY] = {"vary", "NAME=LIST",
                     .help = "values for a name in an address, such as pad=0-64:16 (repeatable)"},
    [OPTION_BANKS] = {"banks", "FILE", .help = "bank layouts that override the built-in ones"},
    [OPTION_PLOT] = {"plot", "FILE", .help = "draw lanes against banks, as .svg or .png"},
    [OPTION_BANK_INSTRUCTION] =
        {"sequence", "INSTRUCTION",
         .help = "only this instruction (repeatable; default: each read and write width)"},
    [OPTION_BANK_FILE] = {"output", "FILE",
                          "save the bank file here; '-' prints it (default: a new file)",
                          .letter = 'o'},
    [OPTION_MISSING] = {"missing", "FILE",
                        .help = "write the sequences that lack a time, for run --sequences"},
    [OPTION_BLOCK] = {"block", "X[,Y[,Z]]", .help = "the work-group's shape"},
    [OPTION_SUM] = {"sum", "NAME=LIST",
                    .help = "a loop's steps, whose cycles are added up (repeatable)"},
    [OPTION_SUGGEST_FIX] = {"suggest", NULL,
                            .help = "print the swizzles and paddings that remove most conflicts"},
    [OPTION_SCAN_TARGETS] = {"target", "LIST", .help = "only these chips, such as gfx1030,MI300X"},
    [OPTION_KERNEL] = {"kernel", "TEXT",
                       .help = "only kernels whose name, mangled or not, holds the text"},
    [OPTION_ARG] =
        {"arg", "N=VALUE",
         .help =
             "the Nth argument, from 0; +OFFSET=VALUE sets the dword at that byte (repeatable)"},
    [OPTION_GROUP] = {"group", "X[,Y[,Z]]", .help = "which work-group to run (default 0)"},
    [OPTION_BASELINE_FILE] = {"baseline", "FILE",
                              .help = "an older build; exit with 1 only if a kernel got worse"},
};

const char *option_synopsis(Arena *arena, OptionId id)
{
    const Option *option = &options[id];
    const char *letter = option->letter != '\0' ? arena_printf(arena, "-%c, ", option->letter) : "";
    return text_join(arena, arena_printf(arena, "%s--%s", letter, option->name), " ",
                     option->value != NULL ? option->value : "");
}

const char *option_description(Arena *arena, OptionId id)
{
    const Option *option = &options[id];
    return text_join(arena, option->help, ": ",
                     option->choices != NULL ? text_list(arena, option->choices) : "");
}
