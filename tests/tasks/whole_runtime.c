/* Compiles every piece of the StarPU target's run time. */
#include "runtime/starpu_tasks.h"
