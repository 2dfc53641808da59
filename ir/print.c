/* The printer's walk over regions, blocks and operations, and the generic form. */
#include "ir/printer.h"

#include "ir/prefetch.h"
#include "ir/spmd_ops.h"

enum {
    PIECE_BYTES = 64 * 1024,
    INDENT = 2,
    /* Deeper lines are indented no further, or the text would grow as the square of the depth. */
    DEEPEST_INDENT = 32,
};

static void flush(struct printer *printer)
{
    if (!printer->is_stopped)
        printer->is_stopped =
            !printer->sink(printer->user, printer->out.bytes, printer->out.length);
    printer->out.length = 0;
}

void spmd_start_line(struct printer *printer)
{
    struct spmd_text *out = &printer->out;
    size_t spaces =
        (size_t)(printer->depth < DEEPEST_INDENT ? printer->depth : DEEPEST_INDENT) * INDENT;
    append_char(out, '\n');
    if (out->length >= PIECE_BYTES)
        flush(printer);
    /* Setting a constant size needs no call. */
    spmd_reserve_text(out, (size_t)DEEPEST_INDENT * INDENT);
    memset(out->bytes + out->length, ' ', (size_t)DEEPEST_INDENT * INDENT);
    out->length += spaces;
}

static void print_name(struct printer *printer, char sigil, const struct spmd_string *name)
{
    append_char(&printer->out, sigil);
    append_bytes(&printer->out, name->text, name->length);
}

void spmd_print_value(struct printer *printer, const struct spmd_value *value)
{
    struct printed_name name = printer->value_names[value->id];
    print_name(printer, '%', text_of_name(printer, name));
    if (name.place) {
        put(printer, "#");
        spmd_append_integer(&printer->out, name.place - 1);
    }
}

void spmd_print_label(struct printer *printer, const struct spmd_block *block)
{
    print_name(printer, '^', printer->block_names[block->id]);
}

void spmd_print_operands(struct printer *printer, const struct spmd_op *op, uint32_t first,
                         uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (i)
            put(printer, ", ");
        spmd_print_value(printer, op_operand(op, first + i));
    }
}

void spmd_print_operand_types(struct printer *printer, const struct spmd_op *op, uint32_t first,
                              uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (i)
            put(printer, ", ");
        spmd_print_type(printer, op_operand(op, first + i)->type);
    }
}

void spmd_print_result_types(struct printer *printer, const struct spmd_op *op, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (i)
            put(printer, ", ");
        spmd_print_type(printer, op_result(op, i)->type);
    }
}

void spmd_print_arrow_types(struct printer *printer, const struct spmd_op *op)
{
    bool is_bare = op->result_count == 1 && op_result(op, 0)->type->kind != TYPE_FUNCTION;
    put(printer, is_bare ? " -> " : " -> (");
    spmd_print_result_types(printer, op, op->result_count);
    if (!is_bare)
        put(printer, ")");
}

void spmd_print_signature(struct printer *printer, const struct spmd_op *op, uint32_t first)
{
    put(printer, "(");
    spmd_print_operand_types(printer, op, first, op->operand_count - first);
    put(printer, ")");
    spmd_print_arrow_types(printer, op);
}

/* The value that the generic form shows for a property, or NULL. */
static const struct spmd_attr *property_value(struct printer *printer, const struct spmd_op *op,
                                              const struct property *property)
{
    const struct spmd_attr *value = property_in(op->attributes, property);
    if (value)
        return value;
    if (op->kind == OP_LLVM_CALL && string_is(property->name, "operandSegmentSizes")) {
        struct spmd_context *context = printer->module->context;
        int64_t sizes[] = {op->operand_count, 0};
        return spmd_dense_array_attr(context, spmd_integer_type(context, 32), sizes, 2);
    }
    return property->standard;
}

static void print_generic_properties(struct printer *printer, const struct spmd_op *op)
{
    if (op->kind == OP_UNKNOWN && op->extra->properties) {
        put(printer, " <");
        spmd_print_attr(printer, op->extra->properties);
        put(printer, ">");
    }
    struct property_list list = list_properties(&printer->properties, op->kind);
    bool is_open = false;
    for (uint32_t i = 0; i < list.count; i++) {
        struct spmd_named_attr entry = {list.items[i].name,
                                        property_value(printer, op, &list.items[i])};
        if (!entry.value)
            continue;
        put(printer, is_open ? ", " : " <{");
        is_open = true;
        if (list.items[i].rule->type == PROPERTY_DENSE) {
            spmd_append_format(&printer->out, "%s = ", entry.name->text);
            spmd_append_dense_as(&printer->out, entry.value, "vector");
        } else {
            spmd_append_entry(&printer->out, &entry);
        }
    }
    if (is_open)
        put(printer, "}>");
}

static void print_generic_attributes(struct printer *printer, const struct spmd_op *op)
{
    struct property_list list = list_properties(&printer->properties, op->kind);
    bool is_open = false;
    for (uint32_t i = 0; op->attributes && i < op->attributes->count; i++) {
        if (find_property(list, op->attributes->entries[i].name))
            continue;
        put(printer, is_open ? ", " : " {");
        is_open = true;
        spmd_append_entry(&printer->out, &op->attributes->entries[i]);
    }
    if (is_open)
        put(printer, "}");
}

static void print_generic(struct printer *printer, const struct spmd_op *op)
{
    put(printer, "\"");
    if (op->kind == OP_UNKNOWN)
        spmd_append_escaped(&printer->out, op->extra->name->text, op->extra->name->length);
    else
        put(printer, op_name(op));
    put(printer, "\"(");
    spmd_print_operands(printer, op, 0, op->operand_count);
    put(printer, ")");
    for (uint32_t i = 0; i < op->successor_count; i++) {
        put(printer, i ? ", " : "[");
        spmd_print_label(printer, op_successors(op)[i]);
    }
    if (op->successor_count)
        put(printer, "]");
    print_generic_properties(printer, op);
    for (uint32_t i = 0; i < op->region_count; i++) {
        put(printer, i ? ", " : " (");
        spmd_print_region(printer, op_region(op, i), 0);
    }
    if (op->region_count)
        put(printer, ")");
    print_generic_attributes(printer, op);
    put(printer, " : ");
    spmd_print_signature(printer, op, 0);
}

static bool has_location_to_print(const struct spmd_op *op)
{
    return (op->extra && op->extra->location) || (op->has_written_location && op->location.source);
}

static void print_location(struct printer *printer, const struct spmd_op *op)
{
    if (op->extra && op->extra->location) {
        put(printer, " ");
        spmd_print_attr(printer, op->extra->location);
        return;
    }
    put(printer, " loc(");
    spmd_append_quoted(&printer->out, spmd_source_of(printer->module->context, op->location)->path);
    put(printer, ":");
    spmd_append_integer(&printer->out, op->location.line);
    put(printer, ":");
    spmd_append_integer(&printer->out, op->location.column);
    put(printer, ")");
}

uint32_t spmd_count_shown_results(const struct printer *printer, const struct spmd_op *op)
{
    uint32_t count = op->result_count;
    if (!printer->is_generic && op_is_spmd(op))
        while (count && !op_result(op, count - 1)->first_use &&
               role_has_one_type(spmd_result_role(op, count - 1)))
            count--;
    return count;
}

static void print_results(struct printer *printer, const struct spmd_op *op)
{
    uint32_t count = spmd_count_shown_results(printer, op);
    spmd_name_results(printer, op, count);
    for (uint32_t i = 0; i < count; i++) {
        struct printed_name name = printer->value_names[op_result(op, i)->id];
        bool is_last = i + 1 == count;
        if (!is_last && printer->value_names[op_result(op, i + 1)->id].number == name.number)
            continue;
        print_name(printer, '%', text_of_name(printer, name));
        if (name.place) {
            put(printer, ":");
            spmd_append_integer(&printer->out, name.place);
        }
        put(printer, is_last ? " = " : ", ");
    }
}

static void print_op(struct printer *printer, const struct spmd_op *op)
{
    prefetch_later_ops(op);
    if (printer->depth <= 1 && !printer->values.taken.count)
        spmd_restart_numbers(printer, op);
    print_results(printer, op);
    size_t outer_names = printer->values.taken.count;
    if (!printer->is_generic && spmd_has_custom_form(op))
        spmd_print_custom(printer, op);
    else
        print_generic(printer, op);
    spmd_release_names(&printer->values, outer_names);
    if (has_location_to_print(op))
        print_location(printer, op);
}

static void print_block_header(struct printer *printer, const struct spmd_block *block)
{
    spmd_start_line(printer);
    spmd_print_label(printer, block);
    for (uint32_t i = 0; i < block->argument_count; i++) {
        put(printer, i ? ", " : "(");
        spmd_print_value(printer, block->arguments[i]);
        put(printer, ": ");
        spmd_print_type(printer, block->arguments[i]->type);
    }
    put(printer, block->argument_count ? "):" : ":");
}

/* Where a value may be used above its definition, all are named before any is printed, so that no
 * inner region takes the same name. */
static void name_values(struct printer *printer, const struct spmd_region *region)
{
    bool is_in_order = region->first == region->last && region->op->kind != OP_UNKNOWN &&
                       region->op->kind != OP_MODULE;
    FOR_EACH_BLOCK (block, region) {
        spmd_name_arguments(printer, block);
        if (!is_in_order)
            FOR_EACH_OP (op, block)
                spmd_name_results(printer, op, spmd_count_shown_results(printer, op));
    }
}

static bool is_implied(const struct spmd_op *op)
{
    return !op->next && !op->operand_count && !op->attributes && !has_location_to_print(op);
}

void spmd_print_region(struct printer *printer, const struct spmd_region *region, unsigned style)
{
    size_t outer_names = printer->values.taken.count;
    const struct spmd_block *entry = region->first;
    bool hides_header =
        entry && ((style & HIDE_ARGUMENTS) || (entry->first && !entry->argument_count));
    spmd_name_blocks(printer, hides_header ? entry->next : entry);
    name_values(printer, region);
    put(printer, "{");
    FOR_EACH_BLOCK (block, region) {
        if (block != entry || !hides_header)
            print_block_header(printer, block);
        printer->depth++;
        FOR_EACH_OP (op, block) {
            if (printer->is_stopped || ((style & HIDE_TERMINATOR) && is_implied(op)))
                break;
            spmd_start_line(printer);
            print_op(printer, op);
        }
        printer->depth--;
    }
    spmd_start_line(printer);
    put(printer, "}");
    spmd_release_names(&printer->values, outer_names);
}

bool spmd_print_module(const struct spmd_module *module, bool generic, text_sink *sink, void *user)
{
    struct spmd_arena *arena = spmd_create_arena(&module->context->heap);
    struct printer printer = {
        .module = module,
        .arena = arena,
        .out = {.arena = arena},
        .sink = sink,
        .user = user,
        .is_generic = generic,
        .properties = {.context = module->context, .arena = arena},
        .spellings = NEW_ARRAY(arena, struct spelling, RECENT_SPELLINGS),
        .value_names = NEW_ARRAY(arena, struct printed_name, module->value_count),
        .block_names = NEW_ARRAY(arena, const struct spmd_string *, module->block_count),
        .new_name = {.arena = arena},
    };
    print_op(&printer, module->op);
    put(&printer, "\n");
    flush(&printer);
    spmd_destroy_arena(arena);
    return !printer.is_stopped;
}
