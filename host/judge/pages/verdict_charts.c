/* Findings are sorted into pictures, and each picture into squares: a row for each width, direction
 * and chooser, and a column for each alignment. plots/verdicts.gp describes the data. */
#include "judge/pages/verdict_charts.h"

#include "base/embed.h"
#include "base/text.h"
#include "judge/words/judge_words.h"

#include <string.h>

EMBED(verdict_map_script, "plots/verdicts.gp");

#define RANKS_KEY                                                                                  \
    "The fastest sequence on the side that the rank picks, whole or split, over the fastest on "   \
    "the other side. GlobalISel may choose otherwise."
#define AUDIT_KEY                                                                                  \
    "What llc emits for a vector access, and its time over that of the fastest other sequence."

enum { ROW_PIXELS = 62, MARGIN_PIXELS = 170, LONGEST_LABEL = 29 };

typedef struct {
    const Finding *finding;
    const char *chooser; /* a selector or a decision; empty where there is just one */
    uint32_t chooser_order;
} Square;

typedef struct {
    const Cell *first_cell;
    const char *tables; /* their names */
    Map seen;
    LIST(Square) squares;
} Picture;

typedef GROUPS(Picture) Pictures;

static void add_square(Arena *arena, Pictures *pictures, Square square)
{
    const Cell *cell = square.finding->judgement.cell;
    const Table *table = cell->table;
    const char *origin =
        arena_printf(arena, "%s %d %u %u %u %u %s %s", table->target,
                     table_is_inferred_conflict_free(table), table->source, table->wave_size,
                     table->mode, cell_pattern(cell), table->device, table->credit);
    Picture *picture = GROUP_FOR(arena, pictures, origin, {.first_cell = cell, .tables = ""});
    if (map_add(arena, &picture->seen,
                arena_printf(arena, "%u %u %u %s", cell->axes->bits, cell->axes->direction,
                             cell->axes->align, square.chooser))) {
        LIST_PUSH(arena, &picture->squares, square);
        if (map_add(arena, &picture->seen, arena_printf(arena, "table %s", table->name))) {
            picture->tables = text_join(arena, picture->tables, ", ", table->name);
        }
    }
}

static int widest_first(const void *left_item, const void *right_item)
{
    const Square *left = left_item;
    const Square *right = right_item;
    const Axes *one = left->finding->judgement.cell->axes;
    const Axes *other = right->finding->judgement.cell->axes;
    return FIRST_ORDER(ORDER(other->bits, one->bits), ORDER(one->direction, other->direction),
                       ORDER(left->chooser_order, right->chooser_order),
                       ORDER(one->align, other->align));
}

/* To fit a square, "ds_store_2addr_b32 + ds_store_b32" becomes "ds_store_2addr_b32 + b32". */
static const char *square_label(Arena *arena, const Cell *cell, const Sequence *sequence)
{
    const char *label = words_spelled(arena, cell, sequence);
    const char *second = strstr(label, " + ds_");
    if (second == NULL || strlen(label) <= LONGEST_LABEL) {
        return label;
    }
    return arena_printf(arena, "%.*s + %s", (int)(second - label), label,
                        strchr(second + strlen(" + ds_"), '_') + 1);
}

static void add_data(Arena *arena, Picture *picture, Chart *chart)
{
    LIST_SORT(&picture->squares, widest_first);
    Draft draft;
    FILE *out = draft_open(&draft);
    const char *last_row = "";
    LIST_EACH (square, &picture->squares) {
        const Judgement *judgement = &square->finding->judgement;
        const Axes *axes = judgement->cell->axes;
        const char *access =
            arena_printf(arena, "%u-bit %s", axes->bits, direction_names[axes->direction]);
        const char *row = text_join(arena, access, " ", square->chooser);
        if (!text_equal(row, last_row)) {
            LIST_PUSH(arena, &chart->ticks, access);
            LIST_PUSH(arena, &chart->ticks, square->chooser);
            last_row = row;
        }
        fprintf(out, "%u %zu %g %zu\n", axes->align, chart->ticks.count / 2, judgement->ratio,
                chart->series.count + 1);
        LIST_PUSH(arena, &chart->series, verdict_names[judgement->verdict]);
        LIST_PUSH(arena, &chart->series,
                  square_label(arena, judgement->cell, finding_chosen(square->finding)));
        LIST_PUSH(arena, &chart->series,
                  square_label(arena, judgement->cell, finding_rival(square->finding)));
    }
    chart->data = draft_close(arena, &draft).data;
    chart->height = MARGIN_PIXELS + ROW_PIXELS * (uint32_t)(chart->ticks.count / 2);
}

static const char *access_key(Arena *arena, const Choice *choice)
{
    return arena_printf(arena, "%s %d %u %u", choice->codegen.target, choice->codegen.cu_mode,
                        choice->probe.direction, choice->probe.bits);
}

static Square square_of(Arena *arena, const Finding *finding, const Map *selectors_differ)
{
    const Choice *choice = finding->choice;
    if (choice == NULL) {
        const bool merges = finding->ranks.decision == DECISION_VECTORISER;
        return (Square){finding, merges ? "as scalars" : "", merges};
    }
    if (map_find(selectors_differ, access_key(arena, choice)) == NULL) {
        return (Square){finding, "both selectors", 0};
    }
    return (Square){finding, selector_full_names[choice->codegen.selector],
                    choice->codegen.selector};
}

static bool is_drawn(const Finding *finding)
{
    return finding->choice == NULL || finding->choice->probe.scalar_bits == PROBE_VECTOR;
}

static Pictures pictures_of(Arena *arena, const Findings *findings)
{
    Map selectors_differ = {0};
    LIST_EACH (finding, findings) {
        const Choice *choice = finding->choice;
        if (choice != NULL && is_drawn(finding) && !choices_equal(choice, choice->other_selector)) {
            map_add(arena, &selectors_differ, access_key(arena, choice));
        }
    }
    Pictures pictures = {0};
    /* A square shows the first verdict that it is offered, so undecided ones come last. */
    for (int pass = 0; pass < 2; pass++) {
        LIST_EACH (finding, findings) {
            if (is_drawn(finding) &&
                verdict_is_decided(finding->judgement.verdict) == (pass == 0)) {
                add_square(arena, &pictures, square_of(arena, finding, &selectors_differ));
            }
        }
    }
    return pictures;
}

void verdict_charts_add(Arena *arena, const Review *review, Charts *charts)
{
    static const struct {
        const char *in_title;
        const char *in_name;
    } patterns[] = {[ADDRESSES_SHARED] = {"shared addresses", "shared-"},
                    [ADDRESSES_DENSE] = {"dense addresses", ""},
                    [ADDRESSES_UNSTATED] = {"", ""},
                    [ADDRESSES_STRIDED] = {"worst of the strides", "strided-"},
                    [ADDRESSES_LISTED] = {"worst of the listed addresses", "listed-"}};
    const bool is_audit = review->llc != NULL;
    const char *title = is_audit ? arena_printf(arena, "What llc %s emits", review->llc->version)
                                 : review->ranks_title;
    const Pictures pictures = pictures_of(arena, &review->findings);
    LIST_EACH (picture, &pictures) {
        const PatternKind addresses = cell_pattern((*picture)->first_cell);
        Table merged = *(*picture)->first_cell->table;
        merged.name = (*picture)->tables;
        /* Keeps a stated pattern out of the source line, since the title names it. */
        merged.patterns_by_row = addresses != ADDRESSES_UNSTATED;
        merged.pattern = addresses;
        const char *source = source_names[merged.source];
        Chart chart = {
            .script = verdict_map_script,
            .name = arena_printf(arena, "%s-%s-%s%s", merged.target, source,
                                 patterns[addresses].in_name, is_audit ? "audit" : "verdicts"),
            .title = arena_printf(arena, "%s: %s, %s", title, merged.target,
                                  text_join(arena, source, ", ", patterns[addresses].in_title)),
            .source =
                arena_printf(arena, "LDS throughput only. Times %s.", words_source(arena, &merged)),
            .x_label = is_audit ? AUDIT_KEY : RANKS_KEY,
            .y_label = "",
            .subject = review};
        add_data(arena, *picture, &chart);
        LIST_PUSH(arena, charts, chart);
    }
}
