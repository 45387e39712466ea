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
  source: model-written
  licence: MIT
