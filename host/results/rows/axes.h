/* The axes of a case. One table says how each is compared, worded, read back and drawn. */
#ifndef DSBENCH_RESULTS_ROWS_AXES_H
#define DSBENCH_RESULTS_ROWS_AXES_H

#include "gpu/isa/instruction.h"

typedef enum { METRIC_THROUGHPUT, METRIC_LATENCY } Metric;
extern const char *const metric_names[];

/* Rows of one table that agree on all of these make a cell. */
typedef struct {
    AccessClass direction;
    uint32_t bits;
    uint32_t align;
    uint32_t offset;
    uint32_t stride;     /* 0 with a pattern, and where the lanes share one address */
    const char *pattern; /* empty unless the addresses came from a file or an expression */
    uint32_t waves;      /* resident on each CU or WGP; 0 if unknown */
    Metric metric;
    uint32_t lanes; /* only so many are enabled, from lane 0; 0 for all */
} Axes;

/* In the order that sorts cells. */
typedef enum {
    AXIS_BITS,
    AXIS_DIRECTION,
    AXIS_METRIC,
    AXIS_PATTERN,
    AXIS_STRIDE,
    AXIS_ALIGN,
    AXIS_OFFSET,
    AXIS_WAVES,
    AXIS_LANES,
    AXIS_COUNT
} Axis;

typedef uint32_t AxisSet;
#define AXIS_BIT(axis) (1U << (axis))
#define ADDRESS_AXES (AXIS_BIT(AXIS_PATTERN) | AXIS_BIT(AXIS_STRIDE))

typedef enum {
    WORDING_NONE,     /* the label or "aligned by" already says it */
    WORDING_NUMBERED, /* "offset 3" */
    WORDING_COUNTED,  /* "4 waves" */
    WORDING_NAMED,    /* "pattern tile-h12ab34" */
    WORDING_ALONE     /* "latency" */
} Wording;

typedef struct {
    const char *name; /* in the titles and file names of charts */
    size_t member;    /* in Axes: a text if it is WORDING_NAMED, otherwise a uint32_t */
    const char *word;
    const char *plural;  /* if it is WORDING_COUNTED */
    const char *option;  /* of `run` */
    const char *caption; /* under a chart */
    Wording wording;
    uint32_t sweep; /* a chart runs along the varying axis with the highest; 0 for never */
    bool descending;
} AxisInfo;

extern const AxisInfo axis_table[AXIS_COUNT];

/* The axes that have a word, in the order that a case gives them. AXIS_COUNT comes last. */
extern const Axis worded_axes[];

/* For any axis but the pattern. */
uint32_t axes_get(const Axes *axes, Axis axis);
void axes_set(Axes *axes, Axis axis, uint32_t value);

int axes_compare(const Axes *left, const Axes *right);

/* A text for maps, the same exactly where the axes that are not `left_out` agree. */
const char *axes_key(Arena *arena, const Axes *axes, AxisSet left_out);

#endif
