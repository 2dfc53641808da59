#include "dictionary.h"

#include <string.h>

static const struct operation {
    const char *name;
    const char *syntax;
    const char *properties;
} operations[] = {
#define OP(enumerator, name, syntax, traits, properties) {name, #syntax, properties},
#define SPMD_OP(enumerator, name, operands, results, traits, properties) {name, "", properties},
#include "ir/ops.def"
};

static const struct operation *find_operation(const char *name, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        if (strlen(operations[i].name) == length && !memcmp(operations[i].name, name, length))
            return &operations[i];
    return NULL;
}

const char *pick_operation(uint64_t *dice, const char *like, size_t length)
{
    const struct operation *model = roll(dice, 8) ? find_operation(like, length) : NULL;
    const struct operation *picked = &PICK(dice, operations);
    while (model && strcmp(model->syntax, picked->syntax) != 0)
        picked = &PICK(dice, operations);
    return picked->name;
}

void write_property(uint64_t *dice, const char *operation, struct text *name)
{
    const struct operation *known = find_operation(operation, strlen(operation));
    const char *list = known && *known->properties && roll(dice, 8)
                           ? known->properties
                           : "spmd.source_name spmd.mpi_abi usedModel isBlocking sym_name value";
    const char *word = list + roll(dice, strlen(list));
    while (word > list && word[-1] != ' ')
        word--;
    write_text(name, word, strcspn(word, " "));
}

const char *pick_function(uint64_t *dice)
{
    static const char *const functions[] = {
#define EXTERNAL(name, ...) name,
#include "analyses/libraries/algebra.def"
#include "analyses/libraries/c.def"
#include "analyses/libraries/cuda.def"
#include "analyses/libraries/mpi.def"
#include "analyses/libraries/posix.def"
#include "analyses/libraries/threads.def"
    };
    return PICK(dice, functions);
}

/* clang-format off */
const char *pick_type(uint64_t *dice)
{
    static const char *const types[] = {
        "i1", "i8", "i16", "i32", "i64", "index", "f32", "f64", "i32", "i64", "!llvm.ptr",
        "i0", "i7", "i33", "i128", "i16777215", "ui8", "si32", "ui64", "f16", "bf16", "f80", "f128",
        "none", "complex<f64>", "vector<4xf32>", "tensor<2xi8>", "!other.type", "(i32) -> i32",
        "!llvm.ptr<1>", "!llvm.void", "!llvm.func<void (...)>", "!llvm.struct<()>",
        "!llvm.struct<(i8, f64)>", "!llvm.struct<packed (i8, ptr)>", "!llvm.struct<\"s\", opaque>",
        "!llvm.array<0 x i32>", "!llvm.array<3 x i64>", "!llvm.array<4294967296 x i64>",
        "!llvm.array<2147483647 x array<2147483647 x i64>>",
        "memref<i32>", "memref<0xi32>", "memref<?xi8>", "memref<?xf64>", "memref<*xf32>",
        "memref<?x?xi32>", "memref<2x3xf64>", "memref<?xmemref<?xi8>>", "memref<2x!spmd.comm>",
        "memref<4xi32, strided<[-1], offset: 3>>", "memref<?xf64, strided<[?], offset: ?>>",
        "memref<4xi32, strided<[0]>>", "memref<4xi32, affine_map<(d0) -> (d0 * 2)>>",
        "memref<4294967296x4294967296xi64>", "memref<?xi64, #spmd.pgas>", "memref<4xi32, 1>",
        "!spmd.comm", "!spmd.req", "!spmd.status", "!spmd.datatype", "!spmd.error",
        "!spmd.reduceOp", "!spmd.group", "!spmd.stream", "!par.event", "!task.matrix<f64>",
    };
    return PICK(dice, types);
}

const char *pick_attribute(uint64_t *dice)
{
    static const char *const attributes[] = {
        "unit", "true", "false", "\"\"", "\"a\\00b\"", "\"%s%n{}{\"", "\"SUM\"", "\"MAXLOC\"",
        "\"mpich\"", "\"private\"", "@main", "@a::@b", "[]", "[[], 1]", "[{}]", "{a = 1}",
        "0 : i32", "1 : i32", "15 : i32", "-1 : i64", "3 : index", "1 : i128", "1.5 : f32",
        "0x7FF8000000000000 : f64", "array<i32>", "array<i32: 0, 0>", "array<i32: 1, -1, 1>",
        "array<i64: -9223372036854775808>", "array<i64: 2, 2>", "array<f32: 1.0>", "array<i1: true>",
        "dense<0> : tensor<4xi32>", "dense<[1.0, 2.0]> : tensor<2xf64>", "dense<> : tensor<0xi8>",
        "dense<\"0x0100\"> : tensor<2xi8>", "#other.attribute<1>", "#llvm.linkage<weak>",
    };
    return roll(dice, 4) ? PICK(dice, attributes) : pick_type(dice);
}

const char *pick_number(uint64_t *dice)
{
    static const char *const numbers[] = {
        "0", "0", "1", "1", "2", "3", "4", "5", "7", "8", "16", "31", "32", "33", "63", "64", "65",
        "-1", "-1", "-2", "-3", "127", "128", "255", "256", "4096", "32767", "65536", "16777216",
        "1073741824", "2147483647", "2147483648", "-2147483648", "4294967295", "4294967296",
        "1152921504606846976", "4611686018427387904", "9223372036854775807",
        "-9223372036854775807", "-9223372036854775808", "18446744073709551615",
        "0.0", "-0.0", "1.0e300", "-1.0e19", "4.9e-324", "0x7FC00000", "0xFFF0000000000000", "?",
    };
    return PICK(dice, numbers);
}

const char *pick_keyword(uint64_t *dice)
{
    static const char *const keywords[] = {
        "eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge", "oeq", "uno", "true",
        "false", "private", "internal", "external", "weak", "constant", "unsigned", "volatile",
        "attributes", "else", "to", "loc", "module", "return", "SUM", "PROD", "MIN", "BXOR", "LAND",
    };
    return PICK(dice, keywords);
}
/* clang-format on */
