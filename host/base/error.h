/* Errors as values that travel up to main, and messages for standard error. */
#ifndef DSBENCH_BASE_ERROR_H
#define DSBENCH_BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* The values are the program's exit statuses. */
typedef enum { EXIT_DONE, EXIT_FINDING, EXIT_BAD_INPUT, EXIT_UNUSABLE } ExitStatus;

typedef struct {
    ExitStatus status;
    char message[2048];
} Error;

PRINTF_LIKE(3) void error_set(Error *error, ExitStatus status, const char *format, ...);

/* Puts "context: " in front of the message that is already there. */
PRINTF_LIKE(2) void error_prefix(Error *error, const char *format, ...);

/* The same as expressions that are false, for `return FAIL(...)`. */
#define FAIL(error, status, ...) (error_set(error, status, __VA_ARGS__), false)
#define FAIL_WITHIN(error, ...) (error_prefix(error, __VA_ARGS__), false)

/* Turns newlines and other control characters into spaces, in place. */
void blank_controls(char *text);

/* One line on standard error. Control characters from users' text never reach the terminal. */
PRINTF_LIKE(1) void note(const char *format, ...);

#endif
