#include "tests/unit/support/kit.h"

#define FLAT "terrain: {height: 0}\n"
#define ROOM_PIECES "pieces: {wall: w, door: d, floor: f}"

typedef struct mistake {
    const char *text, *place, *cause;
} mistake;

/* Each has exactly one problem. */
static void assert_mistakes(const mistake *mistakes, size_t count)
{
    for (const mistake *m = mistakes; m < mistakes + count; m++) {
        const char *problems = problems_of("%s", m->text);
        assert_contains(problems, m->place);
        assert_contains(problems, m->cause);
        assert_string_equal(strchr(problems, '\n'), "\n");
    }
}

static void all_problems_come_at_once_in_the_order_of_the_file(void **state)
{
    (void)state;
    assert_string_equal(
        problems_of("features:\n"
                    "  pine: {asset: a, chance: 8, biomes: [forrest]}\n"
                    "terrain: {heigth: 5}\n"
                    "biomes: {forest: {}}\n"
                    "seed: 1\n"
                    "seed: 2\n"),
        "w.yaml:2:28: features.pine.chance: a bare 8 is ambiguous; write 8% or 0.08\n"
        "w.yaml:2:40: features.pine.biomes: unknown biome \"forrest\"; did you mean \"forest\"?\n"
        "w.yaml:3:11: terrain: unknown key \"heigth\"; did you mean \"height\"?\n"
        "w.yaml:6:1: duplicate \"seed\": it is also at w.yaml:5\n");
}

static void each_mistake_has_its_place_and_cause(void **state)
{
    (void)state;
    static const mistake mistakes[] = {
        {"", ":1:1:", "empty"},
        {"- a", ":1:1:", "expected a map"},
        {"seed: 1\n---\nseed: 2", ":3:1:", "second YAML document"},
        {"terrain:\n\theight: 1", ":2:1:", "tab"},
        {"seed:\xc2\xa0"
         "1\nformat: 1",
         ":2:7:", "no-break space"},
        {"seed: \xff", ":1:7:", "UTF-8"},
        {"format: 2\nwonders: 7", ":1:9:", "format 2 is newer"},
        {"chunk_size: 2000", ":1:13:", "outside 1 to 1024"},
        {"cell_size: 3", ":1:12:", "does not divide"},
        {"sample_size: 0.1", ":1:14:", "limit of 256"},
        {"cell_size: 0.125", ":1:12:", "limit of 128"},
        {"chunk_size: 7.5\ncell_size: 2.5\nsample_size: 2.5", ":1:13:", "whole number"},
        {"terrain: {height: .nan}", ":1:19:", "expected a number"},
        {"terrain: {height: 1, noise: {wavelength: 1, octaves: 12}}", ":1:54:", "finest"},
        {"seed: !env SEED", ":1:7:", "no tags"},
        {"terrain: !base {height: 1}", ":1:10:", "no tags"},
        {"terrain: {<<: {height: 1}, <<: {height: 2}}", ":1:28:", "duplicate"},
        {"biomes: {All: {}}", ":1:15:", "every biome"},
        {"terrain: {height: 10000}\nbiomes: {a: {curve: [[-10, 0, 0, 1000], [10, 0, -1000, 0]]}}",
         ":2:21:", "beyond the limit"},
        {"biomes: {}", ":1:9:", "empty"},
        {"biomes: {a: {curve: [[1, 1], [0, 1]]}}", ":1:30:", "times must rise"},
        {"biomes: {a: {climate: {wet: 1}}}", ":1:24:", "unknown climate field \"wet\""},
        {"climate: {w: {}}\nbiomes: {a: {climate: {w: 1}}, b: {climate: {w: 1}}}", ":2:45:", "same climate"},
        {"biomes: {森林: {colour: \"#fff\"}}", ":1:15:", "did you mean \"color\""},
        {"biomes: {a b: {}}", ":1:10:", "not a name"},
        {"seed: &a [*a]", ":1:11:", "no anchor"},
        {"terrain: {<<: 3, height: 1}", ":1:15:", "takes a map"},
        {FLAT "features: {a: {collection: c, chance: 1}}", ":2:28:", "unknown collection"},
    };
    assert_mistakes(mistakes, WG_COUNT(mistakes));
}

#define STYLE(keys) \
    FLAT "buildings:\n  hut:\n    chance: 1\n    " keys "\n    pieces: {" SHELL_PIECES ", stairs: s}"
#define KIT(pieces) FLAT "buildings:\n  hut:\n    chance: 1\n    pieces: {" pieces "}"

static void a_style_that_cannot_be_built_is_refused_at_its_line(void **state)
{
    (void)state;
    static const mistake mistakes[] = {
        {STYLE("site_size: 13"), ":5:16:", "site_size of 14, not 13"},
        {STYLE("margin: 0.5"), ":5:13:", "margin 0.5"},
        {STYLE("doors: 13"), ":5:12:", "room for 12 doors"},
        {STYLE("width: 2\n    footprints: U"), ":5:12:", "an L or a U"},
        {STYLE("depth: 1\n    storeys: 2"), ":5:12:", "the stairs"},
        {STYLE("width: [5, 3]"), ":5:12:", "smaller number comes first"},
        {STYLE("wall_thickness: 1.1"), ":5:21:", "half the module"},
        {STYLE("windows: {algorithm: qouta}"), ":5:26:", "did you mean \"quota\""},
        {KIT("window: a, door: a, floor: a, roof: a"), ":5:13:", "no \"wall\""},
        {KIT("wall: a, door: a, floor: a, roof: a"), ":5:13:", "no \"window\""},
        {KIT("wall: a, window: a, floor: a, roof: a"), ":5:13:", "no \"door\""},
        {KIT("wall: a, window: a, door: a, roof: a"), ":5:13:", "no \"floor\""},
        {KIT("wall: a, window: a, door: a, floor: a"), ":5:13:", "no \"roof\""},
        {KIT(SHELL_PIECES ", inner_wall: a"), ":5:13:", "no \"inner_door\""},
        {KIT(SHELL_PIECES ", inner_door: a"), ":5:13:", "no \"inner_wall\""},
        {KIT(SHELL_PIECES) "\nfeatures: {hut: {asset: a, chance: 1}}", ":6:12:", "one namespace"},
        {"buildings: {hut: {chance: 1, pieces: {" SHELL_PIECES "}}}", ":1:18:", "no terrain"},
    };
    assert_mistakes(mistakes, WG_COUNT(mistakes));
}

static void rooms_that_clash_are_refused(void **state)
{
    (void)state;
#define BESIDE(keys)                                                                                    \
    "climate: {w: {}}\nbiomes: {p: {climate: {w: 0}}, q: {climate: {w: 1}}}\nrooms:\n  a: {biomes: p, " \
    "size: 31, " ROOM_PIECES "}\n  b: {" keys ", " ROOM_PIECES "}"
    static const mistake mistakes[] = {
        {BESIDE("biomes: p"), ":5:15:", "already has the biome \"p\""},
        {BESIDE("biomes: q, module: 3"), ":5:6:", "the same floor_y, module"},
        {BESIDE("biomes: q, floor_y: 2"), ":5:6:", "the same floor_y, module"},
        {BESIDE("size: 30, biomes: q"), ":5:13:", "widen the range"},
        {"rooms: {a: {pieces: {wall: w, floor: f}}}", ":1:21:", "sealed"},
    };
    assert_mistakes(mistakes, WG_COUNT(mistakes));
}

/* In binary 1.1 + 2.2 is over 3.3, and 6 x 1.1 over 6.6. */
static void lengths_that_just_fit_in_decimals_are_accepted(void **state)
{
    (void)state;
    scene *s = scene_of("rooms:\n  a: {floor_y: 1.1, storey_height: 2.2, " ROOM_PIECES
                        "}\n  b: {floor_y: 3.3, " ROOM_PIECES "}");
    assert_int_equal(s->world->joined_rooms.count, 2);
    scene_free(s);
    for (int module = 3; module < 40; module++) {
        int site = 6 * module + 2 * 13;
        const char *margins[] = {"margin: 1.3,", ""};
        for (size_t i = 0; i < WG_COUNT(margins); i++) {
            s = scene_of(
                FLAT "buildings: {a: {chance: 1, module: %g, site_size: %g, %s pieces: {" SHELL_PIECES "}}}",
                module / 10.0, site / 10.0, margins[i]);
            assert_true(scene_features(s, 0, 0, 1, NULL).count > 0);
            scene_free(s);
        }
    }
}

static void assert_same_definition(const char *one, const char *other)
{
    scene *a = scene_of("%s", one), *b = scene_of("%s", other);
    assert_int_equal(a->world->stored_rules.digest, b->world->stored_rules.digest);
    assert_int_equal(a->world->ground.count, b->world->ground.count);
    for (size_t i = 0; i < a->world->ground.count; i++) {
        assert_string_equal(a->world->ground.items[i].path, b->world->ground.items[i].path);
        assert_string_equal(a->world->ground.items[i].value, b->world->ground.items[i].value);
    }
    wg_chunk first = scene_chunk(a, 3, -2), second = scene_chunk(b, 3, -2);
    assert_true(first.batch_count > 0);
    assert_int_equal(chunk_hash(&first), chunk_hash(&second));
    scene_free(a);
    scene_free(b);
}

static void order_and_spelling_never_matter(void **state)
{
    (void)state;
    assert_same_definition(
        "seed: 7\nterrain: {height: 9, noise: {octaves: 2, gain: 0.4}}\nclimate: {u: {}, v: {}}\n"
        "biomes: {forêt: {climate: {u: 0.2, v: 1}}, 森: {climate: {u: 0.9, v: 0}}}\n"
        "features: {a: {asset: x, chance: 7.3%, biomes: [forêt, 森]}, b: {asset: y, chance: 50%}}\n"
        "buildings: {h: {chance: 1, footprints: [L, U], storeys: 2, pieces: {" SHELL_PIECES "}}}",
        "buildings: {h: {pieces: {roof: [roof], floor: {asset: floor}, door: door, window: window, wall: "
        "wall},\n"
        "  storeys: [2, 2], footprints: [U, L], chance: 100%}}\n"
        "features: {b: {rarity: 0.5, asset: y}, a: {biomes: [森, forêt], chance: 0.073, asset: x}}\n"
        "biomes: {森: {climate: {v: 0, u: 0.9}}, forêt: {climate: {v: 1, u: 0.2}}}\nchunk_size: 32\n"
        "climate: {v: {}, u: {}}\nterrain: {noise: {gain: 0.4, octaves: 2}, height: 9.0}\nseed: \"7\"");
}

static void a_merge_yields_to_own_keys_and_to_earlier_merges(void **state)
{
    (void)state;
    assert_same_definition(FLAT "features:\n  a: &a {asset: x, chance: 5%}\n  b: &b {asset: y, chance: 9%, "
                                "scale: 2}\n  c: {<<: [*a, *b], chance: 20%}\n  d: *b",
                           FLAT
                           "features:\n  a: {asset: x, chance: 5%}\n  b: {asset: y, chance: 9%, scale: 2}\n  "
                           "c: {asset: x, chance: 20%, scale: 2}\n  d: {asset: y, chance: 9%, scale: 2}");
}

static void depth_and_expansion_are_limited_through_aliases_too(void **state)
{
    (void)state;
    const char *opening = "[[[[[[[[[[[[[[[[[[[[[[[[", *closing = "]]]]]]]]]]]]]]]]]]]]]]]]";
    assert_contains(problems_of("seed: %.23s%.23s", opening, closing), "expected a number or any text");
    assert_contains(problems_of("seed: %s%s", opening, closing), ":1:30: nested deeper than the limit of 24");
    assert_contains(problems_of("a: &a %.12s%.12s\nb: %.12s*a%.12s", opening, closing, opening, closing),
                    ":2:16: nested deeper");
    wg_buffer text = {0};
    wg_buffer_print(&text, "k0: &k0 x\n");
    for (int i = 0; i < 15; i++)
        wg_buffer_print(&text, "k%d: &k%d [*k%d, *k%d, *k%d, *k%d]\n", i + 1, i + 1, i, i, i, i);
    assert_contains(problems_of("%s", wg_buffer_text(&text)), "limit of 4000000 values");
    wg_buffer_free(&text);
}

static void there_may_be_255_biomes_and_no_more(void **state)
{
    (void)state;
    wg_buffer text = {0};
    wg_buffer_print(&text, "climate: {w: {wavelength: 9}}\nblend: {width: 0.02}\nbiomes:\n");
    for (int i = 0; i < 255; i++)
        wg_buffer_print(&text, "  b%03d: {climate: {w: %g}}\n", i, i / 254.0);
    scene *s = scene_of("%s", wg_buffer_text(&text));
    bool seen[256] = {0};
    for (int32_t cx = 0; cx < 16; cx++) {
        wg_ground ground = scene_chunk(s, cx, 0).ground;
        for (size_t i = 0; i < ground.columns * ground.rows; i++)
            seen[ground.biome_ids[4 * i]] = true;
    }
    assert_true(seen[0] && seen[128] && seen[254] && !seen[255]);
    assert_contains(problems_of("%s  z: {climate: {w: 0.123}}", wg_buffer_text(&text)),
                    "w.yaml:4:3: biomes: 256 of them is over the limit of 255");
    wg_buffer_free(&text);
    scene_free(s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_problems_come_at_once_in_the_order_of_the_file),
        cmocka_unit_test(each_mistake_has_its_place_and_cause),
        cmocka_unit_test(a_style_that_cannot_be_built_is_refused_at_its_line),
        cmocka_unit_test(rooms_that_clash_are_refused),
        cmocka_unit_test(lengths_that_just_fit_in_decimals_are_accepted),
        cmocka_unit_test(order_and_spelling_never_matter),
        cmocka_unit_test(a_merge_yields_to_own_keys_and_to_earlier_merges),
        cmocka_unit_test(depth_and_expansion_are_limited_through_aliases_too),
        cmocka_unit_test(there_may_be_255_biomes_and_no_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
