// expect: heap-buffer-overflow.*READ
#include "harness.h"

#include "half.c"

static void ordinary(void)
{
    assert(strcmp(skip_quoted("'a\\'b' c"), " c") == 0);
}

static void trigger(void)
{
    assert(skip_quoted(strdup("'ab\\")) == NULL);
}
