/* The names under which values and blocks are printed. A name that is legal and free is kept, so
 * printed text keeps all its names when it is read and printed again. */
#include "ir/printer.h"

enum {
    /* A longer number does not fit an int64_t, and counting never reaches it. */
    LONGEST_NUMBER = 18,
};

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool is_number(const struct spmd_string *name)
{
    return is_digit(name->text[0]) && strspn(name->text, "0123456789") == name->length;
}

static bool may_stand_in_name(char character)
{
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           is_digit(character) || (character && strchr("$._-", character));
}

static bool is_legal(const struct spmd_string *name)
{
    if (!name->length || is_digit(name->text[0]))
        return is_number(name);
    for (size_t i = 0; i < name->length; i++)
        if (!may_stand_in_name(name->text[i]))
            return false;
    return true;
}

static struct spmd_text *start_name(struct printer *printer)
{
    printer->new_name.length = 0;
    return &printer->new_name;
}

static const struct spmd_string *finish_name(struct printer *printer)
{
    return spmd_intern(printer->module->context, printer->new_name.bytes, printer->new_name.length);
}

static const struct spmd_string *make_legal(struct printer *printer, const struct spmd_string *name)
{
    if (is_legal(name))
        return name;
    struct spmd_text *text = start_name(printer);
    if (!name->length || is_digit(name->text[0]))
        append_char(text, '_');
    for (size_t i = 0; i < name->length; i++)
        append_bytes(text, may_stand_in_name(name->text[i]) ? &name->text[i] : "_", 1);
    return finish_name(printer);
}

/* The record of a name, or of its legal stand-in. */
static struct name_use *use_of(struct printer *printer, struct name_table *table,
                               const struct spmd_string *name)
{
    struct name_use *use = SIDE_RECORD(printer->arena, &table->uses, struct name_use, name->id);
    if (!use->text)
        use->text = make_legal(printer, name);
    return use->text == name ? use : use_of(printer, table, use->text);
}

static const struct spmd_string *take(struct printer *printer, struct name_table *table,
                                      struct name_use *use)
{
    use->is_taken = true;
    PUSH(printer->arena, table->taken, use);
    return use->text;
}

static const struct spmd_string *take_like(struct printer *printer, struct name_table *table,
                                           struct name_use *wanted)
{
    struct name_use *use = wanted;
    if (wanted->suffix_owner != printer->numbered_op) {
        wanted->suffix_owner = printer->numbered_op;
        wanted->last_suffix = 0;
    }
    while (use->is_taken) {
        struct spmd_text *text = start_name(printer);
        append_string(text, wanted->text->text);
        append_char(text, '_');
        spmd_append_integer(text, ++wanted->last_suffix);
        use = use_of(printer, table, finish_name(printer));
    }
    return take(printer, table, use);
}

void spmd_release_names(struct name_table *table, size_t kept)
{
    while (table->taken.count > kept)
        POP(table->taken)->is_taken = false;
}

static void count_past(struct printer *printer, const struct spmd_value *value)
{
    const struct spmd_string *name = value->name;
    if (!name || name->length > LONGEST_NUMBER || !is_number(name))
        return;
    int64_t number = 0;
    for (size_t i = 0; i < name->length; i++)
        number = number * 10 + (name->text[i] - '0');
    if (number >= printer->next_number)
        printer->next_number = number + 1;
}

static void count_past_values_of(struct printer *printer, const struct spmd_op *op)
{
    for (uint32_t i = 0; i < op->result_count; i++)
        count_past(printer, op_result(op, i));
    for (uint32_t region = 0; region < op->region_count; region++)
        FOR_EACH_BLOCK (block, op_region(op, region))
            for (uint32_t i = 0; i < block->argument_count; i++)
                count_past(printer, block->arguments[i]);
}

void spmd_restart_numbers(struct printer *printer, const struct spmd_op *op)
{
    printer->numbered_op = op;
    printer->next_number = -1;
}

static const struct spmd_string *take_number(struct printer *printer)
{
    if (printer->next_number < 0) {
        printer->next_number = 0;
        count_past_values_of(printer, printer->numbered_op);
        FOR_EACH_NESTED_OP (op, printer->numbered_op)
            count_past_values_of(printer, op);
    }
    struct name_use *use = NULL;
    do {
        spmd_append_integer(start_name(printer), printer->next_number++);
        use = use_of(printer, &printer->values, finish_name(printer));
    } while (use->is_taken);
    return take(printer, &printer->values, use);
}

static const struct spmd_string *take_value_name(struct printer *printer,
                                                 const struct spmd_string *hint)
{
    struct name_use *use = hint ? use_of(printer, &printer->values, hint) : NULL;
    if (!use || (use->is_taken && is_number(use->text)))
        return take_number(printer);
    return take_like(printer, &printer->values, use);
}

void spmd_name_arguments(struct printer *printer, const struct spmd_block *block)
{
    for (uint32_t i = 0; i < block->argument_count; i++) {
        const struct spmd_value *argument = block->arguments[i];
        if (!printer->value_names[argument->id].number)
            printer->value_names[argument->id].number =
                take_value_name(printer, argument->name)->id + 1;
    }
}

void spmd_name_results(struct printer *printer, const struct spmd_op *op, uint32_t count)
{
    if (!count || printer->value_names[op_result(op, 0)->id].number)
        return;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        const struct spmd_string *hint = op_result(op, first)->name;
        while (end < count && op_result(op, end)->name == hint)
            end++;
        const struct spmd_string *name = take_value_name(printer, hint);
        for (uint32_t i = first; i < end; i++)
            printer->value_names[op_result(op, i)->id] =
                (struct printed_name){name->id + 1, end - first > 1 ? i - first + 1 : 0};
    }
}

void spmd_name_blocks(struct printer *printer, const struct spmd_block *first)
{
    struct name_table *table = &printer->blocks;
    for (const struct spmd_block *block = first; block; block = block->next)
        if (block->name)
            printer->block_names[block->id] =
                take_like(printer, table, use_of(printer, table, block->name));
    int64_t number = first && first->previous ? 1 : 0;
    for (const struct spmd_block *block = first; block; block = block->next) {
        while (!printer->block_names[block->id]) {
            append_string(start_name(printer), "bb");
            spmd_append_integer(&printer->new_name, number++);
            struct name_use *use = use_of(printer, table, finish_name(printer));
            if (!use->is_taken)
                printer->block_names[block->id] = take(printer, table, use);
        }
    }
    /* Each region has labels of its own. */
    spmd_release_names(table, 0);
}
