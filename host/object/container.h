/* Finding the device code in a file: a code object, assembly, an offload bundle, a program or
 * library with a fat binary, or an archive of those. */
#ifndef DSBENCH_OBJECT_CONTAINER_H
#define DSBENCH_OBJECT_CONTAINER_H

#include "base/input.h"
#include "base/list.h"

typedef enum {
    CODE_OBJECT,     /* linked or relocatable */
    CODE_ASSEMBLY,   /* its bytes end with a NUL */
    CODE_BITCODE,    /* or SPIR-V: no instructions have been chosen yet */
    CODE_COMPRESSED, /* a whole bundle, for container_list_compressed */
    CODE_ENTRY       /* one of its entries; the bytes are still the bundle's */
} CodeForm;

typedef struct {
    CodeForm form;
    Bytes bytes;
    const char *target_id; /* such as "gfx90a:xnack+"; empty if it is not known yet */
    const char *entry_id;  /* in its bundle */
} DeviceCode;

typedef LIST(DeviceCode) DeviceCodes;

/* A regular file is mapped, so that it may have any size. "-" is standard input. */
typedef struct {
    Bytes bytes;
    bool is_mapped;
} Container;

bool container_open(Arena *arena, const char *path, Container *container, Error *error);
void container_close(const Container *container);

/* Gives back the memory that reading this part of the file took. It can still be read. */
void container_release(const Container *container, Bytes part);

/* Runs no tool. Fails if the file is damaged, or if it must hold device code and does not. */
bool container_list(Arena *arena, Bytes file, bool must_hold_code, DeviceCodes *codes,
                    Error *error);

bool container_list_compressed(Arena *arena, Bytes bundle, DeviceCodes *codes, Error *error);

/* Unpacks, assembles and links, as far as it needs. Bitcode gives no bytes. */
bool container_extract(Arena *arena, const DeviceCode *code, Bytes *object, Error *error);

#endif
