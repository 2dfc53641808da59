/* What the JSON and the SARIF report share. */
#ifndef SPMD_TOOLS_JSON_H
#define SPMD_TOOLS_JSON_H

#include <jansson.h>
#include <spmd/spmd.h>

/* Call it first. Running out of memory then ends the tool, instead of leaving findings out. */
void prepare_json(void);
/* JSON is Unicode, while paths and names are any bytes: the stray ones become U+FFFD. */
json_t *text_value(const char *text);
/* An object with the verdict and what it rests on. */
json_t *summary_value(const spmd_report *report);
/* Writes the value to standard output and frees it. Returns false after complaining. */
bool write_json(json_t *root);

#endif
