/* An AMDGPU code object: its target, its kernels and its constant data. */
#ifndef DSBENCH_GPU_OBJECT_CODE_OBJECT_H
#define DSBENCH_GPU_OBJECT_CODE_OBJECT_H

#include "base/input.h"
#include "base/list.h"
#include "base/map.h"
#include "gpu/isa/target.h"
#include "gpu/object/elf.h"

/* metadata.c: what a code object's NT_AMDGPU_METADATA note says of each kernel: "Code Object V3 and
 * Above Metadata" in LLVM's AMDGPUUsage. */

typedef struct {
    const char *kind; /* such as by_value, global_buffer or hidden_block_count_x */
    const char *name; /* empty if the compiler kept none */
    uint32_t offset;
    uint32_t size;
} KernelArgument;

/* Zeroed for a kernel that has no metadata. */
typedef struct {
    LIST(KernelArgument) arguments; /* the author's, then the hidden ones */
    uint32_t required_block[3];     /* zeros unless the source demands one shape */
    uint32_t largest_group;         /* work-items */
    uint32_t sgprs;
    /* An argument shows that a launch adds LDS. Not every compiler says so: Triton does not, and
     * neither does a code object before version 5. */
    bool has_dynamic_lds;
} KernelMetadata;

/* Adds a KernelMetadata for each kernel of the note, under the name of its descriptor. */
bool metadata_parse(Arena *arena, Bytes note, Map *kernels, Error *error);

/* code_object.c */

enum { NO_SGPR = 255 };

/* From "Kernel Descriptor" and "Initial Kernel Execution State" in LLVM's AMDGPUUsage. A field that
 * ends in _sgpr is the first register in which a new wave finds that value, or NO_SGPR. */
typedef struct {
    uint32_t static_lds_bytes;
    uint32_t scratch_bytes;
    uint32_t argument_bytes;
    uint32_t vgprs; /* with the AGPRs, and rounded up */
    uint32_t wave_size;
    Mode mode;
    uint32_t scratch_buffer_sgpr; /* four registers */
    uint32_t dispatch_sgpr;       /* the address of the dispatch packet */
    uint32_t queue_sgpr;
    uint32_t arguments_sgpr; /* the address of the arguments */
    uint32_t preloaded_sgpr; /* copies of some dwords of the arguments */
    uint32_t preloaded_dwords;
    uint32_t first_preloaded_dword;
    uint32_t group_id_sgpr; /* x; gfx12 has the ids in ttmp registers */
    uint32_t group_id_y_sgpr;
    uint32_t group_id_z_sgpr;
    uint32_t group_info_sgpr;
    uint32_t scratch_offset_sgpr; /* where scratch is not architected */
    uint32_t id_dimensions;       /* 1 to 3: how many of a work-item's ids the kernel takes */
} KernelDescriptor;

typedef struct {
    const char *symbol;
    /* Where its code starts. With preloaded arguments, firmware that loads them skips 256 bytes. */
    uint64_t entry;
    Bytes code; /* empty if the symbol has no size */
    KernelDescriptor descriptor;
    KernelMetadata metadata;
    uint64_t code_hash; /* 0 until code_object_hash_kernels() */
} CompiledKernel;

typedef LIST(CompiledKernel) CompiledKernels;

/* Bytes of the loaded object. */
typedef struct {
    uint64_t address;
    uint64_t size;
    const char *data; /* NULL if they are not known */
} Constant;

/* A linked code object, as if loaded at address 0. */
typedef struct {
    Bytes bytes;
    Target target;
    CompiledKernels kernels; /* by address */
    LIST(Constant) constants;
    LIST(Constant) patches; /* what the loader or the host writes over them */
    LIST(Bytes) code;       /* the executable sections */
    LIST(Constant) symbols; /* functions and variables that have a size, by address */
    LIST(uint64_t) bounds;  /* where functions start and end, in order; a label is neither */
    bool has_lines;
    bool has_lds_callees; /* a function that is no kernel may use the LDS, or is not here */
} CodeObject;

/* The result points into `bytes`. */
bool code_object_open(Arena *arena, Bytes bytes, const Target *target, CodeObject *object,
                      Error *error);

/* Copies read-only data, or a relocated address such as a function's in the GOT. False for anything
 * else, which includes a __constant__ variable that the host may set. */
bool code_object_read(const CodeObject *object, uint64_t address, size_t size, void *copy);

/* False if no DS instruction that uses the LDS starts with this word. A literal may look like one.
 */
bool code_word_may_use_lds(uint32_t word, const Target *target);

/* False if its descriptor and bytes show no use of the LDS, with no disassembly. */
bool code_object_may_use_lds(const CodeObject *object, const CompiledKernel *kernel);

/* code_hash.c: kernels with one hash behave alike. It covers the descriptor, the metadata, the
 * code, and what that calls or reads, but not where in the object any of them lies. */
void code_object_hash_kernels(const CodeObject *object, CompiledKernels *kernels);

/* Whether a function starts or ends after `earlier`, and no later than `later`. */
bool code_object_divides(const CodeObject *object, uint64_t earlier, uint64_t later);

/* A copy with zeros for the code of all other kernels, which a disassembler then skips. */
Bytes code_object_with_only(Arena *arena, const CodeObject *object, const CompiledKernels *kept);

/* Checks that the bytes are a whole code object for the target. The other functions rely on it. */
bool code_object_check(Bytes object, const Target *target, Error *error);

/* Marks an ELF file as being for the target. */
void code_object_relabel(Bytes object, const Target *target);

/* The name of the processor that it is for, known to dsbench or not. */
const char *code_object_processor(Arena *arena, const Elf *elf);

/* For callers that, like HIP, are handed no size. */
size_t code_object_size(const void *image);

bool code_object_descriptor(Bytes object, const Target *target, const char *kernel,
                            KernelDescriptor *descriptor);

/* Such as "Debian clang version 15.0.6"; empty if the object does not say. */
const char *code_object_compiler(Bytes object);

#endif
