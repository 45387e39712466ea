// expect: heap-buffer-overflow.*WRITE
#include "harness.h"

struct mixer { int32_t *gain; int channels; bool dirty; };

#include "half.c"

static void ordinary(void)
{
    struct mixer mix = {calloc(4, 4), 4};
    assert(mixer_set_gain(&mix, BYTES(3, 0, 9)) == 0 && mix.gain[3] == 9);
}

static void trigger(void)
{
    struct mixer mix = {calloc(4, 4), 4};
    assert(mixer_set_gain(&mix, BYTES(0xff, 0, 9)) == -ERANGE);
}
