#include "device/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bytes.h"

/* The whole of a seal's file. */
struct seal {
    char name[CACHE_NAME_BYTES];
    char folder[128]; /* the kernel's machine code: AB/CDEF.../name/launch-shape, from the root */
    uint64_t checksum;
};

__attribute__((format(printf, 2, 3))) static bool make_path(char path[PATH_MAX], const char *format,
                                                            ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path, PATH_MAX, format, arguments);
    va_end(arguments);
    return length > 0 && length < PATH_MAX;
}

/* By PoCL's own rules. False if its cache is turned off. */
static bool find_root(char root[PATH_MAX])
{
    const char *is_on = getenv("POCL_KERNEL_CACHE"), *chosen = getenv("POCL_CACHE_DIR");
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (is_on && *is_on != '1')
        return false;
    if (chosen)
        return make_path(root, "%s", chosen);
    if (caches && *caches)
        return make_path(root, "%s/pocl/kcache", caches);
    return home ? make_path(root, "%s/.cache/pocl/kcache", home)
                : make_path(root, "/tmp/pocl/kcache");
}

static int open_seal(const char *root, uint64_t key, int flags)
{
    char path[PATH_MAX];
    return make_path(path, "%s/spl/%016" PRIx64, root, key) ? open(path, flags | O_CLOEXEC, 0666)
                                                            : -1;
}

static bool hash_file(const char *path, uint64_t *hash)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    char block[4096];
    ssize_t size;
    while ((size = read(file, block, sizeof block)) > 0)
        *hash = hash_bytes(*hash, block, (size_t)size);
    close(file);
    return size == 0;
}

/* Over the two files that PoCL reads back, and the seal's own words. */
static bool take_checksum(const char *root, const struct seal *seal, uint64_t key, uint64_t *sum)
{
    char path[PATH_MAX];
    *sum = hash_bytes(key, seal, offsetof(struct seal, checksum));
    return make_path(path, "%s/%s/../../program.bc", root, seal->folder) && hash_file(path, sum) &&
           make_path(path, "%s/%s/%s.so", root, seal->folder, seal->name) && hash_file(path, sum);
}

static bool read_intact_seal(const char *root, uint64_t key, struct seal *seal)
{
    int file = open_seal(root, key, O_RDONLY);
    if (file < 0)
        return false;
    bool is_whole = read(file, seal, sizeof *seal) == sizeof *seal &&
                    !seal->name[sizeof seal->name - 1] && !seal->folder[sizeof seal->folder - 1];
    close(file);
    uint64_t sum = 0;
    return is_whole && take_checksum(root, seal, key, &sum) && sum == seal->checksum;
}

static bool can_keep_seals(const char *root)
{
    char path[PATH_MAX];
    return make_path(path, "%s/spl", root) && (mkdir(path, 0777) == 0 || errno == EEXIST) &&
           access(path, W_OK | X_OK) == 0;
}

cl_int cache_find(const struct device *device, const char *text, const char *name,
                  struct cache_entry *entry)
{
    *entry = (struct cache_entry){0};
    snprintf(entry->name, sizeof entry->name, "%s", name);
    char platform[1024] = "", root[PATH_MAX];
    cl_int code =
        clGetPlatformInfo(device->platform, CL_PLATFORM_NAME, sizeof platform, platform, NULL);
    if (code != CL_SUCCESS || strcmp(platform, "Portable Computing Language") != 0 ||
        device->kind != DEVICE_CPU || !find_root(root))
        return code;

    entry->text_key = hash_bytes(0, text, strlen(text));
    entry->key = hash_bytes(entry->text_key, device->name, strlen(device->name));
    entry->key = hash_bytes(entry->key, device->driver, strlen(device->driver));
    struct seal seal;
    uint64_t random = 0;
    if (read_intact_seal(root, entry->key, &seal)) {
        memcpy(entry->name, seal.name, sizeof seal.name);
    } else if (can_keep_seals(root) && getentropy(&random, sizeof random) == 0) {
        snprintf(entry->name, sizeof entry->name, "%s_%016" PRIx64, name, random);
        entry->needs_seal = true;
    }
    return CL_SUCCESS;
}

/* PoCL names the folder by a hash of its own, which it does not tell. */
static bool find_folder(const char *root, struct seal *seal)
{
    char literal[2 * PATH_MAX], *end = literal, pattern[PATH_MAX];
    for (const char *at = root; *at; *end++ = *at++)
        if (strchr("\\*?[", *at))
            *end++ = '\\';
    *end = '\0';
    if (!make_path(pattern, "%s/*/*/%s/*", literal, seal->name))
        return false;
    glob_t found = {0};
    bool is_found = glob(pattern, GLOB_NOSORT, NULL, &found) == 0 &&
                    (size_t)snprintf(seal->folder, sizeof seal->folder, "%s",
                                     found.gl_pathv[0] + strlen(root) + 1) < sizeof seal->folder;
    globfree(&found);
    return is_found;
}

void cache_seal(struct cache_entry *entry)
{
    char root[PATH_MAX];
    struct seal seal = {0};
    memcpy(seal.name, entry->name, sizeof seal.name);
    if (!entry->needs_seal || !find_root(root) || !find_folder(root, &seal) ||
        !take_checksum(root, &seal, entry->key, &seal.checksum))
        return;
    entry->needs_seal = false;
    /* A reader that sees half of this finds that the checksum fails. */
    int file = open_seal(root, entry->key, O_WRONLY | O_CREAT);
    if (file >= 0) {
        (void)!pwrite(file, &seal, sizeof seal, 0);
        close(file);
    }
    /* An empty file under the text's own key is for cache_has_seen. */
    file = open_seal(root, entry->text_key, O_WRONLY | O_CREAT);
    if (file >= 0)
        close(file);
}

bool cache_has_seen(const char *text)
{
    char root[PATH_MAX];
    int file = find_root(root) ? open_seal(root, hash_bytes(0, text, strlen(text)), O_RDONLY) : -1;
    if (file >= 0)
        close(file);
    return file >= 0;
}
