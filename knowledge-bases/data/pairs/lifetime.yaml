- id: starter-expire-walk
  cwe: [CWE-416]
  description: >-
    The loop's step reads the next pointer from a lease that its body has just freed. The fix saves the
    pointer before the body runs.
  vulnerable: |
    int pool_expire(struct pool *pool, long now)
    {
        struct lease *lease;
        int removed = 0;

        for (lease = pool->head; lease; lease = lease->next) {
            if (lease->expires > now)
                continue;
            pool_unlink(pool, lease);
            free(lease);
            removed++;
        }
        return removed;
    }
  fixed: |
    int pool_expire(struct pool *pool, long now)
    {
        struct lease *lease, *next;
        int removed = 0;

        for (lease = pool->head; lease; lease = next) {
            next = lease->next;
            if (lease->expires > now)
                continue;
            pool_unlink(pool, lease);
            free(lease);
            removed++;
        }
        return removed;
    }
  lesson:
    purpose: Removes the expired leases from a pool.
    behaviour: Walks the list of leases, unlinks and frees each one that has expired, and returns how many it removed.
    cause:
      trigger: An element is deleted during a walk over a linked container.
      abstract: A loop advances through an element that its body has already released.
      detail: >-
        The body deallocates the current element, and the loop's step then reads the successor link from the
        deallocated memory.
    fix: Save the successor before the body can release the element, and advance through the saved copy.
  source: model-written
  licence: MIT

- id: starter-pointer-across-realloc
  cwe: [CWE-416]
  description: >-
    A pointer to the parent node is taken before the array is reallocated and written through afterwards, when
    the old block may be freed. The fix takes the pointer after the array has grown.
  vulnerable: |
    int tree_add_child(struct tree *tree, size_t parent_id)
    {
        if (parent_id >= tree->count)
            return -ENOENT;
        struct node *parent = &tree->nodes[parent_id];
        if (tree->count == tree->cap) {
            struct node *nodes = reallocarray(tree->nodes, tree->cap, 2 * sizeof(*nodes));
            if (!nodes)
                return -ENOMEM;
            tree->nodes = nodes;
            tree->cap *= 2;
        }
        tree->nodes[tree->count++] = (struct node){ .parent = parent_id };
        parent->children++;
        return 0;
    }
  fixed: |
    int tree_add_child(struct tree *tree, size_t parent_id)
    {
        if (parent_id >= tree->count)
            return -ENOENT;
        if (tree->count == tree->cap) {
            struct node *nodes = reallocarray(tree->nodes, tree->cap, 2 * sizeof(*nodes));
            if (!nodes)
                return -ENOMEM;
            tree->nodes = nodes;
            tree->cap *= 2;
        }
        struct node *parent = &tree->nodes[parent_id];
        tree->nodes[tree->count++] = (struct node){ .parent = parent_id };
        parent->children++;
        return 0;
    }
  lesson:
    purpose: Adds a child node to a tree that is stored in a growable array.
    behaviour: >-
      Validates the parent's index, doubles the array if it is full, appends the new node, and increments the
      parent's child count.
    cause:
      trigger: An insertion makes a full array grow, and the array moves.
      abstract: A pointer into a block is kept across a reallocation of that block.
      detail: >-
        The address of an element is taken before the array may be resized and is written through afterwards,
        when it can refer to freed memory.
    fix: Keep an index, and take the element's address only after any reallocation.
  source: model-written
  licence: MIT

- id: starter-read-after-put
  cwe: [CWE-416]
  description: >-
    The request's length is read after its reference is dropped, which frees it when that was the last one.
    The fix drops the reference after the last use.
  vulnerable: |
    void queue_complete(struct queue *queue, struct request *req, int status)
    {
        req->status = status;
        queue->in_flight--;
        request_put(req);

        if (status < 0)
            queue->errors++;
        else
            queue->bytes += req->len;
    }
  fixed: |
    void queue_complete(struct queue *queue, struct request *req, int status)
    {
        req->status = status;
        queue->in_flight--;

        if (status < 0)
            queue->errors++;
        else
            queue->bytes += req->len;
        request_put(req);
    }
  lesson:
    purpose: Completes a request and updates its queue's statistics.
    behaviour: >-
      Stores the status, decrements the in-flight count, drops the request's reference, and counts an error or
      the bytes moved.
    cause:
      trigger: The function holds the last reference to a counted object.
      abstract: An object is accessed after the reference that kept it alive was dropped.
      detail: Dropping the reference can destroy the object, yet a later statement still reads one of its members.
    fix: Drop the reference only after the last access to the object.
  source: model-written
  licence: MIT

- id: starter-cached-route
  cwe: [CWE-416]
  description: >-
    A removed route is freed while the table's last-hit cache may still point to it, so the next lookup reads
    freed memory. The fix clears the cache when it holds that route.
  vulnerable: |
    int route_remove(struct table *table, uint32_t dest)
    {
        struct route **link = &table->head;

        while (*link && (*link)->dest != dest)
            link = &(*link)->next;
        if (!*link)
            return -ENOENT;
        struct route *route = *link;
        *link = route->next;
        free(route);
        return 0;
    }
  fixed: |
    int route_remove(struct table *table, uint32_t dest)
    {
        struct route **link = &table->head;

        while (*link && (*link)->dest != dest)
            link = &(*link)->next;
        if (!*link)
            return -ENOENT;
        struct route *route = *link;
        *link = route->next;
        if (table->last_hit == route)
            table->last_hit = NULL;
        free(route);
        return 0;
    }
  lesson:
    purpose: Removes the route for a destination from a routing table.
    behaviour: Searches the list for the destination, unlinks the matching route, and frees it.
    cause:
      trigger: An element is deleted while a secondary pointer, such as a lookup cache, still refers to it.
      abstract: An object is released without clearing every long-lived pointer to it.
      detail: >-
        The element is unlinked from its main container and deallocated, but a cached alias remains, and a later
        lookup follows it into freed memory.
    fix: Before releasing the object, clear each cached pointer that refers to it.
  source: model-written
  licence: MIT

- id: starter-shared-error-label
  cwe: [CWE-415]
  description: >-
    The checksum branch frees the body and then jumps to a label that frees it again. The fix leaves the
    release to the label.
  vulnerable: |
    uint8_t *chunk_load(const uint8_t *src, size_t len)
    {
        uint8_t *body = NULL;

        if (len < 3 || src[0] != len - 2)
            goto fail;
        body = malloc(src[0]);
        if (!body)
            goto fail;
        memcpy(body, src + 1, src[0]);
        if (checksum(body, src[0]) != src[len - 1]) {
            free(body);
            goto fail;
        }
        return body;
    fail:
        free(body);
        return NULL;
    }
  fixed: |
    uint8_t *chunk_load(const uint8_t *src, size_t len)
    {
        uint8_t *body = NULL;

        if (len < 3 || src[0] != len - 2)
            goto fail;
        body = malloc(src[0]);
        if (!body)
            goto fail;
        memcpy(body, src + 1, src[0]);
        if (checksum(body, src[0]) != src[len - 1]) {
            goto fail;
        }
        return body;
    fail:
        free(body);
        return NULL;
    }
  lesson:
    purpose: Copies a chunk's body into a new buffer and verifies its checksum.
    behaviour: >-
      Checks the declared length, allocates and copies the body, compares the checksum, and cleans up at a
      shared label on failure.
    cause:
      trigger: A validation step fails after a buffer has been allocated.
      abstract: An error branch releases a resource that the shared cleanup code releases again.
      detail: >-
        The branch deallocates the buffer and jumps, with the pointer unchanged, to a common exit that
        deallocates the same pointer.
    fix: Release the resource in exactly one place, leaving it to the common exit.
  source: model-written
  licence: MIT

- id: starter-rekey-early-return
  cwe: [CWE-415]
  description: >-
    The old key is freed first, and an early return leaves its address in the session, so the next call or the
    teardown frees it again. The fix clears the field as soon as it is freed.
  vulnerable: |
    int session_set_key(struct session *session, const uint8_t *key, size_t len)
    {
        free(session->key);
        session->key_len = 0;

        if (len != 16 && len != 32)
            return -EINVAL;
        session->key = malloc(len);
        if (!session->key)
            return -ENOMEM;
        memcpy(session->key, key, len);
        session->key_len = len;
        return 0;
    }
  fixed: |
    int session_set_key(struct session *session, const uint8_t *key, size_t len)
    {
        free(session->key);
        session->key = NULL;
        session->key_len = 0;

        if (len != 16 && len != 32)
            return -EINVAL;
        session->key = malloc(len);
        if (!session->key)
            return -ENOMEM;
        memcpy(session->key, key, len);
        session->key_len = len;
        return 0;
    }
  lesson:
    purpose: Replaces a session's key.
    behaviour: Frees the old key, validates the new length, allocates a buffer, and copies the new key into it.
    cause:
      trigger: >-
        A replacement is rejected after the old value has been released, and the owner is later reused or
        destroyed.
      abstract: An early exit leaves a dangling pointer in an object that outlives the call.
      detail: >-
        A member is deallocated before the arguments are validated. The error path keeps the stale address, so
        the next update or the teardown deallocates it again.
    fix: Set the member to null immediately after releasing it, before any path can leave.
  source: model-written
  licence: MIT

- id: starter-shallow-clone
  cwe: [CWE-415]
  description: >-
    Copying the whole struct makes the clone share the source's label. When duplicating the name fails, the
    cleanup frees that label, and the source's owner frees it again. The fix clears the borrowed pointer
    before anything can fail.
  vulnerable: |
    struct track *track_clone(const struct track *src)
    {
        struct track *copy = malloc(sizeof(*copy));

        if (!copy)
            return NULL;
        *copy = *src;
        copy->name = strdup(src->name);
        if (!copy->name)
            goto fail;
        copy->label = strdup(src->label);
        if (!copy->label)
            goto fail;
        return copy;
    fail:
        track_free(copy);
        return NULL;
    }
  fixed: |
    struct track *track_clone(const struct track *src)
    {
        struct track *copy = malloc(sizeof(*copy));

        if (!copy)
            return NULL;
        *copy = *src;
        copy->label = NULL;
        copy->name = strdup(src->name);
        if (!copy->name)
            goto fail;
        copy->label = strdup(src->label);
        if (!copy->label)
            goto fail;
        return copy;
    fail:
        track_free(copy);
        return NULL;
    }
  lesson:
    purpose: Makes a deep copy of a track.
    behaviour: >-
      Allocates a track, copies the source's fields, duplicates its name and label, and destroys the copy if a
      duplication fails.
    cause:
      trigger: An allocation fails partway through duplicating an object.
      abstract: Cleanup of a partly built duplicate releases memory that still belongs to the original.
      detail: >-
        A whole-structure assignment makes both objects share their owned pointers. The error path destroys the
        duplicate before all are replaced, and the original's owner later releases the same memory.
    fix: Clear the borrowed pointers in the duplicate before any step that can go wrong.
  source: model-written
  licence: MIT

- id: starter-probe-unwind
  cwe: [CWE-401]
  description: >-
    When the transmit ring cannot be allocated, the error path frees the device but not the receive ring
    allocated before it. The fix unwinds in the reverse order of allocation.
  vulnerable: |
    struct nic *nic_create(size_t slots)
    {
        struct nic *nic = calloc(1, sizeof(*nic));

        if (!nic)
            return NULL;
        nic->rx_ring = calloc(slots, sizeof(*nic->rx_ring));
        if (!nic->rx_ring)
            goto err_nic;
        nic->tx_ring = calloc(slots, sizeof(*nic->tx_ring));
        if (!nic->tx_ring)
            goto err_nic;
        nic->slots = slots;
        return nic;
    err_nic:
        free(nic);
        return NULL;
    }
  fixed: |
    struct nic *nic_create(size_t slots)
    {
        struct nic *nic = calloc(1, sizeof(*nic));

        if (!nic)
            return NULL;
        nic->rx_ring = calloc(slots, sizeof(*nic->rx_ring));
        if (!nic->rx_ring)
            goto err_nic;
        nic->tx_ring = calloc(slots, sizeof(*nic->tx_ring));
        if (!nic->tx_ring)
            goto err_rx;
        nic->slots = slots;
        return nic;
    err_rx:
        free(nic->rx_ring);
    err_nic:
        free(nic);
        return NULL;
    }
  lesson:
    purpose: Creates a network interface with receive and transmit rings.
    behaviour: >-
      Allocates the device, then each ring in turn, records the slot count, and unwinds through labels on
      failure.
    cause:
      trigger: A later allocation in a sequence fails after earlier ones succeeded.
      abstract: An error path releases only some of the resources acquired so far.
      detail: >-
        The failure jumps to cleanup meant for an earlier stage, which deallocates the containing object but not
        a buffer that it owns, losing the only pointer to that buffer.
    fix: Give each stage its own cleanup step, and release everything acquired in reverse order.
  source: model-written
  licence: MIT

- id: starter-repeated-header
  cwe: [CWE-401]
  description: >-
    Each Host line overwrites the pointer to the previous copy, so a peer that repeats the header loses memory
    on every request. The fix frees the earlier value.
  vulnerable: |
    int request_parse_headers(struct request *req, const char *const *lines, size_t count)
    {
        for (size_t i = 0; i < count; i++) {
            if (strncasecmp(lines[i], "Host:", 5) != 0)
                continue;
            const char *value = lines[i] + 5;
            char *host = strdup(value + strspn(value, " \t"));
            if (!host)
                return -ENOMEM;
            req->host = host;
        }
        return req->host ? 0 : -EINVAL;
    }
  fixed: |
    int request_parse_headers(struct request *req, const char *const *lines, size_t count)
    {
        for (size_t i = 0; i < count; i++) {
            if (strncasecmp(lines[i], "Host:", 5) != 0)
                continue;
            const char *value = lines[i] + 5;
            char *host = strdup(value + strspn(value, " \t"));
            if (!host)
                return -ENOMEM;
            free(req->host);
            req->host = host;
        }
        return req->host ? 0 : -EINVAL;
    }
  lesson:
    purpose: Extracts the Host header from a request's lines.
    behaviour: >-
      Scans the lines for the header, duplicates its trimmed value into the request, and fails if there was
      none.
    cause:
      trigger: Input repeats a field that is expected only once.
      abstract: An owning pointer is overwritten without releasing what it pointed to.
      detail: >-
        Each occurrence allocates a copy and stores it in the same member. Earlier copies become unreachable, so
        a sender can leak memory at will.
    fix: Release the previous allocation before storing the new one.
  source: model-written
  licence: MIT

- id: starter-full-queue-drop
  cwe: [CWE-401]
  description: >-
    The event is allocated before the queue is tested, and the return for a full queue neither stores nor
    frees it, so a flood exhausts memory. The fix frees the event that is dropped.
  vulnerable: |
    int event_post(struct queue *queue, const uint8_t *data, uint16_t len)
    {
        struct event *event = malloc(sizeof(*event) + len);

        if (!event)
            return -ENOMEM;
        event->len = len;
        memcpy(event->data, data, len);
        if (queue->count == ARRAY_SIZE(queue->slots)) {
            queue->dropped++;
            return -ENOBUFS;
        }
        queue->slots[queue->count++] = event;
        return 0;
    }
  fixed: |
    int event_post(struct queue *queue, const uint8_t *data, uint16_t len)
    {
        struct event *event = malloc(sizeof(*event) + len);

        if (!event)
            return -ENOMEM;
        event->len = len;
        memcpy(event->data, data, len);
        if (queue->count == ARRAY_SIZE(queue->slots)) {
            queue->dropped++;
            free(event);
            return -ENOBUFS;
        }
        queue->slots[queue->count++] = event;
        return 0;
    }
  lesson:
    purpose: Posts a copy of some data as an event on a bounded queue.
    behaviour: Allocates and fills an event, counts a drop if the queue is full, and otherwise appends the event.
    cause:
      trigger: Items keep arriving while a bounded container is full.
      abstract: An early exit neither hands over nor releases a fresh allocation.
      detail: >-
        The object is allocated before the capacity test. The rejection path leaves without storing or
        deallocating it, so each rejected item leaks.
    fix: Release the object on the path where ownership is not transferred.
  source: model-written
  licence: MIT
