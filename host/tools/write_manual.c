/* Writes the man page or the bash completion from the program's own tables of commands and options.
 */
#include "base/embed.h"
#include "base/text.h"
#include "base/version.h"
#include "cli/commands.h"
#include "gpu/isa/target.h"

EMBED(manual_tail, "docs/dsbench.1.in");

static void write_roff(const char *prefix, const char *text)
{
    printf("%s\\&", prefix);
    for (; *text != '\0'; text++) {
        if (*text == '-' || *text == '\'') {
            fputs(*text == '-' ? "\\-" : "\\(aq", stdout);
        } else {
            putchar(*text);
        }
    }
    putchar('\n');
}

static void write_man_page(Arena *arena)
{
    puts(".TH DSBENCH 1 \"\" \"dsbench " DSBENCH_VERSION
         "\"\n.nh\n.ad l\n.SH NAME\ndsbench \\- " PROGRAM_SUMMARY
         "\n.SH SYNOPSIS\n.B dsbench\n.I COMMAND\n.RI [ OPTION \"...] [\" FILE ...]\n.br\n"
         ".B dsbench \\-\\-version\n.SH DESCRIPTION");
    write_roff("", FILE_EXPLANATION
               " Results go to standard output, and progress and messages to standard error.");
    puts(".SH COMMANDS");
    for (const Command *const *each = commands; *each != NULL; each++) {
        const Command *command = *each;
        write_roff(".SS ", text_join(arena, command->name, " ", command->operands));
        write_roff("", arena_printf(arena, "%s.", command->summary));
        for (const OptionId *id = command->options; *id != OPTION_HELP; id++) {
            write_roff(".TP\n.B ", option_synopsis(arena, *id));
            write_roff("", option_description(arena, *id));
        }
        puts(".PP\n.EX");
        for (const char *const *example = command->examples; *example != NULL; example++) {
            write_roff("", *example);
        }
        puts(".EE");
    }
    fputs(manual_tail, stdout);
}

/* NULL where the value is a path, which bash completes by default. */
static const char *values_of(Arena *arena, const Option *option)
{
    const char *words = "";
    for (const char *const *choice = option->choices; choice != NULL && *choice != NULL; choice++) {
        words = text_join(arena, words, " ", *choice);
    }
    if (text_equal(option->value, "TARGET")) {
        LIST_EACH (target, &listed_targets) {
            words = text_join(arena, words, " ", target->name);
        }
    }
    return *words != '\0' ? words : NULL;
}

static void write_command_completion(Arena *arena, const Command *command)
{
    const char *names = "";
    for (const OptionId *id = command->options; *id != OPTION_END; id++) {
        const Option *option = &options[*id];
        names = text_join(arena, names, " ", arena_printf(arena, "--%s", option->name));
        const char *values = option->value != NULL ? values_of(arena, option) : NULL;
        if (values != NULL) {
            printf("    \"%s --%s\") words='%s' ;;\n", command->name, option->name, values);
        }
    }
    printf("    \"%s \"*) [[ $word == -* ]] && words='%s' ;;\n", command->name, names);
}

static void write_completion(Arena *arena)
{
    const char *names = "--help --version";
    puts("# shellcheck shell=bash\n_dsbench() {\n    local word=${COMP_WORDS[COMP_CWORD]} words=\n"
         "    case \"${COMP_WORDS[1]} ${COMP_WORDS[COMP_CWORD - 1]}\" in");
    for (const Command *const *each = commands; *each != NULL; each++) {
        const Command *command = *each;
        names = text_join(arena, names, " ", command->name);
        write_command_completion(arena, command);
    }
    printf("    esac\n    ((COMP_CWORD == 1)) && words='%s'\n"
           "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}\n"
           "complete -o default -F _dsbench dsbench\n",
           names);
}

int main(int count, char **arguments)
{
    if (count != 2) {
        note("usage: write_manual dsbench.1|dsbench.bash");
        return EXIT_BAD_INPUT;
    }
    SCRATCH_ARENA(arena);
    if (text_equal(arguments[1], "dsbench.1")) {
        write_man_page(&arena);
    } else {
        write_completion(&arena);
    }
    return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_DONE : EXIT_UNUSABLE;
}
