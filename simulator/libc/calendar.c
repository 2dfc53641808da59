/* Dates. The simulated machine keeps universal time. */
#include "simulator/libc/library.h"

#include <time.h>

enum {
    SECONDS_A_DAY = 86400,
    DATE_FIELDS = 9,
    SIZE_OF_DATE = 56,
    LONGEST_DATE_TEXT = 1024,
    LAST_YEAR = 9999,
};

static int days_in_year(int year)
{
    return 365 + (year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
}

static int days_in_month(int month, int year)
{
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return days[month] + (month == 1 && days_in_year(year) == 366);
}

/* Returns false if the call has been dealt with. */
static bool read_time(struct call *call, struct tm *date)
{
    struct cell time = spmd_load_integer(call->process, spmd_argument(call, 0), 8);
    int64_t days = time.bits / SECONDS_A_DAY;
    int second = (int)(time.bits % SECONDS_A_DAY);
    int year = 1970;
    call->mark = time.mark;
    *date = (struct tm){.tm_sec = second % 60,
                        .tm_min = second / 60 % 60,
                        .tm_hour = second / 3600,
                        .tm_wday = (int)((days + 4) % 7)};
    for (; days >= days_in_year(year) && year <= LAST_YEAR; year++)
        days -= days_in_year(year);
    if (time.bits < 0 || year > LAST_YEAR || is_doubtful(time.mark)) {
        spmd_call_opaque(call);
        return false;
    }
    date->tm_year = year - 1900;
    date->tm_yday = (int)days;
    for (; days >= days_in_month(date->tm_mon, year); date->tm_mon++)
        days -= days_in_month(date->tm_mon, year);
    date->tm_mday = (int)days + 1;
    return true;
}

/* The fields in the order of glibc's struct. */
static int *field_of(struct tm *date, int64_t index)
{
    int *fields[DATE_FIELDS] = {&date->tm_sec,  &date->tm_min,  &date->tm_hour,
                                &date->tm_mday, &date->tm_mon,  &date->tm_year,
                                &date->tm_wday, &date->tm_yday, &date->tm_isdst};
    return fields[index];
}

static bool read_date(struct call *call, uint32_t index, struct tm *date)
{
    static const int largest[DATE_FIELDS] = {61, 59, 23, 31, 11, LAST_YEAR, 6, 365, 1};
    *date = (struct tm){0};
    for (int64_t i = 0; i + 1 < DATE_FIELDS; i++) {
        struct cell field =
            spmd_load_integer(call->process, address_after(spmd_argument(call, index), 4 * i), 4);
        call->mark = mix_marks(call->mark, field.mark);
        *field_of(date, i) = field.bits < 0 || field.bits > largest[i] ? 0 : (int)field.bits;
    }
    return !spmd_yields_to_doubt(call);
}

/* The second argument, or the library's own memory if there is none. */
static struct cell find_target(struct call *call, const char *name)
{
    return call->count > 1 ? spmd_argument(call, 1)
                           : spmd_library_state(call, name, SIZE_OF_DATE, NULL);
}

static void call_gmtime(struct call *call)
{
    struct tm date;
    if (!read_time(call, &date))
        return;
    struct cell target = find_target(call, "=date");
    spmd_fill_memory(call->process, target, plain_cell(0), SIZE_OF_DATE);
    for (int64_t i = 0; i < DATE_FIELDS; i++)
        spmd_store_integer(call->process, address_after(target, 4 * i), 4,
                           make_cell(*field_of(&date, i), call->mark));
    spmd_return_cell(call, target);
}

/* The variant tells ctime from asctime. */
static void call_ctime(struct call *call)
{
    struct tm date;
    if (!(variant_of(call) ? read_time(call, &date) : read_date(call, 0, &date)))
        return;
    struct spmd_text *text = &call->process->machine->text;
    spmd_append_format(text, "%.3s %.3s%3d %02d:%02d:%02d %d\n",
                       &"SunMonTueWedThuFriSat"[(size_t)date.tm_wday * 3],
                       &"JanFebMarAprMayJunJulAugSepOctNovDec"[(size_t)date.tm_mon * 3],
                       date.tm_mday, date.tm_hour, date.tm_min, date.tm_sec, date.tm_year + 1900);
    struct cell target = find_target(call, "=date text");
    spmd_write_bytes(call, target, text_at(call, 0), text->length + 1);
    spmd_return_cell(call, target);
}

static void call_strftime(struct call *call)
{
    struct tm date;
    char text[LONGEST_DATE_TEXT] = "";
    int64_t room = limit_argument(call, 1);
    const char *format = text_at(call, spmd_string_argument(call, 2, INT64_MAX));
    if (!read_date(call, 3, &date))
        return;
    size_t length =
        strftime(text, room < LONGEST_DATE_TEXT ? (size_t)room : sizeof text, format, &date);
    if (length)
        spmd_write_bytes(call, spmd_argument(call, 0), text, length + 1);
    return_integer(call, (int64_t)length);
}

static void call_difftime(struct call *call)
{
    double later = (double)spmd_integer_argument(call, 0);
    return_integer(call, bits_of_real(later - (double)spmd_integer_argument(call, 1)));
}

const struct library_function spmd_calendar_functions[] = {
    {"gmtime*", call_gmtime, 0, NULL},       {"localtime*", call_gmtime, 0, NULL},
    {"ctime*", call_ctime, true, NULL},      {"asctime*", call_ctime, false, NULL},
    {"strftime", call_strftime, 0, NULL},    {"difftime", call_difftime, 0, NULL},
    {"tzset", spmd_return_variant, 0, NULL}, {0},
};
