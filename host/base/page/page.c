/* Prose is a run of blocks with a blank line between them. A grid is measured first, so that each
 * column is as wide as its longest field and numbers stand to the right. */
#include "base/page/page.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { COLUMN_GAP = 2, WIDEST_PADDING = 60, MOST_UNFOLDED_ROWS = 32 };

const char *const table_format_names[] = {"commit", "markdown", "csv", "json", NULL};
const char *const page_format_names[] = {"text", "markdown", "csv", "json", NULL};

typedef struct {
    size_t width;
    bool used;      /* some row has a value in it */
    bool has_words; /* so it stands to the left */
} ColumnStyle;

bool page_is_data(const Page *page)
{
    return page->format == FORMAT_CSV || page->format == FORMAT_JSON;
}

/* An underscore inside a word and a star between spaces mean nothing to Markdown, and leaving them
 * keeps ds_write2_b32 * 2 readable in the raw text. */
static bool needs_escape(const char *text, const char *at)
{
    const unsigned char before = at > text ? (unsigned char)at[-1] : '\0';
    const unsigned char after = (unsigned char)at[1];
    switch (*at) {
    case '_':
        return !isalnum(before) || !isalnum(after);
    case '*':
        return before != ' ' || after != ' ';
    case '-':
    case '+':
    case '=':
        return at == text;
    case ':':
        return after == '/';
    default:
        return strchr("\\`[]<>|&~#$@", *at) != NULL;
    }
}

static void write_text(const Page *page, const char *text)
{
    text = text_one_line(page->arena, text);
    if (page->format != FORMAT_MARKDOWN) {
        fputs(text, page->out);
        return;
    }
    for (const char *at = text; *at != '\0'; at++) {
        if (!isalnum((unsigned char)*at) && needs_escape(text, at)) {
            putc_unlocked('\\', page->out);
        }
        putc_unlocked(*at, page->out);
    }
}

/* Writes the blank line between blocks. False for CSV and JSON, which leave prose out. */
static bool start_block(Page *page)
{
    if (!page_is_data(page) && page->started) {
        fputc('\n', page->out);
    }
    page->started = true;
    return !page_is_data(page);
}

static void write_line(const Page *page, const char *prefix, const char *text)
{
    fputs(prefix, page->out);
    write_text(page, text);
    fputc('\n', page->out);
}

/* A wrapped line goes on under its own first word. */
static void write_prose(const Page *page, const char *prefix, const char *text)
{
    const size_t indent = strlen(prefix);
    if (page->format != FORMAT_TEXT || page->width <= indent) {
        write_line(page, prefix, text);
        return;
    }
    const char *line_break = arena_printf(page->arena, "\n%*s", (int)indent, "");
    text = text_one_line(page->arena, text);
    fprintf(page->out, "%s%s\n", prefix,
            text_wrap(page->arena, text, page->width - indent, line_break));
}

void page_heading(Page *page, int level, const char *text)
{
    static const char *const marks[] = {[1] = "# ", [2] = "## ", [3] = "### "};
    if (start_block(page)) {
        write_prose(page, page->format == FORMAT_MARKDOWN ? marks[level] : "", text);
    }
}

void page_paragraph(Page *page, const char *text)
{
    if (*text != '\0' && start_block(page)) {
        write_prose(page, "", text);
    }
}

void page_list(Page *page, const Strings *items)
{
    if (items->count > 0 && start_block(page)) {
        LIST_EACH (item, items) {
            write_prose(page, "- ", *item);
        }
    }
}

void page_lines(Page *page, const Strings *lines)
{
    if (lines->count > 0 && start_block(page)) {
        LIST_EACH (line, lines) {
            write_line(page, page->format == FORMAT_MARKDOWN ? "- " : "", *line);
        }
    }
}

void page_outline(Page *page, const Points *points)
{
    if (points->count > 0 && start_block(page)) {
        LIST_EACH (point, points) {
            write_prose(page, "- ", point->text);
            LIST_EACH (detail, &point->details) {
                write_prose(page, "  - ", *detail);
            }
        }
    }
}

void page_code(Page *page, const Strings *lines)
{
    if (lines->count > 0 && start_block(page)) {
        const char *fence = page->format == FORMAT_MARKDOWN ? "```\n" : "";
        fputs(fence, page->out);
        LIST_EACH (line, lines) {
            fprintf(page->out, "%s%s\n", page->format == FORMAT_MARKDOWN ? "" : "  ", *line);
        }
        fputs(fence, page->out);
    }
}

void page_image(Page *page, const char *description, const char *file)
{
    if (start_block(page)) {
        fputs("![", page->out);
        write_text(page, description);
        fprintf(page->out, "](%s)\n", file);
    }
}

static size_t characters(const char *text)
{
    size_t count = 0;
    for (; *text != '\0'; text++) {
        count += ((unsigned char)*text & 0xc0) != 0x80;
    }
    return count;
}

static ColumnStyle *column_styles(Arena *arena, const Grid *grid)
{
    ColumnStyle *styles = NEW(arena, ColumnStyle, grid->columns);
    for (size_t index = 0; index < grid->fields.count; index++) {
        const char *field = grid->fields.items[index].text;
        ColumnStyle *style = &styles[index % grid->columns];
        const size_t width = characters(field);
        style->width = width > style->width && width <= WIDEST_PADDING ? width : style->width;
        if (index >= grid->columns && *field != '\0') {
            style->used = true;
            /* A number may have a unit, but a range or a list of lanes is text. */
            style->has_words |= !grid->fields.items[index].is_number &&
                                (!isdigit((unsigned char)*field) || strpbrk(field, "-|") != NULL);
        }
    }
    return styles;
}

static const char *colour_of(const char *field)
{
    static const char *const bad[] = {"wrong-data", "contradicted", "slower", "failed",
                                      "conflict",   "misaligned",   NULL};
    static const char *const good[] = {"confirmed", "faster", "ok", "clean", NULL};
    if (text_choice(field, bad) >= 0) {
        return "\033[1;31m";
    }
    return text_choice(field, good) >= 0 ? "\033[34m" : NULL;
}

static void write_aligned_row(const Page *page, const Field *fields, const ColumnStyle *styles,
                              size_t columns)
{
    size_t owed = 0; /* spaces are written only when something follows them */
    for (size_t column = 0; column < columns; column++) {
        const ColumnStyle *style = &styles[column];
        if (!style->used) {
            continue;
        }
        const size_t width = characters(fields[column].text);
        const size_t padding = style->width > width ? style->width - width : 0;
        if (width == 0) {
            owed += padding + COLUMN_GAP;
            continue;
        }
        for (owed += style->has_words ? 0 : padding; owed > 0; owed--) {
            putc_unlocked(' ', page->out);
        }
        const char *colour = page->colour ? colour_of(fields[column].text) : NULL;
        fputs(colour != NULL ? colour : "", page->out);
        write_text(page, fields[column].text);
        fputs(colour != NULL ? "\033[0m" : "", page->out);
        owed = (style->has_words ? padding : 0) + COLUMN_GAP;
    }
    fputc('\n', page->out);
}

/* With no fields, the rule under the header. */
static void write_markdown_row(const Page *page, const Field *fields, const ColumnStyle *styles,
                               size_t columns)
{
    for (size_t column = 0; column < columns; column++) {
        if (!styles[column].used) {
            continue;
        }
        if (fields == NULL) {
            fputs(styles[column].has_words ? "|---" : "|--:", page->out);
        } else {
            fputs("| ", page->out);
            write_text(page, fields[column].text);
            fputc(' ', page->out);
        }
    }
    fputs("|\n", page->out);
}

static void write_records(const Page *page, const Grid *grid)
{
    Records records =
        records_start(page->out, page->format == FORMAT_JSON, grid->fields.items, grid->columns);
    for (size_t first = grid->columns; first < grid->fields.count; first += grid->columns) {
        records_write(&records, grid->fields.items + first);
    }
    records_finish(&records);
}

void page_grid(Page *page, const Grid *grid)
{
    if (page_is_data(page)) {
        write_records(page, grid);
        return;
    }
    if (grid->fields.count == grid->columns) {
        return;
    }
    start_block(page);
    const size_t rows = grid->fields.count / grid->columns - 1;
    const bool folded = page->folds && rows > MOST_UNFOLDED_ROWS;
    if (folded) {
        fprintf(page->out, "<details><summary>All %zu rows</summary>\n\n", rows);
    }
    const ColumnStyle *styles = column_styles(page->arena, grid);
    for (size_t first = 0; first < grid->fields.count; first += grid->columns) {
        const Field *fields = grid->fields.items + first;
        if (page->format == FORMAT_TEXT) {
            write_aligned_row(page, fields, styles, grid->columns);
        } else {
            write_markdown_row(page, fields, styles, grid->columns);
            if (first == 0) {
                write_markdown_row(page, NULL, styles, grid->columns);
            }
        }
    }
    fputs(folded ? "\n</details>\n" : "", page->out);
}
