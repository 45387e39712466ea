// expect: violated: the section lies inside the image
#include "harness.h"

struct view { const uint8_t *data; size_t len; };

#include "half.c"

static void ordinary(void)
{
    struct view view;
    assert(section_view(BYTES(0, 0, 0, 8, 0, 0, 0, 1, 7), &view) == 0 && view.data[0] == 7);
}

static void trigger(void)
{
    struct view view = {0};
    section_view(BYTES(0, 0, 0, 8, 0xff, 0xff, 0xff, 0xf9, 7), &view);
    ENSURE(view.len <= 1, "the section lies inside the image");
}
