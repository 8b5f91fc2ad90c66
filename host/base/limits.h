/* Every limit on input, in one place. docs/reference.md states them for users. */
#ifndef DSBENCH_BASE_LIMITS_H
#define DSBENCH_BASE_LIMITS_H

enum {
    LIMIT_FILE_BYTES = 512 << 20,
    LIMIT_FILE_LINES = 1 << 20, /* as many rows as a spreadsheet holds */
    LIMIT_FIELD_BYTES = 4096,
    LIMIT_COLUMNS = 1024,
    LIMIT_SEQUENCE_INSTRUCTIONS = 32,
    LIMIT_SEQUENCES = 1000,
    LIMIT_CASES = 20000,
    LIMIT_COMPARED_TABLES = 100,
    LIMIT_PLOTS = 500
};

#endif
