#include "cli/commands.h"

#include "base/text.h"

#include <string.h>

enum { PAGE_WIDTH = 96, OPTION_WIDTH = 26 };

const Command *const commands[] = {
    &command_doctor,    &command_devices, &command_list,    &command_verify,
    &command_run,       &command_table,   &command_plot,    &command_ranks,
    &command_audit,     &command_choices, &command_compare, &command_report,
    &command_conflicts, &command_banks,   &command_scan,    NULL};

void help_program(FILE *out)
{
    fputs("dsbench: " PROGRAM_SUMMARY "\n\nUsage: dsbench COMMAND [OPTION...] [FILE...]\n\n", out);
    for (const Command *const *each = commands; *each != NULL; each++) {
        const Command *command = *each;
        fprintf(out, "  %-9s %s\n", command->name, command->summary);
    }
    fputs("\nExamples:\n"
          "  dsbench run              measure the 30 rows of LLVM's D123634 on this GPU\n"
          "  dsbench audit --brief    judge an llc against the published rows; needs no GPU\n"
          "  dsbench scan gemm.hsaco  find a compiled kernel's bank conflicts; needs no GPU\n\n"
          "'dsbench COMMAND --help' has options and examples; 'dsbench --version' the release.\n"
          "Exit status: 0 done; 1 wrong data, or a finding under --check; 2 bad usage or input;\n"
          "3 no usable device, runtime or tool, or an output that could not be written.\n",
          out);
}

void help_command(Arena *arena, FILE *out, const Command *command)
{
    fprintf(out, "Usage: dsbench %s %s\n\n%s.\n", command->name,
            text_join(arena, "[OPTION...]", " ", command->operands), command->summary);
    if (strstr(command->operands, "FILE") != NULL) {
        fprintf(out, "%s\n", text_wrap(arena, FILE_EXPLANATION, PAGE_WIDTH, "\n"));
    }
    fputs("\nOptions:\n", out);
    const char *line_break = arena_printf(arena, "\n%*s", OPTION_WIDTH, "");
    for (const OptionId *id = command->options; *id != OPTION_END; id++) {
        const char *synopsis = option_synopsis(arena, *id);
        const bool fits = strlen(synopsis) + 4 <= OPTION_WIDTH;
        fprintf(out, "  %-*s%s%s\n", fits ? OPTION_WIDTH - 2 : 0, synopsis, fits ? "" : line_break,
                text_wrap(arena, option_description(arena, *id), PAGE_WIDTH - OPTION_WIDTH,
                          line_break));
    }
    fputs("\nExamples:\n", out);
    for (const char *const *example = command->examples; *example != NULL; example++) {
        fprintf(out, "  %s\n", *example);
    }
}
