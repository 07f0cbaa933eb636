#include "server/live/model_urls.h"

#include "proto/encoding/pack.h"
#include "server/world/definition/model_files.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char root[] = "/models/";

void wg_pack_model_urls(wg_buffer *out, const wg_live_context *context)
{
    const wg_world *world = context->setup->world;
    wg_buffer url = {0};
    wg_pack_map(out, world->models.count);
    for (size_t i = 0; i < world->models.count; i++) {
        url.size = 0;
        wg_buffer_print(&url, "%s%s/%zu/", root, context->epoch, i);
        for (const unsigned char *c = (const void *)world->models.items[i].files.items[0].name; *c; c++)
            wg_buffer_print(&url, isalnum(*c) || strchr("-._", *c) ? "%c" : "%%%02X", *c);
        wg_pack_text(wg_pack_key(out, world->models.items[i].name), wg_buffer_text(&url));
    }
    out->failed |= url.failed;
    wg_buffer_free(&url);
}

const wg_model_file *wg_model_at_url(const wg_live_context *context, const char *path,
                                     char found[WG_PATH_SIZE])
{
    const wg_world *world = context->setup->world;
    size_t epoch_size = strlen(context->epoch);
    if (strncmp(path, root, strlen(root)) != 0 || strlen(path) <= strlen(root) + epoch_size)
        return NULL;
    path += strlen(root);
    unsigned difference = path[epoch_size] != '/';
    for (size_t i = 0; i < epoch_size; i++)
        difference |= (unsigned char)(path[i] ^ context->epoch[i]);
    char *name;
    unsigned long index = strtoul(path + epoch_size + 1, &name, 10);
    if (difference || index >= world->models.count || *name++ != '/')
        return NULL;
    const wg_model *model = &world->models.items[index];
    for (size_t i = 0; i < model->files.count; i++)
        if (strcmp(model->files.items[i].name, name) == 0)
            return model->files.items[i].held || wg_model_file_find(model, i, found) ? &model->files.items[i]
                                                                                     : NULL;
    return NULL;
}
