#include "cli/method.h"

#include <time.h>
#include <unistd.h>

bool method_read_options(const Arguments *arguments, Method *method, Error *error)
{
    method->seed = (uint32_t)time(NULL) ^ (uint32_t)getpid() << 16;
    method->budget_seconds = DEFAULT_BUDGET_SECONDS;
    return arguments_number(arguments, OPTION_SEED, &method->seed, error) &&
           arguments_real(arguments, OPTION_BUDGET, &method->budget_seconds, error);
}
