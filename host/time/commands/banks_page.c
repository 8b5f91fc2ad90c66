#include "time/commands/banks_page.h"

#include "base/text.h"

static const char *comparison(const FoundLayout *found)
{
    if (found->built_in.evidence == EVIDENCE_NONE) {
        return "none";
    }
    return layout_equal(&found->discovery.layout, &found->built_in) ? "same" : "differs";
}

static const char *difference(Arena *arena, const FoundLayout *found)
{
    const Layout *mine = &found->discovery.layout;
    Layout theirs = found->built_in;
    const char *banks = theirs.banks == mine->banks || theirs.group_count == 0
                            ? ""
                            : arena_printf(arena, "%u banks", theirs.banks);
    theirs.banks = mine->banks;
    const char *groups =
        layout_equal(mine, &theirs)
            ? ""
            : arena_printf(arena, "the lane groups %s", layout_groups_text(arena, &theirs));
    return arena_printf(arena, "%s differs from the built-in layout (evidence: %s), which has %s.",
                        found->mnemonic, evidence_names[theirs.evidence],
                        text_join(arena, banks, " and ", groups));
}

Strings found_layouts_remarks(Arena *arena, const FoundLayouts *found)
{
    Strings remarks = {0};
    LIST_EACH (item, found) {
        if (item->discovery.misfit != NULL) {
            strings_printf(arena, &remarks, "%s: no layout fits: %s.", item->mnemonic,
                           item->discovery.misfit);
        } else if (item->built_in.evidence != EVIDENCE_NONE &&
                   !layout_equal(&item->discovery.layout, &item->built_in)) {
            LIST_PUSH(arena, &remarks, difference(arena, item));
        }
    }
    return remarks;
}

void render_found_layouts(Page *page, const FoundLayouts *found, const Machine *machine,
                          bool simulated)
{
    Arena *arena = page->arena;
    page_heading(
        page, 2,
        arena_printf(arena, "Banks of %s, wave%u, %s mode: %s", machine->target.name,
                     machine->wave_size, mode_unit_name(machine->mode),
                     simulated ? "simulated, which says nothing of a GPU" : "measured by timing"));
    Grid grid = GRID(arena, "instruction", "banks", "groups", "built-in", "lanes of each group");
    LIST_EACH (item, found) {
        const Layout *layout = &item->discovery.layout;
        if (item->discovery.misfit == NULL) {
            GRID_ADD(arena, &grid, item->mnemonic, layout->banks, layout->group_count,
                     comparison(item), layout_groups_text(arena, layout));
        }
    }
    page_grid(page, &grid);
    if (grid.fields.count > grid.columns) {
        page_paragraph(page, arena_printf(arena,
                                          "Each layout predicted the times of %d fresh random "
                                          "patterns to within half a bank cycle.",
                                          DISCOVERY_CHECKS));
    }
    const Strings remarks = found_layouts_remarks(arena, found);
    page_list(page, &remarks);
}
