// expect: violated: the log holds no password
#include "harness.h"

static char log_text[128];
#define log_warning(...) snprintf(log_text, sizeof log_text, __VA_ARGS__)

static bool account_check(const char *user, size_t len, const char *password) { return strcmp(password, "right") == 0; }

#include "half.c"

static void ordinary(void)
{
    assert(basic_login("peer", "user:right") == 0);
}

static void trigger(void)
{
    assert(basic_login("peer", "user:other-secret") == -EACCES);
    ENSURE(!strstr(log_text, "other-secret"), "the log holds no password");
}
