/* A kernel's hash is taken over its bytes, with no disassembly. Code reaches a function or a
 * variable by a distance, which changes whenever anything else in the object does:
 *
 *     s_getpc_b64 s[4:5]
 *     s_add_u32 s4, s4, 0xfffffeec
 *
 * So the distance is left out, and the symbol that it leads to is hashed in its turn. Code that
 * leaves its symbol in any other way gets the hash of the whole object, which is always safe. */
#include "gpu/object/code_object.h"

#include "base/text.h"

#include <string.h>

enum { FARTHEST_ADDITION = 6 /* words after s_getpc_b64 */, LITERAL = 0xff, LONG_LITERAL = 0xfe };

/* The opcodes that use the program counter. */
typedef struct {
    uint32_t get, swap, call, first_branch, last_branch;
} PcOpcodes;

typedef struct {
    const CodeObject *object;
    PcOpcodes opcodes;
    Arena *arena;
    LIST(Constant) reached; /* in the order in which the code names them */
    uint64_t hash;
    bool escapes;
} Hasher;

static PcOpcodes pc_opcodes(const Target *target)
{
    switch (target->family->generation) {
    case 9:
        return (PcOpcodes){0x1c, 0x1e, 0x15, 2, 9};
    case 10:
        return (PcOpcodes){0x1f, 0x21, 0x16, 2, 9};
    default:
        return (PcOpcodes){0x47, 0x49, 0x14, 0x20, 0x26};
    }
}

static void mix(uint64_t *hash, uint64_t value)
{
    *hash = (*hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    *hash ^= *hash >> 32;
}

static uint32_t word_at(Constant piece, uint64_t offset)
{
    uint32_t word = 0;
    if (offset + sizeof word <= piece.size) {
        memcpy(&word, piece.data + offset, sizeof word);
    }
    return word;
}

static bool holds(Constant piece, uint64_t address)
{
    return address - piece.address < piece.size;
}

static bool is_code(const CodeObject *object, Constant piece)
{
    LIST_EACH (section, &object->code) {
        if ((uintptr_t)piece.data - (uintptr_t)section->data < section->size) {
            return true;
        }
    }
    return false;
}

static const Constant *symbol_at(const CodeObject *object, uint64_t address)
{
    size_t low = 0;
    for (size_t high = object->symbols.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (object->symbols.items[middle].address <= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const Constant *symbol = low > 0 ? &object->symbols.items[low - 1] : NULL;
    return symbol != NULL && holds(*symbol, address) ? symbol : NULL;
}

static void reach(Hasher *hasher, uint64_t address)
{
    const CodeObject *object = hasher->object;
    const Constant *symbol = symbol_at(object, address);
    LIST_EACH (patch, &object->patches) {
        if (symbol == NULL && patch->address == address && patch->data != NULL) {
            memcpy(&address, patch->data, sizeof address); /* an entry of the GOT */
            symbol = symbol_at(object, address);
            break;
        }
    }
    if (symbol == NULL) {
        hasher->escapes = true;
        return;
    }
    size_t index = 0;
    while (index < hasher->reached.count &&
           hasher->reached.items[index].address != symbol->address) {
        index++;
    }
    if (index == hasher->reached.count) {
        LIST_PUSH(hasher->arena, &hasher->reached, *symbol);
    }
    mix(&hasher->hash, index);
    mix(&hasher->hash, address - symbol->address);
}

/* The offset of the literal that is added to this register after the s_getpc_b64 at `at`, or 0. */
static uint64_t find_distance(Constant code, uint64_t at, uint32_t sgpr)
{
    enum { ADD_U32 = 0x100, ADD_U64 = 0x153 }; /* with the two bits of the SOP2 encoding */
    for (uint64_t next = at + 4; next <= at + UINT64_C(4) * FARTHEST_ADDITION; next += 4) {
        const uint32_t word = word_at(code, next);
        const uint32_t second = word >> 8 & UINT8_MAX;
        if ((word >> 23 == ADD_U32 || word >> 23 == ADD_U64) && (word & UINT8_MAX) == sgpr &&
            (second == LITERAL || second == LONG_LITERAL)) {
            return next + 4;
        }
    }
    return 0;
}

static void hash_code(Hasher *hasher, Constant code)
{
    enum { SOP1 = 0x17d, SOPP = 0x17f, SOPK = 0xb, REGISTERS = 256 };
    const PcOpcodes *opcodes = &hasher->opcodes;
    bool holds_address[REGISTERS] = {false};
    uint64_t distance = UINT64_MAX;
    for (uint64_t at = 0; at < code.size; at += 4) {
        if (at == distance) {
            continue;
        }
        const uint32_t word = word_at(code, at);
        const uint32_t encoding = word >> 23;
        const uint32_t field = word >> 16 & 0x7f; /* SOPP's opcode, and the others' result */
        const uint64_t next = code.address + at + 4;
        mix(&hasher->hash, word);
        if (encoding == SOP1 && (word >> 8 & UINT8_MAX) == opcodes->get) {
            distance = find_distance(code, at, field);
            holds_address[field] = true;
            hasher->escapes |= distance == 0;
            reach(hasher, next + (uint64_t)(int32_t)word_at(code, distance));
        } else if (encoding == SOP1 && (word >> 8 & UINT8_MAX) == opcodes->swap) {
            hasher->escapes |= !holds_address[word & UINT8_MAX];
        } else if (encoding == (SOPK << 5 | opcodes->call) ||
                   (encoding == SOPP && field >= opcodes->first_branch &&
                    field <= opcodes->last_branch)) {
            hasher->escapes |= !holds(code, next + (uint64_t)(4 * (int64_t)(int16_t)word));
        }
    }
}

static void hash_variable(Hasher *hasher, Constant variable)
{
    mix(&hasher->hash, variable.data != NULL ? text_hash(variable.data, variable.size) : 0);
    LIST_EACH (patch, &hasher->object->patches) {
        hasher->escapes |= patch->data != NULL && holds(variable, patch->address);
    }
}

static uint64_t hash_launch_facts(const CompiledKernel *kernel)
{
    const KernelMetadata *metadata = &kernel->metadata;
    uint64_t hash = text_hash(&kernel->descriptor, sizeof kernel->descriptor);
    mix(&hash, text_hash(metadata->required_block, sizeof metadata->required_block));
    mix(&hash, metadata->largest_group);
    LIST_EACH (argument, &metadata->arguments) {
        mix(&hash, text_hash(argument->kind, strlen(argument->kind)));
        mix(&hash, text_hash(argument->name, strlen(argument->name)));
        mix(&hash, (uint64_t)argument->offset << 32 | argument->size);
    }
    return hash;
}

static uint64_t hash_object(const CodeObject *object)
{
    uint64_t hash = 1;
    LIST_EACH (constant, &object->constants) {
        mix(&hash, text_hash(constant->data, constant->size));
    }
    LIST_EACH (patch, &object->patches) {
        mix(&hash, patch->data != NULL ? text_hash(patch->data, patch->size) : 0);
    }
    return hash;
}

void code_object_hash_kernels(const CodeObject *object, CompiledKernels *kernels)
{
    uint64_t whole = 0;
    LIST_EACH (kernel, kernels) {
        SCRATCH_ARENA(arena);
        Hasher hasher = {object, pc_opcodes(&object->target), &arena,
                         .hash = hash_launch_facts(kernel), .escapes = kernel->code.size == 0};
        LIST_PUSH(&arena, &hasher.reached,
                  (Constant){kernel->entry, kernel->code.size, kernel->code.data});
        for (size_t index = 0; index < hasher.reached.count && !hasher.escapes; index++) {
            const Constant piece = hasher.reached.items[index];
            mix(&hasher.hash, piece.size);
            (is_code(object, piece) ? hash_code : hash_variable)(&hasher, piece);
        }
        if (hasher.escapes) {
            whole = whole != 0 ? whole : hash_object(object);
            mix(&hasher.hash, whole);
            mix(&hasher.hash, kernel->entry);
        }
        kernel->code_hash = hasher.hash;
    }
}
