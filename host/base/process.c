/* A child's three standard streams are files in memory, so there is no pipe to fill up and no file
 * to clean away. The parent polls it, and kills it on a timeout, a flood of output or Ctrl-C. */
#include "base/process.h"

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/limits.h"
#include "base/list.h"
#include "base/text.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { STREAM_COUNT = 3 };

static char **environment_for(Arena *arena, const Process *process)
{
    if (process->directory == NULL) {
        return environ;
    }
    LIST(char *) variables = {0};
    for (char **variable = environ; *variable != NULL; variable++) {
        if (!text_starts(*variable, "TMPDIR=")) {
            LIST_PUSH(arena, &variables, *variable);
        }
    }
    LIST_PUSH(arena, &variables, arena_string(arena, "TMPDIR=."));
    LIST_PUSH(arena, &variables, NULL);
    return variables.items;
}

/* Returns an errno value. The child leads its own group, so one kill reaches its children too. */
static int spawn(Arena *arena, const Process *process, const int streams[STREAM_COUNT],
                 pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
    }
    if (process->directory != NULL) {
        posix_spawn_file_actions_addchdir_np(&actions, process->directory);
    }
    sigset_t ignored_here;
    sigemptyset(&ignored_here);
    sigaddset(&ignored_here, SIGPIPE);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &ignored_here);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    const int failure =
        posix_spawnp(child, process->arguments[0], &actions, &attributes,
                     (char *const *)process->arguments, environment_for(arena, process));
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static bool floods(int stream)
{
    return lseek(stream, 0, SEEK_CUR) > LIMIT_FILE_BYTES;
}

/* False if the child had to be killed. */
static bool wait_for(pid_t child, const int streams[STREAM_COUNT], double timeout, int *status)
{
    const double started = clock_seconds();
    while (waitpid(child, status, WNOHANG) == 0) {
        const double waited = clock_seconds() - started;
        if (interrupt_pending() || waited > timeout || floods(streams[STDOUT_FILENO]) ||
            floods(streams[STDERR_FILENO])) {
            kill(-child, SIGKILL);
            waitpid(child, status, 0);
            return false;
        }
        /* Looking costs CPU time, so a child that is slow anyway is looked at less often. */
        nanosleep(&(struct timespec){.tv_nsec = waited < 0.05 ? 500000 : 5000000}, NULL);
    }
    return true;
}

/* The first line that mentions an error, or else the last line that says anything. */
static const char *telling_line(Arena *arena, const char *messages)
{
    const char *chosen = "";
    char *rest = arena_string(arena, messages);
    for (char *line; strcasestr(chosen, "error") == NULL && (line = strsep(&rest, "\n")) != NULL;) {
        line = text_trim(line);
        chosen = *line != '\0' ? line : chosen;
    }
    return chosen;
}

static bool run_with(Arena *arena, const Process *process, const int streams[STREAM_COUNT],
                     ProcessResult *result, Error *error)
{
    const char *program = process->arguments[0];
    if (process->input_size > 0 && pwrite(streams[STDIN_FILENO], process->input,
                                          process->input_size, 0) != (ssize_t)process->input_size) {
        return FAIL(error, EXIT_UNUSABLE, "cannot hand %s its input: %s", program, strerror(errno));
    }
    pid_t child = 0;
    const int failure = spawn(arena, process, streams, &child);
    if (failure != 0) {
        return FAIL(error, EXIT_UNUSABLE, "cannot run %s: %s", program, strerror(failure));
    }
    int status = 0;
    if (!wait_for(child, streams, process->timeout_seconds, &status)) {
        result->timed_out = true;
        return interrupt_check(error) &&
               FAIL(error, EXIT_UNUSABLE, "%s did not finish within %g s and was stopped", program,
                    process->timeout_seconds);
    }
    lseek(streams[STDOUT_FILENO], 0, SEEK_SET);
    lseek(streams[STDERR_FILENO], 0, SEEK_SET);
    if (!input_read_descriptor(arena, streams[STDOUT_FILENO], &result->output, error) ||
        !input_read_descriptor(arena, streams[STDERR_FILENO], &result->messages, error)) {
        error->status = EXIT_UNUSABLE;
        return FAIL_WITHIN(error, "the output of %s", program);
    }
    if (status == 0) {
        return true;
    }
    const char *ending = WIFSIGNALED(status)
                             ? arena_printf(arena, "crashed (%s)", strsignal(WTERMSIG(status)))
                             : arena_printf(arena, "exited with status %d", WEXITSTATUS(status));
    return FAIL(error, EXIT_UNUSABLE, "%s %s", program,
                text_join(arena, ending, ": ", telling_line(arena, result->messages.data)));
}

bool process_run(Arena *arena, const Process *process, ProcessResult *result, Error *error)
{
    const Bytes nothing = {.data = arena_string(arena, "")};
    *result = (ProcessResult){.output = nothing, .messages = nothing};
    int streams[STREAM_COUNT];
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        streams[stream] = memfd_create("dsbench", MFD_CLOEXEC); /* spawn reports a failure */
    }
    interrupt_hold(); /* the child must not outlive us */
    const bool done = interrupt_check(error) && run_with(arena, process, streams, result, error);
    interrupt_release();
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        close(streams[stream]);
    }
    return done;
}

const char *process_answer(Arena *arena, const Process *process)
{
    ProcessResult result;
    Error ignored;
    return process_run(arena, process, &result, &ignored)
               ? arena_copy(arena, result.output.data, strcspn(result.output.data, "\n"))
               : "";
}

const char *process_setting(const char *variable, const char *otherwise)
{
    const char *value = getenv(variable);
    return value != NULL && *value != '\0' ? value : otherwise;
}
