/* A file is known by its first bytes, never by its name:
 *
 *   file       = archive | binary | assembly
 *   archive    = "!<arch>\n" (header of 60 bytes, member)...     only binary members count
 *   binary     = code object | bitcode | bundles | host ELF with bundles in .hip_fatbin
 *   bundles    = ((plain | compressed) zeros)...                 one from each translation unit
 *   plain      = "__CLANG_OFFLOAD_BUNDLE__" count (offset size id-length id)... contents
 *   compressed = "CCOB" version method sizes hash contents
 *   assembly   = text, which "__CLANG_OFFLOAD_BUNDLE____START__" lines may divide by chip
 *
 * The bundles are those of Clang's "Clang Offload Bundler". Only their tables are read here, so
 * that finding one target's code in a large library touches few of its pages. */
#include "object/container.h"

#include "base/limits.h"
#include "base/text.h"
#include "object/code_object.h"
#include "object/tools.h"

#include <ar.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define PLAIN_MAGIC "__CLANG_OFFLOAD_BUNDLE__"
#define COMPRESSED_MAGIC "CCOB"
#define TEXT_BUNDLE_START "# " PLAIN_MAGIC "__START__"

enum { BUNDLE_ALIGNMENT = 4096 };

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

static bool is_bitcode(Bytes bytes)
{
    return bytes_start(bytes, "BC\xc0\xde") || bytes_start(bytes, "\x03\x02\x23\x07");
}

/* "gfx90a:xnack+" from "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack+". */
static const char *target_id_in(const char *id)
{
    const char *processor = strstr(id, "-gfx");
    const char *dash = processor != NULL ? processor : strrchr(id, '-');
    return dash != NULL ? dash + 1 : id;
}

static void add_entry(Arena *arena, CodeForm form, Bytes bytes, const char *id, DeviceCodes *codes)
{
    if (!text_starts(id, "host-") && bytes.size > 0) {
        LIST_PUSH(arena, codes, (DeviceCode){form, bytes, target_id_in(id), id});
    }
}

/* `size` is how much of `bytes` the bundle takes. */
static bool list_plain(Arena *arena, Bytes bytes, uint64_t *size, DeviceCodes *codes, Error *error)
{
    uint64_t count = 0;
    uint64_t at = strlen(PLAIN_MAGIC);
    if (!bytes_copy(bytes, at, sizeof count, &count) || count > LIMIT_TARGETS) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "a bundle is cut short, or has more entries than the limit of %d",
                    LIMIT_TARGETS);
    }
    at += sizeof count;
    *size = at;
    for (uint64_t index = 0; index < count; index++) {
        struct {
            uint64_t offset, size, id_size;
        } entry;
        Bytes id;
        Bytes contents;
        if (!bytes_copy(bytes, at, sizeof entry, &entry) || entry.id_size > LIMIT_FIELD_BYTES ||
            !bytes_part(bytes, at + sizeof entry, entry.id_size, &id) ||
            !bytes_part(bytes, entry.offset, entry.size, &contents)) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "cut short or corrupt: an entry of a bundle lies past its end");
        }
        at += sizeof entry + id.size;
        *size = MAX(*size, MAX(at, entry.offset + entry.size));
        add_entry(arena, is_bitcode(contents) ? CODE_BITCODE : CODE_OBJECT, contents,
                  arena_copy(arena, id.data, id.size), codes);
    }
    return true;
}

/* Version 1 does not give its own size, so it runs to the next bundle. */
static uint64_t size_of_first_version(Bytes bytes)
{
    size_t size = BUNDLE_ALIGNMENT;
    while (size < bytes.size &&
           !bytes_start((Bytes){bytes.data + size, bytes.size - size}, COMPRESSED_MAGIC)) {
        size += BUNDLE_ALIGNMENT;
    }
    return MIN(size, bytes.size);
}

static bool list_compressed(Arena *arena, Bytes bytes, uint64_t *size, DeviceCodes *codes,
                            Error *error)
{
    enum { VERSION_AT = 4, SIZES_AT = 8, NEWEST_VERSION = 3 };
    uint16_t version = 0;
    if (!bytes_copy(bytes, VERSION_AT, sizeof version, &version) || version < 1 ||
        version > NEWEST_VERSION) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "a compressed bundle has version %u, and dsbench reads 1 to %d", version,
                    NEWEST_VERSION);
    }
    const size_t width = version == 3 ? sizeof(uint64_t) : sizeof(uint32_t);
    uint64_t unpacked = 0;
    *size = version == 1 ? size_of_first_version(bytes) : 0;
    Bytes bundle;
    if ((version > 1 && !bytes_copy(bytes, SIZES_AT, width, size)) ||
        !bytes_copy(bytes, version > 1 ? SIZES_AT + width : SIZES_AT, width, &unpacked) ||
        *size <= SIZES_AT + 2 * width || !bytes_part(bytes, 0, *size, &bundle)) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "cut short or corrupt: a compressed bundle is not of the size that it states");
    }
    if (unpacked >> 20 > LIMIT_UNPACKED_MIB) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "a compressed bundle says that it unpacks to more than the limit of %d MiB",
                    LIMIT_UNPACKED_MIB);
    }
    LIST_PUSH(arena, codes, (DeviceCode){CODE_COMPRESSED, bundle, "", ""});
    return true;
}

static bool is_bundle(Bytes bytes)
{
    return bytes_start(bytes, PLAIN_MAGIC) || bytes_start(bytes, COMPRESSED_MAGIC);
}

static bool list_bundles(Arena *arena, Bytes rest, DeviceCodes *codes, Error *error)
{
    while (rest.size > 0) {
        uint64_t size = 0;
        if (!is_bundle(rest)) {
            return FAIL(error, EXIT_BAD_INPUT, "corrupt: no bundle starts where one should");
        }
        if (!(bytes_start(rest, PLAIN_MAGIC) ? list_plain(arena, rest, &size, codes, error)
                                             : list_compressed(arena, rest, &size, codes, error))) {
            return false;
        }
        while (size < rest.size && rest.data[size] == '\0') {
            size++;
        }
        rest = (Bytes){rest.data + size, rest.size - size};
    }
    return true;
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
    /* With -fgpu-rdc, an object holds bitcode until the program is linked. */
    for (size_t index = 0; index < elf.sections; index++) {
        const char *name = elf_section_name(&elf, elf_section(&elf, index));
        if (text_starts(name, PLAIN_MAGIC "hip") || text_equal(name, ".llvm.offloading")) {
            LIST_PUSH(arena, codes, (DeviceCode){CODE_BITCODE, bytes, "", ""});
            break;
        }
    }
    return list_bundles(arena, elf_contents(&elf, elf_section_named(&elf, ".hip_fatbin")), codes,
                        error);
}

static bool is_binary(Bytes bytes)
{
    return bytes_start(bytes, ELFMAG) || is_bundle(bytes) || is_bitcode(bytes);
}

static bool list_binary(Arena *arena, Bytes bytes, DeviceCodes *codes, Error *error)
{
    if (is_bitcode(bytes)) {
        LIST_PUSH(arena, codes, (DeviceCode){CODE_BITCODE, bytes, "", ""});
        return true;
    }
    return is_bundle(bytes) ? list_bundles(arena, bytes, codes, error)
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

static void add_assembly(Arena *arena, const char *start, const char *end, DeviceCodes *codes)
{
    const Bytes text = {arena_copy(arena, start, (size_t)(end - start)), (size_t)(end - start)};
    const char *directive = strstr(text.data, ".amdgcn_target");
    const char *line =
        directive != NULL ? arena_copy(arena, directive, strcspn(directive, "\n")) : "";
    const char *id = target_id_in(line);
    if (strstr(text.data, ".amdhsa_kernel") != NULL) {
        LIST_PUSH(arena, codes,
                  (DeviceCode){CODE_ASSEMBLY, text, arena_copy(arena, id, strcspn(id, "\"")), ""});
    }
}

/* The directive must start a line, so that a script or a log that only speaks of it is none. */
static bool is_assembly(Bytes file)
{
    static const char directive[] = ".amdhsa_kernel";
    const char *end = file.data + file.size;
    for (const char *at = file.data;
         (at = memmem(at, (size_t)(end - at), directive, strlen(directive))) != NULL; at++) {
        const char *start = at;
        while (start > file.data && (start[-1] == ' ' || start[-1] == '\t')) {
            start--;
        }
        if (start == file.data || start[-1] == '\n' || start[-1] == '\r') {
            return true;
        }
    }
    return false;
}

static bool list_assembly(Arena *arena, Bytes file, DeviceCodes *codes, Error *error)
{
    Bytes text = {arena_copy(arena, file.data, file.size), file.size};
    if (!input_to_text(&text, error)) {
        return false;
    }
    for (const char *start = text.data; *start != '\0';) {
        const char *next = strstr(start + 1, TEXT_BUNDLE_START);
        const char *end = next != NULL ? next : text.data + text.size;
        add_assembly(arena, start, end, codes);
        start = end;
    }
    return true;
}

bool container_list(Arena *arena, Bytes file, bool must_hold_code, DeviceCodes *codes, Error *error)
{
    *codes = (DeviceCodes){0};
    const char *lack = "it holds only host code, with no AMD GPU code in a .hip_fatbin section";
    bool listed = true;
    if (file.size == 0) {
        lack = "it is empty";
    } else if (bytes_start(file, ARMAG)) {
        listed = list_archive(arena, file, codes, error);
    } else if (is_binary(file)) {
        listed = list_binary(arena, file, codes, error);
    } else if (file.size <= LIMIT_FILE_BYTES && is_assembly(file)) {
        listed = list_assembly(arena, file, codes, error);
    } else {
        lack = "not a code object, a bundle, a program, a library, or assembly in UTF-8 with its "
               ".amdhsa_kernel directives; compile source or IR first";
    }
    return listed &&
           (codes->count > 0 || !must_hold_code || FAIL(error, EXIT_BAD_INPUT, "%s", lack));
}

bool container_list_compressed(Arena *arena, Bytes bundle, DeviceCodes *codes, Error *error)
{
    *codes = (DeviceCodes){0};
    Strings ids;
    if (!tool_list_bundle(arena, bundle, &ids, error)) {
        return false;
    }
    LIST_EACH (id, &ids) {
        add_entry(arena, CODE_ENTRY, bundle, *id, codes);
    }
    return true;
}

bool container_extract(Arena *arena, const DeviceCode *code, Bytes *object, Error *error)
{
    *object = code->bytes;
    if ((code->form == CODE_ENTRY &&
         !tool_unbundle(arena, code->bytes, code->entry_id, object, error)) ||
        (code->form == CODE_ASSEMBLY &&
         !tool_assemble(arena, code->bytes, code->target_id, object, error))) {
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
