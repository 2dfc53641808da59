/* Attributes from their parts. */
#include "parser/attributes.h"

#include "parser/errors.h"
#include "parser/literals.h"
#include "parser/words.h"
#include "support/limits.h"

static const struct spmd_attr *within_limit(struct parser *parser, const struct spmd_attr *attr)
{
    if (attr->depth > MAX_TYPE_DEPTH)
        spmd_reject_nesting(parser, parser->token.text);
    return attr;
}

const struct spmd_attr *spmd_make_attribute(struct parser *parser,
                                            const struct spmd_attr *description)
{
    return within_limit(parser, spmd_intern_attr(parser->context, description));
}

const struct spmd_attr *spmd_make_with_integers(struct parser *parser, struct spmd_attr description,
                                                uint32_t mark)
{
    description.integers = parser->integers.items + mark;
    description.count = HEIGHT(parser->integers) - mark;
    parser->integers.count = mark;
    return spmd_make_attribute(parser, &description);
}

static const struct spmd_attr *make_with_elements(struct parser *parser, struct spmd_attr attr,
                                                  struct span elements)
{
    attr.elements = parser->elements.items + elements.first;
    attr.count = elements.count;
    parser->elements.count = elements.first;
    return spmd_make_attribute(parser, &attr);
}

const struct spmd_attr *spmd_read_type_attribute(struct parser *parser,
                                                 const struct spmd_type *type)
{
    return within_limit(parser, spmd_type_attr(parser->context, type));
}

const struct spmd_attr *spmd_read_string_attribute(struct parser *parser, struct token text,
                                                   const struct spmd_type *type)
{
    struct spmd_attr attr = {
        .kind = ATTR_STRING, .text = spmd_read_name(parser, text), .type = type};
    return spmd_make_attribute(parser, &attr);
}

const struct spmd_attr *spmd_read_symbol(struct parser *parser, struct token root, struct span path)
{
    struct spmd_attr attr = {.kind = ATTR_SYMBOL, .text = spmd_read_name(parser, root)};
    return make_with_elements(parser, attr, path);
}

const struct spmd_attr *spmd_read_array_attribute(struct parser *parser, struct span elements)
{
    return make_with_elements(parser, (struct spmd_attr){.kind = ATTR_ARRAY}, elements);
}

const struct spmd_attr *spmd_read_strided(struct parser *parser, uint32_t mark, int64_t offset)
{
    struct spmd_attr attr = {.kind = ATTR_STRIDED, .integer = offset};
    return spmd_make_with_integers(parser, attr, mark);
}

void spmd_read_entry(struct parser *parser, struct token key, const struct spmd_attr *value)
{
    const struct spmd_string *name = key.kind == TOKEN_WORD
                                         ? spmd_find_word(parser, key.text, key.length)->string
                                         : spmd_read_name(parser, key);
    if (!name->length)
        spmd_reject(parser, key.text, "the name of an attribute cannot be empty");
    PUSH(parser->arena, parser->entries, (struct spmd_named_attr){name, value});
}

const struct spmd_attr *spmd_read_dictionary(struct parser *parser, struct span entries,
                                             const char *at)
{
    const struct spmd_attr *dictionary =
        spmd_dictionary_attr(parser->context, parser->entries.items + entries.first, entries.count);
    parser->entries.count = entries.first;
    for (uint32_t i = 1; i < dictionary->count; i++)
        if (dictionary->entries[i].name == dictionary->entries[i - 1].name)
            spmd_reject(parser, at, "the attribute '%s' is given twice",
                        dictionary->entries[i].name->text);
    return within_limit(parser, dictionary);
}

void spmd_begin_dense_array(struct parser *parser, const struct spmd_type *element)
{
    if (!spmd_is_encodable(element))
        spmd_reject(parser, parser->previous.text,
                    "an array holds integers or floats of up to 64 bits, not %s",
                    spmd_type_text(parser, element));
    PUSH(parser->arena, parser->types, element);
}

void spmd_add_dense_array_value(struct parser *parser, struct token value)
{
    const struct spmd_type *element = LAST(parser->types);
    PUSH(parser->arena, parser->integers, spmd_read_scalar(parser, value, element));
}

const struct spmd_attr *spmd_read_dense_array(struct parser *parser, uint32_t mark)
{
    struct spmd_attr attr = {.kind = ATTR_DENSE_ARRAY, .type = POP(parser->types)};
    return spmd_make_with_integers(parser, attr, mark);
}
