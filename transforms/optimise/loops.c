#include "transforms/optimise/loops.h"

#include "support/checked.h"
#include "support/limits.h"
#include "transforms/optimise/effects.h"

enum {
    LONGEST_INCREMENT = 4 * LARGEST_UNROLL_FACTOR,
    LARGEST_STEP = 1 << 30,
};

struct spmd_value *spmd_look_through_head(const struct counted_loop *loop, struct spmd_value *value)
{
    return loop->head && value->is_argument && value->block == loop->body
               ? op_operand(loop->head->last, 1 + value->index)
               : value;
}

/* Returns the operand to which the operation adds a constant, or NULL. */
static struct spmd_value *read_increment(const struct spmd_op *op, int64_t *amount)
{
    *amount = 0;
    if (op->kind == OP_ADDI && spmd_constant_integer(op_operand(op, 0), amount))
        return op_operand(op, 1);
    if (op->kind == OP_ADDI || op->kind == OP_SUBI) {
        bool is_known = spmd_constant_integer(op_operand(op, 1), amount) &&
                        (op->kind == OP_ADDI || checked_multiply(*amount, -1, amount));
        return is_known ? op_operand(op, 0) : NULL;
    }
    struct mixed_value terms[MAX_TYPE_DEPTH + 1];
    int count = op->kind == OP_LLVM_GEP ? spmd_gep_terms(op, terms) : -1;
    for (int i = 0; i < count; i++) {
        int64_t term = 1;
        if ((terms[i].value && !spmd_constant_integer(terms[i].value, &term)) ||
            !checked_multiply(term, terms[i].constant, &term) ||
            !checked_add(*amount, term, amount))
            return NULL;
    }
    return count < 0 ? NULL : op_operand(op, 0);
}

bool spmd_has_no_signed_wrap(const struct spmd_op *op)
{
    const struct spmd_attr *flags = op_attr(op, "overflowFlags");
    return flags && flags->kind == ATTR_OPAQUE && strstr(flags->text->text, "nsw");
}

static bool loads_global(struct spmd_op *op)
{
    struct element_access access;
    const struct spmd_op *address =
        spmd_read_access(op, &access) ? defining_op(accessed_memory(&access)) : NULL;
    return address && op->kind == OP_LLVM_LOAD && address->kind == OP_LLVM_ADDRESSOF;
}

/* Of a counter that goes up by a variable. That is read before the loop is known to run, so it must
 * be safe to evaluate. Whether a global stays the same is tested as for a bound. */
static struct induction read_variable_step(const struct counted_loop *loop, uint32_t counter)
{
    const struct spmd_op *sum = defining_op(op_operand(loop->body->last, counter));
    for (uint32_t side = 0; sum && sum->kind == OP_ADDI && side < 2; side++) {
        struct spmd_value *step = op_operand(sum, 1 - side);
        const struct spmd_op *cast = defining_op(step);
        struct spmd_value *source =
            cast && (cast->kind == OP_EXTSI || cast->kind == OP_EXTUI) ? op_operand(cast, 0) : step;
        if (spmd_look_through_head(loop, op_operand(sum, side)) == loop->state[counter] &&
            step->type->width >= 8 && step->type->width <= 64 &&
            (!spmd_is_defined_in(loop->op, source) ||
             (defining_op(source) && loads_global(source->op))))
            return (struct induction){true, spmd_has_no_signed_wrap(sum), {.value = step}};
    }
    return (struct induction){0};
}

static struct induction read_induction(const struct counted_loop *loop,
                                       const struct spmd_value *current, struct spmd_value *next)
{
    const struct spmd_type *type = current->type;
    bool is_number = type_is_integer_like(type) && type->width >= 8 && type->width <= 64;
    struct induction induction = {.never_wraps = true};
    int64_t *step = &induction.step.constant;
    for (int i = 0; i < LONGEST_INCREMENT && (is_number || type->kind == TYPE_POINTER); i++) {
        next = spmd_look_through_head(loop, next);
        induction.exists = next == current;
        const struct spmd_op *op = defining_op(next);
        int64_t amount = 0;
        next = op ? read_increment(op, &amount) : NULL;
        if (!next || !checked_add(*step, amount, step))
            break;
        induction.never_wraps &= spmd_has_no_signed_wrap(op);
    }
    induction.exists &= *step > -LARGEST_STEP && *step < LARGEST_STEP &&
                        (!is_number || sign_extend(*step, type->width) == *step);
    return induction;
}

/* Tries one side of the comparison as the counter. */
static bool read_counter(struct counted_loop *loop, const struct spmd_op *comparison, uint32_t side)
{
    int64_t predicate = op_attr(comparison, "predicate")->integer;
    struct spmd_value *counter = op_operand(comparison, side);
    bool is_widened = defining_op(counter) && counter->op->kind == OP_EXTSI;
    if (is_widened)
        counter = op_operand(counter->op, 0);
    if (!counter->is_argument || counter->block != loop->head || predicate == CMP_EQ)
        return false;
    struct induction *induction = &loop->inductions[counter->index];
    struct induction variable =
        induction->exists ? (struct induction){0} : read_variable_step(loop, counter->index);
    const struct induction *found = variable.exists ? &variable : induction;
    int64_t step = found->step.constant;
    bool ascends = variable.exists || step > 0;
    bool is_unit = step == 1 || step == -1;
    bool is_less = (predicate == CMP_SLT || predicate == CMP_SLE || predicate == CMP_ULT ||
                    predicate == CMP_ULE) == (side == 0);
    loop->counter = counter->index;
    loop->bound = op_operand(comparison, 1 - side);
    loop->is_signed = predicate < CMP_ULT;
    loop->is_inclusive = predicate == CMP_SLE || predicate == CMP_SGE || predicate == CMP_ULE ||
                         predicate == CMP_UGE;
    if (!found->exists || (!step && !variable.exists) ||
        (predicate == CMP_NE ? variable.exists : is_less != ascends) ||
        (is_widened && (!found->never_wraps || loop->bound->type->width != 64)))
        return false;
    *induction = *found;
    loop->is_widened = is_widened;
    loop->is_exhaustive =
        predicate != CMP_NE && step &&
        ((is_unit && !loop->is_inclusive) || (loop->is_signed && induction->never_wraps));
    return true;
}

static bool read_test(struct counted_loop *loop, struct obstacle *obstacle)
{
    FOR_EACH_OP (op, loop->head) {
        struct element_access access;
        if (op->next && !spmd_only_computes(op) &&
            !(spmd_read_access(op, &access) && !access.writes && !access.is_remote))
            return obstruct(obstacle, op, "the number of iterations is not known at its start");
    }
    const struct spmd_op *test = defining_op(op_operand(loop->head->last, 0));
    return (test && (test->kind == OP_CMPI || test->kind == OP_LLVM_ICMP) &&
            (read_counter(loop, test, 0) || read_counter(loop, test, 1))) ||
           obstruct(obstacle, NULL, "the number of iterations is not known at its start");
}

static bool read_range(struct counted_loop *loop, struct obstacle *obstacle)
{
    struct spmd_value *step = op_operand(loop->op, 2);
    struct induction *counter = &loop->inductions[0];
    loop->bound = op_operand(loop->op, 1);
    loop->is_signed = !op_attr(loop->op, "unsignedCmp");
    loop->is_exhaustive =
        spmd_constant_integer(step, &counter->step.constant) && counter->step.constant > 0;
    counter->exists = true;
    counter->never_wraps = loop->is_signed;
    counter->step.value = loop->is_exhaustive ? NULL : step;
    return step->type->width <= 64 || obstruct(obstacle, NULL, "its counter has over 64 bits");
}

bool spmd_read_loop(struct optimiser *optimiser, struct spmd_op *op, struct counted_loop *loop,
                    struct obstacle *obstacle)
{
    if (op->kind == OP_PARALLEL)
        return obstruct(obstacle, NULL, "its iterations run on several threads");
    bool is_for = op->kind == OP_FOR;
    uint32_t count = op_body(op, 0)->argument_count;
    *loop = (struct counted_loop){
        .op = op,
        .head = is_for ? NULL : op_body(op, 0),
        .body = op_body(op, !is_for),
        .state_count = count,
        .state = op_body(op, 0)->arguments,
        .initial = NEW_ARRAY(optimiser->arena, struct spmd_value *, count),
        .inductions = NEW_ARRAY(optimiser->arena, struct induction, count),
    };
    for (uint32_t i = 0; i < count; i++) {
        loop->initial[i] = op_operand(op, is_for && i ? i + 2 : i);
        if (i >= is_for)
            loop->inductions[i] =
                read_induction(loop, loop->state[i], op_operand(loop->body->last, i - is_for));
    }
    return is_for ? read_range(loop, obstacle) : read_test(loop, obstacle);
}

static void copy_block(struct ir_builder *builder, struct spmd_arena *arena,
                       const struct spmd_block *block, struct spmd_map *copies)
{
    for (const struct spmd_op *op = block->first; op->next; op = op->next)
        spmd_put_copy(builder, arena, copies, op);
}

static void enter_iteration(struct ir_builder *builder, struct spmd_arena *arena,
                            const struct counted_loop *loop, struct spmd_value *const *state,
                            struct spmd_map *copies)
{
    for (uint32_t i = 0; i < loop->state_count; i++)
        spmd_map_put(arena, copies, address_key(loop->state[i]), state[i]);
    if (!loop->head)
        return;
    copy_block(builder, arena, loop->head, copies);
    for (uint32_t i = 0; i < loop->body->argument_count; i++)
        spmd_map_put(arena, copies, address_key(loop->body->arguments[i]),
                     spmd_copy_of(copies, op_operand(loop->head->last, 1 + i)));
}

void spmd_put_iteration(struct ir_builder *builder, struct spmd_arena *arena,
                        const struct counted_loop *loop, struct spmd_value **state,
                        struct spmd_map *copies)
{
    enter_iteration(builder, arena, loop, state, copies);
    copy_block(builder, arena, loop->body, copies);
    uint32_t first = !loop->head;
    if (first)
        state[0] = spmd_put_binary(builder, OP_ADDI, state[0], op_operand(loop->op, 2));
    for (uint32_t i = first; i < loop->state_count; i++)
        state[i] = spmd_copy_of(copies, op_operand(loop->body->last, i - first));
}

static struct spmd_op *put_region_op(struct ir_builder *builder, enum op_kind kind,
                                     uint32_t operand_count, struct spmd_value *const *state,
                                     uint32_t count)
{
    struct spmd_module *module = builder->module;
    struct spmd_op *op =
        spmd_create_op(module, kind, operand_count, count, kind == OP_IF ? 2 : 1, 0);
    op->location = builder->location;
    op->has_written_location = builder->has_written_location;
    for (uint32_t i = 0; i < count; i++)
        op_result(op, i)->type = state[i]->type;
    for (uint32_t i = 0; i < op->region_count; i++)
        spmd_append_block(op_region(op, i), spmd_create_block(module));
    spmd_insert_op(builder->block, builder->before, op);
    builder->block = op_body(op, 0);
    builder->before = NULL;
    return op;
}

struct spmd_value *spmd_open_loop(struct ir_builder *builder, struct spmd_value *end,
                                  struct spmd_value *step, struct spmd_value **state,
                                  uint32_t count)
{
    struct spmd_value *range[] = {spmd_put_number(builder, 0), end, step};
    struct spmd_op *op = put_region_op(builder, OP_FOR, 3 + count, state, count);
    struct spmd_value *counter = spmd_add_argument(builder->module, builder->block, end->type);
    for (uint32_t i = 0; i < 3; i++)
        spmd_set_operand(op, i, range[i]);
    for (uint32_t i = 0; i < count; i++) {
        spmd_set_operand(op, 3 + i, state[i]);
        state[i] = spmd_add_argument(builder->module, builder->block, state[i]->type);
    }
    return counter;
}

void spmd_open_guard(struct ir_builder *builder, struct spmd_value *flag,
                     struct spmd_value *const *state, uint32_t count)
{
    struct spmd_op *op = put_region_op(builder, OP_IF, 1, state, count);
    spmd_set_operand(op, 0, flag);
    struct ir_builder other = *builder;
    other.block = op_body(op, 1);
    spmd_build(&other, OP_YIELD, &(struct op_parts){.operands = state, .operand_count = count});
}

void spmd_yield_state(struct ir_builder *builder, struct spmd_value **state, uint32_t count)
{
    struct spmd_op *op = builder->block->region->op;
    spmd_build(builder, OP_YIELD, &(struct op_parts){.operands = state, .operand_count = count});
    for (uint32_t i = 0; i < count; i++)
        state[i] = op_result(op, i);
    builder->block = op->block;
    builder->before = op->next;
}

void spmd_resume_loop(const struct counted_loop *loop, struct spmd_value *const *state)
{
    for (uint32_t i = 0; i < loop->state_count; i++)
        spmd_set_operand(loop->op, !loop->head && i ? i + 2 : i, state[i]);
}

void spmd_drop_loop(struct optimiser *optimiser, const struct counted_loop *loop,
                    struct spmd_value *const *state)
{
    struct ir_builder builder = spmd_builder_before(optimiser->module, loop->op);
    struct spmd_map copies = {0};
    enter_iteration(&builder, optimiser->arena, loop, state, &copies);
    for (uint32_t i = 0; i < loop->op->result_count; i++)
        spmd_replace_uses(op_result(loop->op, i),
                          spmd_copy_of(&copies, loop->body->arguments[i + !loop->head]));
    spmd_erase_op(loop->op);
}
