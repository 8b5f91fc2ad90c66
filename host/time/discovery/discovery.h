/* Finds an instruction's banks and lane groups from times alone. It knows no layout and no device:
 * an oracle times the patterns that it asks for. */
#ifndef DSBENCH_TIME_DISCOVERY_DISCOVERY_H
#define DSBENCH_TIME_DISCOVERY_DISCOVERY_H

#include "time/discovery/gauge.h"

/* Fresh random patterns whose times a layout must predict before it is believed. */
enum { DISCOVERY_CHECKS = 24 };

typedef struct {
    const char *misfit; /* why no layout fits, or NULL if this one does */
    Layout layout;      /* with no evidence or credit yet */
} Discovery;

/* False only if the oracle fails. */
bool discover(Oracle oracle, const Instruction *instruction, uint32_t wave_size, Random *random,
              Discovery *discovery, Error *error);

#endif
