/* Types from their spelling and their parts. */
#include "parser/types.h"

#include "parser/errors.h"
#include "parser/literals.h"
#include "parser/mpi_forms.h"
#include "parser/opaque.h"
#include "support/limits.h"

enum {
    MAX_INTEGER_WIDTH = (1 << 24) - 1 /* MLIR's limit. */
};

static const char *const handle_names[] = {
#define X(enumerator, name, size) [enumerator] = "!" name,
    HANDLE_TYPES(X)
#undef X
};

static const struct {
    const char *name;
    uint32_t width; /* 0 for a type that is kept as text. */
} scalar_names[] = {
    {"f16", 16},       {"f32", 32},          {"f64", 64},       {"f80", 80},      {"f128", 128},
    {"bf16", 0},       {"tf32", 0},          {"none", 0},       {"f4E2M1FN", 0},  {"f6E2M3FN", 0},
    {"f6E3M2FN", 0},   {"f8E3M4", 0},        {"f8E4M3", 0},     {"f8E4M3FN", 0},  {"f8E5M2", 0},
    {"f8E4M3FNUZ", 0}, {"f8E4M3B11FNUZ", 0}, {"f8E5M2FNUZ", 0}, {"f8E8M0FNU", 0},
};

const struct spmd_type *spmd_make_type(struct parser *parser, const struct spmd_type *description)
{
    const struct spmd_type *type = spmd_intern_type(parser->context, description);
    if (type->depth > MAX_TYPE_DEPTH)
        spmd_reject_nesting(parser, parser->token.text);
    return type;
}

static const struct spmd_type *opaque_type(struct parser *parser, const struct spmd_string *text)
{
    return spmd_make_type(parser, &(struct spmd_type){.kind = TYPE_OPAQUE, .text = text});
}

static const struct spmd_type *integer_named(struct parser *parser, struct token word)
{
    struct spmd_type type = {.kind = TYPE_INTEGER};
    const char *at = word.text;
    if (*at == 's' || *at == 'u')
        type.signedness = *at++ == 's' ? SIGNED : UNSIGNED;
    if (*at++ != 'i' || at >= token_end(word))
        return NULL;
    int64_t width = 0;
    spmd_read_digits(&at, &width);
    if (at != token_end(word))
        return NULL;
    if (width > MAX_INTEGER_WIDTH)
        spmd_reject(parser, parser->token.text,
                    "an integer type is wider than the limit of %d bits", MAX_INTEGER_WIDTH);
    type.width = (uint32_t)width;
    return spmd_make_type(parser, &type);
}

const struct spmd_type *spmd_type_named(struct parser *parser, struct token word)
{
    if (token_is(word, "index"))
        return parser->index_type;
    for (size_t i = 0; i < COUNT_OF(handle_names); i++)
        if (token_is(word, handle_names[i]))
            return spmd_handle_type(parser->context, (enum handle_kind)i);
    for (size_t i = 0; i < COUNT_OF(scalar_names); i++)
        if (token_is(word, scalar_names[i].name))
            return scalar_names[i].width
                       ? spmd_float_type(parser->context, scalar_names[i].width)
                       : opaque_type(parser, intern_string(parser->context, scalar_names[i].name));
    return integer_named(parser, word);
}

const struct spmd_type *spmd_read_tiled_type(struct parser *parser, struct token name,
                                             const struct spmd_type *element)
{
    enum handle_kind handle =
        token_is(name, handle_names[HANDLE_MATRIX]) ? HANDLE_MATRIX : HANDLE_VECTOR;
    return spmd_make_type(
        parser, &(struct spmd_type){.kind = TYPE_HANDLE, .handle = handle, .element = element});
}

const struct spmd_type *spmd_read_opaque_type(struct parser *parser, struct token text)
{
    if (spmd_is_of_own_dialect(text.text + 1, text.length - 1) && text.text[0] == '!') {
        struct suggestion suggestion = {.word = text};
        for (size_t i = 0; i < COUNT_OF(handle_names); i++)
            spmd_consider(&suggestion, handle_names[i]);
        spmd_reject(parser, text.text, "unknown type '%.*s'%s", SHOWN(text),
                    spmd_suggestion_text(parser, &suggestion));
    }
    if (token_starts_with(text, "!mpi.") || token_starts_with(text, "!mpi<"))
        return opaque_type(parser, spmd_read_mpi_type_name(parser, text));
    if (token_starts_with(text, "!llvm.array<"))
        spmd_reject(parser, text.text, "expected a length, as in '!llvm.array<4 x i32>'");
    return opaque_type(parser, spmd_intern_expanded(parser, text));
}

static const char *skip_blanks(const char *at)
{
    while (*at == ' ' || *at == '\t' || *at == '\r' || *at == '\n')
        at++;
    return at;
}

uint32_t spmd_read_shape(struct parser *parser, const char **cursor, int64_t *shape, const char *at)
{
    for (uint32_t rank = 0;; rank++) {
        const char *start = skip_blanks(*cursor);
        const char *end = start;
        int64_t size = DYNAMIC;
        if (*end == '?')
            end++;
        else if (!spmd_read_digits(&end, &size))
            spmd_reject(parser, at, "a size in this type does not fit in 64 bits");
        if (end == start || *skip_blanks(end) != 'x')
            return rank;
        if (rank == MAX_MEMREF_RANK)
            spmd_reject(parser, at, "this type has more dimensions than the limit of %d",
                        MAX_MEMREF_RANK);
        shape[rank] = size;
        *cursor = skip_blanks(end) + 1;
    }
}

static bool is_layout(const struct spmd_attr *attr)
{
    return attr->kind == ATTR_STRIDED ||
           (attr->kind == ATTR_OPAQUE && !strncmp(attr->text->text, "affine_map", 10));
}

/* Whether it is `affine_map<(d0, d1) -> (d0, d1)>` or the like, which MLIR takes for no layout. */
static bool is_identity_map(const struct spmd_attr *layout)
{
    const char *inputs = layout->kind == ATTR_OPAQUE ? strchr(layout->text->text, '(') : NULL;
    const char *outputs = inputs ? strstr(inputs, ") -> (") : NULL;
    if (!outputs)
        return false;
    size_t length = (size_t)(outputs - inputs) + 1;
    outputs = strchr(outputs, '(');
    return !strncmp(inputs, outputs, length) && !strcmp(outputs + length, ">");
}

const struct spmd_type *spmd_read_memref(struct parser *parser, struct token start,
                                         const struct spmd_type *element,
                                         const struct spmd_attr *first,
                                         const struct spmd_attr *second)
{
    int64_t shape[MAX_MEMREF_RANK];
    const char *cursor = (const char *)memchr(start.text, '<', start.length) + 1;
    struct spmd_type type = {.kind = TYPE_MEMREF, .element = element, .shape = shape};
    type.rank = spmd_read_shape(parser, &cursor, shape, start.text);
    type.is_unranked = cursor < token_end(start);
    if (type.is_unranked && (type.rank || strchr(cursor, 'x') + 1 != token_end(start)))
        spmd_reject(parser, start.text, "'*' stands for all dimensions, as in 'memref<*xf32>'");
    bool has_layout = first && (second || is_layout(first));
    type.layout = has_layout && !is_identity_map(first) ? first : NULL;
    type.space = has_layout ? second : first;
    if (type.space && is_layout(type.space))
        spmd_reject(parser, start.text, "a memref has one layout, before its memory space");
    if (type.space && type.space->kind == ATTR_INTEGER && type.space->integer == 0)
        type.space = NULL;
    if (type.layout && type.is_unranked)
        spmd_reject(parser, start.text, "a memref of unknown rank cannot have a layout");
    if (type.layout && type.layout->kind == ATTR_STRIDED && type.layout->count != type.rank)
        spmd_reject(parser, start.text, "this memref has %u dimension%s, but %u stride%s",
                    type.rank, plural(type.rank), type.layout->count, plural(type.layout->count));
    return spmd_make_type(parser, &type);
}

/* The members are the types on the stack from `first` on. */
static const struct spmd_type *make_with_members(struct parser *parser, struct spmd_type type,
                                                 uint32_t first)
{
    type.members = parser->types.items + first;
    type.member_count = HEIGHT(parser->types) - first;
    parser->types.count = first;
    return spmd_make_type(parser, &type);
}

const struct spmd_type *spmd_read_function_type(struct parser *parser, struct span inputs,
                                                struct span results)
{
    struct spmd_type type = {.kind = TYPE_FUNCTION, .result_count = results.count};
    return make_with_members(parser, type, inputs.first);
}

const struct spmd_type *spmd_read_pointer(struct parser *parser, struct token address_space)
{
    struct spmd_type type = {.kind = TYPE_POINTER,
                             .length = spmd_read_int64(parser, address_space)};
    if (type.length < 0 || type.length > UINT32_MAX)
        spmd_reject(parser, address_space.text, "%.*s is not an address space",
                    SHOWN(address_space));
    return spmd_make_type(parser, &type);
}

const struct spmd_type *spmd_read_array(struct parser *parser, struct token start,
                                        const struct spmd_type *element)
{
    struct spmd_type type = {.kind = TYPE_ARRAY, .element = element};
    const char *digits = skip_blanks(strchr(start.text, '<') + 1);
    if (!spmd_read_digits(&digits, &type.length))
        spmd_reject(parser, start.text, "the length of this array does not fit in 64 bits");
    return spmd_make_type(parser, &type);
}

const struct spmd_type *spmd_read_struct(struct parser *parser, struct token name, bool is_packed,
                                         struct span members)
{
    struct spmd_type type = {.kind = TYPE_STRUCT,
                             .is_packed = is_packed,
                             .text = name.length ? spmd_read_name(parser, name) : NULL};
    return make_with_members(parser, type, members.first);
}

const struct spmd_type *spmd_read_llvm_function(struct parser *parser,
                                                const struct spmd_type *result, struct span inputs,
                                                bool is_variadic)
{
    struct spmd_type type = {.kind = TYPE_LLVM_FUNCTION, .is_variadic = is_variadic};
    if (result && !(result->kind == TYPE_OPAQUE && string_is(result->text, "!llvm.void"))) {
        PUSH(parser->arena, parser->types, result);
        type.result_count = 1;
    }
    return make_with_members(parser, type, inputs.first);
}

const struct spmd_type *spmd_read_other_llvm_type(struct parser *parser, struct token text)
{
    const struct spmd_string *spelling = spmd_intern_expanded(parser, text);
    if (text.text[0] != '!') {
        parser->buffer.length = 0;
        append_string(&parser->buffer, "!llvm.");
        append_bytes(&parser->buffer, spelling->text, spelling->length);
        spelling = spmd_intern(parser->context, parser->buffer.bytes, parser->buffer.length);
    }
    return opaque_type(parser, spelling);
}
