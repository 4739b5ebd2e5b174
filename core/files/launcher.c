#include "core/files/launcher.h"

#include "core/content/fingerprint.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static const char *const RANK_NAMES[] = {
    "OMPI_COMM_WORLD_RANK", "PMI_RANK",       "PMI_ID",    "PALS_RANKID", "ALPS_APP_PE",
    "MV2_COMM_WORLD_RANK",  "FLUX_TASK_RANK", "PMIX_RANK", NULL};
static const char *const SIZE_NAMES[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE",
                                         "FLUX_JOB_SIZE", NULL};
static const char *const JOB_NAMES[] = {"PMIX_NAMESPACE", "PALS_APID", "ALPS_APP_ID", "FLUX_JOB_ID",
                                        NULL};

static bool has_part(const char *rank, const char *value) {
    for (const char *part = rank; *part; part += *part == '.') {
        size_t length = strcspn(part, ".");
        if (span_is((Span){part, length}, value)) {
            return true;
        }
        part += length;
    }
    return false;
}

static void add_rank(char rank[RANK_BYTES], const char *value) {
    size_t length = strlen(rank);
    if (value[0] && !value[strspn(value, "0123456789")] && !has_part(rank, value) &&
        length + strlen(value) + 2 <= RANK_BYTES) {
        memcpy(stpcpy(rank + length, length > 0 ? "." : ""), value, strlen(value) + 1);
    }
}

static uint64_t add_to_job(uint64_t job, const char *value) {
    return value[0] ? fingerprint_bytes(job, span_of(value)) : job;
}

static bool has_terminal(void) {
    int terminal = open("/dev/tty", O_RDONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (terminal >= 0) {
        close(terminal);
    }
    return terminal >= 0;
}

/* Slurm numbers its own steps, such as salloc's shell, from here on. Some versions print them as
 * negative numbers or words. */
static bool is_step_of_slurm(const char *step) {
    return step[strspn(step, "0123456789")] || strtoull(step, NULL, 10) >= 0xfffffff0;
}

/* The shell of `srun --pty` is its task 0. A later srun's tasks inherit the port, but have no
 * terminal. */
static bool is_pty_shell(ReadVariable *variable) {
    return variable("SLURM_PTY_PORT")[0] && strcmp(variable("SLURM_PROCID"), "0") == 0 &&
           (strcmp(variable("SLURM_STEP_NUM_TASKS"), "1") == 0 || has_terminal());
}

static bool is_slurm_shell(ReadVariable *variable) {
    return variable("SLURM_STEP_ID")[0] &&
           (is_step_of_slurm(variable("SLURM_STEP_ID")) || is_pty_shell(variable));
}

/* Slurm's MPI plugins give a rank to a shell too. An mpirun in that shell adds a local one. */
static bool is_rank_from_slurm(ReadVariable *variable) {
    return (starts_with(variable("PMIX_NAMESPACE"), "slurm.") || variable("PMI_JOBID")[0]) &&
           !variable("OMPI_COMM_WORLD_RANK")[0] && !variable("MPI_LOCALRANKID")[0];
}

Launch read_launch(ReadVariable *variable) {
    Launch launch = {0};
    for (const char *const *name = RANK_NAMES; *name; name++) {
        add_rank(launch.rank, variable(*name));
    }
    bool may_be_shell =
        !launch.rank[0] || (strcmp(launch.rank, "0") == 0 && is_rank_from_slurm(variable));
    if (may_be_shell && is_slurm_shell(variable)) {
        return (Launch){0};
    }
    /* A batch script has SLURM_PROCID too, but only srun's tasks have a step. Another launcher's
     * ranks inherit both from its daemons. */
    if (!launch.rank[0] && variable("SLURM_STEP_ID")[0]) {
        add_rank(launch.rank, variable("SLURM_PROCID"));
        launch.ranks = strtoull(variable("SLURM_STEP_NUM_TASKS"), NULL, 10);
        launch.job = add_to_job(add_to_job(0, variable("SLURM_JOB_ID")), variable("SLURM_STEP_ID"));
        launch.job = variable("SLURM_JOB_ID")[0] ? launch.job : 0;
    }
    for (const char *const *name = SIZE_NAMES; *name && launch.ranks == 0; name++) {
        launch.ranks = strtoull(variable(*name), NULL, 10);
    }
    for (const char *const *name = JOB_NAMES; *name; name++) {
        launch.job = add_to_job(launch.job, variable(*name));
    }
    return launch.rank[0] ? launch : (Launch){0};
}
