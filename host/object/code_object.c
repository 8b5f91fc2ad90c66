#include "object/code_object.h"

#include "base/locate.h"
#include "base/process.h"
#include "base/text.h"

#include <elf.h>
#include <string.h>

enum { ELF_MACHINE_MASK = 0xff, DISASSEMBLY_TIMEOUT_SECONDS = 120 };

typedef struct {
    uint32_t group_segment_fixed_size;
    uint32_t private_segment_fixed_size;
    uint32_t kernarg_size;
    uint32_t unused[9];
    uint32_t compute_pgm_rsrc1;
    uint32_t compute_pgm_rsrc2;
    uint32_t kernel_code_properties;
    uint32_t reserved;
} RawDescriptor;
_Static_assert(sizeof(RawDescriptor) == 64, "a kernel descriptor is 64 bytes");

static bool holds(Bytes object, uint64_t offset, uint64_t size)
{
    return offset <= object.size && size <= object.size - offset;
}

static bool copy_out(Bytes object, uint64_t offset, void *copy, size_t size)
{
    if (!holds(object, offset, size)) {
        return false;
    }
    memcpy(copy, object.data + offset, size);
    return true;
}

/* False past the last section, or for one that lies outside the file. */
static bool section_at(Bytes object, size_t index, Elf64_Shdr *section)
{
    Elf64_Ehdr header;
    return copy_out(object, 0, &header, sizeof header) && index < header.e_shnum &&
           copy_out(object, header.e_shoff + index * sizeof *section, section, sizeof *section) &&
           (section->sh_type == SHT_NOBITS || holds(object, section->sh_offset, section->sh_size));
}

bool code_object_check(Bytes object, const Target *target, Error *error)
{
    Elf64_Ehdr header;
    if (!copy_out(object, 0, &header, sizeof header) ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_machine != EM_AMDGPU ||
        !holds(object, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr))) {
        return FAIL(error, EXIT_UNUSABLE, "not a whole AMDGPU code object");
    }
    return target->elf_machine == 0 || (header.e_flags & ELF_MACHINE_MASK) == target->elf_machine ||
           FAIL(error, EXIT_UNUSABLE, "the code object is for another target than %s",
                target->name);
}

size_t code_object_size(const void *image)
{
    Elf64_Ehdr header;
    memcpy(&header, image, sizeof header);
    return header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr); /* lld puts these last */
}

static bool find_descriptor(Bytes object, const char *kernel, RawDescriptor *raw)
{
    Elf64_Shdr symbols = {0};
    for (size_t index = 0; symbols.sh_type != SHT_DYNSYM; index++) {
        if (!section_at(object, index, &symbols)) {
            return false;
        }
    }
    Elf64_Shdr names;
    if (!section_at(object, symbols.sh_link, &names) || names.sh_type != SHT_STRTAB) {
        return false;
    }
    Elf64_Sym symbol;
    for (uint64_t at = 0; at < symbols.sh_size; at += sizeof symbol) {
        if (!copy_out(object, symbols.sh_offset + at, &symbol, sizeof symbol) ||
            symbol.st_name >= names.sh_size) {
            return false;
        }
        const char *name = object.data + names.sh_offset + symbol.st_name;
        Elf64_Shdr home;
        if (text_starts(name, kernel) && text_equal(name + strlen(kernel), ".kd")) {
            return section_at(object, symbol.st_shndx, &home) &&
                   copy_out(object, home.sh_offset + symbol.st_value - home.sh_addr, raw,
                            sizeof *raw);
        }
    }
    return false;
}

static uint32_t bit_field(uint32_t word, unsigned first, unsigned width)
{
    return word >> first & ((1U << width) - 1);
}

bool code_object_descriptor(Bytes object, const Target *target, const char *kernel,
                            KernelDescriptor *descriptor)
{
    RawDescriptor raw;
    if (!find_descriptor(object, kernel, &raw)) {
        return false;
    }
    const uint32_t properties = raw.kernel_code_properties;
    const bool wave32 = bit_field(properties, 10, 1) != 0;
    const uint32_t vgpr_granule = target->family->granule_words / (wave32 ? 32 : 64);
    *descriptor = (KernelDescriptor){
        .static_lds_bytes = raw.group_segment_fixed_size,
        .scratch_bytes = raw.private_segment_fixed_size,
        .argument_bytes = raw.kernarg_size,
        .vgprs = (bit_field(raw.compute_pgm_rsrc1, 0, 6) + 1) * vgpr_granule,
        .wave_size = wave32 ? 32 : 64,
        .mode = bit_field(raw.compute_pgm_rsrc1, 29, 1) != 0 ? MODE_WGP : MODE_CU,
        /* After the scratch buffer, the dispatch pointer and the queue pointer, where present. */
        .arguments_sgpr = 4 * bit_field(properties, 0, 1) + 2 * bit_field(properties, 1, 1) +
                          2 * bit_field(properties, 2, 1),
        .group_id_sgpr = bit_field(raw.compute_pgm_rsrc2, 1, 5),
    };
    return true;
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

static bool disassemble_with(Arena *arena, const char *objdump, Bytes object, const Target *target,
                             Listing *listing, Error *error)
{
    const char *processor = arena_printf(arena, "--mcpu=%s", target->name);
    const Process process = {.arguments = (const char *[]){objdump, "-d", processor, "-", NULL},
                             .input = object.data,
                             .input_size = object.size,
                             .timeout_seconds = DISASSEMBLY_TIMEOUT_SECONDS};
    ProcessResult result;
    const bool ran = process_run(arena, &process, &result, error);
    if (strstr(result.messages.data, "not a recognized processor") != NULL) {
        return FAIL(error, EXIT_UNUSABLE, "%s does not know %s", objdump, target->name);
    }
    if (!ran) {
        return false;
    }
    *listing = listing_parse(arena, result.output.data);
    return true;
}

/* A compiler knows where its own tools are, even if they are not on PATH. */
static const char *objdump_of(Arena *arena, const char *compiler)
{
    /* With no target named, hipcc would look for a GPU. */
    const Process process = {.arguments = (const char *[]){compiler, "--offload-arch=gfx900",
                                                           "-print-prog-name=llvm-objdump", NULL},
                             .timeout_seconds = DISASSEMBLY_TIMEOUT_SECONDS};
    const char *path = process_answer(arena, &process);
    return strchr(path, '/') != NULL ? path : NULL;
}

static bool disassemble_with_any(Arena *arena, const Strings *tools, Bytes object,
                                 const Target *target, Listing *listing, Error *error)
{
    Error later; /* the best tool's failure says the most */
    LIST_EACH (tool, tools) {
        if (disassemble_with(arena, *tool, object, target, listing,
                             tool == tools->items ? error : &later)) {
            return true;
        }
    }
    return false;
}

static const Target *first_of_family(const Target *target)
{
    size_t index = 0;
    while (target_listed(index)->family != target->family) {
        index++;
    }
    return target_listed(index);
}

bool code_object_disassemble(Arena *arena, Bytes object, const Target *target, Listing *listing,
                             Error *error)
{
    const Strings tools = locate_tools(arena, "DSBENCH_OBJDUMP", "llvm-objdump");
    error_set(error, EXIT_UNUSABLE, "no llvm-objdump in ROCm, on PATH or beside a compiler");
    if (disassemble_with_any(arena, &tools, object, target, listing, error)) {
        return true;
    }
    Error later;
    const Strings compilers =
        locate_setting("DSBENCH_OBJDUMP", NULL) == NULL ? locate_compilers(arena) : (Strings){0};
    LIST_EACH (compiler, &compilers) {
        const char *tool = objdump_of(arena, *compiler);
        if (tool != NULL && disassemble_with(arena, tool, object, target, listing,
                                             tools.count == 0 ? error : &later)) {
            return true;
        }
    }
    /* The compiler may be newer than any llvm-objdump. A family shares the encodings of all that
     * our kernels hold, and anything else fails inspection or stops the simulator. */
    const Target *relative = first_of_family(target);
    return (!text_equal(relative->name, target->name) &&
            disassemble_with_any(arena, &tools, object, relative, listing, &later)) ||
           FAIL_WITHIN(error,
                       "cannot disassemble %s code (install an LLVM that knows it, or set "
                       "DSBENCH_OBJDUMP)",
                       target->name);
}
