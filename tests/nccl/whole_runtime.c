/* All of the NCCL run time in one file, for the compiler's warnings and the linter. */
#include "runtime/nccl_messages.h"
#include "runtime/nccl_primitives.h"
#include "support/limits.h"

_Static_assert((int)SPMD_NCCL_MODELS == (int)MAX_MODELS, "models");
