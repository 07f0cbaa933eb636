#include "proto/base/completion.h"

#include <string.h>

/* By what the help calls an operand or a value. */
static bool is_path(const char *name)
{
    return name &&
           (strstr(name, "FILE") || strstr(name, "DIR") || strstr(name, "WORLD") || strstr(name, "MESH"));
}

/* For the inside of single quotes. Each of `special` also gets a backslash. */
static void put_quoted(FILE *to, const char *text, const char *special)
{
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", to);
        else
            fprintf(to, "%s%c", strchr(special, *text) ? "\\" : "", *text);
    }
}

static void put_bash_case(FILE *to, const wg_command *command)
{
    fprintf(to, "    %s)\n      words='--help", command->name);
    for (const wg_option *const *option = command->options; *option; option++)
        fprintf(to, " %s", (*option)->name);
    fprintf(to, "'\n      expected=%s\n      case $previous in\n",
            is_path(command->operands) ? "operand" : "none");
    for (const wg_option *const *option = command->options; *option; option++)
        if ((*option)->value)
            fprintf(to, "      %s%s%s) expected=%s ;;\n", (*option)->name, (*option)->alias ? " | " : "",
                    (*option)->alias ? (*option)->alias : "", is_path((*option)->value) ? "path" : "value");
    fputs("      esac\n      break\n      ;;\n", to);
}

static void put_bash(FILE *to, const wg_program *program)
{
    fprintf(to, "_%s() {\n  local words='--help --version", program->name);
    for (const wg_command *const *command = program->commands; *command; command++)
        fprintf(to, " %s", (*command)->name);
    fputs("'\n"
          "  local current=$2 previous=$3 expected=command word\n"
          "  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "  for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
          "    case $word in\n",
          to);
    for (const wg_command *const *command = program->commands; *command; command++)
        put_bash_case(to, *command);
    fprintf(to,
            "    esac\n"
            "  done\n"
            "  if [[ $expected == path || ($expected == operand && $current != -*) ]]; then\n"
            "    compopt -o filenames 2>/dev/null\n"
            "    mapfile -t COMPREPLY < <(compgen -f -- \"$current\")\n"
            "  elif [[ $expected != value ]]; then\n"
            "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
            "  fi\n"
            "}\n"
            "complete -F _%s %s\n",
            program->name, program->name);
}

static void put_zsh_case(FILE *to, const wg_command *command)
{
    fprintf(to, "%s)\n  _arguments '--help[list the options]'", command->name);
    for (const wg_option *const *option = command->options; *option; option++) {
        const char *value = (*option)->value;
        bool joins = value && (*option)->name[1] == '-';
        fprintf(to, " \\\n    '%s%s%s[", (*option)->repeatable ? "*" : "", (*option)->name, joins ? "=" : "");
        put_quoted(to, (*option)->help, "[]\\");
        fputs(value ? "]:" : "]", to);
        put_quoted(to, value ? value : "", ":");
        fputs(!value ? "'" : is_path(value) ? ":_files'" : ": '", to);
    }
    if (command->most_operands > 0)
        fprintf(to, " \\\n    '*:%s:%s'", command->operands, is_path(command->operands) ? "_files" : " ");
    fputs("\n  ;;\n", to);
}

static void put_zsh(FILE *to, const wg_program *program)
{
    fprintf(to, "#compdef %s\nlocal -a subcommands=(\n", program->name);
    for (const wg_command *const *command = program->commands; *command; command++) {
        fprintf(to, "  '%s:", (*command)->name);
        put_quoted(to, (*command)->summary, "");
        fputs("'\n", to);
    }
    fputs(")\nif ((CURRENT == 2)); then\n  _describe command subcommands\n  return\nfi\n"
          "shift words\n((CURRENT--))\ncase $words[1] in\n",
          to);
    for (const wg_command *const *command = program->commands; *command; command++)
        put_zsh_case(to, *command);
    fputs("esac\n", to);
}

static void put_fish_command(FILE *to, const char *program, const wg_command *command)
{
    fprintf(to, "complete -c %s -n __fish_use_subcommand -a %s -d '", program, command->name);
    put_quoted(to, command->summary, "\\");
    fputs("'\n", to);
    char start[256];
    snprintf(start, sizeof start, "complete -c %s -n '__fish_seen_subcommand_from %s'", program,
             command->name);
    if (is_path(command->operands))
        fprintf(to, "%s -F\n", start);
    for (const wg_option *const *option = command->options; *option; option++) {
        const char *name = (*option)->name;
        const char *value = !(*option)->value ? "" : is_path((*option)->value) ? " -r -F" : " -x";
        fprintf(to, "%s -%c %s%s -d '", start, name[1] == '-' ? 'l' : 's', name + strspn(name, "-"), value);
        put_quoted(to, (*option)->help, "\\");
        fputs("'\n", to);
    }
}

static void put_fish(FILE *to, const wg_program *program)
{
    fprintf(to, "complete -c %s -f\ncomplete -c %s -l help\n", program->name, program->name);
    for (const wg_command *const *command = program->commands; *command; command++)
        put_fish_command(to, program->name, *command);
}

bool wg_print_completion(FILE *to, const wg_program *program, const char *shell)
{
    static const struct {
        const char *name;
        void (*put)(FILE *, const wg_program *);
    } shells[] = {{"bash", put_bash}, {"zsh", put_zsh}, {"fish", put_fish}};
    for (size_t i = 0; i < WG_COUNT(shells); i++) {
        if (strcmp(shell, shells[i].name) == 0) {
            shells[i].put(to, program);
            return true;
        }
    }
    return false;
}
