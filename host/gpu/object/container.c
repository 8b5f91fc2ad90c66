/* A file is known by its first bytes, never by its name:
 *
 *   file    = archive | binary | assembly
 *   archive = "!<arch>\n" (header of 60 bytes, member)...     only binary members count
 *   binary  = code object | bitcode | packages | host ELF with packages in some sections
 */
#include "gpu/object/container.h"

#include "base/limits.h"
#include "base/text.h"
#include "gpu/object/assembly.h"
#include "gpu/object/code_object.h"
#include "gpu/object/packages.h"
#include "gpu/object/tools.h"

#include <ar.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

bool container_open(Arena *arena, const char *path, Container *container, Error *error)
{
    *container = (Container){0};
    struct stat status;
    if (!text_equal(path, "-") && stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
        const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
        char *data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        close(descriptor);
        *container = (Container){{data, (size_t)status.st_size}, .is_mapped = data != MAP_FAILED};
    }
    /* What could not be mapped is read, and if that fails too, its error says why. */
    return container->is_mapped || input_read(arena, path, &container->bytes, error);
}

void container_close(const Container *container)
{
    if (container->is_mapped) {
        munmap(container->bytes.data, container->bytes.size);
    }
}

void container_release(const Container *container, Bytes part)
{
    const size_t offset = (uintptr_t)part.data - (uintptr_t)container->bytes.data;
    if (container->is_mapped && offset < container->bytes.size) {
        const size_t before = offset % (size_t)getpagesize();
        madvise(part.data - before, part.size + before, MADV_DONTNEED);
    }
}

static bool list_elf(Arena *arena, Bytes bytes, DeviceCodes *codes, Error *error)
{
    Elf elf;
    if (!elf_open(bytes, &elf, error)) {
        return false;
    }
    if (elf.header.e_machine == EM_AMDGPU) {
        LIST_PUSH(arena, codes,
                  (DeviceCode){CODE_OBJECT, bytes, code_object_processor(arena, &elf), ""});
        return true;
    }
    /* What is left of the fat binary is then zeros. */
    if (elf_section_named(&elf, ".rocm_kpack_ref").sh_size > 0) {
        LIST_PUSH(arena, codes, (DeviceCode){CODE_IN_KPACK, bytes, "", ""});
        return true;
    }
    for (size_t index = 0; index < elf.sections; index++) {
        const Elf64_Shdr section = elf_section(&elf, index);
        const char *name = elf_section_name(&elf, section);
        /* With -fgpu-rdc, an object has a section for each target until the program is linked. */
        if (text_starts(name, BUNDLE_MAGIC)) {
            packages_add_entry(arena, elf_contents(&elf, section), name + strlen(BUNDLE_MAGIC),
                               codes);
        } else if ((text_equal(name, ".hip_fatbin") || text_starts(name, ".llvm.offloading")) &&
                   !packages_list(arena, elf_contents(&elf, section), codes, error)) {
            return false;
        }
    }
    return true;
}

static bool is_binary(Bytes bytes)
{
    return bytes_start(bytes, ELFMAG) || is_package(bytes) || is_bitcode(bytes);
}

static bool list_binary(Arena *arena, Bytes bytes, DeviceCodes *codes, Error *error)
{
    if (is_bitcode(bytes)) {
        LIST_PUSH(arena, codes, (DeviceCode){CODE_BITCODE, bytes, "", ""});
        return true;
    }
    return is_package(bytes) ? packages_list(arena, bytes, codes, error)
                             : list_elf(arena, bytes, codes, error);
}

static bool list_archive(Arena *arena, Bytes bytes, DeviceCodes *codes, Error *error)
{
    for (uint64_t at = SARMAG; at < bytes.size;) {
        struct ar_hdr header = {0};
        const bool has_header = bytes_copy(bytes, at, sizeof header, &header);
        const uint64_t size =
            strtoull(arena_copy(arena, header.ar_size, sizeof header.ar_size), NULL, 10);
        Bytes member;
        if (!has_header || !bytes_part(bytes, at + sizeof header, size, &member)) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "cut short or corrupt: a member of the archive lies past its end");
        }
        if (is_binary(member) && !list_binary(arena, member, codes, error)) {
            return false;
        }
        at += sizeof header + size + size % 2;
    }
    return true;
}

bool container_list(Arena *arena, Bytes file, bool must_hold_code, DeviceCodes *codes, Error *error)
{
    *codes = (DeviceCodes){0};
    const char *lack = "it holds only host code, with no AMD GPU code in a .hip_fatbin or "
                       ".llvm.offloading section";
    bool listed = true;
    if (file.size == 0) {
        lack = "it is empty";
    } else if (bytes_start(file, ARMAG)) {
        listed = list_archive(arena, file, codes, error);
    } else if (!must_hold_code && bytes_start(file, ELFMAG "\1")) {
        return true; /* of 32 bits, so for another machine */
    } else if (is_binary(file)) {
        listed = list_binary(arena, file, codes, error);
    } else if (file.size <= LIMIT_FILE_BYTES && is_assembly(file, must_hold_code)) {
        listed = assembly_list(arena, file, codes, error);
    } else {
        lack = "not a code object, a bundle, a program, a library, or assembly in UTF-8 with its "
               ".amdhsa_kernel directives; compile source or IR first";
    }
    return listed &&
           (codes->count > 0 || !must_hold_code || FAIL(error, EXIT_BAD_INPUT, "%s", lack));
}

bool container_list_compressed(Arena *arena, const DeviceCode *packed, DeviceCodes *codes,
                               Error *error)
{
    *codes = (DeviceCodes){0};
    if (packed->form == CODE_ZSTD) {
        Bytes contents;
        return tool_unzstd(arena, packed->bytes, &contents, error) &&
               list_binary(arena, contents, codes, error);
    }
    Strings ids;
    if (!tool_list_bundle(arena, packed->bytes, &ids, error)) {
        return false;
    }
    LIST_EACH (id, &ids) {
        if (!text_starts(*id, "host-")) {
            LIST_PUSH(arena, codes,
                      (DeviceCode){CODE_ENTRY, packed->bytes, target_id_in(*id), *id});
        }
    }
    return true;
}

bool container_extract(Arena *arena, const char *path, const DeviceCode *code, Bytes *object,
                       Error *error)
{
    *object = code->bytes;
    if ((code->form == CODE_ENTRY &&
         !tool_unbundle(arena, code->bytes, code->entry_id, object, error)) ||
        (code->form == CODE_ASSEMBLY && !assembly_build(arena, path, code, object, error))) {
        return false;
    }
    if (code->form == CODE_BITCODE || is_bitcode(*object)) {
        *object = (Bytes){0};
        return true;
    }
    Elf elf;
    return elf_open(*object, &elf, error) &&
           (elf.header.e_type != ET_REL || tool_link(arena, *object, object, error));
}
