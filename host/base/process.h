/* Running other programs: always from an argument vector, never through a shell. */
#ifndef DSBENCH_BASE_PROCESS_H
#define DSBENCH_BASE_PROCESS_H

#include "base/input.h"

typedef struct {
    const char *const *arguments; /* the program first, NULL last */
    const char *directory; /* if not NULL, it runs there and keeps its temporary files there */
    const char *input;
    size_t input_size;
    double timeout_seconds;
} Process;

typedef struct {
    Bytes output;
    Bytes messages;
    bool timed_out;
} ProcessResult;

/* True if the program ran and exited with 0. Otherwise the error says how it ended, and quotes its
 * most telling message. `result` is filled either way. */
bool process_run(Arena *arena, const Process *process, ProcessResult *result, Error *error);

/* The first line that the program prints; empty if it cannot be run or fails. */
const char *process_answer(Arena *arena, const Process *process);

/* A variable of our own environment, or `otherwise` if it is unset or empty. */
const char *process_setting(const char *variable, const char *otherwise);

#endif
