/* Turns regions into C functions. A value from outside keeps its name there, as a copy. */
#include "lowering/threads.h"

const char *spmd_name_local(struct emitter *emitter, const char *hint)
{
    return spmd_claim_c_name(&emitter->names, SCOPE_FUNCTION, hint);
}

/* Allocas last as long as the function or task that they stand in. */
static bool owns_allocas(const struct spmd_op *op)
{
    return op_is_function(op) || op->kind == OP_SPAWN;
}

static void enter_frame(struct emitter *emitter, struct thread_frame *frame,
                        const struct spmd_op *op, struct thread_frame *parent)
{
    bool shares = !owns_allocas(op) || spmd_effects_inside(emitter, op) & THREAD_LEAVES_TASKS;
    *frame = (struct thread_frame){op, parent, shares, NULL};
    emitter->threads->frame = frame;
}

void spmd_begin_thread_frame(struct emitter *emitter, const struct spmd_op *function)
{
    if (emitter->threads)
        enter_frame(emitter, NEW(emitter->arena, struct thread_frame), function, NULL);
}

void spmd_leave_thread_frame(struct emitter *emitter)
{
    const struct thread_frame *frame = emitter->threads ? emitter->threads->frame : NULL;
    if (!frame)
        return;
    if (frame->kept_blocks && owns_allocas(frame->op))
        spmd_emit_line(emitter, "%s(%s);",
                       frame->shares_allocas ? "spmd_leave_blocks" : "spmd_release_blocks",
                       frame->kept_blocks);
    emitter->threads->frame = frame->parent;
}

static const char *name_kept_blocks(struct emitter *emitter)
{
    struct thread_frame *frame = emitter->threads->frame;
    if (frame->kept_blocks)
        return frame->kept_blocks;
    frame->kept_blocks = spmd_name_local(emitter, "kept_blocks");
    if (owns_allocas(frame->op))
        spmd_append_format(&emitter->function.prologue,
                           "    spmd_blocks *%s = &(spmd_blocks){NULL};\n", frame->kept_blocks);
    return frame->kept_blocks;
}

const char *spmd_spell_shared_block(struct emitter *emitter, const char *memory)
{
    return FORMAT(emitter, "spmd_keep_shared_block(%s, %s)", name_kept_blocks(emitter), memory);
}

void spmd_capture_helper(struct emitter *emitter, struct outline *outline, const char *type,
                         const char *name)
{
    const char *declaration = spmd_spell_declaration(emitter, type, name);
    spmd_append_format(&outline->members, "    %s;\n", declaration);
    spmd_append_format(&emitter->function.prologue, "    SPMD_UNUSED %s = ((const %s *)%s)->%s;\n",
                       declaration, outline->type, outline->captures, name);
    spmd_append_item(&outline->initialisers, name);
}

/* Only variables are captured, since a literal can stand anywhere. */
static void capture_values(struct emitter *emitter, struct outline *outline)
{
    const struct spmd_op *op = outline->frame.op;
    struct spmd_map seen = {0};
    for (const struct spmd_op *user = op; user; user = spmd_next_nested_op(op, user))
        for (uint32_t i = 0; i < user->operand_count; i++) {
            const struct spmd_value *value = op_operand(user, i);
            if (!c_value_of(emitter, value)->is_variable || spmd_map_get(&seen, value->id))
                continue;
            spmd_map_put(emitter->arena, &seen, value->id, value);
            if (spmd_is_defined_in(op, value))
                continue;
            spmd_capture_helper(emitter, outline, spmd_spell_c_type(emitter, value->type),
                                spmd_spell_c_value(emitter, value));
            PUSH(emitter->arena, emitter->variables, value);
        }
}

static const struct spmd_op *function_of(const struct thread_frame *frame)
{
    while (frame->parent)
        frame = frame->parent;
    return frame->op;
}

void spmd_begin_outline(struct emitter *emitter, struct outline *outline, const struct spmd_op *op,
                        const char *kind)
{
    struct spmd_arena *arena = emitter->arena;
    const char *function = spmd_find_c_symbol(emitter, function_of(emitter->threads->frame))->name;
    *outline = (struct outline){.members.arena = arena, .initialisers.arena = arena};
    outline->name =
        spmd_claim_c_name(&emitter->names, SCOPE_FILE, FORMAT(emitter, "%s_%s", function, kind));
    outline->type = FORMAT(emitter, "struct captures_of_%s", outline->name);
    outline->captures = spmd_name_local(emitter, "captures");
    outline->outer = emitter->function;
    emitter->function = (struct c_function){.prologue.arena = arena, .body.arena = arena};
    outline->outer_variables = emitter->variables;
    emitter->variables = (variable_list){0};
    enter_frame(emitter, &outline->frame, op, emitter->threads->frame);
    capture_values(emitter, outline);
}

void spmd_end_outline(struct emitter *emitter, struct outline *outline, const char *attributes,
                      const char *parameters)
{
    const struct thread_frame *frame = &outline->frame;
    bool borrows_blocks = frame->kept_blocks && !owns_allocas(frame->op);
    if (borrows_blocks)
        spmd_capture_helper(emitter, outline, "spmd_blocks *", frame->kept_blocks);
    bool is_empty = !outline->members.length;
    spmd_append_format(&emitter->definitions, "\n%s {\n%s};\n", outline->type,
                       is_empty ? "    char nothing;\n" : spmd_finish_text(&outline->members));
    spmd_leave_c_function(emitter);
    /* The names of the function around it stay taken. */
    uint32_t scope = emitter->names.function;
    spmd_end_c_function(emitter, FORMAT(emitter, "static %svoid %s(%sconst void *%s%s)", attributes,
                                        outline->name, is_empty ? "SPMD_UNUSED " : "",
                                        outline->captures, parameters));
    emitter->names.function = scope;
    emitter->function = outline->outer;
    emitter->op = frame->op;
    emitter->variables = outline->outer_variables;
    if (borrows_blocks)
        spmd_emit_line(emitter, "spmd_blocks *%s = %s;", frame->kept_blocks,
                       name_kept_blocks(emitter));
    spmd_emit_line(emitter, "%s %s = {%s};", outline->type, outline->captures,
                   is_empty ? "0" : spmd_finish_text(&outline->initialisers));
}
