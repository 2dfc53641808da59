/* Calls of external functions, by the kinds and letters of analyses/externals.h. */
#include "simulator/libc/library.h"

#include "simulator/communication.h"
#include "support/checked.h"
#include "support/symbols.h"

struct cell spmd_argument(const struct call *call, uint32_t index)
{
    if (call->arguments && index < call->count)
        return call->arguments[index];
    return index < call->count ? *operand_of(call->process, call->step, call->first + index)
                               : make_cell(0, MARK_UNINITIALISED);
}

/* The importer puts every variable argument in the overflow area. */
void spmd_open_argument_list(struct call *call, uint32_t index)
{
    enum {
        OVERFLOW_AREA = 8
    };
    call->list = spmd_load_integer(call->process,
                                   address_after(spmd_argument(call, index), OVERFLOW_AREA), 8);
    call->first_listed = index;
}

struct cell spmd_variable_argument(struct call *call, uint32_t index, int64_t size)
{
    if (!call->first_listed)
        return spmd_argument(call, index);
    return spmd_load_integer(
        call->process, address_after(call->list, 8 * (int64_t)(index - call->first_listed)), size);
}

int64_t spmd_integer_argument(struct call *call, uint32_t index)
{
    call->mark = mix_marks(call->mark, spmd_argument(call, index).mark);
    return spmd_argument(call, index).bits;
}

void spmd_append_string_at(struct call *call, struct cell address, int64_t limit)
{
    struct machine *machine = call->process->machine;
    for (int64_t i = 0; i < limit && is_running(call->process); i++) {
        struct cell byte = spmd_load_integer(call->process, address_after(address, i), 1);
        call->mark = mix_marks(call->mark, byte.mark);
        machine->steps++;
        if (!byte.bits)
            return;
        append_char(&machine->text, (char)byte.bits);
    }
}

size_t spmd_string_argument(struct call *call, uint32_t index, int64_t limit)
{
    struct spmd_text *text = &call->process->machine->text;
    size_t start = text->length;
    spmd_append_string_at(call, spmd_argument(call, index), limit);
    append_char(text, '\0');
    return start;
}

void spmd_write_bytes(struct call *call, struct cell address, const char *bytes, size_t length)
{
    struct place place = spmd_access(call->process, address, (int64_t)length, MEMORY_WRITE);
    call->process->writes++;
    if (!place.bytes)
        return;
    memcpy(place.bytes, bytes, length);
    memset(place.marks, call->mark, length);
}

struct cell spmd_library_state(struct call *call, const char *name, int64_t size,
                               void (*initialise)(struct call *call, struct cell state))
{
    struct process *process = call->process;
    struct machine *machine = process->machine;
    uint64_t key = address_key(intern_string(machine->program->module->context, name));
    struct cell *state = spmd_map_get(&process->library_objects, key);
    if (state)
        return *state;
    state = NEW(machine->arena, struct cell);
    *state = spmd_create_object(process, OBJECT_LIBRARY, plain_cell(size), MARK_PLAIN);
    spmd_map_put(machine->arena, &process->library_objects, key, state);
    if (initialise)
        initialise(call, *state);
    if (state->bits)
        spmd_object_at(process, state->bits)->birth = 0;
    return *state;
}

void spmd_return_cell(struct call *call, struct cell value)
{
    if (call->step->op->result_count)
        spmd_set_value(results_of(call->process, call->step), op_result(call->step->op, 0)->type,
                       value);
}

void spmd_return_pair(struct call *call, struct cell first, struct cell second)
{
    const struct spmd_op *op = call->step->op;
    if (op->result_count != 1 || slots_for(op_result(op, 0)->type) != 2) {
        spmd_call_opaque(call);
        return;
    }
    struct cell *result = results_of(call->process, call->step);
    result[0].bits = first.bits;
    result[1].bits = second.bits;
    memset(result[0].marks, first.mark, sizeof first.marks);
    memset(result[1].marks, second.mark, sizeof second.marks);
}

void spmd_return_variant(struct call *call)
{
    spmd_return_cell(call, plain_cell(variant_of(call)));
}

static struct cell argument_lettered(const struct call *call, const char *letters)
{
    return spmd_argument(call, spmd_find_lettered(call->callee->external, letters));
}

static struct cell count_bytes(const struct call *call)
{
    struct cell bytes = plain_cell(1);
    for (uint32_t i = 0; i < call->count; i++) {
        if (spmd_external_argument(call->callee->external, i).letter != 'n')
            continue;
        bytes.mark = mix_marks(bytes.mark, spmd_argument(call, i).mark);
        if (!checked_multiply(bytes.bits, spmd_argument(call, i).bits, &bytes.bits))
            bytes.bits = -1;
    }
    return bytes;
}

static void make_results_doubtful(struct process *process, const struct spmd_op *op, uint8_t mark)
{
    for (uint32_t i = 0; i < op->result_count; i++)
        spmd_set_doubtful(process,
                          &process->cells[process->machine->program->slot_of[op_result(op, i)->id]],
                          op_result(op, i)->type, mark);
}

void spmd_run_opaque(struct process *process, struct step *step, const char *name)
{
    const struct spmd_op *op = step->op;
    bool is_pure = op_has_trait(op, PURE);
    if (!is_searching(process) || op->region_count || op_has_trait(op, TERMINATOR) ||
        (!is_pure && spmd_effects_of(process->machine->program->graph, op) & MAY_COMMUNICATE)) {
        spmd_give_up(process, "it cannot run '%s'", name);
        return;
    }
    for (uint32_t i = 0; !is_pure && i < op->operand_count; i++) {
        int64_t address = operand_of(process, step, i)->bits;
        const struct symbol *symbol = spmd_symbol_at(process->machine->program, address);
        if (symbol && op_is_function(symbol->op) && op_body(symbol->op, 0))
            spmd_rely_on(process, MARK_SKIPPED);
        spmd_let_escape(process, address);
    }
    if (!is_pure)
        spmd_blur_escaped(process);
    make_results_doubtful(process, op, MARK_UNKNOWN);
}

/* The most bytes that can be written through an argument. */
static int64_t extent_of(struct call *call, uint32_t index, struct external_argument argument)
{
    struct cell bytes = count_bytes(call);
    if (strchr("WU", argument.letter) && !is_doubtful(bytes.mark) && bytes.bits >= 0)
        return bytes.bits;
    if (argument.letter == 'c') {
        uint32_t first = spmd_find_lettered(call->callee->external, "c");
        struct call reader = *call;
        reader.mark = MARK_PLAIN;
        const char *format = text_at(call, spmd_string_argument(&reader, first - 1, INT64_MAX));
        argument.size = is_doubtful(reader.mark) ? 0 : spmd_conversion_size(format, index - first);
    }
    if (argument.size)
        return argument.size;
    /* A pointer that is made from an array stays inside it. */
    const struct spmd_op *maker = defining_op(op_operand(call->step->op, call->first + index));
    const struct spmd_type *type =
        maker && maker->kind == OP_LLVM_GEP ? op_attr(maker, "elem_type")->type : NULL;
    return type && type->kind == TYPE_ARRAY && type->length > 1 &&
                   op_attr(maker, "rawConstantIndices")->count == 2
               ? type->size
               : INT64_MAX;
}

static void blur_argument(struct call *call, uint32_t index, uint8_t mark)
{
    struct process *process = call->process;
    struct external_argument argument = spmd_external_argument(call->callee->external, index);
    struct cell address = spmd_argument(call, index);
    if (!type_is_buffer(op_operand(call->step->op, call->first + index)->type))
        return;
    if (strchr("wuWUc", argument.letter))
        spmd_blur(process, address, extent_of(call, index, argument), mark);
    else if (strchr("epy", argument.letter))
        spmd_blur(process, address, sizeof(int64_t), mark);
    else if (strchr("xXD", argument.letter))
        spmd_let_escape(process, address.bits);
}

/* Whether a plain run can go on with doubtful outputs, since the call has no other effect. */
static bool can_pass_over(const struct external *known)
{
    bool moves_data = known->flags & COLLECTIVE_CALL &&
                      (known->kind != EXTERNAL_PURE || strstr(known->name, "_File_"));
    return known->flags & SUCCEEDS && !moves_data && !strpbrk(known->arguments, "DrX");
}

void spmd_call_opaque(struct call *call)
{
    const struct external *known = call->callee->external;
    if (known->kind == EXTERNAL_JUMP || (!is_searching(call->process) && !can_pass_over(known))) {
        spmd_give_up(call->process, "it cannot run '%s'", call->name);
        return;
    }
    if (known->kind >= EXTERNAL_OPTION || strpbrk(known->arguments, "gLSTtm")) {
        spmd_run_opaque(call->process, call->step, call->name);
        return;
    }
    uint8_t mark = mix_marks(call->mark, MARK_UNKNOWN);
    for (uint32_t i = 0; i < call->count; i++)
        blur_argument(call, i, mark);
    if (!(known->flags & SUCCEEDS))
        spmd_blur(call->process, spmd_locate_errno(call), sizeof(int32_t), mark);
    if (strchr(known->arguments, 'D'))
        spmd_blur_escaped(call->process);
    make_results_doubtful(call->process, call->step->op, mark);
    struct cell base = spmd_argument(call, (known->flags & OF_SECOND) != 0);
    if (known->kind == EXTERNAL_PURE && known->flags & (RETURNS_INTO | RETURNS_SAME) &&
        !(known->flags & OF_DATA))
        spmd_return_cell(
            call, spmd_advance(base, make_cell(0, known->flags & RETURNS_INTO ? mark : 0), 1));
}

bool spmd_yields_to_doubt(struct call *call)
{
    bool yields = is_doubtful(call->mark) && is_searching(call->process);
    if (yields)
        spmd_call_opaque(call);
    return yields;
}

static void call_allocate(struct call *call)
{
    const struct external *known = call->callee->external;
    struct cell address =
        known->kind == EXTERNAL_REALLOCATE
            ? spmd_resize_object(call->process, spmd_argument(call, 0), OBJECT_HEAP,
                                 count_bytes(call))
            : spmd_create_object(call->process, OBJECT_HEAP, count_bytes(call),
                                 known->kind == EXTERNAL_ALLOCATE_ZEROED ? MARK_PLAIN
                                                                         : MARK_UNINITIALISED);
    if (strchr(known->arguments, 'p'))
        spmd_store_integer(call->process, argument_lettered(call, "p"), 8, address);
    else
        spmd_return_cell(call, address);
}

static void call_free(struct call *call)
{
    spmd_free_allocation(call->process, spmd_argument(call, 0));
}

static void call_copy_or_fill(struct call *call)
{
    struct cell bytes = count_bytes(call);
    struct cell target = argument_lettered(call, "W");
    if (is_doubtful(bytes.mark) && is_searching(call->process))
        spmd_blur(call->process, target, INT64_MAX, MARK_SKIPPED);
    else if (call->callee->external->kind == EXTERNAL_COPY)
        spmd_move_memory(call->process, target, argument_lettered(call, "R"), bytes.bits);
    else
        spmd_fill_memory(call->process, target,
                         call->count > 2 ? spmd_argument(call, 1) : plain_cell(0), bytes.bits);
    spmd_return_cell(call, call->callee->external->flags & RETURNS_INTO
                               ? spmd_advance(target, bytes, 1)
                               : target);
}

static void call_exit(struct call *call)
{
    /* For a search, a failure ends the job at once. */
    bool has_failed = is_searching(call->process) && spmd_argument(call, 0).bits;
    if (has_failed || strcmp(call->name, "exit") != 0 ||
        !spmd_run_exit_handler(call->process, call->step))
        spmd_end_process(call->process, spmd_argument(call, 0), false);
}

static void print_failed_assertion(struct call *call)
{
    size_t condition = spmd_string_argument(call, 0, INT64_MAX);
    size_t file = spmd_string_argument(call, 1, INT64_MAX);
    size_t function = spmd_string_argument(call, 3, spmd_argument(call, 3).bits ? INT64_MAX : 0);
    const char *texts = text_at(call, 0);
    const char *message = spmd_format(
        call->process->machine->arena, "%s:%u: %s: Assertion `%s' failed.\n", texts + file,
        (unsigned)spmd_argument(call, 2).bits, texts + function, texts + condition);
    spmd_write_output(call->process, 2, message, strlen(message));
}

static void call_abort(struct call *call)
{
    enum {
        STATUS_OF_SIGABRT = 134
    };
    if (!is_searching(call->process) && !strcmp(call->name, "__assert_fail") && call->count == 4)
        print_failed_assertion(call);
    spmd_end_job(call->process, STATUS_OF_SIGABRT);
}

static const struct library_function *find_function(const char *name)
{
    static const struct library_function *const tables[] = {
        spmd_algebra_functions,      spmd_calendar_functions,   spmd_callback_functions,
        spmd_container_functions,    spmd_cxx_stream_functions, spmd_cxx_string_functions,
        spmd_cxx_transfer_functions, spmd_file_functions,       spmd_format_functions,
        spmd_math_functions,         spmd_number_functions,     spmd_parallel_functions,
        spmd_parsing_functions,      spmd_random_functions,     spmd_scan_functions,
        spmd_string_functions,       spmd_system_functions,     spmd_variable_functions,
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const struct library_function *row = tables[i]; row->name; row++)
            if (spmd_matches_pattern(row->name, name))
                return row;
    return NULL;
}

void spmd_bind_external(struct symbol *symbol)
{
    static library_action *const by_kind[EXTERNAL_KIND_COUNT] = {
        [EXTERNAL_ALLOCATE] = call_allocate,   [EXTERNAL_ALLOCATE_ZEROED] = call_allocate,
        [EXTERNAL_REALLOCATE] = call_allocate, [EXTERNAL_FREE] = call_free,
        [EXTERNAL_COPY] = call_copy_or_fill,   [EXTERNAL_FILL] = call_copy_or_fill,
        [EXTERNAL_EXIT] = call_exit,           [EXTERNAL_ABORT] = call_abort,
    };
    symbol->external = spmd_find_external(spmd_symbol_name(symbol->op));
    if (!symbol->external)
        return;
    const char *name = spmd_symbol_name(symbol->op)->text;
    symbol->function = find_function(strncmp(name, "_Z", 2) ? symbol->external->name : name);
    symbol->action = symbol->function ? symbol->function->action : by_kind[symbol->external->kind];
    if (!symbol->action)
        symbol->action = spmd_call_opaque;
}

void spmd_run_external(struct process *process, struct step *step, const struct symbol *callee)
{
    uint32_t first = !step->symbol;
    struct call call = {.process = process,
                        .step = step,
                        .callee = callee,
                        .name = spmd_symbol_name(callee->op)->text,
                        .first = first,
                        .count = step->op->operand_count - first};
    if (!callee->external || !spmd_external_fits(callee->external, call.count)) {
        spmd_run_opaque(process, step, call.name);
        return;
    }
    if (callee->external->flags & COLLECTIVE_CALL && !op_attr(step->op, "spmd.is_modelled")) {
        spmd_give_up(process, "it cannot run '%s'", call.name);
        return;
    }
    struct cell stream = spmd_argument(&call, 0);
    bool names_stream = has_tag(stream.bits, TAG_STREAM) && !is_doubtful(stream.mark);
    if (callee->external->flags & SYNCHRONISES &&
        !spmd_synchronise_stream(process, names_stream ? stream.bits : 0))
        return;
    scratch_text(process);
    callee->action(&call);
    if (callee->external->flags & SUCCEEDS)
        spmd_return_cell(&call, plain_cell(0));
}

void spmd_run_external_kernel(struct process *process, const struct symbol *callee,
                              const struct cell *arguments, uint32_t count)
{
    struct call call = {.process = process,
                        .step = process->current,
                        .callee = callee,
                        .name = spmd_symbol_name(callee->op)->text,
                        .count = count,
                        .arguments = arguments};
    /* The others look at the operands of a call. */
    const struct library_function *row = spmd_algebra_functions;
    while (row->name && row != callee->function)
        row++;
    if (row->name)
        row->action(&call);
    else
        spmd_give_up(process, "it cannot run '%s'", call.name);
}
