/* Jansson's lexer carries on when its buffer cannot grow: it drops that byte from the value, or reads past
 * the end. So while it parses under guard, it allocates from an arena, and is left by a jump as soon as that
 * fails. */
#include "proto/encoding/json_parse.h"

#include <errno.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

typedef struct json_parsing {
    wg_arena *arena;
    jmp_buf escape;
} json_parsing;

static bool guarded;
static _Thread_local json_parsing *current;

static void *allocate(size_t size)
{
    if (!current)
        return malloc(size);
    void *memory = wg_arena_alloc(current->arena, size, 1);
    if (!memory)
        longjmp(current->escape, 1);
    return memory;
}

static void release(void *memory)
{
    if (!current)
        free(memory);
}

void wg_json_guard_parser(void)
{
    json_set_alloc_funcs(allocate, release);
    guarded = true;
}

/* malloc's errno is the only sign of a byte that was dropped. */
static json_t *parse_unguarded(const char *text, size_t size, size_t flags, wg_arena *arena,
                               json_error_t *cause)
{
    errno = 0;
    json_t *json = json_loadb(text, size, flags, cause);
    if (errno != ENOMEM)
        return json;
    json_decref(json);
    arena->failed = true;
    return NULL;
}

json_t *wg_json_parse(const char *text, size_t size, size_t flags, wg_arena *arena, json_error_t *cause)
{
    if (!guarded)
        return parse_unguarded(text, size, flags, arena, cause);
    json_parsing self = {.arena = arena};
    json_t *volatile json = NULL;
    current = &self;
    if (setjmp(self.escape) == 0)
        json = json_loadb(text, size, flags, cause);
    current = NULL;
    return json;
}

void wg_json_release(const json_t *parsed)
{
    if (!guarded)
        json_decref((json_t *)parsed);
}

json_t *wg_json_load(const char *text)
{
    wg_arena arena = {0};
    json_t *json = wg_json_parse(text, strlen(text), JSON_DECODE_ANY, &arena, NULL);
    if (guarded)
        json = json_deep_copy(json);
    wg_arena_free(&arena);
    return json;
}
