/* Datatypes and operators. A derived datatype has a signature, on which the members of a collective
 * must agree, and a layout, which is each process's own and decides the bytes that are written. */
#include "analyses/flow/communication.h"

enum {
    MOST_BLOCKS = 64,
    SELECTION_DEPTH = 3,
};

struct block {
    struct expr *offset; /* A constant, an address, or the difference of two addresses. */
    int64_t bytes;
};

/* The `data` of a FUNCTION_DATATYPE. */
struct derived_type {
    struct amount signature;
    struct expr *size;
    bool is_dense;
    /* Where the data of one value lie, if that is known and they have gaps. */
    VECTOR(struct block) blocks;
};

/* Their addresses tell functions apart. */
static const char size_of_type, member_of_type;

static struct expr *number(struct flow *flow, int64_t value)
{
    return spmd_integer_expr(flow->pool, 64, value);
}

static struct expr *product(struct flow *flow, struct expr *first, struct expr *second)
{
    return spmd_binary(flow->pool, OP_MULI, spmd_widen(flow->pool, first),
                       spmd_widen(flow->pool, second));
}

static const struct derived_type *derived_of(const struct expr *type)
{
    return expr_is_function(type, FUNCTION_DATATYPE) ? type->data : NULL;
}

/* The size of a datatype whose values follow each other without gaps; otherwise NULL. */
static struct expr *dense_size(struct flow *flow, struct expr *type, unsigned depth)
{
    if (derived_of(type))
        return derived_of(type)->is_dense ? derived_of(type)->size : NULL;
    if (type->kind == EXPR_SELECT && depth) {
        struct expr *then = dense_size(flow, type->operands[1], depth - 1);
        struct expr *otherwise = dense_size(flow, type->operands[2], depth - 1);
        return then && otherwise ? spmd_select(flow->pool, type->operands[0], then, otherwise)
                                 : NULL;
    }
    const struct spmd_type *element = type->kind == EXPR_CONSTANT ? type->data : NULL;
    return element && element->size >= 0 ? number(flow, element->size) : NULL;
}

static struct expr *size_of(struct flow *flow, struct expr *type)
{
    const struct spmd_type *element = type->kind == EXPR_CONSTANT ? type->data : NULL;
    /* The padding of a pair does not count. */
    bool is_padded = element && element->kind == TYPE_STRUCT;
    struct expr *size = derived_of(type) ? derived_of(type)->size
                        : is_padded      ? NULL
                                         : dense_size(flow, type, 0);
    return size ? size : spmd_derive(flow, &size_of_type, 64, type, NULL);
}

struct amount spmd_data_of(struct flow *flow, const struct spmd_op *op, enum role count,
                           enum role type)
{
    const struct spmd_value *measure = spmd_measuring_buffer(op);
    if (measure)
        return (struct amount){spmd_memref_length(flow, measure),
                               spmd_constant_handle(flow, measure->type->element)};
    return (struct amount){spmd_role_expr(flow, op, count), spmd_role_expr(flow, op, type)};
}

struct amount spmd_signature_of(struct flow *flow, struct amount amount)
{
    const struct derived_type *derived = derived_of(amount.type);
    if (!derived)
        return amount;
    return (struct amount){product(flow, amount.count, derived->signature.count),
                           derived->signature.type};
}

struct expr *spmd_dense_bytes(struct flow *flow, struct amount amount)
{
    struct expr *size = dense_size(flow, amount.type, SELECTION_DEPTH);
    return size ? product(flow, amount.count, size) : NULL;
}

struct expr *spmd_anywhere_around(struct flow *flow, struct expr *address,
                                  const struct targets *others, struct expr *layout)
{
    const struct targets *targets = spmd_join_targets(flow->arena, address->targets, others);
    return spmd_intern_expr(flow->pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                            .targets = spmd_shift_targets(
                                                                flow->arena, targets, ANY_OFFSET),
                                                            OPERANDS(address, layout)});
}

/* A datatype may reach before its buffer's start, and into the objects whose addresses made it. */
static struct access scattered_access(struct flow *flow, const struct spmd_op *op,
                                      const struct spmd_value *buffer, struct amount amount)
{
    struct access access = spmd_buffer_access(flow, buffer, NULL, op);
    struct expr *somewhere = spmd_derive(flow, &member_of_type, 64, amount.type, amount.count);
    if (amount.type->kind != EXPR_CONSTANT)
        access.address =
            spmd_anywhere_around(flow, access.address, amount.type->targets, somewhere);

    access.extent = spmd_both(flow->pool, access.extent, somewhere);
    return access;
}

struct access spmd_data_access(struct flow *flow, const struct spmd_op *op,
                               const struct spmd_value *buffer, struct amount amount)
{
    struct expr *bytes = spmd_dense_bytes(flow, amount);
    return bytes ? spmd_buffer_access(flow, buffer, bytes, op)
                 : scattered_access(flow, op, buffer, amount);
}

/* Where a block lies, or NULL if that is not known. */
static struct expr *block_address(struct flow *flow, struct expr *buffer, struct expr *offset)
{
    if (expr_is_integer(offset))
        return spmd_offset_pointer(flow->pool, buffer, offset);
    bool is_relative = expr_is_scalar(offset, OP_SUBI);
    const struct expr *origin = is_relative ? offset->operands[1] : NULL;
    const struct expr *place = is_relative ? offset->operands[0] : offset;
    bool starts_at_buffer =
        origin ? expr_is_function(origin, FUNCTION_ADDRESS) && origin->operands[0] == buffer
               : expr_is_zero(buffer);
    return starts_at_buffer && expr_is_function(place, FUNCTION_ADDRESS) ? place->operands[0]
                                                                         : NULL;
}

static bool has_known_blocks(struct flow *flow, struct expr *buffer, struct amount amount)
{
    const struct derived_type *derived = derived_of(amount.type);
    for (size_t i = 0; derived && i < derived->blocks.count; i++)
        if (!block_address(flow, buffer, derived->blocks.items[i].offset))
            return false;
    return derived && derived->blocks.count && amount.count == number(flow, 1);
}

/* The bytes between or after the two members of a pair, which do not travel. */
static struct block padding_of(struct flow *flow, const struct expr *type)
{
    const struct spmd_type *pair = type->kind == EXPR_CONSTANT ? type->data : NULL;
    if (!pair || pair->kind != TYPE_STRUCT || pair->member_count != 2)
        return (struct block){NULL, 0};
    int64_t first = pair->members[0]->size;
    int64_t second = spmd_member_offset(pair, 1);
    int64_t start = first < second ? first : second + pair->members[1]->size;
    return (struct block){number(flow, start), (first < second ? second : pair->size) - start};
}

/* Fills the buffer, and puts back what the padding of its pairs held. */
static void fill_densely(struct flow *flow, const struct spmd_op *op,
                         const struct spmd_value *buffer, struct amount amount, struct expr *value)
{
    struct amount pairs = spmd_signature_of(flow, amount);
    struct block padding = padding_of(flow, pairs.type);
    bool is_few = expr_is_integer(pairs.count) && pairs.count->number <= MOST_BLOCKS;
    int64_t count = !padding.bytes ? 0 : is_few ? pairs.count->number : 1;
    struct access places[MOST_BLOCKS];
    struct expr *kept[MOST_BLOCKS];
    for (int64_t i = 0; i < count; i++) {
        struct expr *index =
            is_few ? number(flow, i) : spmd_derive(flow, &member_of_type, 64, pairs.count, NULL);
        struct expr *pair =
            spmd_offset_pointer(flow->pool, spmd_buffer_address(flow, buffer),
                                product(flow, index, dense_size(flow, pairs.type, 0)));
        places[i] = (struct access){spmd_offset_pointer(flow->pool, pair, padding.offset),
                                    padding.bytes, is_few ? NULL : pairs.count, op};
        kept[i] = spmd_load(&flow->memory, places[i]);
    }
    spmd_fill_buffer(flow, buffer, spmd_dense_bytes(flow, amount), value, op);
    for (int64_t i = 0; i < count; i++)
        spmd_store(&flow->memory, places[i], kept[i]);
}

void spmd_write_data(struct flow *flow, const struct spmd_op *op, const struct spmd_value *buffer,
                     struct amount amount, struct expr *value)
{
    const struct derived_type *derived = derived_of(amount.type);
    if (spmd_dense_bytes(flow, amount)) {
        fill_densely(flow, op, buffer, amount, value);
        return;
    }
    struct expr *start = spmd_buffer_address(flow, buffer);
    if (!derived || !has_known_blocks(flow, start, amount)) {
        spmd_store(&flow->memory, scattered_access(flow, op, buffer, amount), value);
        return;
    }
    int64_t done = 0;
    for (size_t i = 0; i < derived->blocks.count; i++) {
        struct block block = derived->blocks.items[i];
        struct expr *address = block_address(flow, start, block.offset);
        spmd_store(&flow->memory, (struct access){address, block.bytes, NULL, op},
                   spmd_slice(flow->pool, value, done, block.bytes));
        done += block.bytes;
    }
}

static struct expr *operand(struct flow *flow, const struct spmd_op *op, uint32_t index)
{
    return spmd_number_of(flow, op_operand(op, index), op);
}

/* Returns false unless the size is a constant. */
static bool add_block(struct flow *flow, struct derived_type *type, struct expr *offset,
                      const struct expr *bytes)
{
    if (!bytes || !expr_is_integer(bytes) || bytes->number < 0 || bytes->number > INT32_MAX)
        return false;
    PUSH(flow->arena, type->blocks, (struct block){offset, bytes->number});
    return true;
}

static void describe_vector(struct flow *flow, const struct spmd_op *op, struct derived_type *type)
{
    struct expr *blocks = operand(flow, op, 0);
    struct expr *stride = operand(flow, op, 2);
    struct amount block = {operand(flow, op, 1), operand(flow, op, 3)};
    struct expr *bytes = spmd_dense_bytes(flow, block);
    struct amount all = {product(flow, blocks, block.count), block.type};
    type->signature = spmd_signature_of(flow, all);
    type->size = product(flow, all.count, size_of(flow, all.type));
    type->is_dense = bytes && (bytes == stride || blocks == number(flow, 1));
    bool is_known = !type->is_dense && expr_is_integer(blocks) && blocks->number <= MOST_BLOCKS;
    for (int64_t i = 0; is_known && i < blocks->number; i++)
        is_known = add_block(flow, type, product(flow, stride, number(flow, i)), bytes);
    type->blocks.count = is_known ? type->blocks.count : 0;
}

static struct expr *load_entry(struct flow *flow, const struct spmd_op *op, uint32_t array,
                               int64_t index, int64_t size, uint32_t width)
{
    struct expr *address = spmd_offset_pointer(
        flow->pool, spmd_buffer_address(flow, op_operand(op, array)), number(flow, index * size));
    struct expr *value = spmd_load(&flow->memory, (struct access){address, size, NULL, op});
    return spmd_retype(flow->pool, spmd_refine(flow->pool, value), width);
}

/* What an operand holds, if it is an array with as many entries as the first operand says. */
static struct expr *contents_of(struct flow *flow, const struct spmd_op *op, uint32_t index)
{
    enum role role = spmd_operand_role(op, index);
    if (role != ROLE_INTEGERS && role != ROLE_OFFSETS && role != ROLE_DATATYPES)
        return operand(flow, op, index);
    return spmd_load(&flow->memory,
                     spmd_array_access(flow, op, op_operand(op, index), operand(flow, op, 0),
                                       role == ROLE_INTEGERS ? 4 : 8));
}

static void describe_struct(struct flow *flow, const struct spmd_op *op, struct derived_type *type)
{
    struct expr *count = operand(flow, op, 0);
    bool is_spelled_out = expr_is_integer(count) && count->number <= MOST_BLOCKS;
    struct expr *members = count;
    bool is_known = true;
    for (int64_t i = 0; is_spelled_out && i < count->number; i++) {
        struct amount member = {spmd_widen(flow->pool, load_entry(flow, op, 1, i, 4, 32)),
                                load_entry(flow, op, 3, i, 8, 0)};
        struct amount signature = spmd_signature_of(flow, member);
        members = spmd_derive(flow, &member_of_type, 0, members,
                              spmd_derive(flow, &size_of_type, 0, signature.count, signature.type));
        is_known = is_known && add_block(flow, type, load_entry(flow, op, 2, i, 8, 64),
                                         spmd_dense_bytes(flow, member));
    }
    if (!is_spelled_out)
        members = spmd_derive(flow, &member_of_type, 0, contents_of(flow, op, 1),
                              spmd_both(flow->pool, count, contents_of(flow, op, 3)));
    type->blocks.count = is_known ? type->blocks.count : 0;
    type->signature = (struct amount){number(flow, 1), members};
    type->size = spmd_derive(flow, &size_of_type, 64, members, NULL);
}

static void describe_other(struct flow *flow, const struct spmd_op *op, struct derived_type *type)
{
    struct amount all = {number(flow, 1), spmd_role_expr(flow, op, ROLE_DATATYPE)};
    if (op->kind == OP_TYPE_SUBARRAY)
        all.count =
            spmd_derive(flow, &size_of_type, 64, operand(flow, op, 0), contents_of(flow, op, 2));
    else if (derived_of(all.type))
        type->blocks = derived_of(all.type)->blocks;
    type->signature = spmd_signature_of(flow, all);
    type->size = product(flow, all.count, size_of(flow, all.type));
}

static struct expr *inputs_of(struct flow *flow, const struct spmd_op *op)
{
    struct expr *inputs = number(flow, op->kind);
    for (uint32_t i = 0; i < op->operand_count; i++)
        inputs = spmd_derive(flow, &member_of_type, 0, inputs, contents_of(flow, op, i));
    return inputs;
}

static void make_type(struct flow *flow, const struct spmd_op *op,
                      void (*describe)(struct flow *, const struct spmd_op *,
                                       struct derived_type *))
{
    struct derived_type *type = NEW(flow->arena, struct derived_type);
    describe(flow, op, type);
    struct expr *inputs = inputs_of(flow, op);
    const struct targets *targets = NULL;
    for (uint32_t i = 0; i < op->operand_count; i++)
        targets = spmd_join_targets(flow->arena, targets, contents_of(flow, op, i)->targets);
    spmd_give(flow, op, ROLE_DATATYPE,
              spmd_intern_expr(flow->pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                               .tag = FUNCTION_DATATYPE,
                                                               .data = type,
                                                               .targets = targets,
                                                               .is_handle = true,
                                                               OPERANDS(inputs)}));
}

static void pack_or_unpack(struct flow *flow, const struct spmd_op *op)
{
    struct amount amount = spmd_data_of(flow, op, ROLE_COUNT, ROLE_DATATYPE);
    struct expr *bytes = product(flow, amount.count, size_of(flow, amount.type));
    struct access packed = spmd_buffer_access(flow, spmd_operand_for(op, ROLE_BUFFER), bytes, op);
    if (op->kind == OP_UNPACK)
        spmd_write_data(flow, op, spmd_operand_for(op, ROLE_RECV), amount,
                        spmd_load(&flow->memory, packed));
    else
        spmd_store(&flow->memory, packed,
                   spmd_load(&flow->memory,
                             spmd_data_access(flow, op, spmd_operand_for(op, ROLE_SEND), amount)));
}

static void reduce_locally(struct flow *flow, const struct spmd_op *op)
{
    struct amount amount = spmd_data_of(flow, op, ROLE_COUNT, ROLE_DATATYPE);
    struct access recv = spmd_data_access(flow, op, spmd_operand_for(op, ROLE_RECV), amount);
    struct access send = spmd_data_access(flow, op, spmd_operand_for(op, ROLE_SEND), amount);
    struct expr *how = spmd_both(flow->pool, spmd_role_expr(flow, op, ROLE_REDUCE_OP), amount.type);
    struct expr *data = spmd_derive(flow, &size_of_type, 0, spmd_load(&flow->memory, send),
                                    spmd_load(&flow->memory, recv));
    spmd_store(&flow->memory, recv, spmd_derive(flow, &spmd_op_table[op->kind], 0, data, how));
}

static void expose_written_globals(struct flow *flow, const struct spmd_op *op,
                                   const struct spmd_op *function)
{
    FOR_EACH_NESTED_OP (inner, function) {
        bool is_address = inner->kind == OP_LLVM_ADDRESSOF || inner->kind == OP_GET_GLOBAL;
        const struct spmd_op *global =
            is_address ? spmd_find_symbol(flow->module, spmd_referenced_name(inner)) : NULL;
        if (!global || op_is_function(global) || op_attr(global, "constant"))
            continue;
        FOR_EACH_USE (use, op_result(inner, 0))
            if (use->op->kind != OP_LLVM_LOAD && use->op->kind != OP_LOAD)
                spmd_expose_memory(
                    &flow->memory,
                    (struct access){spmd_address_of_symbol(flow, global), UNBOUNDED, NULL, op});
    }
}

/* An operator runs on some processes only, and at no fixed time. So the globals that it or its
 * callees name, and do more with than read, may change at any time. */
static void check_operator(struct flow *flow, const struct spmd_op *op)
{
    const struct targets *targets = spmd_role_expr(flow, op, ROLE_FUNCTION)->targets;
    VECTOR(const struct function_node *) open = {0};
    struct spmd_map seen = {0};
    for (uint32_t i = 0; i < target_count(targets); i++)
        PUSH(flow->arena, open, spmd_function_node(flow->graph, targets->items[i].object->op));
    while (open.count) {
        const struct function_node *node = POP(open);
        if (!node || spmd_map_get(&seen, node->index))
            continue;
        spmd_map_put(flow->arena, &seen, node->index, node);
        for (size_t i = 0; i < node->callees.count; i++)
            PUSH(flow->arena, open, node->callees.items[i]);
        if (node->op)
            expose_written_globals(flow, op, node->op);
    }
}

bool spmd_follow_datatype(struct flow *flow, const struct spmd_op *op)
{
    switch ((int)op->kind) {
    case OP_TYPE_VECTOR:
        make_type(flow, op, describe_vector);
        break;
    case OP_TYPE_STRUCT:
        make_type(flow, op, describe_struct);
        break;
    case OP_TYPE_SUBARRAY:
    case OP_TYPE_RESIZED:
        make_type(flow, op, describe_other);
        break;
    case OP_TYPE_SIZE:
        spmd_give(flow, op, ROLE_BYTES, size_of(flow, operand(flow, op, 0)));
        break;
    case OP_TYPE_EXTENT:
        for (uint32_t i = 0; i < 2; i++) {
            struct expr *size = dense_size(flow, operand(flow, op, 0), SELECTION_DEPTH);
            struct expr *some =
                spmd_derive(flow, &size_of_type, 64, inputs_of(flow, op), number(flow, i));
            spmd_bind(flow, op_result(op, i), !size ? some : i ? size : number(flow, 0));
        }
        break;
    case OP_REDUCE_OP_CREATE:
        check_operator(flow, op);
        spmd_give(flow, op, ROLE_REDUCE_OP, inputs_of(flow, op));
        break;
    case OP_PACK:
    case OP_UNPACK:
        pack_or_unpack(flow, op);
        break;
    case OP_REDUCE_LOCAL:
        reduce_locally(flow, op);
        break;
    default:
        return false;
    }
    return true;
}
