/* Progress through one stage of a run. It gathers work, and ticks every few milliseconds. */
#ifndef TC_BASE_METER_H
#define TC_BASE_METER_H

#include "base/run.h"

/* Starts zeroed. Work is in units of a few nanoseconds. */
typedef struct tc_meter {
    double before, after;  /* the parts of the whole run that lie outside this stage */
    double fraction;       /* of the stage, as last told */
    double done, expected; /* for tc_meter_spend(), in any one unit */
    uint64_t unticked;
} tc_meter;

enum { TC_WORK_PER_TICK = 1 << 20 };

/* Notes work done. `fraction` is of the stage, or negative if that has not moved. */
static inline tc_status tc_meter_add(tc_meter *meter, const tc_run *run, uint64_t work,
                                     double fraction)
{
    meter->fraction = fraction < 0 ? meter->fraction : fraction;
    if ((meter->unticked += work) < (uint64_t)TC_WORK_PER_TICK >> run->machine.tick_shift)
        return TC_OK;
    meter->unticked = 0;
    return tc_run_tick(run, meter->before + (1 - meter->before - meter->after) * meter->fraction);
}

/* The same, where the fraction follows from how much of what was expected is now done. */
static inline tc_status tc_meter_spend(tc_meter *meter, const tc_run *run, uint64_t work,
                                       double amount)
{
    meter->done += amount;
    return tc_meter_add(meter, run, work,
                        meter->done < meter->expected ? meter->done / meter->expected : 1);
}

/* Makes the stage number `stage` of so many equal ones. */
static inline void tc_meter_enter(tc_meter *meter, size_t stage, size_t stages)
{
    meter->before = (double)stage / (double)stages;
    meter->after = 1 - (double)(stage + 1) / (double)stages;
}

#endif
