#include "conventions.h"

#include <string.h>

#include "text.h"

struct mapping *mapping_for(const struct conventions *conventions, const char *column)
{
    struct mapping *found = NULL;
    for (struct mapping *mapping = conventions->mappings; mapping; mapping = mapping->next)
        if (found ? strcmp(mapping->column, column) == 0 : is_same_name(mapping->column, column))
            found = mapping;
    return found;
}

bool mapping_read(const struct mapping *mapping, const char *text, double *value)
{
    size_t index = 0;
    if (!mapping || find_text(&mapping->texts, text, is_same_but_for_case, &index) != 1)
        return false;
    *value = mapping->values[index];
    return true;
}
