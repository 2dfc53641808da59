/* Reductions that a target lacks. It collects the operands, and the process that needs a result
 * combines them in the order of the ranks. */
#ifndef SPMD_RUNTIME_FOLDS_H
#define SPMD_RUNTIME_FOLDS_H

#include "runtime/exchanges.h"
#include "runtime/operators.h"

typedef struct {
    spmd_transaction transaction;
    spmd_operator how;
    char *operands;
    int operand_count; /* How many, from rank 0 on, make the result. */
    spmd_buffer result;
    spmd_staging staging;
} spmd_fold;

static inline void spmd_finish_fold(spmd_wrapper *wrapper)
{
    spmd_fold *fold = (spmd_fold *)wrapper;
    spmd_buffer result = SPMD_TYPED(fold->result);
    int64_t bytes = spmd_bytes_of(result);
    char *total = fold->operands;
    for (int i = 1; i < fold->operand_count; i++, total += bytes)
        spmd_apply(fold->how, total, total + bytes, fold->result.count, fold->result.type);
    if (fold->operand_count)
        spmd_transfer(result, total, bytes, false);
    spmd_unstage(&fold->staging);
    spmd_type_free(fold->result.type);
    free(fold->operands);
    spmd_finish_transaction(wrapper);
}

static inline spmd_fold *spmd_new_fold(const spmd_library *library, spmd_comm comm,
                                       enum spmd_pattern pattern, int root,
                                       spmd_reduction reduction)
{
    spmd_fold *fold = (spmd_fold *)spmd_new_transaction(sizeof *fold, library, comm, pattern, root);
    fold->transaction.wrapper.finish = spmd_finish_fold;
    fold->how = spmd_operator_of(reduction);
    return fold;
}

/* Makes room for an operand from each member. */
static inline void spmd_expect_operands(spmd_fold *fold, spmd_buffer recv, int count)
{
    spmd_transaction *own = &fold->transaction;
    spmd_buffer operand = SPMD_TYPED(recv);
    int64_t bytes = spmd_bytes_of(operand);
    own->recv.data = fold->operands = spmd_new(bytes, own->size);
    for (int rank = 0; rank < own->size; rank++)
        own->recv.parts[rank] =
            spmd_dense(fold->operands + rank * bytes, operand.count, operand.type);
    if (!count)
        return;
    spmd_require_host(own->library, recv.data);
    spmd_hold_type(recv.type);
    fold->operand_count = count;
    fold->result =
        spmd_dense(spmd_stage_values(own, &fold->staging, recv, true), recv.count, recv.type);
}

static inline spmd_request spmd_fold_reduce(const spmd_library *library, spmd_comm comm,
                                            spmd_buffer send, spmd_buffer recv,
                                            spmd_reduction reduction, int root, enum spmd_form form)
{
    spmd_fold *fold = spmd_new_fold(library, comm, SPMD_TO_ROOT, root, reduction);
    spmd_transaction *own = &fold->transaction;
    spmd_set_part(own, &own->send, root, send);
    if (own->rank == root)
        spmd_expect_operands(fold, recv, own->size);
    return spmd_transact(own, false, form);
}

static inline spmd_request spmd_fold_first(const spmd_library *library, spmd_comm comm,
                                           spmd_buffer send, spmd_buffer recv,
                                           spmd_reduction reduction, int count, enum spmd_form form)
{
    spmd_fold *fold = spmd_new_fold(library, comm, SPMD_SAME_TO_ALL, 0, reduction);
    spmd_transaction *own = &fold->transaction;
    spmd_set_part(own, &own->send, own->rank, send);
    spmd_expect_operands(fold, recv, count);
    return spmd_transact(own, false, form);
}

static inline spmd_request spmd_fold_allreduce(const spmd_library *library, spmd_comm comm,
                                               spmd_buffer send, spmd_buffer recv,
                                               spmd_reduction reduction, enum spmd_form form)
{
    return spmd_fold_first(library, comm, send, recv, reduction, library->size(comm), form);
}

static inline spmd_request spmd_fold_scan(const spmd_library *library, spmd_comm comm,
                                          spmd_buffer send, spmd_buffer recv,
                                          spmd_reduction reduction, enum spmd_form form)
{
    return spmd_fold_first(library, comm, send, recv, reduction, library->rank(comm) + 1, form);
}

static inline spmd_request spmd_fold_exscan(const spmd_library *library, spmd_comm comm,
                                            spmd_buffer send, spmd_buffer recv,
                                            spmd_reduction reduction, enum spmd_form form)
{
    return spmd_fold_first(library, comm, send, recv, reduction, library->rank(comm), form);
}

/* Without counts, each member gets the count of `send`. */
static inline spmd_request spmd_reduce_scatterv(const spmd_library *library, spmd_comm comm,
                                                spmd_buffer send, spmd_parts recv,
                                                spmd_reduction reduction, enum spmd_form form)
{
    bool is_native = library->reduces_parts && spmd_is_plain_reduction(reduction, send.type);
    spmd_fold *fold = spmd_new_fold(
        library, comm, is_native ? SPMD_REDUCED_PARTS : SPMD_EACH_TO_EACH, 0, reduction);
    spmd_transaction *own = &fold->transaction;
    spmd_set_parts(own, &own->send, spmd_parts_of(send, recv.counts, NULL, NULL));
    recv.whole.count = own->send.parts[own->rank].count;
    own->exchange.reduction = reduction;
    if (is_native)
        spmd_set_part(own, &own->recv, own->rank, recv.whole);
    else
        spmd_expect_operands(fold, recv.whole, own->size);
    return spmd_transact(own, is_native && send.data == recv.whole.data, form);
}

static inline spmd_request spmd_fold_reduce_scatter(const spmd_library *library, spmd_comm comm,
                                                    spmd_buffer send, spmd_buffer recv,
                                                    spmd_reduction reduction, enum spmd_form form)
{
    return spmd_reduce_scatterv(library, comm, send, spmd_parts_of(recv, NULL, NULL, NULL),
                                reduction, form);
}

#endif
