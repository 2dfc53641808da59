/* A small cache of the text of types and attributes. */
#include "ir/printer.h"

/* Types and attributes are numbered separately, so they count from opposite ends. */
static struct spelling *type_slot(const struct printer *printer, const struct spmd_type *type)
{
    return &printer->spellings[~type->id % RECENT_SPELLINGS];
}

static struct spelling *attr_slot(const struct printer *printer, const struct spmd_attr *attr,
                                  uint32_t variant)
{
    return &printer->spellings[(attr->id + variant) % RECENT_SPELLINGS];
}

static bool repeat(struct printer *printer, const struct spelling *spelling, const void *subject,
                   uint32_t variant)
{
    if (spelling->subject != subject || spelling->variant != variant)
        return false;
    /* Copying a constant size needs no call. */
    append_bytes(&printer->out, spelling->text, sizeof spelling->text);
    printer->out.length -= sizeof spelling->text - spelling->length;
    return true;
}

static void note(const struct printer *printer, struct spelling *spelling, const void *subject,
                 uint32_t variant, size_t start)
{
    size_t length = printer->out.length - start;
    if (length > sizeof spelling->text)
        return;
    spelling->subject = subject;
    spelling->variant = variant;
    spelling->length = (uint32_t)length;
    memcpy(spelling->text, printer->out.bytes + start, length);
}

void spmd_print_type(struct printer *printer, const struct spmd_type *type)
{
    size_t start = printer->out.length;
    if (repeat(printer, type_slot(printer, type), type, 0))
        return;
    spmd_append_type(&printer->out, type);
    note(printer, type_slot(printer, type), type, 0, start);
}

void spmd_print_attr(struct printer *printer, const struct spmd_attr *attr)
{
    size_t start = printer->out.length;
    if (repeat(printer, attr_slot(printer, attr, 0), attr, 0))
        return;
    spmd_append_attr(&printer->out, attr);
    note(printer, attr_slot(printer, attr, 0), attr, 0, start);
}

bool spmd_repeat_dictionary(struct printer *printer, const struct spmd_attr *dictionary,
                            uint32_t variant)
{
    return repeat(printer, attr_slot(printer, dictionary, variant), dictionary, variant);
}

void spmd_note_dictionary(struct printer *printer, const struct spmd_attr *dictionary,
                          uint32_t variant, size_t start)
{
    note(printer, attr_slot(printer, dictionary, variant), dictionary, variant, start);
}
