/* Prints a program's help and its man page, from its table of commands. */
#ifndef WG_HELP_H
#define WG_HELP_H

#include "proto/base/program.h"

#include <stdio.h>

void wg_print_overview(FILE *to, const wg_program *program);
void wg_print_usage(FILE *to, const char *program, const wg_command *command);
void wg_print_help(FILE *to, const char *program, const wg_command *command);

/* In roff. */
void wg_print_man_page(FILE *to, const wg_program *program);

#endif
