/* What a process asks of its surroundings: the environment, clocks, its identity and devices. */
#include "simulator/inputs.h"
#include "simulator/libc/library.h"

#include <math.h>
#include <stdlib.h>

enum {
    START_OF_RUN = 1700000000, /* In seconds since 1970; fixed, so that runs repeat. */
    MICROSECONDS = 1000000,
    NANOSECONDS = 1000000000,
    FIRST_PARENT_ID = 1000,
    FIRST_PROCESS_ID = 100000,
};

/* What launchers set. These are no free inputs: they have to agree with the run. */
static const struct {
    const char *name;
    enum mark mark;
} launcher_variables[] = {
    {"OMPI_COMM_WORLD_RANK", MARK_RANK},
    {"PMI_RANK", MARK_RANK},
    {"PMIX_RANK", MARK_RANK},
    {"SLURM_PROCID", MARK_RANK},
    {"OMPI_COMM_WORLD_SIZE", MARK_SIZE},
    {"PMI_SIZE", MARK_SIZE},
    {"SLURM_NTASKS", MARK_SIZE},
    {"SLURM_NPROCS", MARK_SIZE},
};

static bool is_set_by_launcher(const char *name)
{
    static const char *const prefixes[] = {
        "OMPI_COMM_WORLD_", "MV2_COMM_WORLD_", "MPI_LOCAL", "PMI_", "PMIX_", "SLURM_"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (!strncmp(name, prefixes[i], strlen(prefixes[i])))
            return true;
    return spmd_names_local_input(name);
}

static struct cell first_value_of(struct process *process, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(launcher_variables); i++) {
        enum mark mark = launcher_variables[i].mark;
        uint32_t number = mark == MARK_RANK ? process->rank : process->machine->process_count;
        if (!strcmp(name, launcher_variables[i].name))
            return spmd_create_string(process, spmd_format(process->machine->arena, "%u", number),
                                      (uint8_t)mark);
    }
    if (is_searching(process))
        return is_set_by_launcher(name) ? make_cell(0, MARK_UNKNOWN)
                                        : spmd_read_variable(process, name);
    const char *value = getenv(name);
    return value ? spmd_create_string(process, value, MARK_PLAIN) : plain_cell(0);
}

static void start_variable(struct call *call, struct cell state)
{
    spmd_store_integer(call->process, state, 8, first_value_of(call->process, text_at(call, 0)));
}

/* Doubtful once a variable of a doubtful name has been set. */
static struct cell find_whole_environment(struct call *call)
{
    return spmd_library_state(call, "=", 1, NULL);
}

/* Where the pointer to the value of the variable in the first argument is kept. The name ends at a
 * `=`, and starts the machine's text afterwards. */
static struct cell find_variable(struct call *call)
{
    char *name = text_at(call, spmd_string_argument(call, 0, INT64_MAX));
    name[strcspn(name, "=")] = '\0';
    return spmd_library_state(call, name, 8, is_doubtful(call->mark) ? NULL : start_variable);
}

static void call_getenv(struct call *call)
{
    struct cell value = spmd_load_integer(call->process, find_variable(call), 8);
    struct cell whole = spmd_load_integer(call->process, find_whole_environment(call), 1);
    call->mark = mix_marks(call->mark, mix_marks(value.mark, whole.mark));
    if (!spmd_yields_to_doubt(call))
        spmd_return_cell(call, value);
}

static void set_variable(struct call *call, struct cell variable, struct cell value)
{
    if (is_doubtful(call->mark))
        spmd_store_integer(call->process, find_whole_environment(call), 1,
                           make_cell(0, call->mark));
    else
        spmd_store_integer(call->process, variable, 8, value);
}

static void call_setenv(struct call *call)
{
    struct cell variable = find_variable(call);
    uint8_t name_mark = call->mark;
    struct cell old = spmd_load_integer(call->process, variable, 8);
    bool replaces = spmd_integer_argument(call, 2) != 0;
    const char *text = text_at(call, spmd_string_argument(call, 1, INT64_MAX));
    uint8_t mark = mix_marks(call->mark, replaces ? MARK_PLAIN : old.mark);
    call->mark = name_mark;
    set_variable(call, variable,
                 is_doubtful(mark)       ? make_cell(0, mark)
                 : old.bits && !replaces ? old
                                         : spmd_create_string(call->process, text, mark));
}

/* Also unsetenv, which is the same for a text without a value. */
static void call_putenv(struct call *call)
{
    struct cell variable = find_variable(call);
    size_t skipped = strlen(text_at(call, 0)) + 1;
    bool has_value = skipped < call->process->machine->text.length;
    set_variable(call, variable,
                 has_value ? address_after(spmd_argument(call, 0), (int64_t)skipped)
                           : plain_cell(0));
}

/* Seconds since the run began. */
static double read_clock(struct call *call)
{
    struct cell now = spmd_read_clock(call->process);
    call->mark = now.mark;
    return fmin(real_of_bits(now.bits), (double)INT32_MAX * INT32_MAX / (double)MICROSECONDS);
}

static void call_time(struct call *call)
{
    int64_t seconds = START_OF_RUN + (int64_t)read_clock(call);
    if (spmd_argument(call, 0).bits)
        spmd_store_integer(call->process, spmd_argument(call, 0), 8,
                           make_cell(seconds, call->mark));
    return_integer(call, seconds);
}

static void call_clock(struct call *call)
{
    return_integer(call, (int64_t)(read_clock(call) * (double)MICROSECONDS));
}

/* The variant is the number of fractions in a second. */
static void call_get_time(struct call *call)
{
    struct cell target = spmd_argument(call, variant_of(call) == NANOSECONDS);
    double seconds = 0;
    double fraction = modf(read_clock(call), &seconds);
    /* Processes never read quite the same time. */
    int64_t parts[] = {START_OF_RUN + (int64_t)seconds,
                       ((int64_t)(fraction * variant_of(call)) + call->process->rank) %
                           variant_of(call)};
    for (int64_t i = 0; target.bits && i < 2; i++)
        spmd_store_integer(call->process, address_after(target, 8 * i), 8,
                           make_cell(parts[i], call->mark));
    spmd_return_cell(call, plain_cell(0));
}

static void call_now(struct call *call)
{
    double seconds = fmin(read_clock(call), INT32_MAX);
    return_integer(call,
                   START_OF_RUN * (int64_t)NANOSECONDS + (int64_t)(seconds * (double)NANOSECONDS));
}

static void call_nanosleep(struct call *call)
{
    struct process *process = call->process;
    for (int64_t i = 0; i < 2; i++) {
        struct cell part =
            spmd_load_integer(process, address_after(spmd_argument(call, 0), 8 * i), 8);
        process->clock += (double)zero_extend(part.bits, 32) / (i ? NANOSECONDS : 1);
    }
    return_integer(call, 0);
}

/* The variant is the size of the struct, whose first member is the time used. */
static void call_getrusage(struct call *call)
{
    if (is_searching(call->process)) {
        spmd_call_opaque(call);
        return;
    }
    spmd_fill_memory(call->process, spmd_argument(call, 1), plain_cell(0), variant_of(call));
    spmd_store_integer(call->process, spmd_argument(call, 1), 8,
                       plain_cell((int64_t)read_clock(call)));
    return_integer(call, 0);
}

static void call_sleep(struct call *call)
{
    call->process->clock += (double)zero_extend(spmd_argument(call, 0).bits, 32) / variant_of(call);
    return_integer(call, 0);
}

static void call_getpid(struct call *call)
{
    const char *name =
        variant_of(call) == FIRST_PROCESS_ID ? "the process id" : "the parent's process id";
    spmd_return_cell(call,
                     spmd_read_input(call->process, INPUT_PROCESS_ID, name, variant_of(call)));
}

static void call_gethostname(struct call *call)
{
    int64_t room = limit_argument(call, 1);
    spmd_append_string_at(call, spmd_read_host_name(call->process), INT64_MAX);
    if (spmd_yields_to_doubt(call))
        return;
    int64_t size = (int64_t)call->process->machine->text.length + 1;
    spmd_write_bytes(call, spmd_argument(call, 0), text_at(call, 0),
                     (size_t)(size < room ? size : room));
    spmd_return_cell(call, plain_cell(size <= room ? 0 : -1));
}

static void call_create_stream(struct call *call)
{
    spmd_store_integer(call->process, spmd_argument(call, 0), 8,
                       plain_cell(make_handle(TAG_STREAM, ++call->process->machine->handles_made)));
}

/* A plain run has a device for each process. A search makes no such choice. */
static void call_count_devices(struct call *call)
{
    spmd_store_integer(call->process, spmd_argument(call, 0), 4,
                       make_cell(call->process->machine->process_count,
                                 is_searching(call->process) ? MARK_UNKNOWN : MARK_PLAIN));
}

static void call_set_device(struct call *call)
{
    spmd_store_integer(call->process, spmd_library_state(call, "=device", 4, NULL), 4,
                       spmd_argument(call, 0));
}

static void call_get_device(struct call *call)
{
    struct cell device =
        spmd_load_integer(call->process, spmd_library_state(call, "=device", 4, NULL), 4);
    if (is_searching(call->process))
        device.mark = mix_marks(device.mark, MARK_UNKNOWN);
    spmd_store_integer(call->process, spmd_argument(call, 0), 4, device);
}

/* Gives as many bytes as the variant says, of which the program can make nothing. */
static void call_describe(struct call *call)
{
    spmd_fill_memory(call->process, spmd_argument(call, 0),
                     make_cell(0, is_searching(call->process) ? MARK_UNKNOWN : MARK_PLAIN),
                     variant_of(call));
}

/* Calls of the device never fail here. */
static void call_name_error(struct call *call)
{
    if (is_searching(call->process) || spmd_argument(call, 0).bits)
        spmd_call_opaque(call);
    else
        spmd_return_cell(call, spmd_create_string(call->process, "no error", MARK_PLAIN));
}

const struct library_function spmd_system_functions[] = {
    {"getenv", call_getenv, 0, NULL},
    {"setenv", call_setenv, 0, NULL},
    {"putenv", call_putenv, 0, NULL},
    {"unsetenv", call_putenv, 0, NULL},
    {"time", call_time, 0, NULL},
    {"clock", call_clock, 0, NULL},
    {"gettimeofday", call_get_time, MICROSECONDS, NULL},
    {"clock_gettime", call_get_time, NANOSECONDS, NULL},
    {"sleep", call_sleep, 1, NULL},
    {"usleep", call_sleep, MICROSECONDS, NULL},
    {"nanosleep", call_nanosleep, 0, NULL},
    {"_ZNSt6chrono*3nowEv", call_now, 0, NULL},
    {"getrusage", call_getrusage, 144, NULL},
    {"getpagesize", spmd_return_variant, 4096, NULL},
    {"sched_yield", spmd_return_variant, 0, NULL},
    {"cudaEventCreate*", call_describe, 8, NULL},
    {"cudaStreamCreateWithPriority", call_create_stream, 0, NULL},
    {"getpid", call_getpid, FIRST_PROCESS_ID, NULL},
    {"getppid", call_getpid, FIRST_PARENT_ID, NULL},
    {"gethostname", call_gethostname, 0, NULL},
    {"cudaStreamCreate", call_create_stream, 0, NULL},
    {"cudaStreamCreateWithFlags", call_create_stream, 0, NULL},
    {"cudaGetDeviceCount", call_count_devices, 0, NULL},
    {"cudaSetDevice", call_set_device, 0, NULL},
    {"cudaGetDevice", call_get_device, 0, NULL},
    {"cudaGetErrorString", call_name_error, 0, NULL},
    {"ncclGetErrorString", call_name_error, 0, NULL},
    {"ncclGetUniqueId", call_describe, 128, NULL},
    {"ncclGetVersion", call_describe, 4, NULL},
    {0},
};
