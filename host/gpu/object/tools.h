/* The LLVM tools that turn what people have into code objects, and code objects into text. Each job
 * is tried with every copy of its tool, best first: ROCm's, those on PATH, and a compiler's own. */
#ifndef DSBENCH_GPU_OBJECT_TOOLS_H
#define DSBENCH_GPU_OBJECT_TOOLS_H

#include "base/input.h"
#include "gpu/isa/listing.h"
#include "gpu/isa/target.h"

typedef enum {
    TOOL_OBJDUMP,
    TOOL_ASSEMBLER,
    TOOL_LINKER,
    TOOL_BUNDLER,
    TOOL_SYMBOLIZER,
    TOOL_DEMANGLER,
    LLVM_TOOL_COUNT,
    TOOL_ZSTD = LLVM_TOOL_COUNT, /* only for a kpack archive */
    TOOL_COUNT
} Tool;

/* The path of the best copy that runs. The error names the package. */
const char *tool_find(Arena *arena, Tool tool, Error *error);

/* Through DSBENCH_OBJDUMP if it is set. If no llvm-objdump knows the target, the code is read as
 * that of the first target of its family. Lane masks have the width of `wave_size`, or with 0 that
 * of the target's default. */
bool tool_disassemble(Arena *arena, Bytes object, const Target *target, uint32_t wave_size,
                      Listing *listing, Error *error);

typedef struct {
    Bytes text;
    const Target *target;
    Strings features;      /* such as "+xnack" */
    const char *directory; /* of the files that it includes; NULL if there are none */
} AssemblerInput;

/* To a relocatable object. If no llvm-mc knows the target, it is for the first of its family. */
bool tool_assemble(Arena *arena, const AssemblerInput *input, Bytes *object, Error *error);

/* A symbol that is not defined gets the address 0, where there is no code. */
bool tool_link(Arena *arena, Bytes relocatable, Bytes *object, Error *error);

/* For a compressed offload bundle: the ids of its entries, and one of them. */
bool tool_list_bundle(Arena *arena, Bytes bundle, Strings *ids, Error *error);
bool tool_unbundle(Arena *arena, Bytes bundle, const char *id, Bytes *entry, Error *error);

bool tool_unzstd(Arena *arena, Bytes frame, Bytes *contents, Error *error);

typedef struct {
    uint64_t address;
    const char *location;   /* "file:line" */
    const char *inlined_at; /* those of the calls that it was inlined at, innermost first */
} CodeLine;

typedef LIST(CodeLine) CodeLines;

/* A location is the innermost one in the user's code, if there is any: not at line 0, and not in a
 * header of HIP or the compiler. The texts start empty, and stay so for an address that the line
 * tables do not cover. */
bool tool_find_lines(Arena *arena, Bytes object, CodeLines *lines, Error *error);

/* Replaces each C++ symbol with its name in the source. */
bool tool_demangle(Arena *arena, Strings *names, Error *error);

#endif
