/* OpenMP with a team of one thread, locks, and the calls of MPI that have no operation. */
#include "simulator/inputs.h"
#include "simulator/libc/files.h"

#include <errno.h>

enum {
    MOST_SHARED_VARIABLES = 256,
    MOST_WINDOWS = 64,
    WINDOW_RECORD = 16, /* An address and a size. */
    LONGEST_PROCESSOR_NAME = 127,
    LONGEST_COMM_NAME = 63,
};

static void call_fork(struct call *call)
{
    struct cell arguments[MOST_SHARED_VARIABLES];
    uint32_t count = call->count - 1;
    arguments[0] = arguments[1] = spmd_library_state(call, "=thread", 4, NULL);
    for (uint32_t i = 2; i < count && i < MOST_SHARED_VARIABLES; i++)
        arguments[i] = spmd_argument(call, i + 1);
    if (count > MOST_SHARED_VARIABLES ||
        !spmd_call_back(call, spmd_argument(call, 2), arguments, count, NULL, NULL))
        spmd_call_opaque(call);
}

/* In these three the variant is the size of the counter. The one thread gets all iterations. */
static void call_share_loop(struct call *call)
{
    struct process *process = call->process;
    struct cell lower = spmd_load_integer(process, spmd_argument(call, 4), variant_of(call));
    struct cell upper = spmd_load_integer(process, spmd_argument(call, 5), variant_of(call));
    spmd_store_integer(process, spmd_argument(call, 3), 4, plain_cell(1));
    spmd_store_integer(process, spmd_argument(call, 6), variant_of(call),
                       make_cell((int64_t)((uint64_t)upper.bits - (uint64_t)lower.bits + 1),
                                 mix_marks(lower.mark, upper.mark)));
}

/* Words for whether work is left, and for the bounds and the step. */
static struct cell dispatch_word(struct call *call, int64_t word)
{
    return address_after(spmd_library_state(call, "=dispatch", 4 * sizeof(int64_t), NULL),
                         8 * word);
}

static void call_begin_dispatch(struct call *call)
{
    for (uint32_t i = 0; i < 4; i++)
        spmd_store_integer(call->process, dispatch_word(call, i), 8,
                           i ? spmd_argument(call, i + 2) : plain_cell(1));
}

static void call_dispatch(struct call *call)
{
    struct process *process = call->process;
    struct cell is_left = spmd_load_integer(process, dispatch_word(call, 0), 8);
    for (uint32_t i = 0; i < 4 && (is_left.bits || is_doubtful(is_left.mark)); i++)
        spmd_store_integer(process, spmd_argument(call, i + 2), i ? variant_of(call) : 4,
                           spmd_load_integer(process, dispatch_word(call, i), 8));
    spmd_store_integer(process, dispatch_word(call, 0), 8, plain_cell(0));
    spmd_return_cell(call, is_left);
}

static void call_wtime(struct call *call)
{
    spmd_return_cell(call, spmd_read_clock(call->process));
}

static void call_wtick(struct call *call)
{
    spmd_return_cell(call, plain_cell(bits_of_real(1e-6)));
}

/* Only an unknown function can have started another thread. */
static void call_lock(struct call *call)
{
    if (call->process->has_called_unknown)
        spmd_call_opaque(call);
    else
        return_integer(call, 0);
}

/* Writes the machine's text to the argument, and its length to the next. */
static void give_text(struct call *call, uint32_t index)
{
    size_t length = call->process->machine->text.length;
    spmd_write_bytes(call, spmd_argument(call, index), text_at(call, 0), length + 1);
    spmd_store_integer(call->process, spmd_argument(call, index + 1), 4,
                       plain_cell((int64_t)length));
}

static void call_processor_name(struct call *call)
{
    spmd_append_string_at(call, spmd_read_host_name(call->process), LONGEST_PROCESSOR_NAME);
    give_text(call, 0);
}

/* What these give depends on the library, so a search makes no choice. */
static void call_describe(struct call *call)
{
    bool is_error = variant_of(call);
    append_string(&call->process->machine->text, !is_error                     ? "simulator"
                                                 : spmd_argument(call, 0).bits ? "an error"
                                                                               : "no error");
    if (is_searching(call->process))
        spmd_call_opaque(call);
    else
        give_text(call, is_error);
}

static void call_version(struct call *call)
{
    uint8_t mark = is_searching(call->process) ? MARK_UNKNOWN : MARK_PLAIN;
    spmd_store_integer(call->process, spmd_argument(call, 0), 4, make_cell(3, mark));
    spmd_store_integer(call->process, spmd_argument(call, 1), 4, make_cell(1, mark));
}

static void call_error_class(struct call *call)
{
    spmd_store_integer(call->process, spmd_argument(call, 1), 4, spmd_argument(call, 0));
}

/* The numbers are MPICH's. A failure leaves a handle all the same, which nothing need free. */
static void call_open_file(struct call *call)
{
    enum {
        MPI_CREATES = 1,
        MPI_ONLY_READS = 2,
        ERROR_OF_ACCESS = 20,
        ERROR_OF_NO_FILE = 37,
    };
    const char *path = text_at(call, spmd_string_argument(call, 1, INT64_MAX));
    int64_t mode = spmd_integer_argument(call, 2);
    int error = spmd_look_for_file(call, path,
                                   mode & MPI_ONLY_READS ? MODE_READS
                                   : mode & MPI_CREATES  ? MODE_WRITES | MODE_CREATES
                                                         : MODE_WRITES)
                    .error;
    call->process->has_failed_to_open = error != 0;
    spmd_return_cell(call, plain_cell(!error            ? 0
                                      : error == ENOENT ? ERROR_OF_NO_FILE
                                                        : ERROR_OF_ACCESS));
}

static struct cell name_of_comm(struct call *call)
{
    const char *key = spmd_format(call->process->machine->arena, "=name of %llx",
                                  (unsigned long long)spmd_integer_argument(call, 0));
    return spmd_library_state(call, key, LONGEST_COMM_NAME + 1, NULL);
}

static void call_set_name(struct call *call)
{
    spmd_append_string_at(call, spmd_argument(call, 1), LONGEST_COMM_NAME);
    spmd_write_bytes(call, name_of_comm(call), text_at(call, 0),
                     call->process->machine->text.length + 1);
}

static void call_get_name(struct call *call)
{
    enum {
        CODE_OF_WORLD = 0x44000000,
        CODE_OF_SELF
    };
    struct spmd_text *text = &call->process->machine->text;
    int64_t code = spmd_argument(call, 0).bits;
    spmd_append_string_at(call, name_of_comm(call), LONGEST_COMM_NAME);
    if (!text->length && (code == CODE_OF_WORLD || code == CODE_OF_SELF))
        append_string(text, code == CODE_OF_WORLD ? "MPI_COMM_WORLD" : "MPI_COMM_SELF");
    if (!spmd_yields_to_doubt(call))
        give_text(call, 1);
}

/* Records of memory in windows. A null address follows the last. */
static struct cell window_record(struct call *call, int64_t index)
{
    return address_after(
        spmd_library_state(call, "=windows", (MOST_WINDOWS + 1) * (int64_t)WINDOW_RECORD, NULL),
        index * WINDOW_RECORD);
}

/* Returns the number of records. In a plain run no other process can write. */
static int64_t doubt_windows(struct call *call)
{
    struct process *process = call->process;
    int64_t count = 0;
    for (; is_searching(process); count++) {
        struct cell address = spmd_load_integer(process, window_record(call, count), 8);
        struct cell size =
            spmd_load_integer(process, address_after(window_record(call, count), 8), 8);
        if (!address.bits)
            break;
        spmd_blur(process, address, is_doubtful(size.mark) ? INT64_MAX : size.bits, MARK_UNKNOWN);
    }
    return count;
}

static void call_synchronise_window(struct call *call)
{
    doubt_windows(call);
}

static void add_window(struct call *call, struct cell address, struct cell size)
{
    int64_t count = doubt_windows(call);
    if (count == MOST_WINDOWS) {
        spmd_rely_on(call->process, MARK_UNKNOWN);
        return;
    }
    spmd_store_integer(call->process, window_record(call, count), 8, address);
    spmd_store_integer(call->process, address_after(window_record(call, count), 8), 8, size);
}

/* The variant is the position of the memory. */
static void call_expose(struct call *call)
{
    uint32_t index = (uint32_t)variant_of(call);
    add_window(call, spmd_argument(call, index), spmd_argument(call, index + 1));
}

static void call_allocate_window(struct call *call)
{
    struct cell size = spmd_argument(call, 0);
    struct cell address =
        spmd_create_object(call->process, OBJECT_LIBRARY, size, MARK_UNINITIALISED);
    spmd_store_integer(call->process, spmd_argument(call, 4), 8, address);
    add_window(call, address, size);
}

const struct library_function spmd_parallel_functions[] = {
    {"__kmpc_fork_call", call_fork, 0, NULL},
    {"__kmpc_for_static_init_4*", call_share_loop, 4, NULL},
    {"__kmpc_for_static_init_8*", call_share_loop, 8, NULL},
    {"__kmpc_dispatch_init_*", call_begin_dispatch, 0, NULL},
    {"__kmpc_dispatch_next_4*", call_dispatch, 4, NULL},
    {"__kmpc_dispatch_next_8*", call_dispatch, 8, NULL},
    {"__kmpc_global_thread_num", spmd_return_variant, 0, NULL},
    /* The thread is the master, takes each single block, and reduces by itself. */
    {"__kmpc_*", spmd_return_variant, 1, NULL},
    {"omp_get_wtime", call_wtime, 0, NULL},
    {"omp_get_wtick", call_wtick, 0, NULL},
    {"omp_get_*_threads", spmd_return_variant, 1, NULL},
    {"omp_get_num_procs", spmd_return_variant, 1, NULL},
    {"omp_get_thread_limit", spmd_return_variant, 1, NULL},
    {"omp_test_lock", spmd_return_variant, 1, NULL},
    {"omp_*", spmd_return_variant, 0, NULL},
    {"pthread_*_*lock", call_lock, 0, NULL},
    {"MPI_Wtick", call_wtick, 0, NULL},
    {"MPI_Get_processor_name", call_processor_name, 0, NULL},
    {"MPI_Get_library_version", call_describe, false, NULL},
    {"MPI_Error_string", call_describe, true, NULL},
    {"MPI_Get_version", call_version, 0, NULL},
    {"MPI_Error_class", call_error_class, 0, NULL},
    {"MPI_*_create_errhandler", spmd_return_variant, 0, NULL},
    {"MPI_Comm_set_name", call_set_name, 0, NULL},
    {"MPI_Comm_get_name", call_get_name, 0, NULL},
    {"MPI_File_open", call_open_file, 0, NULL},
    {"MPI_File_close", spmd_return_variant, 0, NULL},
    {"MPI_Win_create", call_expose, 0, NULL},
    {"MPI_Win_attach", call_expose, 1, NULL},
    {"MPI_Win_allocate", call_allocate_window, 0, NULL},
    {"MPI_Win_fence", call_synchronise_window, 0, NULL},
    {"MPI_Win_free", call_synchronise_window, 0, NULL},
    {"MPI_Win_sync", call_synchronise_window, 0, NULL},
    {"MPI_Win_*lock*", call_synchronise_window, 0, NULL},
    {"MPI_Win_flush*", call_synchronise_window, 0, NULL},
    {0},
};
