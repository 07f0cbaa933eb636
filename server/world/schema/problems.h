/* Everything that is wrong with a world's files, each with the place where it is. */
#ifndef WG_PROBLEMS_H
#define WG_PROBLEMS_H

#include "proto/base/arena.h"
#include "proto/base/buffer.h"

/* Lines and columns count from 1. Line 0 means the file as a whole. */
typedef struct wg_file_position {
    const char *file;
    uint32_t line, column;
} wg_file_position;

typedef struct wg_problem {
    wg_file_position at;
    const char *cause;
} wg_problem;

enum { WG_PROBLEMS_KEPT = 200 };

/* Starts zeroed. It holds copies of all its text. */
typedef struct wg_problems {
    wg_problem items[WG_PROBLEMS_KEPT];
    size_t kept;        /* how many are in `items` */
    size_t count;       /* of all the problems, kept or not */
    bool out_of_memory; /* that is one of them */
    const char **files; /* the files that the world file names, as far as it could be read */
    size_t file_count;
    wg_arena arena;
} wg_problems;

void wg_problem_add(wg_problems *problems, wg_file_position at, const char *format, ...) WG_PRINTF(3);

void wg_problem_add_out_of_memory(wg_problems *problems, const char *file);

/* Sets `files` to copies of these. */
void wg_problems_set_files(wg_problems *problems, const char *const *files, size_t count);

/* A line of "file:line:column: cause" for each. They are kept in the order of the files. */
void wg_problems_print(const wg_problems *problems, wg_buffer *out);

void wg_problems_free(wg_problems *problems);

#endif
