/* Pasted text as words, with what mail, web pages and Markdown did to it undone. */
#ifndef DSBENCH_RESULTS_TEXT_WORDS_H
#define DSBENCH_RESULTS_TEXT_WORDS_H

#include "base/arena.h"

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

#endif
