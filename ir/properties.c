#include "ir/properties.h"

#include "ir/evaluate.h"
#include "ir/mpi_dialect.h"
#include "support/limits.h"

#include <assert.h>

#define OPTIONAL(kind) .type = PROPERTY_##kind
#define REQUIRED(kind) .type = PROPERTY_##kind, .presence = PROPERTY_REQUIRED
#define DEFAULTED(kind) .type = PROPERTY_##kind, .presence = PROPERTY_DEFAULTED

static const struct property_rule rules[] = {
    {"CConv", DEFAULTED(KEYWORDS), .spelling = "#llvm.cconv<ccc>"},
    {"TailCallKind", DEFAULTED(KEYWORDS), .spelling = "#llvm.tailcallkind<none>"},
    {"addr_space", DEFAULTED(NUMBER), .width = 32, .largest = INT32_MAX},
    {"alignment", OPTIONAL(ALIGNMENT)},
    {"arg_attrs", OPTIONAL(DICTIONARIES)},
    {"branch_weights", OPTIONAL(I32_ARRAY)},
    {"callee", OP_LLVM_CALL, OPTIONAL(SYMBOL)},
    {"callee", REQUIRED(SYMBOL)},
    {"case_operand_segments", REQUIRED(I32_ARRAY)},
    {"case_values", OPTIONAL(DENSE)},
    {"cases", REQUIRED(I64_ARRAY)},
    {"combine", REQUIRED(SYMBOL)},
    {"constant", OPTIONAL(UNIT)},
    {"dso_local", OPTIONAL(UNIT)},
    {"elem_type", REQUIRED(TYPE)},
    {"errclass", REQUIRED(ANY)},
    {"fastmath", OP_EXTF, OPTIONAL(KEYWORDS), .spelling = "#arith.fastmath<none>"},
    {"fastmath", OP_TRUNCF, OPTIONAL(KEYWORDS), .spelling = "#arith.fastmath<none>"},
    {"fastmath", DEFAULTED(KEYWORDS), .spelling = "#arith.fastmath<none>"},
    {"fastmathFlags", DEFAULTED(KEYWORDS), .spelling = "#llvm.fastmath<none>"},
    {"format_str", REQUIRED(STRING)},
    {"function_type", OP_LLVM_FUNC, REQUIRED(LLVM_FUNCTION_TYPE)},
    {"function_type", REQUIRED(FUNCTION_TYPE)},
    {"global_name", REQUIRED(SYMBOL)},
    {"global_type", REQUIRED(TYPE)},
    {"hasRanges", OPTIONAL(BOOL)},
    {"init", REQUIRED(SYMBOL)},
    {"initial_value", OPTIONAL(ANY)},
    {"isBlocking", DEFAULTED(BOOL), .width = 1, .standard = true},
    {"isBuffered", DEFAULTED(BOOL), .width = 1},
    {"isDeferred", OPTIONAL(BOOL)},
    {"isExact", OPTIONAL(UNIT)},
    {"isExcluding", OPTIONAL(BOOL)},
    {"isPersistent", OPTIONAL(BOOL)},
    {"isSynchronous", OPTIONAL(BOOL)},
    {"kernel", REQUIRED(SYMBOL)},
    {"linkage", DEFAULTED(KEYWORDS), .spelling = "#llvm.linkage<external>"},
    {"lock", REQUIRED(STRING)},
    {"modes", REQUIRED(I32_ARRAY)},
    {"msg", REQUIRED(STRING)},
    {"name", REQUIRED(SYMBOL)},
    {"noWrapFlags", DEFAULTED(NUMBER), .width = 32, .largest = 7},
    {"no_inline", OPTIONAL(UNIT)},
    {"nontemporal", OP_LLVM_LOAD, OPTIONAL(UNIT)},
    {"nontemporal", OP_LLVM_STORE, OPTIONAL(UNIT)},
    {"nontemporal", OPTIONAL(BOOL)},
    {"op", REQUIRED(NUMBER), .largest = MPI_OPERATOR_COUNT - 1},
    {"op_bundle_sizes", DEFAULTED(I32_ARRAY)},
    {"operandSegmentSizes", OP_LLVM_CALL, OPTIONAL(I32_ARRAY)},
    {"operandSegmentSizes", REQUIRED(I32_ARRAY)},
    {"ordering", DEFAULTED(NUMBER), .width = 64, .largest = 7},
    {"overflowFlags", DEFAULTED(KEYWORDS), .spelling = "#arith.overflow<none>"},
    {"owner", OPTIONAL(SYMBOL)},
    {"position", REQUIRED(I64_ARRAY)},
    {"predicate", OP_CMPF, REQUIRED(NUMBER), .largest = FCMP_TRUE},
    {"predicate", REQUIRED(NUMBER), .largest = CMP_UGE},
    {"rawConstantIndices", REQUIRED(I32_ARRAY)},
    {"res_attrs", OPTIONAL(DICTIONARIES)},
    {"roundingmode", OPTIONAL(NUMBER), .largest = 4},
    {"static_offsets", REQUIRED(I64_ARRAY)},
    {"static_sizes", REQUIRED(I64_ARRAY)},
    {"static_strides", REQUIRED(I64_ARRAY)},
    {"stringAttr", REQUIRED(STRING)},
    {"sym_name", OP_MODULE, OPTIONAL(STRING)},
    {"sym_name", REQUIRED(STRING)},
    {"sym_visibility", OPTIONAL(VISIBILITY)},
    {"thread_local_", OPTIONAL(UNIT)},
    {"tree", OPTIONAL(STRING)},
    {"type", REQUIRED(TYPE)},
    {"typeAttr", REQUIRED(TYPE)},
    {"unnamed_addr", DEFAULTED(NUMBER), .width = 64, .largest = 2},
    {"unsignedCmp", OPTIONAL(UNIT)},
    {"usedModel", DEFAULTED(NUMBER), .width = 32, .largest = MAX_MODELS - 1},
    {"value", OP_FUNC_CONSTANT, REQUIRED(SYMBOL)},
    {"value", OP_LLVM_GLOBAL, OPTIONAL(ANY)},
    {"value", REQUIRED(ANY)},
    {"var_callee_type", OPTIONAL(LLVM_FUNCTION_TYPE)},
    {"variant", OPTIONAL(STRING)},
    {"visibility_", DEFAULTED(NUMBER), .width = 64, .largest = 2},
    {"volatile_", OPTIONAL(UNIT)},
};

static const struct property_rule *rule_for(enum op_kind kind, const struct spmd_string *name)
{
    static const struct property_rule unrestricted = {"", OPTIONAL(ANY)};
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (name->text[0] == rules[i].name[0] && string_is(name, rules[i].name) &&
            (!rules[i].only_for || rules[i].only_for == kind))
            return &rules[i];
    return &unrestricted;
}

static const struct spmd_attr *default_of(struct spmd_context *context,
                                          const struct property_rule *rule)
{
    if (rule->presence != PROPERTY_DEFAULTED)
        return NULL;
    if (rule->type == PROPERTY_KEYWORDS) {
        struct spmd_attr attr = {ATTR_OPAQUE, .text = intern_string(context, rule->spelling)};
        return spmd_intern_attr(context, &attr);
    }
    if (rule->type == PROPERTY_I32_ARRAY)
        return spmd_dense_array_attr(context, spmd_integer_type(context, 32), NULL, 0);
    return spmd_integer_attr(context, spmd_integer_type(context, rule->width), rule->standard);
}

void spmd_make_property_list(struct property_cache *cache, enum op_kind kind)
{
    const char *names = spmd_op_table[kind].properties;
    VECTOR(struct property) list = {0};
    while (names && *names) {
        size_t length = strcspn(names, " ");
        struct property property = {.name = spmd_intern(cache->context, names, length)};
        assert(!list.count || strcmp(LAST(list).name->text, property.name->text) < 0);
        property.rule = rule_for(kind, property.name);
        property.standard = default_of(cache->context, property.rule);
        PUSH(cache->arena, list, property);
        names += length + (names[length] == ' ');
    }
    cache->lists[kind] = (struct property_list){list.items, (uint32_t)list.count, true};
}
