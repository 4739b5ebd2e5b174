#include "miner/drivers/driver.h"

#include "miner/base/output_file.h"
#include "miner/cli/options.h"
#include "miner/document/renderers.h"
#include "miner/files/destination.h"
#include "miner/files/load.h"
#include "miner/findings/derive.h"
#include "miner/report/outline.h"
#include "miner/run/launch.h"
#include "miner/trial/paired_run.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { EXIT_RESULTS_DIFFER = 1 };

DriverArguments driver_arguments(int argc, char **argv, size_t most_operands, const char *usage,
                                 const char *about) {
    static const Option options[] = {
        {"workload", FIRST_LONG_CODE,
         .help = "only run the workload, and print a checksum of its results"},
        {0}};
    Command command = {.usages = {usage},
                       .about = about,
                       .options = options,
                       .ending =
                           "Exit status: 0; 1 if the results under the shim differ from a "
                           "plain run's; 2 for bad usage or a trace that cannot be recorded."};
    DriverArguments arguments = {0};
    while (next_option(argc, argv, &command) != -1) {
        arguments.workload_only = true;
    }
    arguments.operands = argv + optind;
    arguments.count = (size_t)(argc - optind);
    if (arguments.count > most_operands) {
        usage_error("\"%s\" is one argument too many", arguments.operands[most_operands]);
    }
    return arguments;
}

int driver_print_checksum(uint64_t checksum) {
    return printf("%016" PRIx64 "\n", checksum) > 0 && fflush(stdout) == 0 ? 0 : EXIT_TROUBLE;
}

/* Notes the file that an earlier trace is in, and refuses any other. */
static bool check_destination(const char *path, ino_t *earlier, Error *error) {
    struct stat status;
    if (!path[0] || strcmp(path, "-") == 0) {
        return fail(error, "the trace needs a file name");
    }
    if (stat(path, &status) != 0 || (S_ISREG(status.st_mode) && status.st_size == 0)) {
        return true;
    }
    *earlier = status.st_ino;
    return content_of(path) == CONTENT_TRACE ||
           fail(error, "%s: exists and is not a trace; name another file", path);
}

static bool check_recorded(const char *path, ino_t earlier, Error *error) {
    struct stat status;
    return (stat(path, &status) == 0 && status.st_size > 0 && status.st_ino != earlier) ||
           fail(error, "%s: the shim could not record into this file", path);
}

static bool print_report(const Recording *recording, Error *error) {
    Mining mining = {.options = DEFAULT_MINING_OPTIONS};
    mining.options.find_motifs = true;
    bool loaded = load_input(recording->trace, &mining, error);
    if (loaded && mining.gaps.count > 0) {
        loaded = fail(error, "%s", mining.gaps.items[0]);
    }
    if (loaded) {
        mining_finish(&mining);
        Findings findings;
        findings_derive(&mining, &findings);
        Document document = {0};
        prose_add(document_sentence(&document), STYLE_PLAIN,
                  "Results under the shim are bit-identical to a plain run's.");
        add_preamble(&document, &findings);
        for (size_t i = 0; i < recording->topic_count; i++) {
            add_topic(&document, &findings, &(ReportOptions){.topic = recording->topics[i]});
        }
        write_as_text(&document, wants_colour(stdout), stdout);
        findings_free(&findings);
    }
    mining_free(&mining);
    return loaded && output_file_flush(&(OutputFile){.stream = stdout}, error);
}

int driver_record(const DriverArguments *arguments, const Recording *recording) {
    char self[PATH_MAX];
    char *command[MOST_DRIVER_OPERANDS + 4] = {self, (char[]){"--workload"}, (char[]){"--"}};
    memcpy(command + 3, arguments->operands, arguments->count * sizeof *command);
    PairedRun run = {
        .command = command, .trace = recording->trace, .sketch_all = recording->sketch_all};
    Error error;
    ino_t earlier = 0;
    bool ran = check_destination(recording->trace, &earlier, &error) &&
               find_own_file(self, &error) && run_plain_and_recorded(&run, &error);
    if (ran && strcmp(run.plain.text, run.recorded.text) != 0) {
        print_message("results under the shim differ from a plain run's: checksum %s, not %s",
                      run.recorded.text, run.plain.text);
        return EXIT_RESULTS_DIFFER;
    }
    if (ran && check_recorded(recording->trace, earlier, &error) &&
        print_report(recording, &error)) {
        return EXIT_SUCCESS;
    }
    print_error(&error);
    return EXIT_TROUBLE;
}
