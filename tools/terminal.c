/* Colour, UTF-8 and the widths of characters. */
#include "tools/terminal.h"

#include "tools/cli.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

bool is_terminal(FILE *stream)
{
    const char *kind = getenv("TERM");
    return !(kind && !strcmp(kind, "dumb")) && isatty(fileno(stream));
}

static bool wants_colour(FILE *stream)
{
    /* Remembered, since a long report asks many times. */
    static FILE *asked;
    static bool answer;
    if (stream != asked) {
        asked = stream;
        answer = !setting_named("NO_COLOR") && is_terminal(stream);
    }
    return answer;
}

size_t decode_character(const char *bytes, size_t length, uint32_t *character)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t code = (unsigned char)bytes[0];
    *character = code;
    if (code < 0x80)
        return 1;
    size_t size = code >= 0xf0 ? 4 : code >= 0xe0 ? 3 : 2;
    if (code < 0xc0 || code >= 0xf8 || size > length)
        return 0;
    code &= 0x7fU >> size;
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | ((uint32_t)bytes[i] & 0x3f);
    }
    *character = code;
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < smallest[size] || code > 0x10ffff || is_surrogate ? 0 : size;
}

/* Returns the bytes that the next character takes; `character` is 0 if it cannot be shown. */
static size_t next_visible(const char *bytes, size_t length, uint32_t *character)
{
    size_t size = decode_character(bytes, length, character);
    if (!size || (*character < ' ' && *character != '\t') ||
        (*character >= 0x7f && *character < 0xa0))
        *character = 0;
    return size ? size : 1;
}

void put_visible(FILE *stream, const char *bytes, size_t length)
{
    size_t written = 0;
    for (size_t at = 0, size = 0; at < length; at += size) {
        uint32_t character = 0;
        size = next_visible(bytes + at, length - at, &character);
        if (!character) {
            fwrite(bytes + written, 1, at - written, stream);
            fputs(REPLACEMENT_CHARACTER, stream);
            written = at + size;
        }
    }
    fwrite(bytes + written, 1, length - written, stream);
}

static int width_of(uint32_t character)
{
    if (character < 0x80)
        return 1;
    /* Loading a locale is slow, so only text that needs one pays for it. */
    static bool has_tried_locale;
    if (!has_tried_locale && !setlocale(LC_CTYPE, "C.UTF-8"))
        setlocale(LC_CTYPE, "");
    has_tried_locale = true;
    int width = wcwidth((wchar_t)character);
    return width < 0 ? 1 : width;
}

void put_blanks(FILE *stream, const char *bytes, size_t length)
{
    for (size_t at = 0; at < length;) {
        uint32_t character = 0;
        at += next_visible(bytes + at, length - at, &character);
        for (int width = width_of(character); width > 0; width--)
            fputc(character == '\t' ? '\t' : ' ', stream);
    }
}

void put_styled(FILE *stream, enum style style, const char *text)
{
    static const char *const sequences[] = {
        [STYLE_BOLD] = "\033[1m",    [STYLE_ERROR] = "\033[1;31m", [STYLE_WARNING] = "\033[1;35m",
        [STYLE_NOTE] = "\033[1;36m", [STYLE_GOOD] = "\033[1;32m",
    };
    bool is_coloured = style != STYLE_PLAIN && wants_colour(stream);
    if (is_coloured)
        fputs(sequences[style], stream);
    put_visible(stream, text, strlen(text));
    if (is_coloured)
        fputs("\033[0m", stream);
}
