// expect: heap-use-after-free
#include "harness.h"

struct node { size_t parent, children; };
struct tree { struct node *nodes; size_t count, cap; };

#include "half.c"

static void ordinary(void)
{
    struct tree tree = {calloc(2, sizeof(struct node)), 1, 2};
    assert(tree_add_child(&tree, 0) == 0 && tree.nodes[0].children == 1);
}

static void trigger(void)
{
    struct tree tree = {calloc(1, sizeof(struct node)), 1, 1};
    assert(tree_add_child(&tree, 0) == 0 && tree.nodes[0].children == 1);
}
