#include "base/interrupt.h"
#include "base/text.h"
#include "base/version.h"
#include "cli/commands.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static bool dispatch(Arena *arena, int count, char **words, Error *error)
{
    const bool asks_help =
        text_choice(words[0], (const char *[]){"help", "--help", "-h", NULL}) >= 0;
    if (asks_help && count == 1) {
        help_program(stdout);
        return true;
    }
    if (text_equal(words[0], "--version")) {
        puts("dsbench " DSBENCH_VERSION);
        return true;
    }
    const Command *const *named = commands;
    while (*named != NULL && !text_equal((*named)->name, words[asks_help])) {
        named++;
    }
    const Command *command = *named;
    if (command == NULL) {
        return FAIL(error, EXIT_BAD_INPUT, "'%s' is not a command; see 'dsbench --help'",
                    words[asks_help]);
    }
    Arguments arguments = {arena, .options = options};
    if (!arguments_parse(command->options, count, words, &arguments, error)) {
        return false;
    }
    if (asks_help || arguments_has(&arguments, OPTION_HELP)) {
        help_command(arena, stdout, command);
        return true;
    }
    if (*command->operands == '\0' && arguments.files.count > 0) {
        return FAIL(error, EXIT_BAD_INPUT, "unexpected '%s'; see 'dsbench %s --help'",
                    arguments.files.items[0], command->name);
    }
    return arguments_check_files(&arguments, error) && command->run(&arguments, error);
}

/* Otherwise the first file opened would become standard output. Writes still fail, as they should.
 */
static void occupy_closed_streams(void)
{
    int descriptor = 0;
    while ((descriptor = open("/dev/null", O_RDONLY)) >= 0 && descriptor <= STDERR_FILENO) {
    }
    close(descriptor);
}

static ssize_t write_noting_failure(void *cause, const char *bytes, size_t size)
{
    size_t done = 0;
    while (done < size) {
        const ssize_t step = write(STDOUT_FILENO, bytes + done, size - done);
        if (step < 0) {
            *(int *)cause = errno;
            break;
        }
        done += (size_t)step;
    }
    return (ssize_t)done;
}

/* stdio remembers that a write failed but not why, so standard output goes through a stream that
 * does. Returns where the errno value will be. */
static const int *watch_standard_output(void)
{
    static int cause; /* the stream is flushed once more after main returns */
    FILE *watched =
        fopencookie(&cause, "w", (cookie_io_functions_t){.write = write_noting_failure});
    if (watched == NULL) {
        abort();
    }
    setvbuf(watched, NULL, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, 0);
    stdout = watched;
    return &cause;
}

int main(int count, char **words)
{
    if (count < 2) {
        help_program(stderr);
        return EXIT_BAD_INPUT;
    }
    occupy_closed_streams();
    const int *write_failure = watch_standard_output();
    interrupt_install();
    Arena arena = {0};
    Error error = {0};
    ExitStatus status = dispatch(&arena, count - 1, words + 1, &error) ? EXIT_DONE : error.status;
    fflush(stdout);
    if (status != EXIT_DONE) {
        note("%s", interrupt_pending() ? "interrupted" : error.message);
    }
    if (*write_failure != 0) {
        /* A reader that has seen enough, as head does, needs no message. */
        if (*write_failure != EPIPE) {
            note("cannot write to standard output: %s", strerror(*write_failure));
        }
        status = EXIT_UNUSABLE;
    }
    arena_free(&arena);
    interrupt_finish();
    return (int)status;
}
