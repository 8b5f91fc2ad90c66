#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Bytes text = {arena_copy(&arena, (const char *)data, size), size};
    Error error;
    if (input_to_text(&text, &error)) {
        fuzz_text(&arena, text);
    }
    arena_free(&arena);
    return 0;
}
