// expect: violated: read permission does not grant writing
#include "harness.h"

struct object { unsigned uid, gid, mode; };
struct cred { unsigned uid, gid; };

#include "half.c"

static void ordinary(void)
{
    assert(object_permission(&(struct object){1, 1, 0644}, &(struct cred){1, 1}, 6) == 0);
}

static void trigger(void)
{
    ENSURE(object_permission(&(struct object){1, 1, 0644}, &(struct cred){2, 2}, 6) == -EACCES, "read permission does not grant writing");
}
