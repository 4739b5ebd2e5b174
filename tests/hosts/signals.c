// Prints its pid, and then the number of each signal as it arrives. It ends at SIGRTMAX, which the
// kernel delivers after all others. Its arguments are steps to take first.

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void take_step(const char *step) {
    char line[80];
    if (strcmp(step, "own_group") == 0)
        setpgid(0, 0);
    if (strcmp(step, "tell_parent") == 0)
        kill(getppid(), SIGUSR1);
    if (strcmp(step, "tell_group") == 0)
        kill(0, SIGUSR1);
    if (strcmp(step, "other_user") == 0 && geteuid() == 0 && setuid(65534) != 0)
        abort();
    if (strcmp(step, "read") == 0 && fgets(line, sizeof line, stdin))
        printf("read %s", line);
}

int main(int argc, char **argv) {
    sigset_t all;
    sigfillset(&all);
    sigdelset(&all, SIGTSTP);
    sigdelset(&all, SIGTTIN);
    sigprocmask(SIG_SETMASK, &all, NULL);
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (int i = 1; i < argc; i++)
        take_step(argv[i]);
    printf("%d\n", (int)getpid());
    for (int number; (number = sigwaitinfo(&all, NULL)) != SIGRTMAX;) {
        if (number > 0)
            printf("%d\n", number);
    }
    return 0;
}
