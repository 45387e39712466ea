// expect: attempting double-free
#include "harness.h"

struct track { char *name, *label; };

static void track_free(struct track *track)
{
    free(track->name);
    free(track->label);
    free(track);
}

#include "half.c"

static void ordinary(void)
{
    assert(strcmp(track_clone(&(struct track){"a", "b"})->label, "b") == 0);
}

static void trigger(void)
{
    struct track *src = NEW(struct track, strdup("a"), strdup("b"));
    fail_allocation(2);
    assert(track_clone(src) == NULL);
    track_free(src);
}
