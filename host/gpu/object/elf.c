/* Headers and symbols are copied out of the file one at a time, through bytes_copy(), so that no
 * offset is trusted and none has to be aligned. What is missing or out of bounds reads as empty. */
#include "gpu/object/elf.h"

#include "base/text.h"

#include <string.h>

bool bytes_part(Bytes bytes, uint64_t offset, uint64_t size, Bytes *part)
{
    if (bytes.data == NULL || offset > bytes.size || size > bytes.size - offset) {
        return false;
    }
    *part = (Bytes){bytes.data + offset, size};
    return true;
}

bool bytes_copy(Bytes bytes, uint64_t offset, size_t size, void *copy)
{
    Bytes part;
    if (!bytes_part(bytes, offset, size, &part)) {
        return false;
    }
    memcpy(copy, part.data, size);
    return true;
}

bool bytes_start(Bytes bytes, const char *prefix)
{
    return bytes.size >= strlen(prefix) && memcmp(bytes.data, prefix, strlen(prefix)) == 0;
}

bool elf_open(Bytes bytes, Elf *elf, Error *error)
{
    *elf = (Elf){.bytes = bytes};
    const Elf64_Ehdr *header = &elf->header;
    if (!bytes_start(bytes, ELFMAG) || !bytes_copy(bytes, 0, sizeof *header, &elf->header)) {
        return FAIL(error, EXIT_BAD_INPUT, "cut short or corrupt: it has no whole ELF header");
    }
    if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_ident[EI_DATA] != ELFDATA2LSB) {
        return FAIL(error, EXIT_BAD_INPUT, "not a 64-bit, little-endian ELF file");
    }
    if (header->e_shoff == 0) {
        return FAIL(error, EXIT_BAD_INPUT, "its section headers have been stripped");
    }
    /* A count that is too large for the header is kept in the first section. */
    Elf64_Shdr first;
    const bool has_first = bytes_copy(bytes, header->e_shoff, sizeof first, &first);
    elf->sections = has_first && header->e_shnum == 0 ? first.sh_size : header->e_shnum;
    if (!has_first || elf->sections > (bytes.size - header->e_shoff) / sizeof first) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "cut short or corrupt: its section headers lie past its end");
    }
    for (size_t index = 1; index < elf->sections; index++) {
        const Elf64_Shdr section = elf_section(elf, index);
        Bytes contents;
        if (section.sh_type != SHT_NOBITS &&
            !bytes_part(bytes, section.sh_offset, section.sh_size, &contents)) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "cut short or corrupt: section %zu lies past its end", index);
        }
    }
    return true;
}

Elf64_Shdr elf_section(const Elf *elf, size_t index)
{
    Elf64_Shdr section = {0};
    if (index != SHN_UNDEF && index < elf->sections) {
        bytes_copy(elf->bytes, elf->header.e_shoff + index * sizeof section, sizeof section,
                   &section);
    }
    return section;
}

Elf64_Shdr elf_section_of_type(const Elf *elf, uint32_t type)
{
    size_t index = 0;
    while (index < elf->sections && elf_section(elf, index).sh_type != type) {
        index++;
    }
    return elf_section(elf, index);
}

Elf64_Shdr elf_section_named(const Elf *elf, const char *name)
{
    size_t index = 0;
    while (index < elf->sections &&
           !text_equal(elf_section_name(elf, elf_section(elf, index)), name)) {
        index++;
    }
    return elf_section(elf, index);
}

Bytes elf_contents(const Elf *elf, Elf64_Shdr section)
{
    Bytes contents = {elf->bytes.data, 0};
    if (section.sh_type != SHT_NOBITS) {
        bytes_part(elf->bytes, section.sh_offset, section.sh_size, &contents);
    }
    return contents;
}

/* Empty unless the string ends within its table. */
static const char *string_at(const Elf *elf, size_t table, uint32_t offset)
{
    const Bytes strings = elf_contents(elf, elf_section(elf, table));
    return offset < strings.size && strings.data[strings.size - 1] == '\0' ? strings.data + offset
                                                                           : "";
}

const char *elf_section_name(const Elf *elf, Elf64_Shdr section)
{
    Elf64_Shdr first = {.sh_link = elf->header.e_shstrndx};
    if (elf->header.e_shstrndx == SHN_XINDEX) {
        bytes_copy(elf->bytes, elf->header.e_shoff, sizeof first, &first);
    }
    return string_at(elf, first.sh_link, section.sh_name);
}

bool elf_symbol(const Elf *elf, Elf64_Shdr table, size_t index, ElfSymbol *symbol)
{
    if (!bytes_copy(elf_contents(elf, table), index * sizeof symbol->entry, sizeof symbol->entry,
                    &symbol->entry)) {
        return false;
    }
    symbol->name = string_at(elf, table.sh_link, symbol->entry.st_name);
    return true;
}

bool elf_symbol_contents(const Elf *elf, const ElfSymbol *symbol, uint64_t size, Bytes *contents)
{
    const Elf64_Shdr home = elf_section(elf, symbol->entry.st_shndx);
    return bytes_part(elf_contents(elf, home), symbol->entry.st_value - home.sh_addr, size,
                      contents);
}

static uint64_t padded(uint32_t size)
{
    return (size + UINT64_C(3)) / 4 * 4;
}

bool elf_next_note(Bytes *notes, ElfNote *note)
{
    Elf64_Nhdr header;
    if (!bytes_copy(*notes, 0, sizeof header, &header) ||
        !bytes_part(*notes, sizeof header, header.n_namesz, &note->owner)) {
        return false;
    }
    const uint64_t start = sizeof header + padded(header.n_namesz);
    const uint64_t end = start + padded(header.n_descsz);
    note->type = header.n_type;
    return bytes_part(*notes, start, header.n_descsz, &note->contents) &&
           bytes_part(*notes, end, notes->size - end, notes);
}
