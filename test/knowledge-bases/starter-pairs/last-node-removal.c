// expect: runtime error: member access within null pointer
#include "harness.h"

struct job { struct job *next, *prev; };
struct list { struct job *head, *tail; size_t count; };

#include "half.c"

static void ordinary(void)
{
    struct job b = {0}, a = {&b};
    struct list list = {&a, &b, 2};
    assert(list_pop_front(&list) == &a && list.head == &b);
}

static void trigger(void)
{
    struct job a = {0};
    struct list list = {&a, &a, 1};
    assert(list_pop_front(&list) == &a && !list.tail);
}
