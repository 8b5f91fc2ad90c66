/* Finds which lanes the LDS serves together. */
#ifndef DSBENCH_DISCOVERY_GROUPING_H
#define DSBENCH_DISCOVERY_GROUPING_H

#include "discovery/gauge.h"

/* Fills the layout from a calibrated gauge. False after a misfit, or if the oracle fails. */
bool grouping_find(Gauge *gauge, Layout *layout);

#endif
