/* Generates and stores a disc of chunks ahead of time. Stored chunks are skipped, so a second run resumes. */
#ifndef WG_PREGEN_H
#define WG_PREGEN_H

#include "server/stored/reading/workspace.h"

typedef struct wg_pregen_progress {
    uint64_t total;
    uint64_t stored;  /* on disk, by this run */
    uint64_t skipped; /* on disk before it */
    uint64_t features;
} wg_pregen_progress;

typedef struct wg_pregen_options {
    wg_workspace *writer; /* open for writing */
    size_t workers;
    wg_disc disc;
    /* Called often. Returning false ends the run, once what has been generated is stored. May be NULL. */
    bool (*on_progress)(const wg_pregen_progress *progress, void *context);
    void *context;
} wg_pregen_options;

wg_status wg_pregen(const wg_pregen_options *options, wg_pregen_progress *progress, wg_error *error);

#endif
