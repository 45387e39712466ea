// expect: runtime error: member access within null pointer
#include "harness.h"

enum { MSG_OPEN, MSG_DATA };
struct stream { uint64_t received; };
struct conn { struct stream *stream; };

#include "half.c"

static void ordinary(void)
{
    struct conn conn = {0};
    assert(conn_dispatch(&conn, MSG_OPEN, 0) == 0 && conn_dispatch(&conn, MSG_DATA, 5) == 0 && conn.stream->received == 5);
}

static void trigger(void)
{
    assert(conn_dispatch(&(struct conn){0}, MSG_DATA, 5) == -EPROTO);
}
