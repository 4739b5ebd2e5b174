/* A command and its options. One table gives the parser, the help and the shell's completion. */
#ifndef OPSCOPE_MINER_CLI_COMMAND_H
#define OPSCOPE_MINER_CLI_COMMAND_H

#include <stdbool.h>
#include <stddef.h>

/* One without a name is a heading in the help. One without help ends a table. */
typedef struct {
    const char *name;  /* without its dashes */
    int code;          /* what next_option returns for it; a letter is its short form too */
    const char *value; /* what the help calls its value; NULL where it takes none */
    const char *help;
    const char *const *choices; /* its only values, and then NULL; or NULL */
} Option;

enum { FIRST_LONG_CODE = 0x100 };

typedef struct {
    const char *name;      /* after "opscope " */
    const char *summary;   /* for the list of commands */
    const char *usages[4]; /* what may follow its name */
    const char *about;
    const Option *options;
    const struct CommandList *subcommands; /* or NULL */
    const char *ending;
    bool runs_program; /* so its options end at the first operand */
    int (*main)(int argc, char **argv);
} Command;

typedef struct CommandList {
    const Command *const *items;
    size_t count;
} CommandList;

#endif
