#include "scan/inputs/workers.h"

#include "base/list.h"

#include <malloc.h>
#include <pthread.h>
#include <sched.h>

/* Each worker holds a batch's disassembly, so this bounds the memory on a large machine. */
enum { MOST_WORKERS = 16, KEPT_BYTES = 32 << 20 };

typedef struct {
    Workers *workers;
    size_t count;
    WorkStep *step;
    void *context;
    atomic_size_t next;
    atomic_bool failed;
    Error error; /* of its first step that failed */
} WorkLoop;

void workers_start(Workers *workers)
{
    /* Each step frees what the next one asks for. Giving it back to the system in between costs a
     * page fault for every 4 KB. */
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES / 2);
    cpu_set_t allowed;
    const int cores =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : MOST_WORKERS;
    atomic_init(&workers->idle, MIN(cores, MOST_WORKERS) - 1);
    atomic_init(&workers->failed, false);
}

static bool take_core(Workers *workers)
{
    int idle = atomic_load(&workers->idle);
    return idle > 0 && atomic_compare_exchange_strong(&workers->idle, &idle, idle - 1);
}

static void *help(void *context);

/* Before each step, a thread with no helper yet calls one in if a core is idle. Its own core is
 * idle from its last step on, though it still waits for that helper. */
static void work(WorkLoop *loop)
{
    Workers *workers = loop->workers;
    pthread_t helper;
    bool has_helper = false;
    for (size_t index; !workers->failed && (index = loop->next++) < loop->count;) {
        if (!has_helper && loop->next < loop->count && take_core(workers)) {
            has_helper = pthread_create(&helper, NULL, help, loop) == 0;
        }
        Error error;
        if (!loop->step(loop->context, index, &error) && !atomic_exchange(&loop->failed, true)) {
            loop->error = error;
            workers->failed = true;
        }
    }
    workers->idle++;
    if (has_helper) {
        pthread_join(helper, NULL);
    }
}

static void *help(void *context)
{
    work(context);
    return NULL;
}

bool workers_run(Workers *workers, size_t count, WorkStep *step, void *context, Error *error)
{
    WorkLoop loop = {.workers = workers, .count = count, .step = step, .context = context};
    work(&loop);
    workers->idle--;
    if (loop.failed) {
        *error = loop.error;
    }
    return !loop.failed;
}
