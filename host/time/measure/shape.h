/* How a case is spread over a device: groups, waves and LDS. */
#ifndef DSBENCH_TIME_MEASURE_SHAPE_H
#define DSBENCH_TIME_MEASURE_SHAPE_H

#include "time/device/launcher.h"
#include "time/plan/plan.h"

/* CUs, or WGPs in WGP mode. */
uint32_t shape_units(const Device *device, const Machine *machine);

/* Settles the case's default waves and gives its timed launch. Refuses a case that does not fit. */
bool shape_fit(const Device *device, const Machine *machine, Case *item, Shape *shape,
               Error *error);

/* Fills so many units, unless the launch runs alone. */
void shape_spread(Shape *shape, uint32_t units);

/* Whether one group has too few waves to keep the LDS busy by itself. */
bool shape_needs_company(Shape shape, const Machine *machine);

/* Makes a unit's groups into one, which runs alone. False if they are too large for that. */
bool shape_join(Shape *shape);

/* Groups of one wave that take up one unit's LDS. */
Shape shape_of_probe(const Device *device, const Machine *machine);

#endif
