#include "proto/base/help.h"

#include <ctype.h>
#include <string.h>

void wg_print_overview(FILE *to, const wg_program *program)
{
    fprintf(to, "%s\n\nusage: %s COMMAND [OPTIONS]\n\n", program->summary, program->name);
    for (const wg_command *const *command = program->commands; *command; command++)
        fprintf(to, "  %-9s %s\n", (*command)->name, (*command)->summary);
    fprintf(to,
            "\n`%s COMMAND --help` tells more. Exit status: 0 done, 1 failed, 2 wrong usage.\n"
            "`%s --completion SHELL` prints the completion script for bash, zsh or fish.\n",
            program->name, program->name);
}

static void write_synopsis(wg_buffer *out, const char *program, const wg_command *command)
{
    wg_buffer_print(out, "%s %s%s%s", program, command->name, command->operands[0] ? " " : "",
                    command->operands);
    for (const wg_option *const *option = command->options; *option; option++)
        if ((*option)->required)
            wg_buffer_print(out, " %s %s", (*option)->name, (*option)->value);
    wg_buffer_print(out, "%s\n", command->options[0] ? " [OPTIONS]" : "");
}

void wg_print_usage(FILE *to, const char *program, const wg_command *command)
{
    wg_buffer synopsis = {0};
    write_synopsis(&synopsis, program, command);
    fprintf(to, "usage: %s", wg_buffer_text(&synopsis));
    wg_buffer_free(&synopsis);
}

void wg_print_help(FILE *to, const char *program, const wg_command *command)
{
    fprintf(to, "%s\n\n", command->summary);
    wg_print_usage(to, program, command);
    fputs(command->options[0] ? "\n" : "", to);
    for (const wg_option *const *option = command->options; *option; option++) {
        int width = fprintf(to, "  %s %s", (*option)->name, (*option)->value ? (*option)->value : "");
        fprintf(to, "%*s%s\n", width < 24 ? 25 - width : 1, "", (*option)->help);
    }
    wg_buffer more = {0};
    if (command->more_help)
        command->more_help(&more);
    fputs(wg_buffer_text(&more), to);
    wg_buffer_free(&more);
}

/* Text that roff must neither obey nor beautify: what a reader copies has to work in a shell. */
static void put_roff(FILE *to, const char *before, const char *text, const char *after)
{
    static const char *const escapes[] = {
        ['\\'] = "\\e", ['-'] = "\\-", ['\''] = "\\(aq", ['`'] = "\\(ga", ['"'] = "\\(dq"};
    fputs(before, to);
    for (const char *c = text; *c; c++) {
        size_t code = (unsigned char)*c;
        if (*c == '.' && (c == text || c[-1] == '\n'))
            fputs("\\&", to);
        if (code < WG_COUNT(escapes) && escapes[code])
            fputs(escapes[code], to);
        else
            fputc(*c, to);
    }
    fputs(after, to);
}

static void put_man_command(FILE *to, const char *program, const wg_command *command)
{
    wg_buffer text = {0};
    write_synopsis(&text, program, command);
    put_roff(to, ".SS ", wg_buffer_text(&text), "");
    put_roff(to, "", command->summary, ".\n");
    for (const wg_option *const *option = command->options; *option; option++) {
        put_roff(to, ".TP\n\\fB", (*option)->name, "\\fR");
        if ((*option)->alias)
            put_roff(to, ", \\fB", (*option)->alias, "\\fR");
        if ((*option)->value)
            put_roff(to, " \\fI", (*option)->value, "\\fR");
        put_roff(to, "\n", (*option)->help, "\n");
    }
    wg_buffer_clear(&text);
    if (command->more_help) {
        command->more_help(&text);
        const char *more = wg_buffer_text(&text);
        put_roff(to, ".PP\n.nf\n", more + strspn(more, "\n"), ".fi\n");
    }
    wg_buffer_free(&text);
}

void wg_print_man_page(FILE *to, const wg_program *program)
{
    fputs(".TH ", to);
    for (const char *c = program->name; *c; c++)
        fputc(toupper((unsigned char)*c), to);
    fputs(" 1 \"\" \"worldgen " WG_VERSION "\"\n", to);
    put_roff(to, ".SH NAME\n", program->name, " \\- ");
    put_roff(to, "", program->summary, "\n");
    put_roff(to, ".SH SYNOPSIS\n\\fB", program->name, "\\fR \\fICOMMAND\\fR [\\fIOPTIONS\\fR]\n");
    fputs(".SH OPTIONS\n"
          ".TP\n\\fB\\-\\-help\\fR\nlist the commands; after a command, its options\n"
          ".TP\n\\fB\\-\\-version\\fR\nprint the version\n"
          ".TP\n\\fB\\-\\-man\\fR\nprint this page, in roff\n"
          ".TP\n\\fB\\-\\-completion\\fR \\fISHELL\\fR\nprint the completion script for bash, zsh or fish\n"
          ".SH COMMANDS\nResults go to stdout, and logs and progress to stderr.\n",
          to);
    for (const wg_command *const *command = program->commands; *command; command++)
        put_man_command(to, program->name, *command);
    fputs(".SH EXIT STATUS\n0 done, 1 failed, 2 wrong usage.\n"
          ".SH SEE ALSO\nThe manual, which starts at \\fIshare/doc/worldgen/README.md\\fR under the prefix "
          "of the "
          "installation.\n",
          to);
}
