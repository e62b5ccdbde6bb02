#include "encoding.h"

#include <errno.h>
#include <iconv.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK = 1 << 14 };

static const char *scratch_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

static enum exit_status refuse_scratch(void)
{
    return complain(EXIT_PROGRAM, "the variable TMPDIR names the folder",
                    "cannot write a scratch file in %s: %s", scratch_folder(), strerror(errno));
}

FILE *scratch_file(void)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/splc-XXXXXX", scratch_folder());
    int descriptor = mkstemp(path);
    FILE *file = descriptor >= 0 && unlink(path) == 0 ? fdopen(descriptor, "w+") : NULL;
    if (!file)
        refuse_scratch();
    return file;
}

enum exit_status scratch_rewind(FILE *scratch)
{
    return ferror(scratch) || fseek(scratch, 0, SEEK_SET) != 0 ? refuse_scratch() : EXIT_DONE;
}

static enum exit_status cannot_read(const char *path, int error)
{
    return complain(EXIT_USAGE, NULL, "cannot read %s: %s", path, strerror(error));
}

bool is_encoding(const char *name)
{
    iconv_t converter = iconv_open("UTF-8", name);
    return (intptr_t)converter != -1 && iconv_close(converter) == 0;
}

/* Whether all of `file` is text in that encoding. Its UTF-8 goes to `copy`. */
static bool convert(FILE *file, const char *encoding, FILE *copy)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    char input[BLOCK], output[BLOCK];
    size_t left = 0;
    bool is_text = true;
    for (bool is_over = false; is_text && !is_over;) {
        size_t size = fread(input + left, 1, BLOCK - left, file), room = sizeof output;
        left += size;
        /* The last call gives up a letter that was held back for an accent to follow. */
        is_over = !left;
        char *from = input, *to = output;
        is_text = iconv(converter, is_over ? NULL : &from, &left, &to, &room) != (size_t)-1 ||
                  errno == E2BIG || (errno == EINVAL && from != input);
        fwrite(output, 1, sizeof output - room, copy);
        memmove(input, from, left);
    }
    iconv_close(converter);
    return is_text;
}

static const struct signature {
    const char *bytes;
    size_t size;
    const char *encoding, *format; /* one or the other */
} signatures[] = {
    {"\xEF\xBB\xBF", 3, "UTF-8", NULL},
    {"\xFF\xFE\0\0", 4, "UTF-32LE", NULL},
    {"\0\0\xFE\xFF", 4, "UTF-32BE", NULL},
    {"\xFF\xFE", 2, "UTF-16LE", NULL},
    {"\xFE\xFF", 2, "UTF-16BE", NULL},
    {"PK\3\4", 4, NULL, "a workbook (.xlsx or .ods) or another zip archive"},
    {"\xD0\xCF\x11\xE0", 4, NULL, "an Excel workbook (.xls)"},
};

static struct signature signature_of(FILE *file)
{
    char start[4];
    size_t size = fread(start, 1, sizeof start, file);
    for (size_t i = 0; i < sizeof signatures / sizeof *signatures; i++)
        if (size >= signatures[i].size &&
            memcmp(start, signatures[i].bytes, signatures[i].size) == 0)
            return signatures[i];
    return (struct signature){0};
}

/* Puts `copy` in the place of `*file`. */
static enum exit_status exchange(FILE **file, FILE *copy, const char *path)
{
    enum exit_status status = ferror(*file) ? cannot_read(path, errno) : scratch_rewind(copy);
    fclose(*file);
    *file = copy;
    return status;
}

static enum exit_status make_seekable(FILE **file, const char *path)
{
    struct stat about;
    if (fstat(fileno(*file), &about) == 0 && S_ISREG(about.st_mode) && ftell(*file) == 0)
        return EXIT_DONE;
    FILE *copy = scratch_file();
    if (!copy)
        return EXIT_PROGRAM;
    /* An endless device must not fill the disk, and no text has four NULs in a row. */
    char block[BLOCK];
    for (size_t size; !ferror(copy) && (size = fread(block, 1, BLOCK, *file));) {
        fwrite(block, 1, size, copy);
        if (size >= 4 && memcmp(block, "\0\0\0\0", 4) == 0)
            break;
    }
    return exchange(file, copy, path);
}

static enum exit_status make_utf8(FILE **file, const char *path, const char *encoding)
{
    struct signature signature = signature_of(*file);
    if (signature.format)
        return complain(EXIT_PROGRAM, "in a spreadsheet, save the sheet as CSV UTF-8",
                        "%s is %s, not a CSV file", path, signature.format);
    encoding = signature.encoding ? signature.encoding : encoding;
    if (!encoding || strcasecmp(encoding, "UTF-8") == 0)
        return EXIT_DONE;
    FILE *copy = scratch_file();
    if (!copy)
        return EXIT_PROGRAM;
    bool is_text = fseek(*file, 0, SEEK_SET) == 0 && convert(*file, encoding, copy);
    enum exit_status status = exchange(file, copy, path);
    if (status == EXIT_DONE && !is_text)
        return complain(EXIT_PROGRAM, NULL, "%s is not text in %s, as %s says", path, encoding,
                        signature.encoding ? "its byte-order mark" : "`--encoding`");
    return status;
}

enum exit_status open_table(const char *path, const char *encoding, FILE **text)
{
    FILE *file = strcmp(path, "-") == 0 ? fdopen(dup(STDIN_FILENO), "r") : fopen(path, "r");
    if (!file)
        return cannot_read(path, errno);
    enum exit_status status = make_seekable(&file, path);
    if (status == EXIT_DONE)
        status = make_utf8(&file, path, encoding);
    if (status == EXIT_DONE)
        *text = file;
    else
        fclose(file);
    return status;
}
