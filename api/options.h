/* The options of checking, analysing and lowering. */
#ifndef SPMD_API_OPTIONS_H
#define SPMD_API_OPTIONS_H

#include "analyses/findings.h"
#include "api/context.h"
#include "lowering/lower.h"

/* Both take NULL for the defaults. The result points into the options. */
struct check_options spmd_get_check_options(const spmd_options *options);
struct lowering_options spmd_get_lowering_options(const spmd_options *options);

#endif
