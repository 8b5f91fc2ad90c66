/* `doctor` tries each thing that dsbench needs on the smallest real job: it opens the runtime,
 * verifies a kernel, compiles one, draws a chart and runs llc. A check that fails does not stop the
 * others, and its row gives the cure. */
#include "base/options/command.h"
#include "base/page/gnuplot.h"
#include "base/text.h"
#include "gpu/object/code_object.h"
#include "gpu/object/tools.h"
#include "judge/llvm/llc.h"
#include "time/commands/hardware.h"
#include "time/kernel/kernel.h"
#include "time/measure/meter.h"

#include <string.h>

typedef struct {
    const Arguments *arguments;
    Arena *arena;
    Hardware hardware;
    Plan plan; /* of one sequence; its first case is aligned */
    bool has_runtime;
    bool has_device;
} Doctor;

/* Returns what was found, or NULL with an error that holds the cure. */
typedef const char *DoctorCheck(Doctor *doctor, Error *error);

static const char *check_runtime(Doctor *doctor, Error *error)
{
    doctor->has_runtime =
        hardware_open_runtime(doctor->arguments, &doctor->hardware.runtime, error);
    return doctor->has_runtime ? doctor->hardware.runtime.path : NULL;
}

static const char *check_permissions(Doctor *doctor, Error *error)
{
    if (doctor->hardware.runtime.simulated) {
        return "the simulator needs none";
    }
    /* A runtime that offers a device has all the access that it needs, by whatever way. */
    Devices devices;
    if (doctor->has_runtime &&
        device_list(doctor->arena, &doctor->hardware.runtime, &devices, error)) {
        return "the runtime reaches a GPU";
    }
    const char *node = device_driver_node(DRIVER_NODES, error);
    return node != NULL ? arena_printf(doctor->arena, "%s may be opened", node) : NULL;
}

static const char *check_device(Doctor *doctor, Error *error)
{
    const char *version = NULL;
    Hardware *hardware = &doctor->hardware;
    if (!doctor->has_runtime) {
        error_set(error, EXIT_UNUSABLE, "mend the runtime first");
        return NULL;
    }
    if (!hardware_choose_device(doctor->arguments, hardware, error) ||
        !runtime_version(doctor->arena, &hardware->runtime, &version, error)) {
        return NULL;
    }
    doctor->has_device = true;
    return arena_printf(doctor->arena, "%s, %s, through %s", hardware->device.target_id,
                        hardware->device.name, version);
}

static const char *check_code_object(Doctor *doctor, Error *error)
{
    if (!doctor->has_device) {
        error_set(error, EXIT_UNUSABLE, "it cannot be tried without a device");
        return NULL;
    }
    Hardware *hardware = &doctor->hardware;
    Meter meter = meter_open(doctor->arena, &hardware->runtime, &hardware->device,
                             &hardware->machine, (Method){0});
    Trials trials;
    const bool ran =
        meter_plan(&meter, &doctor->plan.cases, &trials, error) &&
        meter_load(&meter, &trials, error) && meter_verify(&meter, &trials, error) &&
        (trials.items->fault == NULL ||
         FAIL(error, EXIT_UNUSABLE,
              "an aligned access moves wrong data (%s); unset HSA_OVERRIDE_GFX_VERSION "
              "if it is set, and build with this ROCm's hipcc",
              trials.items->fault));
    return meter_close(&meter, ran, error) ? "it loads, and moves the right bytes" : NULL;
}

static const char *check_compiler(Doctor *doctor, Error *error)
{
    Kernel kernel = kernel_probe(doctor->arena);
    const KernelSet set = {.machine = doctor->has_device ? doctor->hardware.machine
                                                         : machine_default(listed_targets.items),
                           .kernels = {&kernel, 1}};
    Bytes object;
    return kernel_build(doctor->arena, &set, &object, error)
               ? arena_printf(doctor->arena, "%s builds for %s, and the code passes inspection",
                              code_object_compiler(object), set.machine.target.name)
               : NULL;
}

static const char *check_gnuplot(Doctor *doctor, Error *error)
{
    const char *name = "test";
    const Chart chart = {bars_script,          name, name, name, name, name, {&name, 1}, {&name, 1},
                         .data = "1 1 1 1 1\n"};
    Bytes image;
    return chart_render(doctor->arena, &chart, IMAGE_SVG, &image, error)
               ? arena_printf(doctor->arena, "%s draws", gnuplot_program())
               : NULL;
}

static const char *check_llc(Doctor *doctor, Error *error)
{
    Llc llc = {
        .triple = DEFAULT_TRIPLE, .mattr = "", .timeout_seconds = DEFAULT_LLC_TIMEOUT_SECONDS};
    if (!llc_open(doctor->arena, &llc, error)) {
        return NULL;
    }
    const Codegen codegen = {.target = doctor->has_device ? doctor->hardware.device.processor
                                                          : listed_targets.items->name};
    Probe probe = {.direction = ACCESS_READ, .bits = 32, .align = 4};
    const Choice *choice = llc_select(doctor->arena, &llc, codegen, &(Probes){&probe, 1});
    if (choice->sequence == NULL) {
        error_set(error, EXIT_UNUSABLE,
                  "%s; install a newer LLVM, or give audit another with --llc", choice->failure);
        return NULL;
    }
    return arena_printf(doctor->arena, "%s (LLVM %s) compiles for %s", llc.path, llc.version,
                        codegen.target);
}

static const char *check_scan_tools(Doctor *doctor, Error *error)
{
    const char *found = "";
    const char *missing = "";
    for (Tool tool = 0; tool < LLVM_TOOL_COUNT; tool++) {
        const char *path = tool_find(doctor->arena, tool, error);
        if (path != NULL) {
            found = text_join(doctor->arena, found, ", ", basename(path));
        } else {
            missing = text_join(doctor->arena, missing, "; ",
                                arena_string(doctor->arena, error->message));
        }
    }
    error_set(error, EXIT_UNUSABLE, "%s", missing);
    return *missing == '\0' ? found : NULL;
}

/* clang-format off */
#define CHECK_COLUMNS(COLUMN) \
    COLUMN("check", check->name) \
    COLUMN("result", found != NULL ? "ok" : "failed") \
    COLUMN("detail", found != NULL ? found : arena_string(arena, error->message))
/* clang-format on */

static bool execute(const Arguments *arguments, Error *error)
{
    static const struct {
        const char *name;
        DoctorCheck *run;
    } checks[] = {{"runtime", check_runtime},   {"permissions", check_permissions},
                  {"device", check_device},     {"code object", check_code_object},
                  {"compiler", check_compiler}, {"gnuplot", check_gnuplot},
                  {"llc", check_llc},           {"LLVM tools", check_scan_tools}};
    Arena *arena = arguments->arena;
    Doctor doctor = {.arguments = arguments, .arena = arena};
    Page page;
    Selection selection = {0};
    LIST_PUSH(arena, &selection.sequences, sequence_parse(arena, "ds_write_b128", error));
    if (!arguments_page(arguments, OPTION_PAGE_FORMAT, &page, error) ||
        !plan_make(arena, &selection, &doctor.plan, error)) {
        return false;
    }
    Grid grid = GRID_OF(arena, CHECK_COLUMNS);
    size_t failures = 0;
    ARRAY_EACH (check, checks) {
        const char *found = check->run(&doctor, error);
        if (found == NULL && error->status == EXIT_BAD_INPUT) {
            return false;
        }
        failures += found == NULL;
        GRID_ROW(arena, &grid, CHECK_COLUMNS);
    }
    page_grid(&page, &grid);
    return failures == 0 ||
           FAIL(error, EXIT_UNUSABLE,
                "%zu check%s failed. Measuring needs the first four, your own "
                "sequences the compiler, plots gnuplot, audits llc, and scan the LLVM tools",
                failures, text_plural(failures));
}

const Command command_doctor = {
    "doctor",
    "",
    "Check everything that dsbench needs, and say how to mend what is missing",
    ACCEPTS(OPTION_DEVICE, RUNTIME_OPTIONS),
    EXAMPLES("dsbench doctor", "ROCM_PATH=/opt/rocm-6.3.3 dsbench doctor --device 1"),
    .run = execute};
