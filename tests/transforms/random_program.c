/* Every value is an i32 named by a number. `visible` holds those that may be used at the moment. */
#include "tests/transforms/random_program.h"

#include "support/map.h"
#include "support/vector.h"

enum {
    MAX_BLOCKS = 160,
    MAX_SUCCESSORS = 5,
    MAX_NESTING = 3,
};

struct generator {
    struct spmd_text text;
    uint64_t random;
    unsigned names;
    unsigned nesting;
    VECTOR(unsigned) visible;
};

struct planned_block {
    unsigned label;
    unsigned argument_count;
    unsigned successor_count;
    unsigned successors[MAX_SUCCESSORS];
    bool dominators[MAX_BLOCKS];
    unsigned last_value; /* The one that it offers to the blocks that it dominates. */
};

#define EMIT(generator, ...) spmd_append_format(&(generator)->text, __VA_ARGS__)

static unsigned below(struct generator *generator, size_t limit)
{
    generator->random += UINT64_C(0x632be59bd9b4e019);
    return (unsigned)(hash_word(hash_word(0, generator->random), 1) % limit);
}

static unsigned any_value(struct generator *generator)
{
    return generator->visible.items[below(generator, generator->visible.count)];
}

static unsigned new_value(struct generator *generator)
{
    PUSH(generator->text.arena, generator->visible, ++generator->names);
    return generator->names;
}

static unsigned emit_note(struct generator *generator)
{
    unsigned shown = any_value(generator);
    unsigned answer = new_value(generator);
    EMIT(generator, "%%v%u = func.call @note(%%v%u) {site = %u} : (i32) -> i32\n", answer, shown,
         answer);
    return answer;
}

/* Defines %bN, and returns N. */
static unsigned emit_condition(struct generator *generator)
{
    unsigned answer = emit_note(generator);
    EMIT(generator, "%%b%u = arith.cmpi ult, %%v%u, %%middle : i32\n", answer, answer);
    return answer;
}

static void emit_access(struct generator *generator)
{
    static const char *const places[][3] = {
        {"memref", "%scalar[] : memref<i32>", "%scalar[] : memref<i32>"},
        {"memref", "%pair[%c0] : memref<2xi32>", "%pair[%c0] : memref<2xi32>"},
        {"memref", "%cast[%c1] : memref<?xi32>", "%pair[%c1] : memref<2xi32>"},
        {"memref", "%shown[] : memref<i32>", "%shown[] : memref<i32>"},
        {"llvm", "%record : !llvm.ptr -> i32", "%record : i32, !llvm.ptr"},
        {"llvm", "%member : !llvm.ptr -> i32", "%member : i32, !llvm.ptr"},
    };
    const char *const *place = places[below(generator, COUNT_OF(places))];
    if (below(generator, 2))
        EMIT(generator, "%%v%u = %s.load %s\n", new_value(generator), place[0], place[1]);
    else
        EMIT(generator, "%s.store %%v%u, %s\n", place[0], any_value(generator), place[2]);
}

static void emit_statements(struct generator *generator);
static void emit_graph(struct generator *generator, unsigned count, const char *exit);

static void emit_arm(struct generator *generator)
{
    size_t outer = generator->visible.count;
    EMIT(generator, "{\n");
    emit_statements(generator);
    if (!below(generator, 12))
        EMIT(generator, "spmd.unreachable()\n");
    EMIT(generator, "scf.yield %%v%u : i32\n} ", any_value(generator));
    generator->visible.count = outer;
}

static void emit_while(struct generator *generator, unsigned result)
{
    size_t outer = generator->visible.count;
    unsigned first = any_value(generator);
    EMIT(generator, "%%v%u = scf.while (%%v%u = %%v%u) : (i32) -> i32 {\n", result,
         new_value(generator), first);
    emit_statements(generator);
    unsigned condition = emit_condition(generator);
    EMIT(generator, "scf.condition(%%b%u) %%v%u : i32\n} do {\n", condition, any_value(generator));
    generator->visible.count = outer;
    EMIT(generator, "^b%u(%%v%u: i32):\n", result, new_value(generator));
    emit_statements(generator);
    EMIT(generator, "scf.yield %%v%u : i32\n}", any_value(generator));
}

static void emit_region_op(struct generator *generator)
{
    unsigned condition = emit_condition(generator);
    unsigned result = ++generator->names;
    size_t outer = generator->visible.count;
    unsigned kind = below(generator, 5);
    generator->nesting++;
    if (kind == 0) {
        EMIT(generator, "%%v%u = scf.if %%b%u -> i32 ", result, condition);
        emit_arm(generator);
        EMIT(generator, "else ");
        emit_arm(generator);
    } else if (kind == 1) {
        EMIT(generator, "%%i%u = arith.index_cast %%v%u : i32 to index\n", result, condition);
        EMIT(generator, "%%v%u = scf.index_switch %%i%u -> i32 ", result, result);
        for (unsigned i = 0; i < 3; i++) {
            EMIT(generator, i < 2 ? "case %u " : "default ", i);
            emit_arm(generator);
        }
    } else if (kind == 2) {
        EMIT(generator, "%%v%u = scf.for %%i%u = %%v1 to %%v%u step %%one ", result, result,
             condition);
        EMIT(generator, "iter_args(%%v%u = %%v1) -> (i32) : i32 ", new_value(generator));
        emit_arm(generator);
    } else if (kind == 3) {
        emit_while(generator, result);
    } else {
        EMIT(generator, "%%v%u = scf.execute_region -> i32 {\n", result);
        emit_graph(generator, 1 + below(generator, 5), "scf.yield");
        EMIT(generator, "}");
    }
    EMIT(generator, "\n");
    generator->nesting--;
    generator->visible.count = outer;
    PUSH(generator->text.arena, generator->visible, result);
}

static void emit_statements(struct generator *generator)
{
    for (unsigned count = below(generator, 5); count; count--) {
        unsigned kind = below(generator, 16);
        unsigned left = any_value(generator);
        unsigned right = any_value(generator);
        if (kind < 8)
            emit_access(generator);
        else if (kind < 10)
            EMIT(generator, "%%v%u = arith.addi %%v%u, %%v%u : i32\n", new_value(generator), left,
                 right);
        else if (kind == 10)
            EMIT(generator, "%%v%u = arith.constant %u : i32\n", new_value(generator), left);
        else if (kind == 11)
            EMIT(generator, "func.call @peek(%%shown) {site = %u} : (memref<i32>) -> ()\n",
                 ++generator->names);
        else if (kind == 12 && generator->nesting < MAX_NESTING)
            emit_region_op(generator);
        else
            emit_note(generator);
    }
}

/* Small graphs are tangles. Large ones are mostly long runs with early exits, which get flattened.
 */
static void plan_edges(struct generator *generator, struct planned_block *blocks, unsigned count)
{
    static const unsigned fan_outs[] = {0, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, MAX_SUCCESSORS};
    bool is_run = count > MAX_BLOCKS / 2;
    unsigned wildness = is_run ? below(generator, 3) : below(generator, 60);
    for (unsigned i = 0; i + 1 < count; i++) {
        struct planned_block *block = &blocks[i];
        block->successor_count =
            is_run ? 2 - i % 2 : fan_outs[below(generator, COUNT_OF(fan_outs))];
        for (unsigned j = 0; j < block->successor_count; j++) {
            unsigned target = i + 1 + (is_run ? 1 - j : below(generator, 3));
            if (is_run && i % 2)
                target = below(generator, 8) ? count - 1 - below(generator, 3) : i + 1;
            if (below(generator, 100) < wildness)
                target = 1 + below(generator, count - 1);
            block->successors[j] = target < count ? target : count - 1;
        }
    }
}

static void find_dominators(struct planned_block *blocks, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        for (unsigned j = 0; j < count; j++)
            blocks[i].dominators[j] = i > 0 || j == 0;
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned i = 0; i < count; i++)
            for (unsigned j = 0; j < blocks[i].successor_count * count; j++) {
                unsigned target = blocks[i].successors[j / count];
                bool *dominates = &blocks[target].dominators[j % count];
                if (*dominates && j % count != target && !blocks[i].dominators[j % count]) {
                    *dominates = false;
                    changed = true;
                }
            }
    }
}

static void emit_successor(struct generator *generator, const struct planned_block *target)
{
    EMIT(generator, "^b%u", target->label);
    for (unsigned i = 0; i < target->argument_count; i++)
        EMIT(generator, "%s%%v%u", i ? ", " : "(", any_value(generator));
    if (target->argument_count)
        EMIT(generator, " : i32%s)", target->argument_count > 1 ? ", i32" : "");
}

static void emit_terminator(struct generator *generator, const struct planned_block *blocks,
                            const struct planned_block *block, const char *exit)
{
    unsigned count = block->successor_count;
    if (count == 0 && below(generator, 4)) {
        EMIT(generator, "%s %%v%u : i32\n", exit, any_value(generator));
        return;
    }
    if (!below(generator, count ? 20 : 2))
        EMIT(generator, "func.call @exit(%%v1) {site = %u} : (i32) -> ()\n", ++generator->names);
    if (count == 0)
        EMIT(generator, "llvm.unreachable");
    else if (count == 1)
        EMIT(generator, "cf.br ");
    else if (count == 2)
        EMIT(generator, "cf.cond_br %%b%u, ", emit_condition(generator));
    else
        EMIT(generator, "cf.switch %%v%u : i32, [default: ", emit_note(generator));
    for (unsigned i = 0; i < count; i++) {
        if (i > 0)
            EMIT(generator, count > 2 ? ", %u: " : ", ", i - 1);
        emit_successor(generator, &blocks[block->successors[i]]);
    }
    EMIT(generator, count > 2 ? "]\n" : "\n");
}

static void emit_graph(struct generator *generator, unsigned count, const char *exit)
{
    struct planned_block *blocks = NEW_ARRAY(generator->text.arena, struct planned_block, count);
    size_t outer = generator->visible.count;
    for (unsigned i = 1; i < count; i++) {
        blocks[i].label = ++generator->names;
        blocks[i].argument_count = below(generator, 2) ? 0 : below(generator, 3);
    }
    plan_edges(generator, blocks, count);
    find_dominators(blocks, count);
    for (unsigned i = 0; i < count; i++) {
        generator->visible.count = outer;
        for (unsigned j = 0; j < i; j++)
            if (blocks[i].dominators[j])
                PUSH(generator->text.arena, generator->visible, blocks[j].last_value);
        size_t inherited = generator->visible.count;
        if (i > 0)
            EMIT(generator, "^b%u", blocks[i].label);
        for (unsigned j = 0; j < blocks[i].argument_count; j++)
            EMIT(generator, "%s%%v%u: i32", j ? ", " : "(", new_value(generator));
        if (i > 0)
            EMIT(generator, blocks[i].argument_count ? "):\n" : ":\n");
        emit_statements(generator);
        blocks[i].last_value = generator->visible.count > inherited ? LAST(generator->visible) : 1;
        emit_terminator(generator, blocks, &blocks[i], exit);
    }
}

const char *random_program(struct spmd_arena *arena, uint64_t seed)
{
    struct generator generator = {.text = {.arena = arena}, .random = hash_word(1, seed)};
    EMIT(&generator,
         "func.func @subject() -> i32 {\n"
         "%%v%u = arith.constant 0 : i32\n"
         "%%one = arith.constant 1 : i32\n"
         "%%middle = arith.constant 3 : i32\n"
         "%%c0 = arith.constant 0 : index\n"
         "%%c1 = arith.constant 1 : index\n"
         "%%scalar = memref.alloca() : memref<i32>\n"
         "%%shown = memref.alloca() : memref<i32>\n"
         "%%pair = memref.alloca() : memref<2xi32>\n"
         "%%cast = memref.cast %%pair : memref<2xi32> to memref<?xi32>\n"
         "%%record = llvm.alloca %%one x !llvm.struct<(i32, i32)> : (i32) -> !llvm.ptr\n"
         "%%member = llvm.getelementptr %%record[0, 1] : (!llvm.ptr) -> !llvm.ptr, "
         "!llvm.struct<(i32, i32)>\n"
         "memref.store %%v1, %%scalar[] : memref<i32>\n"
         "memref.store %%one, %%shown[] : memref<i32>\n"
         "memref.store %%middle, %%pair[%%c0] : memref<2xi32>\n"
         "memref.store %%one, %%cast[%%c1] : memref<?xi32>\n"
         "llvm.store %%v1, %%record : i32, !llvm.ptr\n"
         "llvm.store %%middle, %%member : i32, !llvm.ptr\n",
         new_value(&generator));
    bool is_large = !below(&generator, 12);
    emit_graph(&generator,
               is_large ? MAX_BLOCKS - below(&generator, 40) : 2 + below(&generator, 24), "return");
    EMIT(&generator, "}\n"
                     "func.func private @note(i32) -> i32\n"
                     "func.func private @peek(memref<i32>)\n"
                     "func.func private @exit(i32)\n");
    return spmd_finish_text(&generator.text);
}
