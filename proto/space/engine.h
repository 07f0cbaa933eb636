/* The spaces of game engines. Each is the one that its glTF importer gives, so that poses fit imported
 * models. */
#ifndef WG_ENGINE_H
#define WG_ENGINE_H

typedef enum wg_engine {
    WG_GODOT,  /* worldgen's own: right-handed, Y up, metres */
    WG_UNITY,  /* left-handed, Y up, metres: X is mirrored */
    WG_UNREAL, /* left-handed, Z up, centimetres: Y and Z change places */
} wg_engine;

#endif
