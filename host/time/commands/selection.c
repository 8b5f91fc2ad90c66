/* Choosing cases takes two steps. selection_read checks the options and reads the files that they
 * name, with no device. Once the machine is known, selection_plan turns address expressions into
 * patterns, makes the plan, refuses what that machine cannot run, and notes what was left out. */
#include "time/commands/job.h"

#include "base/input.h"
#include "base/limits.h"
#include "base/text.h"
#include "launch.h"
#include "time/plan/sequence_reader.h"

enum { MOST_BITS = LAUNCH_MAX_REGISTERS * 32 };

static bool read_sequences(const Arguments *arguments, Selection *selection, Error *error)
{
    Arena *arena = arguments->arena;
    SequenceReader reader = {arena, selection, .sweep = NEW(arena, Sweep, 1)};
    if (!sweep_parse(arena, &arguments->values[OPTION_VARY], &(Strings){0}, reader.sweep, error)) {
        return false;
    }
    LIST_EACH (text, &arguments->values[OPTION_SEQUENCE]) {
        if (!sequence_reader_add(&reader, *text, error)) {
            return false;
        }
    }
    LIST_EACH (path, &arguments->values[OPTION_SEQUENCES]) {
        Bytes text;
        if (!input_read_text(arena, *path, &text, error) ||
            !(sequence_reader_add_lines(&reader, text.data, error) ||
              FAIL_WITHIN(error, "%s", input_name(*path)))) {
            return false;
        }
    }
    LIST_EACH (sequence, &selection->sequences) {
        if ((*sequence)->overlaps && (*sequence)->direction <= ACCESS_READ) {
            note("'%s' touches some bytes twice; is an offset missing?", (*sequence)->text);
        }
    }
    if (selection->addressed.count == 0 && arguments_has(arguments, OPTION_VARY)) {
        return FAIL(
            error, EXIT_BAD_INPUT,
            "--vary needs an address to vary, such as --sequence 'ds_read_b32 @ lane*(128+pad)'");
    }
    access_note_unused(reader.sweep, reader.used);
    return true;
}

static bool expand_accesses(Arena *arena, const Selection *selection, Error *error)
{
    uint32_t most_lanes = 0;
    LIST_EACH (lanes, &selection->lanes) {
        if (*lanes > selection->machine->wave_size) {
            return FAIL(error, EXIT_BAD_INPUT, "--lanes: a wave has %u lanes here, not %u",
                        selection->machine->wave_size, *lanes);
        }
        most_lanes = MAX(most_lanes, *lanes);
    }
    LIST_EACH (item, &selection->addressed) {
        const Pattern *listed = item->access.sweep == NULL ? item->patterns.items[0] : NULL;
        if (listed != NULL && most_lanes != 0 &&
            lanes_count(listed->active) < listed->addresses.count) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "%s and --lanes both choose the lanes; leave one out", listed->name);
        }
        if (listed == NULL && !access_patterns(arena, &item->access, selection->machine, most_lanes,
                                               &item->patterns, error)) {
            return false;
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
        if (!(*sequence)->uses_addresses && selection_gives_addresses(selection)) {
            note("%s takes no address from its lanes, so it is timed only once",
                 (*sequence)->label);
        }
        if (!used) {
            note("the filters leave no case for %s, whose natural alignment is %u",
                 (*sequence)->label, natural_alignment((*sequence)->dense_stride));
        }
    }
}

static bool read_classes(const Arguments *arguments, Numbers *classes, Error *error)
{
    static const OptionId others[] = {OPTION_SEQUENCE,  OPTION_SEQUENCES, OPTION_RIVALS,
                                      OPTION_BITS,      OPTION_DIRECTION, OPTION_ALIGN,
                                      OPTION_OFFSET,    OPTION_PATTERN,   OPTION_STRIDE,
                                      OPTION_ADDRESSES, OPTION_LATENCY};
    ARRAY_EACH (other, others) {
        if (!arguments_exclude(arguments, OPTION_INSTRUCTIONS, *other, error)) {
            return false;
        }
    }
    Numbers named = {0};
    if (!arguments_list(arguments, OPTION_INSTRUCTIONS, 0, EVERY_CLASS, &named, error)) {
        return false;
    }
    static const AccessClass order[] = {ACCESS_READ, ACCESS_WRITE, ACCESS_ATOMIC, ACCESS_CROSSLANE};
    ARRAY_EACH (class, order) {
        if (numbers_hold(&named, *class) || numbers_hold(&named, EVERY_CLASS)) {
            LIST_PUSH(arguments->arena, classes, *class);
        }
    }
    return true;
}

bool selection_read(const Arguments *arguments, Selection *selection, Error *error)
{
    *selection = (Selection){.with_rivals = arguments_has(arguments, OPTION_RIVALS),
                             .latency = arguments_has(arguments, OPTION_LATENCY)};
    if (!arguments_exclude(arguments, OPTION_ALIGN, OPTION_OFFSET, error) ||
        !arguments_exclude(arguments, OPTION_LATENCY, OPTION_WAVES, error) ||
        !read_classes(arguments, &selection->classes, error) ||
        !arguments_choice(arguments, OPTION_PATTERN, &selection->pattern_choice, error) ||
        !arguments_list(arguments, OPTION_BITS, 8, MOST_BITS, &selection->bits, error) ||
        !arguments_list(arguments, OPTION_DIRECTION, 0, ACCESS_MIXED, &selection->directions,
                        error) ||
        !arguments_list(arguments, OPTION_ALIGN, 1, LARGEST_NATURAL_ALIGNMENT, &selection->aligns,
                        error) ||
        !arguments_list(arguments, OPTION_OFFSET, 0, LIMIT_ADDRESS, &selection->offsets, error) ||
        !arguments_list(arguments, OPTION_STRIDE, 0, LIMIT_ADDRESS, &selection->strides, error) ||
        !arguments_list(arguments, OPTION_LANE_COUNTS, 1, MAX_WAVE_SIZE, &selection->lanes,
                        error) ||
        !arguments_list(arguments, OPTION_WAVES, 1, LIMIT_WAVES, &selection->waves, error) ||
        !read_sequences(arguments, selection, error) ||
        !read_patterns(arguments, selection, error)) {
        return false;
    }
    LIST_EACH (align, &selection->aligns) {
        if (power_of_two_at_least(*align) != *align) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "--align: %u is not 1, 2, 4, 8 or 16; for any byte offset, use --offset",
                        *align);
        }
    }
    return true;
}

static bool check_on_machine(Arena *arena, const Selection *selection, const Plan *plan,
                             Error *error)
{
    const Machine *machine = selection->machine;
    LIST_EACH (item, &plan->cases) {
        if (!sequence_check_target(arena, item->sequence, &machine->target, error)) {
            return false;
        }
        if (item->axes.lanes != 0 && item->sequence->needs_all_lanes) {
            return FAIL(error, EXIT_BAD_INPUT, "--lanes: %s works only with every lane on",
                        item->sequence->label);
        }
    }
    return true;
}

bool selection_plan(const Arguments *arguments, Selection *selection, const Machine *machine,
                    Plan *plan, Error *error)
{
    Arena *arena = arguments->arena;
    selection->machine = machine;
    if (machine == NULL) {
        return selection->classes.count + selection->addressed.count > 0 ||
               plan_make(arena, selection, plan, error);
    }
    if (!expand_accesses(arena, selection, error) || !plan_make(arena, selection, plan, error) ||
        !check_on_machine(arena, selection, plan, error)) {
        return false;
    }
    note_unused_sequences(selection, plan);
    if (plan->misaligned > 0) {
        note("%zu misaligned case%s left out: %s", plan->misaligned, text_plural(plan->misaligned),
             plan->misaligned_atomic ? "such an atomic can hang a GPU"
                                     : "only plain reads and writes are timed misaligned");
    }
    return true;
}
