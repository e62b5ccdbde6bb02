#include "encoding.h"

#include <errno.h>
#include <iconv.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK = 1 << 14, MOST_GROWTH = 4 };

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

static bool is_ascii(const char *bytes, size_t size)
{
    unsigned char all = 0;
    for (size_t i = 0; i < size; i++)
        all |= (unsigned char)bytes[i];
    return all < 0x80;
}

/* Whether all of `file` is text in that encoding. Its UTF-8 goes to `copy`, unless that is NULL. */
static bool decode(FILE *file, const char *encoding, FILE *copy)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    rewind(file);
    char input[BLOCK], output[MOST_GROWTH * BLOCK];
    size_t left = 0;
    bool is_text = true;
    for (size_t size; is_text && (size = fread(input + left, 1, BLOCK - left, file));) {
        left += size;
        if (!copy && is_ascii(input, left) && !memchr(input, '\0', left)) {
            left = 0;
            continue;
        }
        char *from = input, *to = output;
        size_t room = sizeof output;
        is_text = iconv(converter, &from, &left, &to, &room) != (size_t)-1 || errno == EINVAL;
        is_text = is_text && !memchr(output, '\0', sizeof output - room);
        if (copy)
            fwrite(output, 1, sizeof output - room, copy);
        memmove(input, from, left);
    }
    iconv_close(converter);
    return is_text && !left && !ferror(file);
}

/* What the first bytes say, or NULL. */
static const char *marked_encoding(const char *start, size_t size)
{
    if (size >= 3 && memcmp(start, "\xEF\xBB\xBF", 3) == 0)
        return "UTF-8";
    if (size < 4)
        return NULL;
    if (memcmp(start, "\xFF\xFE\0\0", 4) == 0)
        return "UTF-32LE";
    if (memcmp(start, "\0\0\xFE\xFF", 4) == 0)
        return "UTF-32BE";
    if (memcmp(start, "\xFF\xFE", 2) == 0 || (start[0] && !start[1] && !start[3]))
        return "UTF-16LE";
    if (memcmp(start, "\xFE\xFF", 2) == 0 || (!start[0] && start[1] && !start[2]))
        return "UTF-16BE";
    return NULL;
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

static enum exit_status make_utf8(FILE **file, const char *path)
{
    char start[4];
    const char *encoding = marked_encoding(start, fread(start, 1, sizeof start, *file));
    if ((!encoding || strcmp(encoding, "UTF-8") == 0) && decode(*file, "UTF-8", NULL))
        return EXIT_DONE;
    FILE *copy = scratch_file();
    if (!copy)
        return EXIT_PROGRAM;
    bool is_text = decode(*file, encoding ? encoding : "WINDOWS-1252", copy);
    enum exit_status status = exchange(file, copy, path);
    if (status == EXIT_DONE && !is_text)
        return complain(EXIT_PROGRAM, "in a spreadsheet, save it as CSV UTF-8",
                        "%s is not text in %s", path,
                        encoding ? encoding : "UTF-8, UTF-16 or Windows-1252");
    return status;
}

enum exit_status open_as_utf8(const char *path, FILE **text)
{
    FILE *file = strcmp(path, "-") == 0 ? fdopen(dup(STDIN_FILENO), "r") : fopen(path, "r");
    if (!file)
        return cannot_read(path, errno);
    enum exit_status status = make_seekable(&file, path);
    if (status == EXIT_DONE)
        status = make_utf8(&file, path);
    if (status == EXIT_DONE)
        *text = file;
    else
        fclose(file);
    return status;
}
