#include "scan/inputs/scanner.h"

#include "base/text.h"

#include <string.h>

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

void scanner_note(Scanner *scanner, const char *text, const char *subject)
{
    add_remark(scanner, text, subject, false);
}

void scanner_skip(Scanner *scanner, const char *text, const char *subject)
{
    add_remark(scanner, text, subject, true);
}

void scanner_add_without_lds(Scanner *scanner, const StoreSource *source,
                             const CompiledKernel *kernel)
{
    pthread_mutex_lock(&scanner->lock);
    Arena *arena = &scanner->arena;
    LIST_PUSH(arena, &scanner->without_lds,
              (KernelName){source->file, arena_string(arena, source->object.target.name),
                           arena_string(arena, kernel->symbol), kernel->code_hash});
    pthread_mutex_unlock(&scanner->lock);
}

void scanner_advance(Scanner *scanner, double share)
{
    pthread_mutex_lock(&scanner->lock);
    scanner->done += share;
    progress_update(&scanner->progress, "Scanning", scanner->done);
    pthread_mutex_unlock(&scanner->lock);
}

void scanner_add_target(Scanner *scanner, const char *processor, bool is_wanted)
{
    pthread_mutex_lock(&scanner->lock);
    add_once(&scanner->arena, is_wanted ? &scanner->found_targets : &scanner->other_targets,
             processor);
    pthread_mutex_unlock(&scanner->lock);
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
            scanner_skip(scanner, "--target: there is no code for", *target);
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

bool scanner_finish(Arena *arena, Scanner *scanner, Scan *scan, Error *error)
{
    if (!store_finish(&scanner->store, error)) {
        scanner_note(scanner, MANGLED_NOTE, error->message);
    }
    write_notes(arena, scanner, scan);
    keep_without_lds(arena, scanner, scan);
    scan->matched = scanner->kernels_matched;
    return scanner->kernels_named > 0 || explain_nothing(scanner, error);
}
