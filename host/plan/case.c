#include "plan/case.h"

uint32_t case_lane_address(const Case *item, uint32_t lane)
{
    return item->axes.offset + (item->pattern != NULL ? item->pattern->addresses.items[lane]
                                                      : lane * item->axes.stride);
}

uint32_t case_active_lanes(const Case *item, uint32_t wave_size)
{
    return item->axes.lanes != 0 ? item->axes.lanes : wave_size;
}

uint32_t case_span(const Case *item, uint32_t wave_size)
{
    uint32_t highest = 0;
    for (uint32_t lane = 0; lane < case_active_lanes(item, wave_size); lane++) {
        const uint32_t address = case_lane_address(item, lane);
        highest = address > highest ? address : highest;
    }
    return highest + item->sequence->extent;
}

Row case_row(const Case *item)
{
    Row row = row_blank();
    row.label = item->sequence->label;
    row.sequence = item->sequence;
    row.axes = item->axes;
    row.addresses = item->pattern != NULL ? item->pattern->text : "";
    return row;
}
