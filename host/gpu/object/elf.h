/* Reading a 64-bit, little-endian ELF file that may be cut short or corrupt. */
#ifndef DSBENCH_GPU_OBJECT_ELF_H
#define DSBENCH_GPU_OBJECT_ELF_H

#include "base/input.h"

#include <elf.h>

typedef struct {
    Bytes bytes;
    Elf64_Ehdr header;
    size_t sections;
} Elf;

typedef struct {
    const char *name;
    Elf64_Sym entry;
} ElfSymbol;

typedef struct {
    Bytes owner;
    uint32_t type;
    Bytes contents;
} ElfNote;

/* Each is false if the range does not lie within `bytes`. No NUL need follow a part. */
bool bytes_part(Bytes bytes, uint64_t offset, uint64_t size, Bytes *part);
bool bytes_copy(Bytes bytes, uint64_t offset, size_t size, void *copy);

bool bytes_start(Bytes bytes, const char *prefix);

/* Checks that every section lies within the file. */
bool elf_open(Bytes bytes, Elf *elf, Error *error);

/* Each gives a zeroed section if there is no such one. */
Elf64_Shdr elf_section(const Elf *elf, size_t index);
Elf64_Shdr elf_section_of_type(const Elf *elf, uint32_t type);
Elf64_Shdr elf_section_named(const Elf *elf, const char *name);

const char *elf_section_name(const Elf *elf, Elf64_Shdr section);
Bytes elf_contents(const Elf *elf, Elf64_Shdr section);

/* False past the table's last symbol. */
bool elf_symbol(const Elf *elf, Elf64_Shdr table, size_t index, ElfSymbol *symbol);

/* What the file holds from the symbol's address on. False if its section ends before `size`. */
bool elf_symbol_contents(const Elf *elf, const ElfSymbol *symbol, uint64_t size, Bytes *contents);

/* Takes the first note off a section's contents. False if no whole one is left. */
bool elf_next_note(Bytes *notes, ElfNote *note);

#endif
