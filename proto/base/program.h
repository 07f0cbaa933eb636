/* A program's table of commands and options. Parsing, --help, the man page and shell completion all read it.
 */
#ifndef WG_PROGRAM_H
#define WG_PROGRAM_H

#include "proto/base/buffer.h"

typedef struct wg_option {
    const char *name;  /* with its dashes */
    const char *value; /* what to call its value in the help; NULL for a flag */
    const char *help;
    bool required;
    bool repeatable;
    const char *alias;
} wg_option;

enum { WG_MAX_OPTIONS = 24 };

struct wg_arguments;

typedef struct wg_command {
    const char *name;
    const char *operands; /* as the help shows them */
    size_t least_operands, most_operands;
    const char *summary;
    int (*run)(struct wg_arguments *arguments); /* returns the exit status */
    const wg_option *options[WG_MAX_OPTIONS];
    void (*more_help)(wg_buffer *out); /* may be NULL */
} wg_command;

typedef struct wg_program {
    const char *name;
    const char *summary;
    const wg_command *const *commands; /* ending with NULL */
} wg_program;

#endif
