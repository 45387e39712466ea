// expect: stack-buffer-overflow.*WRITE
#include "harness.h"

struct station { char ssid[33]; };

#include "half.c"

static void ordinary(void)
{
    assert(beacon_matches(&(struct station){"ap"}, BYTES(1, 0, 0, 2, 'a', 'p')) == 1);
}

static void trigger(void)
{
    uint8_t frame[42] = {0, 40};
    assert(beacon_matches(&(struct station){"ap"}, frame, sizeof frame) == -EINVAL);
}
