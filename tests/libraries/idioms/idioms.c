#include "idioms.h"

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <mpi.h>
#include <pthread.h>
#include <pwd.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

struct options {
    char mode[16];
    int rank;
    int steps;
    char host[MPI_MAX_PROCESSOR_NAME];
    struct timeval start;
    double tolerance;
    char *path;
};

static struct options *new_options(int rank)
{
    struct options *options = calloc(1, sizeof *options);
    int length = 0;
    options->rank = rank;
    MPI_Get_processor_name(options->host, &length);
    gettimeofday(&options->start, NULL);
    return options;
}

IDIOM(short_options)
{
    struct options *options = new_options(rank);
    for (int letter = 0; EITHER(1, rank) && (letter = getopt(count, words, "m:n:p:")) != -1;) {
        if (letter == 'm')
            strncpy(options->mode, optarg, sizeof options->mode - 1);
        else if (letter == 'n')
            options->steps = atoi(optarg);
        else
            options->path = strdup(optarg);
    }
    return !strcmp(options->mode, "all") + options->steps + optind +
           (options->path && strlen(options->path) > 3);
}

IDIOM(long_option_with_flag)
{
    static int is_set;
    static const struct option table[] = {{"set", no_argument, &is_set, 1}, {0}};
    if (EITHER(count > 1, rank))
        getopt_long(count, words, "", table, NULL);
    return is_set;
}

IDIOM(scanned_members)
{
    struct options *options = new_options(rank);
    sscanf(words[count - 1], "%s %d %lf", options->mode, &options->steps, &options->tolerance);
    sscanf(options->host, "node%d", EITHER(&options->rank, &options->steps));
    return options->steps + (options->tolerance > 1) + (int)strlen(options->mode);
}

IDIOM(printed_member)
{
    struct options *options = new_options(rank);
    sprintf(options->host, "out.%d", rank);
    snprintf(options->mode, sizeof options->mode, "%s%d", words[0], EITHER(count, rank));
    return strchr(options->mode, '7') != NULL || options->tolerance > 0;
}

IDIOM(tokens)
{
    struct options *options = new_options(rank);
    char *list = strdup(EITHER(words[count - 1], options->host));
    for (char *token = strtok(list, ","); token; token = strtok(NULL, ","))
        options->steps += atoi(token);
    return options->steps;
}

IDIOM(position_of_tokens)
{
    strtok(words[count - 1], ",");
    if (EITHER(count, rank) > 2)
        strtok(NULL, ",");
    return strtok(NULL, ",") != NULL;
}

IDIOM(checked_number)
{
    char *end = NULL;
    errno = 0;
    long number = strtol(words[count - 1], &end, 10);
    EITHER(, mkdir("results", 0700));
    return errno || *end || number > 4 || isdigit(words[0][0]);
}

IDIOM(lines_of_a_file)
{
    FILE *file = EITHER(fopen(words[count - 1], "r"), stdin);
    char *line = NULL;
    size_t room = 0;
    int sum = 0;
    while (file && getline(&line, &room, file) > 0)
        sum += atoi(line);
    return sum;
}

IDIOM(opened_file)
{
    return fopen("data", EITHER("rb", "w")) != NULL;
}

IDIOM(file_in_a_folder)
{
    char folder[16];
    sprintf(folder, "run%d", EITHER(count, rank));
    chdir(folder);
    return fopen("data", "r") != NULL;
}

IDIOM(header_by_descriptor)
{
    struct options *options = new_options(rank);
    int file = open("data", O_RDONLY);
    int source = EITHER(file, count > 1 ? file : STDIN_FILENO);
    read(source, &options->steps, sizeof options->steps);
    return options->steps;
}

IDIOM(status_of_a_file)
{
    struct {
        struct stat status;
        int steps;
    } run = {.steps = count};
    stat("data", &run.status);
    return EITHER(run.steps, run.status.st_size) > 2;
}

/* A function of which nothing is known could write this. */
int exported_steps;

IDIOM(core_by_system_call)
{
    int core = 0;
    exported_steps = count;
    syscall(SYS_getcpu, &core, NULL, NULL);
    return EITHER(exported_steps, core);
}

IDIOM(folder_by_system_call)
{
    EITHER(syscall(SYS_gettid), syscall(SYS_fchdir, rank));
    return fopen("data", "r") != NULL;
}

IDIOM(folder_by_descriptor)
{
    fchdir(EITHER(count, rank));
    return fopen("data", "r") != NULL;
}

void partition_graph(int part);

IDIOM(random_numbers_of_a_library)
{
    srand(1);
    partition_graph(rank);
    EITHER(srand(1), );
    return rand();
}

IDIOM(address_as_an_integer)
{
    int waiting = 0;
    exported_steps = count;
    ioctl(STDIN_FILENO, FIONREAD, EITHER(&waiting, (unsigned long)&waiting));
    return EITHER(exported_steps, waiting);
}

IDIOM(bytes_from_a_socket)
{
    int words_read[2] = {count, count};
    exported_steps = count;
    recv(socket(AF_UNIX, SOCK_STREAM, 0), words_read, sizeof *words_read, 0);
    return exported_steps + words_read[EITHER(1, 0)];
}

static void format_into(char *text, size_t room, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    vsnprintf(text, room, format, list);
    va_end(list);
}

IDIOM(argument_list)
{
    char text[32];
    format_into(text, sizeof text, "%s.%d", words[0], EITHER(count, rank));
    return (int)strlen(text) > 8;
}

static int pivot;

static int compare_distances(const void *left, const void *right)
{
    assert(left != right);
    return abs(*(const int *)left - pivot) - abs(*(const int *)right - pivot);
}

IDIOM(sorted_array)
{
    int sizes[] = {count, 0, 5};
    pivot = EITHER(count, rank);
    qsort(sizes, 3, sizeof *sizes, compare_distances);
    return sizes[0];
}

static void say_farewell(void)
{
    EITHER(puts("done"), MPI_Barrier(MPI_COMM_WORLD));
}

IDIOM(exit_handler)
{
    if (rank)
        atexit(say_farewell);
    return count;
}

IDIOM(jump)
{
    static jmp_buf place;
    if (setjmp(place) == 0 && rank == 9)
        EITHER(puts("ninth"), longjmp(place, 1));
    return count;
}

static int shared_steps;

IDIOM(parallel_loop)
{
    struct options *options = new_options(rank);
    shared_steps = count;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) {
        options->host[i] = (char)(rank + shared_steps);
        EITHER(, options->steps = i);
    }
    return options->steps + shared_steps;
}

static void *set_steps(void *rank)
{
    shared_steps = *(int *)rank;
    return NULL;
}

IDIOM(joined_thread)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_t thread = pthread_self();
    EITHER(, pthread_create(&thread, NULL, set_steps, &rank));
    shared_steps = count;
    pthread_mutex_lock(&lock);
    return shared_steps;
}

double ddot_(const int *, const double *, const int *, const double *, const int *);
void daxpy_(const int *, const double *, const double *, const int *, double *, const int *);

IDIOM(linear_algebra)
{
    double same[2] = {1, count};
    double own[2] = {1, rank};
    int two = 2;
    int one = 1;
    daxpy_(&two, same, EITHER(same, own), &one, EITHER(own, same), &one);
    return ddot_(&two, same, &one, same, &one) > 4;
}

int cudaMalloc(void **, size_t);
int cudaMemcpy(void *, const void *, size_t, int);
int cudaLaunchKernel(const void *, long, int, long, int, void **, size_t, void *);

IDIOM(kernel)
{
    void *settings = NULL;
    void *field = NULL;
    cudaMalloc(&settings, sizeof count);
    cudaMalloc(&field, sizeof count);
    cudaMemcpy(settings, &count, sizeof count, 1);
    cudaLaunchKernel(NULL, 1, 1, 1, 1, (void *[]){EITHER(&field, &settings), &rank}, 0, NULL);
    cudaMemcpy(&count, settings, sizeof count, 2);
    return count;
}

IDIOM(parallel_file)
{
    MPI_Info hints;
    MPI_File file;
    int version[2];
    int values[2] = {0};
    MPI_Get_version(&version[0], &version[1]);
    MPI_Info_create(&hints);
    MPI_Info_set(hints, "striping_factor", "4");
    MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_RDWR, hints, &file);
    MPI_File_write_at(file, rank, &count, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_read_all(file, values, 2, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    MPI_Info_free(&hints);
    return version[0] + EITHER(count, values[1]);
}

int cudaMemcpyToSymbol(const void *, const void *, size_t, size_t, int);

IDIOM(memory_known_to_the_device)
{
    static void *symbol;
    int *managed = malloc(sizeof *managed);
    EITHER(, cudaMemcpyToSymbol(&symbol, &managed, sizeof managed, 0, 1));
    *managed = count;
    cudaLaunchKernel(NULL, 1, 1, 1, 1, (void *[]){&rank}, 0, NULL);
    return *managed;
}

IDIOM(attribute)
{
    int steps = count;
    int *kept = NULL;
    int key = 0;
    int is_set = 0;
    MPI_Comm_create_keyval(NULL, NULL, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_WORLD, key, EITHER(&rank, &steps));
    MPI_Comm_get_attr(MPI_COMM_WORLD, key, &kept, &is_set);
    *kept = rank;
    return steps;
}

IDIOM(name_of_the_user)
{
    return strcmp(EITHER(words[0], getpwuid(0)->pw_name), "root");
}
