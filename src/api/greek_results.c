/* The Greeks of a result. */
#include "api/result.h"

const char *method_name(enum greek_method method)
{
    static const char *const names[] = {
        [METHOD_NONE] = "none",
        [METHOD_ADJOINT] = "adjoint",
        [METHOD_BUMP] = "bump",
        [METHOD_ONE_SIDED_BUMP] = "one-sided-bump",
        [METHOD_ADJOINT_BUMP] = "adjoint-bump",
    };
    return names[method];
}

void keep_greek_names(struct work *work, struct result_header *header, const struct greeks *greeks)
{
    header->greek_count = greeks ? greeks->list.count : 0;
    const char **names = (const char **)work_keep(work, NULL, header->greek_count * sizeof *names);
    for (size_t i = 0; i < header->greek_count; i++)
        names[i] = keep_string(work, greeks->list.items[i].name);
    header->greek_names = names;
}

void keep_greeks(struct work *work, spl_result *result, const struct way *ways,
                 const struct estimate *estimate)
{
    const struct result_header *header = result->header;
    size_t outputs = header->output_count, count = header->greek_count * outputs;
    result->ways = work_keep(work, ways, header->greek_count * sizeof *ways);
    result->greeks = work_keep(work, NULL, count * sizeof *result->greeks);
    for (size_t i = 0; i < count; i++)
        result->greeks[i] = (struct result_greek){estimate->outputs[outputs + i].mean,
                                                  estimate->errors[outputs + i]};
}

void pack_ways(struct packer *packer, const struct way *ways, size_t count)
{
    for (size_t greek = 0; greek < count; greek++) {
        const struct way *way = &ways[greek];
        pack_word(packer, way->method);
        pack_word(packer, way->doubt);
        for (size_t i = 0; i < HIGHEST_ORDER; i++) {
            pack_real(packer, way->bumps[i]);
            pack_real(packer, way->sides[i]);
        }
    }
}

void unpack_ways(struct unpacker *from, struct way *ways, size_t count)
{
    for (struct way *way = ways; way < ways + count; way++) {
        uint64_t method = unpack_word(from), doubt = unpack_word(from);
        from->is_damaged |= method >= METHOD_COUNT || doubt >= DOUBT_COUNT;
        *way = (struct way){.method = (enum greek_method)(method % METHOD_COUNT),
                            .doubt = (enum doubt)(doubt % DOUBT_COUNT)};
        for (size_t i = 0; i < HIGHEST_ORDER; i++) {
            way->bumps[i] = unpack_real(from);
            double side = unpack_real(from);
            way->sides[i] = (side > 0) - (side < 0);
        }
    }
}

size_t spl_result_greek_count(const spl_result *result)
{
    return result ? result->header->greek_count : 0;
}

const char *spl_result_greek_name(const spl_result *result, size_t greek)
{
    return greek < spl_result_greek_count(result) ? result->header->greek_names[greek] : NULL;
}

static const struct way *way_of(const spl_result *result, size_t index, size_t greek)
{
    bool exists = index < spl_result_output_count(result) && spl_result_greek_name(result, greek);
    return exists ? &result->ways[greek] : NULL;
}

const char *spl_result_greek_method(const spl_result *result, size_t index, size_t greek)
{
    const struct way *way = way_of(result, index, greek);
    return way ? method_name(way->method) : NULL;
}

double spl_result_greek(const spl_result *result, size_t index, size_t greek,
                        spl_greek_figure figure)
{
    const struct way *way = way_of(result, index, greek);
    if (!way || way->method == METHOD_NONE)
        return NAN;
    struct result_greek own = result->greeks[greek * result->header->output_count + index];
    double bump = way->bumps[figure == SPL_GREEK_SECOND_BUMP];
    switch (figure) {
    case SPL_GREEK_MEAN:
        return own.mean;
    case SPL_GREEK_STDERR:
        return stated_error(result, own.errors);
    case SPL_GREEK_WIDENED_STDERR:
        return stated_widened_error(result, own.errors);
    case SPL_GREEK_LOW:
        return own.mean - stated_margin(result, own.errors, BELOW);
    case SPL_GREEK_HIGH:
        return own.mean + stated_margin(result, own.errors, ABOVE);
    case SPL_GREEK_BUMP:
    case SPL_GREEK_SECOND_BUMP:
        return bump > 0 ? bump : NAN;
    }
    return NAN;
}
