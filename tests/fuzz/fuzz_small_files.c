/* Rank tables, bank files, lane addresses and the simulator's settings. */
#include "fuzz.h"

#include "base/output.h"
#include "base/text.h"
#include "gpu/address/pattern.h"
#include "gpu/banks/bank_file.h"
#include "gpu/isa/rank_table.h"
#include "time/sim/settings.h"

#include <string.h>

static void check_bank_file(Arena *arena, const char *text)
{
    Error error;
    BankFile file = {0};
    Target target;
    REQUIRE(target_find("gfx90a", &target));
    const Machine machine = machine_default(&target);
    const Instruction word = instruction_make(operation_plain(ACCESS_READ, ADDRESSING_ONE, 4));
    if (!bank_file_parse(arena, text, &file, &error)) {
        return;
    }
    const Layout layout = bank_file_find(&file, &machine, &word);
    Layout again = {.banks = layout.banks};
    REQUIRE(layout_parse_groups(arena, layout_groups_text(arena, &layout), &again, &error));
    REQUIRE(layout_equal(&layout, &again));
}

void fuzz_text(Arena *arena, Bytes text)
{
    Error error;
    RankTable ranks = {0};
    if (rank_table_parse(arena, text.data, &ranks, &error)) {
        Draft draft;
        rank_table_write(draft_open(&draft), &ranks, false);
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
    check_bank_file(arena, text.data);
    Settings settings;
    settings_parse(arena, text.data, &settings, &error);
}
