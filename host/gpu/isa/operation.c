/* Looks operations up by name and by shape. For a name that is not in the table, it finds the
 * nearest one, or the reason why that instruction is left out. */
#include "gpu/isa/operation.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

const char *const direction_names[] = {"write", "read", "atomic", "crosslane", "mixed", NULL};

static const Operation operations[] = {
#include "gpu/isa/operations.def"
};
const Operations listed_operations = {operations, COUNT_OF(operations)};

const Operation *operation_find(const char *name, size_t length)
{
    ARRAY_EACH (row, operations) {
        ARRAY_EACH (known, row->names) {
            if (*known != NULL && strlen(*known) == length &&
                strncasecmp(name, *known, length) == 0) {
                return row;
            }
        }
    }
    return NULL;
}

/* Order does not count, since a builtin's name has its instruction's parts in another order. */
static int letters_not_shared(const char *typed, size_t length, const char *known)
{
    int surplus[UCHAR_MAX + 1] = {0};
    for (size_t index = 0; index < length; index++) {
        surplus[tolower((unsigned char)typed[index])]++;
    }
    for (; *known != '\0'; known++) {
        surplus[(unsigned char)*known]--;
    }
    int total = 0;
    for (int letter = 0; letter <= UCHAR_MAX; letter++) {
        total += letter != '_' ? abs(surplus[letter]) : 0;
    }
    return total;
}

const char *operation_nearest_name(const char *name, size_t length)
{
    const char *nearest = NULL;
    int fewest = 3; /* one wrong letter makes 2 */
    LIST_EACH (operation, &listed_operations) {
        ARRAY_EACH (known, operation->names) {
            const int unshared = *known != NULL ? letters_not_shared(name, length, *known) : fewest;
            if (unshared < fewest) {
                fewest = unshared;
                nearest = *known;
            }
        }
    }
    return nearest;
}

const char *operation_exclusion(const char *name, size_t length)
{
    static const char *const exclusions[][2] = {
        {"_gws_", "it synchronises waves through the GDS, and can wait for ever"},
        {"_ordered_count", "it works on the GDS, not the LDS"},
        {"_gs_reg_", "it works on the GDS, not the LDS"},
        {"_barrier_", "it is a barrier, whose cost depends on the waves that wait"},
        {"_bvh_", "it keeps a ray-tracing stack, whose cost depends on what that holds"},
        {"_src2_", "the src2 forms take both operands from the LDS, and LLVM never selects them"},
        {"_append", "it counts whole waves at one address, and has no lane addresses"},
        {"_consume", "it counts whole waves at one address, and has no lane addresses"},
        {"_wrap_", "it is meant for ring buffers in the GDS, and LLVM never selects it"},
        {"_condxchg", "LLVM never selects it"},
        {"_param_load", "it is an LDS-direct load, which only pixel shaders use"},
        {"_direct_load", "it is an LDS-direct load, which has no lane addresses"},
        {"_nop", "it does nothing"}};
    char word[64];
    snprintf(word, sizeof word, "%.*s", (int)(length < sizeof word ? length : 0), name);
    for (size_t index = 0; index < COUNT_OF(exclusions); index++) {
        if (strncasecmp(word, "ds_", strlen("ds_")) == 0 &&
            strcasestr(word, exclusions[index][0]) != NULL) {
            return exclusions[index][1];
        }
    }
    return NULL;
}

const char *operation_name(const Operation *operation)
{
    return operation->names[0];
}

const char *operation_name_on(const Operation *operation, const Target *target)
{
    const uint32_t generation = target->family->generation;
    size_t index = generation >= 12 ? 2 : generation == 11;
    while (operation->names[index] == NULL) {
        index--;
    }
    return operation->names[index];
}

bool operation_exists_on(const Operation *operation, const Target *target)
{
    return operation->only == 0 || (operation->only >> target->family->isa & 1) != 0;
}

bool operation_takes_address(const Operation *operation)
{
    return operation->addressing != ADDRESSING_LANE_ID &&
           operation->addressing != ADDRESSING_PATTERN;
}

bool operation_is_plain(const Operation *operation)
{
    return (operation->action == ACTION_LOAD || operation->action == ACTION_STORE) &&
           operation->addressing != ADDRESSING_LANE_ID;
}

const Operation *operation_base_form(const Operation *operation)
{
    return operation_is_plain(operation)
               ? operation_plain(operation->direction, operation->addressing, operation->bytes)
               : operation;
}

const Operation *operation_plain(AccessClass direction, Addressing addressing, uint32_t bytes)
{
    ARRAY_EACH (row, operations) {
        if (operation_is_plain(row) && row->direction == direction &&
            row->addressing == addressing && row->bytes == bytes && row->type == TYPE_UNSIGNED &&
            row->half == HALF_NONE) {
            return row;
        }
    }
    return NULL;
}
