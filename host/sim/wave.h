/* The state of one simulated wave, and the rules for touching its registers. */
#ifndef DSBENCH_SIM_WAVE_H
#define DSBENCH_SIM_WAVE_H

#include "sim/memory.h"
#include "sim/program.h"
#include "sim/settings.h"

/* What the waves of one launch have in common. */
typedef struct {
    const Program *program;
    const Settings *settings;
    const Memory *memory;
    Bytes arguments;
    uint32_t groups;
    uint32_t group_size;
    uint32_t lds_bytes;
    uint32_t resident_waves; /* on one unit */
    double *costs;           /* of each DS instruction, by its index, as last worked out */
} Dispatch;

typedef struct {
    bool written;
    Counter counter;
    uint64_t ticket; /* the load that fills it; it has landed once that many are complete */
} RegisterState;

typedef enum { PATH_NONE, PATH_LDS, PATH_VMEM } MemoryPath;

typedef struct {
    const Dispatch *dispatch;
    uint8_t *lds;
    uint32_t lanes;
    size_t next;
    bool ended;
    bool scc;
    uint32_t scalars[FIRST_VGPR];
    uint32_t (*vectors)[MAX_WAVE_SIZE];
    RegisterState states[REGISTER_COUNT];
    uint64_t issued[COUNTER_COUNT];
    uint64_t completed[COUNTER_COUNT];
    MemoryPath last_path;
    bool branched; /* since last_path */
    double cycles;
    double pass_started;  /* the cycle at which this pass of the timed loop began */
    double unwaited_cost; /* of the DS instructions since the last wait */
} Wave;

/* Fails on a register that is not allocated, was never written, or awaits a load. */
bool wave_check_read(const Wave *wave, Operand operand, Error *error);

/* Marks registers as written at once. */
bool wave_claim(Wave *wave, Operand operand, Error *error);

/* Marks registers as filled by the load that `counter` last counted. */
bool wave_claim_loading(Wave *wave, Operand operand, Counter counter, Error *error);

/* Notes an LDS or vector memory instruction, and fails on gfx101x's hazard between the two. */
bool wave_use_path(Wave *wave, MemoryPath path, Error *error);

/* EXEC, without the lanes that the wave lacks. */
uint64_t wave_active_lanes(const Wave *wave);

/* A constant, or one or two SGPRs. Setting a constant, which stands for `null`, does nothing. */
uint64_t wave_get_wide(const Wave *wave, Operand operand);
void wave_set_wide(Wave *wave, Operand operand, uint64_t value);

/* The same for each lane, of VGPRs too. Only active lanes are set. */
void wave_get_lanes(const Wave *wave, Operand operand, uint64_t values[MAX_WAVE_SIZE]);
void wave_set_lanes(Wave *wave, Operand operand, const uint64_t values[MAX_WAVE_SIZE]);

#endif
