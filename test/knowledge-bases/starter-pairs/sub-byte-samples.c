// expect: runtime error: division by zero
#include "harness.h"

struct audio { uint32_t frame_size, frames; };

#include "half.c"

static void ordinary(void)
{
    struct audio audio;
    assert(audio_read_format(&audio, BYTES(0, 2, 0, 16, 0, 0, 0, 40)) == 0 && audio.frames == 10);
}

static void trigger(void)
{
    assert(audio_read_format(&(struct audio){0}, BYTES(0, 2, 0, 4, 0, 0, 0, 40)) == -EINVAL);
}
