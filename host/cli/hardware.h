/* The options that choose a runtime, a device and how its code is compiled. */
#ifndef DSBENCH_CLI_HARDWARE_H
#define DSBENCH_CLI_HARDWARE_H

#include "cli/arguments.h"
#include "device/device.h"

#define RUNTIME_OPTIONS OPTION_RUNTIME, OPTION_SIMULATE

typedef struct {
    Runtime runtime;
    Device device;
    Machine machine;
} Hardware;

bool hardware_open_runtime(const Arguments *arguments, Runtime *runtime, Error *error);

/* The runtime must be open. */
bool hardware_choose_device(const Arguments *arguments, Hardware *hardware, Error *error);

/* Both of those, with bad usage reported first. */
bool hardware_open(const Arguments *arguments, Hardware *hardware, Error *error);

/* A typical device, to plan against where there is none. */
bool hardware_assume_typical(const Arguments *arguments, Hardware *hardware, Error *error);

#endif
