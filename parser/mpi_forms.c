#include "parser/mpi_forms.h"

#include "ir/mpi_dialect.h"
#include "parser/errors.h"
#include "parser/operations.h"

void spmd_complete_mpi_form(struct parser *parser, struct span types, struct span results)
{
    const struct draft *draft = current_draft(parser);
    uint32_t typed = spmd_count_written_mpi_types(spmd_mpi_signature_of(draft->kind));
    struct span operands = draft_operands(parser);
    if (draft->kind == OP_MPI_ALLREDUCE && !spmd_find_attribute(parser, "op"))
        spmd_reject(parser, draft->at, "'%s' needs an operator such as MPI_SUM after its buffers",
                    draft_name(parser));
    if (!typed) {
        if (results.count && (types.count || draft->kind != OP_MPI_BARRIER))
            spmd_reject(parser, draft->at, "'%s' has one list of types, those of its results",
                        draft_name(parser));
        spmd_add_results(parser, types.count ? types : results);
        return;
    }
    if (types.count != typed)
        spmd_reject(parser, draft->at, "'%s' takes %u operand type%s, not %u%s", draft_name(parser),
                    typed, plural(typed), types.count,
                    types.count == operands.count && types.count == typed + 1
                        ? "; a communicator's is not written"
                        : "");
    operands.count = operands.count < typed ? operands.count : typed;
    spmd_type_operands(parser, operands, types);
    spmd_add_results(parser, results);
}

/* The position of the name in the list. */
static int find_name(struct parser *parser, struct token name, const char *what,
                     const char *const *names, int count)
{
    struct suggestion suggestion = {.word = name};
    for (int i = 0; i < count; i++)
        if (token_is(name, names[i]))
            return i;
    for (int i = 0; i < count; i++)
        spmd_consider(&suggestion, names[i]);
    spmd_reject(parser, name.text, "unknown %s '%.*s'%s", what, SHOWN(name),
                spmd_suggestion_text(parser, &suggestion));
}

void spmd_add_mpi_operator(struct parser *parser, struct token name)
{
    enum op_kind kind = current_draft(parser)->kind;
    uint32_t buffers = spmd_count_written_mpi_types(spmd_mpi_signature_of(kind));
    if (kind != OP_MPI_ALLREDUCE || draft_operands(parser).count != buffers ||
        spmd_find_attribute(parser, "op"))
        spmd_reject(parser, name.text, "expected a value such as %%x, found '%.*s'", SHOWN(name));
    if (name.text[0] == '"')
        name = (struct token){name.text + 1, name.length - 2, TOKEN_WORD};
    int number = find_name(parser, name, "operator", spmd_mpi_operators, MPI_OPERATOR_COUNT);
    spmd_add_attribute(parser, "op", spmd_integer_attr(parser->context, parser->i32_type, number));
}

void spmd_add_error_class(struct parser *parser, struct token name)
{
    int number =
        find_name(parser, name, "error class", spmd_mpi_error_classes, MPI_ERROR_CLASS_COUNT);
    parser->buffer.length = 0;
    spmd_append_format(&parser->buffer, "#mpi.errclass<%s>", spmd_mpi_error_classes[number]);
    struct spmd_attr attr = {
        .kind = ATTR_OPAQUE,
        .text = spmd_intern(parser->context, parser->buffer.bytes, parser->buffer.length)};
    spmd_add_attribute(parser, "errclass", spmd_intern_attr(parser->context, &attr));
}

_Noreturn void spmd_reject_mpi_parentheses(struct parser *parser)
{
    const struct draft *draft = current_draft(parser);
    const char *name = draft_name(parser);
    if (!strchr(spmd_mpi_signature_of(draft->kind)->operands, ROLE_PEER))
        spmd_reject(parser, draft->at, "'%s' takes its types without parentheses", name);
    spmd_reject(
        parser, draft->at,
        "'%s' has its types in parentheses, as in the dialect's first proposal, whose order "
        "was buffer, peer, tag; the order is now buffer, tag, peer: write "
        "'%s(%%buffer, %%tag, %%peer, %%comm) : memref<...>, i32, i32'",
        name, name);
}

const struct spmd_string *spmd_read_mpi_type_name(struct parser *parser, struct token text)
{
    const uint32_t start = sizeof "!mpi." - 1;
    /* Like any dialect's type, it may also be written `!mpi<comm>`. */
    bool is_wrapped = text.text[start - 1] == '<';
    struct token word = {text.text + start, text.length - start - is_wrapped, TOKEN_WORD};
    struct suggestion suggestion = {.word = text};
    for (const char *role = MPI_TYPE_ROLES; *role; role++) {
        const char *name = spmd_mpi_type_name((enum role) * role);
        if (token_is(word, name + start))
            return intern_string(parser->context, name);
        spmd_consider(&suggestion, name);
    }
    spmd_reject(parser, text.text, "unknown type '%.*s'%s", SHOWN(text),
                spmd_suggestion_text(parser, &suggestion));
}
