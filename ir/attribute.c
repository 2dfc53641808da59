#include "ir/attribute.h"

#include <stdlib.h>

static size_t array_bytes(const struct spmd_attr *attr)
{
    if (attr->kind == ATTR_DICTIONARY)
        return attr->count * sizeof(struct spmd_named_attr);
    if (attr->kind == ATTR_ARRAY || attr->kind == ATTR_SYMBOL)
        return attr->count * sizeof(const struct spmd_attr *);
    return attr->count * sizeof(int64_t);
}

static bool attr_matches(const void *item, const void *wanted)
{
    const struct spmd_attr *left = item;
    const struct spmd_attr *right = wanted;
    return left->kind == right->kind && left->count == right->count && left->type == right->type &&
           left->text == right->text && left->integer == right->integer &&
           (!left->count || !memcmp(left->integers, right->integers, array_bytes(left)));
}

static uint32_t depth_of(const struct spmd_attr *attr)
{
    uint32_t depth = attr->type ? attr->type->depth : 0;
    bool nests = attr->kind == ATTR_DICTIONARY || attr->kind == ATTR_ARRAY;
    for (uint32_t i = 0; nests && i < attr->count; i++) {
        const struct spmd_attr *inner =
            attr->kind == ATTR_ARRAY ? attr->elements[i] : attr->entries[i].value;
        if (inner->depth > depth)
            depth = inner->depth;
    }
    return depth + 1;
}

const struct spmd_attr *spmd_intern_attr(struct spmd_context *context,
                                         const struct spmd_attr *description)
{
    uint64_t hash = hash_word(description->kind, address_key(description->type));
    hash = hash_word(hash, address_key(description->text));
    hash = hash_word(hash, (uint64_t)description->integer);
    hash = spmd_hash_bytes(hash, description->integers, array_bytes(description));
    struct spmd_attr *attr = spmd_set_find(&context->attributes, hash, attr_matches, description);
    if (attr)
        return attr;
    attr = spmd_copy(context->arena, description, sizeof *attr);
    attr->integers = spmd_copy(context->arena, attr->integers, array_bytes(attr));
    attr->depth = depth_of(attr);
    attr->id = set_count(&context->attributes);
    spmd_set_add(context->arena, &context->attributes, hash, attr);
    return attr;
}

const struct spmd_attr *spmd_unit_attr(struct spmd_context *context)
{
    return spmd_intern_attr(context, &(struct spmd_attr){.kind = ATTR_UNIT});
}

const struct spmd_attr *spmd_integer_attr(struct spmd_context *context,
                                          const struct spmd_type *type, int64_t value)
{
    struct spmd_attr attr = {
        .kind = ATTR_INTEGER, .type = type, .integer = sign_extend(value, type->width)};
    return spmd_intern_attr(context, &attr);
}

const struct spmd_attr *spmd_bool_attr(struct spmd_context *context, bool value)
{
    return spmd_integer_attr(context, spmd_integer_type(context, 1), value);
}

const struct spmd_attr *spmd_float_attr(struct spmd_context *context, const struct spmd_type *type,
                                        double value)
{
    if (type->width == 32)
        value = (float)value;
    struct spmd_attr attr = {.kind = ATTR_FLOAT, .type = type, .integer = bits_of_real(value)};
    return spmd_intern_attr(context, &attr);
}

const struct spmd_attr *spmd_string_attr(struct spmd_context *context,
                                         const struct spmd_string *text)
{
    return spmd_intern_attr(context, &(struct spmd_attr){.kind = ATTR_STRING, .text = text});
}

const struct spmd_attr *spmd_symbol_attr(struct spmd_context *context,
                                         const struct spmd_string *name)
{
    return spmd_intern_attr(context, &(struct spmd_attr){.kind = ATTR_SYMBOL, .text = name});
}

const struct spmd_attr *spmd_type_attr(struct spmd_context *context, const struct spmd_type *type)
{
    return spmd_intern_attr(context, &(struct spmd_attr){.kind = ATTR_TYPE, .type = type});
}

const struct spmd_attr *spmd_dense_array_attr(struct spmd_context *context,
                                              const struct spmd_type *element,
                                              const int64_t *values, uint32_t count)
{
    struct spmd_attr attr = {
        .kind = ATTR_DENSE_ARRAY, .type = element, .integers = values, .count = count};
    return spmd_intern_attr(context, &attr);
}

static int compare_entries(const void *first, const void *second)
{
    const struct spmd_string *left = ((const struct spmd_named_attr *)first)->name;
    const struct spmd_string *right = ((const struct spmd_named_attr *)second)->name;
    size_t common = left->length < right->length ? left->length : right->length;
    int order = memcmp(left->text, right->text, common);
    return order ? order : (left->length > common) - (right->length > common);
}

const struct spmd_attr *spmd_dictionary_attr(struct spmd_context *context,
                                             struct spmd_named_attr *entries, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        if (compare_entries(&entries[i - 1], &entries[i]) > 0) {
            qsort(entries, count, sizeof *entries, compare_entries);
            break;
        }
    }
    struct spmd_attr attr = {.kind = ATTR_DICTIONARY, .entries = entries, .count = count};
    return spmd_intern_attr(context, &attr);
}

const struct spmd_attr *spmd_with_entry(struct spmd_context *context,
                                        const struct spmd_attr *dictionary, const char *name,
                                        const struct spmd_attr *value)
{
    if (spmd_find_entry(dictionary, name) == value)
        return dictionary;
    struct spmd_named_attr few[16];
    uint32_t old_count = dictionary ? dictionary->count : 0;
    struct spmd_named_attr *entries =
        old_count < COUNT_OF(few)
            ? few
            : NEW_ARRAY(context->arena, struct spmd_named_attr, old_count + 1);
    const struct spmd_string *key = intern_string(context, name);
    uint32_t count = 0;
    for (uint32_t i = 0; i < old_count; i++)
        if (dictionary->entries[i].name != key)
            entries[count++] = dictionary->entries[i];
    if (value)
        entries[count++] = (struct spmd_named_attr){key, value};
    return count ? spmd_dictionary_attr(context, entries, count) : NULL;
}
