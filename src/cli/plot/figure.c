#include "figure.h"

#include <string.h>
#include <strings.h>

#include "../common/output.h"
#include "svg.h"

static bool has_suffix(const char *path, const char *suffix)
{
    size_t length = path ? strlen(path) : 0;
    return length >= strlen(suffix) && strcasecmp(path + length - strlen(suffix), suffix) == 0;
}

enum exit_status destination_choose(const struct settings *settings, const char *path,
                                    struct destination *destination)
{
    static const char *const other_images[] = {".png", ".jpg", ".jpeg", ".gif", ".pdf", ".eps"};
    static const char *const other_tables[] = {".json", ".tsv", ".xls", ".xlsx", ".ods"};
    static const char forms[] = "`-o FILE.svg` writes SVG, and `-o FILE.csv` the numbers";
    bool is_svg = has_suffix(path, ".svg");
    if (settings->format == FORMAT_JSON || (settings->format == FORMAT_CSV && is_svg))
        return complain(EXIT_USAGE, forms, "a picture has no %s form",
                        format_names[settings->format]);
    if (has_suffix(path, ".spl"))
        return complain(EXIT_USAGE, "name it FILE.svg or FILE.txt",
                        "%s is a program's name, not a picture's", path);
    for (size_t i = 0; i < sizeof other_images / sizeof *other_images; i++)
        if (has_suffix(path, other_images[i]))
            return complain(EXIT_USAGE, "write FILE.svg, and convert it with rsvg-convert",
                            "a picture is text or SVG, not %s", other_images[i]);
    for (size_t i = 0; i < sizeof other_tables / sizeof *other_tables; i++)
        if (has_suffix(path, other_tables[i]))
            return complain(EXIT_USAGE, forms, "a picture has no %s form", other_tables[i] + 1);

    bool is_csv = settings->format == FORMAT_CSV || has_suffix(path, ".csv");
    struct screen screen = screen_of(path ? NULL : stdout);
    *destination = (struct destination){path,
                                        is_svg   ? AS_SVG
                                        : is_csv ? AS_CSV
                                                 : AS_TEXT,
                                        screen, is_svg ? svg_medium : screen_medium(screen)};
    return EXIT_DONE;
}

enum exit_status figure_write(const struct destination *destination, const struct figure *figure)
{
    struct output output;
    enum exit_status status = output_open(&output, destination->path);
    if (status != EXIT_DONE)
        return status;
    if (destination->form == AS_SVG)
        svg_write(output.stream, figure);
    else
        screen_write(output.stream, destination->screen, figure);
    return output_close(&output);
}
