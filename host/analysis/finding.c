/* How far a verdict reaches, and which verdicts are left to report. Every cell is indexed by its
 * access alone, so that a choice can be judged again in the other address pattern and on other
 * chips. Each such verdict still rests on two rows of one table. */
#include "analysis/finding.h"

#include "base/text.h"

typedef LIST(const Cell *) CellList;

static const char *access_key(Arena *arena, const Cell *cell)
{
    return axes_key(arena, cell->axes, AXIS_BIT(AXIS_STRIDE) | AXIS_BIT(AXIS_WAVES));
}

static bool same_setup(const Cell *left, const Cell *right)
{
    const Table *one = left->table;
    const Table *other = right->table;
    return text_equal(one->target, other->target) && one->source == other->source &&
           text_equal(one->device, other->device) && one->wave_size == other->wave_size &&
           one->mode == other->mode && left->axes->waves == right->axes->waves;
}

/* Of runs that repeat one another only the fullest cell is kept, so that look-ups stay short. */
static void index_cell(Arena *arena, Map *alike, const Cell *cell)
{
    Arena scratch = {0};
    CellList *cells = MAP_ITEM(arena, alike, access_key(&scratch, cell), CellList);
    arena_free(&scratch);
    if (cell_pattern(cell) >= ADDRESSES_STRIDED) {
        return;
    }
    LIST_EACH (held, cells) {
        if ((*held)->axes->stride == cell->axes->stride && same_setup(*held, cell)) {
            *held = cell->count > (*held)->count ? cell : *held;
            return;
        }
    }
    LIST_PUSH(arena, cells, cell);
}

Timings timings_make(Arena *arena, Results judged, Results background, double tolerance)
{
    Timings timings = {judged, background, tolerance, .layouts = array_layouts(arena),
                       .catalog = catalog_builtin(arena)};
    const Results *const parts[] = {&judged, &background};
    for (size_t part = 0; part < COUNT_OF(parts); part++) {
        LIST_EACH (table, parts[part]) {
            LIST_EACH (cell, &(*table)->cells) {
                index_cell(arena, &timings.alike, cell);
            }
        }
    }
    return timings;
}

static int axes_against_cell(const void *axes, const void *cell)
{
    return axes_compare(axes, ((const Cell *)cell)->axes);
}

/* From the same run if it has one, otherwise from another run on the same device. */
static const Cell *in_other_pattern(const CellList *alike, const Cell *cell)
{
    const PatternKind own = cell_pattern(cell);
    if (own != ADDRESSES_SHARED && own != ADDRESSES_DENSE) {
        return NULL;
    }
    LIST_EACH (other, alike) {
        if (cell_pattern(*other) ==
                (own == ADDRESSES_SHARED ? ADDRESSES_DENSE : ADDRESSES_SHARED) &&
            same_setup(*other, cell)) {
            const Cell *in_run = bsearch((*other)->axes, cell->table->cells.items,
                                         cell->table->cells.count, sizeof(Cell), axes_against_cell);
            return in_run != NULL ? in_run : *other;
        }
    }
    return NULL;
}

/* The same two sequences, in another cell. */
static Judgement same_pair_in(const Cell *cell, const Judgement *judgement, double tolerance)
{
    const Row *rival = judgement->rival;
    return judge(cell, cell_find_footprint(cell, judgement->chosen->sequence),
                 rival != NULL ? cell_find_footprint(cell, rival->sequence) : NULL, tolerance);
}

static Judgement find_reversal(const Judgement *one, const Judgement *other, double tolerance)
{
    const Judgement *loss = one->verdict == VERDICT_CONTRADICTED ? one : other;
    const Judgement *tie = loss == one ? other : one;
    if (loss->verdict != VERDICT_CONTRADICTED || tie->verdict != VERDICT_TIE) {
        return (Judgement){0};
    }
    const Judgement reversal = same_pair_in(tie->cell, loss, tolerance);
    return reversal.verdict == VERDICT_CONFIRMED ? reversal : (Judgement){0};
}

static Holds holds_of(const Finding *finding)
{
    const Verdict own = finding->judgement.verdict;
    const Verdict other = finding->other_pattern.verdict;
    if (!verdict_is_decided(own) || !verdict_is_decided(other)) {
        return HOLDS_UNKNOWN;
    }
    if (own == other || (verdict_is_loss(own) && verdict_is_loss(other))) {
        return HOLDS_IN_BOTH;
    }
    const bool ties = own == VERDICT_TIE || other == VERDICT_TIE;
    return ties && finding->reversal.cell == NULL ? HOLDS_IN_ONE : HOLDS_WINNER_CHANGES;
}

static ArrayCost in_array(const Timings *timings, const Cell *cell, const Row *row)
{
    return array_cost(&timings->layouts, cell->table->target, cell->table->wave_size,
                      row != NULL ? row->sequence : NULL, cell->axes->offset);
}

static void add_wins_elsewhere(Arena *arena, Finding *loss, const CellList *alike, double tolerance)
{
    const Cell *cell = loss->judgement.cell;
    Map won = {0};
    LIST_EACH (other, alike) {
        const char *target = (*other)->table->target;
        if (text_equal(target, cell->table->target) ||
            cell_inferred_axes(*other).stride != cell_inferred_axes(cell).stride) {
            continue;
        }
        const Judgement there = same_pair_in(*other, &loss->judgement, tolerance);
        if (there.verdict == VERDICT_CONFIRMED && map_add(arena, &won, target)) {
            LIST_PUSH(arena, &loss->wins_elsewhere, there);
        }
    }
}

/* Against the best rival of the same kind, whole or split, that is aligned wherever llc would use
 * it. */
static Judgement judge_without_luck(const Finding *loss, double tolerance)
{
    const Judgement *judgement = &loss->judgement;
    const Cell *cell = judgement->cell;
    const Row *rival = NULL;
    for (size_t index = 0; index < cell->count && loss->baseline == NULL; index++) {
        const Row *row = cell->rows[index];
        if (row != judgement->chosen && row_is_one_access(row) && row_competes(cell, row) &&
            (row->sequence->count > 1) == (judgement->rival->sequence->count > 1) &&
            widest_unaligned_piece(row->sequence, row->axes.align) == 0) {
            rival = better_row(rival, row);
        }
    }
    return judge(cell, judgement->chosen, rival, tolerance);
}

/* For a width with no built-in sequences: runs of the two widest scalars that divide it. */
static void add_scalar_runs(Arena *arena, const Axes *axes, Sequences *sequences)
{
    const uint32_t widest = alignment_of(axes->bits / 8, LARGEST_NATURAL_ALIGNMENT) * 8;
    for (uint32_t scalar = widest; scalar >= 8 && scalar >= widest / 2; scalar /= 2) {
        probe_add_sequences(arena, (Probe){axes->direction, axes->bits, axes->align, scalar, 0},
                            sequences);
    }
}

static bool has_builtin(const Catalog *catalog, uint32_t bits)
{
    LIST_EACH (sequence, &catalog->all) {
        if ((*sequence)->bytes * 8 == bits) {
            return true;
        }
    }
    return false;
}

static Contest contest_for(Arena *arena, const Catalog *catalog, const Finding *finding)
{
    const Axes *axes = finding->judgement.cell->axes;
    const Answer *answer = finding->answer;
    const bool is_pair = answer != NULL && answer->probe.distance != 0;
    Contest contest = {.with_builtin = !is_pair && has_builtin(catalog, axes->bits)};
    if (answer != NULL) {
        const Sequence *now = answer->choice->sequence;
        const Sequence *before = finding->baseline != NULL ? finding->baseline->sequence : now;
        const Sequence *untimed = row_is_comparable(finding->judgement.chosen) ? before : now;
        const Sequence *other = untimed == now ? before : now;
        sequences_add(arena, &contest.sequences, untimed);
        if (!contest.with_builtin || !sequences_hold(&catalog->all, other)) {
            sequences_add(arena, &contest.sequences, other);
        }
    }
    if (is_pair) {
        probe_add_sequences(arena, answer->probe, &contest.sequences);
    } else if (!contest.with_builtin) {
        add_scalar_runs(arena, axes, &contest.sequences);
    }
    return contest;
}

void findings_add(Arena *arena, Findings *findings, const Timings *timings, Finding finding,
                  Rejudge *rejudge)
{
    const Judgement *judgement = &finding.judgement;
    const Cell *cell = judgement->cell;
    const CellList *alike = map_find(&timings->alike, access_key(arena, cell));
    const Cell *twin = in_other_pattern(alike, cell);
    if (twin != NULL) {
        finding.other_pattern = rejudge(&finding, twin, timings->tolerance);
        finding.reversal = find_reversal(judgement, &finding.other_pattern, timings->tolerance);
        finding.holds = holds_of(&finding);
    }
    if (verdict_is_loss(judgement->verdict)) {
        finding.chosen_in_array = in_array(timings, cell, judgement->chosen);
        finding.rival_in_array = in_array(timings, cell, judgement->rival);
        add_wins_elsewhere(arena, &finding, alike, timings->tolerance);
        finding.without_luck = loss_rests_on_offset(&finding)
                                   ? judge_without_luck(&finding, timings->tolerance)
                                   : *judgement;
    }
    if (judgement->verdict == VERDICT_UNMEASURED || verdict_is_loss(judgement->verdict)) {
        finding.to_time = contest_for(arena, &timings->catalog, &finding);
    }
    LIST_PUSH(arena, findings, finding);
}

static bool is_conflict_free(const Cell *cell)
{
    const PatternKind kind = cell_pattern(cell);
    return kind == ADDRESSES_SHARED ||
           (kind == ADDRESSES_UNSTATED && table_is_inferred_conflict_free(cell->table));
}

bool loss_should_reverse(const Finding *loss)
{
    return loss->judgement.verdict == VERDICT_CONTRADICTED && loss->chosen_in_array.cycles != 0 &&
           loss->rival_in_array.cycles > loss->chosen_in_array.cycles &&
           is_conflict_free(loss->judgement.cell) && loss->holds == HOLDS_UNKNOWN;
}

bool loss_is_firm(const Finding *loss)
{
    const bool reverses = loss->judgement.verdict == VERDICT_CONTRADICTED &&
                          loss->holds == HOLDS_WINNER_CHANGES &&
                          is_conflict_free(loss->judgement.cell);
    return verdict_is_loss(loss->without_luck.verdict) && !reverses && !loss_should_reverse(loss);
}

bool loss_rests_on_offset(const Finding *loss)
{
    const Row *rival = loss->judgement.rival;
    return rival != NULL && !loss->rival_in_array.misaligned &&
           widest_unaligned_piece(rival->sequence, rival->axes.align) != 0;
}

static const char *choice_text(const Choice *choice)
{
    return choice != NULL && choice->sequence != NULL ? choice->sequence->text : "";
}

/* Equal for findings that ask the same. It leaves out the waves and the wave size, since a table
 * may not know them. It leaves out the offset too: a compiler goes by the alignment, and a sequence
 * that starts at an offset of its own needs less added than its rivals. */
static const char *question_key(Arena *arena, const Finding *finding)
{
    const Cell *cell = finding->judgement.cell;
    const Axes axes = cell_inferred_axes(cell);
    const char *place = axes_key(arena, &axes, AXIS_BIT(AXIS_WAVES) | AXIS_BIT(AXIS_OFFSET));
    const Answer *answer = finding->answer;
    if (answer == NULL) {
        /* Ranks are judged on each table by itself, so only its own cells can answer. */
        return arena_printf(arena, "%p %d %s", (const void *)cell->table,
                            finding->ranks.decision == DECISION_VECTORISER, place);
    }
    return arena_printf(arena, "%s %d %s/%s %s", answer->codegen.target, answer->codegen.cu_mode,
                        choice_text(answer->choice), choice_text(finding->baseline), place);
}

/* What the asking table does not state, any other may have. */
static bool has_same_launch(const CellList *cells, const Cell *asked)
{
    LIST_EACH (cell, cells) {
        if ((asked->axes->waves == 0 || asked->axes->waves == (*cell)->axes->waves) &&
            (asked->table->wave_size == 0 ||
             asked->table->wave_size == (*cell)->table->wave_size)) {
            return true;
        }
    }
    return false;
}

static int worst_first(const void *left_item, const void *right_item)
{
    const Finding *left = left_item;
    const Finding *right = right_item;
    const Judgement *one = &left->judgement;
    const Judgement *other = &right->judgement;
    const bool gains = left->baseline != NULL && one->verdict == VERDICT_CONFIRMED &&
                       other->verdict == VERDICT_CONFIRMED;
    if (gains && one->ratio != other->ratio) {
        return ORDER(one->ratio, other->ratio);
    }
    const int order = judgement_compare(one, other);
    if (order != 0) {
        return order;
    }
    return left->answer != NULL ? answer_compare(left->answer, right->answer)
                                : ORDER(left->ranks.decision, right->ranks.decision);
}

void findings_settle(Findings *findings)
{
    Arena scratch = {0};
    Map decided = {0}; /* for each question, the cells that decided it */
    LIST_EACH (finding, findings) {
        CellList *cells = MAP_ITEM(&scratch, &decided, question_key(&scratch, finding), CellList);
        if (verdict_is_decided(finding->judgement.verdict) &&
            !has_same_launch(cells, finding->judgement.cell)) {
            LIST_PUSH(&scratch, cells, finding->judgement.cell);
        }
    }
    size_t kept = 0;
    LIST_EACH (finding, findings) {
        if (finding->judgement.verdict != VERDICT_UNMEASURED ||
            !has_same_launch(map_find(&decided, question_key(&scratch, finding)),
                             finding->judgement.cell)) {
            findings->items[kept++] = *finding;
        }
    }
    findings->count = kept;
    arena_free(&scratch);
    LIST_SORT(findings, worst_first);
}

Tally findings_tally(const Findings *findings)
{
    Tally tally = {0};
    LIST_EACH (finding, findings) {
        tally.counts[finding->judgement.verdict]++;
    }
    return tally;
}
