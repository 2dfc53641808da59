/* The signature of each syntax class, and the rules of arithmetic. */
#include "ir/validator.h"

#include "ir/print.h"

static const struct spmd_type *type_at(struct type_list list, uint32_t index)
{
    index += list.first;
    switch (list.kind) {
    case LIST_OPERANDS:
        return op_operand(list.owner, index)->type;
    case LIST_RESULTS:
        return op_result(list.owner, index)->type;
    case LIST_ARGUMENTS:
        return ((const struct spmd_block *)list.owner)->arguments[index]->type;
    default:
        return ((const struct spmd_type *)list.owner)->members[index];
    }
}

static const char *spell_list(struct validator *validator, struct type_list list)
{
    enum {
        MOST_SHOWN = 32
    };
    if (!list.count)
        return "nothing";
    struct spmd_text text = {.arena = validator->arena};
    for (uint32_t i = 0; i < list.count && i < MOST_SHOWN; i++) {
        append_string(&text, i ? ", " : "(");
        append_string(&text, spmd_spell_type(validator, type_at(list, i)));
    }
    append_string(&text, list.count > MOST_SHOWN ? ", ...)" : ")");
    return spmd_finish_text(&text);
}

bool spmd_match_types(struct validator *validator, const struct spmd_op *op, const char *has,
                      struct type_list actual, const char *wants, struct type_list expected)
{
    bool is_equal = actual.count == expected.count;
    for (uint32_t i = 0; is_equal && i < actual.count; i++)
        is_equal = type_at(actual, i) == type_at(expected, i);
    return is_equal ||
           spmd_refuse(validator, op, "%s %s, but %s %s", has, spell_list(validator, actual), wants,
                       spell_list(validator, expected));
}

bool spmd_expect_type(struct validator *validator, const struct spmd_op *op, const char *what,
                      const struct spmd_type *actual, const struct spmd_type *expected)
{
    return actual == expected ||
           spmd_refuse(validator, op, "needs %s of type %s, not %s", what,
                       spmd_spell_type(validator, expected), spmd_spell_type(validator, actual));
}

bool spmd_expect_count(struct validator *validator, const struct spmd_op *op, const char *noun,
                       uint64_t actual, uint64_t expected)
{
    return actual == expected ||
           spmd_refuse(validator, op, "needs %s, but has %llu",
                       spmd_spell_count(validator, expected, noun), (unsigned long long)actual);
}

bool spmd_check_sizes(struct validator *validator, const struct spmd_op *op, const char *name,
                      uint32_t count, uint32_t total)
{
    const struct spmd_attr *sizes = op_attr(op, name);
    bool fits = sizes->count == count;
    int64_t rest = total;
    for (uint32_t i = 0; fits && i < count; i++) {
        fits = sizes->integers[i] >= 0 && sizes->integers[i] <= rest;
        rest -= fits ? sizes->integers[i] : 0;
    }
    return (fits && !rest) || spmd_refuse(validator, op, "needs '%s' to hold %s with a sum of %u",
                                          name, spmd_spell_count(validator, count, "size"), total);
}

static bool is_spelt(const struct spmd_type *type, const char *start)
{
    return type->kind == TYPE_OPAQUE && !strncmp(type->text->text, start, strlen(start));
}

/* Vectors and tensors are opaque, so their elements go unchecked. */
static bool is_shaped_type(const struct spmd_type *type)
{
    return is_spelt(type, "vector<") || is_spelt(type, "tensor<");
}

/* The letters of signatures. Those in upper case all stand for one type within an operation. */
enum type_class {
    ANY = '.',
    SAME = 'T',
    SAME_INTEGER = 'I',
    SAME_FLOAT = 'F',
    INTEGER_LIKE = 'n', /* As the classes above, this includes vectors and tensors. */
    FLOAT_LIKE = 'f',
    TRUTHS = 'c',
    NUMBER = 'u',
    INTEGER = 'i',
    FIXED_INTEGER = 'w', /* Not index. */
    BOOLEAN = 'b',
    INDEX = 'x',
    MEMREF = 'm',
    RANKED = 'r',
    POINTER = 'p',
    FUNCTION = 'g',
    COMPARABLE = 'q',
};

static bool is_in_class(const struct spmd_type *type, enum type_class wanted)
{
    bool is_integer = type_is_integer_like(type) && type->signedness == SIGNLESS;
    switch (wanted) {
    case SAME_INTEGER:
    case INTEGER_LIKE:
        return is_integer || is_shaped_type(type);
    case SAME_FLOAT:
    case FLOAT_LIKE:
        return type->kind == TYPE_FLOAT || is_shaped_type(type) || is_spelt(type, "bf16") ||
               is_spelt(type, "tf32") || is_spelt(type, "f");
    case TRUTHS:
        return is_in_class(type, BOOLEAN) || is_shaped_type(type);
    case NUMBER:
        return is_in_class(type, FIXED_INTEGER) || is_in_class(type, FLOAT_LIKE) ||
               type->kind == TYPE_MEMREF;
    case INTEGER:
        return is_integer;
    case FIXED_INTEGER:
        return (is_integer && type->kind == TYPE_INTEGER) || is_shaped_type(type);
    case BOOLEAN:
        return is_integer && type->width == 1;
    case INDEX:
        return type->kind == TYPE_INDEX;
    case MEMREF:
    case RANKED:
        return type->kind == TYPE_MEMREF && (wanted == MEMREF || !type->is_unranked);
    case POINTER:
        return type->kind == TYPE_POINTER;
    case FUNCTION:
        return type->kind == TYPE_FUNCTION;
    case COMPARABLE:
        return type->kind == TYPE_POINTER || is_in_class(type, FIXED_INTEGER);
    default:
        return true;
    }
}

static const char *const class_names[] = {
    [SAME_INTEGER] = "a signless integer or an index",
    [INTEGER_LIKE] = "a signless integer or an index",
    [INTEGER] = "a signless integer or an index",
    [SAME_FLOAT] = "a floating-point number",
    [FLOAT_LIKE] = "a floating-point number",
    [TRUTHS] = "an i1",
    [BOOLEAN] = "an i1",
    [NUMBER] = "a signless integer or a floating-point number",
    [FIXED_INTEGER] = "a signless integer",
    [INDEX] = "an index",
    [MEMREF] = "a memref",
    [RANKED] = "a memref of known rank",
    [POINTER] = "a pointer",
    [FUNCTION] = "a function",
    [COMPARABLE] = "a signless integer or a pointer",
};

/* Checks operands or results against their letters. A `*` at the end repeats the last letter any
 * number of times, or none. */
static bool check_values(struct validator *validator, struct type_list list, const char *letters,
                         const struct spmd_type **same)
{
    const struct spmd_op *op = list.owner;
    const char *noun = list.kind == LIST_OPERANDS ? "operand" : "result";
    size_t length = strlen(letters);
    bool repeats = length && letters[length - 1] == '*';
    size_t fixed = repeats ? length - 2 : length;
    if (repeats && list.count < fixed)
        return spmd_refuse(validator, op, "needs at least %s, but has %u",
                           spmd_spell_count(validator, fixed, noun), list.count);
    if (!repeats && !spmd_expect_count(validator, op, noun, list.count, fixed))
        return false;
    for (uint32_t i = 0; i < list.count; i++) {
        enum type_class wanted = (enum type_class)letters[i < fixed ? i : fixed];
        if (wanted == ANY)
            continue;
        const struct spmd_type *type = type_at(list, i);
        if (!is_in_class(type, wanted))
            return spmd_refuse(validator, op, "needs %s as %s %u, not %s", class_names[wanted],
                               noun, i + 1, spmd_spell_type(validator, type));
        if (wanted != SAME && wanted != SAME_INTEGER && wanted != SAME_FLOAT)
            continue;
        if (*same && type != *same)
            return spmd_expect_type(
                validator, op, spmd_format(validator->arena, "%s %u", noun, i + 1), type, *same);
        *same = type;
    }
    return true;
}

static bool check_constant(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_attr *value = op_attr(op, "value");
    const struct spmd_type *type = op_result(op, 0)->type;
    if (value->kind == ATTR_DENSE) {
        struct spmd_text text = {.arena = validator->arena};
        spmd_append_type(&text, value->type);
        const char *shape = strchr(spmd_finish_text(&text), '<');
        if (is_spelt(type, "tensor<") && !strcmp(strchr(type->text->text, '<'), shape))
            return true;
        return spmd_refuse(validator, op, "needs a result of type tensor%s, not %s", shape,
                           spmd_spell_type(validator, type));
    }
    if (value->kind != ATTR_INTEGER && value->kind != ATTR_FLOAT &&
        (value->kind != ATTR_OPAQUE || !value->type))
        return spmd_refuse(validator, op, "needs a number as its value");
    if (type->signedness != SIGNLESS)
        return spmd_refuse(validator, op, "needs a signless integer type, not %s",
                           spmd_spell_type(validator, type));
    return spmd_expect_type(validator, op, "a result", type, value->type);
}

static bool check_llvm_constant(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_attr *value = op_attr(op, "value");
    const struct spmd_type *type = op_result(op, 0)->type;
    bool fits = value->kind == ATTR_OPAQUE;
    if (value->kind == ATTR_INTEGER)
        fits = type->kind == TYPE_INTEGER;
    else if (value->kind == ATTR_FLOAT)
        fits = type == value->type;
    else if (value->kind == ATTR_STRING)
        fits = type->kind == TYPE_ARRAY && type_is_integer(type->element, 8) &&
               (uint64_t)type->length == value->text->length;
    else if (value->kind == ATTR_ARRAY || value->kind == ATTR_DENSE)
        fits = type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT || type->kind == TYPE_OPAQUE;
    return fits || spmd_refuse(validator, op, "has a value that does not fit its type %s",
                               spmd_spell_type(validator, type));
}

/* Scalars and vectors do not mix, except that one condition may select a whole vector. */
static bool check_shapes(struct validator *validator, const struct spmd_op *op)
{
    bool is_shaped = is_shaped_type(op_operand(op, 0)->type);
    bool agrees = is_shaped_type(op_result(op, op->result_count - 1)->type) == is_shaped &&
                  is_shaped_type(op_operand(op, op->operand_count - 1)->type) == is_shaped;
    return agrees || (op->kind == OP_SELECT && !is_shaped) ||
           spmd_refuse(validator, op, "cannot mix scalars with vectors or tensors");
}

static bool check_comparison(struct validator *validator, const struct spmd_op *op)
{
    const char *letters = op->kind == OP_CMPI ? "II" : op->kind == OP_CMPF ? "FF" : "qq";
    const struct spmd_type *same = NULL;
    return check_values(validator, operands_from(op, 0), letters, &same) &&
           check_shapes(validator, op);
}

enum width_change {
    ANY_WIDTH,
    WIDER,
    NARROWER,
    SAME_WIDTH,
    TO_OR_FROM_INDEX,
};

static const struct cast_rule {
    const char *from;
    const char *to;
    enum width_change change;
} cast_rules[] = {
    [OP_EXTSI] = {"w", "w", WIDER},
    [OP_EXTUI] = {"w", "w", WIDER},
    [OP_TRUNCI] = {"w", "w", NARROWER},
    [OP_EXTF] = {"f", "f", WIDER},
    [OP_TRUNCF] = {"f", "f", NARROWER},
    [OP_SITOFP] = {"w", "f", ANY_WIDTH},
    [OP_UITOFP] = {"w", "f", ANY_WIDTH},
    [OP_FPTOSI] = {"f", "w", ANY_WIDTH},
    [OP_FPTOUI] = {"f", "w", ANY_WIDTH},
    [OP_INDEX_CAST] = {"n", "n", TO_OR_FROM_INDEX},
    [OP_INDEX_CASTUI] = {"n", "n", TO_OR_FROM_INDEX},
    [OP_BITCAST] = {"u", "u", SAME_WIDTH},
    [OP_MEMREF_CAST] = {"m", "m", ANY_WIDTH},
    [OP_LLVM_PTRTOINT] = {"p", "w", ANY_WIDTH},
    [OP_LLVM_INTTOPTR] = {"w", "p", ANY_WIDTH},
};

static bool check_cast(struct validator *validator, const struct spmd_op *op)
{
    static const char *const demands[] = {[WIDER] = "the result must be wider",
                                          [NARROWER] = "the result must be narrower",
                                          [SAME_WIDTH] = "the widths must be equal",
                                          [TO_OR_FROM_INDEX] = "exactly one must be index"};
    const struct cast_rule *rule = &cast_rules[op->kind];
    const struct spmd_type *same = NULL;
    if (!check_values(validator, operands_from(op, 0), rule->from, &same) ||
        !check_values(validator, results_of(op), rule->to, &same) || !check_shapes(validator, op))
        return false;
    if (op->kind == OP_MEMREF_CAST)
        return spmd_check_memref_cast(validator, op);
    const struct spmd_type *from = op_operand(op, 0)->type;
    const struct spmd_type *to = op_result(op, 0)->type;
    bool obeys[] = {[ANY_WIDTH] = true,
                    [WIDER] = to->width > from->width,
                    [NARROWER] = to->width < from->width,
                    [SAME_WIDTH] = to->width == from->width,
                    [TO_OR_FROM_INDEX] = to->kind != from->kind};
    return obeys[rule->change] || from->kind == TYPE_OPAQUE || to->kind == TYPE_OPAQUE ||
           spmd_refuse(validator, op, "cannot turn %s into %s: %s",
                       spmd_spell_type(validator, from), spmd_spell_type(validator, to),
                       demands[rule->change]);
}

enum {
    ANY_NUMBER = -1
};

struct signature {
    const char *operands;
    const char *results;
    op_rule *rule;
    int regions;
    int successors;
};

#define SHAPE(operand_letters, result_letters)                                                     \
    .operands = (operand_letters), .results = (result_letters)

static const struct signature signatures[] = {
    [SYNTAX_SPMD] = {SHAPE(".*", ".*"), spmd_check_spmd},
    [SYNTAX_MODULE] = {SHAPE("", ""), spmd_check_module, .regions = 1},
    [SYNTAX_CONVERSION_CAST] = {SHAPE(".*", "..*")},
    [SYNTAX_FUNC] = {SHAPE("", ""), spmd_check_function, .regions = 1},
    [SYNTAX_YIELD] = {SHAPE(".*", ""), spmd_check_yield},
    [SYNTAX_CALL] = {SHAPE(".*", ".*"), spmd_check_call},
    [SYNTAX_CALL_INDIRECT] = {SHAPE("g.*", ".*"), spmd_check_indirect_call},
    [SYNTAX_SYMBOL_ADDRESS] = {SHAPE("", "."), spmd_check_address},
    [SYNTAX_BRANCH] = {SHAPE(".*", ""), spmd_check_branch, .successors = 1},
    [SYNTAX_COND_BRANCH] = {SHAPE("b.*", ""), spmd_check_branch, .successors = 2},
    [SYNTAX_SWITCH] = {SHAPE("..*", ""), spmd_check_switch, .successors = ANY_NUMBER},
    [SYNTAX_ASSERT] = {SHAPE("b", "")},
    [SYNTAX_IF] = {SHAPE("b", ".*"), spmd_check_if, .regions = 2},
    [SYNTAX_FOR] = {SHAPE("iii.*", ".*"), spmd_check_for, .regions = 1},
    [SYNTAX_WHILE] = {SHAPE(".*", ".*"), spmd_check_while, .regions = 2},
    [SYNTAX_INDEX_SWITCH] = {SHAPE("x", ".*"), spmd_check_index_switch, .regions = ANY_NUMBER},
    [SYNTAX_PARALLEL] = {SHAPE("xxx.*", ".*"), spmd_check_parallel, .regions = 1},
    [SYNTAX_EXECUTE_REGION] = {SHAPE("", ".*"), spmd_check_execute_region, .regions = 1},
    [SYNTAX_CONDITION] = {SHAPE("b.*", ""), spmd_check_yield},
    [SYNTAX_REDUCE] = {SHAPE(".*", ""), spmd_check_reduce, .regions = ANY_NUMBER},
    [SYNTAX_REDUCE_RETURN] = {SHAPE(".", ""), spmd_check_yield},
    [SYNTAX_SECTIONS] = {SHAPE("", ""), spmd_check_thread_regions, .regions = ANY_NUMBER},
    [SYNTAX_THREAD_REGION] = {SHAPE("", ""), spmd_check_thread_regions, .regions = 1},
    [SYNTAX_ATOMIC_REGION] = {SHAPE("", ".*"), spmd_check_thread_regions, .regions = 1},
    [SYNTAX_NEW_EVENT] = {SHAPE(".", "."), spmd_check_event},
    [SYNTAX_EVENT] = {SHAPE(".", ""), spmd_check_event},
    [SYNTAX_TASK_CREATE] = {SHAPE("..*", "."), spmd_check_task_creation},
    [SYNTAX_TASK_REDUCTION] = {SHAPE(".", ""), spmd_check_task_reduction},
    [SYNTAX_TASK_SUBMIT] = {SHAPE(".*", ""), spmd_check_submission},
    [SYNTAX_TASK_TILE] = {SHAPE("..*", ".*"), spmd_check_tile_access},
    [SYNTAX_TASK_DATA] = {SHAPE(".", ""), spmd_check_task_data},
    [SYNTAX_CONSTANT] = {SHAPE("", "."), check_constant},
    [SYNTAX_INTEGER_BINARY] = {SHAPE("II", "I")},
    [SYNTAX_ADD_EXTENDED] = {SHAPE("II", "Ic"), check_shapes},
    [SYNTAX_MULTIPLY_EXTENDED] = {SHAPE("II", "II")},
    [SYNTAX_FLOAT_BINARY] = {SHAPE("FF", "F")},
    [SYNTAX_FLOAT_UNARY] = {SHAPE("F", "F")},
    [SYNTAX_COMPARE] = {SHAPE("TT", "c"), check_comparison},
    [SYNTAX_SELECT] = {SHAPE("cTT", "T"), check_shapes},
    [SYNTAX_CAST] = {SHAPE(".", "."), check_cast},
    [SYNTAX_FLOAT_TERNARY] = {SHAPE("FFF", "F")},
    [SYNTAX_CLAMP] = {SHAPE("FFF", "F")},
    [SYNTAX_SINCOS] = {SHAPE("F", "FF")},
    [SYNTAX_FLOAT_POWER] = {SHAPE("Fn", "F"), check_shapes},
    [SYNTAX_FLOAT_TEST] = {SHAPE("F", "c"), check_shapes},
    [SYNTAX_INTEGER_UNARY] = {SHAPE("I", "I")},
    [SYNTAX_ALLOC] = {SHAPE("x*", "r"), spmd_check_alloc},
    [SYNTAX_DEALLOC] = {SHAPE("m", "")},
    [SYNTAX_LOAD] = {SHAPE("rx*", "."), spmd_check_access},
    [SYNTAX_STORE] = {SHAPE(".rx*", ""), spmd_check_access},
    [SYNTAX_COPY] = {SHAPE("mm", ""), spmd_check_copy},
    [SYNTAX_DIM] = {SHAPE("mx", "x"), spmd_check_dim},
    [SYNTAX_SUBVIEW] = {SHAPE("rx*", "r"), spmd_check_subview},
    [SYNTAX_VIEW] = {SHAPE("rxx*", "r"), spmd_check_view},
    [SYNTAX_REINTERPRET_CAST] = {SHAPE("mx*", "r"), spmd_check_reinterpret_cast},
    [SYNTAX_GLOBAL] = {SHAPE("", ""), spmd_check_global},
    [SYNTAX_GET_GLOBAL] = {SHAPE("", "r"), spmd_check_address},
    [SYNTAX_LLVM_FUNC] = {SHAPE("", ""), spmd_check_function, .regions = 1},
    [SYNTAX_NULLARY] = {SHAPE("", "")},
    [SYNTAX_LLVM_CALL] = {SHAPE(".*", ".*"), spmd_check_llvm_call},
    [SYNTAX_LLVM_GLOBAL] = {SHAPE("", ""), spmd_check_llvm_global, .regions = 1},
    [SYNTAX_LLVM_CONSTANT] = {SHAPE("", "."), check_llvm_constant},
    [SYNTAX_TYPED_NULLARY] = {SHAPE("", ".")},
    [SYNTAX_LLVM_ALLOCA] = {SHAPE("i", "p")},
    [SYNTAX_LLVM_LOAD] = {SHAPE("p", "."), spmd_check_llvm_access},
    [SYNTAX_LLVM_STORE] = {SHAPE(".p", ""), spmd_check_llvm_access},
    [SYNTAX_LLVM_GEP] = {SHAPE("pi*", "p"), spmd_check_gep},
    [SYNTAX_LLVM_COMPARE] = {SHAPE("TT", "c"), check_comparison},
    [SYNTAX_LLVM_EXTRACT] = {SHAPE(".", "."), spmd_check_aggregate},
    [SYNTAX_LLVM_INSERT] = {SHAPE("T.", "T"), spmd_check_aggregate},
    [SYNTAX_REMOTE_LOAD] = {SHAPE("r..*", "."), spmd_check_remote_access},
    [SYNTAX_REMOTE_STORE] = {SHAPE(".r..*", ""), spmd_check_remote_access},
    [SYNTAX_PRINT] = {SHAPE(".*", ""), spmd_check_print},
    [SYNTAX_MPI] = {SHAPE(".*", ".*"), spmd_check_mpi},
    [SYNTAX_MPI_CHECK] = {SHAPE(".*", ".*"), spmd_check_mpi},
    [SYNTAX_MPI_CLASS] = {SHAPE(".*", ".*"), spmd_check_mpi},
};

/* For the operations of SYNTAX_GENERIC. */
static const struct signature own_signatures[OP_KIND_COUNT] = {
    [OP_MEMREF_TO_POINTER] = {SHAPE("m", "p")},
    [OP_POINTER_TO_MEMREF] = {SHAPE("p", "r")},
    [OP_SUBINDEX] = {SHAPE("rx", "r")},
};

bool spmd_check_op(struct validator *validator, const struct spmd_op *op)
{
    enum op_syntax syntax = spmd_op_table[op->kind].syntax;
    const struct signature *signature =
        syntax == SYNTAX_GENERIC ? &own_signatures[op->kind] : &signatures[syntax];
    const struct spmd_type *same = NULL;
    if (!signature->operands)
        return true;
    return check_values(validator, operands_from(op, 0), signature->operands, &same) &&
           check_values(validator, results_of(op), signature->results, &same) &&
           (signature->regions == ANY_NUMBER ||
            spmd_expect_count(validator, op, "region", op->region_count,
                              (uint64_t)signature->regions)) &&
           (signature->successors == ANY_NUMBER ||
            spmd_expect_count(validator, op, "successor", op->successor_count,
                              (uint64_t)signature->successors)) &&
           (!signature->rule || signature->rule(validator, op));
}
