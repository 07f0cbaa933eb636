/* Prints a shell's completion script, from a program's table of commands. */
#ifndef WG_COMPLETION_H
#define WG_COMPLETION_H

#include "proto/base/program.h"

#include <stdio.h>

/* `shell` is bash, zsh or fish. False, with nothing printed, for any other. */
bool wg_print_completion(FILE *to, const wg_program *program, const char *shell);

#endif
