/* The files that `scan` opens: archives, fat binaries, bundles, code objects and their metadata.
 * They are not text, so this one does without the driver. No tool is run. */
#include "fuzz.h"

#include "gpu/object/code_object.h"
#include "gpu/object/container.h"

#include <string.h>

static void read_code_object(Arena *arena, Bytes bytes, const char *target_id)
{
    Target target;
    CodeObject object;
    Error error;
    if (!target_find(target_processor(arena, target_id), &target) ||
        !code_object_open(arena, bytes, &target, &object, &error)) {
        return;
    }
    code_object_hash_kernels(&object, &object.kernels);
    /* Keeping every kernel changes nothing. */
    REQUIRE(memcmp(code_object_with_only(arena, &object, &object.kernels).data, bytes.data,
                   bytes.size) == 0);
    LIST_EACH (kernel, &object.kernels) {
        uint64_t word = 0;
        KernelDescriptor descriptor;
        code_object_may_use_lds(&object, kernel);
        code_object_read(&object, kernel->entry, sizeof word, &word);
        code_object_descriptor(bytes, &target, kernel->symbol, &descriptor);
    }
    LIST_EACH (patch, &object.patches) {
        uint32_t word = 0;
        code_object_read(&object, patch->address + 2, sizeof word, &word);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* As in a mapped file, no NUL follows the bytes. */
    const Bytes file = {(char *)data, size};
    Arena arena = {0};
    Error error;
    Map kernels = {0};
    metadata_parse(&arena, file, &kernels, &error);
    DeviceCodes codes;
    if (container_list(&arena, file, true, &codes, &error)) {
        REQUIRE(codes.count > 0);
        LIST_EACH (code, &codes) {
            if (code->form == CODE_OBJECT) {
                read_code_object(&arena, code->bytes, code->target_id);
            }
        }
    }
    arena_free(&arena);
    return 0;
}
