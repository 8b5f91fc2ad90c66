/* An input is a results CSV if it has that header, and otherwise pasted text. The published tables
 * are compiled in as such inputs, and go through the same readers. */
#include "results/files/files.h"

#include "base/embed.h"
#include "base/text.h"
#include "results/files/printed.h"

#include <string.h>

EMBED(published_128, "results/published/d123634.txt");
EMBED(published_96, "results/published/d123524.txt");
EMBED(published_64, "results/published/d123956.txt");
EMBED(published_cycles, "results/published/gfx1201-cycles.csv");

bool results_parse(Arena *arena, const char *path, Bytes text, const char *target, Results *results,
                   Error *error)
{
    Reading reading = {.arena = arena,
                       .file = input_name(path),
                       .stem = text_equal(path, "-") ? "stdin" : input_stem(arena, path),
                       .target = target};
    SheetHeader header;
    bool done = sheet_find_header(text.data, &results_csv_columns, &header)
                    ? results_read_csv(&reading, &header, error)
                    : results_read_text(&reading, text.data, error);
    size_t repeats = 0;
    LIST_EACH (table, &reading.tables) {
        done = done && table_finish(arena, *table, &repeats, error);
        LIST_PUSH(arena, results, *table);
    }
    if (done && reading.tables.count == 0) {
        done = FAIL(error, EXIT_BAD_INPUT,
                    "no rows found; expected a results CSV, or rows such as 'ds_read_b64 aligned "
                    "by 4: 4.4 sec'");
    }
    if (done && repeats > 0) {
        note("%s: %zu row%s that exactly repeat%s another counted once", reading.file, repeats,
             text_plural(repeats), repeats == 1 ? "s" : "");
    }
    return done || FAIL_WITHIN(error, "%s", reading.file);
}

static bool parse_embedded(Arena *arena, const char *text, Results *results, Error *error)
{
    const Bytes copy = {arena_string(arena, text), strlen(text)};
    return results_parse(arena, "published", copy, NULL, results, error);
}

bool results_published(Arena *arena, Results *results, Error *error)
{
    return parse_embedded(arena, published_128, results, error) &&
           parse_embedded(arena, published_96, results, error) &&
           parse_embedded(arena, published_64, results, error);
}

bool results_published_cycles(Arena *arena, const Results *runs, Results *results, Error *error)
{
    Results tables = {0};
    if (!parse_embedded(arena, published_cycles, &tables, error)) {
        return false;
    }
    LIST_EACH (table, &tables) {
        if (results_have_target(runs, (*table)->target)) {
            LIST_PUSH(arena, results, *table);
        }
    }
    return true;
}

void results_note_credits(Arena *arena, const Results *results)
{
    Map noted = {0};
    LIST_EACH (table, results) {
        if (map_add(arena, &noted, (*table)->credit)) {
            note("using the published rows, which were not measured here; credit: %s",
                 (*table)->credit);
        }
    }
}

/* Two tables of one name and target would become one if written to a single CSV. */
static void tell_tables_apart(Arena *arena, const Results *results)
{
    Map taken = {0};
    LIST_EACH (item, results) {
        Table *table = *item;
        const char *key = arena_printf(arena, "%s %s", table->target, table->name);
        table->name = map_unique_name(arena, &taken, key, " #") + strlen(table->target) + 1;
    }
}

static void keep_target(Arena *arena, const char *processor, Results *results, Results *left_out)
{
    size_t kept = 0;
    size_t rows_left_out = 0;
    LIST_EACH (table, results) {
        if (text_equal((*table)->target, processor)) {
            results->items[kept++] = *table;
        } else {
            LIST_PUSH(arena, left_out, *table);
            rows_left_out += (*table)->rows.count;
        }
    }
    results->count = kept;
    if (kept > 0 && rows_left_out > 0) {
        note("--target leaves out %zu row%s of other targets", rows_left_out,
             text_plural(rows_left_out));
    }
}

bool results_load(Arena *arena, const Strings *paths, const char *target, Results *results,
                  Results *left_out, Error *error)
{
    *results = *left_out = (Results){0};
    if (target != NULL && target_generation(target_processor(arena, target)) == 0) {
        return FAIL(error, EXIT_BAD_INPUT, "--target: '%s' is not a target such as gfx900", target);
    }
    if (paths->count == 0 && !results_published(arena, results, error)) {
        return false;
    }
    LIST_EACH (path, paths) {
        Bytes text;
        if (!input_read_text(arena, *path, &text, error) ||
            !results_parse(arena, *path, text, target, results, error)) {
            return false;
        }
    }
    tell_tables_apart(arena, results);
    if (target != NULL) {
        keep_target(arena, target_processor(arena, target), results, left_out);
    }
    return true;
}
