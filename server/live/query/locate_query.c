/* `locate`: the nearest places, buildings or biomes. */
#include "server/live/query/queries.h"

#include "proto/encoding/json.h"
#include "server/stored/locating.h"

typedef struct locate_request {
    wg_request request;
    wg_locate_query query;
} locate_request;

static void run(wg_job *job, wg_workspace *workspace)
{
    locate_request *self = (locate_request *)job;
    self->query.area = self->request.area;
    json_t *result = wg_workspace_locate(workspace, &self->query, &job->error);
    if (result)
        wg_pack_json(&self->request.result, result);
    json_decref(result);
}

void wg_query_locate(wg_query_queue *queue, wg_incoming call, const wg_locate_query *query)
{
    /* The reply is small, but the search may be long. */
    locate_request *self = wg_query_queue_add(queue, call, sizeof *self, 256 << 10, run);
    if (self)
        self->query = *query;
}
