#include "render/audit_page.h"

#include "base/text.h"
#include "render/remarks.h"
#include "words/llc_words.h"
#include "words/verdicts.h"
#include "words/words.h"

#define AUDIT_COLUMNS                                                                              \
    CELL_COLUMNS, "chosen", "rival", "ratio", "verdict", "selector", "probe", "chosen_seconds",    \
        "rival_seconds", DETAIL_COLUMNS, "llc_version", "note"

/* Probes that got the same answer in one cell share a line. */
typedef struct {
    const Judgement *judgement;
    const Scope *scope;
    const char *emitted;
    const char *rival;
    ProbeGroup probes;
} Line;

typedef struct {
    Map by_answer;
    LIST(Line *) lines;
} Lines;

static void add_line(Arena *arena, Lines *lines, Line line, const Answer *answer)
{
    void **slot = map_slot(arena, &lines->by_answer,
                           arena_printf(arena, "%p %u %s/%s", (const void *)line.judgement->cell,
                                        line.judgement->verdict, line.emitted, line.rival));
    if (*slot == NULL) {
        Line *first = NEW(arena, Line, 1);
        *first = line;
        LIST_PUSH(arena, &lines->lines, first);
        *slot = first;
    }
    probe_group_add(arena, &((Line *)*slot)->probes, answer);
}

/* Lists the line among the findings too, if it is one. */
static void add_line_fields(Arena *arena, Grid *grid, Remarks *remarks, const Line *line,
                            const char *(*name)(Verdict), double ratio)
{
    const Judgement *judgement = line->judgement;
    const Cell *cell = judgement->cell;
    const char *probes = words_probe_group(arena, &line->probes);
    if (verdict_is_finding(judgement->verdict)) {
        remarks_add_finding(arena, remarks,
                            arena_printf(arena, "%s (%s): %s.", words_judged_cell(arena, cell),
                                         probes, words_evidence(arena, judgement)),
                            "", judgement, line->scope);
    }
    GRID_ADD(arena, grid, name(judgement->verdict));
    add_cell_fields(arena, grid, cell);
    GRID_ADD(arena, grid, words_pattern(arena, cell), words_other_axes(arena, cell), line->emitted,
             words_time(arena, judgement->chosen), line->rival, words_time(arena, judgement->rival),
             value_known_fixed(ratio, 2), words_other_pattern(arena, judgement, line->scope, name),
             probes, words_origin(arena, cell->table));
}

static const char *note_of(Arena *arena, const AuditVerdict *verdict)
{
    return words_note(arena, &verdict->judgement, verdict->answer->choice->sequence);
}

static void add_data_fields(Arena *arena, Grid *grid, const Llc *llc, const AuditVerdict *verdict,
                            const char *note)
{
    const Judgement *judgement = &verdict->judgement;
    const Answer *answer = verdict->answer;
    add_cell_fields(arena, grid, judgement->cell);
    GRID_ADD(arena, grid, words_choice(answer->choice), words_label(judgement->rival),
             value_known_fixed(judgement->ratio, 4), verdict_name(judgement->verdict),
             selector_names[answer->codegen.selector], probe_kind(arena, answer->probe),
             value_seconds(judgement->chosen), value_seconds(judgement->rival));
    add_detail_fields(arena, grid, judgement->cell);
    GRID_ADD(arena, grid, llc->version, note);
}

static void write_counts(Page *page, const AuditVerdicts *verdicts)
{
    enum { VECTORS, SCALARS, PAIRS, KINDS };
    static const char *const kinds[KINDS] = {"vector accesses", "adjacent scalars",
                                             "two separate scalars"};
    Arena *arena = page->arena;
    size_t counts[KINDS][SELECTOR_COUNT][VERDICT_COUNT] = {0};
    bool asked[KINDS] = {0};
    LIST_EACH (verdict, verdicts) {
        const Probe *probe = &verdict->answer->probe;
        const size_t scalars = probe->distance != 0 ? PAIRS : SCALARS;
        const size_t kind = probe->scalar_bits == PROBE_VECTOR ? VECTORS : scalars;
        counts[kind][verdict->answer->codegen.selector][verdict->judgement.verdict]++;
        asked[kind] = true;
    }
    Strings lines = {0};
    for (size_t kind = 0; kind < KINDS; kind++) {
        for (Selector selector = 0; asked[kind] && selector < SELECTOR_COUNT; selector++) {
            LIST_PUSH(arena, &lines,
                      arena_printf(arena, "%s (%s), %s: %s", selector_full_names[selector],
                                   selector_names[selector], kinds[kind],
                                   words_tally(arena, counts[kind][selector], verdict_name)));
        }
    }
    page_list(page, &lines);
}

static void write_audit_data(Page *page, const Llc *llc, const AuditVerdicts *verdicts)
{
    Arena *arena = page->arena;
    Grid grid = GRID(arena, AUDIT_COLUMNS, SCOPE_COLUMNS);
    LIST_EACH (verdict, verdicts) {
        add_data_fields(arena, &grid, llc, verdict, note_of(arena, verdict));
        add_scope_fields(arena, &grid, &verdict->judgement, &verdict->scope);
    }
    page_grid(page, &grid);
}

void render_audit(Page *page, const Llc *llc, const AuditVerdicts *verdicts, bool brief)
{
    if (page_is_data(page)) {
        write_audit_data(page, llc, verdicts);
        return;
    }
    Arena *arena = page->arena;
    Remarks remarks = {0};
    Lines lines = {0};
    LIST_EACH (verdict, verdicts) {
        const Choice *choice = verdict->answer->choice;
        remarks_add(arena, &remarks, &verdict->judgement, choice->sequence);
        add_line(arena, &lines,
                 (Line){&verdict->judgement, &verdict->scope, words_choice(choice),
                        .rival = words_label(verdict->judgement.rival)},
                 verdict->answer);
    }
    Grid grid =
        GRID(arena, "Verdict", "Target", "AccessClass", "Bits", "Align", "Pattern", "Case",
             "Emitted", "Time", "Rival", "Time", "Ratio", "Other pattern", "Probes", "Table");
    LIST_EACH (line, &lines.lines) {
        add_line_fields(arena, &grid, &remarks, *line, verdict_name, (*line)->judgement->ratio);
    }
    page_paragraph(page, arena_printf(arena, "What %s selects for %s:%s", words_llc(arena, llc),
                                      words_llc_options(arena, llc),
                                      verdicts->count == 0 ? " nothing to judge." : ""));
    write_counts(page, verdicts);
    remarks_write_findings(page, &remarks, "Where its choice loses:");
    if (!brief) {
        page_grid(page, &grid);
        remarks_write_gaps(page, &remarks);
    }
}

static double gain_of(const Judgement *against_baseline)
{
    return against_baseline->ratio != 0 ? 1 / against_baseline->ratio : 0;
}

static const Sequence *untimed_side(const PatchChange *change)
{
    return row_is_comparable(change->against_baseline.chosen)
               ? change->baseline->sequence
               : change->patched.answer->choice->sequence;
}

static void write_patch_data(Page *page, const Llc *baseline, const Llc *llc,
                             const PatchChanges *changes)
{
    Arena *arena = page->arena;
    Grid grid = GRID(arena, AUDIT_COLUMNS, "baseline", "baseline_seconds", "baseline_version",
                     "gain", "change", SCOPE_COLUMNS);
    LIST_EACH (change, changes) {
        const Judgement *judgement = &change->against_baseline;
        add_data_fields(arena, &grid, llc, &change->patched,
                        judgement->verdict == VERDICT_UNMEASURED
                            ? words_note(arena, judgement, untimed_side(change))
                            : note_of(arena, &change->patched));
        GRID_ADD(arena, &grid, words_choice(change->baseline), value_seconds(judgement->rival),
                 baseline->version, value_known_fixed(gain_of(judgement), 4),
                 patch_change_name(judgement->verdict));
        add_scope_fields(arena, &grid, judgement, &change->scope);
    }
    page_grid(page, &grid);
}

void render_patch(Page *page, const Llc *baseline, const Llc *llc, const PatchChanges *changes)
{
    if (page_is_data(page)) {
        write_patch_data(page, baseline, llc, changes);
        return;
    }
    Arena *arena = page->arena;
    Remarks remarks = {0};
    Lines lines = {0};
    LIST_EACH (change, changes) {
        const Judgement *judgement = &change->against_baseline;
        const Answer *answer = change->patched.answer;
        remarks_add(arena, &remarks, judgement, untimed_side(change));
        add_line(arena, &lines,
                 (Line){judgement, &change->scope, words_choice(answer->choice),
                        .rival = words_choice(change->baseline)},
                 answer);
    }
    Grid grid = GRID(arena, "Change", "Target", "AccessClass", "Bits", "Align", "Pattern", "Case",
                     "Now", "Time", "Before", "Time", "Gain", "Other pattern", "Probes", "Table");
    LIST_EACH (line, &lines.lines) {
        add_line_fields(arena, &grid, &remarks, *line, patch_change_name,
                        gain_of((*line)->judgement));
    }
    page_paragraph(page,
                   arena_printf(arena, "From %s to %s, for %s: %s.", words_llc(arena, baseline),
                                words_llc(arena, llc), words_llc_options(arena, llc),
                                changes->count == 0
                                    ? "no choice changed"
                                    : words_tally(arena, remarks.counts, patch_change_name)));
    page_grid(page, &grid);
    page_paragraph(page, changes->count > 0 ? "Gain is the time before over the time now." : "");
    remarks_write_findings(page, &remarks, "Where the patch loses:");
    remarks_write_gaps(page, &remarks);
}
