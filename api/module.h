/* The public module: the IR, its source texts, and what is known about it. */
#ifndef SPMD_API_MODULE_H
#define SPMD_API_MODULE_H

#include "api/context.h"
#include "api/source.h"
#include "ir/ir.h"

/* Each includes those before it. */
enum module_state {
    MODULE_UNCHECKED,
    MODULE_VALID,
    MODULE_NORMAL,
};

struct spmd_module_handle {
    spmd_context *context;
    struct spmd_module *ir; /* Its arena holds this handle too. */
    enum module_state state;
    VECTOR(struct source_text *) texts;
    struct spmd_arena *analysis_arena;
    struct spmd_analysis *analysis; /* From spmd_module_analyse(), until a change. */
};

typedef spmd_status module_work(spmd_module *module, void *argument);

/* As spmd_run_call(), for a module that may be NULL or broken. */
spmd_status spmd_run_module_call(spmd_module *module, module_work *work, void *argument);

/* The functions below are for use in a call's work. */

/* Makes the handle for new IR. The caller keeps the IR's arena once nothing more can fail. */
spmd_module *spmd_wrap_module(spmd_context *context, struct spmd_module *ir);
/* Validates or normalises the module, unless that is done already. */
spmd_status spmd_require_state(spmd_module *module, enum module_state state);
/* Between these two the module counts as broken, which it stays if memory runs out. */
void spmd_begin_change(spmd_module *module);
void spmd_end_change(spmd_module *module, enum module_state state);
void spmd_forget_analysis(spmd_module *module);

/* Whether `op` is `root` or nested in it. */
bool spmd_holds_op(const struct spmd_op *root, const struct spmd_op *op);
/* Each fails as misuse for NULL, and for what is erased or of another module. */
spmd_status spmd_require_op(spmd_module *module, const struct spmd_op *op);
spmd_status spmd_require_block(spmd_module *module, const struct spmd_block *block);
spmd_status spmd_require_value(spmd_module *module, const struct spmd_value *value);

#endif
