#include "base/page/page.h"

#include <math.h>
#include <string.h>

Value value_text(const char *text)
{
    return (Value){.text = text};
}

Value value_unknown(void)
{
    return value_text("");
}

Value value_fixed(double number, int decimals)
{
    return isfinite(number) ? (Value){.number = number, .decimals = decimals} : value_unknown();
}

Value value_number(double number)
{
    return value_fixed(number, -1);
}

Value value_known_fixed(double number, int decimals)
{
    return number != 0 ? value_fixed(number, decimals) : value_unknown();
}

Value value_known(double number)
{
    return value_known_fixed(number, -1);
}

Value value_itself(Value value)
{
    return value;
}

Value value_whole(uint64_t number)
{
    return value_fixed((double)number, 0);
}

static Field field_of(Arena *arena, Value value)
{
    if (value.text != NULL) {
        return (Field){value.text, false};
    }
    return (Field){value.decimals < 0 ? arena_printf(arena, "%.10g", value.number)
                                      : arena_printf(arena, "%.*f", value.decimals, value.number),
                   true};
}

void grid_add_values(Arena *arena, Grid *grid, const Value *values, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        LIST_PUSH(arena, &grid->fields, field_of(arena, values[index]));
    }
}

Grid grid_start(Arena *arena, const char *const *header)
{
    Grid grid = {0};
    for (; header[grid.columns] != NULL; grid.columns++) {
        LIST_PUSH(arena, &grid.fields, (Field){header[grid.columns], false});
    }
    return grid;
}

size_t grid_width_left(const Grid *grid)
{
    size_t used = 0;
    for (size_t column = 0; column + 1 < grid->columns; column++) {
        size_t widest = 0;
        bool is_shown = false;
        for (size_t at = column; at < grid->fields.count; at += grid->columns) {
            const size_t width = strlen(grid->fields.items[at].text);
            widest = MAX(widest, width);
            is_shown |= at >= grid->columns && width > 0;
        }
        used += is_shown ? widest + 2 : 0;
    }
    enum { NARROWEST = 12 };
    return used + NARROWEST < USUAL_PAGE_WIDTH ? USUAL_PAGE_WIDTH - used : NARROWEST;
}

Field *grid_last_field(const Grid *grid, size_t row)
{
    return &grid->fields.items[(row + 2) * grid->columns - 1];
}
