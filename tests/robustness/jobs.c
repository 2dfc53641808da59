#include "jobs.h"

#include <stdlib.h>
#include <string.h>

/* Leaves the job after a call that failed. The argument is that call. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        (void)(call);                                                                              \
        if (spmd_context_get_status(work->context))                                                \
            return spmd_context_get_status(work->context);                                         \
    } while (0)

static void say(struct work *work, const char *line)
{
    write_text(&work->output, line, strlen(line));
    write_text(&work->output, "\n", 1);
}

static void show_diagnostic(struct work *work, const spmd_diagnostic *diagnostic)
{
    say(work, spmd_diagnostic_get_message(diagnostic));
    for (size_t i = 0; i < spmd_diagnostic_get_note_count(diagnostic); i++)
        show_diagnostic(work, spmd_diagnostic_get_note(diagnostic, i));
}

static void show_report(struct work *work, spmd_report *report)
{
    for (size_t i = 0; i < spmd_report_get_finding_count(report); i++)
        show_diagnostic(work, spmd_report_get_finding(report, i));
    say(work, spmd_report_get_verdict(report) == SPMD_VERDICT_VERIFIED ? "verified" : "not so");
    spmd_report_destroy(report);
}

static spmd_status print(struct work *work)
{
    TRY(spmd_module_print(work->module, 0, write_text, &work->output));
    return spmd_module_print(work->module, SPMD_PRINT_GENERIC, write_text, &work->output);
}

static spmd_status read_file(struct work *work)
{
    spmd_module *module = spmd_module_parse_file(work->context, work->path);
    spmd_status status = spmd_context_get_status(work->context);
    for (size_t i = 0; i < spmd_context_get_diagnostic_count(work->context); i++)
        show_diagnostic(work, spmd_context_get_diagnostic(work->context, i));
    if (module)
        say(work, spmd_op_get_name(spmd_block_get_last_op(spmd_module_get_body(module))));
    spmd_module_destroy(module);
    return status;
}

static spmd_status link_copy(struct work *work)
{
    spmd_module *whole = NULL;
    spmd_module *part = NULL;
    TRY(whole = spmd_module_create(work->context));
    TRY(part = spmd_module_parse(work->context, "part", work->argument, strlen(work->argument)));
    TRY(spmd_module_link(whole, work->module));
    TRY(spmd_module_link(work->module, part));
    spmd_module_destroy(part);
    return print(work);
}

static spmd_status build_constant(struct work *work, spmd_builder *builder, spmd_value *unused)
{
    const spmd_type *type = spmd_value_get_type(unused);
    const spmd_attr *value = NULL;
    spmd_op *op = NULL;
    TRY(value = spmd_attr_create_float(work->context, type, 0.5));
    TRY(spmd_builder_set_location(builder, "built.c", 1, 2));
    TRY(spmd_builder_add_attr(builder, "value", value));
    TRY(spmd_builder_add_result(builder, type));
    TRY(op = spmd_builder_insert(builder, "arith.constant"));
    TRY(spmd_builder_add_operand(builder, spmd_op_get_result(op, 0)));
    TRY(op = spmd_builder_insert(builder, "other.use"));
    TRY(spmd_op_set_operand(work->module, op, 0, unused));
    TRY(value = spmd_attr_create_symbol(work->context, "built"));
    TRY(spmd_op_set_attr(work->module, op, "note", value));
    TRY(spmd_attr_print(work->context, spmd_op_get_attrs(op), write_text, &work->output));
    TRY(spmd_type_print(work->context, type, write_text, &work->output));
    return spmd_op_erase(work->module, op);
}

static spmd_status build(struct work *work)
{
    spmd_builder *builder = NULL;
    const spmd_type *type = NULL;
    const spmd_attr *attr = NULL;
    spmd_op *function = NULL;
    spmd_block *entry = NULL;
    spmd_block *last = NULL;
    spmd_value *argument = NULL;
    TRY(builder = spmd_builder_create(work->module));
    TRY(attr = spmd_attr_create_string(work->context, "built", 5));
    TRY(spmd_builder_add_attr(builder, "sym_name", attr));
    TRY(attr = spmd_attr_parse(work->context, "(f64) -> ()"));
    TRY(spmd_builder_add_attr(builder, "function_type", attr));
    TRY(spmd_builder_add_region(builder));
    TRY(function = spmd_builder_insert(builder, "func.func"));
    TRY(entry = spmd_region_add_block(work->module, spmd_op_get_region(function, 0)));
    TRY(last = spmd_region_add_block(work->module, spmd_op_get_region(function, 0)));
    TRY(type = spmd_type_parse(work->context, "f64"));
    TRY(argument = spmd_block_add_argument(work->module, entry, type));
    TRY(spmd_builder_move_to_end(builder, entry));
    TRY(build_constant(work, builder, argument));
    TRY(spmd_builder_add_successor(builder, last));
    TRY(spmd_builder_insert(builder, "cf.br"));
    TRY(spmd_builder_move_to_end(builder, last));
    TRY(spmd_builder_insert(builder, "func.return"));
    return print(work);
}

static void show_remark(void *work, const char *pass, const spmd_diagnostic *remark)
{
    say(work, pass);
    show_diagnostic(work, remark);
}

static spmd_status run_pass(struct work *work)
{
    spmd_options *options = NULL;
    TRY(options = spmd_options_create(work->context));
    TRY(spmd_options_add_pass(options, work->argument));
    TRY(spmd_options_set_remark_handler(options, show_remark, work));
    TRY(spmd_module_run_passes(work->module, options));
    return spmd_module_print(work->module, 0, write_text, &work->output);
}

static void show_function(void *work, const spmd_op *function, const char *name,
                          const char *through, bool needs_pointer)
{
    (void)function;
    (void)needs_pointer;
    say(work, name);
    say(work, through);
}

static spmd_status analyse(struct work *work)
{
    TRY(spmd_module_visit_collective_functions(work->module, show_function, work));
    TRY(spmd_module_analyse(work->module, NULL));
    spmd_op *root = spmd_module_get_op(work->module);
    for (spmd_op *op = spmd_op_walk(root, root); op; op = spmd_op_walk(root, op)) {
        bool is_multi_valued = false;
        spmd_execution_kind kind = SPMD_EXECUTION_ALL;
        if (spmd_op_get_result_count(op))
            TRY(spmd_value_is_multi_valued(work->module, spmd_op_get_result(op, 0),
                                           &is_multi_valued));
        TRY(spmd_op_get_execution_kind(work->module, op, &kind));
        say(work, is_multi_valued ? "multi-valued" : kind ? "on some" : "on all");
    }
    return SPMD_OK;
}

static spmd_status check(struct work *work)
{
    spmd_options *options = NULL;
    spmd_report *report = NULL;
    TRY(options = spmd_options_create(work->context));
    TRY(spmd_options_set_entry(options, "main"));
    TRY(spmd_options_add_process_count(options, (uint32_t)atoi(work->argument)));
    TRY(report = spmd_module_check(work->module, options));
    const spmd_diagnostic *finding = spmd_report_get_finding(report, 0);
    if (finding) {
        TRY(spmd_options_add_baseline(options, spmd_diagnostic_get_fingerprint(finding),
                                      SPMD_SEVERITY_ERROR));
        TRY(spmd_options_add_baseline_place(options, "another place"));
    }
    show_report(work, report);
    if (finding) {
        TRY(report = spmd_module_check(work->module, options));
        show_report(work, report);
    }
    return SPMD_OK;
}

static void show_output(void *work, uint32_t rank, int stream, const char *bytes, size_t length)
{
    (void)rank;
    (void)stream;
    write_text(&((struct work *)work)->output, bytes, length);
}

static spmd_status simulate(struct work *work)
{
    spmd_options *options = NULL;
    spmd_report *report = NULL;
    TRY(options = spmd_options_create(work->context));
    TRY(spmd_options_add_argument(options, "program"));
    TRY(report = spmd_module_run(work->module, options, 3, show_output, work));
    show_report(work, report);
    return SPMD_OK;
}

static spmd_status draw(struct work *work)
{
    spmd_report_destroy(spmd_module_draw_tasks(work->module, NULL, 2, write_text, &work->output));
    return spmd_context_get_status(work->context);
}

static spmd_status lower(struct work *work)
{
    spmd_options *options = NULL;
    TRY(options = spmd_options_create(work->context));
    TRY(spmd_options_set_target(options, work->argument));
    return spmd_module_lower(work->module, options, write_text, &work->output);
}

#define CALLS "tests/mpi_calls/cases/polygeist.mlir"
#define FAULTY "examples/early-return.mlir"
#define REMOTE "tests/robustness/remote.mlir"
#define RING "examples/ring.mlir"
#define TASKS "tests/robustness/tasks.mlir"

static const struct job jobs[] = {
    {"read", read_file, "tests/text/spmd.mlir", NULL, SPMD_OK, "func"},
    {"read the generic form", read_file, "tests/text/generic.mlir", NULL, SPMD_OK, ""},
    {"refuse a text", read_file, "tests/ir/invalid/symbols.mlir", NULL, SPMD_ERROR_INPUT, "@"},
    {"refuse a path", read_file, "tests/no such file", NULL, SPMD_ERROR_IO, "no such file"},
    {"print", print, "tests/text/task.mlir", NULL, SPMD_OK, "\"task.submit\""},
    {"build", build, FAULTY, NULL, SPMD_OK, "loc(\"built.c\":1:2)"},
    {"link", link_copy, FAULTY, "func.func private @count_items() { return }", SPMD_OK, "@count_"},
    {"convert calls", run_pass, CALLS, "normalise", SPMD_OK, "spmd.recv"},
    {"structure", run_pass, "tests/transforms/cases/loops.mlir", "normalise", SPMD_OK, "scf.while"},
    {"mark values", run_pass, FAULTY, "multi-value", SPMD_OK, "isMultiValued"},
    {"mark kinds", run_pass, FAULTY, "execution-kind", SPMD_OK, "executionKind"},
    {"unroll", run_pass, REMOTE, "unroll", SPMD_OK, "unrolled"},
    {"analyse", analyse, FAULTY, NULL, SPMD_OK, "multi-valued"},
    {"verify", check, RING, "2", SPMD_OK, "verified"},
    {"verify tasks", check, TASKS, "2", SPMD_OK, "verified"},
    {"find a fault", check, FAULTY, "4", SPMD_OK, "allreduce"},
    {"find a deadlock", check, "examples/rules/deadlock-faulty.mlir", "2", SPMD_OK, "recv"},
    {"simulate", simulate, FAULTY, NULL, SPMD_OK, "rank 2 has 1 of 6 items"},
    {"simulate remote memory", simulate, REMOTE, NULL, SPMD_OK, "not so"},
    {"draw tasks", draw, TASKS, NULL, SPMD_OK, "->"},
    {"lower for MPI", lower, FAULTY, "mpi", SPMD_OK, "MPI_Allreduce"},
    {"lower for SHMEM", lower, REMOTE, "shmem", SPMD_OK, "shmem_getmem"},
    {"lower for NCCL", lower, FAULTY, "nccl", SPMD_OK, "ncclAllReduce"},
    {"lower for StarPU", lower, TASKS, "starpu", SPMD_OK, "starpu_mpi_"},
    {"refuse to lower", lower, REMOTE, "nccl", SPMD_ERROR_INPUT, ""},
};

const struct job *job_at(size_t index)
{
    return index < COUNT_OF(jobs) ? &jobs[index] : NULL;
}

void require(bool holds, const struct job *job, const char *claim)
{
    if (!holds) {
        fprintf(stderr, "%s: it is not true that %s\n", job->name, claim);
        abort();
    }
}

struct work prepare_job(const struct job *job, spmd_context *context)
{
    struct work work = {.context = context, .path = job->path, .argument = job->argument};
    work.module = job->run == read_file ? spmd_module_create(context)
                                        : spmd_module_parse_file(context, job->path);
    require(work.module, job, "its file can be read");
    write_text(&work.output, "", 0);
    return work;
}

void clear_work(struct work *work)
{
    spmd_module_destroy(work->module);
    free(work->output.bytes);
}

struct text do_job(const struct job *job, spmd_context *context)
{
    struct work work = prepare_job(job, context);
    require(job->run(&work) == job->status, job, "it has the right status");
    require(strstr(work.output.bytes, job->shows), job, "it has the right output");
    spmd_module_destroy(work.module);
    return work.output;
}
