/* UTF-8, one character at a time. */
#include "base/base.h"

uint32_t tc_utf8_next(const char **at)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*at)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return TC_NOT_UTF8;
    const unsigned more = bytes[0] < 0xe0 ? 1 : bytes[0] < 0xf0 ? 2 : 3;
    uint32_t character = bytes[0] & (0x3fU >> more);
    for (unsigned i = 1; i <= more; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return TC_NOT_UTF8;
        character = character << 6 | (bytes[i] & 0x3fU);
    }
    if (character < least[more] || character > 0x10ffff || (character & ~0x7ffU) == 0xd800)
        return TC_NOT_UTF8;
    *at += more;
    return character;
}

tc_utf8 tc_utf8_of(uint32_t character)
{
    static const uint32_t lead[] = {0, 0xc0, 0xe0, 0xf0};
    const unsigned more = character < 0x80      ? 0
                          : character < 0x800   ? 1
                          : character < 0x10000 ? 2
                                                : 3;
    tc_utf8 encoded = {{(char)(lead[more] | character >> 6 * more)}};
    for (unsigned i = 1; i <= more; i++)
        encoded.text[i] = (char)(0x80 | (character >> 6 * (more - i) & 0x3f));
    return encoded;
}
