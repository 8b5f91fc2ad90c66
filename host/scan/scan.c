/* A scan is three nested loops, whose steps share the cores: files, the device code in each, and
 * batches of kernels. A batch is disassembled by itself, so memory does not grow with an object.
 * Each step works in an arena of its own, and copies what lasts into the scan's under one lock. */
#include "scan/scan.h"

#include "base/map.h"
#include "base/text.h"
#include "object/container.h"
#include "object/tools.h"
#include "scan/workers.h"

#include <inttypes.h>
#include <pthread.h>
#include <string.h>

/* Starting llvm-objdump costs about as much as 40 KB of code does. A batch also copies its whole
 * object, so a very large one has larger batches. */
enum { BATCH_CODE_BYTES = 2 << 20, MOST_BATCHES = 64 };

#define BITCODE_NOTE                                                                               \
    "skipped bitcode, in which no instructions are chosen yet (with -fgpu-rdc, scan the linked "   \
    "program)"

const char *const standing_names[] = {"misaligned", "conflict",  "serial", "unknown",
                                      "clean",      "unreached", NULL};

/* A note is given once, however many kernels or objects it is true of. */
typedef struct {
    const char *text;
    Strings subjects;
} PendingNote;

typedef struct {
    const ScanRequest *request;
    Workers workers;
    pthread_mutex_t lock; /* for all below */
    Arena *arena;
    Scan *scan;
    Map texts;
    Map layouts;
    Map originals; /* indexes in the scan's kernels, by original_key() */
    GROUPS(PendingNote) notes;
    Strings found_targets; /* those that the request asks for */
    Strings other_targets;
    size_t kernels_seen;
    double done;
} Scanner;

/* Where in the input a step is, and its share of the whole for the progress line. */
typedef struct {
    Scanner *scanner;
    const char *file;
    const Container *container;
    size_t place[3];
    double share;
} Position;

typedef struct {
    Position position;
    size_t level; /* of `place` */
    DeviceCodes codes;
    double bytes;
} CodeLoop;

typedef struct {
    Position position;
    CodeObject object;
    LIST(CompiledKernels) batches;
    Arena *arena; /* it and the rest are under the scanner's lock */
    LIST(ScanRow *) rows;
    size_t kernels_kept;
} BatchLoop;

static void add_once(Arena *arena, Strings *strings, const char *text)
{
    if (!strings_hold(strings, text)) {
        LIST_PUSH(arena, strings, arena_string(arena, text));
    }
}

static void add_note(Scanner *scanner, const char *text, const char *subject)
{
    pthread_mutex_lock(&scanner->lock);
    Arena *arena = scanner->arena;
    PendingNote *pending = GROUP_FOR(arena, &scanner->notes, text, {0});
    pending->text = pending->text != NULL ? pending->text : arena_string(arena, text);
    if (subject != NULL) {
        add_once(arena, &pending->subjects, subject);
    }
    pthread_mutex_unlock(&scanner->lock);
}

static void advance(Scanner *scanner, double share)
{
    pthread_mutex_lock(&scanner->lock);
    scanner->done += share;
    scanner->request->progress(scanner->request->progress_context, "Scanning", scanner->done);
    pthread_mutex_unlock(&scanner->lock);
}

/* A library repeats a few mnemonics, reasons and locations a million times. */
static const char *keep_text(Scanner *scanner, const char *text)
{
    void **slot = map_slot(scanner->arena, &scanner->texts, text);
    if (*slot == NULL) {
        *slot = arena_string(scanner->arena, text);
    }
    return *slot;
}

static Standing standing_of(const Site *site)
{
    static const Standing by_verdict[] = {[BANK_CLEAN] = STANDING_CLEAN,
                                          [BANK_CONFLICT] = STANDING_CONFLICT,
                                          [BANK_SERIAL] = STANDING_SERIAL,
                                          [BANK_UNKNOWN] = STANDING_UNKNOWN,
                                          [BANK_MISALIGNED] = STANDING_MISALIGNED};
    return site->is_unreached ? STANDING_UNREACHED : by_verdict[site->verdict];
}

static void tally_add(ScanTally *tally, const ScanRow *row)
{
    const Site *site = &row->site;
    tally->instructions[row->standing]++;
    tally->partial += site->is_partial && row->standing < STANDING_UNKNOWN;
    tally->outside += site->is_outside;
    tally->ways = site->ways > tally->ways ? site->ways : tally->ways;
    tally->base_cycles += site->base_cycles;
    tally->extra_cycles += site->extra_cycles;
}

size_t tally_unjudged(const ScanTally *tally)
{
    return tally->instructions[STANDING_UNKNOWN] + tally->partial;
}

static ScanRow keep_row(Scanner *scanner, Arena *scratch, const Machine *machine, Site site)
{
    Arena *arena = scanner->arena;
    site.text = keep_text(scanner, arena_copy(scratch, site.text, strcspn(site.text, " \t")));
    site.reason.text = keep_text(scanner, site.reason.text);
    const char *key = arena_printf(scratch, "%s %u %s %d", machine->target.name, machine->wave_size,
                                   site.text, site.layout->evidence);
    Layout *layout = MAP_ITEM(arena, &scanner->layouts, key, Layout);
    *layout = *site.layout;
    site.layout = layout;
    if (site.worst != NULL) {
        WorstPart *worst = memcpy(NEW(arena, WorstPart, 1), site.worst, sizeof *worst);
        worst->instruction =
            memcpy(NEW(arena, Instruction, 1), worst->instruction, sizeof(Instruction));
        worst->layout = layout;
        site.worst = worst;
    }
    site.instruction = NULL;
    site.visits = (Visits){0};
    return (ScanRow){site, standing_of(&site), "", ""};
}

static Remedies search_fixes(Arena *arena, const Walk *walk, const BankFile *banks)
{
    const uint32_t *block = walk->block.size;
    Workload workload = {.machine = walk->machine,
                         .banks = banks,
                         .threads = block[0] * block[1] * block[2],
                         .lds_bytes = walk->lds_bytes};
    LIST_EACH (site, &walk->sites) {
        if (site->is_unreached) {
            continue;
        }
        if (site->instruction != NULL && (site->kind == SITE_DS || site->kind == SITE_FLAT)) {
            LIST_PUSH(arena, &workload.traffics,
                      (Traffic){.instruction = site->instruction,
                                .layout = site->layout,
                                .visits = site->visits,
                                .is_partial = site->is_partial || site->lacks_visits ||
                                              site->verdict == BANK_UNKNOWN});
        } else {
            workload.unjudged++;
        }
    }
    return fixes_search(arena, &workload);
}

static Remedies keep_remedies(Arena *arena, const Remedies *remedies)
{
    Remedies kept = *remedies;
    kept.regions = (__typeof__(kept.regions)){0};
    LIST_EACH (region, &remedies->regions) {
        Region copy = *region;
        copy.fixes = (__typeof__(copy.fixes)){0};
        LIST_EACH (fix, &region->fixes) {
            LIST_PUSH(arena, &copy.fixes, *fix);
        }
        LIST_PUSH(arena, &kept.regions, copy);
    }
    return kept;
}

/* Equal for kernels that are the same in all but their address. */
static const char *original_key(Arena *arena, const BatchLoop *loop, const CompiledKernel *kernel)
{
    const KernelMetadata *metadata = &kernel->metadata;
    const uint64_t facts[] = {text_hash(kernel->code.data, kernel->code.size),
                              text_hash(&kernel->descriptor, sizeof kernel->descriptor),
                              text_hash(metadata->required_block, sizeof metadata->required_block),
                              metadata->largest_group, metadata->arguments.count};
    return arena_printf(arena, "%zu %s %" PRIx64 " %s", loop->position.place[0],
                        loop->object.target.name, text_hash(facts, sizeof facts), kernel->symbol);
}

/* Takes the result of a kernel that was scanned in another object, which a library has many of. */
static bool copy_original(BatchLoop *loop, const CompiledKernel *compiled)
{
    Scanner *scanner = loop->position.scanner;
    const char *key = original_key(loop->arena, loop, compiled);
    pthread_mutex_lock(&scanner->lock);
    const size_t *index = map_find(&scanner->originals, key);
    if (index != NULL) {
        const ScannedKernel original = scanner->scan->kernels.items[*index];
        ScannedKernel kernel = original;
        memcpy(kernel.place, loop->position.place, sizeof kernel.place);
        kernel.entry = compiled->entry;
        kernel.has_lines = loop->object.has_lines;
        kernel.rows.items = NEW(scanner->arena, ScanRow, kernel.rows.count);
        for (size_t place = 0; place < kernel.rows.count; place++) {
            ScanRow *row = &kernel.rows.items[place];
            *row = (ScanRow){original.rows.items[place].site, original.rows.items[place].standing,
                             "", ""};
            row->site.address += kernel.entry - original.entry;
            LIST_PUSH(loop->arena, &loop->rows, row);
        }
        LIST_PUSH(scanner->arena, &scanner->scan->kernels, kernel);
        loop->kernels_kept++;
    }
    pthread_mutex_unlock(&scanner->lock);
    return index != NULL;
}

static void keep_kernel(BatchLoop *loop, Arena *scratch, const CompiledKernel *compiled,
                        ScannedKernel kernel)
{
    Scanner *scanner = loop->position.scanner;
    const Sites sites = kernel.walk.sites;
    kernel.walk.sites = (Sites){0};
    kernel.walk.misfits = (Strings){0};
    kernel.file = loop->position.file;
    memcpy(kernel.place, loop->position.place, sizeof kernel.place);
    const char *key = original_key(scratch, loop, compiled);

    pthread_mutex_lock(&scanner->lock);
    if (kernel.walk.is_self_contained && compiled->code.size > 0) {
        *MAP_ITEM(scanner->arena, &scanner->originals, key, size_t) = scanner->scan->kernels.count;
    }
    kernel.symbol = keep_text(scanner, kernel.symbol);
    kernel.walk.machine.target.name = keep_text(scanner, kernel.walk.machine.target.name);
    kernel.remedies = keep_remedies(scanner->arena, &kernel.remedies);
    kernel.remedies.machine = kernel.walk.machine;
    kernel.rows.items = NEW(scanner->arena, ScanRow, sites.count);
    LIST_EACH (site, &sites) {
        ScanRow *row = &kernel.rows.items[kernel.rows.count++];
        *row = keep_row(scanner, scratch, &kernel.walk.machine, *site);
        tally_add(&kernel.tally, row);
        LIST_PUSH(loop->arena, &loop->rows, row);
    }
    LIST_PUSH(scanner->arena, &scanner->scan->kernels, kernel);
    loop->kernels_kept++;
    pthread_mutex_unlock(&scanner->lock);
}

static bool scan_kernel(BatchLoop *loop, Walker *walker, const CompiledKernel *compiled,
                        Error *error)
{
    Scanner *scanner = loop->position.scanner;
    const WalkOptions *options = &scanner->request->walk;
    Arena scratch = {0};
    ScannedKernel kernel = {
        .symbol = compiled->symbol, .entry = compiled->entry, .has_lines = loop->object.has_lines};
    const bool ran = walker_run(&scratch, walker, compiled, &kernel.walk, error);
    if (ran && kernel.walk.sites.count > 0) {
        LIST_EACH (misfit, &kernel.walk.misfits) {
            add_note(scanner, *misfit, NULL);
        }
        if (options->keeps_visits) {
            kernel.remedies = search_fixes(&scratch, &kernel.walk, options->banks);
        }
        keep_kernel(loop, &scratch, compiled, kernel);
    }
    arena_free(&scratch);
    return ran;
}

/* Addresses still say where a finding is, so a failure is only noted. */
static void find_lines(const BatchLoop *loop, Arena *arena)
{
    Scanner *scanner = loop->position.scanner;
    uint64_t *addresses = NEW(arena, uint64_t, loop->rows.count);
    for (size_t index = 0; index < loop->rows.count; index++) {
        addresses[index] = loop->rows.items[index]->site.address;
    }
    CallChains chains = {0};
    Error error;
    if (!tool_find_lines(arena, loop->object.bytes, addresses, loop->rows.count, &chains, &error)) {
        add_note(scanner, "source lines are left out", error.message);
        return;
    }
    pthread_mutex_lock(&scanner->lock);
    for (size_t index = 0; index < loop->rows.count; index++) {
        const Strings *chain = &chains.items[index];
        const char *callers = "";
        for (size_t frame = 1; frame < chain->count; frame++) {
            callers = text_join(arena, callers, " < ", chain->items[frame]);
        }
        loop->rows.items[index]->location =
            keep_text(scanner, chain->count > 0 ? chain->items[0] : "");
        loop->rows.items[index]->inlined_at = keep_text(scanner, callers);
    }
    pthread_mutex_unlock(&scanner->lock);
}

static bool scan_batch_in(Arena *arena, BatchLoop *loop, const CompiledKernels *batch, Error *error)
{
    Scanner *scanner = loop->position.scanner;
    const CodeObject *object = &loop->object;
    Listing listing;
    if (!tool_disassemble(arena, code_object_with_only(arena, object, batch), &object->target,
                          batch->items->descriptor.wave_size, &listing, error)) {
        return false;
    }
    Walker *walker = walker_make(arena, object, &listing, &scanner->request->walk);
    LIST_EACH (kernel, batch) {
        if (!scan_kernel(loop, walker, kernel, error)) {
            return false;
        }
        advance(scanner, loop->position.share / (double)(loop->batches.count * batch->count));
    }
    return true;
}

static bool scan_batch(void *context, size_t index, Error *error)
{
    BatchLoop *loop = context;
    Arena arena = {0};
    const bool done = scan_batch_in(&arena, loop, &loop->batches.items[index], error);
    arena_free(&arena);
    return done;
}

/* A symbol serves as a name, so a failure is only noted. */
static void demangle(Scanner *scanner, Arena *arena, Strings *names)
{
    Error error;
    if (!tool_demangle(arena, names, &error)) {
        add_note(scanner, "names stay mangled", error.message);
    }
}

static CompiledKernels kernels_named(Scanner *scanner, Arena *arena, const CompiledKernels *kernels)
{
    const char *wanted = scanner->request->kernel;
    if (wanted == NULL) {
        return *kernels;
    }
    Strings titles = {0};
    LIST_EACH (kernel, kernels) {
        LIST_PUSH(arena, &titles, kernel->symbol);
    }
    demangle(scanner, arena, &titles);
    CompiledKernels named = {0};
    for (size_t index = 0; index < kernels->count; index++) {
        if (strstr(kernels->items[index].symbol, wanted) != NULL ||
            strstr(titles.items[index], wanted) != NULL) {
            LIST_PUSH(arena, &named, kernels->items[index]);
        }
    }
    return named;
}

/* The disassembler takes one wave size at a time. */
static void make_batches(Arena *arena, const CompiledKernels *kernels, BatchLoop *loop)
{
    const size_t share = loop->object.bytes.size / MOST_BATCHES;
    const size_t most = share > BATCH_CODE_BYTES ? share : BATCH_CODE_BYTES;
    for (uint32_t wave_size = 32; wave_size <= MAX_WAVE_SIZE; wave_size *= 2) {
        size_t bytes = most;
        LIST_EACH (kernel, kernels) {
            if (kernel->descriptor.wave_size != wave_size || copy_original(loop, kernel)) {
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

static bool scan_object(Arena *arena, Position position, const DeviceCode *code, Error *error)
{
    Scanner *scanner = position.scanner;
    Target target;
    target_find(target_processor(arena, code->target_id), &target);
    Bytes bytes;
    if (!container_extract(arena, code, &bytes, error)) {
        return false;
    }
    BatchLoop loop = {.position = position, .arena = arena};
    if (bytes.size == 0) {
        add_note(scanner, BITCODE_NOTE, position.file);
    } else if (!code_object_open(arena, bytes, &target, &loop.object, error)) {
        return false;
    }
    const CompiledKernels named = kernels_named(scanner, arena, &loop.object.kernels);
    const CompiledKernels users = code_object_lds_kernels(arena, &loop.object, &named);
    make_batches(arena, &users, &loop);

    pthread_mutex_lock(&scanner->lock);
    scanner->kernels_seen += loop.object.kernels.count;
    scanner->scan->matched += named.count;
    pthread_mutex_unlock(&scanner->lock);
    advance(scanner, loop.batches.count == 0 ? position.share : 0);
    if (!workers_run(&scanner->workers, loop.batches.count, scan_batch, &loop, error)) {
        return false;
    }
    if (loop.object.has_lines && (scanner->request->wants_lines || loop.kernels_kept == 1)) {
        find_lines(&loop, arena);
    }
    return true;
}

static bool scan_codes(Arena *arena, Position position, size_t level, const DeviceCodes *codes,
                       Error *error);

static bool scan_code(void *context, size_t index, Error *error)
{
    const CodeLoop *loop = context;
    const DeviceCode *code = &loop->codes.items[index];
    Position position = loop->position;
    position.place[loop->level] = index;
    position.share *= (double)code->bytes.size / loop->bytes;
    Arena arena = {0};
    DeviceCodes entries;
    const bool done = code->form == CODE_COMPRESSED
                          ? container_list_compressed(&arena, code->bytes, &entries, error) &&
                                scan_codes(&arena, position, loop->level + 1, &entries, error)
                          : scan_object(&arena, position, code, error) ||
                                FAIL_WITHIN(error, "the code for %s", code->target_id);
    container_release(position.container, code->bytes);
    arena_free(&arena);
    return done;
}

static bool is_wanted(Arena *arena, const Position *position, const DeviceCode *code)
{
    Scanner *scanner = position->scanner;
    const Strings *asked = &scanner->request->targets;
    if (code->form == CODE_COMPRESSED) {
        return true;
    }
    if (code->form == CODE_BITCODE) {
        add_note(scanner, BITCODE_NOTE, position->file);
        return false;
    }
    const char *processor = target_processor(arena, code->target_id);
    const bool is_asked = asked->count == 0 || strings_hold(asked, processor);
    Target target;
    const bool is_known = target_find(processor, &target);
    if (is_asked && !is_known) {
        add_note(scanner, "skipped code for targets that dsbench does not know", processor);
    }
    pthread_mutex_lock(&scanner->lock);
    add_once(scanner->arena,
             is_asked && is_known ? &scanner->found_targets : &scanner->other_targets, processor);
    pthread_mutex_unlock(&scanner->lock);
    return is_asked && is_known;
}

static bool scan_codes(Arena *arena, Position position, size_t level, const DeviceCodes *codes,
                       Error *error)
{
    const Strings *asked = &position.scanner->request->targets;
    CodeLoop loop = {.position = position, .level = level};
    LIST_EACH (code, codes) {
        if (code->form == CODE_ASSEMBLY && *code->target_id == '\0') {
            if (asked->count != 1) {
                return FAIL(error, EXIT_BAD_INPUT,
                            "it has no .amdgcn_target directive; name its chip with --target");
            }
            code->target_id = asked->items[0];
        }
        if (is_wanted(arena, &position, code)) {
            LIST_PUSH(arena, &loop.codes, *code);
            loop.bytes += (double)code->bytes.size;
        }
    }
    advance(position.scanner, loop.codes.count == 0 ? position.share : 0);
    return workers_run(&position.scanner->workers, loop.codes.count, scan_code, &loop, error);
}

static bool scan_file(void *context, size_t index, Error *error)
{
    Scanner *scanner = context;
    const Strings *files = &scanner->request->files;
    Arena arena = {0};
    Container container;
    const Position position = {
        scanner, input_name(files->items[index]), &container, {index}, 1 / (double)files->count};
    DeviceCodes codes;
    const bool done = container_open(&arena, files->items[index], &container, error) &&
                      ((container_list(&arena, container.bytes, &codes, error) &&
                        scan_codes(&arena, position, 1, &codes, error)) ||
                       FAIL_WITHIN(error, "%s", position.file));
    container_close(&container);
    arena_free(&arena);
    return done;
}

static int by_place(const void *left_item, const void *right_item)
{
    const ScannedKernel *left = left_item;
    const ScannedKernel *right = right_item;
    const int orders[] = {ORDER(left->place[0], right->place[0]),
                          ORDER(left->place[1], right->place[1]),
                          ORDER(left->place[2], right->place[2]), ORDER(left->entry, right->entry),
                          strcmp(left->symbol, right->symbol)};
    return first_order(orders, COUNT_OF(orders));
}

/* Each translation unit that uses a template has a copy of its kernel, and so has each of a
 * target's xnack modes. */
static const char *copy_key(Arena *arena, const ScannedKernel *kernel)
{
    uint64_t hash = 0;
    LIST_EACH (row, &kernel->rows) {
        const uint64_t facts[] = {hash,
                                  text_hash(row->site.text, strlen(row->site.text)),
                                  row->standing,
                                  row->site.is_outside,
                                  row->site.base_cycles,
                                  row->site.extra_cycles};
        hash = text_hash(facts, sizeof facts);
    }
    return arena_printf(arena, "%zu %s %u %" PRIx64 " %s", kernel->place[0],
                        kernel->walk.machine.target.name, kernel->walk.machine.wave_size, hash,
                        kernel->symbol);
}

static void order_kernels(Scanner *scanner)
{
    Scan *scan = scanner->scan;
    LIST_SORT(&scan->kernels, by_place);
    Arena scratch = {0};
    Map seen = {0};
    Strings titles = {0};
    LIST_EACH (kernel, &scan->kernels) {
        if (map_add(&scratch, &seen, copy_key(&scratch, kernel))) {
            scan->kernels.items[titles.count] = *kernel;
            LIST_PUSH(&scratch, &titles, kernel->symbol);
        }
    }
    scan->kernels.count = titles.count;
    demangle(scanner, &scratch, &titles);
    for (size_t index = 0; index < titles.count; index++) {
        ScannedKernel *kernel = &scan->kernels.items[index];
        kernel->title = keep_text(scanner, titles.items[index]);
        LIST_EACH (row, &kernel->rows) {
            tally_add(&scan->tally, row);
        }
    }
    arena_free(&scratch);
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

static void write_notes(Scanner *scanner)
{
    Arena *arena = scanner->arena;
    LIST_EACH (target, &scanner->request->targets) {
        if (scanner->found_targets.count > 0 && !strings_hold(&scanner->found_targets, *target)) {
            add_note(scanner, "--target: there is no code for", *target);
        }
    }
    LIST_EACH (pending, &scanner->notes) {
        const char *subjects = sorted_list(arena, &(*pending)->subjects);
        LIST_PUSH(arena, &scanner->scan->notes, text_join(arena, (*pending)->text, ": ", subjects));
    }
    LIST_SORT(&scanner->scan->notes, by_text);
}

static bool explain_nothing(Scanner *scanner, Error *error)
{
    const ScanRequest *request = scanner->request;
    const char *name =
        request->files.count == 1 ? input_name(request->files.items[0]) : "the files";
    if (scanner->kernels_seen > 0) {
        return FAIL(error, EXIT_BAD_INPUT, "--kernel: none of the %zu in %s has '%s' in its name",
                    scanner->kernels_seen, name, request->kernel);
    }
    if (scanner->found_targets.count == 0 && scanner->other_targets.count > 0) {
        return FAIL(error, EXIT_BAD_INPUT, "nothing to scan in %s, whose code is for %s", name,
                    sorted_list(scanner->arena, &scanner->other_targets));
    }
    return FAIL(error, EXIT_BAD_INPUT, "no compiled kernel in %s", name);
}

bool scan_files(Arena *arena, const ScanRequest *request, Scan *scan, Error *error)
{
    *scan = (Scan){0};
    Scanner scanner = {
        .request = request, .lock = PTHREAD_MUTEX_INITIALIZER, .arena = arena, .scan = scan};
    workers_start(&scanner.workers);
    if (!workers_run(&scanner.workers, request->files.count, scan_file, &scanner, error)) {
        return false;
    }
    order_kernels(&scanner);
    write_notes(&scanner);
    return scan->matched > 0 || explain_nothing(&scanner, error);
}
