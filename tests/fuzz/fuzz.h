/* What every libFuzzer target shares. */
#ifndef DSBENCH_TESTS_FUZZ_H
#define DSBENCH_TESTS_FUZZ_H

#include "base/input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Each target defines this. It gets the input as the program would read it from a file. */
void fuzz_text(Arena *arena, Bytes text);

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

#endif
