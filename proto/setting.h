/* One value of a world's definition as text, such as "terrain.height" and "120". The database records those
 * that shape the ground, to tell later exactly what has changed. */
#ifndef WG_SETTING_H
#define WG_SETTING_H

#include <stddef.h>

typedef struct wg_setting {
    const char *path;
    const char *value;
} wg_setting;

/* Sorted by path. Values at their default are left out, so a key added by a later release changes nothing. */
typedef struct wg_settings {
    wg_setting *items;
    size_t count;
} wg_settings;

#endif
