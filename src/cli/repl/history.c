#include "history.h"

#include <glib.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LINES_KEPT = 1000 };

/* The XDG base directory rules have a relative path ignored. */
static char *find_file(void)
{
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (state && *state == '/')
        return g_strconcat(state, "/splc/history", NULL);
    return home && *home ? g_strconcat(home, "/.local/state/splc/history", NULL) : NULL;
}

History *history_open(void)
{
    History *lines = history_init();
    if (!lines)
        return NULL;
    HistEvent event;
    g_autofree char *path = find_file();
    history(lines, &event, H_SETSIZE, LINES_KEPT);
    history(lines, &event, H_SETUNIQUE, 1);
    if (path)
        history(lines, &event, H_LOAD, path);
    return lines;
}

/* It adds to what the file holds now, as another prompt may be open too. */
static void save_line(const char *line)
{
    g_autofree char *path = find_file();
    History *saved = path ? history_open() : NULL;
    if (!saved)
        return;
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, S_IRWXU);
    g_autofree char *temporary = g_strdup_printf("%s.%ld", path, (long)getpid());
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
