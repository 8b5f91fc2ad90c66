/* Kernels are disassembled and run in batches, so memory does not grow with an object. */
#include "scan/inputs/object_scan.h"

#include "base/text.h"
#include "gpu/object/tools.h"
#include "scan/sites/kernel_scan.h"

#include <inttypes.h>
#include <string.h>

/* Starting llvm-objdump costs about as much as 40 KB of code does. A batch also copies its whole
 * object, so a very large one has larger batches. */
enum { BATCH_CODE_BYTES = 2 << 20, MOST_BATCHES = 64 };

typedef struct {
    Scanner *scanner;
    double share;
    StoreSource source;
    LIST(CompiledKernels) batches;
    Map launches; /* by symbol, if the request chooses them */
} BatchLoop;

/* False if another launch would find nothing either. */
static bool scan_launch(BatchLoop *loop, const Disassembly *disassembly, LayoutCache *layouts,
                        const CompiledKernel *compiled, const Machine *machine,
                        const LaunchOptions *options)
{
    Scanner *scanner = loop->scanner;
    SCRATCH_ARENA(arena);
    const KernelLaunch launch =
        launch_make(&arena, &loop->source.object, compiled, machine, options);
    ScannedKernel kernel;
    if (!kernel_scan(&arena, &launch, disassembly, layouts, scanner->request->wants_remedies,
                     &kernel)) {
        scanner_skip(scanner, "skipped kernels that have no code where they start",
                     compiled->symbol);
        return false;
    }
    if (kernel.sites.count == 0) {
        scanner_add_without_lds(scanner, &loop->source, compiled);
        return false;
    }
    LIST_EACH (misfit, &launch.misfits) {
        scanner_note(scanner, *misfit, NULL);
    }
    kernel.code_hash = compiled->code_hash;
    kernel.launch = options;
    store_add(&scanner->store, &loop->source, compiled, kernel);
    return true;
}

static bool scan_kernel(BatchLoop *loop, const Disassembly *disassembly, LayoutCache *layouts,
                        const CompiledKernel *compiled, Error *error)
{
    Machine machine;
    if (!machine_make(&loop->source.object.target, compiled->descriptor.wave_size,
                      compiled->descriptor.mode, &machine, error)) {
        return false;
    }
    const LaunchOptions *common = &loop->scanner->request->launch;
    const Launches *chosen = map_find(&loop->launches, compiled->symbol);
    const Launches launches = chosen != NULL ? *chosen : (Launches){&common, 1};
    LIST_EACH (options, &launches) {
        if (!scan_launch(loop, disassembly, layouts, compiled, &machine, *options)) {
            break;
        }
    }
    return true;
}

/* llvm-objdump starts a function at every symbol, and hand-written assembly has one for each label.
 */
static void join_labels(Arena *arena, const CodeObject *object, const Listing *listing)
{
    Function *whole = NULL;
    LIST_EACH (part, listing) {
        if (part->statements.count == 0) {
            continue;
        }
        const uint64_t start = part->statements.items->address;
        if (whole != NULL && whole->statements.items->address < start &&
            !code_object_divides(object, whole->statements.items->address, start)) {
            listing_join(arena, whole, part);
        } else {
            whole = part;
        }
    }
}

static bool scan_batch(void *context, size_t index, Error *error)
{
    SCRATCH_ARENA(arena);
    BatchLoop *loop = context;
    const CompiledKernels *batch = &loop->batches.items[index];
    const CodeObject *object = &loop->source.object;
    const Machine machine = {object->target, .wave_size = batch->items->descriptor.wave_size};
    Listing listing;
    if (!tool_disassemble(&arena, code_object_with_only(&arena, object, batch), &object->target,
                          machine.wave_size, &listing, error)) {
        return false;
    }
    join_labels(&arena, object, &listing);
    const Disassembly disassembly = disassembly_make(&arena, &listing, &machine);
    LayoutCache layouts = {&arena, .banks = &loop->scanner->request->banks};
    LIST_EACH (kernel, batch) {
        if (!scan_kernel(loop, &disassembly, &layouts, kernel, error)) {
            return false;
        }
        scanner_advance(loop->scanner, loop->share / (double)(loop->batches.count * batch->count));
    }
    return true;
}

/* False if the request leaves the kernel out. */
static bool choose_launches(BatchLoop *loop, const CompiledKernel *kernel, const char *title)
{
    Scanner *scanner = loop->scanner;
    const ScanRequest *request = scanner->request;
    if (request->choose_launches == NULL) {
        return true;
    }
    Launches *launches = MAP_ITEM(loop->source.arena, &loop->launches, kernel->symbol, Launches);
    pthread_mutex_lock(&scanner->lock);
    *launches = request->choose_launches(request->context, loop->source.arena, kernel, title);
    pthread_mutex_unlock(&scanner->lock);
    return launches->count > 0;
}

/* Those that the request covers, with their hashes. */
static CompiledKernels choose_kernels(Arena *arena, BatchLoop *loop)
{
    Scanner *scanner = loop->scanner;
    const CodeObject *object = &loop->source.object;
    const char *wanted = scanner->request->kernel;
    Strings titles = {NEW(arena, const char *, object->kernels.count), object->kernels.count};
    for (size_t index = 0; index < titles.count; index++) {
        titles.items[index] = object->kernels.items[index].symbol;
    }
    Error error;
    if ((wanted != NULL || scanner->request->choose_launches != NULL) &&
        !tool_demangle(arena, &titles, &error)) {
        scanner_note(scanner, MANGLED_NOTE, error.message);
    }
    CompiledKernels chosen = {0};
    for (size_t index = 0; index < object->kernels.count; index++) {
        const char *symbol = object->kernels.items[index].symbol;
        const char *title = titles.items[index];
        if (wanted != NULL && strstr(symbol, wanted) == NULL && strstr(title, wanted) == NULL) {
            continue;
        }
        scanner->kernels_named++;
        if (choose_launches(loop, &object->kernels.items[index], title)) {
            LIST_PUSH(arena, &chosen, object->kernels.items[index]);
        }
    }
    scanner->kernels_seen += object->kernels.count;
    scanner->kernels_matched += chosen.count;
    code_object_hash_kernels(object, &chosen);
    return chosen;
}

/* The disassembler takes one wave size at a time. */
static void make_batches(Arena *arena, const CompiledKernels *kernels, BatchLoop *loop)
{
    const size_t share = loop->source.object.bytes.size / MOST_BATCHES;
    const size_t most = MAX(share, BATCH_CODE_BYTES);
    for (uint32_t wave_size = 32; wave_size <= MAX_WAVE_SIZE; wave_size *= 2) {
        size_t bytes = most;
        LIST_EACH (kernel, kernels) {
            if (kernel->descriptor.wave_size != wave_size) {
                continue;
            }
            if (bytes >= most) {
                LIST_PUSH(arena, &loop->batches, (CompiledKernels){0});
                bytes = 0;
            }
            LIST_PUSH(arena, &loop->batches.items[loop->batches.count - 1], *kernel);
            bytes += kernel->code.size;
        }
    }
}

static bool run_kernels(Arena *arena, BatchLoop *loop, const CompiledKernels *kernels, Error *error)
{
    loop->batches.count = 0;
    make_batches(arena, kernels, loop);
    scanner_advance(loop->scanner, loop->batches.count == 0 ? loop->share : 0);
    const bool done =
        workers_run(&loop->scanner->workers, loop->batches.count, scan_batch, loop, error);
    loop->share = 0; /* it is used up */
    return done;
}

/* Templates give many kernels the same code. One of them is run, and the others take its results,
 * unless the store cannot vouch for them. */
static bool run_originals(Arena *arena, BatchLoop *loop, const CompiledKernels *kernels,
                          Error *error)
{
    const ScanRequest *request = loop->scanner->request;
    KernelStore *store = &loop->scanner->store;
    if (request->choose_launches != NULL || request->wants_remedies) {
        return run_kernels(arena, loop, kernels, error);
    }
    Map hashes = {0};
    CompiledKernels originals = {0};
    CompiledKernels copies = {0};
    LIST_EACH (kernel, kernels) {
        if (!map_add(arena, &hashes, arena_printf(arena, "%" PRIx64, kernel->code_hash))) {
            LIST_PUSH(arena, &copies, *kernel);
        } else if (!store_add_repeat(store, &loop->source, kernel)) {
            LIST_PUSH(arena, &originals, *kernel);
        }
    }
    if (!run_kernels(arena, loop, &originals, error)) {
        return false;
    }
    CompiledKernels others = {0};
    LIST_EACH (kernel, &copies) {
        if (!store_add_repeat(store, &loop->source, kernel)) {
            LIST_PUSH(arena, &others, *kernel);
        }
    }
    return run_kernels(arena, loop, &others, error);
}

bool object_scan(Arena *arena, InputPart part, const DeviceCode *code, Error *error)
{
    Scanner *scanner = part.scanner;
    Target target;
    target_find(target_processor(arena, code->target_id), &target);
    Bytes bytes;
    if (!container_extract(arena, scanner->files.items[part.place.file].path, code, &bytes,
                           error)) {
        return false;
    }
    BatchLoop loop = {scanner, part.share, .source = {part.file, part.place, .arena = arena}};
    CodeObject *object = &loop.source.object;
    if (bytes.size == 0) {
        scanner_skip(scanner, BITCODE_NOTE, part.file);
    } else if (!code_object_open(arena, bytes, &target, object, error)) {
        return false;
    }
    const CompiledKernels chosen = choose_kernels(arena, &loop);
    CompiledKernels users = {0};
    LIST_EACH (kernel, &chosen) {
        if (code_object_may_use_lds(object, kernel)) {
            LIST_PUSH(arena, &users, *kernel);
        } else {
            scanner_add_without_lds(scanner, &loop.source, kernel);
        }
    }
    if (!run_originals(arena, &loop, &users, error)) {
        return false;
    }
    /* Addresses still say where a finding is, so a failure is only noted. */
    if (object->has_lines && (scanner->request->wants_lines || loop.source.stored.count == 1) &&
        !store_add_lines(&scanner->store, &loop.source, error)) {
        scanner_note(scanner, "source lines are left out", error->message);
    }
    return true;
}
