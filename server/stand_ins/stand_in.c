#include "server/stand_ins/stand_in.h"

#include "server/stand_ins/names.h"
#include "server/stand_ins/outline.h"
#include "server/stand_ins/pieces.h"
#include "server/stand_ins/recipes.h"

static void unknown_prop(wg_shape *s)
{
    if (s->mounting == WG_MOUNTED_ON_WALL) {
        BOX(s, s->color, {0.6, 0.5, 0.08}, {0, -0.25, 0.04});
    } else if (s->mounting == WG_HANGS) {
        BOX(s, s->color, {0.6, 0.15, 0.6}, {0, -0.15, 0});
    } else {
        BOX(s, s->color, {0.6, 0.55, 0.6}, {0, 0, 0}, .foot = 0.7, .solid = true);
        BOX(s, s->color, {0.6, 0.2, 0.1}, {0, 0.55, -0.25}); /* a back, to show which way it faces */
    }
}

/* The recipe that knows the last known word of the name, or NULL. `tables` ends with NULL. */
static const wg_recipe *best_of(const wg_recipe *const *tables, const char *asset)
{
    const wg_recipe *best = NULL;
    for (; *tables; tables++) {
        const wg_recipe *guess = wg_guess(*tables, sizeof **tables, asset);
        if (guess && (!best || wg_last_word_in(guess->words, asset) > wg_last_word_in(best->words, asset)))
            best = guess;
    }
    return best;
}

static const wg_recipe *recipe_for(const wg_stand_in_spec *spec)
{
    static const wg_recipe some_prop = {.draw = unknown_prop}, some_light = {.draw = wg_draw_lantern};
    static const wg_recipe *const all[] = {wg_nature,  wg_furniture, wg_appliances, wg_things,
                                           wg_village, wg_fittings,  NULL};
    const wg_recipe *fitting = WG_GUESS(wg_fittings, spec->asset);
    if (spec->kind == WG_LIGHT && fitting)
        return fitting;
    const wg_recipe *known = best_of(all, spec->asset);
    return known ? known : spec->kind == WG_LIGHT ? &some_light : &some_prop;
}

static uint32_t color_for(const wg_stand_in_spec *spec)
{
    const uint32_t firelight = 0xffb060;
    if (spec->kind == WG_LIGHT)
        return spec->color;
    return WG_GUESS(wg_fittings, spec->asset) ? firelight : wg_color_of_name(spec->asset, 0.4, 0.58);
}

/* `recipe` is NULL for a piece. */
static wg_shape draw(const wg_stand_in_spec *spec, const wg_recipe *recipe, const wg_resizing *stretch,
                     bool fine)
{
    wg_shape shape = {
        .fine = fine,
        .asset = spec->asset,
        .mounting = spec->mounting,
        .size = wg_vec3_sub(spec->bulk.max, spec->bulk.min),
        .round = spec->bulk.round,
        .stretch = stretch,
        .color = color_for(spec),
        .traits = {.bulb = {0, 0.5, 0}, .halo = true},
    };
    if (!recipe) {
        wg_draw_piece(&shape, spec);
        wg_shape_end_solid(&shape, WG_AS_HULL);
        return shape;
    }
    shape.traits.variety = recipe->variety;
    shape.traits.ground_color = recipe->ground_color;
    recipe->draw(&shape);
    wg_shape_end_solid(&shape, recipe->solid);
    if (stretch)
        shape.traits.bulb = wg_resized(stretch, shape.traits.bulb);
    return shape;
}

bool wg_stand_in_make(const wg_stand_in_spec *spec, wg_stand_in *out)
{
    const wg_recipe *recipe = wg_is_piece(spec->kind) ? NULL : recipe_for(spec);
    wg_shape fine = draw(spec, recipe, NULL, true);
    wg_resizing fitted;
    const wg_resizing *stretch = NULL;
    if (recipe && wg_bulk_is_given(&spec->bulk) && !fine.corners.failed) {
        fitted = wg_fit(&fine, recipe->fit, &spec->bulk);
        stretch = &fitted;
        wg_buffer_free(&fine.corners);
        fine = draw(spec, recipe, stretch, true);
    }
    wg_shape coarse = draw(spec, recipe, stretch, false);
    *out = (wg_stand_in){.details = {fine.corners, coarse.corners}, .traits = fine.traits};
    /* Pieces must still meet each other, however far away they are. */
    if (wg_is_piece(spec->kind))
        wg_buffer_join(&out->details[WG_OUTLINE], &coarse.corners);
    else
        out->details[WG_OUTLINE] = wg_outline_of(&coarse.corners);
    return !fine.corners.failed && !coarse.corners.failed && !out->details[WG_OUTLINE].failed;
}

void wg_stand_in_free(wg_stand_in *stand_in)
{
    for (size_t i = 0; i < WG_DETAIL_COUNT; i++)
        wg_buffer_free(&stand_in->details[i]);
}
