/* Builds and inspects the built-in kernels for one target, for the Makefile. */
#include "base/interrupt.h"
#include "base/output.h"
#include "gpu/isa/catalog.h"
#include "time/kernel/kernel.h"

/* A compiler that does not know the target is no error: it just leaves no file. */
static bool build(Arena *arena, const char *compiler, const char *processor, const char *path,
                  Error *error)
{
    Target target;
    if (!target_find(processor, &target)) {
        return FAIL(error, EXIT_BAD_INPUT, "%s is not in host/gpu/isa/targets.def", processor);
    }
    KernelSet set = {.machine = machine_default(&target)};
    const Catalog catalog = catalog_builtin(arena);
    LIST_EACH (sequence, &catalog.all) {
        LIST_PUSH(arena, &set.kernels, (Kernel){*sequence, false});
    }
    /* With these, `banks` needs no compiler either. */
    static const char *const narrow[] = {"ds_read_u8", "ds_read_u16", "ds_write_b8",
                                         "ds_write_b16"};
    for (size_t index = 0; index < COUNT_OF(narrow); index++) {
        LIST_PUSH(arena, &set.kernels,
                  (Kernel){sequence_parse(arena, narrow[index], error), false});
    }
    LIST_PUSH(arena, &set.kernels, kernel_probe(arena));
    Bytes object;
    bool unknown_target = false;
    if (!kernel_compile(arena, compiler, &set.machine, kernel_source(arena, &set), &object,
                        &unknown_target, error)) {
        return unknown_target ||
               FAIL_WITHIN(error,
                           "cannot build the %s kernels (set HIPCC to a working hipcc or clang; "
                           "'make host' builds the rest without one)",
                           processor);
    }
    return kernel_inspect(arena, object, &set, error) && output_replace(path, object, error);
}

int main(int count, char **arguments)
{
    if (count != 4) {
        note("usage: build_kernels COMPILER TARGET OUTPUT");
        return EXIT_BAD_INPUT;
    }
    setenv("HIPCC", arguments[1], 1); /* so that its own llvm-objdump can be found */
    interrupt_install();
    Arena arena = {0};
    Error error = {0};
    const bool built = build(&arena, arguments[1], arguments[2], arguments[3], &error);
    arena_free(&arena);
    interrupt_finish();
    if (!built) {
        note("%s", error.message);
    }
    return built ? EXIT_DONE : (int)error.status;
}
