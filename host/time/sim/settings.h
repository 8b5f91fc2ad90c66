/* The faults that DSBENCH_SIM asks for. docs/simulator.md describes them. */
#ifndef DSBENCH_TIME_SIM_SETTINGS_H
#define DSBENCH_TIME_SIM_SETTINGS_H

#include "gpu/banks/bank_file.h"

typedef struct {
    const char *target;
    const char *name;
    const char *log;
    const char *bank_path;
    BankFile layouts; /* the built-in ones, and over them those at bank_path */
#define NUMBER(name, field, initial) double field;
#include "time/sim/settings.def"
#undef NUMBER
} Settings;

/* `text` is NAME=VALUE pairs separated by commas. */
bool settings_parse(Arena *arena, const char *text, Settings *settings, Error *error);

#endif
