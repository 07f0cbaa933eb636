/* C leaves the order of arguments and initialisers open, so each throw of the dice is a statement of its own:
 * a seed then tells the same story under any compiler. */
#include "tests/sim/asks.h"

#include <string.h>

enum { PATCH_M = 24 };

/* Whole metres, which often put a chunk exactly at the edge of a view. */
static void draw_position(double position[3])
{
    position[0] = (double)dice_below(2 * PATCH_M) - PATCH_M;
    position[1] = dice_below(6);
    position[2] = (double)dice_below(PATCH_M) - PATCH_M / 2.0;
}

static unsigned draw_layers(const player *self)
{
    return one_in(2) ? WG_ALL_LAYERS : 1 + dice_below(self->of_release_1 ? WG_ALL_LAYERS : WG_KNOWN_LAYERS);
}

void ask_view(player *self)
{
    size_t index = one_in(2) ? 0 : dice_below(VIEWER_COUNT);
    viewer view = self->replica.viewers[index];
    if (view.exists && one_in(2)) {
        size_t axis = dice_below(3);
        view.position[axis] += ((double)dice_below(9) - 4) / 2;
        player_view(self, index, view, POSITION);
        return;
    }
    draw_position(view.position);
    view.radius = one_in(4) ? 0 : dice_below(20);
    view.layers = draw_layers(self);
    view.shadow_budget = one_in(2) ? -1 : (int64_t)dice_below(4);
    unsigned given = dice_below(WHOLE_VIEW + 1);
    view.near_radius = one_in(2) ? 0 : dice_below(24);
    given |= !self->of_release_1 && one_in(2) ? NEAR_RADIUS : 0;
    view.far_radius = one_in(3) ? 0 : dice_below(40);
    given |= !self->of_release_1 && one_in(5) ? FAR_RADIUS : 0;
    view.horizon = one_in(3) ? 0 : dice_below(50);
    view.horizon += one_in(4) ? 100 : 0; /* far enough for a second level */
    given |= !self->of_release_1 && one_in(5) ? HORIZON : 0;
    player_view(self, index, view, view.exists || one_in(10) ? given : given | POSITION | RADIUS);
}

void ask_unview(player *self)
{
    player_unview(self, dice_below(VIEWER_COUNT));
}

static wg_chunk_coord draw_chunk(const definition *under)
{
    double position[3];
    draw_position(position);
    return chunk_under(under, position);
}

void ask_chunk(player *self)
{
    wg_chunk_coord at = draw_chunk(self->host->ledger.model.definition);
    player_get_chunk(self, at, draw_layers(self));
}

/* Mostly one that has been edited lately. It may be decoration, or of another definition. */
static const char *draw_id(const model *world)
{
    if (world->version_count > 0 && !one_in(3)) {
        size_t recent = world->version_count < 8 || one_in(3) ? world->version_count : 8;
        return world->versions[world->version_count - 1 - dice_below((uint32_t)recent)].is.id;
    }
    definition *under = one_in(10) ? definition_at(2) : world->definition;
    const fresh_chunk *chunk = definition_chunk(under, draw_chunk(under));
    return chunk->count > 0 ? chunk->things[dice_below((uint32_t)chunk->count)].id : name_of("nothing");
}

void ask_feature(player *self)
{
    if (player_role(self) >= WG_ROLE_EDITOR)
        player_get(self, draw_id(&self->host->ledger.model));
}

static void draw_values(edit_op *one, const version *now)
{
    one->moves = one->type == WG_OP_ADD || !one_in(3);
    draw_position(one->position);
    if (now->is.id && one_in(3)) {
        memcpy(one->position, now->is.position, sizeof one->position);
        one->position[0] += (double)dice_below(5) - 2;
    }
    one->note = one_in(3) ? -1 : (int)dice_below(4) * 600;
    one->secret = one_in(2) ? -1 : (int)dice_below(3) * 30;
}

/* The latest that has not been undone, or NULL. */
static const deed *last_sculpt(const model *world)
{
    for (size_t i = world->deed_count; i-- > 0;)
        if (world->deeds[i].stroke && world->deeds[i].undone_at == INT64_MAX)
            return &world->deeds[i];
    return NULL;
}

/* Onto a sample that it has moved. */
static void move_onto(const deed *sculpt, double position[3])
{
    for (int32_t z = -FIELD_REACH; z < FIELD_REACH; z++) {
        for (int32_t x = -FIELD_REACH; x < FIELD_REACH; x++) {
            const double sample[3] = {x * SAMPLE_M, position[1], z * SAMPLE_M};
            if (field_lift(sculpt->stroke, sample) != 0)
                memcpy(position, sample, sizeof sample);
        }
    }
}

/* Mostly one that would work now. */
static edit_op draw_op(const model *world, const char *id)
{
    version now = {0};
    model_find(model_now(world), id, &now);
    wg_op_type fitting = now.removed ? WG_OP_RESTORE : one_in(3) ? WG_OP_REMOVE : WG_OP_UPDATE;
    edit_op one = op_of(one_in(3) ? (wg_op_type)(dice_below(5) % 4) : fitting, id);
    if (one.type == WG_OP_ADD)
        one.light = !one_in(3);
    else if (one_in(4))
        one.if_rev = now.is.rev + one_in(8);
    if (one.type == WG_OP_ADD || one.type == WG_OP_UPDATE)
        draw_values(&one, &now);
    if (one.type == WG_OP_UPDATE && last_sculpt(world) && one_in(2))
        move_onto(last_sculpt(world), one.position);
    if (one.type == WG_OP_UPDATE && now.is.rule == name_of("camp") && one_in(2))
        one.asset = name_of(one_in(2) ? "tent" : "torch");
    /* Eighths of a second, which are exact as doubles. */
    if (one.type == WG_OP_REMOVE && !one_in(3))
        one.restore_after_ms = 125 * (int64_t)dice_below(12);
    return one;
}

/* Mostly one that has edited lately. It may be NULL. */
static const char *draw_actor(const model *world)
{
    if (world->deed_count == 0 || one_in(8))
        return one_in(2) ? name_of("timer") : NULL;
    size_t recent = world->deed_count < 8 ? world->deed_count : 8;
    return world->deeds[world->deed_count - 1 - dice_below((uint32_t)recent)].by.actor;
}

static void send_edit(player *self, edit sent)
{
    const ledger *books = &self->host->ledger;
    const char *actor = draw_actor(&books->model);
    sent.actor = actor && ledger_actor_is_free(books, actor) ? actor : NULL;
    player_edit(self, sent);
}

/* It may be NULL. */
static const char *draw_key(void)
{
    char key[16];
    snprintf(key, sizeof key, "key%u", dice_below(40));
    return one_in(2) ? name_of(key) : NULL;
}

void ask_edit(player *self)
{
    const model *world = &self->host->ledger.model;
    if (player_role(self) < WG_ROLE_EDITOR)
        return;
    edit sent = {.count = one_in(3) ? 1 + dice_below(MOST_OPS) : 1};
    const char *id = NULL;
    for (size_t i = 0; i < sent.count; i++) {
        id = id && one_in(3) ? id : draw_id(world);
        sent.ops[i] = draw_op(world, id);
    }
    sent.key = draw_key();
    send_edit(self, sent);
}

static wg_outline draw_outline(void)
{
    double at[3];
    draw_position(at);
    wg_outline area = {at[0], at[2], at[0], at[2], 0};
    if (one_in(2)) {
        area.radius = 1 + dice_below(6);
        return area;
    }
    area.max_x += 1 + dice_below(8);
    area.max_z += 1 + dice_below(8);
    return area;
}

static edit_op draw_ground_op(const earth *ground)
{
    if (ground->clearing_count > 0 && one_in(6)) {
        const clearing *chosen = &ground->clearings[dice_below((uint32_t)ground->clearing_count)];
        edit_op lift = op_of(WG_OP_REMOVE, chosen->id);
        lift.if_rev = one_in(4) ? chosen->rev : -1;
        return lift;
    }
    edit_op one = op_of(ground->clearing_count < 6 && one_in(6) ? WG_OP_CLEAR : WG_OP_SCULPT, NULL);
    one.brush.outline = draw_outline();
    if (one.type == WG_OP_CLEAR)
        return one;
    one.brush.mode = one_in(2) ? WG_RAISE : (wg_sculpt_mode)dice_below(4);
    one.brush.props = one_in(2) ? WG_PROPS_FOLLOW : (wg_props_fate)dice_below(3);
    one.brush.falloff = one_in(2) ? 0 : dice_below(6);
    one.brush.level = (double)dice_below(8) - 3.5;
    return one;
}

/* Fells something that is to grow back, and clears the ground around it. */
static void fell_and_clear(edit *sent, const model *world)
{
    version found;
    if (!model_find(model_now(world), draw_id(world), &found))
        return;
    double x = wg_clamp(floor(found.is.position[0]), -PATCH_M, PATCH_M);
    double z = wg_clamp(floor(found.is.position[2]), -PATCH_M, PATCH_M);
    *sent = (edit){{op_of(WG_OP_REMOVE, found.is.id), op_of(WG_OP_CLEAR, NULL)}, .count = 2};
    sent->ops[0].restore_after_ms = 125;
    sent->ops[1].brush.outline = (wg_outline){x, z, x, z, 10};
}

/* It waits for a feature to be edited, since that is what fixes the grid. */
void ask_ground_edit(player *self)
{
    const model *world = &self->host->ledger.model;
    if (player_role(self) < WG_ROLE_EDITOR || self->of_release_1 || world->version_count == 0)
        return;
    edit sent = {.count = one_in(3) ? 1 + dice_below(MOST_OPS) : 1};
    for (size_t i = 0; i < sent.count; i++)
        sent.ops[i] = sent.count > 1 && one_in(3) ? draw_op(world, draw_id(world))
                                                  : draw_ground_op(model_earth(model_now(world)));
    if (model_earth(model_now(world))->clearing_count < 2 && one_in(6))
        fell_and_clear(&sent, world);
    sent.key = draw_key();
    send_edit(self, sent);
}

void ask_edit_again(player *self)
{
    const ledger *edits = &self->host->ledger;
    size_t back = 1 + dice_below(one_in(2) ? 6 : (uint32_t)edits->edit_count + 1);
    if (player_role(self) >= WG_ROLE_EDITOR && back <= edits->edit_count &&
        edits->edits[edits->edit_count - back]->key)
        send_edit(self, *edits->edits[edits->edit_count - back]);
}

void ask_stale_edit(player *self)
{
    const ledger *books = &self->host->ledger;
    for (size_t i = 0; i < books->edit_count && player_role(self) >= WG_ROLE_EDITOR; i++) {
        const edit *lost = books->edits[i];
        if (!lost->lost_rev || lost->count == 0 || lost->ops[0].type != WG_OP_ADD)
            continue;
        edit sent = {{op_of(WG_OP_REMOVE, lost->ops[0].id)}, .count = 1};
        sent.ops[0].if_rev = lost->lost_rev;
        send_edit(self, sent);
        return;
    }
}

/* Any deed; one that has not happened, if there is none. */
static deed draw_deed(const player *self)
{
    const model *world = &self->host->ledger.model;
    return world->deed_count > 0 ? world->deeds[dice_below((uint32_t)world->deed_count)]
                                 : (deed){.by.unix_ms = self->host->now.unix_ms};
}

/* Whoever's deed the latest revert has laid bare, so that actors are peeled off in turn. It may be NULL. */
static const char *next_culprit(const model *world)
{
    const char *id = NULL;
    for (size_t i = world->deed_count; i-- > 0;) {
        const deed *one = &world->deeds[i];
        if (!id && one->op == name_of("revert"))
            id = one->after.is.id;
        if (one->after.is.id == id && one->undone_at == INT64_MAX)
            return one->by.actor;
    }
    return NULL;
}

void ask_revert(player *self)
{
    const ledger *books = &self->host->ledger;
    revert_ask ask = {.culprit = next_culprit(&books->model)};
    if (!ask.culprit || one_in(2))
        ask.culprit = draw_actor(&books->model);
    if (last_sculpt(&books->model) && one_in(4))
        ask.culprit = last_sculpt(&books->model)->by.actor;
    ask.dry_run = one_in(4);
    if (one_in(4))
        ask.since_rev = draw_deed(self).rev;
    else if (one_in(4))
        ask.since_unix_ms = draw_deed(self).by.unix_ms;
    if (player_role(self) == WG_ROLE_ADMIN && ask.culprit &&
        (ask.dry_run || ledger_culprit_is_free(books, ask.culprit)))
        player_revert(self, ask);
}

void ask_prune(player *self)
{
    int64_t before_ms = draw_deed(self).by.unix_ms;
    before_ms += one_in(8) ? 99 * DAY_MS : dice_below(2);
    if (player_role(self) == WG_ROLE_ADMIN)
        player_prune(self, before_ms);
}

wg_player_area draw_area(void)
{
    double center[3];
    draw_position(center);
    return (wg_player_area){true, center[0] / 2, center[2], one_in(8) ? 0 : 8 + dice_below(20)};
}

void ask_new_area(player *self)
{
    if (!self->area.bounded)
        return;
    self->area = draw_area();
    ask_hello(self);
}

void ask_hello(player *self)
{
    const wg_token *token = self->token;
    if (self->other_token) {
        self->token = self->other_token;
        self->other_token = token;
    }
    player_hello(self, one_in(2));
}

void ask_reload(player *self)
{
    if (player_role(self) == WG_ROLE_ADMIN)
        player_reload(self);
}

void ask_flood(player *self, const player *reader)
{
    edit sent = {{op_of(WG_OP_UPDATE, NULL)}, .count = 1};
    EACH_CHUNK (chunk, &reader->replica)
        if (chunk->count > 0 && chunk->things[0].is.rule != name_of("firefly"))
            sent.ops[0].id = chunk->things[0].is.id;
    for (int i = 0; i < 8 && sent.ops[0].id && player_role(self) >= WG_ROLE_EDITOR; i++) {
        sent.ops[0].note = 1800 + i;
        player_edit(self, sent);
    }
}
