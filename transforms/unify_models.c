#include "transforms/unify_models.h"

#include "support/limits.h"

static uint32_t count_named(const struct spmd_module *module)
{
    const struct spmd_attr *named = op_attr(module->op, "spmd.models");
    return named ? named->count : 0;
}

static uint32_t choose(const struct spmd_module *module, const enum model_rules *rules,
                       enum model_rules wanted)
{
    for (uint32_t model = 0; model < MAX_MODELS; model++)
        if (rules[model] == wanted)
            return model;
    uint32_t unused = count_named(module);
    FOR_EACH_NESTED_OP (op, module->op)
        if (op_is_spmd(op) && spmd_model_of(op) >= unused)
            unused = spmd_model_of(op) + 1;
    return unused;
}

static void record(struct spmd_module *module, const enum model_rules *rules, uint32_t count)
{
    static const char *const names[] = {
        [RULES_MPI] = "mpi", [RULES_SHMEM] = "shmem", [RULES_NCCL] = "nccl"};
    struct spmd_context *context = module->context;
    const struct spmd_attr *elements[MAX_MODELS];
    for (uint32_t model = 0; model < count; model++)
        elements[model] = spmd_string_attr(context, intern_string(context, names[rules[model]]));
    struct spmd_attr list = {.kind = ATTR_ARRAY, .count = count, .elements = elements};
    spmd_set_attr(module, module->op, "spmd.models", spmd_intern_attr(context, &list));
}

bool spmd_claim_model(struct spmd_module *module, enum model_rules wanted,
                      const struct spmd_op *user, const char *name, uint32_t *model)
{
    enum model_rules rules[MAX_MODELS];
    spmd_find_model_rules(module, rules);
    *model = choose(module, rules, wanted);
    if (*model >= MAX_MODELS) {
        spmd_error(module->context, user->location,
                   "'%s' needs a programming model, but other libraries take all %d", name,
                   MAX_MODELS);
        return false;
    }
    rules[*model] = wanted;
    if (count_named(module) <= *model)
        record(module, rules, *model + 1);
    return true;
}
