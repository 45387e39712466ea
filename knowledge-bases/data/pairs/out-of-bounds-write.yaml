- id: starter-rle-run-length
  cwe: [CWE-787]
  description: >-
    The loop checks only that some room is left in the row, then writes a whole run whose length comes from
    the file. A run that starts near the end writes past the row. The fix compares each run with the room that
    remains.
  vulnerable: |
    int rle_decode_row(const uint8_t *src, size_t src_len, uint8_t *row, size_t width)
    {
        size_t in = 0, x = 0;

        while (x < width) {
            if (src_len - in < 2)
                return -EINVAL;
            size_t run = src[in++];
            uint8_t value = src[in++];
            memset(row + x, value, run);
            x += run;
        }
        return 0;
    }
  fixed: |
    int rle_decode_row(const uint8_t *src, size_t src_len, uint8_t *row, size_t width)
    {
        size_t in = 0, x = 0;

        while (x < width) {
            if (src_len - in < 2)
                return -EINVAL;
            size_t run = src[in++];
            uint8_t value = src[in++];
            if (run > width - x)
                return -EINVAL;
            memset(row + x, value, run);
            x += run;
        }
        return 0;
    }
  lesson:
    purpose: Decodes one run-length encoded row of an image.
    behaviour: >-
      Until the row is full, checks that input remains, reads a run's length and value, and fills that many
      bytes.
    cause:
      trigger: Input declares a repetition longer than the space left for output.
      abstract: A loop checks that some room remains, then writes an untrusted amount.
      detail: >-
        The loop's condition tests only the starting position. The length of each fill comes from the input and
        is never compared with the remaining space, so the last fill can overrun the buffer.
    fix: Before each write, compare its length with the space that remains, and reject the input if it is larger.
  source: model-written
  licence: MIT

- id: starter-token-terminator
  cwe: [CWE-787, CWE-193]
  description: >-
    A token exactly as long as the output buffer passes the length check, and its terminating NUL lands one
    byte past the end. The fix keeps one byte for the terminator.
  vulnerable: |
    const char *next_token(const char *line, char *out, size_t out_size)
    {
        size_t len;

        line += strspn(line, " \t");
        len = strcspn(line, " \t\r\n");
        if (len == 0 || len > out_size)
            return NULL;
        memcpy(out, line, len);
        out[len] = '\0';
        return line + len;
    }
  fixed: |
    const char *next_token(const char *line, char *out, size_t out_size)
    {
        size_t len;

        line += strspn(line, " \t");
        len = strcspn(line, " \t\r\n");
        if (len == 0 || len >= out_size)
            return NULL;
        memcpy(out, line, len);
        out[len] = '\0';
        return line + len;
    }
  lesson:
    purpose: Copies the next blank-separated token of a line into a buffer.
    behaviour: >-
      Skips blanks, measures the token, checks its length, copies and terminates it, and returns the position
      after it.
    cause:
      trigger: A string is exactly as long as the destination buffer.
      abstract: A length check leaves no room for the terminator.
      detail: >-
        The comparison accepts a length equal to the capacity, and the terminator is then stored one byte past
        the end.
    fix: Require the length to be strictly less than the capacity.
  source: model-written
  licence: MIT

- id: starter-escape-expansion
  cwe: [CWE-787, CWE-131]
  description: >-
    The output is sized for two bytes per input byte, but a control character expands to four. Input rich in
    control characters overruns the allocation. The fix sizes the buffer for the longest expansion.
  vulnerable: |
    char *escape_field(const uint8_t *text, uint16_t len)
    {
        char *out = malloc((size_t)len * 2 + 1);
        char *p = out;

        if (!out)
            return NULL;
        for (size_t i = 0; i < len; i++) {
            if (text[i] < 0x20) {
                p += sprintf(p, "\\x%02x", text[i]);
                continue;
            }
            if (text[i] == '"' || text[i] == '\\')
                *p++ = '\\';
            *p++ = text[i];
        }
        *p = '\0';
        return out;
    }
  fixed: |
    char *escape_field(const uint8_t *text, uint16_t len)
    {
        char *out = malloc((size_t)len * 4 + 1);
        char *p = out;

        if (!out)
            return NULL;
        for (size_t i = 0; i < len; i++) {
            if (text[i] < 0x20) {
                p += sprintf(p, "\\x%02x", text[i]);
                continue;
            }
            if (text[i] == '"' || text[i] == '\\')
                *p++ = '\\';
            *p++ = text[i];
        }
        *p = '\0';
        return out;
    }
  lesson:
    purpose: Returns a newly allocated, escaped copy of a text field.
    behaviour: >-
      Allocates the output, writes control characters as hexadecimal escapes, puts a backslash before quotes
      and backslashes, and terminates it.
    cause:
      trigger: Input consists largely of characters that have the longest encoding.
      abstract: An output buffer is sized for less than the worst-case expansion of its input.
      detail: >-
        The allocation assumes a smaller growth factor than one branch of the encoder produces, and the writes
        are not checked, so they overrun the block.
    fix: Allocate for the longest possible encoding of every input unit, plus the terminator.
  source: model-written
  licence: MIT

- id: starter-snprintf-offset
  cwe: [CWE-787]
  description: >-
    snprintf returns the length it would have written, so after a truncation the offset passes the buffer
    size, size - used wraps, and the next call writes out of bounds. The fix stops at the first truncation.
  vulnerable: |
    int format_ports(char *buf, size_t size, const uint16_t *ports, size_t count)
    {
        size_t used = 0;

        for (size_t i = 0; i < count; i++) {
            int n = snprintf(buf + used, size - used, "%s%u", i ? "," : "", ports[i]);
            if (n < 0)
                return -ENOSPC;
            used += n;
        }
        return 0;
    }
  fixed: |
    int format_ports(char *buf, size_t size, const uint16_t *ports, size_t count)
    {
        size_t used = 0;

        for (size_t i = 0; i < count; i++) {
            int n = snprintf(buf + used, size - used, "%s%u", i ? "," : "", ports[i]);
            if (n < 0 || (size_t)n >= size - used)
                return -ENOSPC;
            used += n;
        }
        return 0;
    }
  lesson:
    purpose: Formats a list of port numbers as comma-separated text.
    behaviour: >-
      Prints each port at the current offset with the remaining size, checks for an error, and advances the
      offset by the result.
    cause:
      trigger: The formatted output grows longer than the buffer while items remain.
      abstract: The would-be length from a truncating write is taken for the number of bytes written.
      detail: >-
        After a truncation the position moves beyond the capacity. The unsigned remaining space wraps to a huge
        value, and the next write lands outside the buffer.
    fix: After each write, stop if the reported length is not less than the remaining space.
  source: model-written
  licence: MIT

- id: starter-fragment-offset
  cwe: [CWE-787]
  description: >-
    A fragment's offset and length are each checked against the message size, but their sum is not, so a late
    fragment is copied past the reassembly buffer. The fix bounds the length by the space after the offset.
  vulnerable: |
    int reassembly_add(struct reassembly *msg, const uint8_t *frag, size_t frag_len)
    {
        size_t offset, len;

        if (frag_len < 2)
            return -EINVAL;
        offset = get_be16(frag);
        len = frag_len - 2;
        if (offset > msg->total || len > msg->total)
            return -EMSGSIZE;
        memcpy(msg->data + offset, frag + 2, len);
        if (offset + len > msg->highest)
            msg->highest = offset + len;
        return 0;
    }
  fixed: |
    int reassembly_add(struct reassembly *msg, const uint8_t *frag, size_t frag_len)
    {
        size_t offset, len;

        if (frag_len < 2)
            return -EINVAL;
        offset = get_be16(frag);
        len = frag_len - 2;
        if (offset > msg->total || len > msg->total - offset)
            return -EMSGSIZE;
        memcpy(msg->data + offset, frag + 2, len);
        if (offset + len > msg->highest)
            msg->highest = offset + len;
        return 0;
    }
  lesson:
    purpose: Copies a fragment into a message that is being reassembled.
    behaviour: >-
      Reads the fragment's offset, checks offset and length against the message's size, copies the payload,
      and tracks the highest byte.
    cause:
      trigger: Input gives a position and a length that each fit the buffer but together exceed it.
      abstract: The parts of a range are validated separately, and its end is never checked.
      detail: >-
        Start and length are each compared with the whole capacity, so a piece that starts late is copied beyond
        the end of the buffer.
    fix: Bound the length by the capacity less the already validated start.
  source: model-written
  licence: MIT

- id: starter-ssid-element
  cwe: [CWE-119, CWE-787]
  description: >-
    The element's length is checked against the frame but not against the 32-byte name on the stack, and one
    length byte allows up to 255. The fix rejects an element longer than the destination.
  vulnerable: |
    int beacon_matches(const struct station *sta, const uint8_t *ie, size_t ie_len)
    {
        char ssid[32 + 1] = "";

        while (ie_len >= 2) {
            size_t len = ie[1];
            if (len > ie_len - 2)
                return -EINVAL;
            if (ie[0] == 0) {
                memcpy(ssid, ie + 2, len);
                return strcmp(ssid, sta->ssid) == 0;
            }
            ie += len + 2;
            ie_len -= len + 2;
        }
        return 0;
    }
  fixed: |
    int beacon_matches(const struct station *sta, const uint8_t *ie, size_t ie_len)
    {
        char ssid[32 + 1] = "";

        while (ie_len >= 2) {
            size_t len = ie[1];
            if (len > ie_len - 2)
                return -EINVAL;
            if (ie[0] == 0) {
                if (len >= sizeof(ssid))
                    return -EINVAL;
                memcpy(ssid, ie + 2, len);
                return strcmp(ssid, sta->ssid) == 0;
            }
            ie += len + 2;
            ie_len -= len + 2;
        }
        return 0;
    }
  lesson:
    purpose: Tests whether a beacon advertises a station's network name.
    behaviour: >-
      Walks the information elements, checks each length against the frame, copies the name element to a local
      buffer, and compares it.
    cause:
      trigger: Input holds a well-formed field that is longer than the fixed buffer meant for it.
      abstract: A copy's length is validated against its source but not its destination.
      detail: >-
        An untrusted length is checked only against the remaining input, then used to copy into a smaller array
        on the stack.
    fix: Also compare the length with the destination's capacity, leaving room for a terminator, before copying.
  source: model-written
  licence: MIT

- id: starter-signed-channel-index
  cwe: [CWE-119, CWE-129]
  description: >-
    The channel number is a signed byte from the message and only its upper bound is checked, so a negative
    value writes before the gain table. The fix checks the lower bound too.
  vulnerable: |
    int mixer_set_gain(struct mixer *mix, const uint8_t *msg, size_t len)
    {
        int channel;

        if (len < 3)
            return -EINVAL;
        channel = (int8_t)msg[0];
        if (channel >= mix->channels)
            return -ERANGE;
        mix->gain[channel] = get_be16(msg + 1);
        mix->dirty = true;
        return 0;
    }
  fixed: |
    int mixer_set_gain(struct mixer *mix, const uint8_t *msg, size_t len)
    {
        int channel;

        if (len < 3)
            return -EINVAL;
        channel = (int8_t)msg[0];
        if (channel < 0 || channel >= mix->channels)
            return -ERANGE;
        mix->gain[channel] = get_be16(msg + 1);
        mix->dirty = true;
        return 0;
    }
  lesson:
    purpose: Sets one mixer channel's gain from a message.
    behaviour: >-
      Checks the message's length, reads and range-checks the channel number, stores the gain, and marks the
      mixer dirty.
    cause:
      trigger: Input gives a value that is negative when read as a signed number.
      abstract: A signed index is checked against its upper bound only.
      detail: >-
        An untrusted value is sign-extended and compared with the number of elements. A negative one passes, and
        the store lands before the array.
    fix: Reject negative indexes as well as those that are too large.
  source: model-written
  licence: MIT

- id: starter-grow-once
  cwe: [CWE-119, CWE-787]
  description: >-
    When the data does not fit, the capacity is doubled once, which is still too small for a large append, and
    the copy overruns the new block. The fix grows to at least the size needed.
  vulnerable: |
    int buffer_append(struct buffer *buf, const uint8_t *data, size_t len)
    {
        if (len > BUFFER_MAX - buf->len)
            return -EMSGSIZE;
        if (buf->len + len > buf->cap) {
            size_t cap = buf->cap ? buf->cap * 2 : 16;
            uint8_t *grown = realloc(buf->data, cap);
            if (!grown)
                return -ENOMEM;
            buf->data = grown;
            buf->cap = cap;
        }
        if (len)
            memcpy(buf->data + buf->len, data, len);
        buf->len += len;
        return 0;
    }
  fixed: |
    int buffer_append(struct buffer *buf, const uint8_t *data, size_t len)
    {
        if (len > BUFFER_MAX - buf->len)
            return -EMSGSIZE;
        if (buf->len + len > buf->cap) {
            size_t cap = buf->cap ? buf->cap * 2 : 16;
            if (cap < buf->len + len)
                cap = buf->len + len;
            uint8_t *grown = realloc(buf->data, cap);
            if (!grown)
                return -ENOMEM;
            buf->data = grown;
            buf->cap = cap;
        }
        if (len)
            memcpy(buf->data + buf->len, data, len);
        buf->len += len;
        return 0;
    }
  lesson:
    purpose: Appends data to a growable buffer.
    behaviour: >-
      Checks the overall maximum, doubles the capacity if the data does not fit, copies the data, and updates
      the length.
    cause:
      trigger: A single append is larger than the space that one growth step adds.
      abstract: Storage grows by a fixed factor without regard to the size that is needed.
      detail: >-
        The capacity is enlarged once and never compared again with the required total, so the copy that follows
        can overrun the new block.
    fix: Make the new capacity at least the required total before reallocating.
  source: model-written
  licence: MIT
