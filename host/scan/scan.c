/* A scan is three nested loops, whose steps share the cores: files, the device code in each, and
 * batches of kernels. A batch is disassembled by itself, so memory does not grow with an object.
 * Each step works in an arena of its own, and hands its kernels to the store. */
#include "scan/scan.h"

#include "base/progress.h"
#include "base/text.h"
#include "object/container.h"
#include "object/input_files.h"
#include "object/tools.h"
#include "scan/kernel_scan.h"
#include "scan/store.h"
#include "scan/workers.h"

#include <string.h>

/* Starting llvm-objdump costs about as much as 40 KB of code does. A batch also copies its whole
 * object, so a very large one has larger batches. */
enum { BATCH_CODE_BYTES = 2 << 20, MOST_BATCHES = 64 };

#define MANGLED_NOTE "names stay mangled"
#define BITCODE_NOTE                                                                               \
    "skipped bitcode, in which no instructions are chosen yet (with -fgpu-rdc, scan the linked "   \
    "program)"

#define KPACK_NOTE                                                                                 \
    "skipped files whose GPU code was moved to kpack archives (scan the .kpack file of your "      \
    "chip, in the folder .kpack of that ROCm)"

/* A note is given once, however many kernels or objects it is true of. */
typedef struct {
    const char *text;
    Strings subjects;
    bool is_gap;
} PendingNote;

typedef struct {
    const ScanRequest *request;
    InputFiles files;
    Workers workers;
    KernelStore store;
    atomic_size_t kernels_seen;
    atomic_size_t kernels_named;
    atomic_size_t kernels_matched;

    pthread_mutex_t lock; /* for all below */
    Arena arena;
    GROUPS(PendingNote) notes;
    LIST(KernelName) without_lds;
    Strings found_targets; /* those that the request asks for */
    Strings other_targets;
    Progress progress;
    double done;
} Scanner;

/* A file, or a piece of device code in it. */
typedef struct {
    Scanner *scanner;
    const char *file;
    const Container *container;
    CodePlace place;
    double share;     /* of the whole scan, for the progress line */
    bool is_unpacked; /* from compressed code */
} InputPart;

typedef struct {
    InputPart part;
    DeviceCodes codes;
    double bytes;
} CodeLoop;

typedef struct {
    Scanner *scanner;
    double share;
    StoreSource source;
    LIST(CompiledKernels) batches;
    Map launches; /* by symbol, if the request chooses them */
} BatchLoop;

static void add_once(Arena *arena, Strings *strings, const char *text)
{
    if (!strings_hold(strings, text)) {
        LIST_PUSH(arena, strings, arena_string(arena, text));
    }
}

static void add_remark(Scanner *scanner, const char *text, const char *subject, bool is_gap)
{
    pthread_mutex_lock(&scanner->lock);
    Arena *arena = &scanner->arena;
    PendingNote *pending = GROUP_FOR(arena, &scanner->notes, text, {0});
    pending->text = pending->text != NULL ? pending->text : arena_string(arena, text);
    pending->is_gap = is_gap;
    if (subject != NULL) {
        add_once(arena, &pending->subjects, subject);
    }
    pthread_mutex_unlock(&scanner->lock);
}

static void add_note(Scanner *scanner, const char *text, const char *subject)
{
    add_remark(scanner, text, subject, false);
}

static void add_gap(Scanner *scanner, const char *text, const char *subject)
{
    add_remark(scanner, text, subject, true);
}

static void add_without_lds(Scanner *scanner, const StoreSource *source,
                            const CompiledKernel *kernel)
{
    pthread_mutex_lock(&scanner->lock);
    Arena *arena = &scanner->arena;
    LIST_PUSH(arena, &scanner->without_lds,
              (KernelName){source->file, arena_string(arena, source->object.target.name),
                           arena_string(arena, kernel->symbol), kernel->code_hash});
    pthread_mutex_unlock(&scanner->lock);
}

static void advance(Scanner *scanner, double share)
{
    pthread_mutex_lock(&scanner->lock);
    scanner->done += share;
    progress_update(&scanner->progress, "Scanning", scanner->done);
    pthread_mutex_unlock(&scanner->lock);
}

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
        add_gap(scanner, "skipped kernels that have no code where they start", compiled->symbol);
        return false;
    }
    if (kernel.sites.count == 0) {
        add_without_lds(scanner, &loop->source, compiled);
        return false;
    }
    LIST_EACH (misfit, &launch.misfits) {
        add_note(scanner, *misfit, NULL);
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
    LIST_EACH (function, listing) {
        if (function->statements.count == 0) {
            continue;
        }
        const uint64_t start = function->statements.items->address;
        if (whole != NULL && whole->statements.items->address < start &&
            !code_object_divides(object, whole->statements.items->address, start)) {
            listing_join(arena, whole, function);
        } else {
            whole = function;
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
        advance(loop->scanner, loop->share / (double)(loop->batches.count * batch->count));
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
    Strings titles = {0};
    LIST_EACH (kernel, &object->kernels) {
        LIST_PUSH(arena, &titles, kernel->symbol);
    }
    Error error;
    if ((wanted != NULL || scanner->request->choose_launches != NULL) &&
        !tool_demangle(arena, &titles, &error)) {
        add_note(scanner, MANGLED_NOTE, error.message);
    }
    CompiledKernels chosen = {0};
    for (size_t index = 0; index < titles.count; index++) {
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

static bool is_repeat(BatchLoop *loop, const CompiledKernel *kernel)
{
    return loop->scanner->request->choose_launches == NULL &&
           store_add_repeat(&loop->scanner->store, &loop->source, kernel);
}

/* Of the kernels that need a run. The disassembler takes one wave size at a time. */
static void make_batches(Arena *arena, const CompiledKernels *kernels, BatchLoop *loop)
{
    const size_t share = loop->source.object.bytes.size / MOST_BATCHES;
    const size_t most = MAX(share, BATCH_CODE_BYTES);
    for (uint32_t wave_size = 32; wave_size <= MAX_WAVE_SIZE; wave_size *= 2) {
        size_t bytes = most;
        LIST_EACH (kernel, kernels) {
            if (kernel->descriptor.wave_size != wave_size || is_repeat(loop, kernel)) {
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

static bool scan_object(Arena *arena, InputPart part, const DeviceCode *code, Error *error)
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
        add_gap(scanner, BITCODE_NOTE, part.file);
    } else if (!code_object_open(arena, bytes, &target, object, error)) {
        return false;
    }
    const CompiledKernels chosen = choose_kernels(arena, &loop);
    CompiledKernels users = {0};
    LIST_EACH (kernel, &chosen) {
        if (code_object_may_use_lds(object, kernel)) {
            LIST_PUSH(arena, &users, *kernel);
        } else {
            add_without_lds(scanner, &loop.source, kernel);
        }
    }
    make_batches(arena, &users, &loop);
    advance(scanner, loop.batches.count == 0 ? part.share : 0);
    if (!workers_run(&scanner->workers, loop.batches.count, scan_batch, &loop, error)) {
        return false;
    }
    /* Addresses still say where a finding is, so a failure is only noted. */
    if (object->has_lines && (scanner->request->wants_lines || loop.source.stored.count == 1) &&
        !store_add_lines(&scanner->store, &loop.source, error)) {
        add_note(scanner, "source lines are left out", error->message);
    }
    return true;
}

static bool scan_codes(Arena *arena, InputPart part, const DeviceCodes *codes, Error *error);

static bool is_compressed(const DeviceCode *code)
{
    return code->form == CODE_COMPRESSED || code->form == CODE_ZSTD;
}

static bool scan_code(void *context, size_t index, Error *error)
{
    const CodeLoop *loop = context;
    const DeviceCode *code = &loop->codes.items[index];
    InputPart part = loop->part;
    if (part.is_unpacked) {
        part.place.entry = index;
    } else {
        part.place.code = index;
    }
    part.share *= (double)code->bytes.size / loop->bytes;
    SCRATCH_ARENA(arena);
    DeviceCodes entries;
    bool done;
    if (is_compressed(code)) {
        part.is_unpacked = true;
        done = container_list_compressed(&arena, code, &entries, error) &&
               scan_codes(&arena, part, &entries, error);
    } else {
        done = scan_object(&arena, part, code, error) ||
               FAIL_WITHIN(error, "the code for %s", code->target_id);
    }
    container_release(part.container, code->bytes);
    return done;
}

static bool is_wanted(Arena *arena, const InputPart *part, const DeviceCode *code)
{
    Scanner *scanner = part->scanner;
    const Strings *asked = &scanner->request->targets;
    if (is_compressed(code)) {
        if (part->is_unpacked) {
            add_gap(scanner, "skipped code that is compressed twice", part->file);
        }
        return !part->is_unpacked;
    }
    const char *processor = target_processor(arena, code->target_id);
    const bool is_asked = asked->count == 0 || strings_hold(asked, processor);
    if (code->form == CODE_BITCODE || code->form == CODE_IN_KPACK) {
        if (is_asked || *processor == '\0') {
            add_gap(scanner, code->form == CODE_BITCODE ? BITCODE_NOTE : KPACK_NOTE, part->file);
        }
        return false;
    }
    Target target;
    const bool is_known = target_find(processor, &target);
    if (is_asked && !is_known) {
        add_gap(scanner, "skipped code for targets that dsbench does not know", processor);
    }
    pthread_mutex_lock(&scanner->lock);
    add_once(&scanner->arena,
             is_asked && is_known ? &scanner->found_targets : &scanner->other_targets, processor);
    pthread_mutex_unlock(&scanner->lock);
    return is_asked && is_known;
}

/* Generic code counts as code for each chip that was asked for, or else for one chip of each kind
 * that it runs on: gfx942 and gfx950 share their code, but not their banks. */
static DeviceCodes as_chips(Arena *arena, Scanner *scanner, const DeviceCode *code)
{
    const Strings *asked = &scanner->request->targets;
    const GenericTarget *generic = generic_named(target_processor(arena, code->target_id));
    DeviceCodes chips = {0};
    const Target *last = NULL;
    LIST_EACH (chip, &listed_targets) {
        const bool is_new_kind = last == NULL || last->family->isa != chip->family->isa;
        if (generic_covers(generic, chip->name) &&
            (asked->count > 0 ? strings_hold(asked, chip->name) : is_new_kind)) {
            DeviceCode copy = *code;
            copy.target_id =
                arena_printf(arena, "%s%s", chip->name, strchrnul(code->target_id, ':'));
            LIST_PUSH(arena, &chips, copy);
            add_note(scanner, "generic code was scanned as that of a chip",
                     arena_printf(arena, "%s as %s", generic->name, chip->name));
            last = chip;
        }
    }
    if (chips.count == 0) {
        LIST_PUSH(arena, &chips, *code);
    }
    return chips;
}

static bool scan_codes(Arena *arena, InputPart part, const DeviceCodes *codes, Error *error)
{
    const Strings *asked = &part.scanner->request->targets;
    CodeLoop loop = {.part = part};
    LIST_EACH (code, codes) {
        if (code->form == CODE_ASSEMBLY && *code->target_id == '\0') {
            if (asked->count != 1) {
                return FAIL(error, EXIT_BAD_INPUT,
                            "it has no .amdgcn_target directive; name its chip with --target");
            }
            code->target_id = asked->items[0];
        }
        const DeviceCodes chips = as_chips(arena, part.scanner, code);
        LIST_EACH (chip, &chips) {
            if (is_wanted(arena, &part, chip)) {
                LIST_PUSH(arena, &loop.codes, *chip);
                loop.bytes += (double)chip->bytes.size;
            }
        }
    }
    advance(part.scanner, loop.codes.count == 0 ? part.share : 0);
    return workers_run(&part.scanner->workers, loop.codes.count, scan_code, &loop, error);
}

static bool scan_file(void *context, size_t index, Error *error)
{
    Scanner *scanner = context;
    const InputFile *file = &scanner->files.items[index];
    SCRATCH_ARENA(arena);
    Container container;
    const InputPart part = {scanner,
                            input_name(file->path),
                            &container,
                            {.file = index},
                            .share = 1 / (double)scanner->files.count};
    DeviceCodes codes;
    const bool done = container_open(&arena, file->path, &container, error) &&
                      ((container_list(&arena, container.bytes, file->is_named, &codes, error) &&
                        scan_codes(&arena, part, &codes, error)) ||
                       FAIL_WITHIN(error, "%s", part.file));
    container_close(&container);
    return done;
}

static int by_text(const void *left, const void *right)
{
    return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

static const char *sorted_list(Arena *arena, Strings *items)
{
    LIST_SORT(items, by_text);
    const char *list = "";
    LIST_EACH (item, items) {
        list = text_join(arena, list, ", ", *item);
    }
    return list;
}

static void write_notes(Arena *arena, Scanner *scanner, Scan *scan)
{
    LIST_EACH (target, &scanner->request->targets) {
        if (scanner->found_targets.count > 0 && !strings_hold(&scanner->found_targets, *target)) {
            add_gap(scanner, "--target: there is no code for", *target);
        }
    }
    LIST_EACH (pending, &scanner->notes) {
        const char *subjects = sorted_list(arena, &(*pending)->subjects);
        const char *text = arena_string(arena, text_join(arena, (*pending)->text, ": ", subjects));
        LIST_PUSH(arena, &scan->notes, text);
        if ((*pending)->is_gap) {
            LIST_PUSH(arena, &scan->gaps, text);
        }
    }
    LIST_SORT(&scan->notes, by_text);
    LIST_SORT(&scan->gaps, by_text);
}

static int by_name(const void *left_item, const void *right_item)
{
    const KernelName *left = left_item;
    const KernelName *right = right_item;
    return FIRST_ORDER(strcmp(left->file, right->file), strcmp(left->target, right->target),
                       strcmp(left->symbol, right->symbol),
                       ORDER(left->code_hash, right->code_hash));
}

static void keep_without_lds(Arena *arena, Scanner *scanner, Scan *scan)
{
    LIST_SORT(&scanner->without_lds, by_name);
    LIST_EACH (name, &scanner->without_lds) {
        if (name == scanner->without_lds.items || by_name(name - 1, name) != 0) {
            LIST_PUSH(arena, &scan->without_lds,
                      (KernelName){name->file, arena_string(arena, name->target),
                                   arena_string(arena, name->symbol), name->code_hash});
        }
    }
}

static bool explain_nothing(Scanner *scanner, Error *error)
{
    const ScanRequest *request = scanner->request;
    const char *name =
        request->files.count == 1 ? input_name(request->files.items[0]) : "the files";
    if (scanner->kernels_seen > 0) {
        return FAIL(error, EXIT_BAD_INPUT, "--kernel: none of the %zu in %s has '%s' in its name",
                    atomic_load(&scanner->kernels_seen), name, request->kernel);
    }
    if (scanner->found_targets.count == 0 && scanner->other_targets.count > 0) {
        return FAIL(error, EXIT_BAD_INPUT, "nothing to scan in %s, whose code is for %s", name,
                    sorted_list(&scanner->arena, &scanner->other_targets));
    }
    return FAIL(error, EXIT_BAD_INPUT, "no compiled kernel in %s", name);
}

bool scan_files(Arena *arena, const ScanRequest *request, Scan *scan, Error *error)
{
    *scan = (Scan){0};
    Scanner scanner = {.request = request,
                       .store = {PTHREAD_MUTEX_INITIALIZER, arena, .scan = scan},
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .progress = progress_start()};
    workers_start(&scanner.workers);
    bool done = input_files_find(arena, &request->files, &scanner.files, error) &&
                workers_run(&scanner.workers, scanner.files.count, scan_file, &scanner, error);
    if (done) {
        if (!store_finish(&scanner.store, error)) {
            add_note(&scanner, MANGLED_NOTE, error->message);
        }
        write_notes(arena, &scanner, scan);
        keep_without_lds(arena, &scanner, scan);
        scan->matched = scanner.kernels_matched;
        done = scanner.kernels_named > 0 || explain_nothing(&scanner, error);
    }
    progress_clear(&scanner.progress);
    arena_free(&scanner.arena);
    return done;
}
