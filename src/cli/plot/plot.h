/* Draws a job: sample paths of its traces and long vectors, and a histogram of each other output.
 */
#ifndef SPL_CLI_PLOT_PLOT_H
#define SPL_CLI_PLOT_PLOT_H

#include "../common/settings.h"

enum { PATHS_FOR_HISTOGRAMS = 10000 };

/* Writes SVG to a `path` that ends in .svg, the paths to one in .csv, text to any other, and text
 * to standard output for NULL. It reports its own errors. */
enum exit_status plot_job(spl_job *job, const struct settings *settings, uint64_t paths,
                          const char *path);

/* Those that the settings ask for; 0 leaves it to the picture. */
uint64_t plot_paths(const struct settings *settings);

#endif
