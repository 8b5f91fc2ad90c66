/* Which table a pasted row joins. What dsbench's header says of source, credit and pattern holds
 * only for the rows right under it. */
#ifndef DSBENCH_RESULTS_TEXT_TABLES_H
#define DSBENCH_RESULTS_TEXT_TABLES_H

#include "results/reading.h"

typedef struct {
    Reading *reading;
    const char *commit; /* names the tables from here on; may be NULL */
    const char *platform;
    Table *table; /* joins the results with its first row */
    Row *last_row;
    bool says_simulated;      /* the last row does */
    bool marked;              /* the table has a source mark */
    uint32_t marked_rows;     /* as many as that counts; 0 if it does not */
    bool has_header;          /* the table has a mark, or one of dsbench's sentences */
    size_t prose_line;        /* of the last prose since the last row or header; 0 if none */
    bool prose_leads;         /* that prose is no mere comment at the end of a row's line */
    size_t other_target_line; /* where it last named a target that is not the table's */
    bool has_gap;             /* a blank line has come between its rows */
    bool ended_by_gap;        /* and the header's count does not bear out the rows after it */
    bool noted_pattern;
    size_t rows;
} TextTables;

/* After "Using device:", and after the hash of another commit. */
void text_tables_start(TextTables *tables, const char *target_id);
void text_tables_start_commit(TextTables *tables, const char *name);

/* If a source mark or a sentence of dsbench's header is at the cursor, takes it and moves past. */
bool text_tables_read_header(TextTables *tables, const char **cursor, size_t line, Error *error);

/* Takes note of a word that is no part of a header, a row or its remarks. */
void text_tables_pass_word(TextTables *tables, const char *word, size_t line, bool follows_row);

/* Takes note of a blank line. `rest` is the text after it. */
void text_tables_pass_gap(TextTables *tables, const char *rest);

bool text_tables_add_row(TextTables *tables, Row *row, Error *error);

/* Says once that a pattern had to be assumed. A remark can make that so, as well as a row. */
void text_tables_note_assumption(TextTables *tables);

#endif
