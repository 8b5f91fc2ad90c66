/* The DS instruction and the layout as which an instruction that may use the LDS is judged. */
#ifndef DSBENCH_SCAN_SITES_ACCESS_MODEL_H
#define DSBENCH_SCAN_SITES_ACCESS_MODEL_H

#include "base/map.h"
#include "gpu/interpreter/op.h"
#include "scan/sites/losses.h"

/* The layouts of one target and wave size, each looked up once. */
typedef struct {
    Arena *arena;
    const BankFile *banks;
    Map by_name;
    RivalCache rivals;
} LayoutCache;

typedef enum {
    VIA_DS,
    VIA_ADDTID, /* its lanes lie side by side from M0 on; judged as the plain DS instruction */
    VIA_FLAT,   /* listed if it reached the LDS, or may have; judged likewise */
    VIA_DIRECT, /* a load from memory straight into the LDS; judged as the like DS write */
    VIA_CALL    /* a jump that could not be followed, which stands for all that may come of it */
} AccessPath;

typedef struct {
    AccessPath kind;
    const Instruction *instruction; /* NULL if no DS operation describes it */
    const Layout *layout;           /* never NULL */
} AccessModel;

AccessModel access_model(Arena *arena, LayoutCache *layouts, const Machine *machine, const Op *op);

#endif
