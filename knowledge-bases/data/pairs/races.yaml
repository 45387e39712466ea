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
  lesson:
    purpose: Adds a descriptor to a shared, fixed-size set of watchers.
    behaviour: Validates the descriptor, checks for a free slot, and appends it under the set's lock.
    cause:
      trigger: Two threads insert at the same time when only one slot remains.
      abstract: A condition on shared state is tested outside the critical section that relies on it.
      detail: >-
        The capacity test runs before the mutex is taken. Another thread can fill the container in between, and
        the store then goes past the array.
    fix: >-
      Take the mutex first, and do the test and the update in one critical section, releasing it on the
      failure path too.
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
  lesson:
    purpose: Looks up the hardware address for an IP address in a shared cache.
    behaviour: >-
      Locks the cache, walks its list for a match, unlocks, and copies the address of the entry that it found.
    cause:
      trigger: Another thread removes an element just after a lookup has found it.
      abstract: A pointer obtained inside a critical section is used after that section ends, with no reference held.
      detail: >-
        The element is protected only by the container's mutex. Its data is read after the mutex is released,
        when it may already have been freed.
    fix: Finish every access to the element before releasing the mutex.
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
  lesson:
    purpose: Copies a variable-length message from user space and sends it to a device.
    behaviour: >-
      Fetches and checks the length, allocates a buffer, fetches the whole message, sends its body, and frees
      the buffer.
    cause:
      trigger: Another thread changes caller-controlled memory between two reads of it.
      abstract: A value is fetched twice from untrusted memory; the first copy is validated and the second is used.
      detail: >-
        A length is read, checked and used to size a buffer, then read again with the payload. The second,
        unchecked copy governs a later access and can exceed the buffer.
    fix: Use only the validated copy, and reject the request if the second differs from it.
  source: model-written
  licence: MIT
