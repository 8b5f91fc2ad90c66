/* Finding the device code in a file: a code object, assembly, an offload bundle, a program or
 * library with a fat binary, or an archive of those. */
#ifndef DSBENCH_GPU_OBJECT_CONTAINER_H
#define DSBENCH_GPU_OBJECT_CONTAINER_H

#include "gpu/object/device_code.h"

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

bool container_list_compressed(Arena *arena, const DeviceCode *packed, DeviceCodes *codes,
                               Error *error);

/* Unpacks, assembles and links, as far as it needs. Bitcode gives no bytes. `path` is the file's,
 * beside which assembly finds what it includes. */
bool container_extract(Arena *arena, const char *path, const DeviceCode *code, Bytes *object,
                       Error *error);

#endif
