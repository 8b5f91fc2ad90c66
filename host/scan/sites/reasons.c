#include "scan/sites/reasons.h"

#include "base/text.h"

#include <string.h>

const char *op_mnemonic(Arena *arena, const Op *op)
{
    return arena_copy(arena, op->text, strcspn(op->text, TEXT_BLANKS));
}

static const char *mnemonic_at(const Routines *routines, uint64_t address)
{
    uint32_t function = 0;
    size_t index = 0;
    return programs_find(&routines->programs, address, &function, &index)
               ? op_mnemonic(routines->arena, &routines->programs.items[function]->ops.items[index])
               : "an instruction";
}

static Doubt name_cause(const Routines *routines, Cause cause)
{
    Arena *arena = routines->arena;
    switch (cause_kind(cause)) {
    case CAUSE_LOADED:
        return (Doubt){DOUBT_LOADED, "loaded data"};
    case CAUSE_ARGUMENT:
        return (Doubt){DOUBT_ARGUMENT,
                       launch_argument_text(arena, routines->launch, cause_detail(cause))};
    case CAUSE_GROUP:
        return (Doubt){DOUBT_GROUP, "the work-group's id (give --group X,Y,Z)"};
    case CAUSE_BLOCK_SHAPE:
        return (Doubt){DOUBT_BLOCK_SHAPE, "the block's shape (give --block X,Y,Z)"};
    case CAUSE_LAUNCH:
        return (Doubt){DOUBT_LAUNCH, "a value that the runtime or the hardware chooses"};
    case CAUSE_OPCODE:
        return (Doubt){DOUBT_OPCODE, arena_printf(arena, "%s, which dsbench does not work out",
                                                  mnemonic_at(routines, cause_detail(cause)))};
    case CAUSE_PATHS:
        return (Doubt){DOUBT_LIMIT, "more of the kernel than dsbench's limits let it run"};
    default:
        return (Doubt){DOUBT_UNSET, "a register or stack slot that was never set"};
    }
}

Doubt reason_for(const Routines *routines, const char *subject, Cause cause)
{
    const Doubt doubt = name_cause(routines, cause);
    return (Doubt){doubt.kind, arena_printf(routines->arena, "%s on %s", subject, doubt.text)};
}
