/* cmocka, and an arena for each test in its state. */
#ifndef DSBENCH_TESTS_SUPPORT_H
#define DSBENCH_TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/arena.h"

int open_arena(void **state);
int close_arena(void **state);

#define TEST(function) cmocka_unit_test_setup_teardown(function, open_arena, close_arena)

void assert_contains(const char *text, const char *part);

#endif
