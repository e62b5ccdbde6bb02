/* What comes before a kernel whose groups have one work-item. PoCL builds it sooner if it sees no
 * barrier, and no code for larger groups. */
#undef get_local_size
#undef get_local_id
#undef barrier
#define get_local_size(dimension) ((size_t)1)
#define get_local_id(dimension) ((size_t)0)
#define barrier(fence) ((void)0)
