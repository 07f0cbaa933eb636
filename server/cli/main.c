#include "proto/base/command.h"
#include "proto/encoding/json_parse.h"
#include "server/cli/shared/passwords.h"
#include "storage/upkeep.h"

#include <stdio.h>

extern const wg_command wg_init_command, wg_check_command, wg_serve_command, wg_map_command,
    wg_export_command, wg_populate_command, wg_explain_command, wg_pregen_command, wg_apply_command,
    wg_backup_command, wg_prune_command, wg_verify_command, wg_schema_command, wg_bundle_command,
    wg_locate_command, wg_copy_command;

int main(int argc, char **argv)
{
    static const wg_command *const commands[] = {
        &wg_init_command,
        &wg_check_command,
        &wg_serve_command,
        &wg_map_command,
        &wg_export_command,
        &wg_populate_command,
        &wg_locate_command,
        &wg_explain_command,
        &wg_pregen_command,
        &wg_apply_command,
        &wg_backup_command,
        &wg_copy_command,
        &wg_prune_command,
        &wg_verify_command,
        &wg_bundle_command,
        &wg_schema_command,
        NULL,
    };
    wg_storage_tune_process();
    if (!wg_hide_passwords(argv)) {
        fputs("worldgen: out of memory\n", stderr);
        return WG_EXIT_FAILED;
    }
    wg_json_guard_parser();
    return wg_program_run(&(wg_program){"worldgen", "Generates, stores and streams game worlds.", commands},
                          argc, argv);
}
