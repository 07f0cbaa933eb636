#include "proto/base/command.h"
#include "proto/base/disk.h"
#include "proto/base/text.h"
#include "server/cli/commands/templates.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const wg_option template_option = {"--template", "NAME",
                                          .help = "the example to start from (default: demo)"};

static void list_templates(wg_buffer *out)
{
    for (const wg_template_file *file = wg_template_files; file->template; file++)
        if (strcmp(file->name, "world.yaml") == 0)
            wg_buffer_print(out, " %s", file->template);
}

static void more_help(wg_buffer *out)
{
    wg_buffer_print(out, "\ntemplates:");
    list_templates(out);
    wg_buffer_print(out, "\n");
}

/* Makes every folder on the way to a file. */
static wg_status make_folders(char *path, wg_error *error)
{
    char *name = (char *)wg_path_name(path);
    if (name - path < 2 || name[-1] == ':') /* it lies in the working directory, or in a root */
        return error->status;
    char separator = name[-1];
    name[-1] = '\0';
    if (!wg_name_is_taken(path) && make_folders(path, error) == WG_OK && !wg_folder_make(path))
        wg_fail(error, WG_STORAGE, "cannot make the folder %s: %s", path, strerror(errno));
    name[-1] = separator;
    return error->status;
}

static void write_file(char *path, const wg_template_file *file, wg_error *error)
{
    if (make_folders(path, error) != WG_OK)
        return;
    FILE *out = wg_file_stream(path, WG_TO_CREATE);
    bool written = out && fwrite(file->bytes, 1, file->size, out) == file->size;
    if ((out && fclose(out) != 0) || !written)
        wg_fail(error, WG_STORAGE, "cannot write %s: %s", path, strerror(errno));
    if (out && error->status != WG_OK)
        wg_file_remove(path);
}

static void check_absent(char *path, const wg_template_file *file, wg_error *error)
{
    (void)file;
    if (wg_file_exists(path))
        wg_fail(error, WG_CONFLICT, "%s already exists, and is left as it is", path);
}

/* Returns how many files the template has. */
static size_t each_file(const char *template, const char *folder,
                        void (*action)(char *, const wg_template_file *, wg_error *), wg_error *error)
{
    size_t count = 0;
    for (const wg_template_file *file = wg_template_files; file->template; file++) {
        if (strcmp(file->template, template) != 0)
            continue;
        wg_buffer path = {0};
        wg_buffer_print(&path, "%s/%s", folder, file->name);
        if (path.failed)
            wg_fail_memory(error);
        if (error->status == WG_OK)
            action((char *)wg_buffer_text(&path), file, error);
        wg_buffer_free(&path);
        count++;
    }
    return count;
}

static bool is_indoors(const char *template)
{
    return strcmp(template, "cave") == 0 || strcmp(template, "rooms") == 0;
}

static int run(wg_arguments *arguments)
{
    const char *folder = arguments->operands[0];
    const char *template =
        wg_argument(arguments, &template_option) ? wg_argument(arguments, &template_option) : "demo";
    wg_error error = {0};
    if (folder[0] == '\0')
        wg_fail(&arguments->error, WG_INVALID, "DIR is empty");
    if (each_file(template, folder, check_absent, &error) == 0) {
        wg_buffer names = {0};
        list_templates(&names);
        wg_fail(&arguments->error, WG_INVALID, "no template is named \"%s\"; there are:%s", template,
                wg_buffer_text(&names));
        wg_buffer_free(&names);
    }
    if (arguments->error.status != WG_OK)
        return wg_exit_usage(arguments);
    each_file(template, folder, write_file, &error);
    if (error.status == WG_OK)
        printf("wrote %s/world.yaml; edit it, then try\n  worldgen map %s --center 0,0 --radius %d -o "
               "map.png\n  worldgen serve %s\n",
               folder, folder, is_indoors(template) ? 50 : 2000, folder);
    return wg_exit_with(arguments, &error);
}

const wg_command wg_init_command = {
    .name = "init",
    .summary = "Start a world from an example",
    .operands = "DIR",
    .least_operands = 1,
    .most_operands = 1,
    .options = {&template_option},
    .run = run,
    .more_help = more_help,
};
