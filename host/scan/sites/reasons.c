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

static Reason name_taint(const Routines *routines, Taint taint)
{
    Arena *arena = routines->arena;
    switch (taint_kind(taint)) {
    case TAINT_LOADED:
        return (Reason){REASON_LOADED, "loaded data"};
    case TAINT_ARGUMENT:
        return (Reason){REASON_ARGUMENT,
                        launch_argument_text(arena, routines->launch, taint_detail(taint))};
    case TAINT_GROUP:
        return (Reason){REASON_GROUP, "the work-group's id (give --group X,Y,Z)"};
    case TAINT_BLOCK_SHAPE:
        return (Reason){REASON_BLOCK_SHAPE, "the block's shape (give --block X,Y,Z)"};
    case TAINT_LAUNCH:
        return (Reason){REASON_LAUNCH, "a value that the runtime or the hardware chooses"};
    case TAINT_OPCODE:
        return (Reason){REASON_OPCODE, arena_printf(arena, "%s, which dsbench does not work out",
                                                    mnemonic_at(routines, taint_detail(taint)))};
    case TAINT_PATHS:
        return (Reason){REASON_LIMIT, "more of the kernel than dsbench's limits let it run"};
    default:
        return (Reason){REASON_UNSET, "a register or stack slot that was never set"};
    }
}

Reason reason_for(const Routines *routines, const char *subject, Taint taint)
{
    const Reason reason = name_taint(routines, taint);
    return (Reason){reason.kind, arena_printf(routines->arena, "%s on %s", subject, reason.text)};
}
