/* A hash of all that decides a job's digits, apart from its device. It is taken from the source and
 * the arguments as they were given: a kernel's inputs pass through a machine's own maths library.
 */
#include <string.h>

#include "api/handles.h"
#include "bytes.h"

static uint64_t hash_word(uint64_t hash, uint64_t word)
{
    unsigned char bytes[sizeof word];
    pack_word(&(struct packer){.bytes = bytes}, word);
    return hash_bytes(hash, bytes, sizeof bytes);
}

static uint64_t hash_reals(uint64_t hash, const double *reals, size_t count)
{
    return hash_bytes(hash_word(hash, count), reals, count * sizeof *reals);
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
    size_t length = text ? strlen(text) : 0;
    return hash_bytes(hash_word(hash, length), length ? text : "", length);
}

/* Layout, comments and the names of files do not count. */
static uint64_t hash_tree(uint64_t hash, const struct ast *ast)
{
    hash = hash_word(hash_word(hash, ast->kind), ast->builtin);
    hash = hash_reals(hash_text(hash, ast->name), &ast->number, 1);
    hash = hash_word(hash, ast->children.count);
    for (size_t i = 0; i < ast->children.count; i++)
        hash = hash_tree(hash, ast_child(ast, i));
    return hash;
}

static uint64_t hash_program(uint64_t hash, const struct entry *entry)
{
    definition_list definitions = entry->program->ordered;
    for (size_t i = 0; i < definitions.count; i++) {
        const struct definition *definition = definitions.items[i];
        hash = hash_word(hash_text(hash, definition->name), definition == entry->definition);
        if (definition->body)
            hash = hash_tree(hash, definition->body);
    }
    return hash;
}

static uint64_t hash_arguments(uint64_t hash, const spl_job *job)
{
    for (size_t i = 0; i < spl_job_parameter_count(job); i++) {
        const struct argument *argument = &job->arguments[i];
        bool is_given = argument->is_set && !job->memory[i].is_column;
        hash = hash_word(hash, is_given);
        if (!is_given)
            continue;
        struct shape shape = argument->shape;
        for (unsigned level = 0; level < shape.depth; level++)
            hash = hash_word(hash, shape.lengths[level]);
        hash = hash_reals(hash, shape.depth ? argument->value.table : &argument->value.number,
                          shape_size(shape));
    }
    return hash;
}

static uint64_t hash_greeks(uint64_t hash, const spl_job *job)
{
    struct greek_request request = job->greek_request;
    for (size_t i = 0; i < request.count; i++) {
        hash = hash_word(hash, request.wishes[i].order);
        for (size_t j = 0; j < HIGHEST_ORDER; j++) {
            struct selection own = request.wishes[i].by[j];
            hash = hash_word(hash_word(hash, own.parameter), own.depth);
            hash = hash_word(hash_word(hash, own.indices[0]), own.indices[1]);
        }
    }
    for (size_t i = 0; request.count && i < spl_job_parameter_count(job); i++)
        hash = hash_reals(hash_word(hash, request.options[i].method), &request.options[i].bump, 1);
    return hash;
}

uint64_t job_fingerprint(const spl_job *job)
{
    uint64_t hash = hash_arguments(hash_program(hash_text(0, spl_version()), job->entry), job);
    const uint64_t words[] = {job->paths,          job->seed,
                              job->sampling.rng,   job->sampling.is_antithetic,
                              job->has_bias,       job->numbers_are_inputs,
                              job->training_paths, job->degree,
                              job->has_dt};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        hash = hash_word(hash, words[i]);
    hash = hash_reals(hash, (const double[]){job->dt, job->tolerance}, 2);
    return hash_greeks(hash_reals(hash, job->levels, job->level_count), job);
}

uint64_t spl_job_fingerprint(const spl_job *job)
{
    return job ? hash_word(job_fingerprint(job), job->precision) : 0;
}
