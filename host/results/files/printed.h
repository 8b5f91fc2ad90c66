/* Tables as they are printed, and reading them back out of pasted text. */
#ifndef DSBENCH_RESULTS_FILES_PRINTED_H
#define DSBENCH_RESULTS_FILES_PRINTED_H

#include "base/arena.h"
#include "results/files/reading.h"
#include "results/rows/results.h"

/* text_words.c: pasted text as words, with what mail, web pages and Markdown did to it undone. */

/* What stands between white space. Empty words come before the first and after the last. */
typedef struct {
    const char *text;
    uint32_t length;
    uint32_t line;
} TextWord;

/* `at` is in the word: at its start, or past what has been taken of it, such as the 4 of "4:". */
typedef struct {
    const TextWord *word;
    const char *at;
} TextCursor;

/* Cleans the text in place, and puts the cursor at its first word. */
bool text_split(Arena *arena, char *text, TextCursor *cursor, Error *error);

/* Forward to `position`, or to the next word if that is in none. */
void cursor_move(TextCursor *cursor, const char *position);

/* Takes the rest of the word, and returns where it ends. */
const char *cursor_take_word(TextCursor *cursor);

/* These take it if it is next. A phrase may be in any letter case, and wrapped at its spaces. */
bool cursor_take(TextCursor *cursor, const char *phrase);
bool cursor_take_number(TextCursor *cursor, uint32_t *number);

/* The index of the phrase that was taken from a NULL-ended array, or -1. */
int cursor_take_one_of(TextCursor *cursor, const char *const *phrases);

/* The line of what was taken last, and whether that ended the line. */
size_t cursor_last_line(const TextCursor *cursor);
bool cursor_starts_line(const TextCursor *cursor);

/* text_row.c: one row of a printed table, such as "ds_write2_b32 * 2   aligned by  4:  5.6 sec
 * (drift)". */

#define NO_TIME "no-time"
#define PLUS_MINUS "\u00b1"
#define TOO_FEW_SAMPLES "too few samples for an interval"
#define BANK_PREDICTION "predicted:"

typedef enum {
    ROW_FOUND,
    ROW_IS_PROSE,   /* a sentence that happens to name an instruction */
    ROW_UNFINISHED, /* the line ends where a row would go on: cut short, or prose */
    ROW_REFUSED     /* with the error set */
} RowMatch;

/* Moves past the row, or past the words that turned out not to be one. A row that names no pattern
 * is dense. For a row in cycles, `seconds` holds its nanoseconds. */
RowMatch text_take_row(Reading *reading, TextCursor *cursor, Row *row, Error *error);

/* Takes a remark, or a bracket of them, into the row. `source` is set only if
 * they say simulated or predicted. */
bool text_take_remarks(Arena *arena, TextCursor *cursor, Row *row, Source *source);

/* table_header.c: the lines above a printed table, and reading them back. */

/* Opens the line that says where the numbers came from. Without it they count as published. */
#define SOURCE_MARK "dsbench source:"

/* The columns of a table in Markdown; NULL-ended. */
extern const char *const markdown_headings[];

/* "2 billion wave accesses on one WGP": what `seconds` counts. Empty if the table does not know. */
const char *table_unit(Arena *arena, const Table *table);

/* The platform, the device and the source mark. Then, unless it is an instruction table, what a
 * time counts and the address pattern. */
Strings table_header_lines(Arena *arena, const Table *table);

/* Reads what follows SOURCE_MARK into the table. `rows` is how many the table had when it was
 * printed, or 0 if the mark does not say. */
bool table_header_take_mark(Arena *arena, TextCursor *cursor, Table *table, uint32_t *rows,
                            Error *error);

/* These take their sentence if it is next. One that leaves the pattern to the rows gives
 * ADDRESSES_UNSTATED. */
bool table_header_take_unit(TextCursor *cursor, double *accesses, Mode *mode);
bool table_header_take_pattern(TextCursor *cursor, PatternKind *pattern);

/* Takes a heading of a Markdown table, or the HTML that folds one. */
bool table_header_take_heading(TextCursor *cursor);

/* text_read.c: finds commit-style tables in whatever text surrounds them. */

/* Changes the text. Errors name the line. */
bool results_read_text(Reading *reading, char *text, Error *error);

#endif
