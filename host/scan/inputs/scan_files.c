/* A scan is three nested loops, whose steps share the cores: files, the device code in each, and
 * batches of kernels. Each step works in an arena of its own, and hands its kernels to the store.
 */
#include "scan/inputs/scan.h"

#include "base/text.h"
#include "scan/inputs/object_scan.h"

#include <string.h>

#define KPACK_NOTE                                                                                 \
    "skipped files whose GPU code was moved to kpack archives (scan the .kpack file of your "      \
    "chip, in the folder .kpack of that ROCm)"

typedef struct {
    InputPart part;
    DeviceCodes codes;
    double bytes;
} CodeLoop;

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
        done = object_scan(&arena, part, code, error) ||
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
            scanner_skip(scanner, "skipped code that is compressed twice", part->file);
        }
        return !part->is_unpacked;
    }
    const char *processor = target_processor(arena, code->target_id);
    const bool is_asked = asked->count == 0 || strings_hold(asked, processor);
    if (code->form == CODE_BITCODE || code->form == CODE_IN_KPACK) {
        if (is_asked || *processor == '\0') {
            scanner_skip(scanner, code->form == CODE_BITCODE ? BITCODE_NOTE : KPACK_NOTE,
                         part->file);
        }
        return false;
    }
    Target target;
    const bool is_known = target_find(processor, &target);
    if (is_asked && !is_known) {
        scanner_skip(scanner, "skipped code for targets that dsbench does not know", processor);
    }
    scanner_add_target(scanner, processor, is_asked && is_known);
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
            scanner_note(scanner, "generic code was scanned as that of a chip",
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
    scanner_advance(part.scanner, loop.codes.count == 0 ? part.share : 0);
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

bool scan_files(Arena *arena, const ScanRequest *request, Scan *scan, Error *error)
{
    *scan = (Scan){0};
    Scanner scanner = {.request = request,
                       .store = {PTHREAD_MUTEX_INITIALIZER, arena, .scan = scan},
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .progress = progress_start()};
    workers_start(&scanner.workers);
    const bool done =
        input_files_find(arena, &request->files, &scanner.files, error) &&
        workers_run(&scanner.workers, scanner.files.count, scan_file, &scanner, error) &&
        scanner_finish(arena, &scanner, scan, error);
    progress_clear(&scanner.progress);
    arena_free(&scanner.arena);
    return done;
}
