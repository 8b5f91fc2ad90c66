/* The note is MessagePack. Of it, this much is read, and every other key is passed over:
 *
 *   note     = { "amdhsa.kernels": [ kernel... ] }
 *   kernel   = { ".symbol": text, ".args": [ argument... ], ".max_flat_workgroup_size": number,
 *                ".reqd_workgroup_size": [ number number number ], ".sgpr_count": number }
 *   argument = { ".value_kind": text, ".name": text, ".offset": number, ".size": number }
 *
 * llvm-readelf prints the same as YAML, but one older than the compiler refuses new kinds of
 * argument. A fault sticks to the reader, which then gives empty items, so it is checked once. */
#include "gpu/object/code_object.h"

#include "base/text.h"

#include <string.h>

typedef enum { PACKED_OTHER, PACKED_NUMBER, PACKED_TEXT, PACKED_ARRAY, PACKED_MAP } PackedType;

/* The items of an array, or the keys and values of a map, follow it in the note. */
typedef struct {
    PackedType type;
    uint64_t number; /* or the count of bytes, items or pairs */
    const char *text;
} PackedItem;

typedef struct {
    Arena *arena;
    Bytes rest;
    bool broken;
} Unpacker;

/* The first bytes that begin an item. With no width, the byte itself holds the number. */
static const struct {
    uint8_t first, last;
    PackedType type;
    uint32_t width;
} formats[] = {
    {0x00, 0x7f, PACKED_NUMBER, 0}, {0x80, 0x8f, PACKED_MAP, 0},    {0x90, 0x9f, PACKED_ARRAY, 0},
    {0xa0, 0xbf, PACKED_TEXT, 0},   {0xc0, 0xc3, PACKED_OTHER, 0},  {0xc4, 0xc4, PACKED_TEXT, 1},
    {0xc5, 0xc5, PACKED_TEXT, 2},   {0xc6, 0xc6, PACKED_TEXT, 4},   {0xca, 0xca, PACKED_OTHER, 4},
    {0xcb, 0xcb, PACKED_OTHER, 8},  {0xcc, 0xcc, PACKED_NUMBER, 1}, {0xcd, 0xcd, PACKED_NUMBER, 2},
    {0xce, 0xce, PACKED_NUMBER, 4}, {0xcf, 0xcf, PACKED_NUMBER, 8}, {0xd0, 0xd0, PACKED_NUMBER, 1},
    {0xd1, 0xd1, PACKED_NUMBER, 2}, {0xd2, 0xd2, PACKED_NUMBER, 4}, {0xd3, 0xd3, PACKED_NUMBER, 8},
    {0xd9, 0xd9, PACKED_TEXT, 1},   {0xda, 0xda, PACKED_TEXT, 2},   {0xdb, 0xdb, PACKED_TEXT, 4},
    {0xdc, 0xdc, PACKED_ARRAY, 2},  {0xdd, 0xdd, PACKED_ARRAY, 4},  {0xde, 0xde, PACKED_MAP, 2},
    {0xdf, 0xdf, PACKED_MAP, 4},    {0xe0, 0xff, PACKED_OTHER, 0}};

static const char *take_bytes(Unpacker *unpacker, uint64_t count)
{
    unpacker->broken |= count > unpacker->rest.size;
    if (unpacker->broken) {
        return NULL;
    }
    const char *taken = unpacker->rest.data;
    unpacker->rest = (Bytes){unpacker->rest.data + count, unpacker->rest.size - count};
    return taken;
}

static uint64_t take_big_endian(Unpacker *unpacker, size_t width)
{
    const char *bytes = take_bytes(unpacker, width);
    uint64_t number = 0;
    for (size_t index = 0; bytes != NULL && index < width; index++) {
        number = number << 8 | (uint8_t)bytes[index];
    }
    return number;
}

static PackedItem take_item(Unpacker *unpacker)
{
    const uint64_t first = take_big_endian(unpacker, 1);
    size_t row = 0;
    while (first > formats[row].last) {
        row++;
    }
    unpacker->broken |= first < formats[row].first;
    PackedItem item = {.type = formats[row].type,
                       .number = formats[row].width > 0
                                     ? take_big_endian(unpacker, formats[row].width)
                                     : first - formats[row].first};
    if (item.type == PACKED_TEXT) {
        item.text = take_bytes(unpacker, item.number);
    }
    /* Every item takes a byte, which bounds a count. */
    unpacker->broken |= item.type >= PACKED_ARRAY && item.number > unpacker->rest.size;
    return unpacker->broken ? (PackedItem){.text = ""} : item;
}

static PackedItem take(Unpacker *unpacker, PackedType type)
{
    const PackedItem item = take_item(unpacker);
    unpacker->broken |= item.type != type;
    return unpacker->broken ? (PackedItem){.text = ""} : item;
}

static uint32_t take_number(Unpacker *unpacker)
{
    const uint64_t number = take(unpacker, PACKED_NUMBER).number;
    unpacker->broken |= number > UINT32_MAX;
    return (uint32_t)number;
}

static const char *take_text(Unpacker *unpacker)
{
    const PackedItem item = take(unpacker, PACKED_TEXT);
    return arena_copy(unpacker->arena, item.text, item.number);
}

static void skip_value(Unpacker *unpacker)
{
    for (uint64_t left = 1; left > 0 && !unpacker->broken; left--) {
        const PackedItem item = take_item(unpacker);
        left += item.type == PACKED_ARRAY ? item.number : 0;
        left += item.type == PACKED_MAP ? 2 * item.number : 0;
    }
}

static bool is_key(PackedItem key, const char *name)
{
    return key.number == strlen(name) && memcmp(key.text, name, key.number) == 0;
}

static KernelArgument take_argument(Unpacker *unpacker)
{
    KernelArgument argument = {.kind = "", .name = ""};
    for (uint64_t left = take(unpacker, PACKED_MAP).number; left > 0; left--) {
        const PackedItem key = take(unpacker, PACKED_TEXT);
        if (is_key(key, ".value_kind")) {
            argument.kind = take_text(unpacker);
        } else if (is_key(key, ".name")) {
            argument.name = take_text(unpacker);
        } else if (is_key(key, ".offset")) {
            argument.offset = take_number(unpacker);
        } else if (is_key(key, ".size")) {
            argument.size = take_number(unpacker);
        } else {
            skip_value(unpacker);
        }
    }
    return argument;
}

static void take_arguments(Unpacker *unpacker, KernelMetadata *kernel)
{
    for (uint64_t left = take(unpacker, PACKED_ARRAY).number; left > 0; left--) {
        const KernelArgument argument = take_argument(unpacker);
        kernel->has_dynamic_lds |= text_equal(argument.kind, "dynamic_shared_pointer") ||
                                   text_equal(argument.kind, "hidden_dynamic_lds_size");
        LIST_PUSH(unpacker->arena, &kernel->arguments, argument);
    }
}

static void take_kernel(Unpacker *unpacker, Map *kernels)
{
    KernelMetadata kernel = {0};
    const char *symbol = "";
    for (uint64_t left = take(unpacker, PACKED_MAP).number; left > 0; left--) {
        const PackedItem key = take(unpacker, PACKED_TEXT);
        if (is_key(key, ".symbol")) {
            symbol = take_text(unpacker);
        } else if (is_key(key, ".args")) {
            take_arguments(unpacker, &kernel);
        } else if (is_key(key, ".max_flat_workgroup_size")) {
            kernel.largest_group = take_number(unpacker);
        } else if (is_key(key, ".sgpr_count")) {
            kernel.sgprs = take_number(unpacker);
        } else if (is_key(key, ".reqd_workgroup_size")) {
            unpacker->broken |= take(unpacker, PACKED_ARRAY).number != 3;
            for (size_t axis = 0; axis < 3; axis++) {
                kernel.required_block[axis] = take_number(unpacker);
            }
        } else {
            skip_value(unpacker);
        }
    }
    *MAP_ITEM(unpacker->arena, kernels, symbol, KernelMetadata) = kernel;
}

bool metadata_parse(Arena *arena, Bytes note, Map *kernels, Error *error)
{
    Unpacker unpacker = {.arena = arena, .rest = note};
    for (uint64_t left = take(&unpacker, PACKED_MAP).number; left > 0; left--) {
        if (is_key(take(&unpacker, PACKED_TEXT), "amdhsa.kernels")) {
            for (uint64_t count = take(&unpacker, PACKED_ARRAY).number; count > 0; count--) {
                take_kernel(&unpacker, kernels);
            }
        } else {
            skip_value(&unpacker);
        }
    }
    return !unpacker.broken ||
           FAIL(error, EXIT_BAD_INPUT, "its metadata is corrupt near byte %zu of the note",
                note.size - unpacker.rest.size);
}
