#include "ir/mpi_dialect.h"

static const struct mpi_signature signatures[OP_KIND_COUNT] = {
    [OP_MPI_INIT] = {"", "e", OP_INIT},
    [OP_MPI_FINALIZE] = {"", "e", OP_FINALIZE},
    [OP_MPI_COMM_WORLD] = {"", "c", OP_COMM_WORLD},
    [OP_MPI_COMM_RANK] = {"c", "ei", OP_RANK},
    [OP_MPI_COMM_SIZE] = {"c", "ei", OP_SIZE},
    [OP_MPI_COMM_SPLIT] = {"ckK", "ec", OP_COMM_SPLIT},
    [OP_MPI_SEND] = {"stpc", "e", OP_SEND},
    [OP_MPI_RECV] = {"rtpc", "e", OP_RECV},
    [OP_MPI_ISEND] = {"stpc", "eq", OP_SEND},
    [OP_MPI_IRECV] = {"rtpc", "eq", OP_RECV},
    [OP_MPI_WAIT] = {"q", "e", OP_WAIT},
    [OP_MPI_BARRIER] = {"c", "e", OP_BARRIER},
    [OP_MPI_ALLREDUCE] = {"src", "e", OP_ALLREDUCE},
    [OP_MPI_RETVAL_CHECK] = {"e", "f", OP_UNKNOWN},
    [OP_MPI_ERROR_CLASS] = {"e", "e", OP_UNKNOWN},
};

const char *const spmd_mpi_error_classes[MPI_ERROR_CLASS_COUNT] = {"MPI_SUCCESS",
                                                                   "MPI_ERR_ACCESS",
                                                                   "MPI_ERR_AMODE",
                                                                   "MPI_ERR_ARG",
                                                                   "MPI_ERR_ASSERT",
                                                                   "MPI_ERR_BAD_FILE",
                                                                   "MPI_ERR_BASE",
                                                                   "MPI_ERR_BUFFER",
                                                                   "MPI_ERR_COMM",
                                                                   "MPI_ERR_CONVERSION",
                                                                   "MPI_ERR_COUNT",
                                                                   "MPI_ERR_DIMS",
                                                                   "MPI_ERR_DISP",
                                                                   "MPI_ERR_DUP_DATAREP",
                                                                   "MPI_ERR_ERRHANDLER",
                                                                   "MPI_ERR_FILE",
                                                                   "MPI_ERR_FILE_EXISTS",
                                                                   "MPI_ERR_FILE_IN_USE",
                                                                   "MPI_ERR_GROUP",
                                                                   "MPI_ERR_INFO",
                                                                   "MPI_ERR_INFO_KEY",
                                                                   "MPI_ERR_INFO_NOKEY",
                                                                   "MPI_ERR_INFO_VALUE",
                                                                   "MPI_ERR_IN_STATUS",
                                                                   "MPI_ERR_INTERN",
                                                                   "MPI_ERR_IO",
                                                                   "MPI_ERR_KEYVAL",
                                                                   "MPI_ERR_LOCKTYPE",
                                                                   "MPI_ERR_NAME",
                                                                   "MPI_ERR_NO_MEM",
                                                                   "MPI_ERR_NO_SPACE",
                                                                   "MPI_ERR_NO_SUCH_FILE",
                                                                   "MPI_ERR_NOT_SAME",
                                                                   "MPI_ERR_OP",
                                                                   "MPI_ERR_OTHER",
                                                                   "MPI_ERR_PENDING",
                                                                   "MPI_ERR_PORT",
                                                                   "MPI_ERR_PROC_ABORTED",
                                                                   "MPI_ERR_QUOTA",
                                                                   "MPI_ERR_RANK",
                                                                   "MPI_ERR_READ_ONLY",
                                                                   "MPI_ERR_REQUEST",
                                                                   "MPI_ERR_RMA_ATTACH",
                                                                   "MPI_ERR_RMA_CONFLICT",
                                                                   "MPI_ERR_RMA_FLAVOR",
                                                                   "MPI_ERR_RMA_RANGE",
                                                                   "MPI_ERR_RMA_SHARED",
                                                                   "MPI_ERR_RMA_SYNC",
                                                                   "MPI_ERR_ROOT",
                                                                   "MPI_ERR_SERVICE",
                                                                   "MPI_ERR_SESSION",
                                                                   "MPI_ERR_SIZE",
                                                                   "MPI_ERR_SPAWN",
                                                                   "MPI_ERR_TAG",
                                                                   "MPI_ERR_TOPOLOGY",
                                                                   "MPI_ERR_TRUNCATE",
                                                                   "MPI_ERR_TYPE",
                                                                   "MPI_ERR_UNKNOWN",
                                                                   "MPI_ERR_UNSUPPORTED_DATAREP",
                                                                   "MPI_ERR_UNSUPPORTED_OPERATION",
                                                                   "MPI_ERR_VALUE_TOO_LARGE",
                                                                   "MPI_ERR_WIN",
                                                                   "MPI_ERR_LASTCODE"};

const char *const spmd_mpi_operators[MPI_OPERATOR_COUNT] = {
    "MPI_OP_NULL", "MPI_MAX", "MPI_MIN",  "MPI_SUM",  "MPI_PROD",   "MPI_LAND",   "MPI_BAND",
    "MPI_LOR",     "MPI_BOR", "MPI_LXOR", "MPI_BXOR", "MPI_MINLOC", "MPI_MAXLOC", "MPI_REPLACE"};

const struct mpi_signature *spmd_mpi_signature_of(enum op_kind kind)
{
    return signatures[kind].operands ? &signatures[kind] : NULL;
}

uint32_t spmd_count_written_mpi_types(const struct mpi_signature *signature)
{
    return (uint32_t)strcspn(signature->operands, "c");
}

const char *spmd_mpi_type_name(enum role role)
{
    switch (role) {
    case ROLE_COMM:
        return "!mpi.comm";
    case ROLE_ERROR:
        return "!mpi.retval";
    case ROLE_REQUEST:
        return "!mpi.request";
    case ROLE_STATUS:
        return "!mpi.status";
    default:
        return NULL;
    }
}

enum role spmd_mpi_type_role(const struct spmd_type *type)
{
    for (const char *role = MPI_TYPE_ROLES; type->kind == TYPE_OPAQUE && *role; role++)
        if (string_is(type->text, spmd_mpi_type_name((enum role) * role)))
            return (enum role) * role;
    return 0;
}

/* What follows `wanted` in the text, apart from spaces; or NULL if the text is or starts otherwise.
 */
static const char *skip_piece(const char *text, const char *wanted)
{
    if (!text)
        return NULL;
    text += strspn(text, " ");
    return strncmp(text, wanted, strlen(wanted)) ? NULL : text + strlen(wanted);
}

int spmd_mpi_error_class_of(const struct spmd_attr *attr)
{
    if (attr->kind != ATTR_OPAQUE || attr->type)
        return -1;
    /* Like any dialect's attribute, it may also be written `#mpi<errclass<...>>`. */
    const char *wrapped = skip_piece(skip_piece(attr->text->text, "#mpi<"), "errclass");
    const char *name =
        skip_piece(wrapped ? wrapped : skip_piece(attr->text->text, "#mpi.errclass"), "<");
    for (int i = 0; i < MPI_ERROR_CLASS_COUNT; i++) {
        const char *rest = skip_piece(skip_piece(name, spmd_mpi_error_classes[i]), ">");
        rest = wrapped ? skip_piece(rest, ">") : rest;
        if (rest && !*rest)
            return i;
    }
    return -1;
}
