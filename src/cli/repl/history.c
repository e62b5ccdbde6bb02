#include "history.h"

#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LINES_KEPT = 1000 };

/* The XDG base directory rules have a relative path ignored. */
static bool find_file(char path[PATH_MAX])
{
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (state && *state == '/')
        return snprintf(path, PATH_MAX, "%s/splc/history", state) < PATH_MAX;
    return home && *home &&
           snprintf(path, PATH_MAX, "%s/.local/state/splc/history", home) < PATH_MAX;
}

History *history_open(void)
{
    History *lines = history_init();
    if (!lines)
        return NULL;
    HistEvent event;
    char path[PATH_MAX];
    history(lines, &event, H_SETSIZE, LINES_KEPT);
    history(lines, &event, H_SETUNIQUE, 1);
    if (find_file(path))
        history(lines, &event, H_LOAD, path);
    return lines;
}

static void make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

/* It adds to what the file holds now, as another prompt may be open too. */
static void save_line(const char *line)
{
    char path[PATH_MAX], temporary[PATH_MAX + 32];
    History *saved = find_file(path) ? history_open() : NULL;
    if (!saved)
        return;
    make_folders(path);
    snprintf(temporary, sizeof temporary, "%s.%ld", path, (long)getpid());
    HistEvent event;
    history(saved, &event, H_ENTER, line);
    if (history(saved, &event, H_SAVE, temporary) < 0 || rename(temporary, path) != 0)
        unlink(temporary);
    history_end(saved);
}

void history_remember(History *lines, const char *line)
{
    HistEvent event;
    history(lines, &event, H_ENTER, line);
    save_line(line);
}
