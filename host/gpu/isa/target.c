/* The figures of each family of chips, the ways in which a user may name a target, and what follows
 * from a choice of wave size and mode. */
#include "gpu/isa/target.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

#define STRICT_SUFFIX "-strict"

const char *const mode_names[] = {"", "cu", "wgp", NULL};

#define GFX9 .generation = 9, .ports = 1, .simds = 4, .counter_bits = 64, .has_wave64 = true
#define RDNA                                                                                       \
    .banks = 32, .ports = 1, .lds_bytes = 64 << 10, .simds = 2, .words_per_simd = 1024 * 32,       \
    .granule_words = 256, .has_wave32 = true, .has_wave64 = true, .has_wgp_mode = true
#define LATER_RDNA RDNA, .lds_block_bytes = 1024, .wave_slots = 16
/* Its counter wraps in about 0.4 ms. */
#define RDNA3 LATER_RDNA, .isa = ISA_GFX11, .generation = 11, .counter_bits = 20
#define LARGE_REGISTER_FILE .words_per_simd = 512 * 64, .granule_words = 512, .even_tuples = true
#define CDNA GFX9, LARGE_REGISTER_FILE, .wave_slots = 8

static const Family gcn5 = {GFX9,
                            .isa = ISA_GFX9,
                            .banks = 32,
                            .lds_bytes = 64 << 10,
                            .lds_block_bytes = 512,
                            .wave_slots = 10,
                            .words_per_simd = 256 * 64,
                            .granule_words = 256};
static const Family cdna2 = {CDNA, .isa = ISA_GFX90A, .banks = 32, .lds_bytes = 64 << 10,
                             .lds_block_bytes = 512};
static const Family cdna3 = {CDNA, .isa = ISA_GFX942, .banks = 32, .lds_bytes = 64 << 10,
                             .lds_block_bytes = 512};
static const Family cdna4 = {CDNA, .isa = ISA_GFX950, .banks = 64, .lds_bytes = 160 << 10,
                             .lds_block_bytes = 1280};
/* Each pair of SIMDs has a port, and the two work at once on different 64 KB segments. */
static const Family cdna5 = {
    LARGE_REGISTER_FILE, .isa = ISA_GFX1250,     .generation = 12,        .banks = 64,
    .ports = 2,          .lds_bytes = 320 << 10, .lds_block_bytes = 2048, .simds = 4,
    .wave_slots = 16,    .counter_bits = 64,     .has_wave32 = true};
static const Family rdna1 = {RDNA,
                             .isa = ISA_GFX10,
                             .generation = 10,
                             .lds_block_bytes = 512,
                             .wave_slots = 20,
                             .counter_bits = 64,
                             .misaligned_bug = true};
static const Family rdna2 = {LATER_RDNA, .isa = ISA_GFX10, .generation = 10, .counter_bits = 64};
static const Family rdna3 = {RDNA3};
static const Family rdna3_large = {RDNA3, .has_more_vgprs = true};
static const Family rdna4 = {LATER_RDNA, .isa = ISA_GFX12, .generation = 12, .counter_bits = 64,
                             .has_more_vgprs = true};

static const Target targets[] = {
#define TARGET(name, elf_machine, family, products) {#name, elf_machine, &(family), products},
#include "gpu/isa/targets.def"
#undef TARGET
};
const Targets listed_targets = {targets, COUNT_OF(targets)};

/* From "Generic Processor Versioning" in LLVM's AMDGPUUsage. */
static const GenericTarget generics[] = {
    {"gfx9-generic", 0x51, "gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c "},
    {"gfx9-4-generic", 0x5f, "gfx942 gfx950 "},
    {"gfx10-1-generic", 0x52, "gfx1010 gfx1011 gfx1012 gfx1013 "},
    {"gfx10-3-generic", 0x53, "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 "},
    {"gfx11-generic", 0x54, "gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153 "},
    {"gfx11-7-generic", 0x62, "gfx1170 gfx1171 gfx1172 "},
    {"gfx12-generic", 0x59, "gfx1200 gfx1201 "},
    {"gfx12-5-generic", 0x5b, "gfx1250 gfx1251 "}};

/* In lower case, without spaces or brands: "7900xtx" for "Radeon RX 7900 XTX". */
static const char *model_of(Arena *arena, const char *product)
{
    char *letters = NEW(arena, char, strlen(product) + 1);
    for (char *end = letters; *product != '\0'; product++) {
        if (isalnum((unsigned char)*product)) {
            *end++ = (char)tolower((unsigned char)*product);
        }
    }
    static const char *const brands[] = {"amd", "radeon", "instinct", "ai", "pro", "rx"};
    const char *model = letters;
    ARRAY_EACH (brand, brands) {
        text_skip_any_case(&model, *brand);
    }
    return model;
}

static const Target *target_of_product(Arena *arena, const char *name)
{
    const char *model = model_of(arena, name);
    ARRAY_EACH (listed, targets) {
        char *rest = arena_string(arena, listed->products);
        for (const char *product; *model != '\0' && (product = strsep(&rest, ",")) != NULL;) {
            if (text_equal(model, model_of(arena, product))) {
                return listed;
            }
        }
    }
    return NULL;
}

const char *target_processor(Arena *arena, const char *target_id)
{
    char *processor = arena_copy(arena, target_id, strcspn(target_id, ":"));
    for (char *letter = processor; *letter != '\0'; letter++) {
        *letter = (char)tolower((unsigned char)*letter);
    }
    const Target *sold = text_starts(processor, "gfx") ? NULL : target_of_product(arena, processor);
    return sold != NULL ? sold->name : processor;
}

uint32_t target_generation(const char *processor)
{
    if (!text_skip_any_case(&processor, "gfx")) {
        return 0;
    }
    /* The last two characters are the minor version and the stepping, in hexadecimal. */
    const size_t length = strspn(processor, TEXT_DIGITS "abcdef");
    const bool ends = processor[length] == '\0' || text_equal(processor + length, STRICT_SUFFIX);
    if (!ends || (length != 3 && (length != 4 || *processor != '1')) ||
        strspn(processor, TEXT_DIGITS) < length - 2) {
        return 0;
    }
    const uint32_t first = (uint32_t)(processor[0] - '0');
    return length == 3 ? first : first * 10 + (uint32_t)(processor[1] - '0');
}

bool target_find(const char *processor, Target *target)
{
    const Family *sibling = NULL;
    ARRAY_EACH (listed, targets) {
        if (text_equal(processor, listed->name)) {
            *target = *listed;
            return true;
        }
        if (listed->family->generation >= 10 && target_generation(processor) >= 10 &&
            strlen(processor) == strlen(listed->name) &&
            strncmp(processor, listed->name, strlen(listed->name) - 1) == 0) {
            sibling = listed->family;
        }
    }
    *target = (Target){.name = processor, .family = sibling, .products = ""};
    return sibling != NULL;
}

bool target_named(Arena *arena, const char *name, Target *target, Error *error)
{
    return target_find(target_processor(arena, name), target) ||
           FAIL(error, EXIT_BAD_INPUT,
                "--target: '%.100s' is not one of those that 'dsbench list --targets' shows", name);
}

const Target *target_without_variant(const Target *target)
{
    const size_t length = strcspn(target->name, "-");
    ARRAY_EACH (listed, targets) {
        if (strlen(listed->name) == length && text_starts(target->name, listed->name)) {
            return listed;
        }
    }
    return target;
}

const GenericTarget *generic_named(const char *name)
{
    ARRAY_EACH (generic, generics) {
        if (text_equal(generic->name, name)) {
            return generic;
        }
    }
    return NULL;
}

const GenericTarget *generic_of_machine(uint32_t elf_machine)
{
    ARRAY_EACH (generic, generics) {
        if (generic->elf_machine == elf_machine) {
            return generic;
        }
    }
    return NULL;
}

bool generic_covers(const GenericTarget *generic, const char *processor)
{
    const char *found = generic != NULL ? strstr(generic->chips, processor) : NULL;
    return found != NULL && text_starts(found, "gfx") && found[strlen(processor)] == ' ';
}

Machine machine_default(const Target *target)
{
    const Family *family = target->family;
    return (Machine){*target, family->has_wave32 ? 32 : 64,
                     family->has_wgp_mode ? MODE_WGP : MODE_CU};
}

bool machine_make(const Target *target, uint32_t wave_size, Mode mode, Machine *machine,
                  Error *error)
{
    const Family *family = target->family;
    const bool lacks_size =
        (wave_size == 32 && !family->has_wave32) || (wave_size == 64 && !family->has_wave64);
    if (lacks_size || (mode == MODE_WGP && !family->has_wgp_mode)) {
        return FAIL(error, EXIT_BAD_INPUT, "%s has only --wave %u and --mode cu; %s needs %s",
                    target->name, machine_default(target).wave_size,
                    !lacks_size       ? "--mode wgp"
                    : wave_size == 32 ? "--wave 32"
                                      : "--wave 64",
                    lacks_size && wave_size == 64 ? "gfx9 or RDNA" : "RDNA");
    }
    *machine = machine_default(target);
    machine->wave_size = wave_size != 0 ? wave_size : machine->wave_size;
    machine->mode = mode != MODE_UNKNOWN ? mode : machine->mode;
    return true;
}

uint32_t machine_cus_per_unit(const Machine *machine)
{
    return machine->mode == MODE_WGP ? 2 : 1;
}

uint32_t machine_sets_of_banks(const Machine *machine)
{
    return machine->target.family->ports * machine_cus_per_unit(machine);
}

uint32_t machine_peak_bytes_per_clock(const Machine *machine)
{
    return machine->target.family->banks * BANK_BYTES * machine_sets_of_banks(machine);
}

uint32_t machine_lds_bytes(const Machine *machine)
{
    return machine->target.family->lds_bytes * machine_cus_per_unit(machine);
}

/* gfx9's SIMD has 800 SGPRs. Later chips give each wave its own. */
static uint32_t waves_by_sgprs(const Family *family, uint32_t sgprs)
{
    return family->generation == 9 && sgprs > 0 ? 800 / sgprs : UINT32_MAX;
}

uint32_t machine_occupancy(const Machine *machine, uint32_t vgprs, uint32_t sgprs)
{
    const Family *family = machine->target.family;
    /* From gfx1030 on, registers are handed out in larger blocks than the descriptor counts. */
    const bool has_large_blocks = family->generation >= 10 && !family->misaligned_bug;
    const uint32_t halves = family->has_more_vgprs ? 3 : 2;
    const uint32_t block = (has_large_blocks ? 512 : family->granule_words) * halves / 2;
    const uint32_t words = ROUND_UP(MAX(vgprs, 1) * machine->wave_size, block);
    const uint32_t by_vgprs = family->words_per_simd * halves / 2 / words;
    const uint32_t by_registers = MIN(by_vgprs, waves_by_sgprs(family, sgprs));
    return MIN(by_registers, family->wave_slots) * family->simds * machine_cus_per_unit(machine);
}

uint32_t machine_most_waves(const Machine *machine, uint32_t vgprs)
{
    const Family *family = machine->target.family;
    const uint32_t block = family->generation >= 10 ? 512 : 1;
    const uint32_t words = ROUND_UP(vgprs * machine->wave_size, block);
    const uint32_t by_registers = family->words_per_simd / words;
    /* HIP counts on these, also where a SIMD has 10 or 20 slots. */
    const uint32_t slots = family->generation == 9 ? 8 : 16;
    return MIN(by_registers, slots) * family->simds * machine_cus_per_unit(machine);
}

const char *mode_unit_name(Mode mode)
{
    static const char *const names[] = {"CU or WGP", "CU", "WGP"};
    return names[mode];
}
