/* Values are integers, addresses of 4-byte cells, or UNDEFINED, whose use shows in the trace. */
#include "tests/transforms/interpreter.h"

#include "ir/evaluate.h"
#include "ir/query.h"
#include "tests/transforms/harness.h"

#define UNDEFINED INT64_MIN

enum {
    MAX_CALLS = 300,
    MAX_ROUNDS_WITHOUT_CALL = 200,
    CELLS_OF_ALLOCATION = 2,
};

struct machine {
    struct spmd_text trace;
    int64_t *values;
    VECTOR(int64_t) cells;
    VECTOR(int64_t) passed; /* On their way to block arguments or results. */
    uint64_t seed;
    unsigned block_count;
    unsigned calls;
    unsigned blocks_without_call;
    bool has_stopped;
};

static void stop(struct machine *machine, const char *reason)
{
    if (!machine->has_stopped)
        append_string(&machine->trace, reason);
    machine->has_stopped = true;
}

static int64_t use_operand(struct machine *machine, const struct spmd_op *op, uint32_t index)
{
    int64_t value = machine->values[op_operand(op, index)->id];
    if (value != UNDEFINED)
        return value;
    stop(machine, "uses an undefined value");
    return 0;
}

static void pass_operands(struct machine *machine, const struct spmd_op *op, uint32_t first)
{
    machine->passed.count = 0;
    for (uint32_t i = first; i < op->operand_count; i++)
        PUSH(machine->trace.arena, machine->passed, machine->values[op_operand(op, i)->id]);
}

static void run_op(struct machine *machine, const struct spmd_op *op);

static uint32_t find_case(const struct spmd_attr *cases, int64_t value)
{
    for (uint32_t i = 0; i < cases->count; i++)
        if (cases->integers[i] == value)
            return i + 1;
    return 0;
}

static const struct spmd_block *take_branch(struct machine *machine, const struct spmd_op *op)
{
    uint32_t taken = 0;
    if (op->kind == OP_COND_BR)
        taken = !use_operand(machine, op, 0);
    else if (op->kind == OP_SWITCH)
        taken = find_case(op_attr(op, "case_values"), use_operand(machine, op, 0));
    pass_operands(machine, op, spmd_successor_operands(op, taken).first);
    return op_successors(op)[taken];
}

/* Takes the arguments from `skipped` on from `passed`, and leaves there what the region gives.
 * Returns whether a loop goes on. */
static bool run_region(struct machine *machine, const struct spmd_block *block, uint32_t skipped)
{
    while (block && !machine->has_stopped) {
        if (++machine->blocks_without_call > MAX_ROUNDS_WITHOUT_CALL * machine->block_count)
            stop(machine, "spins");
        for (uint32_t i = skipped; i < block->argument_count; i++)
            machine->values[block->arguments[i]->id] = machine->passed.items[i - skipped];
        const struct spmd_op *op = block->first;
        for (; op != block->last && !machine->has_stopped; op = op->next)
            run_op(machine, op);
        if (op->kind == OP_LLVM_UNREACHABLE)
            stop(machine, "unreachable");
        if (machine->has_stopped)
            break;
        if (!op->successor_count) {
            pass_operands(machine, op, op->kind == OP_CONDITION);
            return op->kind != OP_CONDITION || use_operand(machine, op, 0);
        }
        block = take_branch(machine, op);
    }
    return false;
}

static void run_regions(struct machine *machine, const struct spmd_op *op)
{
    const struct spmd_block *first = op_body(op, 0);
    if (op->kind == OP_WHILE) {
        pass_operands(machine, op, 0);
        while (run_region(machine, first, 0))
            run_region(machine, op_body(op, 1), 0);
    } else if (op->kind == OP_FOR) {
        int64_t end = use_operand(machine, op, 1);
        pass_operands(machine, op, 3);
        for (int64_t i = use_operand(machine, op, 0); i < end; i += use_operand(machine, op, 2)) {
            machine->values[first->arguments[0]->id] = i;
            run_region(machine, first, 1);
        }
    } else if (op->kind == OP_IF) {
        run_region(machine, op_body(op, !use_operand(machine, op, 0)), 0);
    } else if (op->kind == OP_INDEX_SWITCH) {
        uint32_t taken = find_case(op_attr(op, "cases"), use_operand(machine, op, 0));
        run_region(machine, op_body(op, taken), 0);
    } else {
        run_region(machine, first, 0);
    }
    for (uint32_t i = 0; i < op->result_count && !machine->has_stopped; i++)
        machine->values[op_result(op, i)->id] = machine->passed.items[i];
}

/* Low answers are likelier with some seeds than with others, so that some runs get far. */
static int64_t run_call(struct machine *machine, const struct spmd_op *op)
{
    int64_t shown = use_operand(machine, op, 0);
    if (string_is(spmd_referenced_name(op), "peek"))
        shown = machine->cells.items[shown];
    spmd_append_format(&machine->trace, "%d(%lld) ", (int)op_attr(op, "site")->integer,
                       (long long)shown);
    machine->blocks_without_call = 0;
    if (string_is(spmd_referenced_name(op), "exit"))
        stop(machine, "exits");
    if (++machine->calls == MAX_CALLS)
        stop(machine, "goes on");
    uint64_t random = hash_word(hash_word(machine->seed, machine->calls), 1);
    return (int64_t)(random % (machine->seed % 4 || random / 6 % 24 == 0 ? 6 : 3));
}

static int64_t *cell_of(struct machine *machine, const struct spmd_op *op, uint32_t memory)
{
    int64_t index = op->operand_count > memory + 1 ? use_operand(machine, op, memory + 1) : 0;
    return &machine->cells.items[use_operand(machine, op, memory) + index];
}

static int64_t run_arithmetic(struct machine *machine, const struct spmd_op *op)
{
    assert_true(op_has_trait(op, SCALAR));
    struct scalar_op scalar = spmd_decode_scalar(op);
    int64_t operands[3] = {0};
    int64_t results[2] = {0};
    for (uint32_t i = 0; i < op->operand_count; i++)
        operands[i] = use_operand(machine, op, i);
    assert_int_equal(spmd_evaluate(&scalar, operands, results), EVALUATED);
    return results[0];
}

static int64_t compute(struct machine *machine, const struct spmd_op *op)
{
    switch (op->kind) {
    case OP_CONSTANT:
        return op_attr(op, "value")->integer;
    case OP_LLVM_UNDEF:
        return UNDEFINED;
    case OP_CALL:
        return run_call(machine, op);
    case OP_ALLOCA:
    case OP_LLVM_ALLOCA:
        for (int i = 0; i < CELLS_OF_ALLOCATION; i++)
            PUSH(machine->trace.arena, machine->cells, UNDEFINED);
        return (int64_t)machine->cells.count - CELLS_OF_ALLOCATION;
    case OP_MEMREF_CAST:
        return use_operand(machine, op, 0);
    case OP_LLVM_GEP:
        return use_operand(machine, op, 0) + op_attr(op, "rawConstantIndices")->integers[1];
    case OP_LOAD:
    case OP_LLVM_LOAD:
        return *cell_of(machine, op, 0);
    case OP_STORE:
    case OP_LLVM_STORE:
        return *cell_of(machine, op, 1) = use_operand(machine, op, 0);
    case OP_UNREACHABLE:
        stop(machine, "unreachable");
        return 0;
    default:
        return run_arithmetic(machine, op);
    }
}

static void run_op(struct machine *machine, const struct spmd_op *op)
{
    if (op->region_count) {
        run_regions(machine, op);
        return;
    }
    int64_t result = compute(machine, op);
    if (op->result_count)
        machine->values[op_result(op, 0)->id] = result;
}

const char *trace_program(struct spmd_arena *arena, const struct spmd_module *module, uint64_t seed)
{
    struct machine machine = {.trace = {.arena = arena},
                              .values = NEW_ARRAY(arena, int64_t, module->value_count),
                              .seed = seed,
                              .block_count = module->block_count};
    RESERVE(arena, machine.passed, 1);
    if (run_region(&machine, op_body(module_body(module)->first, 0), 0))
        spmd_append_format(&machine.trace, "returns %lld", (long long)machine.passed.items[0]);
    return spmd_finish_text(&machine.trace);
}
