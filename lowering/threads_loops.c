/* scf.parallel and par.sections on several threads. The C function runs one piece of neighbouring
 * parts, as runtime/threads_loops.h cuts them. Iterations are numbered in row-major order. */
#include "lowering/kernels.h"
#include "lowering/memref.h"
#include "lowering/threads.h"

#include <inttypes.h>

/* The names of the emitter's own variables. */
struct shared_parts {
    const struct spmd_op *op;
    struct outline outline;
    const char *loop;
    const char *piece;
    const char *first;
    const char *end;
    const char **trips;   /* By dimension. */
    const char **results; /* For each result, an array of what the pieces give. */
};

/* Pieces cannot be combined by a region that uses a value of one iteration. */
static bool reduces_within_iteration(const struct spmd_op *op)
{
    if (op->kind != OP_PARALLEL)
        return false;
    const struct spmd_block *body = op_body(op, 0);
    FOR_EACH_NESTED_OP (user, body->last)
        for (uint32_t i = 0; i < user->operand_count; i++) {
            const struct spmd_value *value = op_operand(user, i);
            if ((value->is_argument ? value->block : value->op->block) == body &&
                !spmd_constant_integer(value, &(int64_t){0}))
                return true;
        }
    return false;
}

static const char *spell_plan(struct emitter *emitter, const struct spmd_op *op, const char *parts,
                              unsigned effects)
{
    const struct spmd_attr *written = op_attr(op, CHUNK_ATTRIBUTE);
    enum schedule schedule = spmd_schedule_of(op);
    bool is_dynamic =
        schedule == SCHEDULE_DYNAMIC || (schedule == SCHEDULE_DEFAULT && op->kind == OP_SECTIONS);
    const char *sharing = is_dynamic ? "SPMD_DYNAMIC_SHARES" : "SPMD_STATIC_SHARES";
    bool may_wait = spmd_may_wait(emitter->threads, effects);
    if (may_wait)
        sharing = effects & THREAD_POLLS ? "SPMD_PARTS_POLL" : "SPMD_PARTS_WAIT";
    if (reduces_within_iteration(op)) {
        sharing = "SPMD_ONE_PIECE";
        if (may_wait)
            spmd_refuse_op(emitter, "the iterations may wait for each other, so a region of "
                                    "'scf.reduce' cannot use a value of the loop's body");
    }
    return FORMAT(emitter, "spmd_plan_loop(%s, %s, %" PRId64 ", %s)", parts, sharing,
                  written ? written->integer : (int64_t)is_dynamic,
                  op->result_count ? "true" : "false");
}

/* Declares the trips of each dimension, and returns the number of all parts. */
static const char *count_parts(struct emitter *emitter, struct shared_parts *parts)
{
    const struct spmd_op *op = parts->op;
    if (op->kind == OP_SECTIONS)
        return FORMAT(emitter, "%u", op->region_count);
    const struct spmd_block *body = op_body(op, 0);
    uint32_t rank = body->argument_count;
    const char *all = NULL;
    parts->trips = NEW_ARRAY(emitter->arena, const char *, rank);
    for (uint32_t i = 0; i < rank; i++) {
        const char *trips = parts->trips[i] =
            spmd_name_helper(emitter, body->arguments[i], "trips");
        spmd_emit_line(emitter, "uint64_t %s = spmd_trips(%s, %s, %s);", trips,
                       spell_operand(emitter, op, i), spell_operand(emitter, op, rank + i),
                       spell_operand(emitter, op, 2 * rank + i));
        all = all ? FORMAT(emitter, "spmd_nest_trips(%s, %s)", all, trips) : trips;
    }
    return all;
}

/* Folds a value into a result of the loop. */
static void emit_fold(struct emitter *emitter, const struct spmd_op *op, uint32_t index,
                      const char *total, const char *value)
{
    const struct spmd_block *block = op_body(op_body(op, 0)->last, index);
    size_t first_variable = emitter->variables.count;
    spmd_emit_variable(emitter, block->arguments[0], total);
    spmd_emit_variable(emitter, block->arguments[1], value);
    spmd_emit_operations(emitter, block);
    spmd_emit_line(emitter, "%s = %s;", total, spell_operand(emitter, block->last, 0));
    spmd_close_variables(emitter, first_variable);
}

/* A reduction has no neutral value, so all pieces but the first start with their first value. */
static void emit_reductions(struct emitter *emitter, const struct spmd_op *op,
                            const char *const *totals, const char *has_totals)
{
    const struct spmd_op *reduce = op_body(op, 0)->last;
    spmd_emit_line(emitter, "if (%s) {", has_totals);
    for (uint32_t i = 0; i < op->result_count; i++)
        emit_fold(emitter, op, i, totals[i], spell_operand(emitter, reduce, i));
    spmd_emit_line(emitter, "} else {");
    for (uint32_t i = 0; i < op->result_count; i++)
        spmd_emit_line(emitter, "%s = %s;", totals[i], spell_operand(emitter, reduce, i));
    spmd_emit_line(emitter, "%s = true;", has_totals);
    spmd_emit_line(emitter, "}");
}

static void emit_counter(struct emitter *emitter, const struct spmd_op *op, uint32_t dimension,
                         const char *trip)
{
    const struct spmd_block *body = op_body(op, 0);
    const struct spmd_value *step = op_operand(op, 2 * body->argument_count + dimension);
    const char *position =
        FORMAT(emitter, "%s + %s * %s", spmd_spell_unsigned(emitter, op_operand(op, dimension)),
               trip, spmd_spell_unsigned(emitter, step));
    spmd_emit_variable(emitter, body->arguments[dimension],
                       spmd_spell_wrapped(emitter, body->arguments[dimension]->type, position));
}

/* Two C loops: over the rows that the piece touches, and along the last dimension. */
static void open_iterations(struct emitter *emitter, const struct shared_parts *parts)
{
    const struct spmd_op *op = parts->op;
    uint32_t last = op_body(op, 0)->argument_count - 1;
    const char *length = parts->trips[last];
    const char *first = parts->first;
    const char *row = spmd_name_local(emitter, "row");
    const char *trip = spmd_name_local(emitter, "trip");
    const char *stop = spmd_name_local(emitter, "stop");
    spmd_emit_line(emitter, "for (uint64_t %s = %s / %s, %s = %s %% %s; %s < %s; %s++, %s = 0) {",
                   row, first, length, trip, first, length, first, parts->end, row, trip);
    spmd_emit_line(emitter, "uint64_t %s = %s - %s < %s - %s ? %s + (%s - %s) : %s;", stop,
                   parts->end, first, length, trip, trip, parts->end, first, length);
    spmd_emit_line(emitter, "%s += %s - %s;", first, stop, trip);
    const char *rest = row;
    for (uint32_t i = last; i-- > 0;) {
        emit_counter(emitter, op, i, i ? FORMAT(emitter, "%s %% %s", rest, parts->trips[i]) : rest);
        rest = FORMAT(emitter, "%s / %s", rest, parts->trips[i]);
    }
    spmd_emit_line(emitter, "for (; %s < %s; %s++) {", trip, stop, trip);
    emit_counter(emitter, op, last, trip);
}

static void emit_iterations(struct emitter *emitter, struct shared_parts *parts)
{
    const struct spmd_op *op = parts->op;
    uint32_t rank = op_body(op, 0)->argument_count;
    for (uint32_t i = 0; i < rank; i++)
        spmd_capture_helper(emitter, &parts->outline, "uint64_t", parts->trips[i]);
    const char **totals = NEW_ARRAY(emitter->arena, const char *, op->result_count + 1);
    for (uint32_t i = 0; i < op->result_count; i++) {
        const char *type = spmd_spell_c_type(emitter, op_result(op, i)->type);
        spmd_capture_helper(emitter, &parts->outline, spmd_spell_pointer_to(emitter, type),
                            parts->results[i]);
        totals[i] = spmd_name_helper(emitter, op_result(op, i), "total");
        spmd_emit_line(emitter, "%s = %s;", spmd_spell_declaration(emitter, type, totals[i]),
                       spell_operand(emitter, op, 3 * rank + i));
    }
    const char *has_totals = spmd_name_local(emitter, "has_totals");
    if (op->result_count)
        spmd_emit_line(emitter, "bool %s = %s == 0;", has_totals, parts->piece);
    size_t first_variable = emitter->variables.count;
    open_iterations(emitter, parts);
    spmd_emit_operations(emitter, op_body(op, 0));
    if (op->result_count)
        emit_reductions(emitter, op, totals, has_totals);
    spmd_close_variables(emitter, first_variable);
    spmd_emit_line(emitter, "}");
    spmd_emit_line(emitter, "}");
    for (uint32_t i = 0; i < op->result_count; i++)
        spmd_emit_line(emitter, "%s[%s] = %s;", parts->results[i], parts->piece, totals[i]);
}

static void emit_sections(struct emitter *emitter, const struct shared_parts *parts)
{
    spmd_emit_line(emitter, "for (; %s < %s; %s++) {", parts->first, parts->end, parts->first);
    for (uint32_t i = 0; i < parts->op->region_count; i++) {
        spmd_emit_line(emitter, "if (%s == %u) {", parts->first, i);
        spmd_emit_plain_block(emitter, op_body(parts->op, i));
        spmd_emit_line(emitter, "}");
    }
    spmd_emit_line(emitter, "}");
}

/* As for a function, see lowering/kernels.h. Returns the choice between the two entries. */
static const char *emit_restricted_entry(struct emitter *emitter, const struct outline *outline,
                                         const struct kernel *kernel)
{
    const char *restricted = spmd_claim_c_name(&emitter->names, SCOPE_FILE,
                                               FORMAT(emitter, "%s_restricted", outline->name));
    const char *apart =
        spmd_claim_c_name(&emitter->names, SCOPE_FILE, FORMAT(emitter, "%s_apart", outline->name));
    struct spmd_text *text = &emitter->definitions;
    struct spmd_text assignments = {.arena = emitter->arena};
    struct spmd_text addresses = {.arena = emitter->arena};
    const char *range = "uint64_t piece, uint64_t first, uint64_t end";
    spmd_append_format(text, "\nstatic SPMD_NOT_INLINE void %s(%s copy, %s", restricted,
                       outline->type, range);
    for (uint32_t i = 0; i < kernel->buffer_count; i++) {
        const char *data = spmd_spell_data(emitter, kernel->buffers[i].memref);
        spmd_append_format(text, ", void *restrict data%u", i);
        spmd_append_format(&assignments, "    copy.%s = data%u;\n", data, i);
        spmd_append_format(&addresses, ", own->%s", data);
    }
    spmd_append_format(text, ")\n{\n%s    %s(&copy, piece, first, end);\n}\n",
                       spmd_finish_text(&assignments), outline->name);
    spmd_append_format(text,
                       "\nstatic void %s(const void *captures, %s)\n{\n"
                       "    const %s *own = captures;\n    %s(*own, piece, first, end%s);\n}\n",
                       apart, range, outline->type, restricted, spmd_finish_text(&addresses));
    return FORMAT(emitter, "%s ? %s : %s", spmd_spell_apartness(emitter, kernel), apart,
                  outline->name);
}

/* Returns the expression for the function that runs a piece. */
static const char *emit_piece_code(struct emitter *emitter, struct shared_parts *parts)
{
    const struct spmd_op *op = parts->op;
    spmd_begin_outline(emitter, &parts->outline, op, op->kind == OP_SECTIONS ? "sections" : "loop");
    parts->piece = spmd_name_local(emitter, "piece");
    parts->first = spmd_name_local(emitter, "first");
    parts->end = spmd_name_local(emitter, "end");
    struct kernel kernel;
    bool is_kernel = op->kind == OP_PARALLEL && spmd_find_loop_kernel(emitter, op, &kernel);
    emitter->function.loop_depth++;
    if (op->kind == OP_SECTIONS)
        emit_sections(emitter, parts);
    else
        emit_iterations(emitter, parts);
    spmd_end_outline(emitter, &parts->outline, is_kernel ? "SPMD_INLINE " : "",
                     FORMAT(emitter, ", SPMD_UNUSED uint64_t %s, uint64_t %s, uint64_t %s",
                            parts->piece, parts->first, parts->end));
    return is_kernel ? emit_restricted_entry(emitter, &parts->outline, &kernel)
                     : parts->outline.name;
}

static void combine_pieces(struct emitter *emitter, const struct shared_parts *parts)
{
    const struct spmd_op *op = parts->op;
    uint32_t first_initial = op->operand_count - op->result_count;
    for (uint32_t i = 0; i < op->result_count; i++)
        spmd_emit_variable(emitter, op_result(op, i),
                           FORMAT(emitter, "%s.pieces ? %s[0] : %s", parts->loop, parts->results[i],
                                  spell_operand(emitter, op, first_initial + i)));
    if (op->result_count && !reduces_within_iteration(op)) {
        spmd_emit_line(emitter, "for (uint64_t %s = 1; %s < %s.pieces; %s++) {", parts->piece,
                       parts->piece, parts->loop, parts->piece);
        emitter->function.loop_depth++;
        for (uint32_t i = 0; i < op->result_count; i++)
            emit_fold(emitter, op, i, spmd_spell_c_value(emitter, op_result(op, i)),
                      FORMAT(emitter, "%s[%s]", parts->results[i], parts->piece));
        emitter->function.loop_depth--;
        spmd_emit_line(emitter, "}");
    }
    for (uint32_t i = 0; i < op->result_count; i++)
        spmd_emit_line(emitter, "free(%s);", parts->results[i]);
}

void spmd_emit_shared_parts(struct emitter *emitter, const struct spmd_op *op)
{
    struct shared_parts parts = {.op = op, .loop = spmd_name_local(emitter, "loop")};
    unsigned effects = spmd_effects_inside(emitter, op);
    const char *plan = spell_plan(emitter, op, count_parts(emitter, &parts), effects);
    spmd_emit_line(emitter, "spmd_loop %s = %s;", parts.loop, plan);
    parts.results = NEW_ARRAY(emitter->arena, const char *, op->result_count + 1);
    for (uint32_t i = 0; i < op->result_count; i++) {
        const char *type = spmd_spell_c_type(emitter, op_result(op, i)->type);
        parts.results[i] = spmd_name_helper(emitter, op_result(op, i), "pieces");
        spmd_emit_line(emitter, "%s%s = spmd_new((int64_t)%s.pieces, sizeof(%s));",
                       spmd_spell_pointer_to(emitter, type), parts.results[i], parts.loop, type);
    }
    const char *code = emit_piece_code(emitter, &parts);
    spmd_emit_line(emitter, "spmd_run_%sloop(&%s, %s, &%s);",
                   spmd_may_wait(emitter->threads, effects) ? "waiting_" : "", parts.loop, code,
                   parts.outline.captures);
    combine_pieces(emitter, &parts);
}
