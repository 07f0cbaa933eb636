#include "proto/space/geometry.h"

void wg_sincos(double turns, double *sine, double *cosine)
{
    int32_t quarters = wg_round(turns * 4);
    double x = (turns - quarters * 0.25) * 6.283185307179586;
    double q = x * x;
    /* Taylor series, on at most an eighth of a turn. */
    double s =
        x * (1 + q * (-1.0 / 6 +
                      q * (1.0 / 120 + q * (-1.0 / 5040 + q * (1.0 / 362880 + q * (-1.0 / 39916800))))));
    double c =
        1 + q * (-1.0 / 2 +
                 q * (1.0 / 24 +
                      q * (-1.0 / 720 + q * (1.0 / 40320 + q * (-1.0 / 3628800 + q * (1.0 / 479001600))))));
    const double cycle[] = {s, c, -s, -c, s};
    *sine = cycle[quarters & 3];
    *cosine = cycle[(quarters & 3) + 1];
}

wg_vec3 wg_quat_rotate(wg_quat q, wg_vec3 v)
{
    wg_vec3 axis = {q.x, q.y, q.z};
    wg_vec3 twice = wg_vec3_scale(wg_vec3_cross(axis, v), 2);
    return wg_vec3_add(wg_vec3_add(v, wg_vec3_scale(twice, q.w)), wg_vec3_cross(axis, twice));
}

wg_quat wg_quat_yaw(double turns)
{
    wg_quat q = {0};
    wg_sincos(turns / 2, &q.y, &q.w);
    return q;
}

wg_quat wg_quat_facing(double x, double z)
{
    double length = sqrt(x * x + z * z);
    if (length == 0)
        return WG_NO_ROTATION;
    /* Two forms of the half angle's tangent, each used where it loses no digits. */
    return wg_quat_unit(z >= 0 ? (wg_quat){0, x, 0, length + z} : (wg_quat){0, length - z, 0, x});
}
