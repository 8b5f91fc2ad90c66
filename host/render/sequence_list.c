#include "render/sequence_list.h"

#include "base/map.h"
#include "base/output.h"
#include "base/text.h"

bool sequence_list_write(Arena *arena, const SequenceList *list, const char *path, Error *error)
{
    Draft draft;
    FILE *out = draft_open(&draft);
    fputs(list->sequences.count > 0 ? "# Time these with:\n" : "# There is nothing to time.\n",
          out);
    Map said = {0};
    LIST_EACH (setup, &list->setups) {
        if (map_add(arena, &said, *setup)) {
            fprintf(out, "#   dsbench run --sequences FILE%s\n", text_one_line(arena, *setup));
        }
    }
    for (size_t index = 0; index < list->sequences.count; index++) {
        if (index == 0 || index == list->leading) {
            fprintf(out, "\n# %s\n",
                    index < list->leading ? list->leading_heading : list->other_heading);
        }
        fprintf(out, "%s\n", list->sequences.items[index]->text);
    }
    return output_replace(path, draft_close(arena, &draft), error);
}
