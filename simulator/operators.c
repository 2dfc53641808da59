/* Reduction operators, predefined and the program's own. */
#include "simulator/actions.h"
#include "simulator/faults.h"
#include "simulator/resources.h"
#include "support/checked.h"

enum {
    PARAMETERS_OF_OPERATOR = 4
};

enum data_class {
    INTEGERS = 1,
    FLOATS = 2,
    COMPLEX_NUMBERS = 4,
    PAIRS = 8,
};

static const struct {
    unsigned classes;
    enum op_kind kinds[4]; /* For signed integers, unsigned ones, i1 and floats. */
} operators[REDUCE_UNKNOWN + 1] = {
    [REDUCE_SUM] = {INTEGERS | FLOATS | COMPLEX_NUMBERS, {OP_ADDI, OP_ADDI, OP_XORI, OP_ADDF}},
    [REDUCE_PROD] = {INTEGERS | FLOATS | COMPLEX_NUMBERS, {OP_MULI, OP_MULI, OP_ANDI, OP_MULF}},
    [REDUCE_MIN] = {INTEGERS | FLOATS, {OP_MINSI, OP_MINUI, OP_ANDI, OP_MINNUMF}},
    [REDUCE_MAX] = {INTEGERS | FLOATS, {OP_MAXSI, OP_MAXUI, OP_ORI, OP_MAXNUMF}},
    [REDUCE_LAND] = {INTEGERS, {OP_ANDI, OP_ANDI, OP_ANDI}},
    [REDUCE_LOR] = {INTEGERS, {OP_ORI, OP_ORI, OP_ORI}},
    [REDUCE_LXOR] = {INTEGERS, {OP_XORI, OP_XORI, OP_XORI}},
    [REDUCE_BAND] = {INTEGERS, {OP_ANDI, OP_ANDI, OP_ANDI}},
    [REDUCE_BOR] = {INTEGERS, {OP_ORI, OP_ORI, OP_ORI}},
    [REDUCE_BXOR] = {INTEGERS, {OP_XORI, OP_XORI, OP_XORI}},
    [REDUCE_MINLOC] = {PAIRS, {OP_MINSI, OP_MINUI, OP_ANDI, OP_MINNUMF}},
    [REDUCE_MAXLOC] = {PAIRS, {OP_MAXSI, OP_MAXUI, OP_ORI, OP_MAXNUMF}},
};

static unsigned class_of(const struct spmd_type *type)
{
    if (!type)
        return 0;
    if (type->kind == TYPE_ARRAY)
        return type->length == 2 && type->element->kind == TYPE_FLOAT ? COMPLEX_NUMBERS : 0;
    if (type->kind == TYPE_STRUCT)
        return type->member_count == 2 && type_is_integer(type->members[1], 32) &&
                       class_of(type->members[0]) & (INTEGERS | FLOATS)
                   ? PAIRS
                   : 0;
    /* Opaque types with a size are the small formats of floats. */
    if (type->kind == TYPE_FLOAT || type->kind == TYPE_OPAQUE)
        return FLOATS;
    return type_is_integer_like(type) ? INTEGERS : 0;
}

const char *spmd_describe_reduction(struct machine *machine, const struct reduction *reduction)
{
    return reduction->function
               ? spmd_format(machine->arena, "'%s'", spmd_display_name(reduction->function->op))
               : spmd_reduce_operator_name(reduction->kind);
}

static void check_fit(struct process *process, struct reduction *reduction)
{
    unsigned classes = operators[reduction->kind].classes;
    if (!classes || classes & class_of(reduction->datatype->type))
        return;
    spmd_blame_process(process, RULE_INVALID_ARGUMENT,
                       "passes %s the operator %s, which needs %s, not %s",
                       name_of(process->current), spmd_reduce_operator_name(reduction->kind),
                       classes == PAIRS            ? "pairs of a value and an index"
                       : classes == INTEGERS       ? "integers"
                       : classes & COMPLEX_NUMBERS ? "numbers"
                                                   : "real numbers",
                       spmd_describe_datatype(process->machine, reduction->datatype));
    reduction->is_faulty = true;
}

bool spmd_read_reduction(struct process *process, const struct datatype *datatype,
                         struct reduction *reduction)
{
    struct cell handle = *spmd_find_role(process, process->current, ROLE_REDUCE_OP);
    const struct cell *given = spmd_find_role(process, process->current, ROLE_DATATYPE);
    *reduction = (struct reduction){
        .kind = REDUCE_UNKNOWN,
        .datatype = datatype,
        .datatype_handle = given ? given->bits : make_handle(TAG_DATATYPE, datatype->index)};
    if (has_tag(handle.bits, TAG_OPERATOR) && handle_index(handle.bits) <= REDUCE_UNKNOWN) {
        spmd_rely_on(process, handle.mark);
        reduction->kind = (enum reduce_operator)handle_index(handle.bits);
        check_fit(process, reduction);
        return true;
    }
    const struct resource *resource = spmd_find_resource(process, handle, TAG_USER_OPERATOR);
    reduction->function = resource ? resource->function : NULL;
    return resource != NULL;
}

/* Its mark is MARK_UNKNOWN if the evaluator cannot compute it. */
static struct cell apply(enum op_kind kind, const struct spmd_type *type, struct cell left,
                         struct cell right)
{
    struct scalar_op operation = {kind, 0, type, type};
    int64_t operands[] = {left.bits, right.bits, 0};
    left.mark = spmd_evaluate(&operation, operands, &left.bits) == EVALUATED
                    ? mix_marks(left.mark, right.mark)
                    : MARK_UNKNOWN;
    return left;
}

/* A value is one or two scalars, such as the real and the imaginary part. */
struct arithmetic {
    enum reduce_operator reduction;
    unsigned class;
    enum op_kind kind;
    const struct spmd_type *types[2];
};

static void combine(const struct arithmetic *arithmetic, struct cell *left, struct cell *right)
{
    const struct spmd_type *type = arithmetic->types[0];
    enum op_kind kind = arithmetic->kind;
    if (arithmetic->reduction >= REDUCE_LAND && arithmetic->reduction <= REDUCE_LXOR &&
        type->width > 1) {
        left->bits = left->bits != 0;
        right->bits = right->bits != 0;
    }
    struct cell first = apply(kind, type, left[0], right[0]);
    if (arithmetic->class == PAIRS) {
        bool is_tie = left[0].bits == right[0].bits;
        bool takes_right = is_tie ? right[1].bits < left[1].bits : first.bits != left[0].bits;
        left[1] = make_cell(takes_right ? right[1].bits : left[1].bits,
                            mix_marks(first.mark, mix_marks(left[1].mark, right[1].mark)));
    } else if (arithmetic->class == COMPLEX_NUMBERS && kind == OP_MULF) {
        first = apply(OP_SUBF, type, first, apply(kind, type, left[1], right[1]));
        left[1] = apply(OP_ADDF, type, apply(kind, type, left[0], right[1]),
                        apply(kind, type, left[1], right[0]));
    } else if (arithmetic->class == COMPLEX_NUMBERS) {
        left[1] = apply(kind, type, left[1], right[1]);
    }
    left[0] = first;
}

/* Returns false if the machine cannot compute it. */
static bool find_arithmetic(const struct reduction *reduction, struct arithmetic *arithmetic)
{
    const struct spmd_type *type = reduction->datatype->type;
    *arithmetic = (struct arithmetic){reduction->kind, class_of(type), OP_UNKNOWN, {type, NULL}};
    if (!(arithmetic->class & operators[reduction->kind].classes))
        return false;
    for (unsigned i = 0; i < 2 && arithmetic->class >= COMPLEX_NUMBERS; i++)
        arithmetic->types[i] = arithmetic->class == PAIRS ? type->members[i] : type->element;
    type = arithmetic->types[0];
    arithmetic->kind =
        operators[reduction->kind].kinds[type->kind == TYPE_FLOAT ? 3
                                         : type->width == 1       ? 2
                                                                  : type->signedness == UNSIGNED];
    return !is_held_as_bytes(type) && type->kind != TYPE_OPAQUE;
}

static void fold_values(struct process *process, const struct arithmetic *arithmetic,
                        struct parcel total, struct parcel part)
{
    const struct spmd_type *const *types = arithmetic->types;
    int64_t size = types[0]->size + (types[1] ? types[1]->size : 0);
    for (int64_t at = 0; total.place.bytes && at + size <= total.size; at += size) {
        struct cell left[2] = {{0}};
        struct cell right[2] = {{0}};
        for (unsigned i = 0; i < 2 && types[i]; i++) {
            int64_t start = at + i * types[0]->size;
            spmd_decode_value(process, place_after(total.place, start), types[i], &left[i]);
            spmd_decode_value(process, place_after(part.place, start), types[i], &right[i]);
        }
        combine(arithmetic, left, right);
        for (unsigned i = 0; i < 2 && types[i]; i++)
            spmd_encode_value(place_after(total.place, at + i * types[0]->size), types[i],
                              &left[i]);
        process->machine->steps++;
    }
}

/* Lays the data out in a new object, as the program's function expects it. */
static struct buffer unpack_operand(struct process *process, const struct datatype *datatype,
                                    struct parcel data, struct cell *object)
{
    struct buffer buffer = {.datatype = datatype, .count = data.size / datatype->size};
    struct span reach = spmd_find_reach(datatype, buffer.count);
    /* The function may copy whole values, with their padding. */
    if (reach.end < INT64_MAX - datatype->alignment)
        reach.end += datatype->alignment;
    reach.start = reach.start < 0 ? reach.start : 0;
    int64_t size = -1;
    if (reach.start != INT64_MIN)
        checked_add(reach.end, -reach.start, &size);
    *object = spmd_create_object(process, OBJECT_LIBRARY, plain_cell(size), MARK_PLAIN);
    buffer.address = spmd_advance(*object, plain_cell(reach.start), -1);
    spmd_transfer(process, &buffer, 0, object->bits ? data.size : 0, data.place, MEMORY_DELIVER);
    return buffer;
}

static struct cell create_variable(struct process *process, int64_t value)
{
    struct cell address = spmd_create_object(process, OBJECT_LIBRARY, plain_cell(8), MARK_PLAIN);
    spmd_store_integer(process, address, 8, plain_cell(value));
    return address;
}

static void fold_by_function(struct process *process, const struct reduction *reduction,
                             struct parcel total, struct parcel part)
{
    struct cell objects[PARAMETERS_OF_OPERATOR];
    struct buffer input = unpack_operand(process, reduction->datatype, total, &objects[0]);
    struct buffer output = unpack_operand(process, reduction->datatype, part, &objects[1]);
    objects[2] = create_variable(process, input.count);
    objects[3] = create_variable(
        process, spmd_code_of(process, reduction->datatype_handle, HANDLE_DATATYPE));
    const struct cell arguments[] = {input.address, output.address, objects[2], objects[3]};
    if (!is_running(process) ||
        !spmd_call_at_once(process, reduction->function, arguments, COUNT_OF(arguments)))
        return;
    spmd_transfer(process, &output, 0, total.size, total.place, MEMORY_COLLECT);
    for (size_t i = 0; i < COUNT_OF(objects); i++)
        spmd_end_object(process, spmd_object_at(process, objects[i].bits));
}

void spmd_fold(struct process *process, const struct reduction *reduction, struct parcel total,
               struct parcel part)
{
    struct arithmetic arithmetic;
    if (!total.place.bytes || !is_running(process))
        return;
    if (reduction->function && op_body(reduction->function->op, 0)) {
        fold_by_function(process, reduction, total, part);
    } else if (find_arithmetic(reduction, &arithmetic)) {
        fold_values(process, &arithmetic, total, part);
    } else {
        if (!is_searching(process) && !reduction->is_faulty)
            spmd_give_up(process, "it cannot apply the operator to the datatype");
        spmd_copy_bytes(total.place, (struct place){.mark = MARK_UNKNOWN}, total.size);
    }
}

static bool takes_pointers(const struct spmd_op *function)
{
    const struct spmd_type *type = function_type(function);
    bool fits = type_input_count(type) <= PARAMETERS_OF_OPERATOR;
    for (uint32_t i = 0; fits && i < type_input_count(type); i++)
        fits = type_is_buffer(type->members[i]);
    return fits;
}

void spmd_run_operator_create(struct process *process, struct step *step)
{
    struct cell pointer = *operand_of(process, step, 0);
    struct symbol *function = spmd_symbol_at(process->machine->program, pointer.bits);
    if (!spmd_require_running(process))
        return;
    if (!function || !op_is_function(function->op)) {
        spmd_reject_handle(process, RULE_INVALID_ARGUMENT, pointer, "function");
    } else if (!takes_pointers(function->op)) {
        spmd_reject_arguments(process, "a function that does not take the pointers of an operator");
    } else {
        spmd_rely_on(process, pointer.mark);
        *results_of(process, step) = spmd_add_resource(
            process,
            (struct resource){.tag = TAG_USER_OPERATOR, .origin = step, .function = function});
    }
}

void spmd_run_reduce_local(struct process *process, struct step *step)
{
    struct machine *machine = process->machine;
    struct buffer buffers[2];
    struct parcel parcels[2];
    struct reduction reduction;
    if (!spmd_require_running(process) || !spmd_read_buffer(process, ROLE_SEND, &buffers[0]) ||
        !spmd_read_buffer(process, ROLE_RECV, &buffers[1]) ||
        !spmd_read_reduction(process, buffers[0].datatype, &reduction))
        return;
    for (unsigned i = 0; i < 2; i++) {
        spmd_check_buffer(process, &buffers[i], i == 1);
        parcels[i] = spmd_create_parcel(machine, is_running(process) ? buffers[i].bytes : 0);
        spmd_transfer(process, &buffers[i], 0, parcels[i].size, parcels[i].place, MEMORY_READ);
    }
    spmd_fold(process, &reduction, parcels[0], parcels[1]);
    if (is_running(process) && process->current == step)
        spmd_transfer(process, &buffers[1], 0, parcels[0].size, parcels[0].place, MEMORY_WRITE);
    for (unsigned i = 0; i < 2; i++) {
        spmd_drop_parcel(machine, &parcels[i]);
        spmd_drop_buffer(machine, &buffers[i]);
    }
}
