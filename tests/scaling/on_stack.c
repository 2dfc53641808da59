/* on_stack KIB FILE: all that the library can do with a module, on a stack of exactly that size.
 * Prints the verdict and what one simulated process prints, or why a step failed. */
#include <spmd/spmd.h>

#include <pthread.h>
#include <stdlib.h>

struct job {
    size_t stack_size;
    const char *path;
    bool is_done;
};

static bool discard(void *user, const char *bytes, size_t length)
{
    (void)user, (void)bytes, (void)length;
    return true;
}

static void print_output(void *user, uint32_t rank, int stream, const char *bytes, size_t length)
{
    (void)user, (void)rank, (void)stream;
    fwrite(bytes, 1, length, stdout);
}

static bool transform(spmd_module *module)
{
    for (size_t i = 0; spmd_pass_get_name(i); i++)
        if (spmd_module_run_pass(module, spmd_pass_get_name(i)))
            return false;
    return !spmd_module_print(module, 0, discard, NULL) &&
           !spmd_module_print(module, SPMD_PRINT_GENERIC, discard, NULL);
}

static bool try_everything(spmd_context *context, const char *path)
{
    spmd_module *copy = spmd_module_create(context);
    spmd_module *module = spmd_module_parse_file(context, path);
    if (!module || spmd_module_link(copy, module) || !transform(copy) ||
        spmd_module_lower(copy, NULL, discard, NULL))
        return false;
    const spmd_report *report = spmd_module_check(module, NULL);
    if (!report)
        return false;
    puts(spmd_report_get_verdict(report) == SPMD_VERDICT_VERIFIED ? "verified" : "not verified");
    return spmd_module_run(module, NULL, 1, print_output, NULL) != NULL;
}

static void *run_job(void *argument)
{
    struct job *job = argument;
    spmd_context *context = spmd_context_create();
    spmd_context_set_stack_size(context, job->stack_size);
    job->is_done = try_everything(context, job->path);
    if (!job->is_done)
        puts(spmd_diagnostic_get_message(spmd_context_get_diagnostic(context, 0)));
    spmd_context_destroy(context);
    return NULL;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    struct job job = {strtoul(argv[1], NULL, 10) * 1024, argv[2], false};
    pthread_attr_t attributes;
    pthread_t thread;
    if (pthread_attr_init(&attributes) || pthread_attr_setstacksize(&attributes, job.stack_size) ||
        pthread_create(&thread, &attributes, run_job, &job) || pthread_join(thread, NULL))
        return 2;
    pthread_attr_destroy(&attributes);
    return job.is_done ? 0 : 1;
}
