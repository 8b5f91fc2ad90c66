/* Runs the kernels of one piece of device code, and hands them to the scanner's store. */
#ifndef DSBENCH_SCAN_INPUTS_OBJECT_SCAN_H
#define DSBENCH_SCAN_INPUTS_OBJECT_SCAN_H

#include "gpu/object/container.h"
#include "scan/inputs/scanner.h"

/* A file, or a piece of device code in it. */
typedef struct {
    Scanner *scanner;
    const char *file;
    const Container *container;
    CodePlace place;
    double share;     /* of the whole scan, for the progress line */
    bool is_unpacked; /* from compressed code */
} InputPart;

/* For code that is not compressed, and whose target is known. */
bool object_scan(Arena *arena, InputPart part, const DeviceCode *code, Error *error);

#endif
