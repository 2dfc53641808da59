/* Operations on partitioned global memory. */
#include "simulator/actions.h"

void spmd_run_remote(struct process *process, struct step *step)
{
    spmd_give_up(process, "'%s' cannot be simulated", op_name(step->op));
}
