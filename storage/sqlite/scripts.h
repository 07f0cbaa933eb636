/* The .sql files of this folder, which the build embeds. */
#ifndef WG_SCRIPTS_H
#define WG_SCRIPTS_H

typedef struct wg_format_scripts {
    const char *schema;
    const char *migrate; /* to the next format; NULL for the current one */
    const char *read;    /* presents it as the current format; NULL for that one */
} wg_format_scripts;

/* By format, from 1. The last is schema.sql, and the others are the folders of migrations/. */
extern const wg_format_scripts wg_scripts_of_format[];

#endif
