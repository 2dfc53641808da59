/* Options, tokens, classes of characters, argument lists and dates. */
#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void say(const char *format, ...)
{
    char line[24];
    va_list list;
    va_start(list, format);
    printf("%d %s|", vsnprintf(line, sizeof line, format, list), line);
    va_end(list);
    va_start(list, format);
    vprintf(format, list);
    va_end(list);
}

static void read_options(int count, char **words)
{
    static int is_quiet;
    static const struct option options[] = {{"size", required_argument, NULL, 's'},
                                            {"quiet", no_argument, &is_quiet, 1},
                                            {"level", optional_argument, NULL, 'l'},
                                            {0}};
    int which = -1;
    for (int option = 0; (option = getopt_long(count, words, ":abs:l::", options, &which)) != -1;)
        printf("%d %s %d %d\n", option, optarg ? optarg : "-", which, is_quiet);
    while (optind < count)
        printf("operand %s\n", words[optind++]);
}

static void cut_tokens(void)
{
    char first[] = ",a,,bc d,";
    char second[] = "x=1;;y=2";
    char *rest = second;
    char *position = NULL;
    for (char *token = strtok(first, ", "); token; token = strtok(NULL, ", "))
        printf("(%s)", token);
    for (char *token = NULL; (token = strsep(&rest, ";"));) {
        const char *key = strtok_r(token, "=", &position);
        printf("[%s:%s]", key ? key : "", key ? strtok_r(NULL, "=", &position) : "");
    }
}

int main(int count, char **words)
{
    read_options(count, words);
    cut_tokens();
    for (int byte = -1; byte < 130; byte++)
        printf("%d%d%d%d%d%d%d%d ", !isalpha(byte), !isxdigit(byte), !isspace(byte), !ispunct(byte),
               !isprint(byte), !iscntrl(byte), !isblank(byte), toupper(byte));
    say("%s %*d %.3f %ld %c\n", "several words", 5, -42, 2.5, 1L << 40, 'x');
    errno = 0;
    long number = strtol("99999999999999999999", NULL, 10);
    printf("%ld %d\n", number, errno == ERANGE);
    time_t moment = 1709210096;
    char date[32];
    printf("%zu %s %s", strftime(date, sizeof date, "%Y-%m-%d %H:%M %j", gmtime(&moment)), date,
           asctime(gmtime(&moment)));
    return 0;
}
