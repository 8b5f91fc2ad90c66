/* A command is built from left to right:
 *
 *     [echo ADDRESSES > FILE &&] dsbench run SEQUENCES PLACE PATTERN LAUNCH  # on a TARGET
 */
#include "judge/words/judge_words.h"

#include "base/text.h"

#include <string.h>

static const char *shell_word(Arena *arena, const char *text)
{
    if (text[strspn(text, TEXT_LETTERS TEXT_DIGITS "._/-")] == '\0') {
        return text;
    }
    const char *word = "'";
    for (const char *at = text; *at != '\0'; at++) {
        word = *at == '\'' ? arena_printf(arena, "%s'\\''", word)
                           : arena_printf(arena, "%s%c", word, *at);
    }
    return arena_printf(arena, "%s'", word);
}

/* `address` is an expression, or empty. */
static const char *sequence_options(Arena *arena, const Axes *axes, RunRequest request,
                                    const char *address)
{
    if (request.sequences.count == 0) {
        return arena_printf(arena, "--bits %u --direction %s", axes->bits,
                            direction_names[axes->direction]);
    }
    const char *options = "";
    LIST_EACH (sequence, &request.sequences) {
        options = text_join(arena, options, " ",
                            arena_printf(arena, "--sequence '%s'",
                                         text_join(arena, (*sequence)->text, " @ ", address)));
    }
    return text_join(arena, options, " ", request.with_builtin ? "--rivals" : "");
}

/* Puts the first byte of a sequence that starts at `start` where the row's is. A run of shared or
 * dense addresses times every alignment unless it is told one. */
static const char *place_option(Arena *arena, const Cell *cell, uint32_t start, bool from_list)
{
    const Row *row = cell->rows[0];
    const bool by_alignment = cell_pattern(cell) < ADDRESSES_STRIDED;
    if (by_alignment && from_list) {
        return "";
    }
    if (by_alignment && row_has_plain_offset(row) &&
        row->axes.align <= natural_alignment(row_dense_stride(row))) {
        return arena_printf(arena, "%s %u", axis_table[AXIS_ALIGN].option, row->axes.align);
    }
    return arena_printf(arena, "%s %u", axis_table[AXIS_OFFSET].option,
                        row->axes.offset + row_start(row) - start);
}

/* The waves are always given, since their default varies. */
static const char *launch_options(Arena *arena, const Cell *cell, const Target *target)
{
    const Table *table = cell->table;
    const Machine usual = machine_default(target);
    const char *options =
        cell->axes->waves == 0
            ? ""
            : arena_printf(arena, " %s %u", axis_table[AXIS_WAVES].option, cell->axes->waves);
    if (table->wave_size == 64 && usual.wave_size != 64 && target->family->has_wave64) {
        options = arena_printf(arena, "%s --wave 64", options);
    }
    return table->mode == MODE_CU && usual.mode != MODE_CU
               ? arena_printf(arena, "%s --mode cu", options)
               : options;
}

/* Results keep a file's addresses but not its path, so the command writes them out again. The
 * pattern tile-h12ab34 goes to tile.h12ab34, which reads back under the same name. NULL if the row
 * has no such addresses. */
static const char *address_file(Arena *arena, const Row *row)
{
    const char *name = row->axes.pattern;
    const char *hash = strrchr(name, '-');
    if (hash == NULL || pattern_is_expression(name) || *row->addresses == '\0' ||
        row->addresses[strspn(row->addresses, TEXT_DIGITS " ")] != '\0') {
        return NULL;
    }
    return text_join(arena, text_slug(arena, arena_copy(arena, name, (size_t)(hash - name))), ".",
                     text_slug(arena, hash + 1));
}

const char *words_run_command(Arena *arena, const Cell *cell, RunRequest request, const char *list)
{
    const Row *row = cell->rows[0];
    Target target;
    if (!target_find(cell->table->target, &target) ||
        (!request.with_builtin && request.sequences.count < 2 && list == NULL)) {
        return "";
    }
    /* Only --sequence takes an expression. */
    const char *name = row->axes.pattern;
    const char *address =
        pattern_is_expression(name) ? arena_copy(arena, name, strcspn(name, " ")) : "";
    const bool from_list = list != NULL && *address == '\0';
    /* If the request names no sequence, one of the cell's own must carry the expression. */
    for (size_t index = 0; *address != '\0' && request.sequences.count == 0; index++) {
        if (row_is_one_access(cell->rows[index])) {
            LIST_PUSH(arena, &request.sequences, cell->rows[index]->sequence);
        }
    }
    const uint32_t start = request.sequences.count > 0 ? request.sequences.items[0]->start : 0;
    const char *file = address_file(arena, row);
    const char *options = from_list ? arena_printf(arena, "--sequences %s", shell_word(arena, list))
                                    : sequence_options(arena, cell->axes, request, address);
    options = text_join(arena, options, " ", place_option(arena, cell, start, from_list));
    options =
        text_join(arena, options, " ",
                  file != NULL ? arena_printf(arena, "%s %s", axis_table[AXIS_PATTERN].option, file)
                               : words_pattern_options(arena, cell->table, row));
    return arena_printf(arena, "%sdsbench run %s%s  # on a %s",
                        file != NULL ? arena_printf(arena, "echo %s > %s && ", row->addresses, file)
                                     : "",
                        options, launch_options(arena, cell, &target), cell->table->target);
}

const char *words_pair_command(Arena *arena, const Finding *finding)
{
    return words_run_command(arena, finding->judgement.cell,
                             request_pair(arena, finding_chosen(finding), finding_rival(finding)),
                             NULL);
}
