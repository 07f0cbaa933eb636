/* Simulated players who walk, ping and edit, and the times that the daemon takes to answer them. */
#ifndef WG_CROWD_H
#define WG_CROWD_H

#include "client/c/worldgen_client.h"
#include "proto/base/buffer.h"

/* A first view brings a whole disc and a later one only its rim, so they are kept apart. */
typedef enum wg_latency { WG_FIRST_VIEW, WG_NEXT_VIEW, WG_PING, WG_EDIT, WG_LATENCY_COUNT } wg_latency;

typedef struct wg_crowd_report {
    wg_buffer latencies[WG_LATENCY_COUNT]; /* of doubles, in milliseconds; the caller frees them */
    uint64_t views, chunks, deltas;        /* since all have joined */
    uint64_t failed_calls;
    wg_error first_failure;
    double join_seconds, seconds;
} wg_crowd_report;

typedef struct wg_crowd_options {
    wg_client_options client;
    size_t players;
    size_t per_connection;
    size_t joining;               /* how many wait for their first view at one time */
    double seconds;               /* from when all have joined */
    double speed, radius, spread; /* metres a second; metres; the side of the square in which they start */
    double view_rate, edit_rate;  /* for each player, a second */
    double dig_radius;            /* metres; unless it is 0, each edit digs where its player stands */
    uint64_t seed;
    void (*on_joined)(const struct wg_crowd_options *options, const wg_crowd_report *report);
} wg_crowd_options;

/* Players edit as the actor "load". One that does not dig edits only a marker of its own, and removes it at
 * the end. */
wg_status wg_crowd_run(const wg_crowd_options *options, wg_crowd_report *report, wg_error *error);

#endif
