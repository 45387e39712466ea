// expect: violated: no privileged group remains
#include "harness.h"

struct account { uid_t uid; gid_t gid; };

/* Simulated credentials: the real ones of the test process stay as they are. */
static struct { uid_t uid; gid_t gid, extra_group; } process;
#define geteuid() process.uid
#define setgroups(count, list) (process.uid ? -1 : (process.extra_group = *(list), 0))
#define setgid(id) (process.uid ? -1 : (process.gid = (id), 0))
#define setuid(id) (process.uid ? -1 : (process.uid = (id), 0))

#include "half.c"

static void ordinary(void)
{
    assert(worker_become(&(struct account){33, 33}) == 0 && process.uid == 33);
}

static void trigger(void)
{
    memset(&process, 0, sizeof process);
    assert(worker_become(&(struct account){33, 33}) == 0);
    ENSURE(process.extra_group != 0, "no privileged group remains");
}
