/* Sample programs, a counting allocator and assertions for the tests of the public API. */
#include "fixture.h"

#include <stdlib.h>

const char faulty_program[] = "func.func @main() {\n"
                              "  spmd.init()\n"
                              "  %world = spmd.commWorld()\n"
                              "  %rank = spmd.getRankInComm(%world)\n"
                              "  %size = spmd.getSizeOfComm(%world)\n"
                              "  %zero = arith.constant 0 : i32\n"
                              "  %is_root = arith.cmpi eq, %rank, %zero : i32\n"
                              "  scf.if %is_root {\n"
                              "    spmd.barrier(%world)\r\n"
                              "  }\n"
                              "  spmd.finalize()\n"
                              "  return\n"
                              "}\n"
                              "func.func @quiet() {\n"
                              "  return\n"
                              "}\n";

const char correct_program[] =
    "func.func private @total(%comm: !spmd.comm, %data: memref<4xi32>) {\n"
    "  %sum = spmd.constReduceOp() {stringAttr = \"SUM\"}\n"
    "  spmd.allreduce(%comm, %data, %data, %sum)\n"
    "  return\n"
    "}\n"
    "func.func @main() -> i32 {\n"
    "  %zero = arith.constant 0 : i32\n"
    "  %one = arith.constant 1 : i32\n"
    "  %nobody = arith.constant -2 : i32\n"
    "  %first = arith.constant 0 : index\n"
    "  spmd.init()\n"
    "  %world = spmd.commWorld()\n"
    "  %size = spmd.getSizeOfComm(%world)\n"
    "  %data = memref.alloca() : memref<4xi32>\n"
    "  %step = memref.alloca() : memref<i32>\n"
    "  memref.store %zero, %step[] : memref<i32>\n"
    "  cf.br ^test\n"
    "^test:\n"
    "  %now = memref.load %step[] : memref<i32>\n"
    "  %more = arith.cmpi slt, %now, %size : i32\n"
    "  cf.cond_br %more, ^body, ^done\n"
    "^body:\n"
    "  memref.store %now, %data[%first] : memref<4xi32>\n"
    "  call @total(%world, %data) : (!spmd.comm, memref<4xi32>) -> ()\n"
    "  %next = arith.addi %now, %one : i32\n"
    "  memref.store %next, %step[] : memref<i32>\n"
    "  cf.br ^test\n"
    "^done:\n"
    "  spmd.send(%world, %data, %nobody, %zero)\n"
    "  printf.print_format \"{} steps\\n\", %now : i32\n"
    "  spmd.finalize()\n"
    "  return %zero : i32\n"
    "}\n";

int open_context(void **state)
{
    *state = spmd_context_create();
    return *state ? 0 : -1;
}

int close_context(void **state)
{
    spmd_context_destroy(*state);
    return 0;
}

bool capture_text(void *user, const char *bytes, size_t length)
{
    struct capture *capture = user;
    assert_true(length < sizeof capture->text - capture->length);
    memcpy(capture->text + capture->length, bytes, length);
    capture->length += length;
    capture->text[capture->length] = '\0';
    return true;
}

union block_header {
    size_t size;
    max_align_t alignment;
};

void *allocate_from_ledger(void *user, void *block, size_t size)
{
    struct ledger *ledger = user;
    union block_header *header = block ? (union block_header *)block - 1 : NULL;
    if (size && ++ledger->allocations == ledger->fail_at)
        return NULL;
    ledger->live_bytes += size - (header ? header->size : 0);
    if (!size) {
        free(header);
        return NULL;
    }
    union block_header *resized = realloc(header, sizeof *header + size);
    if (!resized)
        abort();
    resized->size = size;
    return resized + 1;
}

spmd_module *parse(spmd_context *context, const char *text)
{
    spmd_module *module = spmd_module_parse(context, "input.mlir", text, strlen(text));
    if (!module)
        fail_msg("%s", spmd_diagnostic_get_message(spmd_context_get_diagnostic(context, 0)));
    return module;
}

spmd_op *find_op(const spmd_module *module, const char *name)
{
    spmd_op *root = spmd_module_get_op(module);
    spmd_op *op = root;
    while (op && strcmp(spmd_op_get_name(op), name) != 0)
        op = spmd_op_walk(root, op);
    assert_non_null(op);
    return op;
}

void assert_failure(const spmd_context *context, spmd_status status, const char *message_part)
{
    assert_int_equal(spmd_context_get_status(context), status);
    const char *message = spmd_diagnostic_get_message(spmd_context_get_diagnostic(context, 0));
    if (!message || !strstr(message, message_part))
        fail_msg("'%s' is not in '%s'", message_part, message ? message : "");
}
