/* The routines of BLAS and LAPACK that tiled products and factorisations need, for real numbers. A
 * search does not compute them. */
#include "simulator/libc/library.h"

#include <math.h>

enum {
    ROW_MAJOR = 101,
    COLUMN_MAJOR,
    AS_IS = 111,
    TRANSPOSED,
    CONJUGATED,
    UPPER = 121,
    LOWER,
    NON_UNIT = 131,
    UNIT,
    LEFT = 141,
    RIGHT,
};

struct matrix {
    struct call *call;
    struct cell address;
    int64_t strides[2];
};

/* The letter before the routine's name in `cblas_dgemm` and `dpotrf_`. */
static char precision_of(const struct call *call)
{
    return call->name[strncmp(call->name, "cblas_", 6) ? 0 : 6];
}

static struct spmd_type element_of(const struct call *call)
{
    uint32_t size = precision_of(call) == 's' ? 4 : 8;
    return (struct spmd_type){.kind = TYPE_FLOAT, .width = 8 * size, .size = size};
}

/* A letter for each argument: a real, a pointer, a size, or a choice of order, transposition,
 * upper or lower, diagonal or side. */
static bool begin(struct call *call, const char *letters)
{
    static const char choices[] = "otuds";
    const struct spmd_type *type = function_type(call->callee->op);
    bool fits = !is_searching(call->process) && strchr("sd", precision_of(call)) &&
                type_input_count(type) >= strlen(letters);
    for (uint32_t i = 0; fits && letters[i]; i++) {
        const struct spmd_type *parameter = type->members[i];
        fits = letters[i] == 'r'
                   ? parameter->kind == TYPE_FLOAT && parameter->width == element_of(call).width
               : letters[i] == 'p' ? type_is_buffer(parameter)
                                   : type_is_integer(parameter, 32);
    }
    if (!fits)
        spmd_call_opaque(call);
    for (uint32_t i = 0; fits && letters[i]; i++) {
        int64_t value = spmd_integer_argument(call, i);
        const char *choice = strchr(choices, letters[i]);
        int64_t first = choice ? ROW_MAJOR + 10 * (choice - choices) : 0;
        fits = choice ? value >= first && value <= first + 1 + (letters[i] == 't')
                      : letters[i] != 'n' || value >= 0;
        if (!fits)
            spmd_crash(call->process, "passes %s an invalid argument %u", call->name, i + 1);
    }
    return fits;
}

static int64_t integer(const struct call *call, uint32_t index)
{
    return spmd_argument(call, index).bits;
}

static struct matrix transpose(struct matrix matrix)
{
    return (struct matrix){matrix.call, matrix.address, {matrix.strides[1], matrix.strides[0]}};
}

/* The argument and the leading dimension after it, as a matrix of this size once it is transposed.
 */
static struct matrix read_matrix(struct call *call, uint32_t index, bool is_transposed,
                                 int64_t rows, int64_t columns)
{
    int64_t leading = integer(call, index + 1);
    bool is_by_rows = (integer(call, 0) == ROW_MAJOR) != is_transposed;
    if (leading < 1 || leading < (is_by_rows ? columns : rows))
        spmd_crash(call->process, "passes %s too small a leading dimension as argument %u",
                   call->name, index + 2);
    struct matrix matrix = {call, spmd_argument(call, index), {leading, 1}};
    return is_by_rows ? matrix : transpose(matrix);
}

static struct cell locate(struct matrix matrix, int64_t row, int64_t column)
{
    return spmd_advance(matrix.address,
                        plain_cell(row * matrix.strides[0] + column * matrix.strides[1]),
                        element_of(matrix.call).size);
}

static double get(struct matrix matrix, int64_t row, int64_t column)
{
    struct spmd_type element = element_of(matrix.call);
    struct cell value;
    spmd_load_value(matrix.call->process, locate(matrix, row, column), &element, &value);
    matrix.call->mark = mix_marks(matrix.call->mark, value.mark);
    return real_of_bits(value.bits);
}

static void put(struct matrix matrix, int64_t row, int64_t column, double real)
{
    struct spmd_type element = element_of(matrix.call);
    struct cell value = make_cell(bits_of_real(real), matrix.call->mark);
    spmd_store_value(matrix.call->process, locate(matrix, row, column), &element, &value);
}

/* Of a row of `left` and a column of `right`, from `first` up to `end`. */
static double dot(struct matrix left, int64_t row, struct matrix right, int64_t column,
                  int64_t first, int64_t end)
{
    double sum = 0;
    for (int64_t i = first; i < end && is_running(left.call->process); i++)
        sum += get(left, row, i) * get(right, i, column);
    return sum;
}

/* c = alpha a b + beta c, where a factor of 0 means that its matrices are not read. */
struct product {
    struct matrix a, b, c;
    int64_t rows, columns, depth;
    double alpha, beta;
    int64_t triangle; /* 0 for all of c. */
};

static void multiply(const struct product *product)
{
    const struct process *process = product->c.call->process;
    for (int64_t i = 0; i < product->rows && is_running(process); i++) {
        int64_t end = product->triangle == LOWER ? i + 1 : product->columns;
        for (int64_t j = product->triangle == UPPER ? i : 0; j < end && is_running(process); j++) {
            double sum =
                dot(product->a, i, product->b, j, 0, product->alpha != 0 ? product->depth : 0);
            double old = product->beta != 0 ? get(product->c, i, j) : 0;
            put(product->c, i, j, product->alpha * sum + product->beta * old);
        }
    }
}

static void call_gemm(struct call *call)
{
    if (!begin(call, "ottnnnrpnpnrpn"))
        return;
    struct product product = {.rows = integer(call, 3),
                              .columns = integer(call, 4),
                              .depth = integer(call, 5),
                              .alpha = real_of_bits(integer(call, 6)),
                              .beta = real_of_bits(integer(call, 11))};
    product.a = read_matrix(call, 7, integer(call, 1) != AS_IS, product.rows, product.depth);
    product.b = read_matrix(call, 9, integer(call, 2) != AS_IS, product.depth, product.columns);
    product.c = read_matrix(call, 12, false, product.rows, product.columns);
    multiply(&product);
}

static void call_syrk(struct call *call)
{
    if (!begin(call, "outnnrpnrpn"))
        return;
    struct product product = {.rows = integer(call, 3),
                              .columns = integer(call, 3),
                              .depth = integer(call, 4),
                              .alpha = real_of_bits(integer(call, 5)),
                              .beta = real_of_bits(integer(call, 8)),
                              .triangle = integer(call, 1)};
    product.a = read_matrix(call, 6, integer(call, 2) != AS_IS, product.rows, product.depth);
    product.b = transpose(product.a);
    product.c = read_matrix(call, 9, false, product.rows, product.rows);
    multiply(&product);
}

/* x a = b is solved as its transpose. */
static void call_trsm(struct call *call)
{
    /* The row of this function also stands for trmm. */
    if (!strstr(call->name, "trsm")) {
        spmd_call_opaque(call);
        return;
    }
    if (!begin(call, "osutdnnrpnpn"))
        return;
    bool is_right = integer(call, 1) == RIGHT;
    bool is_transposed = (integer(call, 3) != AS_IS) != is_right;
    bool is_lower = (integer(call, 2) == LOWER) != is_transposed;
    int64_t order = integer(call, is_right ? 6 : 5);
    int64_t columns = integer(call, is_right ? 5 : 6);
    double alpha = real_of_bits(integer(call, 7));
    struct matrix a = read_matrix(call, 8, is_transposed, order, order);
    struct matrix b = read_matrix(call, 10, is_right, order, columns);
    for (int64_t done = 0; done < order * columns && is_running(call->process); done++) {
        int64_t i = is_lower ? done % order : order - 1 - done % order;
        int64_t j = done / order;
        double x = 0;
        if (alpha != 0) {
            x = alpha * get(b, i, j) - dot(a, i, b, j, is_lower ? 0 : i + 1, is_lower ? i : order);
            x /= integer(call, 4) == UNIT ? 1 : get(a, i, i);
        }
        put(b, i, j, x);
    }
}

/* Returns the order of the first minor that is not positive, or 0. */
static int64_t factorise(struct matrix lower, int64_t order)
{
    for (int64_t j = 0; j < order && is_running(lower.call->process); j++) {
        double pivot = 0;
        for (int64_t i = j; i < order && is_running(lower.call->process); i++) {
            double rest = get(lower, i, j) - dot(lower, i, transpose(lower), j, 0, j);
            if (i == j && !(rest > 0))
                return j + 1;
            pivot = i == j ? sqrt(rest) : pivot;
            put(lower, i, j, i == j ? pivot : rest / pivot);
        }
    }
    return 0;
}

static void call_potrf(struct call *call)
{
    if (!begin(call, "ppppp"))
        return;
    struct process *process = call->process;
    int64_t triangle = spmd_load_integer(process, spmd_argument(call, 0), 1).bits | ('a' ^ 'A');
    int64_t order = spmd_load_integer(process, spmd_argument(call, 1), 4).bits;
    int64_t leading = spmd_load_integer(process, spmd_argument(call, 3), 4).bits;
    struct matrix a = {call, spmd_argument(call, 2), {1, leading}};
    int64_t outcome = triangle != 'l' && triangle != 'u' ? -1
                      : order < 0                        ? -2
                      : leading < 1 || leading < order
                          ? -4
                          : factorise(triangle == 'l' ? a : transpose(a), order);
    spmd_store_integer(process, spmd_argument(call, 4), 4, make_cell(outcome, call->mark));
}

const struct library_function spmd_algebra_functions[] = {
    {"cblas_?gemm", call_gemm, 0, NULL},
    {"cblas_?syrk", call_syrk, 0, NULL},
    {"cblas_?tr?m", call_trsm, 0, NULL},
    {"?potrf_", call_potrf, 0, NULL},
    {NULL, NULL, 0, NULL},
};
