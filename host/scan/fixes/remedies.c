#include "scan/fixes/remedies.h"

#define CLONE_ITEMS(arena, list)                                                                   \
    ((list)->items = (list)->count > 0                                                             \
                         ? arena_clone(arena, (list)->items, (list)->count * ITEM_SIZE(list))      \
                         : NULL)

Remedies remedies_copy(Arena *arena, const Remedies *remedies)
{
    Remedies copy = *remedies;
    CLONE_ITEMS(arena, &copy.regions);
    LIST_EACH (region, &copy.regions) {
        CLONE_ITEMS(arena, &region->users);
        CLONE_ITEMS(arena, &region->unjudged);
        CLONE_ITEMS(arena, &region->obstacles);
        CLONE_ITEMS(arena, &region->fixes);
    }
    return copy;
}

static const RegionUser *find_user(const Region *region, uint32_t id)
{
    LIST_EACH (user, &region->users) {
        if (user->id == id) {
            return user;
        }
    }
    return NULL;
}

bool remedies_cover(const Remedies *remedies, uint32_t id)
{
    LIST_EACH (region, &remedies->regions) {
        if (find_user(region, id) != NULL) {
            return true;
        }
    }
    return false;
}

/* The region with a fix that the instruction uses at this address, or NULL. */
static const Region *find_fixed(const Remedies *remedies, uint32_t id, uint32_t address)
{
    LIST_EACH (region, &remedies->regions) {
        if (region->fixes.count > 0 && region_holds(region, address) &&
            find_user(region, id) != NULL) {
            return region;
        }
    }
    return NULL;
}

/* Makes one instruction of two like ones, as the compiler would, if its offsets can say how far
 * apart every lane's addresses are. */
static bool pair_up(MovedAccess *first, const MovedAccess *second, const Operation *operation)
{
    const uint32_t lane = lanes_first(first->visit.active);
    const uint32_t distance = second->visit.addresses[lane] - first->visit.addresses[lane];
    EACH_LANE (other, first->visit.active) {
        if (second->visit.addresses[other] - first->visit.addresses[other] != distance) {
            return false;
        }
    }
    Instruction pair = instruction_make(operation);
    pair.offsets[1] = distance;
    if (second->instruction.bytes != pair.bytes || !instruction_is_encodable(&pair)) {
        return false;
    }
    first->instruction = pair;
    return true;
}

static size_t pair_pieces(const Instruction *original, MovedAccess *moved, size_t count)
{
    size_t kept = 0;
    for (size_t index = 0; index < count; index++) {
        MovedAccess access = moved[index];
        const uint32_t bytes = access.instruction.bytes;
        const Operation *pair = bytes == original->bytes
                                    ? original->operation
                                    : operation_plain(original->direction, ADDRESSING_TWO, bytes);
        index += index + 1 < count && pair_up(&access, &moved[index + 1], pair);
        moved[kept++] = access;
    }
    return kept;
}

size_t remedies_apply(const Remedies *remedies, uint32_t id, const Instruction *instruction,
                      const Visit *visit, MovedAccess moved[MOST_MOVED_ACCESSES])
{
    const size_t slots = instruction_addresses(instruction);
    if (visit->active == 0 || (slots > 1 && !operation_is_plain(instruction->operation))) {
        return 0;
    }
    size_t count = 0;
    bool is_touched = false;
    for (size_t slot = 0; slot < slots; slot++) {
        const Region *region = find_fixed(
            remedies, id,
            bank_address(instruction, slot, visit->addresses, lanes_first(visit->active)));
        const Fix *fix = region != NULL ? region->fixes.items : NULL;
        const uint32_t step = fix != NULL ? fix->piece_bytes : instruction->bytes;
        const bool moves =
            fix != NULL && (fix->remap.pad > 0 || find_user(region, id)->placement != LANES_DIRECT);
        is_touched |= fix != NULL;
        for (uint32_t done = 0; done < instruction->bytes; done += step) {
            const uint32_t bytes = MIN(step, instruction->bytes - done);
            MovedAccess *piece = &moved[count++];
            *piece = (MovedAccess){instruction_make(slots == 1 && bytes == instruction->bytes
                                                        ? instruction->operation
                                                        : operation_plain(instruction->direction,
                                                                          ADDRESSING_ONE, bytes)),
                                   *visit};
            EACH_LANE (lane, visit->active) {
                const uint32_t address =
                    bank_address(instruction, slot, visit->addresses, lane) + done;
                piece->visit.addresses[lane] =
                    moves ? region_moved(region, &fix->remap, address) : address;
            }
        }
    }
    return is_touched ? pair_pieces(instruction, moved, count) : 0;
}
