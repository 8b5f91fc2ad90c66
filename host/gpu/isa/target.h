/* What dsbench knows of each GPU, from AMD's ISA manuals and LLVM. None of it is measured. */
#ifndef DSBENCH_GPU_ISA_TARGET_H
#define DSBENCH_GPU_ISA_TARGET_H

#include "base/list.h"

enum { MAX_WAVE_SIZE = 64, BANK_BYTES = 4 };

/* Chips with the same DS instructions, under the same names. */
typedef enum {
    ISA_GFX9,
    ISA_GFX90A,
    ISA_GFX942,
    ISA_GFX950,
    ISA_GFX10,
    ISA_GFX11,
    ISA_GFX12,
    ISA_GFX1250
} Isa;

/* Figures are for one CU. An RDNA WGP is two CUs. What the CDNA5 manual calls a WGP has one LDS
 * and no other mode, so it is a CU here, as it is to LLVM. */
typedef struct {
    uint32_t generation; /* 9 to 12 */
    Isa isa;
    uint32_t banks;
    uint32_t ports; /* how many sets of banks can answer in one cycle */
    uint32_t lds_bytes;
    uint32_t lds_block_bytes; /* a work-group's LDS is rounded up to a multiple of this */
    uint32_t simds;
    uint32_t wave_slots;     /* of one SIMD */
    uint32_t words_per_simd; /* the VGPR file, before has_more_vgprs */
    uint32_t granule_words;  /* the unit in which a kernel descriptor counts a wave's VGPRs */
    uint32_t counter_bits;   /* the width of the cycle counter that a kernel can read */
    bool has_wave32;
    bool has_wave64;
    bool has_wgp_mode;
    bool has_more_vgprs; /* half as many again, in blocks that are larger by as much */
    bool even_tuples;    /* register tuples start at an even VGPR */
    bool misaligned_bug; /* LLVM's lds-misaligned-bug, in WGP mode */
} Family;

typedef struct {
    const char *name;
    uint32_t elf_machine; /* 0 for a sibling that the table does not list */
    const Family *family;
    const char *products; /* "MI210, MI250"; may be empty */
} Target;

/* The rows of targets.def. */
typedef LIST(const Target) Targets;
extern const Targets listed_targets;

typedef enum { MODE_UNKNOWN, MODE_CU, MODE_WGP } Mode;
extern const char *const mode_names[];

/* A target with the choices that are fixed when code is compiled. */
typedef struct {
    Target target;
    uint32_t wave_size;
    Mode mode;
} Machine;

/* "gfx900" from "gfx900:xnack-" or from a product's name, such as "Instinct MI25"; in lower case.
 */
const char *target_processor(Arena *arena, const char *target_id);

/* 9 for gfx90a and 10 for gfx1030, listed or not; 0 for what is no processor name. */
uint32_t target_generation(const char *processor);

/* From gfx10 on, an unlisted chip that differs from a listed one in the last digit takes its
 * family. */
bool target_find(const char *processor, Target *target);

/* Likewise for a name that a user gave, which may be a product's. The error names the option. */
bool target_named(Arena *arena, const char *name, Target *target, Error *error);

/* gfx1250 for gfx1250-strict, which has the same DS instructions; any other is its own. */
const Target *target_without_variant(const Target *target);

/* Code that runs on any of several chips, such as that for gfx11-generic. */
typedef struct {
    const char *name;
    uint32_t elf_machine;
    const char *chips; /* with a space after each */
} GenericTarget;

/* Each is NULL if there is no such one. */
const GenericTarget *generic_named(const char *name);
const GenericTarget *generic_of_machine(uint32_t elf_machine);

/* False if `generic` is NULL. */
bool generic_covers(const GenericTarget *generic, const char *processor);

Machine machine_default(const Target *target);

/* 0 and MODE_UNKNOWN choose the target's defaults. Refuses a choice that it lacks. */
bool machine_make(const Target *target, uint32_t wave_size, Mode mode, Machine *machine,
                  Error *error);

/* A unit is what shares one LDS: a WGP in WGP mode, otherwise a CU. */
uint32_t machine_cus_per_unit(const Machine *machine);

/* How many sets of banks work at once in one unit. */
uint32_t machine_sets_of_banks(const Machine *machine);
uint32_t machine_peak_bytes_per_clock(const Machine *machine);
uint32_t machine_lds_bytes(const Machine *machine);

/* How many waves of a kernel one unit holds, as far as registers and wave slots go: LLVM's
 * occupancy, times the unit's SIMDs. `vgprs` includes AGPRs, as in a kernel descriptor. A count of
 * 0 sets no limit. */
uint32_t machine_occupancy(const Machine *machine, uint32_t vgprs, uint32_t sgprs);

/* How many of them a launch through HIP can count on, which may be fewer. */
uint32_t machine_most_waves(const Machine *machine, uint32_t vgprs);

const char *mode_unit_name(Mode mode);

#endif
