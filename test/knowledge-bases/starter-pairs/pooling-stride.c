// expect: runtime error: division by zero
#include "harness.h"

struct pool_params { int window[2], stride[2]; };

#include "half.c"

static void ordinary(void)
{
    int out[2];
    assert(pool_output_shape(&(struct pool_params){{2, 2}, {2, 2}}, (int[]){8, 8}, out) == 0 && out[1] == 4);
}

static void trigger(void)
{
    int out[2];
    assert(pool_output_shape(&(struct pool_params){{2, 2}, {2, 0}}, (int[]){8, 8}, out) == -EINVAL);
}
