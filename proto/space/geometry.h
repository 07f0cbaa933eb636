/* Vectors, quaternions and trigonometry from + - * / and sqrt alone, so that every machine gets the same
 * bits. */
#ifndef WG_GEOMETRY_H
#define WG_GEOMETRY_H

#include <math.h>
#include <stdint.h>

typedef struct wg_vec3 {
    double x, y, z;
} wg_vec3;

typedef struct wg_quat {
    double x, y, z, w;
} wg_quat;

#define WG_UP ((wg_vec3){0, 1, 0})
#define WG_NO_ROTATION ((wg_quat){0, 0, 0, 1})

/* floor(x) for a value that fits, without the library call that baseline x86-64 needs. */
static inline int32_t wg_floor(double x)
{
    int32_t truncated = (int32_t)x;
    return truncated - (x < truncated);
}

static inline int32_t wg_round(double x)
{
    return wg_floor(x + 0.5);
}

static inline double wg_min(double a, double b)
{
    return a < b ? a : b;
}

static inline double wg_max(double a, double b)
{
    return a > b ? a : b;
}

static inline double wg_clamp(double x, double least, double most)
{
    return wg_min(wg_max(x, least), most);
}

static inline wg_vec3 wg_vec3_add(wg_vec3 a, wg_vec3 b)
{
    return (wg_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline wg_vec3 wg_vec3_sub(wg_vec3 a, wg_vec3 b)
{
    return (wg_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline wg_vec3 wg_vec3_scale(wg_vec3 v, double factor)
{
    return (wg_vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline double wg_vec3_dot(wg_vec3 a, wg_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline wg_vec3 wg_vec3_cross(wg_vec3 a, wg_vec3 b)
{
    return (wg_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* `v` is not zero. */
static inline wg_vec3 wg_vec3_unit(wg_vec3 v)
{
    return wg_vec3_scale(v, 1 / sqrt(wg_vec3_dot(v, v)));
}

/* The sine and cosine of an angle in whole turns, within 1e-11. Multiples of a quarter turn are exact. */
void wg_sincos(double turns, double *sine, double *cosine);

/* `q` is not zero. */
static inline wg_quat wg_quat_unit(wg_quat q)
{
    double length = sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return (wg_quat){q.x / length, q.y / length, q.z / length, q.w / length};
}

/* The rotation that applies `b`, then `a`. */
static inline wg_quat wg_quat_mul(wg_quat a, wg_quat b)
{
    return (wg_quat){
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
        a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
        a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
    };
}

wg_vec3 wg_quat_rotate(wg_quat q, wg_vec3 v);

/* About +Y: a quarter turn takes +Z to +X. */
wg_quat wg_quat_yaw(double turns);

/* The yaw that turns +Z toward (x, z). No rotation if both are 0. */
wg_quat wg_quat_facing(double x, double z);

/* The shortest rotation that takes +Y to the unit vector `up`, which does not point straight down. */
static inline wg_quat wg_quat_tilt(wg_vec3 up)
{
    return wg_quat_unit((wg_quat){up.z, 0, -up.x, 1 + up.y});
}

#endif
