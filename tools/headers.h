/* Where the headers of MPI, OpenSHMEM, CUDA and NCCL are. */
#ifndef SPMD_TOOLS_HEADERS_H
#define SPMD_TOOLS_HEADERS_H

#include "tools/cli.h"

/* The text of <spmd/annotations.h>, which the build embeds. */
extern const char text_of_annotations[];

/* Whether a compiler's name is that of a library's wrapper, such as mpicxx or oshcc. */
bool is_wrapper(const char *compiler);
/* Adds the folders of a wrapper, if it is installed. */
void add_wrapper_folders(struct string_list *folders, const char *wrapper, const char *workspace);
/* Adds the folders of every library that is installed, and one in the workspace with our own
 * headers. Returns false after complaining. */
bool add_header_folders(struct string_list *folders, const char *workspace);

#endif
