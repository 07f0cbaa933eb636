#include "proto/base/command.h"

extern const wg_command wg_watch_command, wg_call_command, wg_load_command;

int main(int argc, char **argv)
{
    static const wg_command *const commands[] = {&wg_watch_command, &wg_call_command, &wg_load_command, NULL};
    return wg_program_run(&(wg_program){"worldgen-client", "Talks to a worldgen daemon.", commands}, argc,
                          argv);
}
