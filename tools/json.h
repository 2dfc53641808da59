/* JSON, through Jansson. */
#ifndef SPMD_TOOLS_JSON_H
#define SPMD_TOOLS_JSON_H

#include <jansson.h>
#include <stdbool.h>

/* Call it first. Running out of memory then ends the tool, instead of leaving findings out. */
void prepare_json(void);
/* JSON is Unicode, while paths and names are any bytes: the stray ones become U+FFFD. NULL becomes
 * the empty string. */
json_t *text_value(const char *text);
/* Returns NULL after complaining. `advice` says how to get the file. */
json_t *read_json(const char *path, const char *advice);
/* Writes the value, to standard output if `path` is NULL, and frees it. Returns false after
 * complaining. */
bool write_json(json_t *root, const char *path);

#endif
