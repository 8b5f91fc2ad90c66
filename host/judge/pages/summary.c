/* Losses are gathered by cause. To fit one screen, the summary is written to a trial page, with
 * less detail each time, until it is short enough. */
#include "judge/pages/summary.h"

#include "base/text.h"
#include "judge/words/judge_words.h"

void summary_add(Arena *arena, Summary *summary, SummaryLoss loss)
{
    SummaryCause *cause = GROUP_FOR(arena, &summary->causes, loss.cause, {.worst = loss});
    cause->count++;
    cause->flagged += loss.flagged;
    cause->exception = cause->exception != NULL ? cause->exception : loss.exception;
    strings_add(arena, &cause->targets, loss.target);
    WidthAffected *width =
        GROUP_FOR(arena, &cause->widths, words_number(arena, loss.bits), {.bits = loss.bits});
    width->alignments |= loss.align;
}

/* "6 findings on gfx1030, gfx900: 128 bits aligned by 4; 96 bits aligned by 4, 8." */
static const char *extent(Arena *arena, const SummaryCause *cause)
{
    const char *accesses = "";
    LIST_EACH (width, &cause->widths) {
        const char *alignments = "";
        for (uint32_t align = 1; align != 0; align *= 2) {
            if (((*width)->alignments & align) != 0) {
                alignments = text_join(arena, alignments, " or ", words_number(arena, align));
            }
        }
        accesses =
            text_join(arena, accesses, "; ",
                      arena_printf(arena, "%u bits aligned by %s", (*width)->bits, alignments));
    }
    return arena_printf(
        arena, "%zu findings%s on %s: %s.", cause->count,
        cause->flagged > 0 ? arena_printf(arena, " (%zu with a flagged row)", cause->flagged) : "",
        words_list(arena, &cause->targets, MOST_NAMED_TARGETS), accesses);
}

/* How much of the causes there is room for. */
typedef struct {
    bool extents;    /* where each cause shows, and where it does not */
    size_t detailed; /* so many come with evidence and a reproducer */
    size_t named;
    size_t gaps;
} Room;

static Point point_of(Arena *arena, const SummaryCause *cause, bool detailed, bool extents)
{
    const SummaryLoss *worst = &cause->worst;
    Point point = {.text = extents ? arena_printf(arena, "%s.", worst->cause)
                                   : arena_printf(arena, "%s (%zu finding%s).", worst->cause,
                                                  cause->count, text_plural(cause->count))};
    if (detailed) {
        strings_add(arena, &point.details, worst->evidence);
        strings_add(arena, &point.details, extents && cause->count > 1 ? extent(arena, cause) : "");
        strings_add(arena, &point.details, cause->exception != NULL ? cause->exception : "");
        strings_add(arena, &point.details,
                    worst->test != NULL ? arena_printf(arena, "Reproducer: %s", worst->test) : "");
    }
    return point;
}

static void write_within(Page *page, const Summary *summary, Room room)
{
    Arena *arena = page->arena;
    Points points = {0};
    Strings commands = {0};
    for (size_t index = 0; index < room.named; index++) {
        const SummaryCause *cause = summary->causes.items[index];
        LIST_PUSH(arena, &points, point_of(arena, cause, index < room.detailed, room.extents));
        if (index < room.detailed && cause->worst.command != NULL) {
            strings_add(arena, &commands, cause->worst.command);
        }
    }
    const size_t unnamed = summary->causes.count - room.named;
    if (unnamed > 0) {
        LIST_PUSH(arena, &points,
                  (Point){.text = arena_printf(arena, "And %zu lesser cause%s.", unnamed,
                                               text_plural(unnamed))});
    }
    page_paragraph(page, text_join(arena, summary->headline, " ",
                                   room.named > 1 ? "Causes, worst first:" : ""));
    page_outline(page, &points);
    page_paragraph(page, commands.count > 0 ? "To time the worst case of each cause:" : "");
    page_code(page, &commands);
    Strings gaps = {0};
    EACH (gap, summary->gaps.items, room.gaps) {
        LIST_PUSH(arena, &gaps, *gap);
    }
    if (room.gaps < summary->gaps.count) {
        strings_printf(arena, &gaps, "And %zu more, which --format csv gives as notes.",
                       summary->gaps.count - room.gaps);
    }
    page_list(page, &gaps);
    const char *remarks = summary->remainder;
    LIST_EACH (note, &summary->notes) {
        remarks = text_join(arena, remarks, " ", *note);
    }
    page_paragraph(page, remarks);
    page_paragraph(page, summary->caveats != NULL ? summary->caveats : "");
}

static bool fits_screen(const Summary *summary, Room room)
{
    TrialPage trial;
    write_within(trial_page_open(&trial), summary, room);
    return trial_page_close(&trial) >= 0;
}

void summary_write(Page *page, const Summary *summary)
{
    const size_t count = MIN(summary->causes.count, SCREEN_LINES);
    Room room = {true, count, count, MIN(summary->gaps.count, SCREEN_LINES)};
    room.extents = fits_screen(summary, room);
    while (room.detailed > 1 && !fits_screen(summary, room)) {
        room.detailed--;
    }
    while (room.gaps > 1 && !fits_screen(summary, room)) {
        room.gaps--;
    }
    while (room.named > 1 && !fits_screen(summary, room)) {
        room.named--;
    }
    write_within(page, summary, room);
}
