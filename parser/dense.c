/* Reading the elements of a dense constant. */
#include "parser/dense.h"

#include "ir/print.h"
#include "parser/attributes.h"
#include "parser/errors.h"
#include "parser/literals.h"
#include "parser/opaque.h"
#include "parser/types.h"
#include "support/limits.h"

struct dense_reader {
    struct parser *parser;
    struct lexer lexer;
    struct token token;
    const struct spmd_type *type;
};

static void advance(struct dense_reader *reader)
{
    const char *before = reader->lexer.cursor;
    reader->token = spmd_scan_token(&reader->lexer);
    /* File metadata that opens in the constant can take the lexer past its end. */
    if (before < reader->lexer.end && reader->lexer.cursor > reader->lexer.end)
        spmd_reject(reader->parser, before, "this dense constant is cut short");
}

static void expect(struct dense_reader *reader, int mark)
{
    if (reader->token.kind != mark)
        spmd_reject(reader->parser, reader->token.text,
                    "expected '%c' in this dense constant, found '%.*s'", mark,
                    SHOWN(reader->token));
    advance(reader);
}

static void read_element(struct dense_reader *reader)
{
    struct parser *parser = reader->parser;
    int64_t value = spmd_read_scalar(parser, reader->token, reader->type->element);
    PUSH(parser->arena, parser->integers, value);
    advance(reader);
}

/* Recurses once for each dimension. */
static void read_list(struct dense_reader *reader, uint32_t dimension)
{
    if (dimension == reader->type->rank) {
        read_element(reader);
        return;
    }
    const char *start = reader->token.text;
    int64_t length = 0;
    for (expect(reader, '['); reader->token.kind != ']'; length++) {
        if (length)
            expect(reader, ',');
        read_list(reader, dimension + 1);
    }
    if (length != reader->type->shape[dimension])
        spmd_reject(reader->parser, start, "this list has %lld element%s, but its type has %lld",
                    (long long)length, plural((size_t)length),
                    (long long)reader->type->shape[dimension]);
    advance(reader);
}

static uint64_t read_little_endian(struct dense_reader *reader, const char *digits, size_t bytes)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < 2 * bytes; i++) {
        int digit = digit_value(digits[i]);
        if (digit < 0)
            spmd_reject(reader->parser, digits + i, "expected a hexadecimal digit");
        bits |= (uint64_t)digit << (4 * (i ^ 1));
    }
    return bits;
}

/* "0x...": the bytes of all elements or of one for all, with i1 packed eight to a byte. */
static void read_bytes(struct dense_reader *reader)
{
    struct parser *parser = reader->parser;
    const struct spmd_type *element = reader->type->element;
    if (!token_starts_with(reader->token, "\"0x") || reader->token.length % 2)
        spmd_reject(parser, reader->token.text, "expected \"0x\" and pairs of hexadecimal digits");
    const char *digits = reader->token.text + 3;
    size_t bytes = (reader->token.length - 4) / 2;
    size_t size = element->width ? (element->width + 7) / 8 : 1;
    uint64_t count = (uint64_t)spmd_memref_elements(reader->type);
    bool is_packed = element->width == 1 && bytes == (count + 7) / 8;
    if (!is_packed && bytes != size && (bytes % size || bytes / size != count))
        spmd_reject(parser, reader->token.text,
                    "a string of %zu byte%s does not fit this constant's type", bytes,
                    plural(bytes));
    count = is_packed ? count : bytes / size;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = is_packed ? read_little_endian(reader, digits + i / 8 * 2, 1) >> i % 8
                                  : read_little_endian(reader, digits + i * size * 2, size);
        PUSH(parser->arena, parser->integers, spmd_encode_bits(bits, element));
    }
    advance(reader);
}

static const struct spmd_attr *read_elements(struct parser *parser, struct token text,
                                             const struct spmd_type *type)
{
    struct dense_reader reader = {parser, {.cursor = text.text, .end = token_end(text)}, {0}, type};
    uint32_t mark = HEIGHT(parser->integers);
    if (spmd_memref_elements(type) == DYNAMIC)
        spmd_reject(parser, text.text, "a dense constant needs a type of known size");
    advance(&reader);
    advance(&reader);
    expect(&reader, '<');
    if (reader.token.kind == '[')
        read_list(&reader, 0);
    else if (reader.token.kind == TOKEN_STRING)
        read_bytes(&reader);
    else if (reader.token.kind != '>' || spmd_memref_elements(type))
        read_element(&reader);
    expect(&reader, '>');
    return spmd_make_with_integers(parser, (struct spmd_attr){.kind = ATTR_DENSE, .type = type},
                                   mark);
}

static bool is_dense(struct token text)
{
    return token_starts_with(text, "dense") && !token_starts_with(text, "dense_");
}

/* The memref type like a tensor or vector type, if that has encodable elements; otherwise NULL. */
static const struct spmd_type *memref_like(struct parser *parser, const struct spmd_type *type,
                                           const char *opening, const char *at)
{
    if (!type || type->kind != TYPE_OPAQUE ||
        strncmp(type->text->text, opening, strlen(opening)) != 0)
        return NULL;
    int64_t shape[MAX_MEMREF_RANK];
    struct spmd_type memref = {.kind = TYPE_MEMREF, .shape = shape};
    struct lexer lexer = {.cursor = type->text->text + strlen(opening),
                          .end = type->text->text + type->text->length};
    memref.rank = spmd_read_shape(parser, &lexer.cursor, shape, at);
    memref.element = spmd_type_named(parser, spmd_scan_token(&lexer));
    if (!memref.element || !spmd_is_encodable(memref.element) ||
        spmd_scan_token(&lexer).kind != '>')
        return NULL;
    return spmd_make_type(parser, &memref);
}

const struct spmd_attr *spmd_read_dense(struct parser *parser, struct token text,
                                        const struct spmd_type *type)
{
    const struct spmd_type *memref =
        is_dense(text) ? memref_like(parser, type, "tensor<", text.text) : NULL;
    if (memref)
        return read_elements(parser, text, memref);
    /* A vector's elements are read here only for their errors, while they have a place. */
    memref = is_dense(text) ? memref_like(parser, type, "vector<", text.text) : NULL;
    if (memref)
        read_elements(parser, text, memref);
    return spmd_read_opaque_attribute(parser, text, type);
}

const struct spmd_type *spmd_tensor_like(struct parser *parser, const struct spmd_type *memref)
{
    struct spmd_text *spelling = &parser->buffer;
    spelling->length = 0;
    append_string(spelling, "tensor<");
    for (uint32_t i = 0; i < memref->rank; i++) {
        spmd_append_integer(spelling, memref->shape[i]);
        append_char(spelling, 'x');
    }
    spmd_append_type(spelling, memref->element);
    append_char(spelling, '>');
    struct spmd_type tensor = {.kind = TYPE_OPAQUE,
                               .text =
                                   spmd_intern(parser->context, spelling->bytes, spelling->length)};
    return spmd_make_type(parser, &tensor);
}

const struct spmd_attr *spmd_read_initial_value(struct parser *parser, struct token text,
                                                const struct spmd_type *memref)
{
    if (memref->kind != TYPE_MEMREF || memref->is_unranked ||
        spmd_memref_elements(memref) == DYNAMIC)
        spmd_reject(parser, text.text, "an initial value needs a memref type of known size");
    return spmd_read_dense(parser, text, spmd_tensor_like(parser, memref));
}

const struct spmd_attr *spmd_decode_dense_vector(struct parser *parser,
                                                 const struct spmd_attr *attr)
{
    if (attr->kind != ATTR_OPAQUE)
        return attr;
    struct token text = {attr->text->text, (uint32_t)attr->text->length, TOKEN_WORD};
    const struct spmd_type *memref =
        is_dense(text) ? memref_like(parser, attr->type, "vector<", parser->token.text) : NULL;
    return memref ? read_elements(parser, text, memref) : attr;
}
