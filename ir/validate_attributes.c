/* That types and attributes are well formed, and that properties hold what their rules say. */
#include "ir/validator.h"

#include "ir/tasks.h"
#include "support/limits.h"

/* A look through the types and attributes of one operation. Each function below adds to `parts`. */
struct inspection {
    struct validator *validator;
    const struct spmd_op *op;
    uint64_t parts;
};

static bool inspect_type(struct inspection *inspection, const struct spmd_type *type);
static bool inspect_attr(struct inspection *inspection, const struct spmd_attr *attr);

static bool refuse(const struct inspection *inspection, const char *what)
{
    return spmd_refuse(inspection->validator, inspection->op, "has %s", what);
}

static bool refuse_excess(const struct inspection *inspection, const char *what, int limit)
{
    return spmd_refuse(inspection->validator, inspection->op, "has %s: the limit is %d", what,
                       limit);
}

static bool inspect_memref(struct inspection *inspection, const struct spmd_type *type)
{
    if (type->rank > MAX_MEMREF_RANK)
        return refuse_excess(inspection, "a memref with too many dimensions", MAX_MEMREF_RANK);
    for (uint32_t i = 0; i < type->rank; i++)
        if (type->shape[i] < 0 && type->shape[i] != DYNAMIC)
            return refuse(inspection, "a memref with a negative size");
    if (type->is_unranked && (type->rank || type->layout))
        return refuse(inspection, "an unranked memref with a shape or a layout");
    if (type->layout && type->layout->kind != ATTR_STRIDED && type->layout->kind != ATTR_OPAQUE)
        return refuse(inspection, "a memref whose layout is neither strided nor a map");
    if (type->layout && type->layout->kind == ATTR_STRIDED && type->layout->count != type->rank)
        return refuse(inspection, "a memref whose layout does not have one stride for each size");
    return inspect_type(inspection, type->element) &&
           (!type->layout || inspect_attr(inspection, type->layout)) &&
           (!type->space || inspect_attr(inspection, type->space));
}

static bool inspect_member(struct inspection *inspection, const struct spmd_type *whole,
                           const struct spmd_type *member)
{
    if (whole->kind != TYPE_FUNCTION && member->kind == TYPE_FUNCTION)
        return refuse(inspection, "an LLVM type that holds a function type; use a pointer");
    return inspect_type(inspection, member);
}

static bool inspect_type_parts(struct inspection *inspection, const struct spmd_type *type)
{
    uint32_t width = type->width;
    if (type->kind == TYPE_MEMREF)
        return inspect_memref(inspection, type);
    if (type_is_tiled(type) && !spmd_may_be_tiled(type->element))
        return refuse(inspection, "tiled data whose elements are not f32, f64 or i8 to i64");
    if (type->length < 0 || type->result_count > type->member_count ||
        (type->kind == TYPE_LLVM_FUNCTION && type->result_count > 1) ||
        (type->kind == TYPE_OPAQUE && !type->text) ||
        (type->kind == TYPE_FLOAT && width != 16 && width != 32 && width != 64 && width != 80 &&
         width != 128))
        return refuse(inspection, "a malformed type");
    for (uint32_t i = 0; i < type->member_count; i++)
        if (!inspect_member(inspection, type, type->members[i]))
            return false;
    return type->kind != TYPE_ARRAY || inspect_member(inspection, type, type->element);
}

static bool is_number_type(const struct spmd_type *type)
{
    return type && (type_is_integer_like(type) || type->kind == TYPE_FLOAT);
}

static bool is_dense_shape(const struct spmd_attr *attr)
{
    const struct spmd_type *type = attr->type;
    if (!type || type->kind != TYPE_MEMREF || !is_number_type(type->element))
        return false;
    int64_t elements = spmd_memref_elements(type);
    return elements != DYNAMIC && (attr->count == 1 || attr->count == elements);
}

static bool has_its_fields(const struct spmd_attr *attr)
{
    switch (attr->kind) {
    case ATTR_INTEGER:
        return attr->type && type_is_integer_like(attr->type);
    case ATTR_FLOAT:
        return attr->type && attr->type->kind == TYPE_FLOAT;
    case ATTR_SYMBOL:
        for (uint32_t i = 0; i < attr->count; i++)
            if (!attr->elements[i]->text)
                return false;
        return attr->text;
    case ATTR_STRING:
    case ATTR_OPAQUE:
        return attr->text;
    case ATTR_TYPE:
        return attr->type;
    case ATTR_DENSE_ARRAY:
        return is_number_type(attr->type);
    case ATTR_DENSE:
        return is_dense_shape(attr);
    default:
        return true;
    }
}

static bool inspect_attr_parts(struct inspection *inspection, const struct spmd_attr *attr)
{
    if (attr->type && !inspect_type(inspection, attr->type))
        return false;
    if (!has_its_fields(attr))
        return refuse(inspection, "an attribute whose value does not fit its type");
    for (uint32_t i = 0; attr->kind == ATTR_ARRAY && i < attr->count; i++)
        if (!inspect_attr(inspection, attr->elements[i]))
            return false;
    for (uint32_t i = 0; attr->kind == ATTR_DICTIONARY && i < attr->count; i++) {
        const struct spmd_string *name = attr->entries[i].name;
        if (!name->length || (i && name == attr->entries[i - 1].name))
            return refuse(inspection, "an attribute whose name is empty or given twice");
        if (!inspect_attr(inspection, attr->entries[i].value))
            return false;
    }
    return true;
}

/* Takes a type or an attribute, and looks into each only the first time. */
static bool inspect(struct inspection *inspection, const struct spmd_type *type,
                    const struct spmd_attr *attr)
{
    struct validator *validator = inspection->validator;
    uint32_t *parts =
        type ? SIDE_RECORD(validator->arena, &validator->type_parts, uint32_t, type->id)
             : SIDE_RECORD(validator->arena, &validator->attr_parts, uint32_t, attr->id);
    if (!*parts) {
        struct inspection inner = {validator, inspection->op, 1};
        if (!(type ? inspect_type_parts(&inner, type) : inspect_attr_parts(&inner, attr)))
            return false;
        if (inner.parts > MAX_TYPE_PARTS)
            return refuse_excess(inspection, "a type or attribute with too many parts",
                                 MAX_TYPE_PARTS);
        *parts = (uint32_t)inner.parts;
    }
    inspection->parts += *parts;
    return true;
}

static bool inspect_type(struct inspection *inspection, const struct spmd_type *type)
{
    if (!type)
        return refuse(inspection, "a value or an element without a type");
    if (type->depth > MAX_TYPE_DEPTH)
        return refuse_excess(inspection, "a type that is nested too deeply", MAX_TYPE_DEPTH);
    return inspect(inspection, type, NULL);
}

static bool inspect_attr(struct inspection *inspection, const struct spmd_attr *attr)
{
    /* The operation's own dictionary and an attribute that holds a type do not count. */
    if (attr->depth > MAX_TYPE_DEPTH + 2)
        return refuse_excess(inspection, "an attribute that is nested too deeply", MAX_TYPE_DEPTH);
    return inspect(inspection, NULL, attr);
}

bool spmd_check_type(struct validator *validator, const struct spmd_op *op,
                     const struct spmd_type *type)
{
    return (type && type_is_integer_like(type)) ||
           inspect_type(&(struct inspection){validator, op, 0}, type);
}

static bool is_array_of(const struct spmd_attr *attr, uint32_t width)
{
    return attr->kind == ATTR_DENSE_ARRAY && type_is_integer(attr->type, width);
}

static bool holds_dictionaries(const struct spmd_attr *attr)
{
    for (uint32_t i = 0; attr->kind == ATTR_ARRAY && i < attr->count; i++)
        if (attr->elements[i]->kind != ATTR_DICTIONARY)
            return false;
    return attr->kind == ATTR_ARRAY;
}

/* Whether it is spelt as `example` is, but for the words between the brackets. */
static bool holds_keywords(const struct spmd_attr *attr, const char *example)
{
    static const char word_characters[] = "abcdefghijklmnopqrstuvwxyz0123456789_, ";
    size_t start = strcspn(example, "<") + 1;
    if (attr->kind != ATTR_OPAQUE || attr->type || strncmp(attr->text->text, example, start) != 0)
        return false;
    size_t end = start + strspn(attr->text->text + start, word_characters);
    return end > start && end + 1 == attr->text->length && attr->text->text[end] == '>';
}

static bool holds(const struct spmd_attr *attr, const struct property_rule *rule)
{
    bool is_integer = attr->kind == ATTR_INTEGER && attr->integer >= 0;
    switch (rule->type) {
    case PROPERTY_ANY:
        break;
    case PROPERTY_UNIT:
        return attr->kind == ATTR_UNIT;
    case PROPERTY_BOOL:
        return attr->kind == ATTR_INTEGER && type_is_integer(attr->type, 1);
    case PROPERTY_NUMBER:
        return is_integer && attr->integer <= rule->largest;
    case PROPERTY_ALIGNMENT:
        return is_integer && (attr->integer & (attr->integer - 1)) == 0;
    case PROPERTY_STRING:
        return attr->kind == ATTR_STRING && !attr->type;
    case PROPERTY_VISIBILITY:
        return attr->kind == ATTR_STRING &&
               (string_is(attr->text, "private") || string_is(attr->text, "public") ||
                string_is(attr->text, "nested"));
    case PROPERTY_SYMBOL:
        return attr->kind == ATTR_SYMBOL && !attr->count;
    case PROPERTY_TYPE:
        return attr->kind == ATTR_TYPE;
    case PROPERTY_FUNCTION_TYPE:
        return attr->kind == ATTR_TYPE && attr->type->kind == TYPE_FUNCTION;
    case PROPERTY_LLVM_FUNCTION_TYPE:
        return attr->kind == ATTR_TYPE && attr->type->kind == TYPE_LLVM_FUNCTION;
    case PROPERTY_I32_ARRAY:
        return is_array_of(attr, 32);
    case PROPERTY_I64_ARRAY:
        return is_array_of(attr, 64);
    case PROPERTY_DENSE:
        return attr->kind == ATTR_DENSE;
    case PROPERTY_DICTIONARIES:
        return holds_dictionaries(attr);
    case PROPERTY_KEYWORDS:
        return holds_keywords(attr, rule->spelling);
    }
    return true;
}

static const char *describe(struct validator *validator, const struct property_rule *rule)
{
    static const char *const descriptions[] = {
        [PROPERTY_ANY] = "a constant",
        [PROPERTY_UNIT] = "a name with no value",
        [PROPERTY_BOOL] = "true or false",
        [PROPERTY_ALIGNMENT] = "a power of two",
        [PROPERTY_STRING] = "a string",
        [PROPERTY_VISIBILITY] = "\"public\", \"private\" or \"nested\"",
        [PROPERTY_SYMBOL] = "a symbol such as @name",
        [PROPERTY_TYPE] = "a type",
        [PROPERTY_FUNCTION_TYPE] = "a function type",
        [PROPERTY_LLVM_FUNCTION_TYPE] = "an !llvm.func type",
        [PROPERTY_I32_ARRAY] = "an array<i32: ...>",
        [PROPERTY_I64_ARRAY] = "an array<i64: ...>",
        [PROPERTY_DENSE] = "a dense<...> of integers of up to 64 bits",
        [PROPERTY_DICTIONARIES] = "an array of dictionaries",
    };
    if (rule->type == PROPERTY_NUMBER)
        return spmd_format(validator->arena, "an integer from 0 to %lld", (long long)rule->largest);
    if (rule->type == PROPERTY_KEYWORDS)
        return spmd_format(validator->arena, "written like %s", rule->spelling);
    return descriptions[rule->type];
}

static bool check_dictionary(struct validator *validator, const struct spmd_op *op,
                             const struct spmd_attr *attr)
{
    if (attr && attr->kind != ATTR_DICTIONARY)
        return spmd_refuse(validator, op, "needs a dictionary for its attributes and properties");
    return !attr || inspect_attr(&(struct inspection){validator, op, 0}, attr);
}

bool spmd_check_attributes(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_attr *attributes = op->attributes;
    if (!check_dictionary(validator, op, attributes) ||
        (op->extra && !check_dictionary(validator, op, op->extra->properties)))
        return false;
    struct property_list list = list_properties(&validator->properties, op->kind);
    for (uint32_t i = 0; i < list.count; i++) {
        const struct property_rule *rule = list.items[i].rule;
        const struct spmd_attr *value = property_in(attributes, &list.items[i]);
        if (!value && rule->presence == PROPERTY_REQUIRED)
            return spmd_refuse(validator, op, "needs the attribute '%s', which is %s", rule->name,
                               describe(validator, rule));
        if (value && !holds(value, rule))
            return spmd_refuse(validator, op, "needs its attribute '%s' to be %s", rule->name,
                               describe(validator, rule));
    }
    return true;
}
