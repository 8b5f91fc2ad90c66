/* A choice of llc as a minimal .ll file for a bug report. */
#ifndef DSBENCH_RENDER_LLVM_TEST_H
#define DSBENCH_RENDER_LLVM_TEST_H

#include "base/map.h"
#include "llvm/llc.h"

typedef struct {
    const char *directory; /* NULL if no tests were asked for */
    const Llc *llc;
    Map names;
    size_t count;
} LlvmTests;

/* Writes a file such as gfx1030-gisel-write_128_align_4_vector.ll, unless the answer has one. Its
 * RUN line passes for as long as llc makes that choice. `reasons` become its opening comment, with
 * the `command` that times the choice; that must hold no text of a user's, and may be NULL. */
bool llvm_tests_add(Arena *arena, LlvmTests *tests, const Answer *answer, const Strings *reasons,
                    const char *command, Error *error);

#endif
