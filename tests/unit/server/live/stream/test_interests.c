/* Interests beside a model that has a flag for each stream and chunk. */
#include "server/live/stream/interests.h"
#include "tests/unit/support/scene.h"

enum { STREAMS = 3, SIDE = 11, CHUNKS = SIDE * SIDE };

typedef struct wg_stream {
    wg_interests interests;
    wg_interest *model[CHUNKS];
} wg_stream;

/* Around the origin, so that squares of both signs occur. */
static wg_chunk_coord chunk_at(size_t number)
{
    return (wg_chunk_coord){(int32_t)(number % SIDE) - SIDE / 2, (int32_t)(number / SIDE) - SIDE / 2};
}

static wg_interest **modelled(wg_stream *stream, wg_chunk_coord at)
{
    return &stream->model[(at.z + SIDE / 2) * SIDE + at.x + SIDE / 2];
}

static void forget(wg_stream *stream, wg_chunk_coord at)
{
    assert_non_null(*modelled(stream, at));
    *modelled(stream, at) = NULL;
}

/* Returns how many chunks are of interest to several streams. */
static size_t check(const wg_interest_index *index, wg_stream streams[STREAMS])
{
    size_t shared = 0, total = 0;
    for (size_t i = 0; i < CHUNKS; i++) {
        size_t expected = 0, found = 0;
        for (wg_stream *stream = streams; stream < streams + STREAMS; stream++) {
            assert_ptr_equal(wg_interests_find(&stream->interests, chunk_at(i)), stream->model[i]);
            expected += stream->model[i] != NULL;
        }
        WG_EACH_INTEREST (interest, index, chunk_at(i)) {
            assert_ptr_equal(interest, interest->stream->model[i]);
            found++;
        }
        assert_int_equal(found, expected);
        assert_int_equal(wg_interest_index_has(index, chunk_at(i)), expected > 0);
        shared += expected > 1;
        total += expected;
    }
    for (wg_stream *stream = streams; stream < streams + STREAMS; stream++) {
        size_t cursor = 0, count = 0;
        for (wg_interest *interest; (interest = wg_interests_next(&stream->interests, &cursor)); count++)
            assert_ptr_equal(interest, *modelled(stream, interest->at));
        assert_int_equal(count, stream->interests.count);
        total -= count;
    }
    assert_int_equal(total, 0);
    return shared;
}

static void interests_are_found_by_stream_and_by_chunk_and_stay_in_place(void **state)
{
    (void)state;
    wg_interest_index index = {0};
    wg_stream streams[STREAMS];
    for (wg_stream *stream = streams; stream < streams + STREAMS; stream++)
        *stream = (wg_stream){.interests = {.stream = stream, .index = &index}};
    size_t shared = 0;
    for (uint64_t step = 1; step <= 3000; step++) {
        wg_stream *stream = &streams[wg_hash_below(wg_hash_number(1, step), STREAMS)];
        wg_chunk_coord at = chunk_at(wg_hash_below(wg_hash_number(2, step), CHUNKS));
        wg_interest **interest = modelled(stream, at);
        if (step % 200 == 0) {
            wg_interests_free(&stream->interests, forget);
        } else if (*interest) {
            wg_interests_remove(&stream->interests, *interest);
            *interest = NULL;
        } else {
            *interest = wg_interests_enter(&stream->interests, at);
            assert_int_equal((*interest)->keeps++, 0);
            assert_ptr_equal(wg_interests_enter(&stream->interests, at), *interest);
        }
        shared += check(&index, streams);
    }
    assert_true(shared > 0);
    for (wg_stream *stream = streams; stream < streams + STREAMS; stream++)
        wg_interests_free(&stream->interests, forget);
    assert_null(index.memory.block);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(interests_are_found_by_stream_and_by_chunk_and_stay_in_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
