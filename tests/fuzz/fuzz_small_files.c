/* Rank tables, lane addresses and the simulator's settings. */
#include "fuzz.h"

#include "analysis/rank_table.h"
#include "banks/pattern.h"
#include "base/output.h"
#include "base/text.h"
#include "sim/settings.h"

#include <string.h>

void fuzz_text(Arena *arena, Bytes text)
{
    Error error;
    RankTable ranks = {0};
    if (rank_table_parse(arena, text.data, &ranks, &error)) {
        Draft draft;
        rank_table_write(draft_open(&draft), &ranks);
        RankTable again = {0};
        REQUIRE(rank_table_parse(arena, draft_close(arena, &draft).data, &again, &error));
        REQUIRE(again.count == ranks.count &&
                memcmp(again.items, ranks.items, ranks.count * sizeof(RankRow)) == 0);
    }
    Pattern pattern;
    if (pattern_parse(arena, "pattern", text.data, &pattern, &error)) {
        Pattern again;
        REQUIRE(pattern_parse(arena, "pattern", pattern.text, &again, &error));
        REQUIRE(text_equal(again.name, pattern.name));
    }
    Settings settings;
    settings_parse(arena, text.data, &settings, &error);
}
