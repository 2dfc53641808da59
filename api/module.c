/* The life of a module: making, validating, normalising, linking and destroying it. */
#include "api/module.h"

#include "ir/validate.h"
#include "transforms/link.h"
#include "transforms/normalise.h"

struct module_call {
    spmd_module *module;
    module_work *work;
    void *argument;
};

static spmd_status refuse_broken(spmd_context *context)
{
    return spmd_fail(context, SPMD_ERROR_MISUSE,
                     "the module is broken: memory ran out while it was being changed");
}

static spmd_status enter_module(spmd_context *context, void *argument)
{
    struct module_call *call = argument;
    if (call->module->ir->is_broken)
        return refuse_broken(context);
    return call->work(call->module, call->argument);
}

spmd_status spmd_run_module_call(spmd_module *module, module_work *work, void *argument)
{
    if (!module)
        return SPMD_ERROR_MISUSE;
    return spmd_run_call(module->context, enter_module,
                         &(struct module_call){module, work, argument});
}

spmd_module *spmd_wrap_module(spmd_context *context, struct spmd_module *ir)
{
    spmd_module *module = NEW(ir->arena, spmd_module);
    module->context = context;
    module->ir = ir;
    return module;
}

void spmd_forget_analysis(spmd_module *module)
{
    spmd_destroy_arena(module->analysis_arena);
    module->analysis_arena = NULL;
    module->analysis = NULL;
}

void spmd_begin_change(spmd_module *module)
{
    spmd_forget_analysis(module);
    module->ir->is_broken = true;
}

void spmd_end_change(spmd_module *module, enum module_state state)
{
    module->ir->is_broken = false;
    module->state = state;
}

spmd_status spmd_require_state(spmd_module *module, enum module_state state)
{
    if (module->state == MODULE_UNCHECKED) {
        enter_phase(module->ir->context, "validating");
        module->state = spmd_validate(module->ir) ? MODULE_VALID : MODULE_UNCHECKED;
    }
    if (module->state == MODULE_VALID && state == MODULE_NORMAL) {
        spmd_begin_change(module);
        bool is_normal = spmd_normalise(module->ir);
        spmd_end_change(module, is_normal ? MODULE_NORMAL : MODULE_UNCHECKED);
    }
    return module->state >= state ? SPMD_OK : SPMD_ERROR_INPUT;
}

bool spmd_holds_op(const struct spmd_op *root, const struct spmd_op *op)
{
    while (op && op != root)
        op = op_parent(op);
    return op != NULL;
}

static spmd_status require_part(spmd_module *module, const char *what, const void *part,
                                const struct spmd_op *owner)
{
    if (!part)
        return spmd_refuse_null(module->context, what);
    if (!spmd_holds_op(module->ir->op, owner))
        return spmd_fail(module->context, SPMD_ERROR_MISUSE,
                         "the %s is erased or belongs to another module", what);
    return SPMD_OK;
}

spmd_status spmd_require_op(spmd_module *module, const struct spmd_op *op)
{
    return require_part(module, "operation", op, op);
}

spmd_status spmd_require_block(spmd_module *module, const struct spmd_block *block)
{
    return require_part(module, "block", block, spmd_block_get_parent(block));
}

spmd_status spmd_require_value(spmd_module *module, const struct spmd_value *value)
{
    const struct spmd_op *owner = spmd_value_get_defining_op(value);
    if (value && value->is_argument) {
        /* A pass may have dropped the argument from a block that is still there. */
        bool is_listed = spmd_block_get_argument(value->block, value->index) == value;
        owner = is_listed ? spmd_block_get_parent(value->block) : NULL;
    }
    return require_part(module, "value", value, owner);
}

static spmd_status create_module(spmd_context *context, void *argument)
{
    spmd_module **made = argument;
    *made = spmd_wrap_module(context, spmd_create_module(context->core));
    spmd_keep_arena((*made)->ir->arena);
    return SPMD_OK;
}

spmd_module *spmd_module_create(spmd_context *context)
{
    spmd_module *module = NULL;
    spmd_run_call(context, create_module, &module);
    return module;
}

void spmd_module_destroy(spmd_module *module)
{
    if (!module)
        return;
    spmd_forget_analysis(module);
    /* The module, with this handle, may lie in its own text, which is the first. */
    struct spmd_module *ir = module->ir;
    for (size_t i = module->texts.count; i-- > 0;)
        spmd_release_source(ir->context, module->texts.items[i]);
    spmd_destroy_module(ir);
}

static spmd_status validate(spmd_module *module, void *argument)
{
    (void)argument;
    return spmd_require_state(module, MODULE_VALID);
}

spmd_status spmd_module_validate(spmd_module *module)
{
    return spmd_run_module_call(module, validate, NULL);
}

static spmd_status link_module(spmd_module *into, void *argument)
{
    spmd_module *from = argument;
    if (!from)
        return spmd_refuse_null(into->context, "module to link");
    if (from == into || from->context != into->context)
        return spmd_fail(into->context, SPMD_ERROR_MISUSE,
                         "linking needs two different modules of one context");
    if (from->ir->is_broken)
        return refuse_broken(into->context);
    if (spmd_require_state(into, MODULE_VALID) || spmd_require_state(from, MODULE_VALID))
        return SPMD_ERROR_INPUT;
    enter_phase(into->ir->context, "linking");
    spmd_begin_change(into);
    bool is_linked = spmd_link_modules(into->ir, from->ir);
    for (size_t i = 0; is_linked && i < from->texts.count; i++) {
        PUSH(into->ir->arena, into->texts, from->texts.items[i]);
        from->texts.items[i]->owners++;
    }
    spmd_end_change(into, MODULE_VALID);
    return is_linked ? SPMD_OK : SPMD_ERROR_INPUT;
}

spmd_status spmd_module_link(spmd_module *into, spmd_module *from)
{
    return spmd_run_module_call(into, link_module, from);
}
