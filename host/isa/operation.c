#include "isa/operation.h"

#include <string.h>

const char *const direction_names[] = {"write", "read", "atomic", "crosslane", "mixed", NULL};

static const Operation operations[] = {
#include "isa/operations.def"
};

const Operation *operation_listed(size_t index)
{
    return index < COUNT_OF(operations) ? &operations[index] : NULL;
}

const Operation *operation_find(const char *name, size_t length)
{
    for (const Operation *row = operations; row < operations + COUNT_OF(operations); row++) {
        for (size_t index = 0; index < COUNT_OF(row->names); index++) {
            const char *known = row->names[index];
            if (known != NULL && strlen(known) == length && strncasecmp(name, known, length) == 0) {
                return row;
            }
        }
    }
    return NULL;
}

const char *operation_name(const Operation *operation)
{
    return operation->names[0];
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

const Operation *operation_plain(Direction direction, Addressing addressing, uint32_t bytes)
{
    for (const Operation *row = operations; row < operations + COUNT_OF(operations); row++) {
        if (operation_is_plain(row) && row->direction == direction &&
            row->addressing == addressing && row->bytes == bytes && row->type == TYPE_UNSIGNED &&
            row->half == HALF_NONE) {
            return row;
        }
    }
    return NULL;
}
