#include "scan/explorer/event.h"

#include <inttypes.h>

static const char *const event_names[] = {"access",       "unknown-code", "abandoned",
                                          "out-of-steps", "barrier",      "block-read",
                                          "loop-start",   "trip-end",     "loop-end"};

static void print_taint(FILE *out, const char *subject, Taint taint)
{
    if (taint != 0) {
        fprintf(out, " %s=%s:%u", subject, taint_names[taint_kind(taint)], taint_detail(taint));
    }
}

static void print_access(FILE *out, const Event *event)
{
    const ActiveLanes lanes = event->lanes;
    fprintf(out, " on=%" PRIx64 " maybe=%" PRIx64, lanes.surely, lanes.maybe & ~lanes.surely);
    print_taint(out, "lanes", lanes.surely != lanes.maybe ? lanes.taint : 0);
    const Vector *addresses = event->addresses;
    const LaneSet absolute = vector_known_lanes(addresses);
    const LaneSet known = absolute | vector_offset_lanes(addresses);
    print_taint(out, "address", (lanes.maybe & ~absolute) != 0 ? vector_taint(addresses) : 0);
    if (known != absolute) {
        fprintf(out, " (mod 2^%u) %u*base +", vector_offset_bits(addresses),
                vector_base_alignment(addresses));
    }
    EACH_LANE (lane, lanes.maybe) {
        if ((known >> lane & 1) != 0) {
            fprintf(out, " %u", vector_lane(event->addresses, lane));
        } else {
            fputs(" ?", out);
        }
    }
}

static void print_event(FILE *out, const Position *position, const Event *event)
{
    flockfile(out);
    fprintf(out, "run %u wave %u %s", position->run, position->wave, event_names[event->kind]);
    if (event->op != NULL) {
        fprintf(out, " 0x%" PRIx64 " [%s]", event->op->address, event->op->text);
    }
    print_taint(out, "branch", position->branch);
    print_taint(out, "cause", event->taint);
    if (event->kind == EVENT_ACCESS) {
        print_access(out, event);
    }
    fputc('\n', out);
    funlockfile(out);
}

void event_emit(const EventStream *stream, Event event)
{
    if (stream->trace != NULL) {
        print_event(stream->trace, &stream->position, &event);
    }
    stream->listener(stream->context, &stream->position, &event);
}
