/* Compares the arguments that the members pass to a task operation. */
#include "ir/print.h"
#include "simulator/task_flow.h"

#include <inttypes.h>

struct pair {
    struct machine *machine;
    const struct request *calls[2];
};

/* `position` is that of the operand which differs, or UINT32_MAX. Returns false. */
static bool report(const struct pair *pair, uint32_t position, const char *what, const char *first,
                   const char *second)
{
    const struct request *left = pair->calls[0];
    const struct request *right = pair->calls[1];
    struct fault *fault =
        spmd_add_fault(pair->machine, RULE_COLLECTIVE_ARGUMENT, left->step,
                       "%s gets the %s %s on rank %u but %s on rank %u", name_of(left->step), what,
                       first, left->process->rank, second, right->process->rank);
    if (!fault)
        return false;
    struct traveller travellers[] = {{left->process, left->trace_length},
                                     {right->process, right->trace_length}};
    struct divergence divergence = spmd_find_divergence(travellers, left->comm);
    spmd_explain_divergence(fault, travellers, &divergence);
    fault->blocks = true;
    if (left->step != right->step) {
        spmd_note_fault(fault, right->step->op, "rank %u calls it here", right->process->rank);
        PUSH(pair->machine->arena, fault->involved, right->step->op);
    } else if (position < left->step->op->operand_count) {
        fault->value = op_operand(left->step->op, position);
    }
    return false;
}

static bool texts_agree(const struct pair *pair, const char *what, const char *first,
                        const char *second)
{
    return !strcmp(first, second) || report(pair, UINT32_MAX, what, first, second);
}

static const char *describe_number(const struct pair *pair, uint32_t position, struct cell number)
{
    const struct spmd_op *op = pair->calls[0]->step->op;
    return position < op->operand_count && op_operand(op, position)->type->kind == TYPE_FLOAT
               ? spmd_format(pair->machine->arena, "%.17g", real_of_bits(number.bits))
               : spmd_format(pair->machine->arena, "%" PRId64, number.bits);
}

static bool numbers_agree(const struct pair *pair, uint32_t position, const char *what,
                          struct cell first, struct cell second)
{
    return first.bits == second.bits || is_doubtful(mix_marks(first.mark, second.mark)) ||
           report(pair, position, what, describe_number(pair, position, first),
                  describe_number(pair, position, second));
}

static bool functions_agree(const struct pair *pair, const char *attribute, const char *what)
{
    const struct spmd_attr *first = op_attr(pair->calls[0]->step->op, attribute);
    const struct spmd_attr *second = op_attr(pair->calls[1]->step->op, attribute);
    if (first && second ? first->text == second->text : first == second)
        return true;
    struct spmd_arena *arena = pair->machine->arena;
    return report(pair, UINT32_MAX, what,
                  first ? spmd_format(arena, "'%s'", first->text->text) : "cyclic",
                  second ? spmd_format(arena, "'%s'", second->text->text) : "cyclic");
}

static const char *describe_type(const struct pair *pair, const struct spmd_type *type)
{
    struct spmd_text text = {.arena = pair->machine->arena};
    spmd_append_type(&text, type);
    return spmd_finish_text(&text);
}

static const char *name_of_tree(const struct step *creation)
{
    const struct spmd_attr *tree = op_attr(creation->op, "tree");
    return tree ? tree->text->text : "binomial";
}

static bool owners_agree(const struct pair *pair, const struct tiled *left,
                         const struct tiled *right)
{
    for (size_t i = 0; i < left->owners.count; i++) {
        if (left->owners.items[i] == right->owners.items[i])
            continue;
        struct task_operand tile = tile_at(left, (int64_t)i);
        return numbers_agree(pair, UINT32_MAX,
                             spmd_format(pair->machine->arena, "tile %s with the owner",
                                         spmd_describe_tile(pair->machine, &tile)),
                             plain_cell(left->owners.items[i]), plain_cell(right->owners.items[i]));
    }
    return true;
}

static bool creations_agree(const struct pair *pair, const struct tiled *left,
                            const struct tiled *right)
{
    if (left->type != right->type)
        return report(pair, UINT32_MAX, "type", describe_type(pair, left->type),
                      describe_type(pair, right->type));
    uint32_t rank = tiled_rank(left->type);
    bool agree =
        texts_agree(pair, "tree", name_of_tree(left->origin), name_of_tree(right->origin)) &&
        functions_agree(pair, "owner", "mapping");
    for (uint32_t i = 0; agree && i < rank; i++)
        agree = numbers_agree(pair, 1 + i, "size", plain_cell(left->sizes[i].bits),
                              plain_cell(right->sizes[i].bits)) &&
                numbers_agree(pair, 1 + rank + i, "tile size", plain_cell(left->tile_sizes[i].bits),
                              plain_cell(right->tile_sizes[i].bits));
    for (uint32_t i = left->owner ? rank : 0, position = 1 + 2 * rank;
         agree && i < left->mapping_count; i++)
        agree = numbers_agree(pair, position++, left->owner ? "mapping's argument" : "grid size",
                              left->mapping[i], right->mapping[i]);
    return agree && owners_agree(pair, left, right);
}

static const char *describe_data(const struct pair *pair, const struct tiled *data)
{
    return spmd_format(pair->machine->arena, "made in line %u by task operation %" PRIu64,
                       data->origin->op->location.line, data->number + 1);
}

static bool operands_agree(const struct pair *pair, uint32_t index, uint32_t position)
{
    const struct task_operand *left = &pair->calls[0]->task->operands[index];
    const struct task_operand *right = &pair->calls[1]->task->operands[index];
    if (!texts_agree(pair, "mode", spmd_access_mode_names[left->mode],
                     spmd_access_mode_names[right->mode]))
        return false;
    if (!left->data)
        return numbers_agree(pair, position, "value", left->value, right->value);
    if (left->data->number != right->data->number)
        return report(pair, position, "data", describe_data(pair, left->data),
                      describe_data(pair, right->data));
    for (uint32_t i = 0; i < 2; i++)
        if (left->indices[i] != right->indices[i])
            return report(pair, position + 1 + i, "tile", spmd_describe_tile(pair->machine, left),
                          spmd_describe_tile(pair->machine, right));
    return true;
}

static bool calls_agree(const struct pair *pair)
{
    const struct spmd_op *op = pair->calls[0]->step->op;
    const struct task_call *left = pair->calls[0]->task;
    const struct task_call *right = pair->calls[1]->task;
    if (op->kind == OP_TASK_CREATE)
        return creations_agree(pair, left->operands->data, right->operands->data);
    if (op->kind != OP_TASK_SUBMIT)
        return operands_agree(pair, 0, 0) && functions_agree(pair, "init", "init function") &&
               functions_agree(pair, "combine", "combine function");
    if (!functions_agree(pair, "kernel", "kernel"))
        return false;
    FOR_EACH_TASK_ARGUMENT (argument, op)
        if (!operands_agree(pair, argument.parameter, argument.operand))
            return false;
    return numbers_agree(pair, spmd_task_rank(op) ? op->operand_count - 1 : UINT32_MAX, "rank",
                         plain_cell(left->rank), plain_cell(right->rank));
}

bool spmd_task_calls_agree(const struct meeting *meeting)
{
    const struct request *first = meeting->calls[0];
    for (uint32_t i = 1; i < meeting->comm->size; i++)
        if (!calls_agree(&(struct pair){first->process->machine, {first, meeting->calls[i]}}))
            return false;
    return true;
}
