/* What ways, places and plots mean to one rule: where it may not stand, where alone it may, and how far from
 * them `near` and `avoid` keep it. Running out of memory fails the generator's arena. */
#ifndef WG_LANDMARK_FILTER_H
#define WG_LANDMARK_FILTER_H

#include "server/gen/scatter/candidates/candidate.h"

/* Gives the scatter the claims around it, and those that its rule measures from, for candidates in `cells`.
 * Returns the part of those in which any can pass. */
wg_cells wg_mind_landmarks(wg_scatter *scatter, const wg_claims *claims, wg_cells cells);

/* For a pivot on the candidate's target. The scatter `minds_landmarks`. */
wg_filter wg_filter_by_landmarks(const wg_scatter *scatter, const wg_candidate *candidate, wg_vec3 point);

/* The same, but for `near` and `avoid`. */
wg_filter wg_filter_by_claims(const wg_scatter *scatter, const wg_candidate *candidate, wg_vec3 point);

/* Whether any claim comes within `reach` of a point, on the map, or may do. */
bool wg_claims_are_near(const wg_scatter *scatter, wg_vec3 point, double reach);

/* For one of the candidate's solids. The scatter has claims. */
wg_filter wg_filter_solid_by_claims(const wg_scatter *scatter, const wg_candidate *candidate,
                                    const wg_solid *solid, wg_rect bounds);

/* The first of the rule's places and plots that holds a point, or NULL. Plots come before places. */
const wg_claim *wg_targeted_claim_at(const wg_scatter *scatter, wg_vec3 point);

/* A plot is laid out clear of every house, and so has the say where it overlaps one's yard. */
bool wg_is_on_plot(const wg_scatter *scatter, wg_vec3 point);

#endif
