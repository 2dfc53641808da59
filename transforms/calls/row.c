/* Converts a call as the words of its row say. */
#include "ir/handle_codes.h"
#include "transforms/calls/make.h"

enum {
    MOST_OPERANDS = 16
};

struct word {
    char prefix; /* '>', '&', '*', '=' or 0 */
    const char *roles;
    size_t length;
};

/* Reads the next word and moves past it. Returns false at the end. */
static bool next_word(const char **text, struct word *word)
{
    const char *start = *text + strspn(*text, " ");
    if (!*start)
        return false;
    word->prefix = (char)(strchr(">&*=", *start) ? *start++ : 0);
    word->roles = start;
    word->length = strcspn(start, " ");
    *text = start + word->length;
    return true;
}

/* The position of the word that has the role, after `skipped` others that do; or -1. */
static int find_word(const struct call_row *row, char prefix, enum role role, uint32_t skipped)
{
    const char *text = row->arguments;
    struct word word;
    for (int i = 0; next_word(&text, &word); i++)
        if (word.prefix == prefix && memchr(word.roles, (int)role, word.length) && !skipped--)
            return i;
    return -1;
}

const struct call_row *spmd_find_row(const struct call_row *rows, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (!strcmp(rows[i].name, name))
            return &rows[i];
    return NULL;
}

uint32_t spmd_count_row_arguments(const struct call_row *row)
{
    const char *text = row->arguments;
    uint32_t count = 0;
    for (struct word word; next_word(&text, &word);)
        count += word.prefix != '=';
    return count;
}

int spmd_find_row_argument(const struct call_row *row, char prefix, enum role role)
{
    return find_word(row, prefix, role, 0);
}

struct spmd_value **spmd_argument_for(struct call *call, char prefix, enum role role)
{
    int position = find_word(call->row, prefix, role, 0);
    return position < 0 ? NULL : &call->arguments[position];
}

/* ---- Single values ---- */

struct spmd_value *spmd_plain_operand(struct call *call, enum role role,
                                      struct spmd_value *argument)
{
    const struct spmd_type *type = spmd_role_type(call->context, role);
    if (!type)
        return spmd_make_pointer(call, argument);
    if (role == ROLE_STREAM)
        return spmd_make_value(call, OP_CAST_STREAM, OPERANDS(spmd_make_pointer(call, argument)));
    if (role == ROLE_FLAG)
        return spmd_make_compare_with(call, CMP_NE, argument, 0);
    if (spmd_type_has_codes(type))
        return spmd_decode_handle(call, type->handle, argument);
    return spmd_make_cast(call, argument, type);
}

/* Handles become codes, and a flag an i32. */
static struct spmd_value *plain_result(struct call *call, struct spmd_value *result)
{
    if (spmd_type_has_codes(result->type))
        return spmd_encode_handle(call, result);
    return type_is_integer(result->type, 1) ? spmd_make_cast(call, result, call_integer(call, 32))
                                            : result;
}

struct spmd_value *spmd_to_operand(struct call *call, enum role role, struct spmd_value *argument)
{
    const struct call_library *library = call->conversion->library;
    struct spmd_value *operand = library->operand ? library->operand(call, role, argument) : NULL;
    return operand ? operand : spmd_plain_operand(call, role, argument);
}

struct spmd_value *spmd_from_result(struct call *call, enum role role, struct spmd_value *result)
{
    const struct call_library *library = call->conversion->library;
    struct spmd_value *value = library->result ? library->result(call, role, result) : NULL;
    return value ? value : plain_result(call, result);
}

/* ---- Attributes ---- */

void spmd_set_call_text(struct call *call, const char *name, const char *text)
{
    struct spmd_context *context = call->context;
    call->attributes = spmd_with_entry(context, call->attributes, name,
                                       spmd_string_attr(context, intern_string(context, text)));
}

void spmd_note_thread_level(struct call *call, const struct spmd_value *level)
{
    const int64_t funneled = 1; /* In every header of MPI and OpenSHMEM. */
    int64_t number = 0;
    if (!spmd_known_number(level, &number) || number > funneled)
        spmd_set_call_flag(call, "spmd.serves_threads", true);
}

void spmd_set_call_flag(struct call *call, const char *name, bool value)
{
    call->attributes = spmd_with_entry(call->context, call->attributes, name,
                                       spmd_bool_attr(call->context, value));
}

static void set_row_attributes(struct call *call)
{
    const struct call_row *row = call->row;
    const char *text = row->attributes ? row->attributes : "";
    for (struct word word; next_word(&text, &word);) {
        char *name = spmd_format(call->conversion->arena, "%.*s", (int)word.length, word.roles);
        char *sign = strchr(name, '=');
        if (sign) {
            *sign = 0;
            spmd_set_call_text(call, name, sign + 1);
        } else {
            spmd_set_call_flag(call, name, true);
        }
    }
    if (find_word(row, '>', ROLE_REQUEST, 0) >= 0)
        spmd_set_call_flag(call, "isBlocking", false);
}

/* ---- The whole row ---- */

/* NULL for an optional operand that the row does not give. */
static struct spmd_value *make_operand(struct call *call, enum role role, uint32_t skipped)
{
    if (call->given[role])
        return call->given[role];
    int position = find_word(call->row, 0, role, skipped);
    if (position >= 0)
        return spmd_to_operand(call, role, call->arguments[position]);
    struct spmd_value **address = spmd_argument_for(call, '*', role);
    if (!address)
        address = spmd_argument_for(call, '&', role);
    if (address)
        return spmd_to_operand(call, role, spmd_make_load(call, call->code_type, *address, 0));
    return role == ROLE_COMM ? spmd_make_value(call, OP_COMM_WORLD, NULL, 0) : NULL;
}

static struct spmd_op *build_operation(struct call *call)
{
    struct spmd_value *operands[MOST_OPERANDS];
    uint32_t count = 0;
    uint8_t seen[ROLE_LIMIT] = {0};
    for (const char *roles = spmd_op_table[call->row->kind].operand_roles; *roles; roles++) {
        enum role role = (enum role)roles[0];
        struct spmd_value *operand = make_operand(call, role, seen[role]++);
        if (operand)
            operands[count++] = operand;
    }
    set_row_attributes(call);
    return spmd_make(call, call->row->kind, call->attributes, operands, count);
}

static void deliver_results(struct call *call, const struct spmd_op *op)
{
    uint8_t seen[ROLE_LIMIT] = {0};
    for (uint32_t i = 0; i < op->result_count; i++) {
        enum role role = spmd_result_role(op, i);
        int position = find_word(call->row, '>', role, seen[role]++);
        if (position >= 0)
            spmd_make_store(call, spmd_from_result(call, role, op_result(op, i)),
                            call->arguments[position], 0);
        else if (find_word(call->row, '=', role, 0) >= 0)
            call->returned = spmd_from_result(call, role, op_result(op, i));
    }
}

struct spmd_op *spmd_convert_row(struct call *call)
{
    if (call->row->kind == OP_UNKNOWN)
        return NULL;
    const char *text = call->row->arguments;
    struct word word;
    for (uint32_t i = 0; next_word(&text, &word); i++)
        if (word.prefix && word.prefix != '=')
            spmd_require_address(call, i);
    struct spmd_op *op = build_operation(call);
    deliver_results(call, op);
    text = call->row->arguments;
    for (uint32_t i = 0; next_word(&text, &word); i++) {
        if (word.prefix != '*')
            continue;
        enum handle_kind kind = spmd_role_type(call->context, (enum role)word.roles[0])->handle;
        spmd_make_store(call, spmd_make_number(call, call->code_type, spmd_null_code(kind)),
                        call->arguments[i], 0);
    }
    return op;
}
