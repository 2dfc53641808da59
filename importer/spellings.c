/* Names values as the user would write them: `m->nodes`, `cfg.n`, `a[i]`.
 *
 * This runs on clang's own output, in which each variable is in memory and each use of it is a
 * load. An address is followed from the variable through the types of the debug information. */
#include "importer/debug_info.h"

#include <inttypes.h>

enum {
    MAX_SPELLING = 64,
    MAX_STEPS = 16, /* Into members, and into the operands of an index or a constant. */
};

/* Some bytes into an object that the user can name. */
struct place {
    const char *text; /* NULL if nothing is known. */
    LLVMMetadataRef type;
    unsigned dimension; /* How many indices of an array `text` already has. */
    uint64_t offset;
    bool is_pointee; /* `text` is a pointer to the object. */
};

struct speller {
    struct program *program;
    struct spmd_arena *arena;
    struct spmd_map places; /* By address. */
};

static void name_value(struct speller *speller, LLVMValueRef value, const char *text)
{
    if (text && !LLVMIsAConstant(value) && strlen(text) <= MAX_SPELLING && !spelling_end(value))
        set_name(value, spmd_format(speller->arena, "%s%c", text, SPELLING_END));
}

static void set_place(struct speller *speller, LLVMValueRef address, struct place place)
{
    if (place.text && strlen(place.text) <= MAX_SPELLING)
        spmd_map_put(speller->arena, &speller->places, address_key(address),
                     spmd_copy(speller->arena, &place, sizeof place));
}

static struct place place_of_variable(struct speller *speller, LLVMMetadataRef variable)
{
    return (struct place){variable_name(speller->program, variable),
                          .type = variable_type(speller->program, variable)};
}

static void note_variable(void *user, LLVMValueRef address, LLVMMetadataRef variable)
{
    struct speller *speller = user;
    struct place place = place_of_variable(speller, variable);
    if (!place.text || starts_with(place.text, "__") || is_in(&speller->places, address))
        return;
    name_value(speller, address, place.text);
    set_place(speller, address, place);
}

/* The distance between the elements that an index on the place chooses from, or 0. */
static uint64_t element_stride(struct speller *speller, struct place place)
{
    struct source_type type = describe_type(speller->program, place.type);
    if (place.is_pointee)
        return type.size;
    return type.shape == SHAPE_ARRAY ? stride_of(speller->program, type, place.dimension) : 0;
}

static struct place enter_element(struct speller *speller, struct place place, const char *index)
{
    struct source_type type = describe_type(speller->program, place.type);
    place.text = spmd_format(speller->arena, "%s[%s]", place.text, index);
    if (!place.is_pointee && ++place.dimension >= type.dimensions) {
        place.type = type.element;
        place.dimension = 0;
    }
    place.is_pointee = false;
    return place;
}

static struct place enter_member(struct speller *speller, struct place place,
                                 LLVMMetadataRef record)
{
    struct source_member member = member_at(speller->program, record, place.offset);
    if (!member.type)
        return (struct place){0};
    place.type = member.type;
    place.offset -= member.offset;
    if (!member.name)
        return place;
    place.text = strcmp(place.text, "this") == 0
                     ? member.name
                     : spmd_format(speller->arena, "%s%s%s", place.text,
                                   place.is_pointee ? "->" : ".", member.name);
    place.is_pointee = false;
    return place;
}

/* Goes one level into the object. Returns false at a scalar. */
static bool descend(struct speller *speller, struct place *place)
{
    struct source_type type = describe_type(speller->program, place->type);
    uint64_t stride = element_stride(speller, *place);
    bool is_beyond = place->is_pointee && (place->offset >= stride || type.shape == SHAPE_ARRAY);
    if (stride && (!place->is_pointee || is_beyond)) {
        *place = enter_element(speller, *place,
                               spmd_format(speller->arena, "%" PRIu64, place->offset / stride));
        place->offset %= stride;
    } else if (type.shape == SHAPE_RECORD) {
        *place = enter_member(speller, *place, type.node);
    } else {
        return false;
    }
    return place->text != NULL;
}

static struct place scalar_at(struct speller *speller, struct place place)
{
    for (int step = 0; step < MAX_STEPS && place.text && descend(speller, &place);)
        step++;
    if (!place.text || place.offset)
        return (struct place){0};
    if (place.is_pointee)
        place.text = spmd_format(speller->arena, "*%s", place.text);
    place.is_pointee = false;
    return place;
}

static const char *spell_index(struct speller *speller, LLVMValueRef index, int depth)
{
    static const char operators[] = {
        [LLVMAdd] = '+', [LLVMSub] = '-', [LLVMMul] = '*', [LLVMSDiv] = '/', [LLVMSRem] = '%'};
    if (spelling_end(index))
        return spmd_format(speller->arena, "%.*s", (int)(spelling_end(index) - name_of(index)),
                           name_of(index));
    if (LLVMIsAConstantInt(index) && !is_wide(LLVMTypeOf(index)))
        return spmd_format(speller->arena, "%lld", LLVMConstIntGetSExtValue(index));
    if (LLVMIsACastInst(index) && depth < MAX_STEPS)
        return spell_index(speller, LLVMGetOperand(index, 0), depth + 1);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(index);
    if (depth >= MAX_STEPS || opcode >= COUNT_OF(operators) || !operators[opcode])
        return "...";
    /* Only one operator, so that no parentheses are needed. */
    const char *left = spell_index(speller, LLVMGetOperand(index, 0), MAX_STEPS);
    const char *right = spell_index(speller, LLVMGetOperand(index, 1), MAX_STEPS);
    if (strcmp(left, "...") == 0 || strcmp(right, "...") == 0)
        return "...";
    return spmd_format(speller->arena, "%s %c %s", left, operators[opcode], right);
}

static struct place apply_index(struct speller *speller, struct place place, LLVMValueRef index,
                                uint64_t stride)
{
    if (LLVMIsAConstantInt(index) && LLVMConstIntGetSExtValue(index) >= 0) {
        place.offset += stride * LLVMConstIntGetZExtValue(index);
        return place;
    }
    for (int step = 0; step < MAX_STEPS && place.text; step++) {
        if (element_stride(speller, place) == stride && !place.offset)
            return enter_element(speller, place, spell_index(speller, index, 0));
        if (!descend(speller, &place))
            break;
    }
    return (struct place){0};
}

static struct place place_of(struct speller *speller, LLVMValueRef address, int depth);

static struct place follow_indices(struct speller *speller, LLVMValueRef address, int depth)
{
    struct program *program = speller->program;
    struct place place = place_of(speller, LLVMGetOperand(address, 0), depth + 1);
    LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
    for (unsigned i = 1; place.text && i < (unsigned)LLVMGetNumOperands(address); i++) {
        LLVMValueRef index = LLVMGetOperand(address, i);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned member = (unsigned)LLVMConstIntGetZExtValue(index);
            place.offset += LLVMOffsetOfElement(program->layout, type, member);
            type = LLVMStructGetTypeAtIndex(type, member);
            continue;
        }
        type = i > 1 ? LLVMGetElementType(type) : type;
        place = apply_index(speller, place, index, size_of(program, type));
    }
    return place;
}

static struct place place_of(struct speller *speller, LLVMValueRef address, int depth)
{
    const struct place *known = spmd_map_get(&speller->places, address_key(address));
    if (known)
        return *known;
    if (LLVMIsAGlobalVariable(address))
        return place_of_variable(speller, variable_of_global(speller->program, address));
    if (LLVMIsAConstantExpr(address) && LLVMGetConstOpcode(address) == LLVMGetElementPtr &&
        depth < MAX_STEPS)
        return follow_indices(speller, address, depth);
    return (struct place){0};
}

/* Nothing is known unless the access is of one whole scalar. */
static struct place accessed_by(struct speller *speller, LLVMValueRef address, LLVMValueRef value)
{
    struct place place = scalar_at(speller, place_of(speller, address, 0));
    uint64_t size = describe_type(speller->program, place.type).size;
    return !size || size == size_of(speller->program, LLVMTypeOf(value)) ? place
                                                                         : (struct place){0};
}

static void spell_load(struct speller *speller, LLVMValueRef load)
{
    struct place place = accessed_by(speller, LLVMGetOperand(load, 0), load);
    struct source_type type = describe_type(speller->program, place.type);
    if (!place.text)
        return;
    name_value(speller, load, place.text);
    if (type.shape != SHAPE_POINTER && type.shape != SHAPE_REFERENCE)
        return;
    const char *text =
        place.text[0] == '*' ? spmd_format(speller->arena, "(%s)", place.text) : place.text;
    set_place(speller, load,
              (struct place){text, type.element, .is_pointee = type.shape == SHAPE_POINTER});
}

static bool is_container(struct speller *speller, struct place place)
{
    struct source_type type = describe_type(speller->program, place.type);
    return !place.offset && type.shape == SHAPE_RECORD &&
           is_system_path(path_of_file(speller->program, LLVMDIScopeGetFile(type.node)));
}

/* The result of `v[i]` or `v.at(i)`, whose type is not followed further. */
static void spell_subscript(struct speller *speller, LLVMValueRef call)
{
    const char *name = name_of(direct_callee(call));
    if (LLVMGetNumArgOperands(call) != 2 || kind_of(call) != LLVMPointerTypeKind ||
        !starts_with(name, "_ZN") || !(strstr(name, "EixE") || strstr(name, "E2atE")))
        return;
    struct place place = place_of(speller, LLVMGetOperand(call, 0), 0);
    for (int step = 0; step < MAX_STEPS && place.text && !is_container(speller, place); step++)
        if (!descend(speller, &place))
            return;
    if (place.text && !place.is_pointee)
        set_place(
            speller, call,
            (struct place){.text = spmd_format(speller->arena, "%s[%s]", place.text,
                                               spell_index(speller, LLVMGetOperand(call, 1), 0))});
}

static void spell_instruction(struct speller *speller, LLVMValueRef instruction)
{
    if (LLVMIsAGetElementPtrInst(instruction) && kind_of(instruction) == LLVMPointerTypeKind) {
        set_place(speller, instruction, follow_indices(speller, instruction, 0));
    } else if (LLVMIsALoadInst(instruction)) {
        spell_load(speller, instruction);
    } else if (LLVMIsAStoreInst(instruction)) {
        LLVMValueRef value = LLVMGetOperand(instruction, 0);
        if (!LLVMIsAConstant(value) && !spelling_end(value) && !LLVMIsAAllocaInst(value))
            name_value(speller, value,
                       accessed_by(speller, LLVMGetOperand(instruction, 1), value).text);
    } else if (direct_callee(instruction)) {
        spell_subscript(speller, instruction);
    }
}

static void ignore_variable(void *user, LLVMValueRef address, LLVMMetadataRef variable)
{
    (void)user;
    (void)address;
    (void)variable;
}

void spell_values(struct program *program)
{
    FOR_EACH_FUNCTION (function, program) {
        /* The names in a system header mean nothing to the user. */
        if (LLVMIsDeclaration(function) || is_system_function(program, function)) {
            visit_variables(program, function, ignore_variable, NULL);
            continue;
        }
        struct speller speller = {.program = program,
                                  .arena = spmd_create_arena(spmd_arena_heap(program->arena))};
        visit_variables(program, function, note_variable, &speller);
        FOR_EACH_INSTRUCTION (instruction, function)
            spell_instruction(&speller, instruction);
        spmd_destroy_arena(speller.arena);
    }
}
