/* How much memory a mesh may take. */
#ifndef SPL_PDE_CAPACITY_H
#define SPL_PDE_CAPACITY_H

/* Half of what the process may have. */
double bytes_available(void);

#endif
