/* Decodes functions into steps. */
#include "analyses/findings.h"
#include "simulator/actions.h"
#include "simulator/libc/library.h"
#include "simulator/long_doubles.h"

enum {
    MOST_SLOTS = 1 << 25
};

static step_action *const actions[OP_KIND_COUNT] = {
    [OP_CONVERSION_CAST] = spmd_run_conversion,
    [OP_RETURN] = spmd_run_return,
    [OP_CALL] = spmd_run_function_call,
    [OP_CALL_INDIRECT] = spmd_run_function_call,
    [OP_FUNC_CONSTANT] = spmd_run_symbol_address,
    [OP_ASSERT] = spmd_run_assert,
    [OP_IF] = spmd_run_branch,
    [OP_FOR] = spmd_run_for,
    [OP_WHILE] = spmd_run_while,
    [OP_INDEX_SWITCH] = spmd_run_branch,
    [OP_PARALLEL] = spmd_run_parallel,
    [OP_YIELD] = spmd_run_branch_end,
    [OP_CONDITION] = spmd_run_condition,
    [OP_SCF_REDUCE] = spmd_run_reduce,
    [OP_REDUCE_RETURN] = spmd_run_reduce_return,
    [OP_SECTIONS] = spmd_run_sections,
    [OP_SPAWN] = spmd_run_spawn,
    [OP_TASK_BARRIER] = spmd_run_task_barrier,
    [OP_ATOMIC_REGION] = spmd_run_atomic_region,
    [OP_NEW_EVENT] = spmd_run_new_event,
    [OP_SIGNAL_EVENT] = spmd_run_event,
    [OP_WAIT_EVENT] = spmd_run_event,
    [OP_FREE_EVENT] = spmd_run_event,
    [OP_CMPI] = spmd_run_comparison,
    [OP_SELECT] = spmd_run_select,
    [OP_ALLOC] = spmd_run_allocation,
    [OP_ALLOCA] = spmd_run_allocation,
    [OP_DEALLOC] = spmd_run_dealloc,
    [OP_LOAD] = spmd_run_load,
    [OP_STORE] = spmd_run_store,
    [OP_COPY] = spmd_run_copy,
    [OP_MEMREF_CAST] = spmd_run_conversion,
    [OP_DIM] = spmd_run_dim,
    [OP_SUBVIEW] = spmd_run_subview,
    [OP_VIEW] = spmd_run_view,
    [OP_REINTERPRET_CAST] = spmd_run_reinterpretation,
    [OP_GET_GLOBAL] = spmd_run_symbol_address,
    [OP_LLVM_RETURN] = spmd_run_return,
    [OP_LLVM_UNREACHABLE] = spmd_run_unreachable,
    [OP_LLVM_CALL] = spmd_run_function_call,
    [OP_LLVM_ADDRESSOF] = spmd_run_symbol_address,
    [OP_LLVM_UNDEF] = spmd_run_nullary,
    [OP_LLVM_POISON] = spmd_run_nullary,
    [OP_LLVM_ZERO] = spmd_run_nullary,
    [OP_LLVM_ALLOCA] = spmd_run_allocation,
    [OP_LLVM_LOAD] = spmd_run_pointer_load,
    [OP_LLVM_STORE] = spmd_run_pointer_store,
    [OP_LLVM_GEP] = spmd_run_element_address,
    [OP_LLVM_ICMP] = spmd_run_comparison,
    [OP_LLVM_PTRTOINT] = spmd_run_conversion,
    [OP_LLVM_INTTOPTR] = spmd_run_conversion,
    [OP_LLVM_EXTRACTVALUE] = spmd_run_extract,
    [OP_LLVM_INSERTVALUE] = spmd_run_insert,
    [OP_MEMREF_TO_POINTER] = spmd_run_conversion,
    [OP_POINTER_TO_MEMREF] = spmd_run_conversion,
    [OP_SUBINDEX] = spmd_run_subindex,
    [OP_PRINT] = spmd_run_print,
    [OP_ABORT] = spmd_run_abort,
    [OP_UNREACHABLE] = spmd_run_unreachable,
    [OP_COMM_WORLD] = spmd_run_comm_constant,
    [OP_COMM_SELF] = spmd_run_comm_constant,
    [OP_COMM_NULL] = spmd_run_comm_constant,
    [OP_COMM_IS_NULL] = spmd_run_is_null,
    [OP_RANK] = spmd_run_comm_query,
    [OP_SIZE] = spmd_run_comm_query,
    [OP_DEVICE] = spmd_run_comm_query,
    [OP_CAST_STREAM] = spmd_run_cast_stream,
    [OP_WAIT] = spmd_run_wait,
    [OP_WAIT_STATUS] = spmd_run_wait,
    [OP_REQUEST_NULL] = spmd_run_comm_constant,
    [OP_REQUEST_IS_NULL] = spmd_run_is_null,
    [OP_STATUS_SOURCE] = spmd_run_status_query,
    [OP_STATUS_TAG] = spmd_run_status_query,
    [OP_STATUS_COUNT] = spmd_run_status_query,
    [OP_WTIME] = spmd_run_wtime,
    [OP_REQUEST_FREE] = spmd_run_request_free,
    [OP_REQUEST_IS_PERSISTENT] = spmd_run_is_persistent,
    [OP_STATUS_CANCELLED] = spmd_run_status_query,
    [OP_PROBE] = spmd_run_probe,
    [OP_TEST_PROBE] = spmd_run_probe,
    [OP_START] = spmd_run_start,
    [OP_CANCEL] = spmd_run_cancel,
    [OP_COMM_SUBSET] = spmd_run_comm_subset,
    [OP_COMM_COMPARE] = spmd_run_comm_compare,
    [OP_COMM_GROUP] = spmd_run_comm_group,
    [OP_GROUP_SELECT] = spmd_run_group_select,
    [OP_GROUP_COMBINE] = spmd_run_group_combine,
    [OP_GROUP_RANK] = spmd_run_group_query,
    [OP_GROUP_SIZE] = spmd_run_group_query,
    [OP_GROUP_TRANSLATE] = spmd_run_group_translate,
    [OP_GROUP_COMPARE] = spmd_run_group_compare,
    [OP_GROUP_FREE] = spmd_run_resource_free,
    [OP_CART_DIMENSIONS] = spmd_run_grid_query,
    [OP_CART_GET] = spmd_run_grid_query,
    [OP_CART_RANK] = spmd_run_grid_query,
    [OP_CART_COORDS] = spmd_run_grid_query,
    [OP_CART_SHIFT] = spmd_run_grid_query,
    [OP_DIMS_CREATE] = spmd_run_dims_create,
    [OP_TYPE_VECTOR] = spmd_run_type_maker,
    [OP_TYPE_STRUCT] = spmd_run_type_maker,
    [OP_TYPE_SUBARRAY] = spmd_run_type_maker,
    [OP_TYPE_RESIZED] = spmd_run_type_maker,
    [OP_TYPE_COMMIT] = spmd_run_type_commit,
    [OP_TYPE_FREE] = spmd_run_resource_free,
    [OP_TYPE_SIZE] = spmd_run_type_query,
    [OP_TYPE_EXTENT] = spmd_run_type_query,
    [OP_PACK] = spmd_run_packing,
    [OP_UNPACK] = spmd_run_packing,
    [OP_REDUCE_OP_CREATE] = spmd_run_operator_create,
    [OP_REDUCE_OP_FREE] = spmd_run_resource_free,
    [OP_REDUCE_LOCAL] = spmd_run_reduce_local,
    [OP_TO_CODE] = spmd_run_to_code,
    [OP_FROM_CODE] = spmd_run_from_code,
    [OP_REQUIRE] = spmd_run_require,
    [OP_ASSUME_SAME] = spmd_run_promise,
};

/* What an scf.yield does, by the operation around it, unless that is a branch. */
static step_action *const region_ends[OP_KIND_COUNT] = {
    [OP_FOR] = spmd_run_for_end,
    [OP_WHILE] = spmd_run_while_end,
    [OP_SECTIONS] = spmd_run_section_end,
    [OP_SPAWN] = spmd_run_task_end,
    [OP_TASK_BARRIER] = spmd_run_task_barrier_end,
    [OP_ATOMIC_REGION] = spmd_run_atomic_region_end,
};

struct pending_block {
    const struct spmd_block *block;
    struct body *body;
    struct construct *owner;
    uint32_t region;
};

struct decoder {
    struct program *program;
    uint64_t slot_count;
    VECTOR(struct pending_block) pending;
};

struct program *spmd_create_program(struct spmd_arena *arena, const struct call_graph *graph)
{
    const struct spmd_module *module = graph->module;
    struct program *program = NEW(arena, struct program);
    program->arena = arena;
    program->module = module;
    program->graph = graph;
    program->slot_of = NEW_ARRAY(arena, uint32_t, module->value_count);
    program->has_communicated = NEW_ARRAY(arena, bool, module->op_count);
    program->was_checked = NEW_ARRAY(arena, bool, module->op_count);
    return program;
}

struct symbol *spmd_symbol_for(struct program *program, const struct spmd_op *op)
{
    struct symbol *symbol = spmd_map_get(&program->symbol_by_op, op->id);
    if (symbol)
        return symbol;
    symbol = NEW(program->arena, struct symbol);
    symbol->op = op;
    symbol->index = (uint32_t)program->symbols.count;
    if (op_is_function(op) && !op_body(op, 0))
        spmd_bind_external(symbol);
    PUSH(program->arena, program->symbols, symbol);
    spmd_map_put(program->arena, &program->symbol_by_op, op->id, symbol);
    return symbol;
}

static const struct datatype *add_datatype(struct program *program, const void *key,
                                           struct datatype description)
{
    description.index = (uint32_t)program->datatypes.count;
    struct datatype *datatype = spmd_copy(program->arena, &description, sizeof description);
    PUSH(program->arena, program->datatypes, datatype);
    spmd_map_put(program->arena, &program->datatype_by_type, address_key(key), datatype);
    return datatype;
}

static void lay_out_aggregate(struct program *program, struct datatype *datatype)
{
    const struct spmd_type *type = datatype->type;
    bool is_array = type->kind == TYPE_ARRAY;
    datatype->block_count = is_array ? 1 : type->member_count;
    datatype->blocks = NEW_ARRAY(program->arena, struct type_block, datatype->block_count);
    for (uint32_t i = 0; i < datatype->block_count; i++)
        datatype->blocks[i] = (struct type_block){
            .datatype = spmd_datatype_for(program, is_array ? type->element : type->members[i]),
            .length = is_array ? type->length : 1,
            .offset = is_array ? 0 : spmd_member_offset(type, i),
            .repeats = 1};
    if (!spmd_lay_out_blocks(datatype))
        datatype->size = -1;
    datatype->extent = type->size;
    datatype->has_packed_bytes = is_array && type->length == 1 && type_is_integer(type->element, 8);
}

const struct datatype *spmd_datatype_for(struct program *program, const struct spmd_type *type)
{
    const struct datatype *known = spmd_map_get(&program->datatype_by_type, address_key(type));
    if (known)
        return known;
    struct datatype datatype = {.type = type};
    if (type->size > 0 && (type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT))
        lay_out_aggregate(program, &datatype);
    else
        spmd_lay_out_scalar(&datatype, type);
    return add_datatype(program, type, datatype);
}

const struct datatype *spmd_datatype_for_code(struct program *program,
                                              const struct handle_code *code)
{
    const struct datatype *known = spmd_map_get(&program->datatype_by_type, address_key(code));
    if (known)
        return known;
    struct datatype datatype =
        *spmd_datatype_for(program, spmd_type_of_code(program->module->context, code));
    datatype.name = code->name;
    return add_datatype(program, code, datatype);
}

/* These concern other processes, but have no effect that the proof needs. */
static bool changes_request(const struct spmd_op *op)
{
    return op->kind == OP_START || op->kind == OP_CANCEL || op->kind == OP_REQUEST_FREE;
}

enum silence spmd_find_silence(struct program *program, struct construct *construct)
{
    if (!construct->is_traced)
        return SILENT;
    if (construct->silence != SILENCE_UNASKED)
        return construct->silence;
    construct->silence = SILENT;
    if (construct->outer && construct->outer->silence == SILENT)
        return SILENT;
    FOR_EACH_NESTED_OP (op, construct->step->op) {
        unsigned effects = spmd_effects_of(program->graph, op);
        unsigned threading = spmd_threading_of(program->graph, op);
        if (effects || changes_request(op) ||
            (op_has_trait(op, TASK) && op->kind != OP_TASK_OWNER) ||
            threading & (MAY_SPAWN | MAY_USE_EVENT))
            return construct->silence = NOT_SILENT;
        if (threading & MAY_LOCK)
            construct->silence = SILENT_ALONE;
    }
    return construct->silence;
}

static void place_value(struct decoder *decoder, const struct spmd_value *value)
{
    decoder->program->slot_of[value->id] = (uint32_t)decoder->slot_count;
    if (decoder->slot_count <= MOST_SLOTS)
        decoder->slot_count += slots_for(value->type);
}

/* A chain of insertions, as in the initialiser of a table, needs only one aggregate. */
static bool inserts_in_place(const struct spmd_op *op)
{
    if (op->kind != OP_LLVM_INSERTVALUE)
        return false;
    const struct spmd_value *aggregate = op_operand(op, 0);
    return !aggregate->is_argument && aggregate->op->block == op->block &&
           !aggregate->first_use->next;
}

static const struct spmd_value *find_tested_value(const struct spmd_op *op)
{
    if (op->kind == OP_PARALLEL)
        return op_operand(op, op_body(op, 0)->argument_count);
    if (op->kind == OP_FOR) {
        bool has_fixed_end = spmd_constant_integer(op_operand(op, 1), &(int64_t){0});
        return op_operand(op, has_fixed_end ? 0 : 1);
    }
    if (op->kind != OP_IF && op->kind != OP_INDEX_SWITCH && op->kind != OP_CONDITION)
        return NULL;
    return op_operand(op, 0);
}

static void decode_regions(struct decoder *decoder, struct step *step, struct construct *outer)
{
    struct spmd_arena *arena = decoder->program->arena;
    const struct spmd_op *op = step->op;
    struct construct *construct = step->construct = NEW(arena, struct construct);
    construct->step = step;
    construct->outer = outer;
    construct->bodies = NEW_ARRAY(arena, struct body, op->region_count);
    construct->tested = find_tested_value(op);
    for (uint32_t i = 0; i < op->region_count; i++)
        if (op_body(op, i))
            PUSH(arena, decoder->pending,
                 (struct pending_block){op_body(op, i), &construct->bodies[i], construct, i});
}

static void decode_address(struct program *program, struct step *step)
{
    struct mixed_value terms[MAX_TYPE_DEPTH + 1];
    int count = spmd_gep_terms(step->op, terms);
    if (count < 0)
        step->run = spmd_run_unknown;
    struct address_term *decoded =
        NEW_ARRAY(program->arena, struct address_term, step->op->operand_count - 1);
    for (int i = 0; i < count; i++) {
        if (terms[i].value)
            decoded[step->term_count++] =
                (struct address_term){terms[i].constant, program->slot_of[terms[i].value->id]};
        else
            step->offset = (int64_t)((uint64_t)step->offset + (uint64_t)terms[i].constant);
    }
    step->terms = decoded;
}

static void decode_constant(struct program *program, struct step *step)
{
    const struct spmd_op *op = step->op;
    step->run = spmd_run_constant;
    if (op->kind == OP_DATATYPE) {
        const struct spmd_type *type = op_attr(op, "typeAttr")->type;
        step->constant = make_handle(TAG_DATATYPE, spmd_datatype_for(program, type)->index);
    } else if (op->kind == OP_REDUCE_OP) {
        step->constant = make_handle(TAG_OPERATOR, spmd_reduce_operator_of(op));
    } else {
        const struct spmd_attr *value = op_attr(op, "value");
        const struct spmd_type *type = op_result(op, 0)->type;
        step->constant =
            type_is_integer_like(type) ? sign_extend(value->integer, type->width) : value->integer;
        if ((value->kind != ATTR_INTEGER && value->kind != ATTR_FLOAT) || is_held_as_bytes(type))
            step->run = is_f80(type) ? spmd_run_long_double : spmd_run_unknown;
    }
}

static void decode_communication(struct step *step)
{
    const struct spmd_op *op = step->op;
    for (uint32_t i = 0; i < op->operand_count && i + 1 < sizeof step->roles; i++)
        step->roles[i] = (char)spmd_operand_role(op, i);
    step->model = (uint8_t)spmd_model_of(op);
    step->is_blocking = spmd_is_blocking(op);
    if (!step->run)
        step->run = op_has_trait(op, COLLECTIVE)  ? spmd_run_collective
                    : op_has_trait(op, MESSAGE)   ? spmd_run_message
                    : op_has_trait(op, COMPLETES) ? spmd_run_completion
                                                  : spmd_run_unknown;
}

static void decode_terminator(struct step *step, const struct pending_block *block)
{
    step->owner = block->owner;
    step->region = block->region;
    enum op_kind parent = op_parent(step->op)->kind;
    if (step->op->kind == OP_YIELD && region_ends[parent])
        step->run = region_ends[parent];
    else if (step->op->kind == OP_CONDITION && block->owner)
        block->owner->tested = find_tested_value(step->op);
}

/* Whether the operation may concern other processes, as far as that shows without a call graph. */
static bool may_matter(const struct step *step)
{
    if (!op_has_trait(step->op, CALLS))
        return step->op->kind == OP_UNKNOWN || changes_request(step->op) ||
               spmd_own_threading(step->op) & ~(unsigned)MAY_FORK ||
               op_has_trait(step->op, COLLECTIVE | MESSAGE | COMPLETES | REMOTE | TASK);
    const struct external *known = step->symbol ? step->symbol->external : NULL;
    return !known || known->kind == EXTERNAL_EXIT;
}

static void decode_step(struct decoder *decoder, struct step *step,
                        const struct pending_block *block)
{
    struct program *program = decoder->program;
    const struct spmd_op *op = step->op;
    step->run = actions[op->kind];
    if (op_has_trait(op, SCALAR)) {
        static const struct spmd_type address_bits = {.kind = TYPE_INTEGER, .width = 64, .size = 8};
        step->scalar = spmd_decode_scalar(op);
        if (op->kind == OP_LLVM_ICMP && type_is_buffer(step->scalar.operand_type))
            step->scalar.operand_type = &address_bits;
        if (!step->run)
            step->run = spmd_uses_long_double(op) ? spmd_run_long_double : spmd_run_scalar;
    } else if (op->kind == OP_CONSTANT || op->kind == OP_LLVM_CONSTANT || op->kind == OP_DATATYPE ||
               op->kind == OP_REDUCE_OP) {
        decode_constant(program, step);
    } else if (op_has_trait(op, REMOTE)) {
        step->model = (uint8_t)spmd_model_of(op);
        step->run = spmd_run_remote;
    } else if (op_has_trait(op, TASK)) {
        step->is_blocking =
            op->kind == OP_TASK_FETCH || op->kind == OP_TASK_WAIT || op->kind == OP_TASK_FREE;
        step->run = op->kind == OP_TASK_OWNER ? spmd_run_task_owner : spmd_run_task_operation;
    } else if (op_is_spmd(op)) {
        decode_communication(step);
    } else if (op->kind == OP_LLVM_GEP) {
        decode_address(program, step);
    } else if (!step->run) {
        step->run = spmd_run_unknown;
    } else if (op_has_trait(op, TERMINATOR)) {
        decode_terminator(step, block);
    } else if (spmd_referenced_name(op)) {
        step->symbol =
            spmd_symbol_for(program, spmd_find_symbol(program->module, spmd_referenced_name(op)));
    }
    if (op->region_count && step->run != spmd_run_unknown)
        decode_regions(decoder, step, block->owner);
    if (may_matter(step))
        for (struct construct *outer = block->owner; outer && !outer->is_traced;
             outer = outer->outer)
            outer->is_traced = true;
}

static void decode_block(struct decoder *decoder, const struct pending_block *pending)
{
    struct program *program = decoder->program;
    size_t step_count = 0;
    size_t operand_count = 0;
    FOR_EACH_OP (op, pending->block) {
        step_count++;
        operand_count += op->operand_count;
    }
    struct step *step = NEW_ARRAY(program->arena, struct step, step_count);
    uint32_t *operands = NEW_ARRAY(program->arena, uint32_t, operand_count);
    *pending->body = (struct body){step, (uint32_t)decoder->slot_count};
    for (uint32_t i = 0; i < pending->block->argument_count; i++)
        place_value(decoder, pending->block->arguments[i]);
    FOR_EACH_OP (op, pending->block) {
        step->op = op;
        step->operands = operands;
        for (uint32_t i = 0; i < op->operand_count; i++)
            *operands++ = program->slot_of[op_operand(op, i)->id];
        step->result = (uint32_t)decoder->slot_count;
        if (inserts_in_place(op))
            step->result = program->slot_of[op_result(op, 0)->id] = step->operands[0];
        else
            for (uint32_t i = 0; i < op->result_count; i++)
                place_value(decoder, op_result(op, i));
        decode_step(decoder, step++, pending);
    }
}

bool spmd_decode_symbol(struct program *program, struct symbol *symbol)
{
    if (!symbol->body.first) {
        struct decoder decoder = {.program = program};
        decode_block(&decoder,
                     &(struct pending_block){op_body(symbol->op, 0), &symbol->body, NULL, 0});
        while (decoder.pending.count) {
            struct pending_block next = POP(decoder.pending);
            decode_block(&decoder, &next);
        }
        symbol->slot_count = decoder.slot_count > MOST_SLOTS ? 0 : (uint32_t)decoder.slot_count + 1;
    }
    return symbol->slot_count != 0;
}
