#include "base/progress.h"

#include "base/clock.h"
#include "base/text.h"

#include <stdio.h>
#include <unistd.h>

#define REDRAW_SECONDS 0.1

enum { LINE_WIDTH = 78 };

Progress progress_start(void)
{
    return (Progress){.enabled = isatty(STDERR_FILENO) != 0, .stage = ""};
}

void progress_update(void *context, const char *stage, double done)
{
    Progress *progress = context;
    if (!progress->enabled) {
        return;
    }
    const double now = clock_seconds();
    if (!text_equal(stage, progress->stage)) {
        *progress =
            (Progress){.enabled = true, .stage = stage, .done_at_start = done, .started_at = now};
    } else if (now - progress->drawn_at < REDRAW_SECONDS) {
        return;
    }
    char line[LINE_WIDTH + 1];
    const int length = snprintf(line, sizeof line, "%.48s: %.0f%%", stage, 100 * done);
    if (done > progress->done_at_start && length < LINE_WIDTH) {
        snprintf(line + length, sizeof line - (size_t)length, ", about %.0f s left",
                 (now - progress->started_at) * (1 - done) / (done - progress->done_at_start));
    }
    fprintf(stderr, "\r%-*s", LINE_WIDTH, line);
    progress->shown = true;
    progress->drawn_at = now;
}

void progress_clear(Progress *progress)
{
    if (progress->shown) {
        fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
    }
    progress->shown = false;
}
