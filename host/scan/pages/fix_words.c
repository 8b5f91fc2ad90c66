#include "scan/pages/fix_words.h"

#include "base/text.h"
#include "results/words/words.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_PLACES_SHOWN = 3 };

/* ---- Instructions ---- */

static const char *some_of(Arena *arena, const Strings *texts)
{
    const size_t shown = texts->count > MOST_PLACES_SHOWN + 1 ? MOST_PLACES_SHOWN : texts->count;
    return words_list(arena, texts, shown);
}

static const char *name_of(Arena *arena, const FixSubject *subject, uint32_t id)
{
    const NamedInstruction *named = &subject->instructions.items[id];
    return arena_printf(arena, "%s at %s", named->mnemonic, named->place);
}

Strings region_places(Arena *arena, const FixSubject *subject, const Region *region,
                      AccessClass direction)
{
    Strings places = {0};
    LIST_EACH (user, &region->users) {
        if (user->direction == direction) {
            strings_add(arena, &places, subject->instructions.items[user->id].place);
        }
    }
    return places;
}

size_t region_direct_loads(const Region *region)
{
    size_t count = 0;
    LIST_EACH (user, &region->users) {
        count += user->placement == LANES_DIRECT;
    }
    return count;
}

/* ---- A region ---- */

static const char *users_text(Arena *arena, const FixSubject *subject, const Region *region)
{
    const char *text = "";
    for (AccessClass direction = ACCESS_WRITE; direction <= ACCESS_ATOMIC; direction++) {
        size_t count = 0;
        LIST_EACH (user, &region->users) {
            count += user->direction == direction;
        }
        const char *users = text_counted(arena, count, direction_names[direction]);
        if (subject->title == NULL) {
            text = text_join(arena, text, ", ", users);
        } else {
            const Strings places = region_places(arena, subject, region, direction);
            text = text_join(arena, text, "; ",
                             text_join(arena, users, " at ", some_of(arena, &places)));
        }
    }
    return text;
}

static const char *faults_text(Arena *arena, const Region *region)
{
    const char *faults = text_join(
        arena, text_counted(arena, region->misaligned, "misaligned instruction"), ", and ",
        region->cost.extra_cycles == 0
            ? ""
            : arena_printf(arena, "%s on a base of %" PRIu64,
                           text_counted(arena, region->cost.extra_cycles, "extra cycle"),
                           region->base_cycles));
    if (!region->is_priced) {
        return faults;
    }
    return arena_printf(arena, "%s; %.15g LDS cycles against %.15g if clean", faults,
                        region->cost.lds_cycles, region->clean_cycles);
}

static const char *obstacle_text(Arena *arena, const FixSubject *subject, const Region *region)
{
    const uint32_t id = region->obstacles.items[0];
    const char *others = text_counted(arena, region->obstacles.count - 1, "other");
    return arena_printf(
        arena, "No fix is known to be safe: %s may use these bytes, and a fix could tear it%s.",
        text_join(arena, name_of(arena, subject, id), ", like ",
                  *others != '\0' ? arena_printf(arena, "%s,", others) : ""),
        *subject->instructions.items[id].reason != '\0'
            ? arena_printf(arena, ": %s", subject->instructions.items[id].reason)
            : "");
}

static const char *no_fix_text(Arena *arena, const Region *region)
{
    if (region->misaligned > 0) {
        return "No fix was found: no padding that was tried aligns them all.";
    }
    if (region->cost.lds_cycles <= region->clean_cycles) {
        return "The conflict costs nothing, since moving the data takes longer.";
    }
    if (!is_worth_a_change(region->cost.lds_cycles, region->clean_cycles)) {
        return arena_printf(arena, "No fix could save %d%%.", LEAST_GAIN_PERCENT);
    }
    return arena_printf(arena,
                        "No fix helps by %d%%, of the swizzles and paddings that were tried.",
                        LEAST_GAIN_PERCENT);
}

static const char *unjudged_text(Arena *arena, const FixSubject *subject, const Region *region)
{
    Strings names = {0};
    LIST_EACH (id, &region->unjudged) {
        strings_add(arena, &names, name_of(arena, subject, *id));
    }
    const char *text =
        arena_printf(arena, "%s not judged, and may also use these bytes: %s.",
                     region->unjudged.count == 1
                         ? "1 access was"
                         : arena_printf(arena, "%zu accesses were", region->unjudged.count),
                     some_of(arena, &names));
    if (region->widest_unjudged == NO_INSTRUCTION) {
        return text;
    }
    return arena_printf(arena, "%s Only fixes that keep %s whole were tried.", text,
                        name_of(arena, subject, region->widest_unjudged));
}

const char *region_text(Arena *arena, const FixSubject *subject, const Region *region)
{
    const char *place = subject->title != NULL
                            ? arena_printf(arena, "%s on %s, bytes", subject->title,
                                           subject->remedies->machine.target.name)
                            : "Bytes";
    const char *text = arena_printf(arena, "%s %u to %u (%s): %s.", place, region->first_byte,
                                    region->first_byte + region->bytes - 1,
                                    users_text(arena, subject, region), faults_text(arena, region));
    if (!region_needs_fix(region)) {
        return text_join(arena, text, " ", no_fix_text(arena, region));
    }
    if (region->obstacles.count > 0) {
        return text_join(arena, text, " ", obstacle_text(arena, subject, region));
    }
    if (region->fixes.count == 0) {
        text = text_join(arena, text, " ", no_fix_text(arena, region));
    } else if (region->shares_bytes) {
        text = text_join(arena, text, " ",
                         "Other buffers use these bytes in turn, and keep their layout.");
    }
    return text_join(arena, text, " ",
                     region->unjudged.count > 0 ? unjudged_text(arena, subject, region) : "");
}

const char *unplaced_text(Arena *arena, const FixSubject *subject)
{
    Strings names = {0};
    const char *reason = "";
    for (uint32_t id = 0; id < subject->instructions.count; id++) {
        const NamedInstruction *named = &subject->instructions.items[id];
        if (named->is_faulty && !remedies_cover(subject->remedies, id)) {
            strings_add(arena, &names, name_of(arena, subject, id));
            reason = *reason != '\0' ? reason : named->reason;
        }
    }
    if (names.count == 0) {
        return "";
    }
    const char *text = arena_printf(
        arena,
        "a conflict or misalignment of %s gets no fix, since its place in the LDS is not known",
        some_of(arena, &names));
    return arena_printf(
        arena, "%s on %s: %s.", subject->title != NULL ? subject->title : "Accesses",
        subject->remedies->machine.target.name, text_join(arena, text, ": ", reason));
}

/* ---- A fix ---- */

/* On elements of 2 to the power `element_log` bytes. */
static const char *cute_text(Arena *arena, Swizzle swizzle, uint32_t element_log)
{
    return arena_printf(arena, "Swizzle<%u,%u,%u>", swizzle.bits, swizzle.base - element_log,
                        swizzle.shift);
}

static const char *pad_text(Arena *arena, const Remap *remap, uint32_t row)
{
    if (remap->row == row) {
        return arena_printf(arena, "Pad each row of %u bytes by %u", row, remap->pad);
    }
    if (row > 0 && remap->row % row == 0) {
        return arena_printf(arena, "Pad by %u bytes after each %u (%u rows of %u)", remap->pad,
                            remap->row, remap->row / row, row);
    }
    return arena_printf(arena, "Pad by %u bytes after each %u", remap->pad, remap->row);
}

static const char *remap_text(Arena *arena, const Tile *tile, const Remap *remap)
{
    const char *text =
        remap->pad > 0 ? pad_text(arena, remap, tile->row)
                       : arena_printf(arena, "%s on bytes", cute_text(arena, remap->swizzle, 0));
    if (tile->swizzle.bits == 0) {
        return text;
    }
    return arena_printf(arena, "%s, %s the %s that it has", text,
                        remap->undone.bits > 0 ? "in place of" : "on top of",
                        cute_text(arena, tile->swizzle, 0));
}

static const char *saving_text(Arena *arena, const Region *region, const Fix *fix)
{
    const char *left = fix->cost.extra_cycles == 0
                           ? "no conflict"
                           : text_counted(arena, fix->cost.extra_cycles, "extra cycle");
    const double saved = region->cost.lds_cycles - fix->cost.lds_cycles;
    const char *saving = arena_printf(arena, "saves %.15g %s cycles (%.0f%%)", saved,
                                      region->is_priced ? "LDS" : "bank",
                                      100 * saved / MAX(region->cost.lds_cycles, 1));
    if (region->misaligned > 0) {
        saving = text_join(arena, "aligns every access", ", ", region->is_priced ? saving : "");
    }
    return arena_printf(arena, "%s and leaves %s", saving, left);
}

static const char *lds_text(Arena *arena, const Machine *machine, const Region *region,
                            const Fix *fix)
{
    if (fix->bytes == region->bytes) {
        return "Adds no LDS.";
    }
    if (fix->added == 0) {
        return arena_printf(arena, "Takes %s more, which only other turns use.",
                            text_counted(arena, fix->bytes - region->bytes, "byte"));
    }
    const char *added = text_counted(arena, fix->added, "byte");
    const char *unit = mode_unit_name(machine->mode);
    if (fix->groups == region->groups) {
        return arena_printf(arena, "Adds %s of LDS; as many groups fit on a %s as before.", added,
                            unit);
    }
    return arena_printf(arena,
                        "Adds %s of LDS, which lowers the groups that fit on a %s from %u to %u. "
                        "The lower occupancy may cost more than the conflict.",
                        added, unit, region->groups, fix->groups);
}

/* What some instructions need besides a new address. */
static void add_steps(Arena *arena, const FixSubject *subject, const Region *region, const Fix *fix,
                      Strings *details)
{
    Strings wide = {0};
    Strings direct = {0};
    LIST_EACH (user, &region->users) {
        if (user->bytes > fix->piece_bytes) {
            strings_add(arena, &wide, name_of(arena, subject, user->id));
        } else if (user->placement != LANES_ADDRESSED) {
            strings_add(arena, &direct, name_of(arena, subject, user->id));
        }
    }
    if (wide.count > 0) {
        strings_printf(arena, details,
                       "Split %s into pieces of %u bytes, and give each piece its own new offset.",
                       some_of(arena, &wide), fix->piece_bytes);
    }
    if (fix->split_pairs > 0) {
        strings_printf(arena, details, "%s would have to be split.",
                       text_counted(arena, fix->split_pairs, "two-address instruction"));
    }
    if (direct.count > 0 && fix->remap.pad > 0) {
        strings_printf(arena, details,
                       "The padding falls between the chunks of %s: give each chunk's first byte "
                       "the new offset.",
                       some_of(arena, &direct));
    } else if (direct.count > 0) {
        strings_printf(
            arena, details,
            "Keep the LDS address of %s, and swizzle its global one: the lane that fills "
            "an offset loads what the lane at the new offset loaded before.",
            some_of(arena, &direct));
    }
}

TritonLayout fix_triton(Arena *arena, const Region *region, const Fix *fix)
{
    const Tile *tile = &region->tile;
    const bool is_all = tile->is_plain && fix->remap.undone.bits == tile->swizzle.bits;
    return is_all ? remap_triton(arena, &fix->remap, tile->row, tile->element_bytes)
                  : (TritonLayout){"", ""};
}

/* Unless its lines are known, and are not Python. */
static bool may_be_triton(const FixSubject *subject, const Region *region)
{
    LIST_EACH (user, &region->users) {
        const char *place = subject->instructions.items[user->id].place;
        if (strchr(place, ':') != NULL) {
            return strstr(place, ".py:") != NULL;
        }
    }
    return true;
}

Point fix_point(Arena *arena, const FixSubject *subject, const Region *region, const Fix *fix)
{
    const Tile *tile = &region->tile;
    Point point = {.text = arena_printf(
                       arena, "%s%s: %s.", fix == region->fixes.items ? "" : "Or: ",
                       remap_text(arena, tile, &fix->remap), saving_text(arena, region, fix))};
    LIST_PUSH(arena, &point.details, remap_expression(arena, &fix->remap));
    add_steps(arena, subject, region, fix, &point.details);
    LIST_PUSH(arena, &point.details, lds_text(arena, &subject->remedies->machine, region, fix));
    if (fix->remap.pad == 0) {
        strings_printf(arena, &point.details, "On 2-byte elements it is %s, and on 4-byte ones %s.",
                       cute_text(arena, fix->remap.swizzle, 1),
                       cute_text(arena, fix->remap.swizzle, 2));
    }
    const TritonLayout triton = fix_triton(arena, region, fix);
    if (*triton.attribute != '\0' && may_be_triton(subject, region)) {
        const char *rows = arena_printf(
            arena, " That is for rows of %u; if yours are half as long, double perPhase.",
            tile->row / tile->element_bytes);
        strings_printf(arena, &point.details, "On %u-byte elements, Triton's %s; Gluon's %s.%s",
                       tile->element_bytes, triton.attribute, triton.gluon,
                       fix->remap.pad == 0 ? rows : "");
    }
    return point;
}
