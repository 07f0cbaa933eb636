/* What a connection may do. Each role includes those before it. */
#ifndef WG_ROLES_H
#define WG_ROLES_H

typedef enum wg_role { WG_ROLE_NONE, WG_ROLE_VIEWER, WG_ROLE_EDITOR, WG_ROLE_ADMIN } wg_role;

/* By role, and ending with NULL. */
extern const char *const wg_role_names[];

#endif
