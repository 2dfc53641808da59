/* The custom form of each syntax class: a pattern where that is enough, or else a function. */
#include "ir/printer.h"

#include "ir/global_memory.h"
#include "ir/query.h"
#include "ir/spmd_ops.h"

static const char *const integer_predicates[] = {"eq",  "ne",  "slt", "sle", "sgt",
                                                 "sge", "ult", "ule", "ugt", "uge"};
static const char *const float_predicates[] = {"false", "oeq", "ogt", "oge", "olt", "ole",
                                               "one",   "ord", "ueq", "ugt", "uge", "ult",
                                               "ule",   "une", "uno", "true"};
static const char *const rounding_modes[] = {" to_nearest_even", " downward", " upward",
                                             " toward_zero", " to_nearest_away"};
/* LLVM leaves 3 unused, and the validity check refuses it. */
static const char *const orderings[] = {"",
                                        " atomic unordered",
                                        " atomic monotonic",
                                        "",
                                        " atomic acquire",
                                        " atomic release",
                                        " atomic acq_rel",
                                        " atomic seq_cst"};
/* By the bits 1 for in bounds, 2 for nusw and 4 for nuw. The first never comes without the second.
 */
static const char *const wrap_flags[] = {"",     "", " nusw",     " inbounds",
                                         " nuw", "", " nusw|nuw", " inbounds|nuw"};

void spmd_print_keyword(struct printer *printer, const struct spmd_op *op, const char *name,
                        const char *unsaid)
{
    const struct spmd_attr *attr = op_attr(op, name);
    if (!attr)
        return;
    const char *keyword = strchr(attr->text->text, '<') + 1;
    size_t length = strlen(keyword) - 1;
    if (length != strlen(unsaid) || memcmp(keyword, unsaid, length) != 0) {
        put(printer, " ");
        append_bytes(&printer->out, keyword, length);
    }
}

void spmd_print_choice(struct printer *printer, const struct spmd_op *op, const char *name,
                       const char *const *words)
{
    const struct spmd_attr *attr = op_attr(op, name);
    if (attr)
        put(printer, words[attr->integer]);
}

void spmd_print_flag(struct printer *printer, const struct spmd_op *op, const char *name,
                     const char *word)
{
    if (op_attr(op, name))
        put(printer, word);
}

void spmd_print_integers(struct printer *printer, const struct spmd_attr *array)
{
    for (uint32_t i = 0; i < array->count; i++) {
        put(printer, i ? ", " : "");
        spmd_append_integer(&printer->out, array->integers[i]);
    }
}

/* Such as ` overflow<nsw>` for `#arith.overflow<nsw>`. */
static void print_arithmetic_flags(struct printer *printer, const struct spmd_op *op)
{
    if (!op->attributes)
        return;
    struct property_list list = list_properties(&printer->properties, op->kind);
    if (op->kind == OP_TRUNCF)
        spmd_print_choice(printer, op, "roundingmode", rounding_modes);
    for (uint32_t i = 0; i < list.count; i++) {
        const struct spmd_attr *attr = property_in(op->attributes, &list.items[i]);
        if (attr && attr->kind == ATTR_UNIT) {
            put(printer, " exact");
        } else if (attr && attr->kind == ATTR_OPAQUE && attr != list.items[i].standard) {
            put(printer, " ");
            put(printer, strchr(attr->text->text, '.') + 1);
        }
    }
}

/* A list in which `marker` stands for the next operand, from `operand` on. */
static void print_mixed_list(struct printer *printer, const struct spmd_op *op,
                             const struct spmd_attr *list, int64_t marker, uint32_t operand)
{
    for (uint32_t i = 0; i < list->count; i++) {
        put(printer, i ? ", " : "");
        if (list->integers[i] == marker)
            spmd_print_value(printer, op_operand(op, operand++));
        else
            spmd_append_integer(&printer->out, list->integers[i]);
    }
}

static void print_view_list(struct printer *printer, const struct spmd_op *op, uint32_t list)
{
    static const char *const names[] = {"static_offsets", "static_sizes", "static_strides"};
    print_mixed_list(printer, op, op_attr(op, names[list]), DYNAMIC,
                     spmd_operand_segment(op, list + 1).first);
}

static void print_typed_operands(struct printer *printer, const struct spmd_op *op, uint32_t first)
{
    if (op->operand_count == first)
        return;
    put(printer, " ");
    spmd_print_operands(printer, op, first, op->operand_count - first);
    put(printer, " : ");
    spmd_print_operand_types(printer, op, first, op->operand_count - first);
}

/* What a pattern can ask for with `$` and a letter. A digit N follows those that say so. */
enum directive {
    OPERAND = 'o',        /* N */
    OPERANDS = 'O',       /* From N on. */
    TYPED_OPERANDS = 'Y', /* ` %a, %b : t, u` from N on, if there are any. */
    OPERAND_TYPE = 't',   /* N */
    SIGNATURE = 'S',      /* Of the operands from N on, and the results. */
    VIEW_LIST = 'v',      /* N is an enum view_list. */
    RESULT_TYPES = 'r',
    ATTRIBUTES = 'a', /* ` {...}`, if there are any. */
    FLAGS = 'f',
    PREDICATE = 'p',
    MAIN_PROPERTY = 's', /* The first property that the operation requires. */
    POSITION = 'P',
    GEP_FLAGS = 'w',
    GEP_INDICES = 'g',
    VOLATILE = 'V',
    ORDERING = 'm',
};

static bool takes_digit(enum directive directive)
{
    return directive == OPERAND || directive == OPERANDS || directive == TYPED_OPERANDS ||
           directive == OPERAND_TYPE || directive == SIGNATURE || directive == VIEW_LIST;
}

static void print_operand_directive(struct printer *printer, const struct spmd_op *op,
                                    enum directive directive, uint32_t index)
{
    if (directive == OPERAND)
        spmd_print_value(printer, op_operand(op, index));
    else if (directive == OPERANDS)
        spmd_print_operands(printer, op, index, op->operand_count - index);
    else if (directive == TYPED_OPERANDS)
        print_typed_operands(printer, op, index);
    else if (directive == OPERAND_TYPE)
        spmd_print_type(printer, op_operand(op, index)->type);
    else if (directive == SIGNATURE)
        spmd_print_signature(printer, op, index);
    else
        print_view_list(printer, op, index);
}

/* Whether the name is one of the words, which have spaces between them. */
static bool is_among(const struct spmd_string *name, const char *words)
{
    while (words && *words) {
        size_t length = strcspn(words, " ");
        if (length == name->length && !memcmp(words, name->text, length))
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

static void print_main_property(struct printer *printer, const struct spmd_op *op)
{
    struct property_list list = list_properties(&printer->properties, op->kind);
    for (uint32_t i = 0; i < list.count; i++) {
        if (list.items[i].rule->presence == PROPERTY_REQUIRED) {
            spmd_print_attr(printer, property_in(op->attributes, &list.items[i]));
            return;
        }
    }
}

static void print_directive(struct printer *printer, const struct spmd_op *op,
                            enum directive directive)
{
    switch (directive) {
    case RESULT_TYPES:
        spmd_print_result_types(printer, op, op->result_count);
        break;
    case ATTRIBUTES:
        spmd_print_attributes(printer, op, " ");
        break;
    case FLAGS:
        print_arithmetic_flags(printer, op);
        break;
    case PREDICATE:
        spmd_print_choice(printer, op, "predicate",
                          op->kind == OP_CMPF ? float_predicates : integer_predicates);
        break;
    case POSITION:
        spmd_print_integers(printer, op_attr(op, "position"));
        break;
    case GEP_FLAGS:
        spmd_print_choice(printer, op, "noWrapFlags", wrap_flags);
        break;
    case GEP_INDICES:
        print_mixed_list(printer, op, op_attr(op, "rawConstantIndices"), INT32_MIN, 1);
        break;
    case VOLATILE:
        spmd_print_flag(printer, op, "volatile_", " volatile");
        break;
    case ORDERING:
        spmd_print_choice(printer, op, "ordering", orderings);
        break;
    default:
        print_main_property(printer, op);
    }
}

static void print_pattern(struct printer *printer, const struct spmd_op *op, const char *pattern)
{
    for (const char *at = pattern; *at; at++) {
        if (*at != '$') {
            append_char(&printer->out, *at);
            continue;
        }
        enum directive directive = (enum directive) * ++at;
        if (takes_digit(directive))
            print_operand_directive(printer, op, directive, (uint32_t)(*++at - '0'));
        else
            print_directive(printer, op, directive);
    }
}

static void print_short_form(struct printer *printer, const struct spmd_op *op)
{
    print_pattern(printer, op, "($O0)$a");
    if (op->result_count && !role_has_one_type(spmd_result_role(op, 0))) {
        put(printer, " : ");
        spmd_print_result_types(printer, op, spmd_count_shown_results(printer, op));
    }
}

static void print_alloc(struct printer *printer, const struct spmd_op *op)
{
    struct operand_range symbols = spmd_operand_segment(op, 1);
    put(printer, "(");
    spmd_print_operands(printer, op, 0, symbols.first);
    put(printer, symbols.count ? ")[" : ")");
    spmd_print_operands(printer, op, symbols.first, symbols.count);
    print_pattern(printer, op, symbols.count ? "]$a : $r" : "$a : $r");
}

static void print_format(struct printer *printer, const struct spmd_op *op)
{
    const struct spmd_string *format = op_attr(op, "format_str")->text;
    put(printer, " \"");
    for (size_t i = 0; i < format->length; i++) {
        if (format->text[i] == '\n')
            put(printer, "\\n");
        else
            spmd_append_escaped(&printer->out, &format->text[i], 1);
    }
    put(printer, "\"");
    for (uint32_t i = 0; i < op->operand_count; i++) {
        put(printer, ", ");
        spmd_print_value(printer, op_operand(op, i));
        put(printer, " : ");
        spmd_print_type(printer, op_operand(op, i)->type);
    }
    spmd_print_attributes(printer, op, " ");
}

static void print_remote_access(struct printer *printer, const struct spmd_op *op)
{
    bool is_store = op->kind == OP_REMOTE_STORE;
    uint32_t first_index = 1U + is_store;
    print_pattern(printer, op, is_store ? " $o0, $o1[" : " $o0[");
    spmd_print_operands(printer, op, first_index, op->operand_count - 1 - first_index);
    put(printer, "] on ");
    spmd_print_value(printer, spmd_target_of(op));
    print_pattern(printer, op, is_store ? "$a : $t1" : "$a : $t0");
}

#define ARITHMETIC_FLAGS "fastmath overflowFlags isExact roundingmode"
#define VIEW_LISTS "operandSegmentSizes static_offsets static_sizes static_strides"
#define FUNCTION_PARTS "sym_name function_type arg_attrs res_attrs"

static const struct form {
    const char *pattern; /* What follows the name, unless there is a function for it. */
    const char *shown;   /* The properties that the syntax shows outside the dictionary. */
    form_printer *print;
} forms[] = {
    [SYNTAX_SPMD] = {.print = print_short_form},
    [SYNTAX_MODULE] = {.print = spmd_print_module_op, .shown = "sym_name"},
    [SYNTAX_CONVERSION_CAST] = {.pattern = "$Y0 to $r$a"},
    [SYNTAX_FUNC] = {.print = spmd_print_function, .shown = FUNCTION_PARTS " sym_visibility"},
    [SYNTAX_YIELD] = {.pattern = "$a$Y0"},
    [SYNTAX_CALL] = {" $s($O0)$a : $S0", .shown = "callee"},
    [SYNTAX_CALL_INDIRECT] = {.pattern = " $o0($O1)$a : $t0"},
    [SYNTAX_SYMBOL_ADDRESS] = {" $s$a : $r", .shown = "value global_name"},
    [SYNTAX_BRANCH] = {.print = spmd_print_branch},
    [SYNTAX_COND_BRANCH] = {.print = spmd_print_cond_branch,
                            .shown = "operandSegmentSizes branch_weights"},
    [SYNTAX_SWITCH] = {.print = spmd_print_switch,
                       .shown = "operandSegmentSizes case_operand_segments case_values"},
    [SYNTAX_ASSERT] = {" $o0, $s$a", .shown = "msg"},
    [SYNTAX_IF] = {.print = spmd_print_if},
    [SYNTAX_FOR] = {.print = spmd_print_for, .shown = "unsignedCmp"},
    [SYNTAX_WHILE] = {.print = spmd_print_while},
    [SYNTAX_INDEX_SWITCH] = {.print = spmd_print_index_switch, .shown = "cases"},
    [SYNTAX_PARALLEL] = {.print = spmd_print_parallel, .shown = "operandSegmentSizes"},
    [SYNTAX_EXECUTE_REGION] = {.print = spmd_print_execute_region, .shown = "no_inline"},
    [SYNTAX_CONDITION] = {.pattern = "($o0)$a$Y1"},
    [SYNTAX_REDUCE] = {.print = spmd_print_reduce},
    [SYNTAX_REDUCE_RETURN] = {.pattern = " $o0$a : $t0"},
    [SYNTAX_SECTIONS] = {.print = spmd_print_thread_regions},
    [SYNTAX_THREAD_REGION] = {.print = spmd_print_thread_regions},
    [SYNTAX_ATOMIC_REGION] = {.print = spmd_print_thread_regions, .shown = "lock"},
    [SYNTAX_NEW_EVENT] = {.pattern = "($o0)$a"},
    [SYNTAX_EVENT] = {.pattern = "($o0)$a"},
    [SYNTAX_TASK_CREATE] = {.print = spmd_print_task_creation,
                            .shown = "operandSegmentSizes owner"},
    [SYNTAX_TASK_REDUCTION] = {.print = spmd_print_task_reduction, .shown = "combine init"},
    [SYNTAX_TASK_SUBMIT] = {.print = spmd_print_submission, .shown = "kernel modes"},
    [SYNTAX_TASK_TILE] = {.print = spmd_print_tile_access},
    [SYNTAX_TASK_DATA] = {.pattern = "($o0)$a"},
    [SYNTAX_CONSTANT] = {"$a $s", .shown = "value"},
    [SYNTAX_INTEGER_BINARY] = {" $O0$f$a : $r", .shown = ARITHMETIC_FLAGS},
    [SYNTAX_ADD_EXTENDED] = {.pattern = " $O0$a : $r"},
    [SYNTAX_MULTIPLY_EXTENDED] = {.pattern = " $O0$a : $t0"},
    [SYNTAX_FLOAT_BINARY] = {" $O0$f$a : $r", .shown = "fastmath"},
    [SYNTAX_FLOAT_UNARY] = {" $o0$f$a : $r", .shown = "fastmath"},
    [SYNTAX_COMPARE] = {" $p, $O0$f$a : $t0", .shown = "predicate fastmath"},
    [SYNTAX_SELECT] = {.pattern = " $O0$a : $r"},
    [SYNTAX_CAST] = {" $o0$f$a : $t0 to $r", .shown = ARITHMETIC_FLAGS},
    [SYNTAX_FLOAT_TERNARY] = {" $O0$f$a : $r", .shown = "fastmath"},
    [SYNTAX_CLAMP] = {" $o0 to [$O1]$f$a : $r", .shown = "fastmath"},
    [SYNTAX_SINCOS] = {" $o0$f$a : $t0", .shown = "fastmath"},
    [SYNTAX_FLOAT_POWER] = {" $O0$f$a : $t0, $t1", .shown = "fastmath"},
    [SYNTAX_FLOAT_TEST] = {.pattern = " $o0$a : $t0"},
    [SYNTAX_INTEGER_UNARY] = {.pattern = " $o0$a : $r"},
    [SYNTAX_ALLOC] = {.print = print_alloc, .shown = "operandSegmentSizes"},
    [SYNTAX_DEALLOC] = {.pattern = " $o0$a : $t0"},
    [SYNTAX_LOAD] = {.pattern = " $o0[$O1]$a : $t0"},
    [SYNTAX_STORE] = {.pattern = " $o0, $o1[$O2]$a : $t1"},
    [SYNTAX_COPY] = {.pattern = " $O0$a : $t0 to $t1"},
    [SYNTAX_DIM] = {.pattern = "$a $O0 : $t0"},
    [SYNTAX_SUBVIEW] = {" $o0[$v0] [$v1] [$v2]$a : $t0 to $r", .shown = VIEW_LISTS},
    [SYNTAX_VIEW] = {.pattern = " $o0[$o1][$O2]$a : $t0 to $r"},
    [SYNTAX_REINTERPRET_CAST] =
        {" $o0 to offset: [$v0], sizes: [$v1], strides: [$v2]$a : $t0 to $r", .shown = VIEW_LISTS},
    [SYNTAX_GLOBAL] = {.print = spmd_print_global,
                       .shown = "constant initial_value sym_name sym_visibility type"},
    [SYNTAX_GET_GLOBAL] = {" $s : $r$a", .shown = "name"},
    [SYNTAX_LLVM_FUNC] = {.print = spmd_print_function,
                          .shown = FUNCTION_PARTS " CConv linkage unnamed_addr visibility_"},
    [SYNTAX_NULLARY] = {.pattern = "$a"},
    [SYNTAX_LLVM_CALL] = {.print = spmd_print_llvm_call,
                          .shown = "CConv TailCallKind arg_attrs callee operandSegmentSizes "
                                   "res_attrs var_callee_type"},
    [SYNTAX_LLVM_GLOBAL] = {.print = spmd_print_llvm_global,
                            .shown = "constant global_type linkage sym_name thread_local_ "
                                     "unnamed_addr value visibility_"},
    [SYNTAX_LLVM_CONSTANT] = {"($s)$a : $r", .shown = "value"},
    [SYNTAX_TYPED_NULLARY] = {.pattern = "$a : $r"},
    [SYNTAX_LLVM_ALLOCA] = {" $o0 x $s$a : $S0", .shown = "elem_type"},
    [SYNTAX_LLVM_LOAD] = {"$V $o0$m$a : $t0 -> $r", .shown = "ordering volatile_"},
    [SYNTAX_LLVM_STORE] = {"$V $O0$m$a : $t0, $t1", .shown = "ordering volatile_"},
    [SYNTAX_LLVM_GEP] = {"$w $o0[$g]$a : $S0, $s",
                         .shown = "elem_type noWrapFlags rawConstantIndices"},
    [SYNTAX_LLVM_COMPARE] = {" \"$p\" $O0$a : $t0", .shown = "predicate"},
    [SYNTAX_LLVM_EXTRACT] = {" $o0[$P]$a : $t0", .shown = "position"},
    [SYNTAX_LLVM_INSERT] = {" $o1, $o0[$P]$a : $t0", .shown = "position"},
    [SYNTAX_REMOTE_LOAD] = {.print = print_remote_access},
    [SYNTAX_REMOTE_STORE] = {.print = print_remote_access},
    [SYNTAX_PRINT] = {.print = print_format, .shown = "format_str"},
    [SYNTAX_MPI] = {.print = spmd_print_mpi, .shown = "op"},
    [SYNTAX_MPI_CHECK] = {.print = spmd_print_mpi_check, .shown = "errclass"},
    [SYNTAX_MPI_CLASS] = {.pattern = " $o0$a : $t0"},
};

static bool has_default_value(const struct property *property, const struct spmd_attr *value)
{
    const struct spmd_attr *standard = property->standard;
    return standard && (value == standard ||
                        (standard->kind == ATTR_INTEGER && value->integer == standard->integer));
}

/* `{...}` with the attributes that the syntax does not show, or nothing if there are none. */
static void print_remaining(struct printer *printer, const struct spmd_op *op,
                            const struct spmd_attr *attributes)
{
    struct property_list list = list_properties(&printer->properties, op->kind);
    bool spells_defaults = op->kind == OP_LLVM_GLOBAL;
    bool is_open = false;
    for (uint32_t i = 0; i < attributes->count; i++) {
        const struct spmd_named_attr *entry = &attributes->entries[i];
        const struct property *property = find_property(list, entry->name);
        if (property && ((!spells_defaults && has_default_value(property, entry->value)) ||
                         is_among(entry->name, forms[spmd_op_table[op->kind].syntax].shown)))
            continue;
        put(printer, is_open ? ", " : "{");
        is_open = true;
        spmd_append_entry(&printer->out, entry);
    }
    if (is_open)
        put(printer, "}");
}

void spmd_print_attributes(struct printer *printer, const struct spmd_op *op, const char *prefix)
{
    struct spmd_context *context = printer->module->context;
    const struct spmd_attr *attributes = op->attributes;
    /* The one default that MLIR spells out. */
    if (op->kind == OP_LLVM_GLOBAL && !op_attr(op, "addr_space"))
        attributes = spmd_with_entry(context, attributes, "addr_space",
                                     spmd_integer_attr(context, spmd_integer_type(context, 32), 0));
    if (!attributes)
        return;
    size_t before_prefix = printer->out.length;
    put(printer, prefix);
    size_t start = printer->out.length;
    if (!spmd_repeat_dictionary(printer, attributes, op->kind)) {
        print_remaining(printer, op, attributes);
        spmd_note_dictionary(printer, attributes, op->kind, start);
    }
    if (printer->out.length == start)
        printer->out.length = before_prefix;
}

bool spmd_has_custom_form(const struct spmd_op *op)
{
    switch (spmd_op_table[op->kind].syntax) {
    case SYNTAX_GENERIC:
        return false;
    case SYNTAX_GLOBAL: {
        const struct spmd_attr *value = op_attr(op, "initial_value");
        return !value || value->kind != ATTR_OPAQUE;
    }
    case SYNTAX_REDUCE:
        /* With no region before it, the dictionary would be read as one. */
        return op->region_count > 0 || !op->attributes;
    /* For vectors and tensors, these forms need a type to be derived from an opaque one. */
    case SYNTAX_CONSTANT:
        return op_attr(op, "value")->kind != ATTR_DENSE;
    case SYNTAX_SELECT:
        return type_is_integer(op_operand(op, 0)->type, 1);
    case SYNTAX_COMPARE:
    case SYNTAX_LLVM_COMPARE:
    case SYNTAX_FLOAT_TEST:
        return type_is_integer(op_result(op, 0)->type, 1);
    default:
        return true;
    }
}

/* Directly in a module or a function, the name of that one's own dialect goes without saying. */
static const char *short_name(const struct spmd_op *op)
{
    const char *name = op_name(op);
    const struct spmd_op *parent = op_parent(op);
    bool is_at_home =
        op->kind == OP_MODULE
            ? !parent || parent->kind == OP_MODULE
            : op->kind >= OP_RETURN && op->kind <= OP_FUNC_CONSTANT && parent->kind == OP_FUNC;
    return is_at_home ? strchr(name, '.') + 1 : name;
}

void spmd_print_custom(struct printer *printer, const struct spmd_op *op)
{
    const struct form *form = &forms[spmd_op_table[op->kind].syntax];
    put(printer, short_name(op));
    if (form->print)
        form->print(printer, op);
    else
        print_pattern(printer, op, op->kind == OP_FUNC_CONSTANT ? "$a $s : $r" : form->pattern);
}
