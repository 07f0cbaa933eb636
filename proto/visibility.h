/* How far, and to whom, a rule's features are sent. */
#ifndef WG_VISIBILITY_H
#define WG_VISIBILITY_H

/* A building may have the first two. */
typedef enum wg_visibility {
    WG_VISIBLE_NORMAL,
    WG_VISIBLE_FAR,
    WG_VISIBLE_NEAR,
    WG_VISIBLE_EDITORS
} wg_visibility;

/* By visibility, and ending with NULL. */
extern const char *const wg_visibility_names[];

#endif
