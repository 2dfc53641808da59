/* Reading, making and writing JSON values. */
#include "tools/json.h"

#include "tools/cli.h"
#include "tools/output.h"
#include "tools/paths.h"
#include "tools/terminal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static void *allocate(size_t size)
{
    return resize(NULL, size);
}

void prepare_json(void)
{
    json_set_alloc_funcs(allocate, free);
}

json_t *text_value(const char *text)
{
    size_t length = text ? strlen(text) : 0;
    size_t stray_size = strlen(REPLACEMENT_CHARACTER);
    char *valid = resize(NULL, length * stray_size + 1);
    size_t used = 0;
    for (size_t at = 0; at < length;) {
        uint32_t character = 0;
        size_t size = decode_character(text + at, length - at, &character);
        memcpy(valid + used, size ? text + at : REPLACEMENT_CHARACTER, size ? size : stray_size);
        used += size ? size : stray_size;
        at += size ? size : 1;
    }
    json_t *value = json_stringn(valid, used);
    free(valid);
    return value;
}

json_t *read_json(const char *path, const char *advice)
{
    size_t length = 0;
    char *text = read_file(path, &length);
    if (!text) {
        complain("cannot read '%s': %s; %s", path, strerror(errno), advice);
        return NULL;
    }
    size_t mark = starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    json_error_t error;
    json_t *root = json_loadb(text + mark, length - mark, 0, &error);
    free(text);
    if (!root && !length)
        complain("'%s' is empty; %s", path, advice);
    else if (!root)
        complain("%s:%d:%d: this is not JSON in UTF-8: %s", path, error.line, error.column,
                 error.text);
    return root;
}

bool write_json(json_t *root, const char *path)
{
    char *text = json_dumps(root, JSON_INDENT(2));
    json_decref(root);
    if (!text)
        return complain("the report could not be encoded as JSON");
    struct output output = {.path = path};
    bool is_written = write_output(&output, text, strlen(text)) && write_output(&output, "\n", 1);
    free(text);
    return close_output(&output, is_written);
}
