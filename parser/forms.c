/* The table of custom forms. */
#include "parser/forms.h"

#include "parser/errors.h"
#include "parser/grammar.h"
#include "parser/operations.h"

/* A pattern has a letter for each operand or result: `0` and `1` are the written types, `e` is the
 * element type of the first, `b` is i1, `i` is i32, `v` an event and `x` is index. A last `*` is
 * any number of indices. A form without patterns is completed by its rule in the grammar. */
static const struct form {
    int token;
    uint32_t written_types;
    const char *operands;
    const char *results;
    enum op_kind terminator;
} forms[] = {
    [SYNTAX_GENERIC] = {.token = T_WORD},
    [SYNTAX_SPMD] = {.token = T_OP_SPMD},
    [SYNTAX_MODULE] = {.token = T_OP_MODULE},
    [SYNTAX_CONVERSION_CAST] = {.token = T_OP_CONVERSION_CAST},
    [SYNTAX_FUNC] = {.token = T_OP_FUNC},
    [SYNTAX_YIELD] = {.token = T_OP_YIELD},
    [SYNTAX_CALL] = {.token = T_OP_CALL},
    [SYNTAX_CALL_INDIRECT] = {.token = T_OP_CALL_INDIRECT},
    [SYNTAX_SYMBOL_ADDRESS] = {T_OP_SYMBOL_ADDRESS, 1, "", "0", OP_UNKNOWN},
    [SYNTAX_BRANCH] = {.token = T_OP_BRANCH},
    [SYNTAX_COND_BRANCH] = {.token = T_OP_COND_BRANCH},
    [SYNTAX_SWITCH] = {.token = T_OP_SWITCH},
    [SYNTAX_ASSERT] = {T_OP_ASSERT, 0, "b", "", OP_UNKNOWN},
    [SYNTAX_IF] = {.token = T_OP_IF, .terminator = OP_YIELD},
    [SYNTAX_FOR] = {.token = T_OP_FOR, .terminator = OP_YIELD},
    [SYNTAX_WHILE] = {.token = T_OP_WHILE},
    [SYNTAX_INDEX_SWITCH] = {.token = T_OP_INDEX_SWITCH, .terminator = OP_YIELD},
    [SYNTAX_PARALLEL] = {.token = T_OP_PARALLEL, .terminator = OP_SCF_REDUCE},
    [SYNTAX_EXECUTE_REGION] = {.token = T_OP_EXECUTE_REGION},
    [SYNTAX_CONDITION] = {.token = T_OP_CONDITION},
    [SYNTAX_REDUCE] = {.token = T_OP_REDUCE},
    [SYNTAX_REDUCE_RETURN] = {T_OP_PLAIN, 1, "0", "", OP_UNKNOWN},
    [SYNTAX_SECTIONS] = {.token = T_OP_REGIONS, .terminator = OP_YIELD},
    [SYNTAX_THREAD_REGION] = {.token = T_OP_REGIONS, .terminator = OP_YIELD},
    [SYNTAX_ATOMIC_REGION] = {.token = T_OP_ATOMIC_REGION, .terminator = OP_YIELD},
    [SYNTAX_NEW_EVENT] = {T_OP_EVENT, 0, "i", "v", OP_UNKNOWN},
    [SYNTAX_EVENT] = {T_OP_EVENT, 0, "v", "", OP_UNKNOWN},
    [SYNTAX_TASK_CREATE] = {.token = T_OP_TASK_CREATE},
    [SYNTAX_TASK_REDUCTION] = {.token = T_OP_TASK_REDUCTION},
    [SYNTAX_TASK_SUBMIT] = {.token = T_OP_TASK_SUBMIT},
    [SYNTAX_TASK_TILE] = {.token = T_OP_TASK_TILE},
    [SYNTAX_TASK_DATA] = {.token = T_OP_EVENT},
    [SYNTAX_CONSTANT] = {.token = T_OP_CONSTANT},
    [SYNTAX_INTEGER_BINARY] = {T_OP_PLAIN, 1, "00", "0", OP_UNKNOWN},
    [SYNTAX_ADD_EXTENDED] = {T_OP_PLAIN, 2, "00", "01", OP_UNKNOWN},
    [SYNTAX_MULTIPLY_EXTENDED] = {T_OP_PLAIN, 1, "00", "00", OP_UNKNOWN},
    [SYNTAX_FLOAT_BINARY] = {T_OP_PLAIN, 1, "00", "0", OP_UNKNOWN},
    [SYNTAX_FLOAT_UNARY] = {T_OP_PLAIN, 1, "0", "0", OP_UNKNOWN},
    [SYNTAX_COMPARE] = {T_OP_COMPARE, 1, "00", "b", OP_UNKNOWN},
    [SYNTAX_SELECT] = {T_OP_PLAIN, 1, "b00", "0", OP_UNKNOWN},
    [SYNTAX_CAST] = {T_OP_CAST, 2, "0", "1", OP_UNKNOWN},
    [SYNTAX_FLOAT_TERNARY] = {T_OP_PLAIN, 1, "000", "0", OP_UNKNOWN},
    [SYNTAX_CLAMP] = {T_OP_CLAMP, 1, "000", "0", OP_UNKNOWN},
    [SYNTAX_SINCOS] = {T_OP_PLAIN, 1, "0", "00", OP_UNKNOWN},
    [SYNTAX_FLOAT_POWER] = {T_OP_PLAIN, 2, "01", "0", OP_UNKNOWN},
    [SYNTAX_FLOAT_TEST] = {T_OP_PLAIN, 1, "0", "b", OP_UNKNOWN},
    [SYNTAX_INTEGER_UNARY] = {T_OP_PLAIN, 1, "0", "0", OP_UNKNOWN},
    [SYNTAX_ALLOC] = {T_OP_ALLOC, 1, "*", "0", OP_UNKNOWN},
    [SYNTAX_DEALLOC] = {T_OP_PLAIN, 1, "0", "", OP_UNKNOWN},
    [SYNTAX_LOAD] = {T_OP_LOAD, 1, "0*", "e", OP_UNKNOWN},
    [SYNTAX_STORE] = {T_OP_STORE, 1, "e0*", "", OP_UNKNOWN},
    [SYNTAX_COPY] = {T_OP_CAST, 2, "01", "", OP_UNKNOWN},
    [SYNTAX_DIM] = {T_OP_PLAIN, 1, "0x", "x", OP_UNKNOWN},
    [SYNTAX_SUBVIEW] = {T_OP_SUBVIEW, 2, "0*", "1", OP_UNKNOWN},
    [SYNTAX_VIEW] = {T_OP_VIEW, 2, "0*", "1", OP_UNKNOWN},
    [SYNTAX_REINTERPRET_CAST] = {T_OP_REINTERPRET_CAST, 2, "0*", "1", OP_UNKNOWN},
    [SYNTAX_GLOBAL] = {.token = T_OP_GLOBAL},
    [SYNTAX_GET_GLOBAL] = {T_OP_GET_GLOBAL, 1, "", "0", OP_UNKNOWN},
    [SYNTAX_LLVM_FUNC] = {.token = T_OP_FUNC},
    [SYNTAX_NULLARY] = {.token = T_OP_NULLARY},
    [SYNTAX_LLVM_CALL] = {.token = T_OP_LLVM_CALL},
    [SYNTAX_LLVM_GLOBAL] = {.token = T_OP_LLVM_GLOBAL},
    [SYNTAX_LLVM_CONSTANT] = {T_OP_LLVM_CONSTANT, 1, "", "0", OP_UNKNOWN},
    [SYNTAX_TYPED_NULLARY] = {T_OP_TYPED_NULLARY, 1, "", "0", OP_UNKNOWN},
    [SYNTAX_LLVM_ALLOCA] = {.token = T_OP_LLVM_ALLOCA},
    [SYNTAX_LLVM_LOAD] = {T_OP_LLVM_LOAD, 2, "0", "1", OP_UNKNOWN},
    [SYNTAX_LLVM_STORE] = {T_OP_LLVM_STORE, 2, "01", "", OP_UNKNOWN},
    [SYNTAX_LLVM_GEP] = {.token = T_OP_LLVM_GEP},
    [SYNTAX_LLVM_COMPARE] = {T_OP_LLVM_COMPARE, 1, "00", "b", OP_UNKNOWN},
    [SYNTAX_LLVM_EXTRACT] = {.token = T_OP_LLVM_EXTRACT},
    [SYNTAX_LLVM_INSERT] = {.token = T_OP_LLVM_INSERT},
    [SYNTAX_REMOTE_LOAD] = {T_OP_REMOTE_LOAD, 1, "0*", "e", OP_UNKNOWN},
    [SYNTAX_REMOTE_STORE] = {T_OP_REMOTE_STORE, 1, "e0*", "", OP_UNKNOWN},
    [SYNTAX_PRINT] = {.token = T_OP_PRINT},
    [SYNTAX_MPI] = {.token = T_OP_MPI},
    [SYNTAX_MPI_CHECK] = {.token = T_OP_MPI_CHECK},
    [SYNTAX_MPI_CLASS] = {T_OP_PLAIN, 1, "0", "0", OP_UNKNOWN},
};

static const struct form *form_of(enum op_kind kind)
{
    return &forms[spmd_op_table[kind].syntax];
}

int spmd_form_token(enum op_kind kind)
{
    return form_of(kind)->token;
}

enum op_kind spmd_implicit_terminator(enum op_kind kind)
{
    return form_of(kind)->terminator;
}

static const struct spmd_type *type_for(struct parser *parser, char letter)
{
    const struct draft *draft = current_draft(parser);
    if (letter == 'b')
        return parser->flag_type;
    if (letter == 'i')
        return parser->i32_type;
    if (letter == 'v')
        return spmd_handle_type(parser->context, HANDLE_EVENT);
    if (letter == 'x' || letter == '*')
        return parser->index_type;
    const struct spmd_type *type = parser->types.items[draft->base.types + (letter == '1')];
    if (letter != 'e')
        return type;
    if (type->kind != TYPE_MEMREF)
        spmd_reject(parser, draft->at, "'%s' needs a memref type, not %s", draft_name(parser),
                    spmd_type_text(parser, type));
    return type->element;
}

static void check_count(struct parser *parser, const char *noun, size_t wanted, size_t written)
{
    if (written != wanted)
        spmd_reject(parser, current_draft(parser)->at, "'%s' takes %zu %s%s, not %zu",
                    draft_name(parser), wanted, noun, plural(wanted), written);
}

/* Where the written type is a vector or a tensor, the result would have to be one too. */
static void check_scalar(struct parser *parser)
{
    const struct spmd_type *type = type_for(parser, '0');
    if (type->kind == TYPE_OPAQUE && (!strncmp(type->text->text, "vector", strlen("vector")) ||
                                      !strncmp(type->text->text, "tensor", strlen("tensor"))))
        spmd_reject(parser, current_draft(parser)->at,
                    "'%s' on a vector or a tensor can be read only in its generic form",
                    draft_name(parser));
}

void spmd_apply_form(struct parser *parser)
{
    const struct draft *draft = current_draft(parser);
    const struct form *form = form_of(draft->kind);
    if (!form->operands)
        return;
    struct span operands = draft_operands(parser);
    if (form->results[0] == 'b')
        check_scalar(parser);
    check_count(parser, "type", form->written_types, parser->types.count - draft->base.types);
    if (!strchr(form->operands, '*'))
        check_count(parser, "operand", strlen(form->operands), operands.count);
    const char *letter = form->operands;
    for (uint32_t i = 0; i < operands.count; i++, letter += *letter != '*')
        parser->operands.items[operands.first + i].type = type_for(parser, *letter);
    if (spmd_op_table[draft->kind].traits & REMOTE)
        LAST(parser->operands).type = parser->i32_type; /* The target, after the indices. */
    for (letter = form->results; *letter; letter++)
        PUSH(parser->arena, parser->results, type_for(parser, *letter));
}
