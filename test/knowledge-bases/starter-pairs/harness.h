/*
 * Shared by the drivers, all model-written. A driver includes one half of its pair as "half.c" and defines
 * ordinary(), which both halves must pass, and trigger(), which only the fixed half survives. Its first line
 * is a regular expression for the report that the vulnerable half must cause.
 */
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/* A security property that no sanitizer sees. */
#define ENSURE(condition, property) ((condition) ? (void)0 : (fputs("violated: " property "\n", stderr), _exit(1)))

/* Heap copies of exact size, so that AddressSanitizer sees a step past either end. BYTES is two arguments. */
#define NEW(type, ...) ((type *)memcpy(malloc(sizeof(type)), &(type){__VA_ARGS__}, sizeof(type)))
#define BYTES_SIZE(...) sizeof((uint8_t[]){__VA_ARGS__})
#define BYTES(...) \
    memcpy(malloc(BYTES_SIZE(__VA_ARGS__)), (uint8_t[]){__VA_ARGS__}, BYTES_SIZE(__VA_ARGS__)), BYTES_SIZE(__VA_ARGS__)

static inline uint16_t get_be16(const uint8_t *p) { return p[0] << 8 | p[1]; }
static inline uint32_t get_be32(const uint8_t *p) { return (uint32_t)get_be16(p) << 16 | get_be16(p + 2); }

/* Allocations are counted, since LeakSanitizer needs ptrace, which containers often deny. realloc is not counted. */
#define UNINITIALISED 0xa5
static int live_allocations, allocations_until_failure;

/* Makes the nth allocation from now fail. */
static inline void fail_allocation(int nth) { allocations_until_failure = nth; }

static inline void *counted_allocation(size_t size, int fill)
{
    if (allocations_until_failure && --allocations_until_failure == 0)
        return NULL;
    live_allocations++;
    return memset(malloc(size), fill, size);
}

static inline char *counted_strdup(const char *text)
{
    char *copy = counted_allocation(strlen(text) + 1, 0);
    return copy ? strcpy(copy, text) : NULL;
}

static inline void counted_free(void *block)
{
    live_allocations -= block != NULL;
    free(block);
}

#define malloc(size) counted_allocation(size, UNINITIALISED)
#define calloc(count, size) counted_allocation((count) * (size), 0)
#define strdup(text) counted_strdup(text)
#define free(block) counted_free(block)

/* The hooks play another thread at moments when the lock is free, so a race goes the same way on every run. */
struct mutex {
    bool held;
    void (*before_lock)(void), (*after_unlock)(void);
};

static inline void mutex_lock(struct mutex *mutex)
{
    assert(!mutex->held);
    if (mutex->before_lock)
        mutex->before_lock();
    mutex->held = true;
}

static inline void mutex_unlock(struct mutex *mutex)
{
    assert(mutex->held);
    mutex->held = false;
    if (mutex->after_unlock)
        mutex->after_unlock();
}

static void ordinary(void);
static void trigger(void);

int main(void)
{
    setbuf(stdout, NULL);
    ordinary();
    puts("ordinary");
    live_allocations = 0;
    trigger();
    puts("trigger");
    return 0;
}
