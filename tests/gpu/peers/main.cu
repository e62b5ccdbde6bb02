/* The benchmark's CUDA pricers.
 *
 *   cuda_peers                                        prints the GPU's name, or fails if there is
 * none cuda_peers gpu|host f64|f32 MODEL PATHS STEPS TERM...
 *
 * The GPU is filled with threads once, and each takes paths in turn. Opening it, loading the kernel
 * and seeding the threads are not timed. */
#include <cstdio>
#include <cstdlib>
#include <string>

#include "asian.cuh"
#include "heston.cuh"
#include "libor.cuh"

enum { BLOCK = 128, WARP = 32, SEED = 1, NO_GPU = 3 };

static void require(cudaError_t code)
{
    if (code != cudaSuccess) {
        fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(code));
        exit(NO_GPU);
    }
}

/* The paths `first`, `first + stride` and so on. */
template <typename Model>
static EVERYWHERE sums sum_paths(const Model &model, Generator generator, int64_t first,
                                 int64_t stride, int64_t paths)
{
    sums own = {0, 0};
    for (int64_t path = first; path < paths; path += stride) {
        const double payoff = model.payoff(generator);
        own.payoffs += payoff;
        own.squares += payoff * payoff;
    }
    return own;
}

static __global__ void seed(Generator *generators)
{
    const unsigned thread = blockIdx.x * BLOCK + threadIdx.x;
    curand_init(SEED, thread, 0, generators + thread);
}

template <typename Model>
static __global__ __launch_bounds__(BLOCK) void simulate(const __grid_constant__ Model model,
                                                         const Generator *generators, int64_t paths,
                                                         sums *total)
{
    const unsigned thread = blockIdx.x * BLOCK + threadIdx.x;
    sums own = sum_paths(model, generators[thread], thread, gridDim.x * BLOCK, paths);
    for (int gap = WARP / 2; gap > 0; gap /= 2) {
        own.payoffs += __shfl_down_sync(~0U, own.payoffs, gap);
        own.squares += __shfl_down_sync(~0U, own.squares, gap);
    }
    if (threadIdx.x % WARP == 0) {
        atomicAdd(&total->payoffs, own.payoffs);
        atomicAdd(&total->squares, own.squares);
    }
}

static struct {
    int blocks;
    Generator *generators;
    sums *total;
} gpu;

template <typename Model> static void prepare_gpu()
{
    int units = 0;
    require(cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0));
    require(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&gpu.blocks, simulate<Model>, BLOCK, 0));
    gpu.blocks *= units;
    require(cudaMalloc(&gpu.generators, sizeof(Generator) * gpu.blocks * BLOCK));
    require(cudaMalloc(&gpu.total, sizeof(sums)));
    require(cudaMemset(gpu.total, 0, sizeof(sums)));
    seed<<<gpu.blocks, BLOCK>>>(gpu.generators);
    require(cudaGetLastError());
    require(cudaDeviceSynchronize());
}

template <typename Model> static sums price_on_gpu(const job *job)
{
    sums total;
    simulate<<<gpu.blocks, BLOCK>>>(Model(*job), gpu.generators, job->paths, gpu.total);
    require(cudaGetLastError());
    require(cudaMemcpy(&total, gpu.total, sizeof total, cudaMemcpyDeviceToHost));
    return total;
}

/* As one warp would. */
template <typename Model> static sums price_on_host(const job *job)
{
    const Model model(*job);
    sums total = {0, 0};
    for (int thread = 0; thread < WARP; thread++) {
        Generator generator;
        curand_init(SEED, thread, 0, &generator);
        const sums own = sum_paths(model, generator, thread, WARP, job->paths);
        total = {total.payoffs + own.payoffs, total.squares + own.squares};
    }
    return total;
}

template <typename Model> static int run(bool is_on_gpu, int argc, char **argv)
{
    if (is_on_gpu)
        prepare_gpu<Model>();
    return peer_main(argc, argv, is_on_gpu ? price_on_gpu<Model> : price_on_host<Model>,
                     Model::TERMS, 0);
}

static int refuse()
{
    fputs("usage: cuda_peers [gpu|host f64|f32 asian|heston|libor PATHS STEPS TERM...]\n", stderr);
    return 2;
}

/* The first word is the model's name. */
template <typename Real> static int run_named(bool is_on_gpu, int argc, char **argv)
{
    const std::string name = argv[0];
    return name == "asian"    ? run<Asian<Real>>(is_on_gpu, argc, argv)
           : name == "heston" ? run<Heston<Real>>(is_on_gpu, argc, argv)
           : name == "libor"  ? run<Libor<Real>>(is_on_gpu, argc, argv)
                              : refuse();
}

int main(int argc, char **argv)
{
    if (argc == 1) {
        cudaDeviceProp properties;
        require(cudaGetDeviceProperties(&properties, 0));
        puts(properties.name);
        return 0;
    }
    if (argc < 4)
        return refuse();
    const std::string place = argv[1], precision = argv[2];
    if ((place != "gpu" && place != "host") || (precision != "f64" && precision != "f32"))
        return refuse();
    return (precision == "f64" ? run_named<double> : run_named<float>)(place == "gpu", argc - 3,
                                                                       argv + 3);
}
