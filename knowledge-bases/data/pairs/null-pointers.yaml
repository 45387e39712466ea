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
  source: model-written
  licence: MIT
