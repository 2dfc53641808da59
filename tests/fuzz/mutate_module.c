/* Mutations of operations, through the API that builds them. */
#include "dictionary.h"
#include "mutate.h"

#include <stdlib.h>
#include <string.h>

enum {
    ATTEMPTS = 4
};

struct mutation {
    uint64_t *dice;
    spmd_context *context;
    spmd_module *module;
};

static spmd_op *pick_op(const struct mutation *mutation)
{
    spmd_op *root = spmd_module_get_op(mutation->module);
    spmd_op *picked = root;
    size_t seen = 0;
    for (spmd_op *op = spmd_op_walk(root, root); op; op = spmd_op_walk(root, op))
        if (!roll(mutation->dice, ++seen))
            picked = op;
    return picked;
}

/* A value of the type, or of any for NULL, from earlier in the blocks around `place`. */
static spmd_value *pick_value(const struct mutation *mutation, const spmd_op *place,
                              const spmd_type *type)
{
    spmd_value *picked = NULL;
    size_t seen = 0;
    for (; spmd_op_get_block(place); place = spmd_op_get_parent(place)) {
        const spmd_block *block = spmd_op_get_block(place);
        spmd_value *value = NULL;
        for (size_t i = 0; (value = spmd_block_get_argument(block, i)); i++)
            if ((!type || spmd_value_get_type(value) == type) && !roll(mutation->dice, ++seen))
                picked = value;
        for (spmd_op *op = spmd_block_get_first_op(block); op != place; op = spmd_op_get_next(op))
            for (size_t i = 0; (value = spmd_op_get_result(op, i)); i++)
                if ((!type || spmd_value_get_type(value) == type) && !roll(mutation->dice, ++seen))
                    picked = value;
    }
    return picked;
}

static const spmd_type *make_type(const struct mutation *mutation)
{
    return spmd_type_parse(mutation->context, pick_type(mutation->dice));
}

/* An earlier value; or a new one, which is a constant or is of unknown origin. */
static spmd_value *make_value(const struct mutation *mutation, spmd_op *place,
                              const spmd_type *type)
{
    spmd_value *value = roll(mutation->dice, 3) ? pick_value(mutation, place, type) : NULL;
    if (value)
        return value;
    type = type ? type : make_type(mutation);
    int64_t number = strtoll(pick_number(mutation->dice), NULL, 0);
    const spmd_attr *constant = spmd_attr_create_integer(mutation->context, type, number);
    if (!constant)
        constant = spmd_attr_create_float(mutation->context, type, (double)number);
    spmd_builder *builder = spmd_builder_create(mutation->module);
    spmd_builder_move_before(builder, place);
    spmd_builder_add_result(builder, type);
    if (constant)
        spmd_builder_add_attr(builder, "value", constant);
    static const char *const sources[] = {"llvm.mlir.undef", "llvm.mlir.zero", "memref.alloca",
                                          "other.op"};
    const char *name = constant ? "arith.constant" : PICK(mutation->dice, sources);
    return spmd_op_get_result(spmd_builder_insert(builder, name), 0);
}

static bool change_operand(const struct mutation *mutation, spmd_op *op)
{
    size_t index = roll(mutation->dice, spmd_op_get_operand_count(op));
    const spmd_type *type = spmd_value_get_type(spmd_op_get_operand(op, index));
    return type &&
           !spmd_op_set_operand(mutation->module, op, index,
                                make_value(mutation, op, roll(mutation->dice, 5) ? type : NULL));
}

static bool change_attribute(const struct mutation *mutation, spmd_op *op)
{
    struct text name = {0};
    write_property(mutation->dice, spmd_op_get_name(op), &name);
    const spmd_attr *value =
        roll(mutation->dice, 3) ? spmd_attr_parse(mutation->context, pick_attribute(mutation->dice))
                                : spmd_op_get_attr(pick_op(mutation), name.bytes);
    bool is_changed = value != spmd_op_get_attr(op, name.bytes) &&
                      !spmd_op_set_attr(mutation->module, op, name.bytes, value);
    free(name.bytes);
    return is_changed;
}

static bool erase_op(const struct mutation *mutation, spmd_op *op)
{
    for (size_t i = 0; i < spmd_op_get_result_count(op); i++) {
        spmd_value *result = spmd_op_get_result(op, i);
        if (spmd_value_get_users(result, NULL, 0))
            spmd_value_replace_uses(mutation->module, result,
                                    make_value(mutation, op, spmd_value_get_type(result)));
    }
    return !spmd_op_erase(mutation->module, op);
}

enum difference {
    SAME_SHAPE,
    OTHER_NAME,
    FEWER_OPERANDS,
    MORE_OPERANDS,
    OTHER_RESULTS,
    DIFFERENCE_COUNT
};

/* Makes an operation like `model` before `place`. */
static spmd_op *imitate(const struct mutation *mutation, const spmd_op *model, spmd_op *place,
                        enum difference difference)
{
    spmd_builder *builder = spmd_builder_create(mutation->module);
    spmd_builder_move_before(builder, place);
    size_t count = spmd_op_get_operand_count(model);
    count = count + (difference == MORE_OPERANDS) - (count && difference == FEWER_OPERANDS);
    for (size_t i = 0; i < count; i++) {
        spmd_value *value = spmd_op_get_operand(model, i);
        if (!value || model != place)
            value = make_value(mutation, place, spmd_value_get_type(value));
        spmd_builder_add_operand(builder, value);
    }
    count = difference == OTHER_RESULTS ? roll(mutation->dice, 3) : spmd_op_get_result_count(model);
    for (size_t i = 0; i < count; i++)
        spmd_builder_add_result(builder, difference == OTHER_RESULTS
                                             ? make_type(mutation)
                                             : spmd_value_get_type(spmd_op_get_result(model, i)));
    const spmd_attr *attrs = spmd_op_get_attrs(model);
    for (size_t i = 0; spmd_attr_get_element(attrs, i); i++)
        spmd_builder_add_attr(builder, spmd_attr_get_element_name(attrs, i),
                              spmd_attr_get_element(attrs, i));
    for (size_t i = 0; i < spmd_op_get_successor_count(model); i++)
        spmd_builder_add_successor(builder, spmd_op_get_successor(model, i));
    const char *name = spmd_op_get_name(model);
    return spmd_builder_insert(builder, difference == OTHER_NAME
                                            ? pick_operation(mutation->dice, name, strlen(name))
                                            : name);
}

static bool copy_op(const struct mutation *mutation, spmd_op *op)
{
    return !spmd_op_get_region_count(op) && imitate(mutation, op, pick_op(mutation), SAME_SHAPE);
}

static bool reshape_op(const struct mutation *mutation, spmd_op *op)
{
    enum difference difference = (enum difference)(1 + roll(mutation->dice, DIFFERENCE_COUNT - 1));
    return !spmd_op_get_region_count(op) && imitate(mutation, op, op, difference) &&
           erase_op(mutation, op);
}

bool mutate_module(uint64_t *dice, struct text *text)
{
    static bool (*const changes[])(const struct mutation *, spmd_op *) = {
        change_operand, change_operand, change_operand, change_attribute,
        erase_op,       copy_op,        copy_op,        reshape_op,
    };
    struct mutation mutation = {.dice = dice, .context = spmd_context_create()};
    mutation.module = spmd_module_parse(mutation.context, "input.mlir", text->bytes, text->length);
    bool is_changed = false;
    for (int attempt = 0; mutation.module && !is_changed && attempt < ATTEMPTS; attempt++)
        is_changed = PICK(dice, changes)(&mutation, pick_op(&mutation));
    struct text result = {0};
    is_changed =
        is_changed && !spmd_module_print(mutation.module, roll(dice, 32) ? 0 : SPMD_PRINT_GENERIC,
                                         write_text, &result);
    if (is_changed)
        overwrite(text, 0, text->length, result.bytes, result.length);
    free(result.bytes);
    spmd_context_destroy(mutation.context);
    return is_changed;
}
