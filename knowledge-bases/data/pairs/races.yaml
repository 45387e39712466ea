- id: starter-check-outside-lock
  cwe: [CWE-362, CWE-787]
  description: >-
    The test for a free slot runs before the lock is taken, so another thread can fill the last slot in
    between and the store goes past the array. The fix tests under the lock.
  vulnerable: |
    int watcher_add(struct watchers *set, int fd)
    {
        if (fd < 0)
            return -EBADF;
        if (set->count >= set->cap)
            return -ENOSPC;

        mutex_lock(&set->lock);
        set->fds[set->count++] = fd;
        mutex_unlock(&set->lock);
        return 0;
    }
  fixed: |
    int watcher_add(struct watchers *set, int fd)
    {
        if (fd < 0)
            return -EBADF;

        mutex_lock(&set->lock);
        if (set->count >= set->cap) {
            mutex_unlock(&set->lock);
            return -ENOSPC;
        }
        set->fds[set->count++] = fd;
        mutex_unlock(&set->lock);
        return 0;
    }
  source: model-written
  licence: MIT

- id: starter-use-after-unlock
  cwe: [CWE-362, CWE-416]
  description: >-
    The entry is found under the lock but copied after the lock is released, when another thread may have
    removed and freed it. The fix copies it before unlocking.
  vulnerable: |
    int neighbour_resolve(struct cache *cache, uint32_t ip, uint8_t mac[6])
    {
        struct neighbour *entry;

        mutex_lock(&cache->lock);
        entry = cache->head;
        while (entry && entry->ip != ip)
            entry = entry->next;
        mutex_unlock(&cache->lock);
        int ret = entry ? 0 : -ENOENT;
        if (entry)
            memcpy(mac, entry->mac, sizeof(entry->mac));
        return ret;
    }
  fixed: |
    int neighbour_resolve(struct cache *cache, uint32_t ip, uint8_t mac[6])
    {
        struct neighbour *entry;

        mutex_lock(&cache->lock);
        entry = cache->head;
        while (entry && entry->ip != ip)
            entry = entry->next;
        int ret = entry ? 0 : -ENOENT;
        if (entry)
            memcpy(mac, entry->mac, sizeof(entry->mac));
        mutex_unlock(&cache->lock);
        return ret;
    }
  source: model-written
  licence: MIT

- id: starter-double-fetch
  cwe: [CWE-362, CWE-367]
  description: >-
    The length is fetched from user memory and checked, then fetched again with the body. Another thread can
    raise it in between, and the unchecked copy is what gets used. The fix refuses a message whose length
    changed.
  vulnerable: |
    int message_submit(const struct message *user_msg)
    {
        uint32_t len;
        int ret = -EFAULT;

        if (copy_from_user(&len, &user_msg->len, sizeof(len)))
            return -EFAULT;
        if (len > MESSAGE_MAX)
            return -EMSGSIZE;
        struct message *msg = malloc(sizeof(*msg) + len);
        if (!msg)
            return -ENOMEM;
        if (!copy_from_user(msg, user_msg, sizeof(*msg) + len))
            ret = device_send(msg->body, msg->len);
        free(msg);
        return ret;
    }
  fixed: |
    int message_submit(const struct message *user_msg)
    {
        uint32_t len;
        int ret = -EFAULT;

        if (copy_from_user(&len, &user_msg->len, sizeof(len)))
            return -EFAULT;
        if (len > MESSAGE_MAX)
            return -EMSGSIZE;
        struct message *msg = malloc(sizeof(*msg) + len);
        if (!msg)
            return -ENOMEM;
        if (!copy_from_user(msg, user_msg, sizeof(*msg) + len))
            ret = msg->len == len ? device_send(msg->body, len) : -EINVAL;
        free(msg);
        return ret;
    }
  source: model-written
  licence: MIT
