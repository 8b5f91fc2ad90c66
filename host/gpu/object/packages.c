/* Only their tables are read here, so that finding one target's code in a large library touches few
 * of its pages.
 *
 *   packages   = ((plain | compressed | offload) zeros)...      one from each translation unit
 *              | kpack
 *   plain      = "__CLANG_OFFLOAD_BUNDLE__" count (offset size id-length id)... contents
 *   compressed = "CCOB" version method sizes hash contents
 *   offload    = 0x10FF10AD version size entries strings contents
 *   kpack      = "KPAK" version index-offset zeros count (size zstd-frame)... index
 *
 * The first two are in Clang's "Clang Offload Bundler", the third, which OpenMP uses, in LLVM's
 * OffloadBinary.h, and the last in ROCm/rocm-kpack. */
#include "gpu/object/packages.h"

#include "base/limits.h"
#include "base/text.h"
#include "gpu/object/elf.h"

#include <string.h>

#define COMPRESSED_MAGIC "CCOB"
#define OFFLOAD_MAGIC "\x10\xff\x10\xad"
#define KPACK_MAGIC "KPAK"
#define ZSTD_MAGIC "\x28\xb5\x2f\xfd"

enum { BUNDLE_ALIGNMENT = 4096 };

bool is_bitcode(Bytes bytes)
{
    return bytes_start(bytes, "BC\xc0\xde") || bytes_start(bytes, "\x03\x02\x23\x07");
}

const char *target_id_in(const char *id)
{
    const char *processor = strstr(id, "-gfx");
    const char *dash = processor != NULL ? processor : strrchr(id, '-');
    return dash != NULL ? dash + 1 : id;
}

void packages_add_entry(Arena *arena, Bytes contents, const char *id, DeviceCodes *codes)
{
    if (!text_starts(id, "host-") && strstr(id, "nvptx") == NULL && contents.size > 0) {
        LIST_PUSH(arena, codes,
                  (DeviceCode){is_bitcode(contents) ? CODE_BITCODE : CODE_OBJECT, contents,
                               target_id_in(id), id});
    }
}

/* `size` is how much of `bytes` the bundle takes. */
static bool list_plain(Arena *arena, Bytes bytes, uint64_t *size, DeviceCodes *codes, Error *error)
{
    uint64_t count = 0;
    uint64_t at = strlen(BUNDLE_MAGIC);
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
        Bytes id = {0};
        Bytes contents = {0};
        if (!bytes_copy(bytes, at, sizeof entry, &entry) || entry.id_size > LIMIT_FIELD_BYTES ||
            !bytes_part(bytes, at + sizeof entry, entry.id_size, &id) ||
            !bytes_part(bytes, entry.offset, entry.size, &contents)) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "cut short or corrupt: an entry of a bundle lies past its end");
        }
        at += sizeof entry + id.size;
        *size = MAX(*size, MAX(at, entry.offset + entry.size));
        packages_add_entry(arena, contents, arena_copy(arena, id.data, id.size), codes);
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
    Bytes bundle = {0};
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

typedef struct {
    uint32_t magic, version;
    uint64_t size, entries_offset;
    uint64_t entry_count; /* in version 1, the size of the only entry */
} OffloadHeader;

typedef struct {
    uint64_t kinds, strings_offset, string_count, image_offset, image_size;
} OffloadEntry;

static const char *string_at(Arena *arena, Bytes binary, uint64_t offset)
{
    Bytes rest = {0};
    return bytes_part(binary, offset, binary.size - offset, &rest)
               ? arena_copy(arena, rest.data, strnlen(rest.data, MIN(rest.size, LIMIT_FIELD_BYTES)))
               : "";
}

/* Empty if the entry has no such key. */
static const char *offload_value(Arena *arena, Bytes binary, uint32_t version, OffloadEntry entry,
                                 const char *key)
{
    enum { MOST_STRINGS = 64 };
    const uint64_t stride = (version == 1 ? 2 : 3) * sizeof(uint64_t);
    uint64_t offsets[2];
    for (uint64_t index = 0;
         index < MIN(entry.string_count, MOST_STRINGS) &&
         bytes_copy(binary, entry.strings_offset + index * stride, sizeof offsets, offsets);
         index++) {
        if (text_equal(string_at(arena, binary, offsets[0]), key)) {
            return string_at(arena, binary, offsets[1]);
        }
    }
    return "";
}

static bool list_offload(Arena *arena, Bytes bytes, uint64_t *size, DeviceCodes *codes,
                         Error *error)
{
    OffloadHeader header = {0};
    Bytes binary = {0};
    bool is_whole = bytes_copy(bytes, 0, sizeof header, &header) && header.size >= sizeof header &&
                    bytes_part(bytes, 0, header.size, &binary);
    if (is_whole && header.version != 1 && header.version != 2) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "an offload binary has version %u, and dsbench reads 1 and 2", header.version);
    }
    const uint64_t count = header.version == 1 ? 1 : header.entry_count;
    for (uint64_t index = 0; is_whole && index < count; index++) {
        OffloadEntry entry;
        Bytes image = {0};
        is_whole = index < LIMIT_TARGETS &&
                   bytes_copy(binary, header.entries_offset + index * sizeof entry, sizeof entry,
                              &entry) &&
                   bytes_part(binary, entry.image_offset, entry.image_size, &image);
        const char *triple =
            is_whole ? offload_value(arena, binary, header.version, entry, "triple") : "";
        if (strstr(triple, "-amd-") != NULL) {
            const char *chip = offload_value(arena, binary, header.version, entry, "arch");
            packages_add_entry(arena, image, arena_printf(arena, "%s-%s", triple, chip), codes);
        }
    }
    *size = header.size;
    return is_whole || FAIL(error, EXIT_BAD_INPUT,
                            "cut short or corrupt: a part of an offload binary lies past its end");
}

/* The index is not needed: each code object names its own chip. */
static bool list_kpack(Arena *arena, Bytes bytes, DeviceCodes *codes, Error *error)
{
    enum { VERSION_AT = 4, COUNT_AT = 64 };
    uint32_t version = 0;
    uint32_t count = 0;
    bool is_whole = bytes_copy(bytes, VERSION_AT, sizeof version, &version) && version == 1 &&
                    bytes_copy(bytes, COUNT_AT, sizeof count, &count);
    for (uint64_t at = COUNT_AT + sizeof count; is_whole && count > 0; count--) {
        uint32_t size = 0;
        Bytes frame = {0};
        is_whole = bytes_copy(bytes, at, sizeof size, &size) &&
                   bytes_part(bytes, at + sizeof size, size, &frame) &&
                   bytes_start(frame, ZSTD_MAGIC);
        LIST_PUSH(arena, codes, (DeviceCode){CODE_ZSTD, frame, "", ""});
        at += sizeof size + size;
    }
    return is_whole ||
           FAIL(error, EXIT_BAD_INPUT,
                "a kpack archive that is cut short, or not of version 1 with zstd; take its code "
                "objects out with ROCm's kpack_tool, and scan those");
}

bool is_package(Bytes bytes)
{
    return bytes_start(bytes, BUNDLE_MAGIC) || bytes_start(bytes, COMPRESSED_MAGIC) ||
           bytes_start(bytes, OFFLOAD_MAGIC) || bytes_start(bytes, KPACK_MAGIC);
}

bool packages_list(Arena *arena, Bytes bytes, DeviceCodes *codes, Error *error)
{
    if (bytes_start(bytes, KPACK_MAGIC)) {
        return list_kpack(arena, bytes, codes, error);
    }
    while (bytes.size > 0) {
        uint64_t size = 0;
        bool listed;
        if (bytes_start(bytes, BUNDLE_MAGIC)) {
            listed = list_plain(arena, bytes, &size, codes, error);
        } else if (bytes_start(bytes, COMPRESSED_MAGIC)) {
            listed = list_compressed(arena, bytes, &size, codes, error);
        } else if (bytes_start(bytes, OFFLOAD_MAGIC)) {
            listed = list_offload(arena, bytes, &size, codes, error);
        } else {
            listed = FAIL(error, EXIT_BAD_INPUT, "corrupt: no bundle starts where one should");
        }
        if (!listed) {
            return false;
        }
        while (size < bytes.size && bytes.data[size] == '\0') {
            size++;
        }
        bytes = (Bytes){bytes.data + size, bytes.size - size};
    }
    return true;
}
