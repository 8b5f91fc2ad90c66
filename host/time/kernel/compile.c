/* Code comes from the file that make built, if that holds the whole set for the right machine, and
 * otherwise from the first compiler that knows the target. Either way it is inspected before use.
 */
#include "time/kernel/kernel.h"

#include "base/locate.h"
#include "base/output.h"
#include "base/process.h"
#include "base/text.h"
#include "gpu/object/code_object.h"
#include "gpu/object/tools.h"

#include <string.h>
#include <unistd.h>

enum { COMPILE_TIMEOUT_SECONDS = 600 };

/* The compiler runs in another directory. */
static const char *absolute_program(Arena *arena, const char *program)
{
    if (*program == '/' || strchr(program, '/') == NULL) {
        return program;
    }
    char *here = get_current_dir_name();
    const char *path = arena_printf(arena, "%s/%s", here != NULL ? here : ".", program);
    free(here);
    return path;
}

static Strings compiler_arguments(Arena *arena, const char *compiler, const Machine *machine)
{
    /* Version 4 is ROCm 5.2's own code object format, and later loaders still accept it. */
    static const char *const fixed[] = {"-x",
                                        "hip",
                                        "-std=c++17",
                                        "-O2",
                                        "-nogpuinc",
                                        "-nogpulib",
                                        "--cuda-device-only",
                                        "--no-gpu-bundle-output",
                                        "-mcode-object-version=4",
                                        "-c",
                                        "kernels.hip",
                                        "-o",
                                        "kernels.co"};
    Strings arguments = {0};
    LIST_PUSH(arena, &arguments, absolute_program(arena, compiler));
    strings_printf(arena, &arguments, "--offload-arch=%s", machine->target.name);
    if (machine->target.family->has_wgp_mode) {
        LIST_PUSH(arena, &arguments, machine->mode == MODE_CU ? "-mcumode" : "-mno-cumode");
    }
    if (machine->wave_size == 64 && machine->target.family->has_wave32) {
        LIST_PUSH(arena, &arguments, "-mwavefrontsize64");
    }
    ARRAY_EACH (argument, fixed) {
        LIST_PUSH(arena, &arguments, *argument);
    }
    LIST_PUSH(arena, &arguments, NULL);
    return arguments;
}

bool kernel_compile(Arena *arena, const char *compiler, const Machine *machine, Bytes source,
                    Bytes *object, bool *unknown_target, Error *error)
{
    *unknown_target = false;
    /* hipcc passes its arguments through a shell, so it gets no path but these plain names. */
    const char *directory = NULL;
    if (!scratch_directory_make(arena, &directory, error)) {
        return false;
    }
    const Process process = {.arguments = compiler_arguments(arena, compiler, machine).items,
                             .directory = directory,
                             .timeout_seconds = COMPILE_TIMEOUT_SECONDS};
    ProcessResult result = {0};
    const bool built =
        output_replace(arena_printf(arena, "%s/kernels.hip", directory), source, error) &&
        process_run(arena, &process, &result, error) &&
        (input_read(arena, arena_printf(arena, "%s/kernels.co", directory), object, error) ||
         FAIL(error, EXIT_UNUSABLE, "%s wrote no code object", compiler));
    scratch_directory_remove(directory);
    if (!built && result.messages.data != NULL) {
        *unknown_target = strstr(result.messages.data, "invalid target ID") != NULL ||
                          strstr(result.messages.data, "unsupported HIP gpu architecture") != NULL;
    }
    return built && (code_object_check(*object, &machine->target, error) ||
                     FAIL_WITHIN(error, "the output of %s", compiler));
}

static bool build_with_any(Arena *arena, const KernelSet *set, Bytes *object, bool *nobody_knows,
                           Error *error)
{
    const Strings compilers = locate_compilers(arena);
    const Bytes source = kernel_source(arena, set);
    bool explained = false;
    error_set(error, EXIT_UNUSABLE, "no hipcc or clang in ROCm or on PATH");
    LIST_EACH (compiler, &compilers) {
        Error failure;
        bool unknown_target = false;
        if (kernel_compile(arena, *compiler, &set->machine, source, object, &unknown_target,
                           &failure)) {
            return kernel_inspect(arena, *object, set, error);
        }
        /* That an old compiler lacks the target says less than any other failure. */
        if (!explained) {
            *error = failure;
            explained = !unknown_target;
        }
    }
    *nobody_knows = compilers.count > 0 && !explained;
    return FAIL_WITHIN(error, "no code for %s (set HIPCC to a hipcc or clang that knows it)",
                       set->machine.target.name);
}

bool kernel_build(Arena *arena, const KernelSet *set, Bytes *object, Error *error)
{
    bool nobody_knows = false;
    if (build_with_any(arena, set, object, &nobody_knows, error)) {
        return true;
    }
    KernelSet plain = *set;
    plain.machine.target = *target_without_variant(&set->machine.target);
    if (!nobody_knows || text_equal(plain.machine.target.name, set->machine.target.name)) {
        return false;
    }
    note("no compiler knows %s, so this is %s code; if the runtime refuses it, set "
         "HSA_DISABLE_GFX12_STRICT=1",
         set->machine.target.name, plain.machine.target.name);
    return build_with_any(arena, &plain, object, &nobody_knows, error);
}

const char *kernel_prebuilt_path(Arena *arena, const Target *target)
{
    return arena_printf(arena, "%s/%s.co",
                        process_setting("DSBENCH_KERNELS", locate_own_file(arena, "kernels")),
                        target->name);
}

static bool holds_set(Arena *arena, Bytes object, const KernelSet *set)
{
    LIST_EACH (kernel, &set->kernels) {
        KernelDescriptor descriptor;
        if (!code_object_descriptor(object, &set->machine.target, kernel_name(arena, *kernel),
                                    &descriptor) ||
            descriptor.wave_size != set->machine.wave_size ||
            descriptor.mode != set->machine.mode) {
            return false;
        }
    }
    return true;
}

static bool blame_file(const char *path, Error *error)
{
    error->status = EXIT_UNUSABLE;
    return FAIL_WITHIN(error, "cannot use %s (delete it, or build again)", path);
}

bool kernel_obtain(Arena *arena, const KernelSet *set, Bytes *object, Error *error)
{
    const Target *target = &set->machine.target;
    const char *path = kernel_prebuilt_path(arena, target);
    const bool exists = access(path, F_OK) == 0;
    if (exists &&
        !(input_read(arena, path, object, error) && code_object_check(*object, target, error))) {
        return blame_file(path, error);
    }
    if (exists && holds_set(arena, *object, set)) {
        /* The file may have been built by anything, at any time. */
        Listing listing;
        return tool_disassemble(arena, *object, target, 0, &listing, error) &&
               (kernel_inspect_listing(arena, *object, &listing, set, error) ||
                blame_file(path, error));
    }
    note("compiling %zu kernel%s for %s", set->kernels.count, text_plural(set->kernels.count),
         target->name);
    return kernel_build(arena, set, object, error);
}
