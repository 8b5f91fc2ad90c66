/* Two ways to find the lane groups with a calibrated gauge. Each sets the groups of `layout`. */
#ifndef DSBENCH_DISCOVERY_GROUPING_H
#define DSBENCH_DISCOVERY_GROUPING_H

#include "discovery/gauge.h"

/* For reads and writes, where lanes of one group save a cycle by sharing a dword. */
bool grouping_by_sharing(Gauge *gauge, Layout *layout);

/* For atomics, where they do not. It takes several times as many patterns. */
bool grouping_by_splitting(Gauge *gauge, Layout *layout);

#endif
