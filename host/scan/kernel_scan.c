#include "scan/kernel_scan.h"

#include "scan/explore.h"

#include <stdlib.h>

bool kernel_scan(Arena *arena, const KernelLaunch *launch, const Disassembly *disassembly,
                 LayoutCache *layouts, bool wants_remedies, ScannedKernel *kernel)
{
    Routines routines = {.arena = arena, .disassembly = disassembly, .launch = launch};
    Ledger ledger = {arena, launch, layouts, &routines.programs, .keeps_visits = wants_remedies};
    EventStream events = {ledger_listen, &ledger,
                          .trace = getenv("DSBENCH_EVENTS") != NULL ? stderr : NULL};
    if (!routines_decode_kernel(&routines) || !explore_group(&routines, launch, &events)) {
        return false;
    }
    *kernel = ledger_close(&ledger);
    return true;
}
