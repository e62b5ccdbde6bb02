/* The verifier, on a sound graph with one fault put in at a time. */
#include "support.h"

#include "ir/verify.h"

struct sample {
    struct ir_graph *graph;
    struct ir_loop *loop;
    struct ir_node *carried, *sum, *result;
    enum ir_stage stage;
};

/* A loop that adds 1 three times. */
static struct sample sound_sample(struct work *work)
{
    struct ir_graph *graph = ir_graph_new(work);
    struct ir_node *one = ir_constant(graph, IR_REAL, 1);
    struct ir_loop *loop = ir_loop_open(graph, IR_LOOP_WALK, NULL);
    loop->begin = ir_constant(graph, IR_POINT, 0);
    loop->end = ir_constant(graph, IR_POINT, 3);
    ir_loop_add_variable(graph, loop, (struct ir_variable){.type = IR_REAL, .initial = one});
    struct ir_node *carried = ir_carried(graph, loop, 0);
    struct ir_node *sum = ir_binary(graph, IR_ADD, carried, one);
    loop->variables.items[0].next = sum;
    ir_loop_close(loop);
    struct ir_node *result = ir_result(graph, loop, 0);
    PUSH(work, graph->outputs, result);
    return (struct sample){graph, loop, carried, sum, result, IR_STAGE_FUSED};
}

static void verify(struct work *work, void *data)
{
    const struct sample *sample = data;
    ir_verify(work, sample->graph, sample->stage, "the test");
}

static void assert_rejected(struct work *work, struct sample sample, const char *fault)
{
    const char *message = expect_failure(work, SPL_INTERNAL_ERROR, verify, &sample)->message;
    assert_contains(message, "the test");
    assert_contains(message, fault);
}

WORK_TEST(a_sound_graph_passes)
{
    struct sample sample = sound_sample(work);
    verify(work, &sample);
    assert_int_equal(work->diagnostics->count, 0);
}

WORK_TEST(operands_are_checked)
{
    struct sample sample = sound_sample(work);
    sample.sum->operands[1] = sample.loop->end;
    assert_rejected(work, sample, "wrong type");

    sample = sound_sample(work);
    sample.sum->operands[1] = sample.sum;
    assert_rejected(work, sample, "does not come before");
}

WORK_TEST(loops_are_checked)
{
    struct sample sample = sound_sample(work);
    sample.loop->is_closed = false;
    assert_rejected(work, sample, "never closed");

    sample = sound_sample(work);
    sample.loop->variables.items[0].initial = sample.loop->end;
    assert_rejected(work, sample, "changes type");

    sample = sound_sample(work);
    sample.loop->kind = IR_LOOP_PROCESS;
    assert_rejected(work, sample, "not fused");
}

WORK_TEST(a_value_cannot_leave_its_loop)
{
    struct sample sample = sound_sample(work);
    sample.graph->outputs.items[0] = sample.sum;
    assert_rejected(work, sample, "cannot be an output");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_WORK(a_sound_graph_passes),
        WITH_WORK(operands_are_checked),
        WITH_WORK(loops_are_checked),
        WITH_WORK(a_value_cannot_leave_its_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
