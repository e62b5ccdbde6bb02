/* A hash of all that decides a job's digits, apart from its device. It is taken from the source and
 * the arguments as they were given: a kernel's inputs pass through a machine's own maths library.
 */
#include "bytes.h"
#include "engine/job.h"

static uint64_t hash_reals(uint64_t hash, const double *reals, size_t count)
{
    return hash_bytes(hash_word(hash, count), reals, count * sizeof *reals);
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

static uint64_t hash_program(uint64_t hash, const struct program *program,
                             const struct entry *entry)
{
    if (program->below)
        hash = hash_program(hash, program->below, entry);
    definition_list definitions = program->ordered;
    for (size_t i = 0; i < definitions.count; i++) {
        const struct definition *definition = definitions.items[i];
        hash = hash_word(hash_text(hash, definition->name), definition == entry->definition);
        if (definition->body)
            hash = hash_tree(hash, definition->body);
    }
    return hash;
}

static uint64_t hash_arguments(uint64_t hash, const struct job *job)
{
    for (size_t i = 0; i < job->entry->parameters.count; i++) {
        const struct argument *argument = &job->arguments[i];
        hash = hash_word(hash, argument->is_set);
        if (!argument->is_set)
            continue;
        struct shape shape = argument->shape;
        for (unsigned level = 0; level < shape.depth; level++)
            hash = hash_word(hash, shape.lengths[level]);
        hash = hash_reals(hash, shape.depth ? argument->value.table : &argument->value.number,
                          shape_size(shape));
    }
    return hash;
}

uint64_t job_fingerprint(const struct job *job)
{
    uint64_t hash = hash_program(hash_text(0, SPL_VERSION), job->entry->program, job->entry);
    return options_hash(hash_arguments(hash, job), &job->options);
}
