#include "server/live/records.h"

#include "proto/json.h"
#include "proto/pack.h"

wg_status wg_records_read(wg_workspace *writer, wg_records *records, wg_error *error)
{
    wg_definition definition;
    if (error->status != WG_OK ||
        wg_registry_get_definition(writer->registry, &writer->arena, &definition, error) != WG_OK)
        return error->status;
    wg_pack_map(&records->rules, definition.rules.count);
    for (size_t i = 0; i < definition.rules.count; i++)
        wg_pack_json_text(wg_pack_key(&records->rules, definition.rules.items[i].path),
                          definition.rules.items[i].value);
    if (records->rules.failed || !wg_light_types_read(&records->light_types, &definition.rules) ||
        !wg_visibilities_read(&records->visibilities, &definition.rules))
        wg_fail_memory(error);
    wg_registry_get_rev(writer->registry, &records->rev, error);
    return wg_registry_next_restore(writer->registry, &records->next_restore_ms, error);
}

void wg_records_free(wg_records *records)
{
    wg_buffer_free(&records->rules);
    wg_light_types_free(&records->light_types);
    wg_visibilities_free(&records->visibilities);
    *records = (wg_records){0};
}
