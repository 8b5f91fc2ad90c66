/* The options that choose a runtime, a device, how its code is compiled and how it is sampled. */
#ifndef DSBENCH_TIME_COMMANDS_HARDWARE_H
#define DSBENCH_TIME_COMMANDS_HARDWARE_H

#include "base/options/arguments.h"
#include "time/measure/meter.h"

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

/* A device of the named target, to plan against where there is none. */
bool hardware_assume(const Arguments *arguments, const char *name, Hardware *hardware,
                     Error *error);

/* Sets the seed and the budget, from their options or to their defaults. */
bool method_read_options(const Arguments *arguments, Method *method, Error *error);

#endif
