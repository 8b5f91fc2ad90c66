/* The file of --launches: a CSV of kernel, block, grid and args, for kernels that differ. */
#ifndef DSBENCH_SCAN_INPUTS_LAUNCH_FILE_H
#define DSBENCH_SCAN_INPUTS_LAUNCH_FILE_H

#include "scan/inputs/scan.h"

/* The lines that have one text in their column `kernel`. */
typedef struct {
    const char *text;
    size_t line; /* the first of them */
    Launches launches;
    bool is_used;
} LaunchEntry;

/* A zeroed one has no lines. */
typedef struct {
    const char *name;
    GROUPS(LaunchEntry) entries;
} LaunchFile;

/* What `overrides` gives takes the place of what a line does. */
bool launch_file_read(Arena *arena, const char *path, const LaunchOptions *overrides,
                      LaunchFile *file, Error *error);

/* Those of the longest text that either name holds, so that a line for gemm_small wins over one for
 * gemm. None if no line fits. */
Launches launch_file_choose(Arena *arena, LaunchFile *file, const char *symbol, const char *title);

/* A sentence on the lines that were never chosen; empty if all were. */
const char *launch_file_unused(Arena *arena, const LaunchFile *file);

/* X[,Y[,Z]], within the limit on a work-group. */
bool launch_parse_block(const char *text, uint32_t block[3], Error *error);

/* Fails if the group lies outside the grid. */
bool launch_check_group(const LaunchOptions *options, Error *error);

/* Such as "block=32,8,1 3=4096"; equal for equal options, and empty if they give nothing. */
const char *launch_options_text(Arena *arena, const LaunchOptions *options);

#endif
