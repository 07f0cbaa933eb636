#include "server/import/selection.h"

#include "proto/base/text.h"

#include <string.h>

enum { MOST_SHOWN = 4, MOST_SHOWN_BYTES = 48 };

/* The first few different names of many. */
typedef struct name_list {
    const char *shown[MOST_SHOWN];
    size_t count;
    bool has_more;
} name_list;

typedef struct survey {
    const wg_choice *choice;
    name_list all, stand_ins;
    bool has_meshes, takes_others;
} survey;

const char *wg_node_name(const struct aiNode *node)
{
    const char *name = node->mName.data;
    bool made_up = name[0] == '<' || strncmp(name, "nodes[", 6) == 0 || strncmp(name, "nodes_", 6) == 0 ||
                   strcmp(name, "ROOT") == 0 || strcmp(name, "RootNode") == 0 ||
                   strcmp(name, "defaultobject") == 0 || strstr(name, "$AssimpFbx$");
    return made_up ? "" : name;
}

static void add_name(name_list *list, const char *name)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->shown[i], name) == 0)
            return;
    if (list->count < MOST_SHOWN)
        list->shown[list->count++] = name;
    else
        list->has_more = true;
}

static void print_names(const name_list *list, wg_buffer *out)
{
    for (size_t i = 0; i < list->count; i++) {
        char name[MOST_SHOWN_BYTES + 1] = "";
        for (size_t k = 0; k < MOST_SHOWN_BYTES && list->shown[i][k]; k++)
            name[k] = (char)((unsigned char)list->shown[i][k] < ' ' ? '?' : list->shown[i][k]);
        wg_utf8_repair(name);
        wg_buffer_print(out, "%s\"%s\"", i > 0 ? ", " : "", name);
    }
    if (list->has_more)
        wg_buffer_print(out, " and more");
}

/* `owner` is the nearest name above the node, and `stand_in` that of a stand-in above it, or NULL. */
static void visit(survey *s, const struct aiNode *node, wg_chosen above, const char *owner,
                  const char *stand_in)
{
    const char *name = wg_node_name(node);
    wg_chosen verdict = wg_choice_judge(s->choice, above, name);
    owner = *name ? name : owner;
    stand_in = wg_is_proxy(name) ? name : stand_in;
    if (node->mNumMeshes > 0) {
        s->has_meshes = true;
        s->takes_others |= verdict == WG_TAKEN && !stand_in;
        if (owner)
            add_name(&s->all, owner);
        if (verdict == WG_TAKEN && stand_in)
            add_name(&s->stand_ins, stand_in);
    }
    for (size_t i = 0; i < node->mNumChildren; i++)
        visit(s, node->mChildren[i], verdict, owner, stand_in);
}

static bool has_match(const struct aiNode *node, const char *pattern)
{
    bool found = *wg_node_name(node) && wg_pattern_matches(pattern, wg_node_name(node));
    for (size_t i = 0; i < node->mNumChildren && !found; i++)
        found = has_match(node->mChildren[i], pattern);
    return found;
}

/* A pattern with wildcards need match nothing, so that one list serves many files. */
static void check_names(const struct aiNode *root, const char *patterns, const char *known, wg_error *error)
{
    for (; patterns && *patterns; patterns = strchr(patterns, '\n') + 1) {
        size_t size = strcspn(patterns, "*?\n");
        if (patterns[size] == '\n' && !has_match(root, patterns))
            wg_fail(error, WG_INVALID, "it has no object \"%.*s\"; %s", (int)size, patterns, known);
    }
}

wg_status wg_selection_check(const struct aiScene *scene, const wg_choice *choice, wg_buffer *line,
                             wg_error *error)
{
    if (!scene->mRootNode)
        return error->status;
    survey s = {.choice = choice};
    visit(&s, scene->mRootNode, WG_NOT_NAMED, NULL, NULL);
    wg_buffer known = {0};
    wg_buffer_print(&known, s.all.count > 0 ? "it has " : "its objects have no names");
    print_names(&s.all, &known);
    check_names(scene->mRootNode, choice->objects, wg_buffer_text(&known), error);
    check_names(scene->mRootNode, choice->skipped, wg_buffer_text(&known), error);
    if (s.has_meshes && !s.takes_others && s.stand_ins.count == 0)
        wg_fail(error, WG_INVALID, "none of its objects is chosen; %s", wg_buffer_text(&known));
    wg_buffer_free(&known);
    if (s.takes_others && s.stand_ins.count > 0) {
        wg_buffer_print(line, "!");
        print_names(&s.stand_ins, line);
        wg_buffer_print(line, "\n");
    }
    return line->failed ? wg_fail_memory(error) : error->status;
}
