/* What to tell the user after a run: what it found, what to doubt, and what to do about it. */
#ifndef DSBENCH_CLI_ADVICE_H
#define DSBENCH_CLI_ADVICE_H

#include "measure/rig.h"

void advise_on_run(const Rig *rig, const Table *table);

#endif
