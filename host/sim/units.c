/* Groups arrive in order, and each takes a random place. A unit runs as many as it holds, in one
 * batch after another. The groups of a batch share its LDS evenly or, with `oldest-first`,
 * have it in turn. Stalls then push back all that comes after them. docs/simulator.md has the
 * settings. */
#include "sim/units.h"

#include "sim/timeline.h"

#include <math.h>

typedef struct {
    GroupRun *run;
    double left; /* of its loop; 1 for all of it */
} Tenant;

/* The groups that one unit holds at once, oldest first. */
typedef struct {
    Tenant *tenants;
    size_t count;
    const Work *work;
    double pace; /* this unit's cycles, as a multiple of the true ones */
} Residents;

/* What a whole loop takes while so many groups run theirs. */
static double loop_cycles(const Residents *residents, size_t running)
{
    const Work *work = residents->work;
    return residents->pace *
           fmax(work->cycles_alone, work->cycles * (double)running / work->resident);
}

/* Steps from one group's opening or closing to the next. */
static void share_evenly(const Residents *residents)
{
    double now = 0;
    for (size_t opened = 0, closed = 0; closed < residents->count;) {
        double least_left = INFINITY;
        for (const Tenant *tenant = residents->tenants; tenant < residents->tenants + opened;
             tenant++) {
            least_left = tenant->left > 0 ? fmin(least_left, tenant->left) : least_left;
        }
        const double whole = loop_cycles(residents, opened - closed);
        const double next_close = opened > closed ? now + least_left * whole : INFINITY;
        const double next_open =
            opened < residents->count ? residents->tenants[opened].run->opens : INFINITY;
        const bool opens = next_open < next_close;
        const double done = opens && opened > closed ? (next_open - now) / whole : least_left;
        now = fmin(next_open, next_close);
        for (Tenant *tenant = residents->tenants; tenant < residents->tenants + opened; tenant++) {
            if (tenant->left > 0) {
                tenant->left -= done;
                tenant->run->closes = now;
                closed += tenant->left <= 0;
            }
        }
        opened += opens;
    }
}

/* A younger group gets nothing of the LDS, even where the older leaves it idle. */
static void serve_oldest_first(const Residents *residents)
{
    double free_at = 0;
    for (const Tenant *tenant = residents->tenants; tenant < residents->tenants + residents->count;
         tenant++) {
        GroupRun *run = tenant->run;
        const double begins = fmax(run->opens, free_at);
        run->opens = residents->work->fill_has_priority ? run->opens : begins;
        run->closes = begins + tenant->left * loop_cycles(residents, 1);
        free_at = run->closes;
    }
}

static void add_stalls(const Settings *settings, const Tenant *tenants, size_t count, double end,
                       Random *random)
{
    const double per_cycle = settings->stall_hertz / (SIMULATED_MHZ * 1e6);
    const double length = settings->stall_microseconds * SIMULATED_MHZ;
    double at = random_wait(random, per_cycle);
    while (at < end) {
        for (const Tenant *tenant = tenants; tenant < tenants + count; tenant++) {
            tenant->run->opens += tenant->run->opens > at ? length : 0;
            tenant->run->closes += tenant->run->closes > at ? length : 0;
        }
        end += length;
        at += length + random_wait(random, per_cycle);
    }
}

static void run_unit(const Settings *settings, const Work *work, Tenant *tenants, size_t count,
                     Random *random)
{
    const double pace = settings->scatter > 0 ? random_factor(random, settings->scatter) : 1;
    double end = 0;
    for (size_t first = 0; first < count; first += work->resident) {
        const Residents residents = {
            tenants + first, count - first < work->resident ? count - first : work->resident, work,
            pace};
        for (Tenant *tenant = residents.tenants; tenant < residents.tenants + residents.count;
             tenant++) {
            tenant->run->opens = fmax(tenant->run->opens, end);
        }
        if (settings->oldest_first != 0) {
            serve_oldest_first(&residents);
        } else {
            share_evenly(&residents);
        }
        for (Tenant *tenant = residents.tenants; tenant < residents.tenants + residents.count;
             tenant++) {
            tenant->run->closes += settings->window_cycles;
            end = fmax(end, tenant->run->closes);
        }
    }
    add_stalls(settings, tenants, count, end, random);
}

/* Every unit gets its share, give or take one group. */
static void place_groups(const Dispatch *dispatch, const Work *work, GroupRun *runs, Random *random)
{
    const uint32_t first_unit = random_below(random, work->units);
    const double spread = dispatch->settings->start_microseconds * SIMULATED_MHZ;
    for (uint32_t group = 0; group < dispatch->groups; group++) {
        const uint32_t other = random_below(random, group + 1);
        runs[group].opens = work->fill_cycles + spread * group / fmax(dispatch->groups - 1, 1);
        runs[group].unit = runs[other].unit;
        runs[other].unit = (first_unit + group) % work->units;
    }
}

GroupRun *units_run(Arena *arena, const Dispatch *dispatch, const Work *work, UnitCaches *caches,
                    Random *random)
{
    GroupRun *runs = NEW(arena, GroupRun, dispatch->groups);
    Tenant *tenants = NEW(arena, Tenant, dispatch->groups);
    place_groups(dispatch, work, runs, random);
    for (uint32_t unit = 0; unit < work->units; unit++) {
        size_t count = 0;
        for (GroupRun *run = runs; run < runs + dispatch->groups; run++) {
            if (run->unit == unit) {
                tenants[count++] = (Tenant){run, 1};
            }
        }
        if (count > 0 && work->cycles > 0 && caches->looped[unit] != dispatch->kernel) {
            caches->looped[unit] = dispatch->kernel;
            tenants[0].left += dispatch->settings->cold_cycles / work->cycles_alone;
        }
        run_unit(dispatch->settings, work, tenants, count, random);
    }
    return runs;
}
