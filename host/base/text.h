/* Small string helpers. The program never calls setlocale, so none depends on the locale. */
#ifndef DSBENCH_BASE_TEXT_H
#define DSBENCH_BASE_TEXT_H

#include "base/list.h"

#include <stdbool.h>
#include <stdint.h>

#define TEXT_DIGITS "0123456789"
#define TEXT_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define TEXT_WORD_LETTERS TEXT_LETTERS TEXT_DIGITS "_"
#define TEXT_NO_BREAK_SPACE "\xc2\xa0"
#define TEXT_BLANKS " \t"
#define TEXT_SPACE " \t\n"

bool text_equal(const char *left, const char *right);
bool text_starts(const char *text, const char *prefix);

/* Moves the cursor past `prefix` if it is there, in any letter case. */
bool text_skip_any_case(const char **cursor, const char *prefix);

/* Likewise, where any white space may stand for a space of `phrase`. Also skips spaces after it. */
bool text_skip_phrase(const char **cursor, const char *phrase);

/* Reads blanks and then a number as the assembler does: 0x10, 0b10000, 020 and 16 are the same. */
bool text_skip_literal(const char **cursor, uint32_t *number);

/* Moves the cursor past a decimal or 0x number if one of at most 32 bits is there. */
bool text_skip_number(const char **cursor, uint32_t *number);

/* The whole text as a decimal or 0x number. */
bool text_to_number(const char *text, uint32_t *number);

/* The whole text as a finite decimal number. */
bool text_to_real(const char *text, double *real);

/* A whole number up to `most`, also as a spreadsheet or NumPy writes it: 144.0, 144. or 1.44e+02.
 * If `most` is over a thousand, three decimals are refused: 4.000 may be four thousand. */
bool text_to_whole(const char *text, uint32_t most, uint32_t *number);

/* A count or a sum, from 0 to 2^63. Three decimals are refused here too. */
bool text_to_amount(const char *text, double *amount);

/* X[,Y[,Z]] or XxYxZ, each `least` or more. A dimension that is left out is `least`. */
bool text_to_dimensions(const char *text, uint32_t least, uint32_t sizes[3]);

/* The index of `name` in a NULL-ended array, in any letter case, or -1. */
int text_choice(const char *name, const char *const *choices);

bool strings_hold(const Strings *strings, const char *text);

/* Appends the text unless it is empty or there already. */
void strings_add(Arena *arena, Strings *strings, const char *text);

/* Appends what the format gives. */
PRINTF_LIKE(3) void strings_printf(Arena *arena, Strings *strings, const char *format, ...);

/* The choices that are not empty, separated by commas. */
const char *text_list(Arena *arena, const char *const *choices);

/* Strips blanks and no-break spaces from both ends, in place. */
char *text_trim(char *text);

/* A copy with each run of white space as one space, and none at the ends. */
const char *text_squeeze(Arena *arena, const char *start, const char *end);

/* The first byte that is no part of UTF-8 text, which may be the closing NUL. */
const char *text_utf8_end(const char *text);

/* With '?' for each such byte, since names of files and devices come in any encoding, and with a
 * space for each control character but tabs and line ends. */
const char *text_printable(Arena *arena, const char *text);

/* Likewise, and with spaces for those too. */
const char *text_one_line(Arena *arena, const char *text);

/* Only letters, digits, '.', '_' and '-' remain, and few enough for part of a file name. */
const char *text_slug(Arena *arena, const char *text);

/* In quotes, unless a shell would take it as it is. */
const char *text_shell_word(Arena *arena, const char *text);

/* `head`, `separator` and `tail`; the separator is left out if either side is empty. */
const char *text_join(Arena *arena, const char *head, const char *separator, const char *tail);

/* Replaces spaces with `line_break` so that lines keep within `width` bytes where words allow. */
const char *text_wrap(Arena *arena, const char *text, size_t width, const char *line_break);

const char *text_plural(size_t count);

/* "3 rows", or nothing for 0. */
const char *text_counted(Arena *arena, size_t count, const char *noun);

/* 64-bit FNV-1a: tells contents apart, and is no defence against forgery. */
uint64_t text_hash(const void *bytes, size_t size);

/* An item of a list on the command line: 8, 0-15 or 8-64:8. */
typedef struct {
    uint32_t first;
    uint32_t last;
    uint32_t step;
} Range;

/* The whole text as NUMBER, FIRST-LAST or FIRST-LAST:STEP. */
bool range_parse(const char *text, Range *range);

#endif
