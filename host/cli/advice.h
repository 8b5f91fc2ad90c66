/* What to tell the user after a run: what it found, what to doubt, and what to do about it. */
#ifndef DSBENCH_CLI_ADVICE_H
#define DSBENCH_CLI_ADVICE_H

#include "measure/meter.h"

/* `peak_was_explained` if the table has already said WGP_PEAK_REMARK. */
void advise_on_run(const Meter *meter, const Trials *trials, const Table *table,
                   bool peak_was_explained);

#endif
