/* Parses the command line of a program with subcommands, and runs the command. This is for programs, not
 * libraries: it prints. */
#ifndef WG_COMMAND_H
#define WG_COMMAND_H

#include "proto/base/program.h"

enum { WG_EXIT_DONE, WG_EXIT_FAILED, WG_EXIT_USAGE };

/* Parses, runs the command, and returns the exit status. Options may come before the command's name. */
int wg_program_run(const wg_program *program, int argc, char **argv);

/* The value of the option's `nth` use, "" for a flag, or NULL. */
const char *wg_argument_at(const wg_arguments *arguments, const wg_option *option, size_t nth);
const char *wg_argument(const wg_arguments *arguments, const wg_option *option);

double wg_argument_number(wg_arguments *arguments, const wg_option *option, double fallback, double least,
                          double most);
size_t wg_argument_count(wg_arguments *arguments, const wg_option *option, size_t fallback, size_t least,
                         size_t most);

/* From `least` to `most` numbers with commas between. Returns how many; 0 if the option is
 * absent or wrong. */
size_t wg_argument_numbers(wg_arguments *arguments, const wg_option *option, double *numbers, size_t least,
                           size_t most);

/* Each prints an error, and returns the exit status for it. */
int wg_exit_usage(const wg_arguments *arguments);
int wg_exit_with(const wg_arguments *arguments, const wg_error *error); /* or WG_EXIT_DONE, if it is clean */

/* From now on SIGINT and SIGTERM only make wg_interrupted true, the first time. */
void wg_catch_interrupts(void);
bool wg_interrupted(void);

#endif
