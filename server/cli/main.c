#include "proto/base/command.h"
#include "proto/json_parse.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

extern const wg_command wg_init_command, wg_check_command, wg_serve_command, wg_map_command,
    wg_export_command, wg_populate_command, wg_explain_command, wg_pregen_command, wg_apply_command,
    wg_backup_command, wg_prune_command, wg_verify_command, wg_schema_command, wg_bundle_command;

/* A program inherits the signals that its parent has blocked or ignored. */
static void set_signals(void)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    /* While this is ignored, the system does not keep the importer's exit status. */
    signal(SIGCHLD, SIG_DFL);
    /* A limit on file size should be an error like a full disk, not the end of the process. */
    signal(SIGXFSZ, SIG_IGN);
}

/* Were one left closed, the next file or socket would take its number, and the log would go there. Writing to
 * the stand-in fails, as it does to a closed stream. */
static void fill_standard_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
}

int main(int argc, char **argv)
{
    static const wg_command *const commands[] = {
        &wg_init_command,     &wg_check_command,   &wg_serve_command,  &wg_map_command,    &wg_export_command,
        &wg_populate_command, &wg_explain_command, &wg_pregen_command, &wg_apply_command,  &wg_backup_command,
        &wg_prune_command,    &wg_verify_command,  &wg_bundle_command, &wg_schema_command, NULL,
    };
    wg_json_guard_parser();
    set_signals();
    fill_standard_streams();
    return wg_program_run(&(wg_program){"worldgen", "Generates, stores and streams game worlds.", commands},
                          argc, argv);
}
