#include "names.h"

#include <string.h>

#include "lines.h"

size_t names_find(const spl_names *names, const char *name)
{
    size_t index = 0;
    while (index < spl_names_count(names) && strcmp(spl_names_name(names, index), name) != 0)
        index++;
    return index;
}

void print_type(FILE *stream, const char *subject, const spl_names *names, size_t index)
{
    int length = (int)strcspn(subject, "\n");
    const char *rest = subject + length;
    fprintf(stream, "%.*s%s :: %s\n", length, subject, rest[strspn(rest, "\n")] ? " ..." : "",
            spl_names_type(names, index));
    if (spl_names_is_lifted(names, index))
        fputs("  -- lifted: it also takes traces and vectors\n", stream);
}

void print_documentation(const spl_names *names, size_t index)
{
    const char *name = spl_names_name(names, index), *usage = spl_names_usage(names, index);
    print_type(stdout, name, names, index);
    if (strcmp(name, usage) != 0)
        printf("%s\n", usage);
    for (const char *line = spl_names_comment(names, index); *line; line += *line == '\n') {
        int length = (int)strcspn(line, "\n");
        printf("  %.*s\n", length, line);
        line += length;
    }
    const char *file = spl_names_file(names, index);
    if (spl_names_origin(names, index) == SPL_ORIGIN_PRELUDE)
        printf("From %s, under %s.\n", file, spl_names_heading(names, index));
    else if (spl_names_origin(names, index) == SPL_ORIGIN_LIBRARY)
        printf("From the library %s, under %s.\n", file, spl_names_heading(names, index));
    else if (g_str_has_prefix(file, "<"))
        puts("Defined at the prompt.");
    else
        printf("Defined at %s:%u.\n", file, spl_names_line(names, index));
}

static const char *title_of(const spl_names *names, size_t index)
{
    const char *heading = spl_names_heading(names, index);
    bool is_imported = spl_names_origin(names, index) == SPL_ORIGIN_IMPORT;
    return is_imported && !*heading ? spl_names_file(names, index) : heading;
}

size_t print_names(const spl_names *names, bool of_prelude)
{
    size_t count = 0;
    const char *last_title = "";
    for (size_t i = 0; i < spl_names_count(names); i++) {
        if ((spl_names_origin(names, i) == SPL_ORIGIN_PRELUDE) != of_prelude)
            continue;
        const char *title = title_of(names, i);
        if (strcmp(title, last_title) != 0)
            printf(*title ? "%s-- %s\n" : "%s%s", count ? "\n" : "", title);
        printf("%s :: %s\n", spl_names_name(names, i), spl_names_type(names, i));
        last_title = title;
        count++;
    }
    return count;
}
