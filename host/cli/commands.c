#include "cli/commands.h"

const Command *const commands[] = {
    &command_doctor,    &command_devices, &command_list,    &command_verify,
    &command_run,       &command_table,   &command_plot,    &command_ranks,
    &command_audit,     &command_choices, &command_compare, &command_report,
    &command_conflicts, &command_banks,   &command_scan,    NULL};
