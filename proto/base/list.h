/* A circular, doubly linked list whose links live inside the items. The list itself is a link that belongs
 * to no item. */
#ifndef WG_LIST_H
#define WG_LIST_H

#include <stdbool.h>
#include <stddef.h>

/* An item's link starts zeroed; a list starts with wg_list_init. */
typedef struct wg_link {
    struct wg_link *next;
    struct wg_link *previous;
} wg_link;

/* The item that a link is a member of. */
#define WG_OWNER(pointer, type, member) ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/* The body may remove `link`, and no other. */
#define WG_LIST_EACH(link, list)                                                          \
    for (wg_link * (link) = (list)->next, *link##_after = (link)->next; (link) != (list); \
         (link) = link##_after, link##_after = (link)->next)

static inline void wg_list_init(wg_link *list)
{
    list->next = list->previous = list;
}

static inline bool wg_list_empty(const wg_link *list)
{
    return list->next == list;
}

static inline bool wg_link_listed(const wg_link *link)
{
    return link->next != NULL;
}

/* Does nothing to a link that is in no list. */
static inline void wg_link_remove(wg_link *link)
{
    if (!link->next)
        return;
    link->previous->next = link->next;
    link->next->previous = link->previous;
    link->next = link->previous = NULL;
}

/* Moves `link` from wherever it is to the end of `list`. */
static inline void wg_list_push(wg_link *list, wg_link *link)
{
    wg_link_remove(link);
    link->next = list;
    link->previous = list->previous;
    list->previous->next = link;
    list->previous = link;
}

/* The same, but a link that is in a list already keeps its place. */
static inline void wg_list_push_once(wg_link *list, wg_link *link)
{
    if (!wg_link_listed(link))
        wg_list_push(list, link);
}

/* Removes and returns the first link, or NULL. */
static inline wg_link *wg_list_pop(wg_link *list)
{
    wg_link *link = list->next;
    if (link == list)
        return NULL;
    list->next = link->next;
    link->next->previous = list;
    link->next = link->previous = NULL;
    return link;
}

/* Moves all of `from` to the end of `list`. */
static inline void wg_list_splice(wg_link *list, wg_link *from)
{
    if (wg_list_empty(from))
        return;
    from->next->previous = list->previous;
    list->previous->next = from->next;
    from->previous->next = list;
    list->previous = from->previous;
    wg_list_init(from);
}

#endif
