- id: starter-option-length-byte
  cwe: [CWE-125]
  description: >-
    An option's length byte is read before checking that it lies in the buffer, so options that end right
    after a kind byte are read one byte too far. The fix checks that two bytes remain.
  vulnerable: |
    int tcp_find_mss(const uint8_t *opt, size_t len)
    {
        size_t i = 0;

        while (i < len && opt[i] != 0) {
            if (opt[i] == 1) {
                i++;
                continue;
            }
            size_t size = opt[i + 1];
            if (size < 2 || size > len - i)
                return -EINVAL;
            if (opt[i] == 2 && size == 4)
                return get_be16(opt + i + 2);
            i += size;
        }
        return -ENOENT;
    }
  fixed: |
    int tcp_find_mss(const uint8_t *opt, size_t len)
    {
        size_t i = 0;

        while (i < len && opt[i] != 0) {
            if (opt[i] == 1) {
                i++;
                continue;
            }
            if (len - i < 2)
                return -EINVAL;
            size_t size = opt[i + 1];
            if (size < 2 || size > len - i)
                return -EINVAL;
            if (opt[i] == 2 && size == 4)
                return get_be16(opt + i + 2);
            i += size;
        }
        return -ENOENT;
    }
  lesson:
    purpose: Finds the maximum segment size among TCP options.
    behaviour: >-
      Walks the options, skips padding, reads and validates each option's length, and returns the value of the
      wanted option.
    cause:
      trigger: Input ends in the middle of a record's header.
      abstract: The loop guarantees one readable byte, but its body reads further ahead.
      detail: >-
        Only the current position is checked against the end. The length field that follows is read before
        anything shows that it lies inside the buffer.
    fix: Check that the whole header fits in the remaining bytes before reading any of its later fields.
  source: model-written
  licence: MIT

- id: starter-palette-lookup
  cwe: [CWE-125]
  description: >-
    Pixel values from the file index a palette that may hold fewer than 256 colours, so a large value reads
    past it. The fix checks each index against the colour count.
  vulnerable: |
    int expand_indexed_row(const struct image *img, const uint8_t *src, size_t len, uint32_t *dst)
    {
        if (!img->palette || len < img->width)
            return -EINVAL;

        for (size_t x = 0; x < img->width; x++) {
            uint8_t index = src[x];
            dst[x] = img->palette[index] | 0xff000000u;
        }
        return 0;
    }
  fixed: |
    int expand_indexed_row(const struct image *img, const uint8_t *src, size_t len, uint32_t *dst)
    {
        if (!img->palette || len < img->width)
            return -EINVAL;

        for (size_t x = 0; x < img->width; x++) {
            uint8_t index = src[x];
            if (index >= img->colours)
                return -EINVAL;
            dst[x] = img->palette[index] | 0xff000000u;
        }
        return 0;
    }
  lesson:
    purpose: Expands a row of indexed pixels to full colour.
    behaviour: >-
      Checks that a palette and enough input exist, then looks up each pixel in the palette and writes it with
      full opacity.
    cause:
      trigger: Input holds a value larger than the number of entries in a lookup table.
      abstract: Untrusted data subscripts a table of variable length with no bounds check.
      detail: >-
        The code assumes that the table covers every value that the data can take. A shorter table lets a large
        value read beyond its end.
    fix: >-
      Compare each value with the table's actual number of entries before the lookup, and reject the input if
      it is too large.
  source: model-written
  licence: MIT

- id: starter-trailing-backslash
  cwe: [CWE-125]
  description: >-
    A backslash always skips the next character, even when that is the terminating NUL, so the scan runs on
    past the string. The fix skips only a character that is not the terminator.
  vulnerable: |
    const char *skip_quoted(const char *p)
    {
        char quote = *p;

        if (quote != '"' && quote != '\'')
            return NULL;
        for (p++; *p != '\0'; p++) {
            if (*p == quote)
                return p + 1;
            if (*p == '\\')
                p++;
        }
        return NULL;
    }
  fixed: |
    const char *skip_quoted(const char *p)
    {
        char quote = *p;

        if (quote != '"' && quote != '\'')
            return NULL;
        for (p++; *p != '\0'; p++) {
            if (*p == quote)
                return p + 1;
            if (*p == '\\' && p[1] != '\0')
                p++;
        }
        return NULL;
    }
  lesson:
    purpose: Skips over a quoted string that may hold escapes.
    behaviour: >-
      Checks the opening quote, scans to the matching quote, and steps over the character after each
      backslash.
    cause:
      trigger: A string ends directly after an escape character.
      abstract: A scanner advances an extra step without checking for the end, and passes the terminator.
      detail: >-
        On an escape the cursor moves twice. When the skipped character is the terminator, the loop's test never
        sees it and reading goes on beyond the string.
    fix: Take the extra step only when the following character is not the terminator.
  source: model-written
  licence: MIT

- id: starter-back-reference
  cwe: [CWE-125]
  description: >-
    A match's distance is never compared with the amount of output produced so far, so an early match copies
    from before the start of the window. The fix rejects a distance greater than the position.
  vulnerable: |
    int lz_copy_match(struct window *win, uint16_t token)
    {
        size_t distance = (token >> 4) + 1;
        size_t length = (token & 0x0f) + 3;

        if (length > win->size - win->pos)
            return -ENOSPC;
        uint8_t *to = win->data + win->pos;
        const uint8_t *from = to - distance;
        for (size_t i = 0; i < length; i++)
            to[i] = from[i];
        win->pos += length;
        return 0;
    }
  fixed: |
    int lz_copy_match(struct window *win, uint16_t token)
    {
        size_t distance = (token >> 4) + 1;
        size_t length = (token & 0x0f) + 3;

        if (length > win->size - win->pos)
            return -ENOSPC;
        if (distance > win->pos)
            return -EINVAL;
        uint8_t *to = win->data + win->pos;
        const uint8_t *from = to - distance;
        for (size_t i = 0; i < length; i++)
            to[i] = from[i];
        win->pos += length;
        return 0;
    }
  lesson:
    purpose: Copies an LZ match within a decompression window.
    behaviour: >-
      Decodes a distance and a length from a token, checks the room left, copies bytes from earlier output,
      and advances the position.
    cause:
      trigger: Input refers further back than the amount of output produced so far.
      abstract: The destination of a copy is bounds-checked but its source is not.
      detail: >-
        An untrusted offset is subtracted from the current position with no lower bound, so the copy reads
        memory before the start of the buffer.
    fix: Reject any backward offset greater than the current position before forming the source pointer.
  source: model-written
  licence: MIT
