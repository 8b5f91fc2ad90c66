/* How far a verdict reaches, and which verdicts are left to report. Every cell is indexed by its
 * access alone, so that a choice can be judged again in the other address pattern and on other
 * chips. Each such verdict still rests on two rows of one table. */
#include "analysis/finding.h"

#include "base/text.h"

#include <string.h>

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
    SCRATCH_ARENA(scratch);
    CellList *cells = MAP_ITEM(arena, alike, access_key(&scratch, cell), CellList);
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

static void add_tables(Arena *arena, Timings *timings, const Results *tables)
{
    LIST_EACH (table, tables) {
        LIST_PUSH(arena, &timings->all, *table);
        LIST_EACH (cell, &(*table)->cells) {
            index_cell(arena, &timings->alike, cell);
        }
    }
}

Timings timings_make(Arena *arena, Results judged, Results background, double tolerance)
{
    Timings timings = {judged, .tolerance = tolerance, .layouts = array_layouts(arena),
                       .catalog = catalog_builtin(arena)};
    add_tables(arena, &timings, &judged);
    add_tables(arena, &timings, &background);
    return timings;
}

static int axes_against_cell(const void *axes, const void *cell)
{
    return axes_compare(axes, ((const Cell *)cell)->axes);
}

/* The cell's twin, dense for shared and the reverse. From the same run if it has one, otherwise
 * from another run on the same device. */
static const Cell *in_other_pattern(const CellList *alike, const Cell *cell)
{
    const PatternKind own = cell_pattern(cell);
    if (own != ADDRESSES_SHARED && own != ADDRESSES_DENSE) {
        return NULL;
    }
    const PatternKind wanted = own == ADDRESSES_SHARED ? ADDRESSES_DENSE : ADDRESSES_SHARED;
    LIST_EACH (other, alike) {
        if (cell_pattern(*other) == wanted && same_setup(*other, cell)) {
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

static Holds holds_of(const Judgement *own, const Judgement *other, double tolerance)
{
    if (!verdict_is_decided(own->verdict) || !verdict_is_decided(other->verdict)) {
        return HOLDS_UNKNOWN;
    }
    if (own->verdict == other->verdict ||
        (verdict_is_loss(own->verdict) && verdict_is_loss(other->verdict))) {
        return HOLDS_IN_BOTH;
    }
    if (own->verdict != VERDICT_TIE && other->verdict != VERDICT_TIE) {
        return HOLDS_WINNER_CHANGES;
    }
    /* A tie with the best rival may hide a win over the one that the choice lost to. */
    const Judgement *tie = own->verdict == VERDICT_TIE ? own : other;
    const Judgement *loss = own->verdict == VERDICT_TIE ? other : own;
    const bool hides_win = loss->verdict == VERDICT_CONTRADICTED &&
                           same_pair_in(tie->cell, loss, tolerance).verdict == VERDICT_CONFIRMED;
    return hides_win ? HOLDS_WINNER_CHANGES : HOLDS_IN_ONE;
}

static ArrayCost in_array(const Timings *timings, const Cell *cell, const Row *row)
{
    return array_cost(&timings->layouts, cell->table->target, cell->table->wave_size,
                      row != NULL ? row->sequence : NULL, cell->axes->offset);
}

static void add_wins_elsewhere(Arena *arena, Reach *reach, const Judgement *loss,
                               const CellList *alike, double tolerance)
{
    Map won = {0};
    LIST_EACH (other, alike) {
        const char *target = (*other)->table->target;
        if (text_equal(target, loss->cell->table->target) ||
            cell_inferred_axes(*other).stride != cell_inferred_axes(loss->cell).stride) {
            continue;
        }
        const Judgement there = same_pair_in(*other, loss, tolerance);
        if (there.verdict == VERDICT_CONFIRMED && map_add(arena, &won, target)) {
            LIST_PUSH(arena, &reach->wins_elsewhere, there);
        }
    }
}

/* The best of the rival's kind, whole or split, that is aligned wherever llc would use it. */
static const Row *rival_without_luck(const Judgement *loss)
{
    const Cell *cell = loss->cell;
    const Row *rival = NULL;
    EACH (row, cell->rows, cell->count) {
        if (*row != loss->chosen && row_is_one_access(*row) && row_competes(cell, *row) &&
            ((*row)->sequence->count > 1) == (loss->rival->sequence->count > 1) &&
            widest_unaligned_piece((*row)->sequence, (*row)->axes.align) == 0) {
            rival = better_row(rival, *row);
        }
    }
    return rival;
}

static const Reach *reach_of(Arena *arena, const Timings *timings, const Finding *finding,
                             const CellList *alike)
{
    const Judgement *loss = &finding->judgement;
    const Cell *cell = loss->cell;
    const double tolerance = timings->tolerance;
    Reach *reach = NEW_COPY(arena, Reach,
                            {.other_pattern = finding->other_pattern,
                             .chosen_in_array = in_array(timings, cell, loss->chosen),
                             .rival_in_array = in_array(timings, cell, loss->rival),
                             .without_luck = *loss});
    if (finding->holds == HOLDS_WINNER_CHANGES && finding->other_pattern.verdict == VERDICT_TIE) {
        reach->other_pattern = same_pair_in(finding->other_pattern.cell, loss, tolerance);
    }
    add_wins_elsewhere(arena, reach, loss, alike, tolerance);

    reach->rests_on_offset = loss->rival != NULL && !reach->rival_in_array.misaligned &&
                             widest_unaligned_piece(loss->rival->sequence, cell->axes->align) != 0;
    if (reach->rests_on_offset) {
        /* A patch has no rival but its baseline. */
        const Row *rival = finding->baseline == NULL ? rival_without_luck(loss) : NULL;
        reach->without_luck = judge(cell, loss->chosen, rival, tolerance);
    }

    const bool slower_without_conflicts =
        loss->verdict == VERDICT_CONTRADICTED &&
        (cell_pattern(cell) == ADDRESSES_SHARED || cell_is_inferred_conflict_free(cell));
    reach->should_reverse = slower_without_conflicts && finding->holds == HOLDS_UNKNOWN &&
                            reach->chosen_in_array.cycles != 0 &&
                            reach->rival_in_array.cycles > reach->chosen_in_array.cycles;
    if (!verdict_is_loss(reach->without_luck.verdict)) {
        reach->firmness = FIRMNESS_LUCKY;
    } else if (reach->should_reverse ||
               (slower_without_conflicts && finding->holds == HOLDS_WINNER_CHANGES)) {
        reach->firmness = FIRMNESS_REVERSES;
    }
    return reach;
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

/* Names what llc chose, before a patch and after it. Their rivals are the built-in sequences where
 * the width has some, and are otherwise named too. */
static Contest contest_for(Arena *arena, const Catalog *catalog, const Finding *finding)
{
    const Axes *axes = finding->judgement.cell->axes;
    const Choice *choice = finding->choice;
    const bool is_pair = choice != NULL && choice->probe.distance != 0;
    Contest contest = {.with_builtin = !is_pair && has_builtin(catalog, axes->bits)};
    if (choice != NULL) {
        const Sequence *now = choice->sequence;
        const Sequence *before = finding->baseline != NULL ? finding->baseline->sequence : now;
        const Sequence *untimed = row_is_comparable(finding->judgement.chosen) ? before : now;
        const Sequence *other = untimed == now ? before : now;
        sequences_add(arena, &contest.sequences, untimed);
        if (!contest.with_builtin || !sequences_hold(&catalog->all, other)) {
            sequences_add(arena, &contest.sequences, other);
        }
    }
    if (is_pair) {
        probe_add_sequences(arena, choice->probe, &contest.sequences);
    } else if (!contest.with_builtin) {
        add_scalar_runs(arena, axes, &contest.sequences);
    }
    return contest;
}

void findings_add(Arena *arena, Findings *findings, const Timings *timings, Finding finding,
                  Rejudge *rejudge)
{
    const Judgement *judgement = &finding.judgement;
    const CellList *alike = map_find(&timings->alike, access_key(arena, judgement->cell));
    const Cell *twin = in_other_pattern(alike, judgement->cell);
    if (twin != NULL) {
        finding.other_pattern = rejudge(&finding, twin, timings->tolerance);
        finding.holds = holds_of(judgement, &finding.other_pattern, timings->tolerance);
    }
    if (verdict_is_loss(judgement->verdict)) {
        finding.reach = reach_of(arena, timings, &finding, alike);
    }
    if (judgement->verdict == VERDICT_UNMEASURED || verdict_is_loss(judgement->verdict)) {
        finding.to_time = contest_for(arena, &timings->catalog, &finding);
    }
    LIST_PUSH(arena, findings, finding);
}

/* Equal for findings that ask the same. It leaves out the waves and the wave size, since a table
 * may not know them. It leaves out the offset too: a compiler goes by the alignment, and a sequence
 * that starts at an offset of its own needs less added than its rivals. */
static const char *question_key(Arena *arena, const Finding *finding)
{
    const Cell *cell = finding->judgement.cell;
    const Axes axes = cell_inferred_axes(cell);
    const char *place = axes_key(arena, &axes, AXIS_BIT(AXIS_WAVES) | AXIS_BIT(AXIS_OFFSET));
    const Choice *choice = finding->choice;
    if (choice == NULL) {
        /* Ranks are judged on each table by itself, so only its own cells can answer. */
        return arena_printf(arena, "%p %d %s", (const void *)cell->table,
                            finding->ranks.decision == DECISION_VECTORISER, place);
    }
    return arena_printf(arena, "%s %d %s/%s %s", choice->codegen.target, choice->codegen.cu_mode,
                        choice_text(choice), choice_text(finding->baseline), place);
}

/* Whether one of the cells has the waves and wave size of `asked`. Where `asked` does not state
 * one of them, any value will do. */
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

static void drop_answered(Findings *findings)
{
    SCRATCH_ARENA(scratch);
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
}

static int choice_order(const Choice *left, const Choice *right)
{
    return FIRST_ORDER(strcmp(choice_text(left), choice_text(right)),
                       ORDER(left->codegen.selector, right->codegen.selector),
                       ORDER(left->probe.scalar_bits, right->probe.scalar_bits));
}

static int worst_first(const void *left_item, const void *right_item)
{
    const Finding *left = left_item;
    const Finding *right = right_item;
    const Judgement *one = &left->judgement;
    const Judgement *other = &right->judgement;
    const bool is_gain = left->baseline != NULL && one->verdict == VERDICT_CONFIRMED;
    return FIRST_ORDER(ORDER(one->verdict, other->verdict),
                       is_gain ? ORDER(one->ratio, other->ratio) : ORDER(other->ratio, one->ratio),
                       strverscmp(one->cell->table->target, other->cell->table->target),
                       axes_compare(one->cell->axes, other->cell->axes),
                       strcmp(one->cell->table->name, other->cell->table->name),
                       left->choice != NULL ? choice_order(left->choice, right->choice)
                                            : ORDER(left->ranks.decision, right->ranks.decision));
}

void findings_settle(Arena *arena, Findings *findings)
{
    drop_answered(findings);
    LIST_SORT(findings, worst_first);
    Map firsts = {0}; /* the first finding on each answer in each cell */
    LIST_EACH (finding, findings) {
        if (finding->choice == NULL) {
            continue;
        }
        const char *key = arena_printf(arena, "%p %u %s/%s", (const void *)finding->judgement.cell,
                                       finding->judgement.verdict, choice_text(finding->choice),
                                       choice_text(finding->baseline));
        Finding **first = MAP_ITEM(arena, &firsts, key, Finding *);
        if (*first == NULL) {
            *first = finding;
        }
        finding->is_repeat = *first != finding;
        LIST_PUSH(arena, &(*first)->probes, finding->choice);
    }
}

Tally findings_tally(const Findings *findings)
{
    Tally tally = {0};
    LIST_EACH (finding, findings) {
        tally.counts[finding->judgement.verdict] += !finding->is_repeat;
    }
    return tally;
}
