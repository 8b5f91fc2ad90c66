/* One command line, parsed, and its options turned into values. Each getter leaves its result
 * alone if the option was not given; of an option given twice, the last counts, and lists add up.
 */
#ifndef DSBENCH_BASE_OPTIONS_ARGUMENTS_H
#define DSBENCH_BASE_OPTIONS_ARGUMENTS_H

#include "base/options/options.h"
#include "base/page/page.h"

typedef struct {
    Arena *arena;
    const Option *options; /* by their ids */
    Strings values[OPTION_COUNT];
    Strings files;
} Arguments;

/* words[0] is the command's name. Only `arena` and `options` of the arguments are set before. */
bool arguments_parse(const OptionId *accepted, int count, char **words, Arguments *arguments,
                     Error *error);

bool arguments_has(const Arguments *arguments, OptionId id);
const char *arguments_text(const Arguments *arguments, OptionId id, const char *otherwise);
bool arguments_number(const Arguments *arguments, OptionId id, uint32_t *number, Error *error);

/* A number of 0 or more. */
bool arguments_real(const Arguments *arguments, OptionId id, double *real, Error *error);

/* The index among the option's choices. */
bool arguments_choice(const Arguments *arguments, OptionId id, uint32_t *choice, Error *error);

/* What stands between the commas of every value, without blanks around it. */
Strings arguments_items(const Arguments *arguments, OptionId id);

/* Numbers and ranges such as 1,2,8-64:8, or the indices of choices; each value once. */
bool arguments_list(const Arguments *arguments, OptionId id, uint32_t least, uint32_t most,
                    Numbers *numbers, Error *error);

/* X[,Y[,Z]], each `least` or more. A dimension that is left out is `least`. */
bool arguments_dimensions(const Arguments *arguments, OptionId id, uint32_t least,
                          uint32_t sizes[3], Error *error);

/* Fails if both were given. */
bool arguments_exclude(const Arguments *arguments, OptionId one, OptionId other, Error *error);

/* Fails if any option would write over one of the command's inputs, standard input included. */
bool arguments_check_files(const Arguments *arguments, Error *error);

/* The same for one file that the command is about to write in the directory that `output` names. */
bool arguments_protect_file(const Arguments *arguments, OptionId output, const char *path,
                            Error *error);

/* Standard output in the format that the option names, in colour on a terminal unless NO_COLOR. */
bool arguments_page(const Arguments *arguments, OptionId format, Page *page, Error *error);

#endif
