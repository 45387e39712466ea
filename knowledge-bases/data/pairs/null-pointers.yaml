- id: starter-missing-separator
  cwe: [CWE-476]
  description: >-
    strchr returns NULL for a line with no equals sign, and the result is written through unchecked. The fix
    rejects such a line.
  vulnerable: |
    int parse_setting(char *line, struct setting *out)
    {
        line += strspn(line, " \t");
        if (*line == '#' || *line == '\0')
            return 0;

        char *sep = strchr(line, '=');
        *sep = '\0';
        out->key = line;
        out->value = sep + 1;
        return 1;
    }
  fixed: |
    int parse_setting(char *line, struct setting *out)
    {
        line += strspn(line, " \t");
        if (*line == '#' || *line == '\0')
            return 0;

        char *sep = strchr(line, '=');
        if (!sep)
            return -EINVAL;
        *sep = '\0';
        out->key = line;
        out->value = sep + 1;
        return 1;
    }
  lesson:
    purpose: Splits a configuration line into a key and a value.
    behaviour: >-
      Skips leading blanks, ignores comments and empty lines, finds the equals sign, cuts the line there, and
      stores both parts.
    cause:
      trigger: Input lacks the delimiter that the parser expects.
      abstract: The result of a search that can find nothing is dereferenced unchecked.
      detail: >-
        A string search gives a null pointer when the delimiter is absent, and the code writes through that
        pointer at once.
    fix: Test the search result for null and reject the input before using it.
  source: model-written
  licence: MIT

- id: starter-data-before-setup
  cwe: [CWE-476]
  description: >-
    The stream exists only after an OPEN message, but DATA uses it whatever the order, so a peer that sends
    DATA first dereferences NULL. The fix refuses DATA until the stream is open.
  vulnerable: |
    int conn_dispatch(struct conn *conn, int type, size_t len)
    {
        switch (type) {
        case MSG_OPEN:
            if (conn->stream)
                return -EALREADY;
            conn->stream = calloc(1, sizeof(*conn->stream));
            return conn->stream ? 0 : -ENOMEM;
        case MSG_DATA:
            conn->stream->received += len;
            return 0;
        default:
            return -EPROTO;
        }
    }
  fixed: |
    int conn_dispatch(struct conn *conn, int type, size_t len)
    {
        switch (type) {
        case MSG_OPEN:
            if (conn->stream)
                return -EALREADY;
            conn->stream = calloc(1, sizeof(*conn->stream));
            return conn->stream ? 0 : -ENOMEM;
        case MSG_DATA:
            if (!conn->stream)
                return -EPROTO;
            conn->stream->received += len;
            return 0;
        default:
            return -EPROTO;
        }
    }
  lesson:
    purpose: Dispatches a connection's messages by type.
    behaviour: >-
      Allocates the stream on an open message, adds to its received count on a data message, and refuses other
      types.
    cause:
      trigger: A peer sends a message that needs some state before the message that creates it.
      abstract: A handler assumes an order of events, and dereferences a pointer that is still null.
      detail: >-
        One branch allocates an object and another uses it. Nothing enforces that the first ran, so the peer can
        reach the use with a null pointer.
    fix: In the branch that uses the object, test that it exists and report a protocol error if not.
  source: model-written
  licence: MIT

- id: starter-sparse-handler-table
  cwe: [CWE-476]
  description: >-
    The opcode is checked against the table's size, but the table has gaps, and an unassigned opcode calls a
    NULL function pointer. The fix also requires a handler.
  vulnerable: |
    int command_execute(const uint8_t *frame, size_t len)
    {
        const struct command *cmd;

        if (len < 1 || frame[0] >= ARRAY_SIZE(commands))
            return -EINVAL;
        cmd = &commands[frame[0]];
        if (len - 1 < cmd->min_len)
            return -EMSGSIZE;
        return cmd->run(frame + 1, len - 1);
    }
  fixed: |
    int command_execute(const uint8_t *frame, size_t len)
    {
        const struct command *cmd;

        if (len < 1 || frame[0] >= ARRAY_SIZE(commands))
            return -EINVAL;
        cmd = &commands[frame[0]];
        if (!cmd->run)
            return -EOPNOTSUPP;
        if (len - 1 < cmd->min_len)
            return -EMSGSIZE;
        return cmd->run(frame + 1, len - 1);
    }
  lesson:
    purpose: Runs the command that a frame's opcode selects.
    behaviour: >-
      Checks the opcode against the table's size, checks the payload's minimum length, and calls the command's
      handler.
    cause:
      trigger: Input selects a slot that is within a dispatch table but unassigned.
      abstract: A function pointer from a sparse table is called without a test for null.
      detail: >-
        The index is checked against the table's bounds only. Gaps in the table hold null handlers, and
        selecting one calls a null pointer.
    fix: After the bounds check, also require that the selected slot has a handler.
  source: model-written
  licence: MIT

- id: starter-last-node-removal
  cwe: [CWE-476]
  description: >-
    Popping the only element leaves the head NULL, and its back pointer is then cleared regardless. The fix
    handles the list becoming empty.
  vulnerable: |
    struct job *list_pop_front(struct list *list)
    {
        struct job *job = list->head;

        if (!job)
            return NULL;
        list->head = job->next;
        list->head->prev = NULL;
        if (list->tail == job)
            list->tail = NULL;
        job->next = NULL;
        list->count--;
        return job;
    }
  fixed: |
    struct job *list_pop_front(struct list *list)
    {
        struct job *job = list->head;

        if (!job)
            return NULL;
        list->head = job->next;
        if (list->head)
            list->head->prev = NULL;
        if (list->tail == job)
            list->tail = NULL;
        job->next = NULL;
        list->count--;
        return job;
    }
  lesson:
    purpose: Removes and returns the first job of a doubly linked list.
    behaviour: >-
      Returns nothing for an empty list, advances the head, clears its back pointer, updates the tail and
      count, and detaches the job.
    cause:
      trigger: The only element of a linked container is removed.
      abstract: A neighbour pointer is dereferenced although it is null at the container's boundary.
      detail: >-
        The front is moved to the removed element's successor, and the new front is written through without
        considering that there may be none.
    fix: Update the successor only when one exists.
  source: model-written
  licence: MIT
