/* A chart becomes one script on gnuplot's standard input: its texts as variables, its data, and
 * then the scripts from plots/. The image comes back on standard output. */
#include "base/page/gnuplot.h"

#include "base/embed.h"
#include "base/limits.h"
#include "base/process.h"
#include "base/text.h"

#include <string.h>

EMBED(style_script, "plots/style.gp");
EMBED(bars_text, "plots/bars.gp");
EMBED(lines_text, "plots/lines.gp");
EMBED(panels_text, "plots/panels.gp");

const char *const bars_script = bars_text;
const char *const lines_script = lines_text;
const char *const panels_script = panels_text;

enum { GNUPLOT_TIMEOUT_SECONDS = 60, LONGEST_TEXT = 180, USUAL_HEIGHT = 560 };

const char *const image_format_names[] = {"svg", "png", NULL};

const char *gnuplot_program(void)
{
    return process_setting("DSBENCH_GNUPLOT", "gnuplot");
}

/* gnuplot copies these into an SVG, where XML forbids them: U+FFFE, U+FFFF and "]]>". */
static const char *fit_for_xml(Arena *arena, const char *text)
{
    char *copy = arena_string(arena, text_one_line(arena, text));
    for (char *at = copy; *at != '\0'; at++) {
        if (text_starts(at, "\xef\xbf\xbe") || text_starts(at, "\xef\xbf\xbf")) {
            at[2] = '\xbd'; /* U+FFFD, the replacement character */
        } else if (text_starts(at, "]]>")) {
            at[2] = '?';
        }
    }
    return copy;
}

/* Every byte is an octal escape, so gnuplot's parser meets no quote, backtick or macro. */
static void write_string(Arena *arena, FILE *out, const char *text)
{
    fputc('"', out);
    text = fit_for_xml(arena, text);
    for (const char *at = text; *at != '\0'; at++) {
        if (at - text >= LONGEST_TEXT && ((unsigned char)*at & 0xc0) != 0x80) {
            fputs("...", out);
            break;
        }
        fprintf(out, "\\%03o", (unsigned char)*at);
    }
    fputs("\"\n", out);
}

static void write_array(Arena *arena, FILE *out, const char *name, const Strings *items)
{
    fprintf(out, "%s_count = %zu\narray %s[%zu]\n", name, items->count, name, items->count + 1);
    for (size_t index = 0; index < items->count; index++) {
        fprintf(out, "%s[%zu] = ", name, index + 1);
        write_string(arena, out, items->items[index]);
    }
}

static Bytes compose(Arena *arena, const Chart *chart, ImageFormat format)
{
    const char *const texts[][2] = {{"format", image_format_names[format]},
                                    {"heading", chart->title},
                                    {"source", chart->source},
                                    {"x_label", chart->x_label},
                                    {"y_label", chart->y_label}};
    Draft draft;
    FILE *out = draft_open(&draft);
    fprintf(out, "set encoding utf8\nimage_height = %u\n",
            chart->height != 0 ? chart->height : USUAL_HEIGHT);
    for (size_t index = 0; index < COUNT_OF(texts); index++) {
        fprintf(out, "%s = ", texts[index][0]);
        write_string(arena, out, texts[index][1]);
    }
    write_array(arena, out, "series", &chart->series);
    write_array(arena, out, "tick", &chart->ticks);
    fprintf(out, "$data << END\n%sEND\n%s%s", chart->data, style_script, chart->script);
    return draft_close(arena, &draft);
}

bool chart_render(Arena *arena, const Chart *chart, ImageFormat format, Bytes *image, Error *error)
{
    const Bytes script = compose(arena, chart, format);
    /* -d keeps a user's ~/.gnuplot from changing the picture. */
    const Process process = {.arguments = (const char *[]){gnuplot_program(), "-d", NULL},
                             .input = script.data,
                             .input_size = script.size,
                             .timeout_seconds = GNUPLOT_TIMEOUT_SECONDS};
    ProcessResult result;
    if (!process_run(arena, &process, &result, error)) {
        return FAIL_WITHIN(error, "plots need gnuplot 5.2 or later (on Debian, gnuplot-nox)");
    }
    *image = result.output;
    return image->size > 0 || FAIL(error, EXIT_UNUSABLE, "%s drew nothing", gnuplot_program());
}

bool chart_draw(const Chart *chart, const char *path, ImageFormat format, Error *error)
{
    SCRATCH_ARENA(scratch);
    Bytes image;
    return chart_render(&scratch, chart, format, &image, error) &&
           output_replace(path, image, error);
}

bool image_format_of(const char *path, ImageFormat *format, Error *error)
{
    const char *dot = strrchr(path, '.');
    const int choice = dot != NULL ? text_choice(dot + 1, image_format_names) : -1;
    *format = choice >= 0 ? (ImageFormat)choice : IMAGE_SVG;
    return choice >= 0 ||
           FAIL(error, EXIT_BAD_INPUT, "%s: the name must end in .svg or .png", path);
}

bool charts_draw(Arena *arena, const Charts *charts, const char *directory, ImageFormat format,
                 Error *error)
{
    if (charts->count > LIMIT_PLOTS) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "%zu plots are more than the limit of %d; give fewer rows", charts->count,
                    LIMIT_PLOTS);
    }
    if (!output_directory(directory, error)) {
        return false;
    }
    Map taken = {0};
    LIST_EACH (chart, charts) {
        const char *file =
            arena_printf(arena, "%s.%s", map_unique_name(arena, &taken, chart->name, "-"),
                         image_format_names[format]);
        if (!chart_draw(chart, arena_printf(arena, "%s/%s", directory, file), format, error)) {
            return false;
        }
        chart->file = file;
    }
    return true;
}
