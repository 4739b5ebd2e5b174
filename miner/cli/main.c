/* Built once for each program, with COMMAND set to its Command. */
#include "miner/cli/commands.h"

int main(int argc, char **argv) {
    return COMMAND.main(argc, argv);
}
