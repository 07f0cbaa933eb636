/* The registry: what a world remembers. That is its definition, its stored chunks, its edits and their
 * history. This header shows no back end; storage/history.h has the history, and storage/upkeep.h what
 * concerns files.
 *
 * A registry belongs to one thread at a time. Only one registry of a SQLite database may write, across all
 * processes; any number may read meanwhile. With PostgreSQL any number may write, and their transactions take
 * turns. A function that takes `error` does nothing if that already holds a failure, and returns the status
 * that it holds afterwards, so a run of calls is checked once. Failures are WG_STORAGE, WG_BUSY or
 * WG_NO_MEMORY unless noted. What is read goes into the caller's arena. */
#ifndef WG_REGISTRY_H
#define WG_REGISTRY_H

#include "proto/chunk.h"
#include "proto/setting.h"
#include "proto/space/outline.h"

typedef struct wg_registry wg_registry;

typedef enum wg_access { WG_READ, WG_WRITE } wg_access;

/* `name` is as in storage/location.h. For writing, it creates the database if need be, migrates one of an
 * older format, and is WG_BUSY while another process writes the file. For reading, it changes nothing, and a
 * database that does not exist yet is WG_NOT_FOUND. One that is foreign, newer or damaged is refused
 * untouched. */
wg_status wg_registry_open(const char *name, wg_access access, wg_registry **registry, wg_error *error);
void wg_registry_close(wg_registry *registry);

/* Whether other processes may write it too: it is in PostgreSQL. */
bool wg_registry_is_shared(const wg_registry *registry);

/* A reader's transaction sees one snapshot. Once a writer's has ended with WG_OK, the next start will find
 * it. wg_registry_end commits if `error` is clean, and otherwise rolls back. It is WG_IN_DOUBT if a server
 * was lost while it committed, so that it may have or not. The next transaction connects again. */
wg_status wg_registry_begin(wg_registry *registry, wg_error *error);
wg_status wg_registry_end(wg_registry *registry, wg_error *error);

/* Hints of what the writer's next transaction will read: a feature and its history, a chunk and whether it is
 * sculpted, its count of edited features, a receipt. A server is then asked for all of it at once. They
 * change no result. */
void wg_registry_expect_feature(wg_registry *writer, const char *id);
void wg_registry_expect_chunk(wg_registry *writer, wg_chunk_coord at);
void wg_registry_expect_count(wg_registry *writer, wg_chunk_coord at);
void wg_registry_expect_receipt(wg_registry *writer, const char *owner, const char *key);

/* Asks for what has been hinted at, and waits for nothing. wg_registry_begin does so too. */
void wg_registry_read_expected(wg_registry *writer, wg_error *error);

/* ---- The definition that the world was made with ---- */

/* A file, as the world file names it, and its bytes; for a mesh, what importing it gave. */
typedef struct wg_named_bytes {
    const char *name;
    const uint8_t *bytes;
    size_t size;
} wg_named_bytes;

typedef struct wg_named_files {
    wg_named_bytes *items;
    size_t count;
} wg_named_files;

typedef struct wg_definition {
    int generator;
    double chunk_size, cell_size;
    wg_settings ground;
    wg_settings rules; /* each rule's name, and its entry for `hello` as JSON */
    /* These are written with it, but read back by the functions below. */
    const uint8_t *source; /* the world file */
    size_t source_size;
    wg_named_files meshes;
    wg_named_files files; /* its pictures and tables, the objects of scenes, and the bounds of models */
    const char *own_seed; /* given in place of the world file's, or NULL. Once written, it stays */
} wg_definition;

/* `generator` is 0 if none has been recorded. `rules` includes deleted rules that still have features. */
wg_status wg_registry_get_definition(wg_registry *registry, wg_arena *arena, wg_definition *definition,
                                     wg_error *error);
wg_status wg_registry_put_definition(wg_registry *registry, const wg_definition *definition, wg_error *error);

/* Only the definition's `own_seed`. */
wg_status wg_registry_get_own_seed(wg_registry *registry, wg_arena *arena, const char **seed,
                                   wg_error *error);

/* These append to `bytes`. The last two are WG_NOT_FOUND if the definition has none of that name. */
wg_status wg_registry_get_source(wg_registry *registry, wg_buffer *bytes, wg_error *error);
wg_status wg_registry_get_mesh(wg_registry *registry, const char *name, wg_buffer *bytes, wg_error *error);
wg_status wg_registry_get_file(wg_registry *registry, const char *name, wg_buffer *bytes, wg_error *error);

/* ---- Chunks, as they were generated. No edit touches these rows, but to lift them with the ground. ---- */

/* Given `chunk->at`, fills in `stored`, `rev` and `rules_run`, and the stored batches
 * too if `with_batches`. */
wg_status wg_registry_get_chunk(wg_registry *registry, bool with_batches, wg_arena *arena, wg_chunk *chunk,
                                wg_error *error);

/* Makes `chunk` the slot's home with nothing but that slot's stored row, if it has one. */
wg_status wg_registry_get_slot(wg_registry *registry, const wg_slot_id *slot, wg_arena *arena,
                               wg_chunk *chunk, wg_error *error);

/* Records that `rules` have run in the chunk, and adds its WG_BATCH_NEW batches, except those of rules that
 * had run there already. So storing a chunk twice is harmless. */
wg_status wg_registry_add_chunk(wg_registry *registry, const wg_chunk *chunk, wg_rule_set rules,
                                wg_error *error);

typedef struct wg_listed_chunk {
    int64_t number; /* rises in the order in which they were stored */
    wg_chunk_coord at;
    wg_rule_set rules_run;
} wg_listed_chunk;

typedef struct wg_chunk_list {
    wg_listed_chunk *items;
    size_t count;
} wg_chunk_list;

/* The next `most` stored chunks with a number above `after`. */
wg_status wg_registry_list_chunks(wg_registry *registry, int64_t after, size_t most, wg_arena *arena,
                                  wg_chunk_list *list, wg_error *error);
wg_status wg_registry_count_chunks(wg_registry *registry, int64_t *count, wg_error *error);

/* XORs the digest of every chunk's rules, unless that is 0. */
wg_status wg_registry_amend_digests(wg_registry *registry, uint64_t with, wg_error *error);

/* ---- Editions: how all chunks change at one moment, however many there are ----
 *
 * The next edition is prepared beside the current one, in any number of transactions, and nothing reads it.
 * It begins as the same chunks. */

/* Leaves a chunk out of the next edition, if it is stored. */
wg_status wg_registry_retire_chunk(wg_registry *registry, wg_chunk_coord at, wg_error *error);

/* Puts a chunk into the next edition, which must have no chunk there yet, with its `rev`, its `rules_run` and
 * its WG_BATCH_NEW batches. */
wg_status wg_registry_prepare_chunk(wg_registry *registry, const wg_chunk *chunk, wg_error *error);

/* Undoes wg_registry_retire_chunk and wg_registry_prepare_chunk for a chunk. */
wg_status wg_registry_unprepare_chunk(wg_registry *registry, wg_chunk_coord at, wg_error *error);

/* Deletes the retired chunks at once, to save room. The next edition must begin in this same transaction. */
wg_status wg_registry_delete_retired(wg_registry *registry, wg_error *error);

typedef struct wg_edition {
    wg_rule_set rules;    /* just these count as having run in all its chunks, */
    bool has_kept_chunks; /* except in these, which have WG_KEPT_DIGEST */
    bool changes_ground;  /* so the kept ground is only what has been prepared: see storage/earthworks.h */
} wg_edition;

/* The next edition becomes the current one. */
wg_status wg_registry_begin_edition(wg_registry *registry, const wg_edition *edition, wg_error *error);

/* Deletes up to `most` chunks that belong to an earlier edition, or to one that never began. Returns whether
 * it has finished, which it must before another edition is prepared. */
bool wg_registry_tidy_editions(wg_registry *registry, size_t most, wg_error *error);

/* ---- Edits ---- */

/* An added or ever-edited feature. It hides the generated row with the same id, if there is one. */
typedef struct wg_edited {
    wg_feature feature;
    wg_chunk_coord chunk; /* where it stands, or last stood */
    bool removed;
    bool follows_generator; /* the slot's row says how it lies: it was removed or put back so, or has only
                               followed the ground */
    int64_t restore_at_ms;  /* on the timers' clock, or 0 */
    double ground; /* the ground's height beneath it when it was last placed; NaN if there was none */
} wg_edited;

typedef struct wg_edited_list {
    wg_edited *items; /* by id */
    size_t count;
} wg_edited_list;

/* The list has one item or none. */
wg_status wg_registry_get_edited(wg_registry *registry, const char *id, wg_arena *arena, wg_edited_list *list,
                                 wg_error *error);

/* The edited features that stand in a chunk, and those that it generated, wherever they are now. */
wg_status wg_registry_edited_around(wg_registry *registry, wg_chunk_coord at, wg_arena *arena,
                                    wg_edited_list *list, wg_error *error);

/* The edited features in a chunk, within an outline's rectangle, in any order: all that stand there, and the
 * generated ones that were moved there and removed. */
wg_status wg_registry_edited_within(wg_registry *registry, wg_chunk_coord at, const wg_outline *outline,
                                    wg_arena *arena, wg_edited_list *list, wg_error *error);

/* Lets the features that have only followed the ground be unedited again. */
wg_status wg_registry_forget_followers(wg_registry *registry, wg_error *error);

/* How many edited features stand in the chunk, apart from those that have only followed the ground. What
 * this transaction has written there is sure to count only once it has set the chunk's rev. */
wg_status wg_registry_count_edited(wg_registry *registry, wg_chunk_coord at, int64_t *count, wg_error *error);

/* The next `most` edited features, in the order in which they were last written. `cursor` starts at 0, and is
 * moved past them. */
wg_status wg_registry_edited_after(wg_registry *registry, int64_t *cursor, size_t most, wg_arena *arena,
                                   wg_edited_list *list, wg_error *error);

/* Counts all edited features, removed ones too, apart from those that have only followed the ground. */
wg_status wg_registry_count_all_edited(wg_registry *registry, int64_t *count, wg_error *error);

/* Corrects an edited feature's `ground`, unless the feature has been edited since `rev`. */
wg_status wg_registry_set_edited_ground(wg_registry *registry, const char *id, int64_t rev, double ground,
                                        wg_error *error);

/* Up to `most` removed features whose time to be restored has come; soonest first, not by id. */
wg_status wg_registry_edited_due(wg_registry *registry, int64_t now_ms, size_t most, wg_arena *arena,
                                 wg_edited_list *list, wg_error *error);

/* The earliest `restore_at_ms`, or 0. */
wg_status wg_registry_next_restore(wg_registry *registry, int64_t *at_ms, wg_error *error);

wg_status wg_registry_put_edited(wg_registry *registry, const wg_edited *edited, wg_error *error);

/* The chunk must be stored already. */
wg_status wg_registry_set_chunk_rev(wg_registry *registry, wg_chunk_coord at, int64_t rev, wg_error *error);

/* The world's rev, which the next edit will exceed by one. It starts at 0 and never falls. */
wg_status wg_registry_get_rev(wg_registry *registry, int64_t *rev, wg_error *error);

#endif
