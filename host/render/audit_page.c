#include "render/audit_page.h"

#include "base/text.h"
#include "render/verdicts.h"
#include "render/words.h"

#define AUDIT_COLUMNS                                                                              \
    CELL_COLUMNS, "chosen", "rival", "ratio", "verdict", "selector", "probe", "chosen_seconds",    \
        "rival_seconds", DETAIL_COLUMNS, "llc_version", "note"

/* Probes that got the same answer in one cell share a line. */
typedef struct {
    const AuditFinding *finding;
    const PatchChange *change;
    const char *probes[SELECTOR_COUNT];
} Line;

typedef struct {
    Map by_answer;
    LIST(Line *) lines;
} Lines;

static const char *choice_label(const Choice *choice)
{
    return choice->sequence != NULL ? choice->sequence->label : "";
}

static void add_line(Arena *arena, Lines *lines, const AuditFinding *finding,
                     const PatchChange *change)
{
    const Judgement *judgement = change != NULL ? &change->against_baseline : &finding->judgement;
    void **slot = map_slot(arena, &lines->by_answer,
                           arena_printf(arena, "%p %u %s/%s", (const void *)judgement->cell,
                                        judgement->verdict, choice_label(finding->choice),
                                        change != NULL ? choice_label(change->baseline) : ""));
    if (*slot == NULL) {
        Line *line = NEW(arena, Line, 1);
        *line = (Line){finding, change, {"", ""}};
        LIST_PUSH(arena, &lines->lines, line);
        *slot = line;
    }
    const char **probes = &((Line *)*slot)->probes[finding->codegen.selector];
    *probes = text_join(arena, *probes, ", ", probe_kind(arena, finding->probe));
}

/* "sdag: vector, i32; gisel: vector". */
static const char *line_probes(Arena *arena, const Line *line)
{
    if (text_equal(line->probes[SELECTOR_SDAG], line->probes[SELECTOR_GISEL])) {
        return arena_printf(arena, "both: %s", line->probes[SELECTOR_SDAG]);
    }
    const char *words = "";
    for (Selector selector = 0; selector < SELECTOR_COUNT; selector++) {
        if (*line->probes[selector] != '\0') {
            words =
                text_join(arena, words, "; ",
                          text_join(arena, selector_names[selector], ": ", line->probes[selector]));
        }
    }
    return words;
}

static void add_csv_fields(Arena *arena, Grid *grid, const Llc *llc, const AuditFinding *finding)
{
    const Judgement *judgement = &finding->judgement;
    add_cell_fields(arena, grid, judgement->cell);
    GRID_ADD(arena, grid, choice_label(finding->choice), words_label(judgement->rival),
             words_fixed(arena, judgement->ratio, 4), verdict_name(judgement->verdict),
             selector_names[finding->codegen.selector], probe_kind(arena, finding->probe),
             exact_seconds(arena, judgement->chosen), exact_seconds(arena, judgement->rival));
    add_detail_fields(arena, grid, judgement->cell);
    GRID_ADD(arena, grid, llc->version, words_note(arena, judgement, finding->choice->sequence));
}

static const char *describe(Arena *arena, const Llc *llc)
{
    return arena_printf(arena, "LLVM %s (%s)", llc->version, llc->path);
}

static const char *describe_options(Arena *arena, const Llc *llc)
{
    return text_join(arena, llc->triple, " with ", llc->mattr);
}

static void write_counts(Page *page, const AuditFindings *findings)
{
    Arena *arena = page->arena;
    size_t counts[SELECTOR_COUNT][2][VERDICT_COUNT] = {0};
    LIST_EACH (finding, findings) {
        counts[finding->codegen.selector][finding->probe.scalar_bits != PROBE_VECTOR]
              [finding->judgement.verdict]++;
    }
    Strings lines = {0};
    for (size_t scalars = 0; scalars < 2; scalars++) {
        for (Selector selector = 0; selector < SELECTOR_COUNT; selector++) {
            LIST_PUSH(arena, &lines,
                      arena_printf(arena, "%s, %s: %s",
                                   selector == SELECTOR_SDAG ? "SelectionDAG (sdag)"
                                                             : "GlobalISel (gisel)",
                                   scalars != 0 ? "adjacent scalars" : "vector accesses",
                                   remarks_tally(arena, counts[selector][scalars], verdict_name)));
        }
    }
    page_list(page, &lines);
}

/* A line of the grid for people. `rival` is what the judgement weighed the choice against. */
static void add_line_fields(Arena *arena, Grid *grid, const Line *line, const Judgement *judgement,
                            const char *rival, double ratio)
{
    const Cell *cell = judgement->cell;
    add_cell_fields(arena, grid, cell);
    GRID_ADD(arena, grid, words_variant(arena, cell->table, cell->rows[0]),
             choice_label(line->finding->choice),
             words_time(arena, line->finding->judgement.chosen), rival,
             words_time(arena, judgement->rival), words_fixed(arena, ratio, 2),
             line_probes(arena, line), words_origin(arena, cell->table));
}

void render_audit(Page *page, const Llc *llc, const AuditFindings *findings, bool brief)
{
    Arena *arena = page->arena;
    if (page->format == FORMAT_CSV) {
        Grid grid = GRID(arena, AUDIT_COLUMNS);
        LIST_EACH (finding, findings) {
            add_csv_fields(arena, &grid, llc, finding);
        }
        page_grid(page, &grid);
        return;
    }
    Remarks remarks = {0};
    Lines lines = {0};
    LIST_EACH (finding, findings) {
        remarks_add(arena, &remarks, &finding->judgement, finding->choice->sequence);
        add_line(arena, &lines, finding, NULL);
    }
    Grid grid = GRID(arena, "Verdict", "Target", "Direction", "Bits", "Align", "Case", "Emitted",
                     "Time", "Rival", "Time", "Ratio", "Probes", "Table");
    LIST_EACH (line, &lines.lines) {
        const Judgement *judgement = &(*line)->finding->judgement;
        if (verdict_is_finding(judgement->verdict)) {
            LIST_PUSH(arena, &remarks.sentences,
                      arena_printf(arena, "%s (%s): %s.", words_cell(arena, judgement->cell),
                                   line_probes(arena, *line), words_evidence(arena, judgement)));
        }
        GRID_ADD(arena, &grid, verdict_name(judgement->verdict));
        add_line_fields(arena, &grid, *line, judgement, words_label(judgement->rival),
                        judgement->ratio);
    }
    page_paragraph(page, arena_printf(arena, "What %s selects for %s:", describe(arena, llc),
                                      describe_options(arena, llc)));
    write_counts(page, findings);
    page_paragraph(page, remarks.sentences.count > 0 ? "Where its choice loses:" : "");
    remarks_write_sentences(page, &remarks);
    if (!brief) {
        page_grid(page, &grid);
        remarks_write_gaps(page, &remarks);
    }
}

static double gain_of(const PatchChange *change)
{
    return change->against_baseline.ratio != 0 ? 1 / change->against_baseline.ratio : 0;
}

static void write_patch_csv(Page *page, const Llc *baseline, const Llc *llc,
                            const PatchChanges *changes)
{
    Arena *arena = page->arena;
    Grid grid = GRID(arena, AUDIT_COLUMNS, "baseline", "baseline_seconds", "baseline_version",
                     "gain", "change");
    LIST_EACH (change, changes) {
        add_csv_fields(arena, &grid, llc, &change->finding);
        GRID_ADD(arena, &grid, choice_label(change->baseline),
                 exact_seconds(arena, change->against_baseline.rival), baseline->version,
                 words_fixed(arena, gain_of(change), 4),
                 patch_change_name(change->against_baseline.verdict));
    }
    page_grid(page, &grid);
}

void render_patch(Page *page, const Llc *baseline, const Llc *llc, const PatchChanges *changes)
{
    if (page->format == FORMAT_CSV) {
        write_patch_csv(page, baseline, llc, changes);
        return;
    }
    Arena *arena = page->arena;
    Remarks remarks = {0};
    Lines lines = {0};
    LIST_EACH (change, changes) {
        const Judgement *judgement = &change->against_baseline;
        const Choice *untimed =
            row_has_time(judgement->chosen) ? change->baseline : change->finding.choice;
        remarks_add(arena, &remarks, judgement, untimed->sequence);
        add_line(arena, &lines, &change->finding, change);
    }
    Grid grid = GRID(arena, "Change", "Target", "Direction", "Bits", "Align", "Case", "Now", "Time",
                     "Before", "Time", "Gain", "Probes", "Table");
    LIST_EACH (line, &lines.lines) {
        const PatchChange *change = (*line)->change;
        GRID_ADD(arena, &grid, patch_change_name(change->against_baseline.verdict));
        add_line_fields(arena, &grid, *line, &change->against_baseline,
                        choice_label(change->baseline), gain_of(change));
    }
    page_paragraph(page,
                   arena_printf(arena, "From %s to %s, for %s: %s.", describe(arena, baseline),
                                describe(arena, llc), describe_options(arena, llc),
                                changes->count == 0
                                    ? "no choice changed"
                                    : remarks_tally(arena, remarks.counts, patch_change_name)));
    page_grid(page, &grid);
    page_paragraph(page, changes->count > 0
                             ? "Gain is the time before over the time now. " THROUGHPUT_CAVEAT
                             : "");
    remarks_write_sentences(page, &remarks);
    remarks_write_gaps(page, &remarks);
}
