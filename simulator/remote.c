/* Operations on partitioned global memory. */
#include "simulator/remote.h"

#include "simulator/actions.h"

void spmd_register_symmetric(struct process *process, int64_t address, const struct comm *comm,
                             int64_t number)
{
    (void)process, (void)address, (void)comm, (void)number;
}

void spmd_complete_writes(struct process *process)
{
    (void)process;
}

bool spmd_deliver_writes(struct machine *machine)
{
    (void)machine;
    return false;
}

void spmd_serve_spinner(struct process *process)
{
    (void)process;
}

void spmd_run_remote(struct process *process, struct step *step)
{
    spmd_give_up(process, "'%s' cannot be simulated", op_name(step->op));
}
