/* Jansson's lexer carries on when its buffer cannot grow: it drops that byte from the value, or reads past
 * the end. So while it parses, it allocates from an arena, and is left by a jump as soon as that fails. */
#include "proto/json_parse.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

typedef struct json_parsing {
    wg_arena *arena;
    jmp_buf escape;
} json_parsing;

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

static void install(void)
{
    json_set_alloc_funcs(allocate, release);
}

json_t *wg_json_parse(const char *text, size_t size, size_t flags, wg_arena *arena, json_error_t *cause)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install);
    json_parsing self = {.arena = arena};
    json_t *volatile json = NULL;
    current = &self;
    if (setjmp(self.escape) == 0)
        json = json_loadb(text, size, flags, cause);
    current = NULL;
    return json;
}

json_t *wg_json_load(const char *text)
{
    wg_arena arena = {0};
    json_t *json = json_deep_copy(wg_json_parse(text, strlen(text), JSON_DECODE_ANY, &arena, NULL));
    wg_arena_free(&arena);
    return json;
}
