#include "cli/selection.h"

#include "base/input.h"
#include "base/text.h"
#include "isa/catalog.h"
#include "launch.h"

enum { MOST_WAVES = 64, MOST_BITS = LAUNCH_MAX_REGISTERS * 32 };

static bool read_sequences(const Arguments *arguments, Sequences *sequences, Error *error)
{
    Arena *arena = arguments->arena;
    LIST_EACH (text, &arguments->values[OPTION_SEQUENCE]) {
        const Sequence *sequence = sequence_parse(arena, *text, error);
        if (sequence == NULL) {
            return FAIL_WITHIN(error, "--sequence '%.200s'", *text);
        }
        sequences_add(arena, sequences, sequence);
    }
    LIST_EACH (path, &arguments->values[OPTION_SEQUENCES]) {
        Bytes text;
        if (!input_read_text(arena, *path, &text, error) ||
            !(catalog_parse(arena, text.data, sequences, error) ||
              FAIL_WITHIN(error, "%s", input_name(*path)))) {
            return false;
        }
    }
    LIST_EACH (sequence, sequences) {
        if ((*sequence)->overlaps) {
            note("'%s' touches some bytes twice; is an offset missing?", (*sequence)->text);
        }
    }
    return true;
}

static bool read_patterns(const Arguments *arguments, Selection *selection, Error *error)
{
    Arena *arena = arguments->arena;
    LIST_EACH (path, &arguments->values[OPTION_ADDRESSES]) {
        Bytes text;
        Pattern *pattern = NEW(arena, Pattern, 1);
        if (!input_read_text(arena, *path, &text, error) ||
            !(pattern_parse(arena, input_stem(arena, *path), text.data, pattern, error) ||
              FAIL_WITHIN(error, "%s", input_name(*path)))) {
            return false;
        }
        LIST_EACH (earlier, &selection->patterns) {
            if (text_equal((*earlier)->name, pattern->name)) {
                return FAIL(error, EXIT_BAD_INPUT, "--addresses %s is given twice", *path);
            }
        }
        LIST_PUSH(arena, &selection->patterns, pattern);
    }
    return true;
}

static void note_unused_sequences(const Selection *selection, const Plan *plan)
{
    LIST_EACH (sequence, &selection->sequences) {
        bool used = false;
        LIST_EACH (item, &plan->cases) {
            used = used || text_equal(item->sequence->text, (*sequence)->text);
        }
        if (!used) {
            note("the filters leave no case for %s, whose natural alignment is %u",
                 (*sequence)->label, natural_alignment((*sequence)->dense_stride));
        }
    }
}

bool selection_plan(const Arguments *arguments, Plan *plan, Error *error)
{
    Selection selection = {.with_rivals = arguments_has(arguments, OPTION_RIVALS),
                           .latency = arguments_has(arguments, OPTION_LATENCY)};
    if (!arguments_exclude(arguments, OPTION_ALIGN, OPTION_OFFSET, error) ||
        !arguments_exclude(arguments, OPTION_LATENCY, OPTION_WAVES, error) ||
        !arguments_list(arguments, OPTION_BITS, 8, MOST_BITS, &selection.bits, error) ||
        !arguments_list(arguments, OPTION_DIRECTION, 0, 1, &selection.directions, error) ||
        !arguments_list(arguments, OPTION_ALIGN, 1, LARGEST_NATURAL_ALIGNMENT, &selection.aligns,
                        error) ||
        !arguments_list(arguments, OPTION_OFFSET, 0, LARGEST_ADDRESS, &selection.offsets, error) ||
        !arguments_list(arguments, OPTION_STRIDE, 0, LARGEST_ADDRESS, &selection.strides, error) ||
        !arguments_list(arguments, OPTION_WAVES, 1, MOST_WAVES, &selection.waves, error) ||
        !read_sequences(arguments, &selection.sequences, error) ||
        !read_patterns(arguments, &selection, error)) {
        return false;
    }
    LIST_EACH (align, &selection.aligns) {
        if (power_of_two_at_least(*align) != *align) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "--align: %u is not 1, 2, 4, 8 or 16; for any byte offset, use --offset",
                        *align);
        }
    }
    if (!plan_make(arguments->arena, &selection, plan, error)) {
        return false;
    }
    note_unused_sequences(&selection, plan);
    return true;
}
