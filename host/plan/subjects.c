#include "plan/subjects.h"

#include "isa/catalog.h"

bool filter_allows(const Numbers *filter, uint32_t value)
{
    LIST_EACH (allowed, filter) {
        if (*allowed == value) {
            return true;
        }
    }
    return filter->count == 0;
}

typedef struct {
    Arena *arena;
    const Selection *selection;
    Catalog catalog;
    Subjects subjects;
} Chooser;

static void add_with_rivals(Chooser *chooser, const Sequence *sequence, Patterns patterns,
                            bool with_rivals)
{
    Arena *arena = chooser->arena;
    if (!filter_allows(&chooser->selection->bits, sequence->bytes * 8) ||
        !filter_allows(&chooser->selection->directions, sequence->direction)) {
        return;
    }
    Sequences group = {0};
    LIST_PUSH(arena, &group, sequence);
    if (with_rivals && catalog_add_rivals(arena, &chooser->catalog, sequence, &group) == 0) {
        note("--rivals: %s has no built-in rival; rivals are plain reads or writes of the same "
             "width, which 'dsbench list' shows",
             sequence->label);
    }
    /* A sequence with gaps has a shorter stride of its own, at which its rivals would overlap. */
    uint32_t stride = 0;
    LIST_EACH (member, &group) {
        stride = (*member)->dense_stride > stride ? (*member)->dense_stride : stride;
    }
    LIST_EACH (member, &group) {
        LIST_PUSH(arena, &chooser->subjects,
                  (Subject){*member, stride, sequence->start - (*member)->start, patterns});
    }
}

Subjects subjects_choose(Arena *arena, const Selection *selection)
{
    Chooser chooser = {arena, selection, .catalog = catalog_builtin(arena)};
    LIST_EACH (sequence, &selection->sequences) {
        add_with_rivals(&chooser, *sequence, (Patterns){0}, selection->with_rivals);
    }
    LIST_EACH (item, &selection->addressed) {
        add_with_rivals(&chooser, item->access.sequence, item->patterns, selection->with_rivals);
    }
    if (selection->sequences.count + selection->addressed.count == 0) {
        const Sequences pool =
            selection->bits.count > 0 ? chooser.catalog.all : chooser.catalog.defaults;
        LIST_EACH (sequence, &pool) {
            add_with_rivals(&chooser, *sequence, (Patterns){0}, false);
        }
    }
    return chooser.subjects;
}
