/* Undoes what mail, web pages and Markdown do to a pasted table. */
#ifndef DSBENCH_RESULTS_TEXT_CLEAN_H
#define DSBENCH_RESULTS_TEXT_CLEAN_H

/* Quote marks, table bars, code marks and odd spaces become plain spaces, and backslash escapes
 * and terminal colours go. An expression in braces keeps its operators. Works in place, and keeps
 * every line on its line. */
void text_clean(char *text);

#endif
