#include "time/measure/shape.h"

#include "launch.h"

/* Four per SIMD on gfx9 and eight on RDNA; a CDNA wave alone reaches half the peak. */
enum { SATURATING_WAVES_PER_CU = 16 };

uint32_t shape_units(const Device *device, const Machine *machine)
{
    return MAX(device->cus / machine_cus_per_unit(machine), 1);
}

static bool can_split(uint32_t waves, uint32_t groups, const Machine *machine)
{
    return waves % groups == 0 && waves / groups * machine->wave_size <= LAUNCH_MAX_GROUP_SIZE;
}

/* A group may have only half of a WGP's LDS, so it takes two to fill one. Powers of two divide
 * every LDS into whole allocation blocks. 0 if no split works. */
static uint32_t groups_per_unit(uint32_t waves, const Machine *machine)
{
    for (uint32_t groups = machine_cus_per_unit(machine); groups <= 4; groups *= 2) {
        if (can_split(waves, groups, machine)) {
            return groups;
        }
    }
    return can_split(waves, 1, machine) ? 1 : 0;
}

/* Each group takes its full share of the LDS. No unit then has room for a group too many, and the
 * groups of a WGP lie in different halves, each of which has its own banks. */
static uint32_t lds_share(const Device *device, const Machine *machine, uint32_t groups)
{
    const uint32_t share = machine_lds_bytes(machine) / groups;
    return MIN(share, device->lds_per_group);
}

void shape_spread(Shape *shape, uint32_t units)
{
    shape->groups = shape->groups_per_unit > 0 ? shape->groups_per_unit * units : 1;
}

bool shape_needs_company(Shape shape, const Machine *machine)
{
    return shape.group_size < SATURATING_WAVES_PER_CU * machine->wave_size;
}

bool shape_join(Shape *shape)
{
    const uint32_t lanes = shape->groups_per_unit * shape->group_size;
    if (shape->groups_per_unit < 2 || lanes > LAUNCH_MAX_GROUP_SIZE) {
        return false;
    }
    *shape = (Shape){.groups = 1, .group_size = lanes, .lds_bytes = shape->lds_bytes};
    return true;
}

Shape shape_of_probe(const Device *device, const Machine *machine)
{
    const uint32_t groups = machine_cus_per_unit(machine);
    return (Shape){groups, machine->wave_size, lds_share(device, machine, groups), groups};
}

bool shape_fit(const Device *device, const Machine *machine, Case *item, Shape *shape, Error *error)
{
    Axes *axes = &item->axes;
    const char *unit = mode_unit_name(machine->mode);
    if (item->pattern != NULL && item->pattern->addresses.count != machine->wave_size) {
        return FAIL(error, EXIT_BAD_INPUT, "%s has %zu addresses, but a wave has %u lanes%s",
                    item->pattern->name, item->pattern->addresses.count, machine->wave_size,
                    machine->target.family->has_wave32 && machine->target.family->has_wave64
                        ? "; --wave chooses 32 or 64"
                        : "");
    }
    if (axes->waves == 0) {
        axes->waves = SATURATING_WAVES_PER_CU * machine_cus_per_unit(machine);
    }
    const uint32_t most_waves =
        machine_most_waves(machine, LAUNCH_FIRST_REGISTER + ROUND_UP(item->sequence->words, 4));
    if (axes->waves > most_waves) {
        return FAIL(error, EXIT_BAD_INPUT, "--waves: a %s %s holds at most %u waves of %s",
                    machine->target.name, unit, most_waves, item->sequence->label);
    }
    const uint32_t groups = groups_per_unit(axes->waves, machine);
    if (groups == 0) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "--waves: %u waves do not divide into equal groups of at most %d lanes; use "
                    "multiples of 4 there, such as 1-16,20-32:4",
                    axes->waves, LAUNCH_MAX_GROUP_SIZE);
    }

    const uint32_t room = lds_share(device, machine, groups);
    const uint32_t span = case_span(item, machine->wave_size);
    if (span > room) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "the pattern does not fit in the LDS: %s needs %u bytes, and with %u waves per "
                    "%s a group has %u",
                    item->sequence->label, span, axes->waves, unit, room);
    }
    /* One group cannot fill a WGP, so only launching it alone keeps a second from joining it. */
    const bool alone = axes->metric == METRIC_LATENCY || groups < machine_cus_per_unit(machine);
    *shape = (Shape){.group_size = axes->waves / groups * machine->wave_size,
                     .lds_bytes = room,
                     .groups_per_unit = alone ? 0 : groups};
    shape_spread(shape, shape_units(device, machine));
    return true;
}
