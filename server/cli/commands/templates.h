/* The example worlds, which the build embeds so that the program needs no files of its own. */
#ifndef WG_TEMPLATES_H
#define WG_TEMPLATES_H

#include <stddef.h>

typedef struct wg_template_file {
    const char *template;
    const char *name;
    const char *bytes;
    size_t size;
} wg_template_file;

/* Ends with a row of NULLs. */
extern const wg_template_file wg_template_files[];

#endif
