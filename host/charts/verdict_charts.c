#include "charts/verdict_charts.h"

#include "base/embed.h"
#include "base/text.h"
#include "words/findings.h"
#include "words/verdicts.h"
#include "words/words.h"

EMBED(verdict_map_script, "plots/verdicts.gp");

enum { ROW_PIXELS = 62, MARGIN_PIXELS = 170 };

typedef struct {
    const Judgement *judgement;
    const char *chosen;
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
    const Cell *cell = square.judgement->cell;
    const Table *table = cell->table;
    const char *origin =
        arena_printf(arena, "%s %u %u %u %u %s %s", table->target, table->source, table->wave_size,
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
    const Axes *one = left->judgement->cell->axes;
    const Axes *other = right->judgement->cell->axes;
    const int orders[] = {ORDER(other->bits, one->bits), ORDER(one->direction, other->direction),
                          ORDER(left->chooser_order, right->chooser_order),
                          ORDER(one->align, other->align)};
    return first_order(orders, COUNT_OF(orders));
}

static void add_data(Arena *arena, Picture *picture, Chart *chart)
{
    LIST_SORT(&picture->squares, widest_first);
    Draft draft;
    FILE *out = draft_open(&draft);
    const char *last_row = "";
    LIST_EACH (square, &picture->squares) {
        const Judgement *judgement = square->judgement;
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
        LIST_PUSH(arena, &chart->series, verdict_name(judgement->verdict));
        LIST_PUSH(arena, &chart->series, square->chosen);
        LIST_PUSH(arena, &chart->series, words_label(judgement->rival));
    }
    chart->data = draft_close(arena, &draft).data;
    chart->height = MARGIN_PIXELS + ROW_PIXELS * (uint32_t)(chart->ticks.count / 2);
}

/* `kind` ends the file's name. */
static void add_charts(Arena *arena, const Pictures *pictures, const void *subject,
                       const char *kind, const char *title, const char *key, Charts *charts)
{
    static const char *const captions[] = {[ADDRESSES_SHARED] = "shared addresses",
                                           [ADDRESSES_DENSE] = "dense addresses",
                                           [ADDRESSES_UNSTATED] = INFERRED_PATTERN,
                                           [ADDRESSES_STRIDED] = "worst of the strides",
                                           [ADDRESSES_LISTED] = "worst of the listed addresses"};
    static const char *const infixes[] = {[ADDRESSES_SHARED] = "shared-",
                                          [ADDRESSES_DENSE] = "",
                                          [ADDRESSES_UNSTATED] = "",
                                          [ADDRESSES_STRIDED] = "strided-",
                                          [ADDRESSES_LISTED] = "listed-"};
    LIST_EACH (picture, pictures) {
        const PatternKind addresses = cell_pattern((*picture)->first_cell);
        Table merged = *(*picture)->first_cell->table;
        merged.name = (*picture)->tables;
        merged.patterns_by_row = true; /* the title names the pattern */
        const char *source = source_names[merged.source];
        Chart chart = {.script = verdict_map_script,
                       .name = arena_printf(arena, "%s-%s-%s%s", merged.target, source,
                                            infixes[addresses], kind),
                       .title = arena_printf(arena, "%s: %s, %s, %s", title, merged.target, source,
                                             captions[addresses]),
                       .source = arena_printf(arena, "LDS throughput only. Times %s.",
                                              words_source(arena, &merged)),
                       .x_label = key,
                       .y_label = "",
                       .subject = subject};
        add_data(arena, *picture, &chart);
        LIST_PUSH(arena, charts, chart);
    }
}

void rank_charts_add(Arena *arena, const char *title, const Findings *findings, Charts *charts)
{
    Pictures pictures = {0};
    /* A square shows the first verdict that it is offered, so gaps come last. */
    for (int gaps = 0; gaps <= 1; gaps++) {
        LIST_EACH (finding, findings) {
            const Judgement *judgement = &finding->judgement;
            const bool merges = finding->ranks.decision == DECISION_VECTORISER;
            if (verdict_is_decided(judgement->verdict) != gaps) {
                add_square(arena, &pictures,
                           (Square){judgement, words_label(judgement->chosen),
                                    merges ? "as scalars" : "", merges});
            }
        }
    }
    add_charts(arena, &pictures, findings, "verdicts", title,
               "The fastest sequence on the side that the rank picks, whole or split, over the "
               "fastest on the other side. GlobalISel may choose otherwise.",
               charts);
}

static const char *access_key(Arena *arena, const Finding *finding)
{
    const Answer *answer = finding->answer;
    return arena_printf(arena, "%s %d %u %u", answer->codegen.target, answer->codegen.cu_mode,
                        answer->probe.direction, answer->probe.bits);
}

void audit_charts_add(Arena *arena, const Llc *llc, const Findings *findings, Charts *charts)
{
    Map selectors_differ = {0};
    LIST_EACH (finding, findings) {
        const Answer *answer = finding->answer;
        if (answer->probe.scalar_bits == PROBE_VECTOR &&
            !choices_equal(answer->choice, answer->other_selector)) {
            map_add(arena, &selectors_differ, access_key(arena, finding));
        }
    }
    Pictures pictures = {0};
    LIST_EACH (finding, findings) {
        const Answer *answer = finding->answer;
        if (answer->probe.scalar_bits == PROBE_VECTOR) {
            const Selector selector = answer->codegen.selector;
            const bool differ = map_find(&selectors_differ, access_key(arena, finding)) != NULL;
            add_square(arena, &pictures,
                       (Square){&finding->judgement, words_choice(answer->choice),
                                differ ? selector_full_names[selector] : "both selectors",
                                differ ? selector : 0});
        }
    }
    add_charts(arena, &pictures, findings, "audit",
               arena_printf(arena, "What llc %s emits", llc->version),
               "What llc emits for a vector access, and its time over that of the fastest other "
               "sequence.",
               charts);
}
