#include "server/world/schema/problems.h"

#include "proto/base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static int compare_places(wg_file_position a, wg_file_position b)
{
    int order = strcmp(a.file, b.file);
    if (order == 0)
        order = (a.line > b.line) - (a.line < b.line);
    return order != 0 ? order : (a.column > b.column) - (a.column < b.column);
}

void wg_problem_add(wg_problems *problems, wg_file_position at, const char *format, ...)
{
    problems->count++;
    if (problems->kept == WG_PROBLEMS_KEPT)
        return;
    char cause[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    wg_utf8_repair(cause);
    /* A cause may quote text of several lines, and must stay on one. */
    for (char *c = cause; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = ' ';

    at.file = wg_arena_string(&problems->arena, at.file);
    wg_problem problem = {at, wg_arena_string(&problems->arena, cause)};
    if (!at.file || !problem.cause) {
        problem = (wg_problem){{.file = "worldgen"}, "out of memory"};
        problems->out_of_memory = true;
    }
    size_t i = problems->kept++;
    for (; i > 0 && compare_places(problems->items[i - 1].at, problem.at) > 0; i--)
        problems->items[i] = problems->items[i - 1];
    problems->items[i] = problem;
}

void wg_problem_add_out_of_memory(wg_problems *problems, const char *file)
{
    wg_problem_add(problems, (wg_file_position){.file = file}, "out of memory");
    problems->out_of_memory = true;
}

void wg_problems_set_files(wg_problems *problems, const char *const *files, size_t count)
{
    problems->files = WG_ARRAY(&problems->arena, const char *, count);
    for (size_t i = 0; problems->files && i < count; i++)
        problems->files[i] = wg_arena_string(&problems->arena, files[i]);
    problems->file_count = problems->arena.failed ? 0 : count;
}

void wg_problems_print(const wg_problems *problems, wg_buffer *out)
{
    for (const wg_problem *problem = problems->items; problem < problems->items + problems->kept; problem++) {
        if (problem->at.line == 0)
            wg_buffer_print(out, "%s: %s\n", problem->at.file, problem->cause);
        else
            wg_buffer_print(out, "%s:%u:%u: %s\n", problem->at.file, problem->at.line, problem->at.column,
                            problem->cause);
    }
    if (problems->count > problems->kept)
        wg_buffer_print(out, "and %zu more\n", problems->count - problems->kept);
}

void wg_problems_free(wg_problems *problems)
{
    wg_arena_free(&problems->arena);
    problems->kept = problems->count = problems->file_count = 0;
}
