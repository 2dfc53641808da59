/* Functions, calls and the entry point.
 *
 * A function returns its first result, and the others through pointers. An external function takes
 * and returns memrefs as bare pointers, and has a C name of its own that is bound to the linker's
 * symbol, so its declaration never meets a header's. */
#include "lowering/kernels.h"
#include "lowering/memref.h"
#include "lowering/threads.h"

/* The type that a pointer parameter of an external function points to and passes by value. */
static const struct spmd_type *copied_type(const struct spmd_op *function, uint32_t index)
{
    const struct spmd_attr *all = op_attr(function, "arg_attrs");
    if (op_body(function, 0) || !all || all->kind != ATTR_ARRAY || index >= all->count ||
        index >= type_input_count(function_type(function)) ||
        all->elements[index]->kind != ATTR_DICTIONARY)
        return NULL;
    const struct spmd_attr *copied = spmd_find_entry(all->elements[index], "llvm.byval");
    return copied && copied->kind == ATTR_TYPE ? copied->type : NULL;
}

/* The function's type as C has it. */
static const struct spmd_type *declared_type(struct emitter *emitter,
                                             const struct spmd_op *function)
{
    const struct spmd_type *type = function_type(function);
    const struct spmd_type **members =
        NEW_ARRAY(emitter->arena, const struct spmd_type *, type->member_count + 1);
    for (uint32_t i = 0; i < type->member_count; i++)
        members[i] = copied_type(function, i) ? copied_type(function, i) : type->members[i];
    struct spmd_type *result = spmd_copy(emitter->arena, type, sizeof *type);
    result->members = members;
    return result;
}

/* C returns this in registers, but a struct of the same members in memory. */
static bool is_long_complex(const struct spmd_type *type)
{
    return type->kind == TYPE_STRUCT && type->member_count == 2 &&
           is_long_double(type->members[0]) && is_long_double(type->members[1]);
}

static const char *passed_type(struct emitter *emitter, const struct spmd_type *type,
                               bool is_external)
{
    return is_external && type->kind == TYPE_MEMREF ? "void *" : spmd_spell_c_type(emitter, type);
}

/* `names` holds the inputs and then the results after the first. It may be NULL. */
static const char *spell_signature(struct emitter *emitter, const struct spmd_type *type,
                                   const char *name, const char *const *names, bool is_external)
{
    uint32_t inputs = type_input_count(type);
    if (is_external && type->result_count > 1)
        spmd_refuse_op(emitter, "an external function cannot have more than one result");
    struct spmd_text parameters = {.arena = emitter->arena};
    for (uint32_t i = 0; i < type->member_count; i++) {
        if (i == inputs)
            continue;
        if (is_external && type->members[i]->size == 0)
            spmd_refuse_op(emitter, "an external function cannot take an empty aggregate by value");
        const char *parameter = passed_type(emitter, type->members[i], is_external);
        if (i > inputs)
            parameter = spmd_spell_pointer_to(emitter, parameter);
        spmd_append_item(&parameters,
                         names ? spmd_spell_declaration(emitter, parameter, *names++) : parameter);
    }
    /* C11 has no `(...)`, but a declaration without a prototype is called alike. */
    if (type->is_variadic ? inputs != 0 : !parameters.length)
        spmd_append_item(&parameters, type->is_variadic ? "..." : "void");
    const char *result =
        type->result_count ? passed_type(emitter, type_result(type, 0), is_external) : "void";
    if (is_external && type->result_count && is_long_complex(type_result(type, 0)))
        result = "spmd_f80_complex";
    return spmd_spell_declaration(emitter, result,
                                  FORMAT(emitter, "%s(%s)", name, spmd_finish_text(&parameters)));
}

void spmd_begin_c_function(struct emitter *emitter)
{
    struct c_function *function = &emitter->function;
    *function = (struct c_function){.prologue = function->prologue, .body = function->body};
    function->prologue.arena = function->body.arena = emitter->arena;
    function->prologue.length = function->body.length = 0;
    emitter->names.function++;
}

void spmd_leave_c_function(struct emitter *emitter)
{
    spmd_close_variables(emitter, 0);
    for (size_t i = 0; i < emitter->function.block_lists.count; i++)
        spmd_emit_line(emitter, "spmd_release_blocks(&%s);",
                       emitter->function.block_lists.items[i]);
    spmd_leave_thread_frame(emitter);
}

void spmd_end_c_function(struct emitter *emitter, const char *heading)
{
    const struct c_function *function = &emitter->function;
    spmd_append_format(&emitter->definitions, "\n%s\n{\n", heading);
    append_bytes(&emitter->definitions, function->prologue.bytes, function->prologue.length);
    append_bytes(&emitter->definitions, function->body.bytes, function->body.length);
    append_string(&emitter->definitions, "}\n");
    /* Names of the file's scope may be claimed again now. */
    emitter->names.function++;
}

static void emit_return(struct emitter *emitter, const struct spmd_op *op,
                        const char *const *outputs)
{
    if (op->kind == OP_LLVM_UNREACHABLE)
        spmd_emit_line(emitter, "spmd_stop(\"unreachable code was reached\");");
    for (uint32_t i = 1; i < op->operand_count; i++)
        spmd_emit_line(emitter, "*%s = %s;", outputs[i - 1], spell_operand(emitter, op, i));
    const char *result = op->operand_count ? spell_operand(emitter, op, 0) : NULL;
    spmd_leave_c_function(emitter);
    if (result)
        spmd_emit_line(emitter, "return %s;", result);
}

/* The body of a kernel is emitted once, and two small functions lead to it. */
struct kernel_entries {
    struct kernel kernel;
    const char *body;
    const char *restricted;
    const char *pointers[MOST_KERNEL_BUFFERS];
};

static void emit_kernel_entries(struct emitter *emitter, const struct spmd_type *type,
                                const struct kernel_entries *entries, const char *const *names)
{
    const struct kernel *kernel = &entries->kernel;
    struct spmd_text parameters = {.arena = emitter->arena};
    struct spmd_text addresses = {.arena = emitter->arena};
    struct spmd_text forwarded = {.arena = emitter->arena};
    for (uint32_t i = 0; i < type->member_count - (type->result_count != 0); i++)
        spmd_append_item(&forwarded, names[i]);
    const char *arguments = spmd_finish_text(&forwarded);
    const char *verb = type->result_count ? "return " : "";
    spmd_begin_c_function(emitter);
    for (uint32_t i = 0; i < kernel->buffer_count; i++) {
        const char *data = spmd_spell_data(emitter, kernel->buffers[i].memref);
        spmd_append_item(&parameters, FORMAT(emitter, "void *restrict %s", entries->pointers[i]));
        spmd_append_item(&addresses, data);
        spmd_emit_line(emitter, "%s = %s;", data, entries->pointers[i]);
    }
    spmd_emit_line(emitter, "%s%s(%s);", verb, entries->body, arguments);
    const char *signature = spell_signature(emitter, type, entries->restricted, names, false);
    /* Inlined into a large caller, the loop would lose registers to it. */
    spmd_end_c_function(emitter, FORMAT(emitter, "static SPMD_NOT_INLINE %.*s, %s)",
                                        (int)strlen(signature) - 1, signature,
                                        spmd_finish_text(&parameters)));

    spmd_begin_c_function(emitter);
    spmd_emit_line(emitter, "if (%s) {", spmd_spell_apartness(emitter, kernel));
    spmd_emit_line(emitter, "%s%s(%s, %s);", verb, entries->restricted, arguments,
                   spmd_finish_text(&addresses));
    spmd_emit_line(emitter, "} else {");
    spmd_emit_line(emitter, "%s%s(%s);", verb, entries->body, arguments);
    spmd_emit_line(emitter, "}");
}

static const char *claim_variant(struct emitter *emitter, const char *name, const char *suffix)
{
    return spmd_claim_c_name(&emitter->names, SCOPE_FILE, FORMAT(emitter, "%s_%s", name, suffix));
}

static void emit_definition(struct emitter *emitter, const struct spmd_op *op, const char *name)
{
    const struct spmd_type *type = function_type(op);
    const struct spmd_block *body = op_body(op, 0);
    struct kernel_entries entries = {0};
    if (spmd_find_kernel(op, &entries.kernel)) {
        entries.body = claim_variant(emitter, name, "body");
        entries.restricted = claim_variant(emitter, name, "apart");
    }
    spmd_begin_c_function(emitter);
    spmd_begin_thread_frame(emitter, op);
    const char **names = NEW_ARRAY(emitter->arena, const char *, type->member_count + 1);
    for (uint32_t i = 0; i < type->member_count; i++)
        names[i] = i < body->argument_count ? spmd_name_variable(emitter, body->arguments[i])
                   : i + 1 < type->member_count
                       ? spmd_claim_c_name(&emitter->names, SCOPE_FUNCTION, "result")
                       : NULL;
    const char *heading = FORMAT(emitter, "%s%s", spmd_is_file_local(emitter, op) ? "static " : "",
                                 spell_signature(emitter, type, name, names, false));
    spmd_emit_operations(emitter, body);
    emit_return(emitter, body->last, names + body->argument_count);
    if (entries.body) {
        for (uint32_t i = 0; i < entries.kernel.buffer_count; i++)
            entries.pointers[i] =
                spmd_name_helper(emitter, entries.kernel.buffers[i].memref, "data");
        spmd_end_c_function(emitter,
                            FORMAT(emitter, "static SPMD_INLINE %s",
                                   spell_signature(emitter, type, entries.body, names, false)));
        emit_kernel_entries(emitter, type, &entries, names);
    }
    spmd_end_c_function(emitter, heading);
}

void spmd_emit_function(struct emitter *emitter, const struct spmd_op *op)
{
    const struct c_symbol *symbol = spmd_find_c_symbol(emitter, op);
    bool is_defined = op_body(op, 0) != NULL;
    if (!is_defined && (!symbol->is_referenced || spmd_is_library_symbol(op)))
        return;
    const char *signature =
        spell_signature(emitter, declared_type(emitter, op), symbol->name, NULL, !is_defined);
    const char *declaration = spmd_spell_linkage(emitter, op, signature);
    /* An odd pointer to a member function of C++ stands for a virtual one. */
    bool may_be_member = is_defined && !strncmp(spmd_symbol_name(op)->text, "_Z", 2);
    spmd_append_format(&emitter->declarations, "%s%s;\n", declaration,
                       may_be_member ? " __attribute__((aligned(2)))" : "");
    if (is_defined && emitter->last_refused != op)
        emit_definition(emitter, op, symbol->name);
}

static bool is_argument_vector(const struct spmd_type *type)
{
    return type->kind == TYPE_POINTER || (type->kind == TYPE_MEMREF && type->rank == 1 &&
                                          !type->layout && type_is_buffer(type->element));
}

static void emit_entry_call(struct emitter *emitter, bool has_status, const char *arguments)
{
    const char *call =
        FORMAT(emitter, "%s(%s)", spmd_find_c_symbol(emitter, emitter->entry)->name, arguments);
    bool joins = emitter->threads && emitter->threads->has_tasks;
    const char *status = has_status ? call : "0";
    if (!has_status) {
        spmd_emit_line(emitter, "%s;", call);
    } else if (joins) {
        status = spmd_name_local(emitter, "status");
        spmd_emit_line(emitter, "int %s = %s;", status, call);
    }
    if (joins)
        spmd_emit_line(emitter, "spmd_join_tasks();");
    spmd_emit_line(emitter, "return %s;", status);
}

void spmd_emit_entry(struct emitter *emitter)
{
    emitter->op = emitter->entry;
    const struct spmd_type *type = function_type(emitter->entry);
    uint32_t inputs = type_input_count(type);
    if ((inputs && (inputs != 2 || !type_is_integer(type->members[0], 32) ||
                    !is_argument_vector(type->members[1]))) ||
        type->result_count > 1 ||
        (type->result_count && !type_is_integer(type_result(type, 0), 32))) {
        spmd_refuse_op(
            emitter, "@main must take no arguments or argc and argv, and return nothing or an i32");
        return;
    }
    const char *arguments = inputs ? "argc, (void *)argv" : "";
    if (inputs && spmd_has_descriptor(type->members[1]))
        arguments = FORMAT(emitter, "argc, (%s){(void *)argv, argc}",
                           spmd_spell_c_type(emitter, type->members[1]));
    spmd_begin_c_function(emitter);
    for (uint32_t model = 0; model < MAX_MODELS; model++)
        spmd_emit_implicit_start(emitter, model);
    emit_entry_call(emitter, type->result_count != 0, arguments);
    spmd_end_c_function(emitter, inputs ? "int main(int argc, char **argv)" : "int main(void)");
}

/* The function type of a call through a pointer. */
static const struct spmd_type *type_of_callee(struct emitter *emitter, const struct spmd_op *op)
{
    const struct spmd_attr *variadic = op_attr(op, "var_callee_type");
    if (variadic)
        return variadic->type;
    struct spmd_type *type = NEW(emitter->arena, struct spmd_type);
    uint32_t inputs = op->operand_count - 1;
    const struct spmd_type **members =
        NEW_ARRAY(emitter->arena, const struct spmd_type *, inputs + op->result_count);
    for (uint32_t i = 0; i < inputs + op->result_count; i++)
        members[i] = (i < inputs ? op_operand(op, 1 + i) : op_result(op, i - inputs))->type;
    *type = (struct spmd_type){.kind = TYPE_FUNCTION,
                               .members = members,
                               .member_count = inputs + op->result_count,
                               .result_count = op->result_count};
    return type;
}

/* C and the IR pass a memref with a descriptor differently, so no pointer fits both. */
static void check_shared_convention(struct emitter *emitter, const struct spmd_type *function)
{
    for (uint32_t i = 0; i < function->member_count; i++)
        if (spmd_has_descriptor(function->members[i]))
            spmd_refuse_op(emitter,
                           "a function pointer that is shared with external code cannot pass '%s', "
                           "whose sizes a bare pointer would lose",
                           spmd_spell_ir_type(emitter, function->members[i]));
}

static const char *spell_argument(struct emitter *emitter, const struct spmd_value *value,
                                  bool is_external, bool is_extra)
{
    if (is_external && value->type->kind == TYPE_FUNCTION)
        check_shared_convention(emitter, value->type);
    const char *text =
        is_external ? spmd_spell_data(emitter, value) : spmd_spell_c_value(emitter, value);
    /* No prototype gives a literal its type. */
    if (is_extra && type_is_integer_like(value->type))
        return FORMAT(emitter, "(%s)%s", spmd_spell_c_type(emitter, value->type), text);
    return text;
}

void spmd_emit_call(struct emitter *emitter, const struct spmd_op *op)
{
    const struct spmd_op *callee = spmd_find_referenced(emitter, op);
    if (callee && spmd_is_library_symbol(callee)) {
        spmd_emit_library_call(emitter, op, callee);
        return;
    }
    const struct spmd_type *type = callee ? function_type(callee) : type_of_callee(emitter, op);
    bool is_external = callee && !op_body(callee, 0);
    const char *function =
        callee
            ? spmd_find_c_symbol(emitter, callee)->name
            : FORMAT(emitter, "((%s)%s%s)", spell_signature(emitter, type, "(*)", NULL, false),
                     op->kind == OP_LLVM_CALL ? "(uintptr_t)" : "", spell_operand(emitter, op, 0));
    struct spmd_text arguments = {.arena = emitter->arena};
    for (uint32_t first = first_argument(op), i = first; i < op->operand_count; i++) {
        const char *argument = spell_argument(emitter, op_operand(op, i), is_external,
                                              i - first >= type_input_count(type));
        const struct spmd_type *copied = callee ? copied_type(callee, i - first) : NULL;
        spmd_append_item(&arguments, copied ? FORMAT(emitter, "SPMD_LOAD(%s, %s)",
                                                     spmd_spell_c_type(emitter, copied), argument)
                                            : argument);
    }
    for (uint32_t i = 1; i < op->result_count; i++) {
        spmd_emit_variable(emitter, op_result(op, i), NULL);
        spmd_append_item(&arguments,
                         FORMAT(emitter, "&%s", spmd_spell_c_value(emitter, op_result(op, i))));
    }
    if (is_external)
        spmd_emit_stream_flush(emitter, callee);
    const char *call = FORMAT(emitter, "%s(%s)", function, spmd_finish_text(&arguments));
    if (!op->result_count || !op_result(op, 0)->first_use)
        spmd_emit_line(emitter, "%s;", call);
    else if (is_external && is_long_complex(op_result(op, 0)->type))
        spmd_emit_variable(emitter, op_result(op, 0),
                           FORMAT(emitter, "SPMD_LOAD(%s, &(spmd_f80_complex){%s})",
                                  spmd_spell_c_type(emitter, op_result(op, 0)->type), call));
    else if (is_external)
        spmd_emit_from_stored(emitter, op_result(op, 0), call);
    else
        spmd_emit_variable(emitter, op_result(op, 0), call);
}

void spmd_emit_symbol_address(struct emitter *emitter, const struct spmd_op *op)
{
    const struct spmd_op *symbol = spmd_find_referenced(emitter, op);
    const char *cast = "";
    if (op_is_function(symbol) && spmd_is_library_symbol(symbol))
        spmd_refuse_op(
            emitter,
            "the address of '%s' cannot be compiled, since only calls by its name are converted",
            spmd_symbol_name(symbol)->text);
    if (op_is_function(symbol)) {
        cast = op->kind == OP_FUNC_CONSTANT ? "(spmd_function)" : "(void *)(uintptr_t)";
        if (!op_body(symbol, 0) || op->kind == OP_LLVM_ADDRESSOF)
            check_shared_convention(emitter, function_type(symbol));
    }
    spmd_emit_variable(emitter, op_result(op, 0),
                       FORMAT(emitter, "%s%s", cast, spmd_find_c_symbol(emitter, symbol)->name));
}
