/* Compiles every piece of the run time, and checks what it must share with the IR. */
#include "ir/spmd_ops.h"
#include "support/limits.h"

#include "runtime/buffers.h"

#define X(enumerator, name, size) enumerator##_BYTES = (size),
enum {
    HANDLE_TYPES(X)
};
#undef X

_Static_assert(sizeof(spmd_comm) == HANDLE_COMM_BYTES, "comm");
_Static_assert(sizeof(spmd_config) == HANDLE_COMM_CONFIG_BYTES, "commConfig");
_Static_assert(sizeof(spmd_request) == HANDLE_REQUEST_BYTES, "req");
_Static_assert(sizeof(spmd_status) == HANDLE_STATUS_BYTES, "status");
_Static_assert(sizeof(spmd_stream) == HANDLE_STREAM_BYTES, "stream");
_Static_assert(sizeof(spmd_datatype) == HANDLE_DATATYPE_BYTES, "datatype");
_Static_assert(sizeof(spmd_reduction) == HANDLE_REDUCE_OP_BYTES, "reduceOp");

#include "runtime/arithmetic.h"
#include "runtime/communicators.h"
#include "runtime/folds.h"
#include "runtime/grids.h"
#include "runtime/mpi_messages.h"
#include "runtime/mpi_primitives.h"
#include "runtime/mpi_windows.h"
#include "runtime/remote.h"
#include "runtime/threads_loops.h"
#include "runtime/threads_mpi.h"

_Static_assert(sizeof(spmd_event) == HANDLE_EVENT_BYTES, "event");
_Static_assert((int)SPMD_MPI_MODELS == (int)MAX_MODELS, "models");
_Static_assert((int)SPMD_ANY == (int)ANY_SOURCE, "any source");
_Static_assert((int)SPMD_ANY == (int)ANY_TAG, "any tag");
_Static_assert((int)SPMD_NULL_PEER == (int)NULL_PEER, "null peer");
_Static_assert((int)SPMD_NO_POSITION == (int)NO_POSITION, "no position");
