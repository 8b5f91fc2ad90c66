/* One simulated wave: the interpreter's registers, which are always known here, and the rules for
 * touching them. */
#ifndef DSBENCH_TIME_SIM_WAVE_H
#define DSBENCH_TIME_SIM_WAVE_H

#include "gpu/banks/cost.h"
#include "gpu/interpreter/wave.h"
#include "time/sim/loader.h"
#include "time/sim/memory.h"
#include "time/sim/settings.h"

/* Stand-ins for the address of the arguments, and for the registers that tell where a wave runs. */
enum { ARGUMENTS_ADDRESS = 0x1000, SIMULATED_HW_ID = 0x40000000 };

/* What the waves of one launch have in common. */
typedef struct {
    const LoadedKernel *kernel;
    const Settings *settings;
    const Memory *memory;
    Bytes arguments;
    uint32_t groups;
    uint32_t group_size;
    uint32_t lds_bytes;
    bool verifies;           /* it saves its data, so they must really move */
    uint32_t resident_waves; /* on one unit */
    LdsCost *costs;          /* of each DS instruction, by its index, as last worked out */
} Dispatch;

typedef struct {
    bool written;
    Counter counter;
    uint64_t ticket; /* the load that fills it; it has landed once that many are complete */
} RegisterState;

typedef enum { PATH_NONE, PATH_LDS, PATH_VMEM } MemoryPath;

typedef struct {
    Wave registers;
    const Dispatch *dispatch;
    uint8_t *lds;
    LaneSet lanes; /* that it started with */
    bool ended;
    uint32_t priority;
    RegisterState scalar_states[SCALAR_COUNT];
    RegisterState vector_states[FIRST_AGPR];
    uint64_t issued[COUNTER_COUNT];
    uint64_t completed[COUNTER_COUNT];
    MemoryPath last_path;
    bool branched; /* since last_path */
    double cycles;
    double pass_started; /* the cycle at which this pass of the timed loop began */
    LdsCost unwaited;    /* the DS instructions since the last wait */
} SimWave;

/* Sets the registers of a zeroed wave as a launch does. */
void sim_wave_start(Arena *arena, SimWave *wave, const Dispatch *dispatch, uint32_t group,
                    uint32_t first_lane);

/* Fails on a register that is not allocated, was never written, or awaits a load. */
bool sim_wave_check_sources(SimWave *wave, const Op *op, Error *error);

/* Marks the op's results as written at once. */
bool sim_wave_claim(SimWave *wave, const Op *op, Error *error);

/* Counts a load, and marks its results as awaiting it. */
bool sim_wave_claim_loading(SimWave *wave, const Op *op, Counter counter, Error *error);

/* Notes an LDS or vector memory instruction, and fails on gfx101x's hazard between the two. */
bool sim_wave_use_path(SimWave *wave, MemoryPath path, Error *error);

/* The registers of a vector operand, whose `lanes` may then be read or written one by one. */
Vector *sim_wave_spread(Wave *registers, Operand operand);

/* execute.c: runs a wave on the interpreter, with the simulator's memory, counters and refusals. */

/* Runs the wave to its next barrier or to its end. An error quotes the instruction. */
bool execute_to_barrier(SimWave *wave, Error *error);

/* lds.c: runs DS instructions in the simulator, and charges their cost to the wave. */

bool lds_execute(SimWave *wave, const Op *op, Error *error);

/* Advances the wave's clock over the DS instructions issued since its last wait. */
void lds_wait(SimWave *wave);

/* lds_effect.c: what each DS instruction does to registers and to the LDS. Verification has a
 * reference of its own, so that a slip in either shows. */

/* One wave running one instruction. */
typedef struct {
    const Machine *machine;
    const Op *op;
    LaneSet exec;
    Wave *registers;
    uint8_t *lds;
    /* With the offsets added. Those of the lanes that are on must lie in the LDS. */
    uint32_t addresses[2][MAX_WAVE_SIZE];
} LdsAccess;

/* Works out `addresses` from the other fields. */
void lds_find_addresses(LdsAccess *access);

void lds_apply(const LdsAccess *access);

#endif
