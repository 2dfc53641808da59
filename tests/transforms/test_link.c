/* Linking two modules gives the expected module, or a located error and no change. */
#include "tests/transforms/harness.h"
#include "transforms/link.h"

static void expect_link(struct spmd_context *context, const char *first, const char *second,
                        const char *expected)
{
    struct spmd_module *into = read_module(context, "first", first);
    struct spmd_module *from = read_module(context, "second", second);
    assert_true(spmd_link_modules(into, from));
    spmd_destroy_module(from);
    expect_valid(into);
    assert_string_equal(module_text(into), module_text(read_module(context, "both", expected)));
}

static void expect_refusal(struct spmd_context *context, const char *first, const char *second,
                           const char *message, const char *note)
{
    struct spmd_module *into = read_module(context, "first", first);
    const char *before = module_text(into);
    assert_false(spmd_link_modules(into, read_module(context, "second", second)));
    const struct spmd_diagnostic *error = LAST(context->diagnostics.list);
    assert_string_equal(error->message, message);
    assert_string_equal(spmd_source_of(context, error->location)->path->text, "second");
    assert_int_equal(error->notes.count, 1);
    assert_string_equal(LAST(error->notes).message, note);
    assert_string_equal(spmd_source_of(context, LAST(error->notes).location)->path->text, "first");
    assert_string_equal(module_text(into), before);
}

#define DECLARED "func.func private @f(i32) -> i32\n"
#define DEFINED                                                                                    \
    "func.func @f(%x: i32) -> i32 {\ncf.br ^b\n^a:\nreturn %y : i32\n"                             \
    "^b:\n%y = arith.addi %x, %x : i32\ncf.br ^a\n}\n"
#define CALLER(name, callee) "func.func @" name "() {\ncall @" callee "() : () -> ()\nreturn\n}\n"
#define LOCAL(name) "func.func private @" name "() {\nreturn\n}\n"
#define GLOBAL(linkage, value) "llvm.mlir.global " linkage " @g(" value " : i32) : i32\n"

static void declarations_meet_definitions(void **state)
{
    const char *global = "memref.global @g : memref<i32> = dense<1>\n";
    expect_link(*state, DECLARED, DEFINED, DEFINED);
    expect_link(*state, DEFINED, DECLARED, DEFINED);
    expect_link(*state, DECLARED, DECLARED, DECLARED);
    expect_link(*state, "memref.global @g : memref<i32>\n", global, global);
    expect_link(*state, "llvm.mlir.global external @g() : !llvm.array<0 x i32>\n",
                GLOBAL("external", "1"), GLOBAL("external", "1"));
}

static void private_symbols_are_renamed(void **state)
{
    expect_link(*state, LOCAL("f") CALLER("a", "f"), LOCAL("f") CALLER("b", "f"),
                LOCAL("f") CALLER("a", "f") LOCAL("f.2") CALLER("b", "f.2"));
    expect_link(*state, LOCAL("f") CALLER("a", "f"), DEFINED,
                LOCAL("f.2") CALLER("a", "f.2") DEFINED);
    expect_link(*state, DECLARED, LOCAL("f") CALLER("f.1", "f"),
                DECLARED LOCAL("f.2") CALLER("f.1", "f.2"));
}

/* clang-format off */
#define TASKS(user, suffix)                                                                        \
    "func.func private @one" suffix "(%t: !llvm.ptr) {\nreturn\n}\n"                               \
    "func.func private @two" suffix "(%t: !llvm.ptr, %u: !llvm.ptr) {\nreturn\n}\n"                \
    "func.func private @map" suffix "(%i: index, %r: i32) -> i32 {\nreturn %r : i32\n}\n"          \
    "func.func @" user "(%c: !spmd.comm, %n: index, %r: i32) {\n"                                  \
    "%v = task.create(%c, %n, %n) owner @map" suffix "(%r) : !task.vector<f64>\n"                  \
    "task.reduction %v init @one" suffix " combine @two" suffix "\n"                               \
    "task.submit @one" suffix "(reduce %v[%n])\nreturn\n}\n"
/* clang-format on */

static void functions_of_tasks_are_renamed(void **state)
{
    expect_link(*state, TASKS("a", ""), TASKS("b", ""), TASKS("a", "") TASKS("b", ".4"));
}

static void weak_definitions_give_way(void **state)
{
    expect_link(*state, GLOBAL("weak", "1"), GLOBAL("external", "2"), GLOBAL("external", "2"));
    expect_link(*state, GLOBAL("external", "1"), GLOBAL("weak", "2"), GLOBAL("external", "1"));
    expect_link(*state, GLOBAL("linkonce_odr", "1"), GLOBAL("linkonce_odr", "2"),
                GLOBAL("linkonce_odr", "1"));
    expect_link(*state, GLOBAL("available_externally", "1"), GLOBAL("weak", "2"),
                GLOBAL("weak", "2"));
}

static void module_attributes_are_united(void **state)
{
    expect_link(
        *state, "module attributes {spmd.link = [\"a\", \"b\"]} {}",
        "module attributes {spmd.link = [\"c\", \"a\"], spmd.models = [\"mpi\"]} {}",
        "module attributes {spmd.link = [\"a\", \"b\", \"c\"], spmd.models = [\"mpi\"]} {}");
}

static void clashes_are_refused(void **state)
{
    expect_refusal(*state, DEFINED, LOCAL("new") DEFINED, "'@f' is defined twice",
                   "the other definition is here");
    expect_refusal(*state, DEFINED, "func.func private @f(i64)",
                   "'@f' is a 'func.func' of type '(i64) -> ()' here, which does not match another "
                   "module",
                   "there it is a 'func.func' of type '(i32) -> i32'");
    expect_refusal(*state, "module attributes {spmd.models = [\"mpi\"]} {}",
                   "module attributes {spmd.models = [\"nccl\"]} {}",
                   "'spmd.models' is [\"nccl\"] here, which does not match another module",
                   "there it is [\"mpi\"]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(declarations_meet_definitions),
        cmocka_unit_test(private_symbols_are_renamed),
        cmocka_unit_test(functions_of_tasks_are_renamed),
        cmocka_unit_test(weak_definitions_give_way),
        cmocka_unit_test(module_attributes_are_united),
        cmocka_unit_test(clashes_are_refused),
    };
    return cmocka_run_group_tests(tests, create_context, destroy_context);
}
