#include "cli/saving.h"

#include "base/output.h"
#include "results/csv_write.h"

#include <unistd.h>

/* results/ is where a checkout keeps runs. */
static const char *default_directory(void)
{
    return access("results/.", W_OK) == 0 ? "results/" : "";
}

bool destination_is_standard_output(const Destination *destination)
{
    return destination->path != NULL && output_is_standard(destination->path);
}

bool destination_check(const Destination *destination, Error *error)
{
    if (destination->path == NULL) {
        return output_check(
            arena_printf(destination->arena, "%sdsbench-results.csv", default_directory()), error);
    }
    return destination_is_standard_output(destination) || output_check(destination->path, error);
}

bool destination_takes_checkpoints(const Destination *destination)
{
    return destination->path == NULL || output_is_replaceable(destination->path);
}

bool destination_save(Destination *destination, Table *table, Error *error)
{
    Arena scratch = {0};
    Draft draft;
    results_write_csv(draft_open(&draft), &(Results){&table, 1});
    const Bytes csv = draft_close(&scratch, &draft);
    const char *stem = arena_printf(&scratch, "%s%s-%s-%s", default_directory(), table->target,
                                    source_names[table->source], table->name);
    const char *path = destination->path;
    const bool saved = path != NULL
                           ? output_replace(path, csv, error)
                           : output_create(destination->arena, stem, "csv", csv, &path, error);
    destination->path = saved ? path : destination->path;
    arena_free(&scratch);
    return saved;
}
