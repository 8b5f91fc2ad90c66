/* The faults that DSBENCH_SIM asks for. docs/simulator.md describes them. */
#ifndef DSBENCH_SIM_SETTINGS_H
#define DSBENCH_SIM_SETTINGS_H

#include "banks/bank_file.h"

/* Calls, launches and event times count from 1; 0 means never. */
typedef struct {
    const char *target;
    const char *name;
    const char *log;
    const char *bank_path;
    BankFile layouts; /* the built-in ones, and over them those at bank_path */
    double noise;
    double drift;
    double launch_microseconds;
    double cost_factor;
    double counter_factor;
    double seed;
    double fail_call;
    double interrupt_launch;
    double bad_event_first;
    double bad_event_count;
    double drop_low_bits;
    double pause_hertz;
    double pause_milliseconds;
    double pause_rate;
    double slow_clock;
    double dwell_milliseconds;
    double ramp_seconds;
    double throttle;
    double timer_microseconds;
    double jitter_microseconds;
    double hang_seconds;
    double floor_cycles;
    double absent_units; /* reported, but never given a group */
    double oldest_first;
    double start_microseconds;
    double window_cycles;
    double boost;
    double migrate;
    double cold_cycles;
    double scatter;
    double stall_hertz;
    double stall_microseconds;
    double zero_event_chance;
} Settings;

/* `text` is NAME=VALUE pairs separated by commas. */
bool settings_parse(Arena *arena, const char *text, Settings *settings, Error *error);

#endif
