/* A kernel is found by its descriptor, a 64-byte symbol whose name ends in ".kd". That gives its
 * entry and the registers that a new wave starts with, and the metadata note gives its arguments.
 * Nothing here runs a tool, and nothing trusts a size or an offset of the file. */
#include "gpu/object/code_object.h"

#include "base/text.h"

#include <string.h>

#define DESCRIPTOR_SUFFIX ".kd"
#define TARGET_ID_PREFIX "amdgcn-amd-amdhsa-"

enum {
    ELF_MACHINE_MASK = 0xff,
    METADATA_NOTE = 32,
    RELOCATION_ABS64 = 3,
    RELOCATION_RELATIVE64 = 13
};

typedef struct {
    uint32_t group_segment_fixed_size;
    uint32_t private_segment_fixed_size;
    uint32_t kernarg_size;
    uint32_t reserved;
    uint64_t kernel_code_entry_byte_offset;
    uint32_t unused[6];
    uint32_t compute_pgm_rsrc1;
    uint32_t compute_pgm_rsrc2;
    uint16_t kernel_code_properties;
    uint16_t kernarg_preload;
    uint32_t reserved_too;
} RawDescriptor;
_Static_assert(sizeof(RawDescriptor) == 64, "a kernel descriptor is 64 bytes");

static bool is_for(const Elf *elf, const Target *target)
{
    const uint32_t machine = elf->header.e_flags & ELF_MACHINE_MASK;
    return target->elf_machine == 0 || machine == target->elf_machine ||
           machine == target_without_variant(target)->elf_machine ||
           generic_covers(generic_of_machine(machine), target->name);
}

void code_object_relabel(Bytes object, const Target *target)
{
    if (object.size >= sizeof(Elf64_Ehdr)) {
        object.data[offsetof(Elf64_Ehdr, e_flags)] = (char)target->elf_machine;
    }
}

bool code_object_check(Bytes object, const Target *target, Error *error)
{
    Elf elf;
    if (!elf_open(object, &elf, error) || elf.header.e_machine != EM_AMDGPU) {
        return FAIL(error, EXIT_UNUSABLE, "not a whole AMDGPU code object");
    }
    return is_for(&elf, target) ||
           FAIL(error, EXIT_UNUSABLE, "the code object is for another target than %s",
                target->name);
}

const char *code_object_processor(Arena *arena, const Elf *elf)
{
    const uint32_t machine = elf->header.e_flags & ELF_MACHINE_MASK;
    LIST_EACH (target, &listed_targets) {
        if (target->elf_machine == machine) {
            return target->name;
        }
    }
    if (generic_of_machine(machine) != NULL) {
        return generic_of_machine(machine)->name;
    }
    /* From version 4 on, the metadata names it. */
    const Bytes notes = elf_contents(elf, elf_section_of_type(elf, SHT_NOTE));
    const char *text = arena_copy(arena, notes.data, notes.size);
    const char *id = memmem(text, notes.size, TARGET_ID_PREFIX, strlen(TARGET_ID_PREFIX));
    if (id == NULL) {
        return arena_printf(arena, "processor 0x%02x", machine);
    }
    id += strlen(TARGET_ID_PREFIX);
    id += strspn(id, TEXT_LETTERS); /* the environment: none, or "unknown" */
    id += *id == '-';
    return arena_copy(arena, id, strspn(id, TEXT_LETTERS TEXT_DIGITS "-"));
}

size_t code_object_size(const void *image)
{
    Elf64_Ehdr header;
    memcpy(&header, image, sizeof header);
    return header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr); /* lld puts these last */
}

static uint32_t bit_field(uint32_t word, unsigned first, unsigned width)
{
    return word >> first & ((1U << width) - 1);
}

/* The values that are switched on take consecutive registers. */
static uint32_t next_sgprs(uint32_t *next, uint32_t switches, unsigned bit, uint32_t count)
{
    if (bit_field(switches, bit, 1) == 0) {
        return NO_SGPR;
    }
    *next += count;
    return *next - count;
}

static KernelDescriptor decode_descriptor(const RawDescriptor *raw, const Target *target)
{
    const uint32_t properties = raw->kernel_code_properties;
    const uint32_t rsrc2 = raw->compute_pgm_rsrc2;
    const uint32_t wave_size = bit_field(properties, 10, 1) != 0 ? 32 : 64;
    const uint32_t vgpr_granule = target->family->granule_words / wave_size;
    KernelDescriptor descriptor = {
        .static_lds_bytes = raw->group_segment_fixed_size,
        .scratch_bytes = raw->private_segment_fixed_size,
        .argument_bytes = raw->kernarg_size,
        .vgprs = (bit_field(raw->compute_pgm_rsrc1, 0, 6) + 1) * vgpr_granule,
        .wave_size = wave_size,
        .mode = bit_field(raw->compute_pgm_rsrc1, 29, 1) != 0 ? MODE_WGP : MODE_CU,
        .preloaded_dwords = bit_field(raw->kernarg_preload, 0, 7),
        .first_preloaded_dword = bit_field(raw->kernarg_preload, 7, 9),
        .id_dimensions = bit_field(rsrc2, 11, 2) < 2 ? bit_field(rsrc2, 11, 2) + 1 : 3};

    uint32_t next = 0;
    descriptor.scratch_buffer_sgpr = next_sgprs(&next, properties, 0, 4);
    descriptor.dispatch_sgpr = next_sgprs(&next, properties, 1, 2);
    descriptor.queue_sgpr = next_sgprs(&next, properties, 2, 2);
    descriptor.arguments_sgpr = next_sgprs(&next, properties, 3, 2);
    next_sgprs(&next, properties, 4, 2); /* the dispatch's id */
    next_sgprs(&next, properties, 5, 2); /* flat scratch */
    next_sgprs(&next, properties, 6, 1); /* the size of scratch */
    descriptor.preloaded_sgpr = descriptor.preloaded_dwords > 0 ? next : NO_SGPR;

    next = bit_field(rsrc2, 1, target->family->isa == ISA_GFX1250 ? 6 : 5);
    descriptor.group_id_sgpr = next_sgprs(&next, rsrc2, 7, 1);
    descriptor.group_id_y_sgpr = next_sgprs(&next, rsrc2, 8, 1);
    descriptor.group_id_z_sgpr = next_sgprs(&next, rsrc2, 9, 1);
    descriptor.group_info_sgpr = next_sgprs(&next, rsrc2, 10, 1);
    descriptor.scratch_offset_sgpr = next_sgprs(&next, rsrc2, 0, 1);
    return descriptor;
}

static bool read_descriptor(const Elf *elf, const ElfSymbol *symbol, RawDescriptor *raw)
{
    Bytes contents;
    return elf_symbol_contents(elf, symbol, sizeof *raw, &contents) &&
           bytes_copy(contents, 0, sizeof *raw, raw);
}

bool code_object_descriptor(Bytes object, const Target *target, const char *kernel,
                            KernelDescriptor *descriptor)
{
    Elf elf;
    Error ignored;
    if (!elf_open(object, &elf, &ignored)) {
        return false;
    }
    const Elf64_Shdr table = elf_section_of_type(&elf, SHT_DYNSYM);
    ElfSymbol symbol;
    RawDescriptor raw;
    for (size_t index = 0; elf_symbol(&elf, table, index, &symbol); index++) {
        if (text_starts(symbol.name, kernel) &&
            text_equal(symbol.name + strlen(kernel), DESCRIPTOR_SUFFIX) &&
            read_descriptor(&elf, &symbol, &raw)) {
            *descriptor = decode_descriptor(&raw, target);
            return true;
        }
    }
    return false;
}

const char *code_object_compiler(Bytes object)
{
    const char *found = memmem(object.data, object.size, "clang version", strlen("clang version"));
    if (found == NULL) {
        return "";
    }
    while (found > object.data && found[-1] != '\0') {
        found--;
    }
    return found;
}

/* A link of several objects has a note from each. */
static bool read_metadata(Arena *arena, const Elf *elf, Map *metadata, Error *error)
{
    Bytes notes = elf_contents(elf, elf_section_of_type(elf, SHT_NOTE));
    for (ElfNote note; elf_next_note(&notes, &note);) {
        if (note.type == METADATA_NOTE && bytes_start(note.owner, "AMDGPU") &&
            !metadata_parse(arena, note.contents, metadata, error)) {
            return false;
        }
    }
    return notes.size == 0 || FAIL(error, EXIT_BAD_INPUT, "its notes are corrupt");
}

static bool is_descriptor(const ElfSymbol *symbol)
{
    const char *suffix = strrchr(symbol->name, '.');
    return symbol->entry.st_shndx != SHN_UNDEF && suffix != NULL &&
           text_equal(suffix, DESCRIPTOR_SUFFIX);
}

static int by_entry(const void *left_item, const void *right_item)
{
    const CompiledKernel *left = left_item;
    const CompiledKernel *right = right_item;
    return FIRST_ORDER(ORDER(left->entry, right->entry), strcmp(left->symbol, right->symbol));
}

static int by_address(const void *left_item, const void *right_item)
{
    const Constant *left = left_item;
    const Constant *right = right_item;
    return FIRST_ORDER(ORDER(left->address, right->address), ORDER(left->size, right->size));
}

static int by_number(const void *left, const void *right)
{
    return ORDER(*(const uint64_t *)left, *(const uint64_t *)right);
}

static bool read_kernels(Arena *arena, const Elf *elf, CodeObject *object, Error *error)
{
    Map metadata = {0};
    if (!read_metadata(arena, elf, &metadata, error)) {
        return false;
    }
    const Elf64_Shdr whole = elf_section_of_type(elf, SHT_SYMTAB);
    const Elf64_Shdr table = whole.sh_size > 0 ? whole : elf_section_of_type(elf, SHT_DYNSYM);
    Map functions = {0};
    ElfSymbol symbol;
    for (size_t index = 0; elf_symbol(elf, table, index, &symbol); index++) {
        object->has_lds_callees |= index > 0 && symbol.entry.st_shndx == SHN_UNDEF;
        if (ELF64_ST_TYPE(symbol.entry.st_info) == STT_FUNC) {
            *MAP_ITEM(arena, &functions, symbol.name, ElfSymbol) = symbol;
            LIST_PUSH(arena, &object->bounds, symbol.entry.st_value);
            LIST_PUSH(arena, &object->bounds, symbol.entry.st_value + symbol.entry.st_size);
        }
        Bytes contents;
        if (symbol.entry.st_size > 0) {
            const bool is_held = elf_symbol_contents(elf, &symbol, symbol.entry.st_size, &contents);
            LIST_PUSH(arena, &object->symbols,
                      (Constant){symbol.entry.st_value, symbol.entry.st_size,
                                 is_held ? contents.data : NULL});
        }
    }
    LIST_SORT(&object->symbols, by_address);
    for (size_t index = 0; elf_symbol(elf, table, index, &symbol); index++) {
        if (!is_descriptor(&symbol)) {
            continue;
        }
        const char *name =
            arena_copy(arena, symbol.name, strlen(symbol.name) - strlen(DESCRIPTOR_SUFFIX));
        RawDescriptor raw;
        if (!read_descriptor(elf, &symbol, &raw)) {
            return FAIL(error, EXIT_BAD_INPUT, "the descriptor of %s lies outside its section",
                        name);
        }
        CompiledKernel kernel = {.symbol = name,
                                 .entry = symbol.entry.st_value + raw.kernel_code_entry_byte_offset,
                                 .descriptor = decode_descriptor(&raw, &object->target),
                                 .metadata =
                                     *MAP_ITEM(arena, &metadata, symbol.name, KernelMetadata)};
        const ElfSymbol *function = map_find(&functions, name);
        if (function != NULL && function->entry.st_value == kernel.entry) {
            elf_symbol_contents(elf, function, function->entry.st_size, &kernel.code);
        }
        const Family *family = object->target.family;
        if (!(kernel.descriptor.wave_size == 32 ? family->has_wave32 : family->has_wave64)) {
            return FAIL(error, EXIT_BAD_INPUT, "%s is for wave%u, which %s does not have", name,
                        kernel.descriptor.wave_size, object->target.name);
        }
        LIST_PUSH(arena, &object->kernels, kernel);
        LIST_PUSH(arena, &object->bounds, kernel.entry);
    }
    LIST_SORT(&object->bounds, by_number);
    LIST_SORT(&object->kernels, by_entry);
    return true;
}

/* The loader writes addresses into the GOT and into tables of functions. */
static void add_relocations(Arena *arena, const Elf *elf, CodeObject *object)
{
    const Bytes table = elf_contents(elf, elf_section_named(elf, ".rela.dyn"));
    const Elf64_Shdr symbols = elf_section_of_type(elf, SHT_DYNSYM);
    Elf64_Rela relocation;
    for (uint64_t at = 0; bytes_copy(table, at, sizeof relocation, &relocation);
         at += sizeof relocation) {
        ElfSymbol symbol = {0};
        const uint64_t type = ELF64_R_TYPE(relocation.r_info);
        Constant constant = {relocation.r_offset, sizeof(uint64_t), NULL};
        if (type == RELOCATION_RELATIVE64 ||
            (type == RELOCATION_ABS64 &&
             elf_symbol(elf, symbols, ELF64_R_SYM(relocation.r_info), &symbol) &&
             symbol.entry.st_shndx != SHN_UNDEF)) {
            const uint64_t address = symbol.entry.st_value + (uint64_t)relocation.r_addend;
            constant.data = arena_copy(arena, (const char *)&address, sizeof address);
        }
        LIST_PUSH(arena, &object->patches, constant);
    }
}

/* The host finds a variable by its dynamic symbol, and may then write to it. */
static void add_host_variables(Arena *arena, const Elf *elf, CodeObject *object)
{
    const Elf64_Shdr table = elf_section_of_type(elf, SHT_DYNSYM);
    ElfSymbol symbol;
    for (size_t index = 0; elf_symbol(elf, table, index, &symbol); index++) {
        if (ELF64_ST_TYPE(symbol.entry.st_info) == STT_OBJECT && !is_descriptor(&symbol)) {
            LIST_PUSH(arena, &object->patches,
                      (Constant){symbol.entry.st_value, symbol.entry.st_size, NULL});
        }
    }
}

static void add_sections(Arena *arena, const Elf *elf, CodeObject *object)
{
    for (size_t index = 0; index < elf->sections; index++) {
        const Elf64_Shdr section = elf_section(elf, index);
        const Bytes contents = elf_contents(elf, section);
        if (section.sh_type != SHT_PROGBITS || (section.sh_flags & SHF_ALLOC) == 0) {
            continue;
        }
        if ((section.sh_flags & SHF_EXECINSTR) != 0) {
            LIST_PUSH(arena, &object->code, contents);
        }
        if ((section.sh_flags & SHF_WRITE) == 0 ||
            text_equal(elf_section_name(elf, section), ".data.rel.ro")) {
            LIST_PUSH(arena, &object->constants,
                      (Constant){section.sh_addr, contents.size, contents.data});
        }
    }
}

bool code_word_may_use_lds(uint32_t word, const Target *target)
{
    enum { DS_ENCODING = 0x36 };
    if (word >> 26 != DS_ENCODING) {
        return false;
    }
    /* Not ds_swizzle_b32, ds_permute_b32 or ds_bpermute_b32: many kernels have only those. */
    const bool is_gfx9 = target->family->generation == 9;
    const uint8_t opcode = (uint8_t)(word >> (is_gfx9 ? 17 : 18));
    return is_gfx9 ? opcode < 61 || opcode > 63 : opcode != 53 && opcode != 178 && opcode != 179;
}

/* Whether it may start a flat access, which reaches the LDS too. Global and scratch ones differ in
 * two bits. */
static bool is_flat_word(uint32_t word, const Target *target)
{
    const uint32_t generation = target->family->generation;
    return generation >= 12 ? word >> 24 == 0xec
                            : word >> 26 == 0x37 && (word >> (generation == 11 ? 16 : 14) & 3) == 0;
}

static size_t count_lds_words(Bytes code, const Target *target)
{
    size_t count = 0;
    for (uint32_t word; code.size >= sizeof word;
         code.data += sizeof word, code.size -= sizeof word) {
        memcpy(&word, code.data, sizeof word);
        count +=
            word >> 30 == 3 && (code_word_may_use_lds(word, target) || is_flat_word(word, target));
    }
    return count;
}

static bool has_lds_words_outside_kernels(const CodeObject *object)
{
    size_t in_all = 0;
    size_t in_kernels = 0;
    LIST_EACH (section, &object->code) {
        in_all += count_lds_words(*section, &object->target);
    }
    LIST_EACH (kernel, &object->kernels) {
        in_kernels += count_lds_words(kernel->code, &object->target);
    }
    return in_all != in_kernels;
}

bool code_object_open(Arena *arena, Bytes bytes, const Target *target, CodeObject *object,
                      Error *error)
{
    *object = (CodeObject){.bytes = bytes, .target = *target};
    Elf elf;
    if (!elf_open(bytes, &elf, error)) {
        return false;
    }
    if (elf.header.e_machine != EM_AMDGPU || !is_for(&elf, target)) {
        return FAIL(error, EXIT_BAD_INPUT, "it is not a code object for %s", target->name);
    }
    /* Version 2 has ABI version 0, and so have the objects of graphics drivers. */
    if (elf.header.e_ident[EI_ABIVERSION] == 0) {
        return FAIL(
            error, EXIT_BAD_INPUT,
            "it is not an HSA code object of version 3 or later (triple amdgcn-amd-amdhsa)");
    }
    object->has_lines = elf_section_named(&elf, ".debug_line").sh_size > 0;
    add_sections(arena, &elf, object);
    add_host_variables(arena, &elf, object);
    add_relocations(arena, &elf, object);
    if (!read_kernels(arena, &elf, object, error)) {
        return false;
    }
    object->has_lds_callees |= has_lds_words_outside_kernels(object);
    return true;
}

static bool copy_constant(const Constant *constant, uint64_t address, size_t size, void *copy)
{
    return bytes_copy((Bytes){(char *)constant->data, constant->size}, address - constant->address,
                      size, copy);
}

bool code_object_read(const CodeObject *object, uint64_t address, size_t size, void *copy)
{
    LIST_EACH (patch, &object->patches) {
        if (address - patch->address < patch->size || patch->address - address < size) {
            return copy_constant(patch, address, size, copy);
        }
    }
    LIST_EACH (constant, &object->constants) {
        if (copy_constant(constant, address, size, copy)) {
            return true;
        }
    }
    return false;
}

bool code_object_may_use_lds(const CodeObject *object, const CompiledKernel *kernel)
{
    return object->has_lds_callees || kernel->descriptor.static_lds_bytes > 0 ||
           kernel->metadata.has_dynamic_lds || kernel->code.size == 0 ||
           count_lds_words(kernel->code, &object->target) > 0;
}

bool code_object_divides(const CodeObject *object, uint64_t earlier, uint64_t later)
{
    size_t low = 0;
    for (size_t high = object->bounds.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (object->bounds.items[middle] <= earlier) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < object->bounds.count && object->bounds.items[low] <= later;
}

Bytes code_object_with_only(Arena *arena, const CodeObject *object, const CompiledKernels *kept)
{
    const Bytes whole = object->bytes;
    char *copy = arena_copy(arena, whole.data, whole.size);
    LIST_EACH (kernel, &object->kernels) {
        if (kernel->code.size > 0) {
            memset(copy + (kernel->code.data - whole.data), 0, kernel->code.size);
        }
    }
    /* Afterwards, since two kernels may share their code. */
    LIST_EACH (kernel, kept) {
        if (kernel->code.size > 0) {
            memcpy(copy + (kernel->code.data - whole.data), kernel->code.data, kernel->code.size);
        }
    }
    return (Bytes){copy, whole.size};
}
