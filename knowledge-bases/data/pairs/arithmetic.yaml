- id: starter-table-size-product
  cwe: [CWE-190, CWE-787]
  description: >-
    The entry count from the file is multiplied in 32 bits, so a huge count wraps to a small size that passes
    the length check and the allocation, while the loop runs for the full count. The fix bounds the count by
    division before multiplying.
  vulnerable: |
    uint32_t *read_offset_table(const uint8_t *box, size_t len, uint32_t *count_out)
    {
        if (len < 4)
            return NULL;
        uint32_t count = get_be32(box);
        uint32_t bytes = count * 4;
        if (bytes == 0 || bytes > len - 4)
            return NULL;
        uint32_t *table = malloc(bytes);
        if (!table)
            return NULL;
        for (uint32_t i = 0; i < count; i++)
            table[i] = get_be32(box + 4 + 4 * (size_t)i);
        *count_out = count;
        return table;
    }
  fixed: |
    uint32_t *read_offset_table(const uint8_t *box, size_t len, uint32_t *count_out)
    {
        if (len < 4)
            return NULL;
        uint32_t count = get_be32(box);
        if (count > UINT32_MAX / 4)
            return NULL;
        uint32_t bytes = count * 4;
        if (bytes == 0 || bytes > len - 4)
            return NULL;
        uint32_t *table = malloc(bytes);
        if (!table)
            return NULL;
        for (uint32_t i = 0; i < count; i++)
            table[i] = get_be32(box + 4 + 4 * (size_t)i);
        *count_out = count;
        return table;
    }
  lesson:
    purpose: Reads a table of 32-bit offsets from a container box into a new array.
    behaviour: >-
      Reads the entry count, multiplies it into a byte size, checks that against the input, allocates the
      array, and decodes each entry into it.
    cause:
      trigger: Input declares so many elements that their total width does not fit the arithmetic used.
      abstract: >-
        A multiplication that sizes an allocation can wrap, while the loop that fills it runs for the unwrapped
        number.
      detail: >-
        An untrusted number of elements is multiplied by the element width with no upper limit. The wrapped
        product passes validation and yields a small block, which the loop then overruns.
    fix: >-
      Before multiplying, refuse any number of elements above the largest representable value divided by the
      element width.
  source: model-written
  licence: MIT

- id: starter-decimal-accumulator
  cwe: [CWE-190]
  description: >-
    Digits are accumulated in an int and the limit is checked only at the end, so a long number overflows
    first and may come out small or negative. The fix checks before each step.
  vulnerable: |
    int parse_content_length(const char *text, int limit)
    {
        int value = 0;

        if (*text == '\0')
            return -EINVAL;
        for (; *text; text++) {
            if (*text < '0' || *text > '9')
                return -EINVAL;
            int digit = *text - '0';
            value = value * 10 + digit;
        }
        return value > limit ? -EFBIG : value;
    }
  fixed: |
    int parse_content_length(const char *text, int limit)
    {
        int value = 0;

        if (*text == '\0')
            return -EINVAL;
        for (; *text; text++) {
            if (*text < '0' || *text > '9')
                return -EINVAL;
            int digit = *text - '0';
            if (value > (INT_MAX - digit) / 10)
                return -EFBIG;
            value = value * 10 + digit;
        }
        return value > limit ? -EFBIG : value;
    }
  lesson:
    purpose: Parses a decimal content length and holds it to a limit.
    behaviour: >-
      Refuses an empty string and non-digits, accumulates the digits into an integer, then compares the result
      with the limit.
    cause:
      trigger: Input holds a numeral longer than the accumulator can represent.
      abstract: A number is range-checked only after the arithmetic that builds it may have overflowed.
      detail: >-
        Each step multiplies and adds into a signed accumulator unchecked. After an overflow the result can be
        small or negative, and passes the final comparison.
    fix: Before each step, test that the multiplication and addition will stay representable, and fail if not.
  source: model-written
  licence: MIT

- id: starter-wrapping-range-check
  cwe: [CWE-190, CWE-125]
  description: >-
    The sum of a section's offset and size wraps in 32 bits, so a huge size passes the range check and the
    caller gets a view that reaches far outside the image. The fix compares by subtraction.
  vulnerable: |
    int section_view(const uint8_t *image, uint32_t image_len, struct view *out)
    {
        if (image_len < 8)
            return -EINVAL;
        uint32_t offset = get_be32(image);
        uint32_t size = get_be32(image + 4);

        if (offset < 8 || offset + size > image_len)
            return -ERANGE;
        out->data = image + offset;
        out->len = size;
        return 0;
    }
  fixed: |
    int section_view(const uint8_t *image, uint32_t image_len, struct view *out)
    {
        if (image_len < 8)
            return -EINVAL;
        uint32_t offset = get_be32(image);
        uint32_t size = get_be32(image + 4);

        if (offset < 8 || offset > image_len || size > image_len - offset)
            return -ERANGE;
        out->data = image + offset;
        out->len = size;
        return 0;
    }
  lesson:
    purpose: Gives a view of one section inside a binary image.
    behaviour: >-
      Reads the section's offset and size from the header, checks the range against the image's length, and
      stores a pointer and a length.
    cause:
      trigger: Input gives a start and an extent whose sum exceeds the width of their type.
      abstract: A range check adds two untrusted numbers, and the sum can wrap to a value that passes.
      detail: >-
        The end of a region is computed in fixed-width arithmetic and compared with the buffer's length. A huge
        extent wraps the sum, so the caller receives a region that reaches outside the buffer.
    fix: Check the start against the buffer's length, then compare the extent with what remains, by subtraction.
  source: model-written
  licence: MIT

- id: starter-sub-byte-samples
  cwe: [CWE-369]
  description: >-
    Both header fields are checked for zero, but fewer than eight bits per sample truncate to a frame size of
    zero, which is then the divisor. The fix checks the computed divisor.
  vulnerable: |
    int audio_read_format(struct audio *audio, const uint8_t *hdr, size_t len)
    {
        if (len < 8)
            return -EINVAL;
        uint32_t channels = get_be16(hdr);
        uint32_t bits = get_be16(hdr + 2);

        if (channels == 0 || bits == 0 || bits > 64)
            return -EINVAL;
        audio->frame_size = channels * (bits / 8);
        audio->frames = get_be32(hdr + 4) / audio->frame_size;
        return 0;
    }
  fixed: |
    int audio_read_format(struct audio *audio, const uint8_t *hdr, size_t len)
    {
        if (len < 8)
            return -EINVAL;
        uint32_t channels = get_be16(hdr);
        uint32_t bits = get_be16(hdr + 2);

        if (channels == 0 || bits == 0 || bits > 64)
            return -EINVAL;
        audio->frame_size = channels * (bits / 8);
        if (audio->frame_size == 0)
            return -EINVAL;
        audio->frames = get_be32(hdr + 4) / audio->frame_size;
        return 0;
    }
  lesson:
    purpose: Reads an audio header and works out the frame size and the number of frames.
    behaviour: >-
      Reads the channel count and sample width, validates them, computes the frame size, and divides the data
      length by it.
    cause:
      trigger: Input gives a field that is not zero but is small enough to round down to zero.
      abstract: The inputs of a divisor are validated, but the derived divisor can still be zero.
      detail: >-
        An untrusted field passes a test for zero and then goes through a truncating division. The result, now
        zero, becomes a factor of a later divisor.
    fix: Test the computed divisor itself for zero just before dividing, and reject the input.
  source: model-written
  licence: MIT

- id: starter-pooling-stride
  cwe: [CWE-369]
  description: >-
    The stride comes from the model file and only negative values are refused, so a stride of zero divides by
    zero. The fix requires a positive stride.
  vulnerable: |
    int pool_output_shape(const struct pool_params *params, const int input[2], int output[2])
    {
        for (int axis = 0; axis < 2; axis++) {
            int window = params->window[axis];
            int stride = params->stride[axis];

            if (window <= 0 || window > input[axis] || stride < 0)
                return -EINVAL;
            output[axis] = (input[axis] - window) / stride + 1;
        }
        return 0;
    }
  fixed: |
    int pool_output_shape(const struct pool_params *params, const int input[2], int output[2])
    {
        for (int axis = 0; axis < 2; axis++) {
            int window = params->window[axis];
            int stride = params->stride[axis];

            if (window <= 0 || window > input[axis] || stride <= 0)
                return -EINVAL;
            output[axis] = (input[axis] - window) / stride + 1;
        }
        return 0;
    }
  lesson:
    purpose: Computes the output shape of a two-dimensional pooling layer.
    behaviour: >-
      For each axis, validates the window and the stride, and divides the remaining input extent by the
      stride.
    cause:
      trigger: An untrusted step parameter is exactly zero.
      abstract: Validation of a divisor refuses negative values but lets zero through.
      detail: >-
        A configuration value is checked with a strict comparison against zero and is then divided by, so the
        boundary value crashes the process.
    fix: Require the divisor to be strictly positive before it is used.
  source: model-written
  licence: MIT

- id: starter-no-live-backend
  cwe: [CWE-369]
  description: >-
    The list is known not to be empty, but the modulus is the weight of the healthy backends alone, which is
    zero when all are down. The fix tests that total.
  vulnerable: |
    const struct backend *pick_backend(const struct backend *list, uint16_t count, uint32_t hash)
    {
        uint32_t total = 0;

        for (size_t i = 0; i < count; i++)
            total += list[i].healthy ? list[i].weight : 0;
        if (count == 0)
            return NULL;
        uint32_t point = hash % total;
        for (size_t i = 0; i < count; i++) {
            if (!list[i].healthy)
                continue;
            if (point < list[i].weight)
                return &list[i];
            point -= list[i].weight;
        }
        return NULL;
    }
  fixed: |
    const struct backend *pick_backend(const struct backend *list, uint16_t count, uint32_t hash)
    {
        uint32_t total = 0;

        for (size_t i = 0; i < count; i++)
            total += list[i].healthy ? list[i].weight : 0;
        if (total == 0)
            return NULL;
        uint32_t point = hash % total;
        for (size_t i = 0; i < count; i++) {
            if (!list[i].healthy)
                continue;
            if (point < list[i].weight)
                return &list[i];
            point -= list[i].weight;
        }
        return NULL;
    }
  lesson:
    purpose: Picks a healthy backend by weight from a hash.
    behaviour: >-
      Sums the weights of the healthy backends, reduces the hash by that sum, and walks the list to the
      backend that holds that point.
    cause:
      trigger: A collection is not empty, but none of its members contributes to a sum.
      abstract: The guard before a remainder operation tests a related quantity instead of the modulus.
      detail: >-
        The modulus is a sum over only the eligible members. The code checks that members exist, which does not
        keep the sum from being zero.
    fix: Test the sum that serves as the modulus for zero, and leave early when it is.
  source: model-written
  licence: MIT
