/* Every limit on input but the kernels' registers, which launch.h sets. docs/reference.md states
 * them for users. */
#ifndef DSBENCH_BASE_LIMITS_H
#define DSBENCH_BASE_LIMITS_H

enum {
    LIMIT_FILE_BYTES = 512 << 20,
    LIMIT_FILE_LINES = 1 << 20, /* as many rows as a spreadsheet holds */
    LIMIT_PASTED_WORDS = 1 << 25,
    LIMIT_FIELD_BYTES = 4096,
    LIMIT_KERNEL_NAME_BYTES = 1 << 16, /* and so any field of a CSV that names kernels */
    LIMIT_COLUMNS = 1 << 14,           /* as many as a spreadsheet holds */
    LIMIT_HEADER_LINE = 100,
    LIMIT_ADDRESS = 1 << 20,
    LIMIT_WAVES = 64,
    LIMIT_GROUP_CYCLES = 1000, /* in a bank file */
    LIMIT_TARGET_NAME_BYTES = 40,
    LIMIT_SEQUENCE_INSTRUCTIONS = 32,
    LIMIT_SEQUENCES = 1000,
    LIMIT_CASES = 20000,
    LIMIT_COMPARED_TABLES = 100,
    LIMIT_PLOTS = 500,
    LIMIT_PLOTTED_ACCESSES = 8,
    LIMIT_BANK_FILE_ROWS = 10000,
    LIMIT_RANKED_BITS = 1024,
    LIMIT_CANDIDATES = 1000000,
    LIMIT_BLOCK_THREADS = 1024,
    LIMIT_GROUP_VISITS = 1 << 18,   /* accesses x steps x waves */
    LIMIT_SCORED_VISITS = 10000000, /* that, over all candidates */
    LIMIT_NAME_BYTES = 32,
    LIMIT_EXPRESSION_BYTES = 2000,
    LIMIT_EXPRESSION_NESTING = 100,
    LIMIT_VARIED_NAMES = 16,
    LIMIT_UNPACKED_MIB = 2048, /* of one compressed offload bundle */
    LIMIT_TARGETS = 200,
    LIMIT_LAUNCHES = 100000,  /* different ones, in a file of launches or of counters */
    LIMIT_TOOL_SECONDS = 120, /* for one run of an LLVM tool */

    /* Past these, scan's result is unknown or not exact. */
    LIMIT_GROUP_STEPS = 4000000,
    LIMIT_UNKNOWN_TRIPS = 32,
    LIMIT_WAVE_PATHS = 512,
    LIMIT_LOOP_NESTING = 32,
    LIMIT_CALL_DEPTH = 32,
    LIMIT_SCRATCH_BYTES = 4096,
    LIMIT_ARGUMENT_BYTES = 1 << 16,
    LIMIT_KEPT_VISITS = 1 << 17
};

#endif
