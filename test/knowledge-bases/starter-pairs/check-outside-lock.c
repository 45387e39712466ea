// expect: heap-buffer-overflow.*WRITE
#include "harness.h"

struct watchers { struct mutex lock; int *fds; size_t count, cap; };
static struct watchers shared;

static void take_last_slot(void)
{
    if (shared.count < shared.cap)
        shared.fds[shared.count++] = 9;
}

#include "half.c"

static void ordinary(void)
{
    shared = (struct watchers){.fds = calloc(2, sizeof(int)), .cap = 2};
    assert(watcher_add(&shared, 3) == 0 && shared.fds[0] == 3);
}

static void trigger(void)
{
    shared.lock.before_lock = take_last_slot;
    assert(watcher_add(&shared, 4) == -ENOSPC);
}
