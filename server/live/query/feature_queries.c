/* `find`, `get` and `explain`. `find` and `get` each see one snapshot of the world. */
#include "server/live/query/queries.h"

#include "proto/encoding/json.h"
#include "proto/encoding/pack.h"
#include "server/stored/explain.h"
#include "server/stored/reading/id_lookup.h"
#include "server/stored/reading/region_work.h"

#include <stdlib.h>
#include <string.h>

/* Roughly the bytes of one feature in a reply. */
enum { FEATURE_COST = 256 };

static void check_size(wg_request *request, const wg_workspace *workspace, size_t size)
{
    wg_check_limit("the reply's size in bytes", (double)size, workspace->setup->limits.unsent_bytes,
                   &request->job.error);
}

typedef struct match {
    wg_feature feature;
    double distance2;
} match;

typedef struct find_request {
    wg_request request;
    wg_find_query query;
    match *matches;
    size_t count;
    double reach2; /* shrinks once there are enough */
    bool more;
} find_request;

static bool passes(const wg_name_filter *filter, const char *name)
{
    for (size_t i = 0; name && i < filter->count; i++)
        if (strcmp(filter->names[i], name) == 0)
            return true;
    return filter->count == 0;
}

static void consider(void *context, const wg_feature *found, const wg_batch *batch)
{
    (void)batch;
    find_request *self = context;
    wg_feature feature = *found;
    double dx = feature.position[0] - self->query.position[0];
    double dz = feature.position[2] - self->query.position[2];
    if (dx * dx + dz * dz > self->reach2 ||
        !wg_player_area_holds_point(&self->request.area, feature.position[0], feature.position[2]) ||
        !passes(&self->query.rules, feature.rule) || !passes(&self->query.assets, feature.asset) ||
        !passes(&self->query.kinds, wg_kind_names[feature.kind]))
        return;
    match *matches = wg_arena_grow(&self->request.arena, self->matches, self->count, sizeof *matches);
    if (!matches || !wg_feature_keep(&feature, &self->request.arena)) {
        wg_fail_memory(&self->request.job.error);
        return;
    }
    self->matches = matches;
    matches[self->count++] = (match){feature, dx * dx + dz * dz};
}

static void search_chunk(find_request *self, wg_workspace *workspace, wg_chunk_coord at)
{
    wg_error *error = &self->request.job.error;
    wg_chunk chunk;
    if (wg_workspace_view(workspace, at, WG_MAKE_STORED, &chunk, error) == WG_OK)
        wg_chunk_each_feature(&chunk, workspace->setup->world->chunk_size, consider, self);
}

static int compare_matches(const void *left, const void *right)
{
    const match *a = left;
    const match *b = right;
    return a->distance2 != b->distance2 ? (a->distance2 < b->distance2 ? -1 : 1)
                                        : strcmp(a->feature.id, b->feature.id);
}

static void keep_nearest(find_request *self)
{
    if (self->count > 1)
        qsort(self->matches, self->count, sizeof *self->matches, compare_matches);
    if (self->count <= self->query.most)
        return;
    self->count = self->query.most;
    self->reach2 = self->matches[self->count - 1].distance2;
    self->more = true;
}

/* Outward ring by ring, so that a small `most` ends the search early. */
static void search(find_request *self, wg_workspace *workspace)
{
    wg_disc searched = {self->query.position[0], self->query.position[2], -1,
                        workspace->setup->world->chunk_size};
    while (self->request.job.error.status == WG_OK) {
        wg_disc next =
            wg_disc_of_owners(&(wg_disc){searched.x, searched.z, sqrt(self->reach2), searched.chunk_size});
        if (next.radius <= searched.radius)
            return;
        next.radius = wg_min(next.radius, searched.radius + searched.chunk_size);
        for (wg_disc_walk walk = wg_disc_walk_start(&next, &searched); wg_disc_walk_next(&walk);)
            search_chunk(self, workspace, walk.at);
        keep_nearest(self);
        searched = next;
    }
}

static void run_find(wg_job *job, wg_workspace *workspace)
{
    find_request *self = (find_request *)job;
    self->reach2 = self->query.radius * self->query.radius;
    wg_registry_begin(workspace->registry, &job->error);
    search(self, workspace);
    wg_registry_end(workspace->registry, &job->error);
    wg_buffer *out = &self->request.result;
    wg_pack_map(out, 2);
    wg_pack_array(wg_pack_key(out, "features"), self->count);
    for (size_t i = 0; i < self->count && job->error.status == WG_OK; i++) {
        wg_pack_feature(out, &self->matches[i].feature, WG_FOR_EDITORS);
        check_size(&self->request, workspace, out->size);
    }
    wg_pack_bool(wg_pack_key(out, "more"), self->more);
}

/* As if each chunk gave one feature. */
static size_t cost_of_area(const wg_disc *area)
{
    return (size_t)wg_min((double)wg_disc_count(area) * FEATURE_COST, 1 << 20);
}

void wg_query_find(wg_query_queue *queue, wg_incoming call, const wg_find_query *query)
{
    wg_disc disc = {query->position[0], query->position[2], query->radius,
                    wg_query_queue_setup(queue)->world->chunk_size};
    if (wg_query_queue_check_disc(queue, &disc, call.error) != WG_OK)
        return;
    find_request *self = wg_query_queue_add(queue, call, sizeof *self, cost_of_area(&disc), run_find);
    if (self)
        self->query = *query;
}

typedef struct get_request {
    wg_request request;
    wg_get_query query;
} get_request;

static bool find_home_of(const void *ids, size_t index, double chunk_size, double *x, double *z)
{
    wg_slot_id slot;
    if (!wg_id_parse(((const char *const *)ids)[index], &slot))
        return false;
    *x = slot.home.x * chunk_size;
    *z = slot.home.z * chunk_size;
    return true;
}

static void run_get(wg_job *job, wg_workspace *workspace)
{
    get_request *self = (get_request *)job;
    if (wg_check_region_work_at(workspace->setup, self->query.ids, self->query.count, find_home_of,
                                &job->error) != WG_OK)
        return;
    wg_buffer features = {0};
    wg_arena arena = {0};
    wg_id_lookup lookup = {.workspace = workspace, .area = self->request.area};
    size_t count = 0;
    wg_registry_begin(workspace->registry, &job->error);
    wg_id_lookup_expect(&lookup, self->query.ids, self->query.count, &job->error);
    for (size_t i = 0; i < self->query.count && job->error.status == WG_OK; i++) {
        wg_edited found;
        wg_arena_reset(&arena);
        wg_status status = wg_id_lookup_find(&lookup, self->query.ids[i], &arena, &found, &job->error);
        status = wg_check_id_in_area(&lookup.area, workspace->setup->world->chunk_size, self->query.ids[i],
                                     status == WG_OK ? &found.feature : NULL, &job->error);
        if (status == WG_NOT_FOUND)
            job->error.status = WG_OK;
        if (status != WG_OK || found.removed)
            continue;
        wg_pack_feature(&features, &found.feature, WG_FOR_EDITORS);
        check_size(&self->request, workspace, features.size);
        count++;
    }
    wg_registry_end(workspace->registry, &job->error);
    wg_pack_map(&self->request.result, 1);
    wg_pack_array(wg_pack_key(&self->request.result, "features"), count);
    wg_buffer_join(&self->request.result, &features);
    wg_buffer_free(&features);
    wg_id_lookup_free(&lookup);
    wg_arena_free(&arena);
}

void wg_query_get(wg_query_queue *queue, wg_incoming call, const wg_get_query *query)
{
    get_request *self = wg_query_queue_add(queue, call, sizeof *self, query->count * FEATURE_COST, run_get);
    if (self)
        self->query = *query;
}

typedef struct explain_request {
    wg_request request;
    wg_disc area;
    const char *rule;
} explain_request;

static void run_explain(wg_job *job, wg_workspace *workspace)
{
    explain_request *self = (explain_request *)job;
    self->area.chunk_size = workspace->setup->world->chunk_size;
    json_t *json = wg_explain_named(workspace, self->rule, &self->area, &job->error);
    if (json)
        wg_pack_json(&self->request.result, json);
    json_decref(json);
}

void wg_query_explain(wg_query_queue *queue, wg_incoming call, const char *rule, const wg_disc *area)
{
    if (wg_query_queue_check_disc(queue, area, call.error) != WG_OK)
        return;
    explain_request *self = wg_query_queue_add(queue, call, sizeof *self, cost_of_area(area), run_explain);
    if (!self)
        return;
    self->area = *area;
    self->rule = rule;
}
