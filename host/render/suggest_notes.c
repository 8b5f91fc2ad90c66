#include "render/suggest_notes.h"

#include "base/text.h"
#include "words/verdicts.h"
#include "words/words.h"

static const char *preference(const Suggestion *suggestion, AccessClass direction)
{
    const uint32_t whole = suggestion->wants_whole[direction];
    const uint32_t split = suggestion->wants_split[direction];
    if (whole != 0 && split != 0) {
        return (whole & split) == 0 ? "change sides with the pattern" : "disagree among themselves";
    }
    if (whole != 0) {
        return "want it whole";
    }
    return split != 0 ? "want it split" : "do not mind";
}

static void add_entry(Arena *arena, const char *target, const Suggestion *suggestion,
                      Strings *notes)
{
    const char *entry = arena_printf(arena, "%s, %u bits aligned by %u", target, suggestion->bits,
                                     suggestion->align);
    if (suggestion->new_rank != suggestion->old_rank) {
        LIST_PUSH(arena, notes,
                  arena_printf(arena, "%s: rank %u becomes %u", entry, suggestion->old_rank,
                               suggestion->new_rank));
    }
    if (suggestion->wrong_either_way) {
        LIST_PUSH(arena, notes,
                  arena_printf(arena,
                               "%s: no rank serves, since the access moves wrong data whether "
                               "whole or split",
                               entry));
    } else if (suggestion->conflicts) {
        LIST_PUSH(arena, notes,
                  arena_printf(arena, "%s: no one rank serves, since reads %s and writes %s", entry,
                               preference(suggestion, ACCESS_READ),
                               preference(suggestion, ACCESS_WRITE)));
    }
}

/* The accesses in the source that end up as the verdict's split side. */
static const char *source_accesses(Arena *arena, const RankVerdict *verdict)
{
    if (verdict->whole && verdict->piece_bits != 0 &&
        verdict->piece_bits < NARROWEST_LOWERED_BITS) {
        return arena_printf(arena,
                            "only adjacent %u-bit scalars, and not vectors or dword data, since "
                            "LLVM never splits a dword",
                            verdict->piece_bits);
    }
    return verdict->decision == DECISION_VECTORISER
               ? arena_printf(arena, "only adjacent %u-bit scalars", verdict->piece_bits)
               : "vectors and adjacent scalars";
}

static const char *summary(Arena *arena, const RankEffect *effect)
{
    if (effect->changed_cells == 0) {
        return arena_printf(arena,
                            "on %s the cost is unknown: its rows time no choice that changes",
                            effect->target);
    }
    return arena_printf(arena, "on %s this table adds %zu contradiction%s and ends %zu",
                        effect->target, effect->added.count, text_plural(effect->added.count),
                        effect->mended.count);
}

static void add_effect(Arena *arena, const RankEffect *effect, Strings *notes)
{
    LIST_PUSH(arena, notes, summary(arena, effect));
    LIST_EACH (verdict, &effect->mended) {
        LIST_PUSH(arena, notes,
                  arena_printf(arena, "  helps %s: %s. Today %s",
                               words_judged_cell(arena, verdict->judgement.cell),
                               source_accesses(arena, verdict),
                               words_evidence(arena, &verdict->judgement)));
    }
    LIST_EACH (verdict, &effect->added) {
        const Cell *cell = verdict->judgement.cell;
        LIST_PUSH(arena, notes,
                  arena_printf(arena, "  costs %s: %s (%s)", words_judged_cell(arena, cell),
                               words_evidence(arena, &verdict->judgement),
                               words_source(arena, cell->table)));
    }
}

Strings suggest_notes(Arena *arena, const char *target, const Suggestions *suggestions,
                      const RankEffects *effects)
{
    Strings notes = {0};
    bool changes = false;
    LIST_EACH (suggestion, suggestions) {
        add_entry(arena, target, suggestion, &notes);
        changes |= suggestion->new_rank != suggestion->old_rank;
    }
    if (!changes) {
        LIST_PUSH(arena, &notes, "no rank changes");
        return notes;
    }
    LIST_EACH (effect, effects) {
        add_effect(arena, effect, &notes);
    }
    LIST_PUSH(arena, &notes,
              "LLVM has one rank table for all targets; the cost on those with no rows is unknown");
    return notes;
}
