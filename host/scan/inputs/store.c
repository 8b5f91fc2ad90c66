/* A kernel is run in an arena that is freed at once, so what lasts is copied here, under one lock.
 * A library repeats a few mnemonics, reasons, locations and layouts a million times, and each is
 * kept once. It also has a copy of a template's kernel in every object that uses it. Such a repeat
 * takes the original's results, and the first in the file is the one that stays, so the outcome
 * does not depend on which thread came first. */
#include "scan/inputs/store.h"

#include "base/text.h"
#include "gpu/object/tools.h"

#include <inttypes.h>
#include <string.h>

static const char *keep_text(KernelStore *store, const char *text)
{
    void **slot = map_slot(store->arena, &store->texts, text);
    if (*slot == NULL) {
        *slot = arena_string(store->arena, text);
    }
    return *slot;
}

static Site keep_site(KernelStore *store, Arena *scratch, const Machine *machine, Site site)
{
    Arena *arena = store->arena;
    site.mnemonic = keep_text(store, site.mnemonic);
    site.reason.text = keep_text(store, site.reason.text);
    if (site.worst != NULL) {
        const char *key = arena_printf(scratch, "%s %u %s", machine->target.name,
                                       machine->wave_size, site.mnemonic);
        WorstPart *worst = NEW_COPY(arena, WorstPart, *site.worst);
        worst->instruction = NEW_COPY(arena, Instruction, *worst->instruction);
        worst->layout =
            memcpy(MAP_ITEM(arena, &store->layouts, key, Layout), worst->layout, sizeof(Layout));
        site.worst = worst;
    }
    return site;
}

/* Equal for kernels that are the same in all but their name and address. */
static const char *original_key(Arena *arena, const StoreSource *source,
                                const CompiledKernel *kernel)
{
    return arena_printf(arena, "%s %" PRIx64, source->object.target.name, kernel->code_hash);
}

/* Returns its own copy of the sites. */
static Sites append(KernelStore *store, StoreSource *source, const CompiledKernel *compiled,
                    ScannedKernel kernel)
{
    kernel.file = source->file;
    kernel.place = source->place;
    kernel.has_lines = source->object.has_lines;
    kernel.symbol = keep_text(store, compiled->symbol);
    kernel.entry = compiled->entry;
    kernel.sites.items =
        arena_clone(store->arena, kernel.sites.items, kernel.sites.count * sizeof(Site));
    LIST_PUSH(store->arena, &store->scan->kernels, kernel);
    LIST_PUSH(source->arena, &source->stored, kernel.sites);
    return kernel.sites;
}

void store_add(KernelStore *store, StoreSource *source, const CompiledKernel *compiled,
               ScannedKernel kernel)
{
    SCRATCH_ARENA(scratch);
    const char *key = original_key(&scratch, source, compiled);
    scan_tally_add(&kernel.tally, &kernel.sites);
    pthread_mutex_lock(&store->lock);
    if (kernel.is_self_contained && compiled->code.size > 0) {
        *MAP_ITEM(store->arena, &store->originals, key, size_t) = store->scan->kernels.count;
    }
    kernel.machine.target.name = keep_text(store, kernel.machine.target.name);
    kernel.remedies = remedies_copy(store->arena, &kernel.remedies);
    kernel.remedies.machine = kernel.machine;
    const Sites sites = append(store, source, compiled, kernel);
    LIST_EACH (site, &sites) {
        *site = keep_site(store, &scratch, &kernel.machine, *site);
    }
    pthread_mutex_unlock(&store->lock);
}

bool store_add_repeat(KernelStore *store, StoreSource *source, const CompiledKernel *compiled)
{
    const char *key = original_key(source->arena, source, compiled);
    pthread_mutex_lock(&store->lock);
    const size_t *index = map_find(&store->originals, key);
    if (index != NULL) {
        const ScannedKernel original = store->scan->kernels.items[*index];
        const Sites sites = append(store, source, compiled, original);
        LIST_EACH (site, &sites) {
            const uint64_t distance = compiled->entry - original.entry;
            site->address += distance;
            site->loop += site->loop != 0 ? (uint32_t)distance : 0;
            site->location = site->inlined_at = "";
        }
    }
    pthread_mutex_unlock(&store->lock);
    return index != NULL;
}

bool store_add_lines(KernelStore *store, const StoreSource *source, Error *error)
{
    Arena *arena = source->arena;
    CodeLines lines = {0};
    LIST_EACH (sites, &source->stored) {
        LIST_EACH (site, sites) {
            LIST_PUSH(arena, &lines, (CodeLine){site->address, "", ""});
        }
    }
    if (!tool_find_lines(arena, source->object.bytes, &lines, error)) {
        return false;
    }
    const CodeLine *line = lines.items;
    pthread_mutex_lock(&store->lock);
    LIST_EACH (sites, &source->stored) {
        LIST_EACH (site, sites) {
            site->location = keep_text(store, line->location);
            site->inlined_at = keep_text(store, line->inlined_at);
            line++;
        }
    }
    pthread_mutex_unlock(&store->lock);
    return true;
}

static int by_place(const void *left_item, const void *right_item)
{
    const ScannedKernel *left = left_item;
    const ScannedKernel *right = right_item;
    return FIRST_ORDER(ORDER(left->place.file, right->place.file),
                       ORDER(left->place.code, right->place.code),
                       ORDER(left->place.entry, right->place.entry),
                       ORDER(left->entry, right->entry), strcmp(left->symbol, right->symbol));
}

/* Equal for kernels of one file that have the same name and results, such as those of a target's
 * two xnack modes. */
static const char *copy_key(Arena *arena, const ScannedKernel *kernel)
{
    uint64_t hash = 0;
    LIST_EACH (site, &kernel->sites) {
        const uint64_t mnemonic = text_hash(site->mnemonic, strlen(site->mnemonic));
        const uint64_t facts[] = {hash,
                                  mnemonic,
                                  site->verdict,
                                  site->is_outside,
                                  site->base_cycles,
                                  site->extra_cycles,
                                  site->is_partial,
                                  text_hash(site->per_trip, sizeof site->per_trip)};
        hash = text_hash(facts, sizeof facts);
    }
    return arena_printf(arena, "%zu %s %u %p %" PRIx64 " %s", kernel->place.file,
                        kernel->machine.target.name, kernel->machine.wave_size,
                        (const void *)kernel->launch, hash, kernel->symbol);
}

bool store_finish(KernelStore *store, Error *error)
{
    Scan *scan = store->scan;
    LIST_SORT(&scan->kernels, by_place);
    SCRATCH_ARENA(scratch);
    Map kept = {0};
    Map codes = {0};
    Strings titles = {0};
    LIST_EACH (kernel, &scan->kernels) {
        const char *key = copy_key(&scratch, kernel);
        const bool is_new_code = map_add(
            &scratch, &codes, arena_printf(&scratch, "%" PRIx64 " %s", kernel->code_hash, key));
        ScannedKernel *first = map_find(&kept, key);
        if (first == NULL) {
            first = &scan->kernels.items[titles.count];
            *first = *kernel;
            *map_slot(&scratch, &kept, key) = first;
            LIST_PUSH(&scratch, &titles, first->symbol);
            scan_tally_add(&scan->tally, &first->sites);
        } else if (is_new_code) {
            /* It now stands for this code too, so a baseline must notice a change in either. */
            const bool are_known = first->code_hash != 0 && kernel->code_hash != 0;
            first->code_hash = are_known ? first->code_hash + kernel->code_hash : 0;
        }
    }
    scan->kernels.count = titles.count;
    const bool is_demangled = tool_demangle(&scratch, &titles, error);
    for (size_t index = 0; index < titles.count; index++) {
        scan->kernels.items[index].title = keep_text(store, titles.items[index]);
    }
    return is_demangled;
}
