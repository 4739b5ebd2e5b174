#include "miner/cli/completion.h"

#include "miner/cli/help.h"

#include <stdio.h>

/* Where it offers nothing, bash offers files. bash makes the = of --format=json a word. */
static const char COMPLETER[] =
    "_opscope_complete() {\n"
    "    local command=${1##*/} word=$2 at=1 option= options= runs_program=\n"
    "    local -A values=()\n"
    "    if ((COMP_CWORD > 1)) && declare -F \"_$command-${COMP_WORDS[1]}\" >/dev/null; then\n"
    "        command+=-${COMP_WORDS[at++]}\n"
    "    fi\n"
    "    \"_$command\"\n"
    "    COMPREPLY=()\n"
    "    for (( ; at < COMP_CWORD; at++)); do\n"
    "        if [[ $option ]]; then\n"
    "            [[ ${COMP_WORDS[at]} == = ]] || option=\n"
    "        elif [[ ${COMP_WORDS[at]} == -- ]]; then\n"
    "            return\n"
    "        elif [[ ${COMP_WORDS[at]} == -?* ]]; then\n"
    "            option=${values[${COMP_WORDS[at]}]+${COMP_WORDS[at]}}\n"
    "        elif [[ $runs_program ]]; then\n"
    "            return\n"
    "        fi\n"
    "    done\n"
    "    if [[ $option ]]; then\n"
    "        mapfile -t COMPREPLY < <(compgen -W \"${values[$option]}\" -- \"${word#=}\")\n"
    "    elif [[ $word == -* ]]; then\n"
    "        mapfile -t COMPREPLY < <(compgen -W \"$options\" -- \"$word\")\n"
    "    elif [[ $command == opscope ]] && ((at == 1)) && [[ $word != */* ]]; then\n"
    "        mapfile -t COMPREPLY < <(compgen -W \"$_opscope_commands\" -- \"$word\")\n"
    "        ((${#COMPREPLY[@]})) || mapfile -t COMPREPLY < <(compgen -c -- \"$word\")\n"
    "    elif [[ $runs_program && $word != */* ]]; then\n"
    "        mapfile -t COMPREPLY < <(compgen -c -- \"$word\")\n"
    "    fi\n"
    "}\n";

static void print_option(const Option *option) {
    printf("    options+=' --%s'\n", option->name);
    if (!option->value) {
        return;
    }
    printf("    values[--%s]='", option->name);
    for (size_t i = 0; option->choices && option->choices[i]; i++) {
        printf("%s%s", i ? " " : "", option->choices[i]);
    }
    printf("'\n");
    if (option->code < FIRST_LONG_CODE) {
        printf("    values[-%c]=${values[--%s]}\n", option->code, option->name);
    }
}

static void print_options(const Option *option) {
    for (; option->help; option++) {
        if (option->name) {
            print_option(option);
        }
    }
}

/* A function that fills in the completer's variables. */
static void print_command(const char *prefix, const Command *command) {
    printf("_%s%s() {\n    runs_program=%s\n", prefix, command->name,
           command->runs_program ? "yes" : "");
    print_options(command->options);
    print_options(COMMON_OPTIONS);
    printf("}\ncomplete -o default -F _opscope_complete %s%s\n", prefix, command->name);
}

void print_completion(const Command *top) {
    printf("%s_opscope_commands=\n", COMPLETER);
    print_command("", top);
    for (size_t i = 0; i < top->subcommands->count; i++) {
        printf("_opscope_commands+=' %s'\n", top->subcommands->items[i]->name);
        print_command("opscope-", top->subcommands->items[i]);
    }
}
