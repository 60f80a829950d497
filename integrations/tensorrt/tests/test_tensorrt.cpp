// The plugin, through its interfaces: on a GPU if there is one, and otherwise on the CPU.
#include "host.hpp"

extern "C" {
#include "support/twins.h"
}

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>

using namespace host;
using nvinfer1::PluginFieldType;
using nvinfer1::TensorRTPhase;

namespace
{

constexpr DataType U8 = DataType::kUINT8;
constexpr DataType F16 = DataType::kHALF;
constexpr DataType F32 = DataType::kFLOAT;

pxf_context *device, *cpu;
uint64_t seed = 1;

struct Log final : nvinfer1::ILogger, nvinfer1::ILoggerFinder {
    void log(Severity, const char *message) noexcept override
    {
        last = message;
    }
    ILogger *findLogger() override
    {
        return this;
    }
    std::string last;
} logged;

template <typename Work> void expect_refusal(const char *words, const Work &work)
{
    logged.last = "no refusal";
    try {
        work();
        logged.last = "no refusal";
    } catch (const Refused &) {
    }
    CHECK(strstr(logged.last.c_str(), words), "expected \"%s\": %s", words, logged.last.c_str());
}

template <void (*test)()> void guarded()
{
    try {
        test();
    } catch (const Refused &) {
        CHECK(false, "refused: %s", pxf_last_error());
    }
}

Dims dims(int64_t a, int64_t b, int64_t c, int64_t d)
{
    return {4, {a, b, c, d}};
}

Engine built(const Fields &fields, const std::vector<Input> &inputs)
{
    Engine engine(fields, inputs);
    engine.add_profile(inputs);
    return engine;
}

struct Parsed {
    explicit Parsed(const char *text)
    {
        CHECK_OK(pxf_chain_parse(&chain, text));
        ops = pxf_chain_ops(chain);
        length = pxf_chain_length(chain);
    }
    ~Parsed()
    {
        pxf_chain_destroy(chain);
    }
    pxf_chain *chain = nullptr;
    pxf_op *ops;
    size_t length;
};

// Random pixels, with a copy on the device. `order` is that of the dimensions.
struct Pixels {
    Pixels(const nvinfer1::PluginTensorDesc &desc, pxf_layout order) : floats(volume(desc.dims))
    {
        const int64_t *d = desc.dims.d + desc.dims.nbDims - 3;
        int chw = order == PXF_CHW;
        pxf_dtype dtype = desc.type == U8    ? PXF_U8
                          : desc.type == F16 ? PXF_F16
                          : desc.type == F32 ? PXF_F32
                                             : PXF_BF16;
        bytes.resize(floats.size() * pxf_dtype_size(dtype));
        batch = pxf_tensor(bytes.data(), floats.size() / (d[0] * d[1] * d[2]), d[1 + chw], d[chw],
                           d[chw ? 0 : 2], dtype,
                           desc.format == TensorFormat::kLINEAR ? order : PXF_HWC);
        for (float &sample : floats)
            sample = random_between(&seed, 0, 255) / 255.0F;
        pxf_batch source = as_floats();
        CHECK_OK(pxf_run(cpu, &source, &batch, nullptr, 0, nullptr));
        on_device = upload(device, bytes.data(), bytes.size());
    }
    Pixels(const Pixels &) = delete;
    ~Pixels()
    {
        pxf_free(device, on_device);
    }

    pxf_batch as_floats()
    {
        pxf_batch view = batch;
        view.dtype = PXF_F32;
        view.first.planes[0].data = floats.data();
        return view;
    }

    std::vector<float> read()
    {
        pxf_batch target = as_floats();
        CHECK_OK(pxf_run(cpu, &batch, &target, nullptr, 0, nullptr));
        return floats;
    }

    // Whether the device's copy is the host's, but for one step of its type, or of the bytes that
    // it was made of.
    bool agrees(double allowance, void *stream = nullptr)
    {
        std::vector<float> expected = read();
        CHECK_OK(pxf_copy(device, bytes.data(), on_device, bytes.size(), stream));
        std::vector<float> found = read();
        double step = batch.dtype == PXF_F16 ? 0x1p-10 : batch.dtype == PXF_BF16 ? 0x1p-7 : 1e-5;
        allowance += batch.dtype == PXF_U8 ? 1 / 255.0 : 0;
        for (size_t i = 0; i < found.size(); i++)
            if (!(fabs(found[i] - expected[i]) <= allowance + step * fmax(fabs(expected[i]), 1)))
                return false;
        return true;
    }

    std::vector<float> floats;
    std::vector<char> bytes;
    pxf_batch batch;
    void *on_device;
};

// The architecture's bound on floats that come from a step on bytes, for each of two devices.
constexpr double FIXED_POINT = 2.0 / 16 / 255;

// Runs the layer at one shape, and the same chain as a native call on the CPU.
void compare(Execution &execution, const char *text, const Dims &shape, pxf_layout order = PXF_CHW,
             pxf_layout out_order = PXF_CHW)
{
    execution.set_shapes({shape});
    Pixels in(execution.tensors[0], order);
    Pixels out(execution.tensors[1], out_order);
    execution.enqueue(&in.on_device, out.on_device);
    Parsed chain(text);
    CHECK_OK(pxf_run(cpu, &in.batch, &out.batch, chain.ops, chain.length, nullptr));
    CHECK(out.agrees(in.batch.dtype == PXF_U8 ? FIXED_POINT : 0), "%s: wrong for %d of %dx%d", text,
          in.batch.count, in.batch.first.width, in.batch.first.height);
}

uint64_t kernels_loaded()
{
    return pxf_context_count(device, PXF_COUNTER_COMPILES) +
           pxf_context_count(device, PXF_COUNTER_CACHE_LOADS);
}

// As in a process that has only loaded the engine.
void start_afresh()
{
    pxf_context_destroy(device);
    CHECK_OK(pxf_context_create(&device, PXF_DEVICE_AUTO));
    pxf_tensorrt_set_context(device);
}

Field numbers(const char *name, const std::vector<int32_t> &values)
{
    return {name,
            {reinterpret_cast<const char *>(values.data()), values.size() * sizeof(int32_t)},
            PluginFieldType::kINT32};
}

void test_the_creator_and_the_plugin_have_one_name()
{
    Plugin plugin = create({{"chain", "flip"}, {"layout", "hwc"}}, TensorRTPhase::kBUILD);
    auto *core = static_cast<nvinfer1::IPluginV3OneCore *>(
        plugin->getCapabilityInterface(nvinfer1::PluginCapabilityType::kCORE));
    auto name = [](auto &named) {
        return std::string(named.getPluginNamespace()) + "/" + named.getPluginName() + "/" +
               named.getPluginVersion();
    };
    CHECK(name(*core) == "/Pixfuse/1" && name(creator()) == name(*core), "%s", name(*core).c_str());
    std::string fields;
    for (int32_t i = 0; i < creator().getFieldNames()->nbFields; i++)
        fields.append(creator().getFieldNames()->fields[i].name).append(" ");
    CHECK(fields == "chain layout out_layout out_dtype ", "%s", fields.c_str());
    std::string summary = building(plugin).getTimingCacheID();
    CHECK(summary == "chain: flip; layout: hwc", "%s", summary.c_str());
}

void test_mistakes_reach_the_logger()
{
    const Input usual = {F32, dims(1, 3, 8, 8), dims(2, 3, 99, 99)};
    const struct {
        const char *words;
        Fields fields;
        Input input;
    } mistakes[] = {
        {"pixfuse: the field chain is missing", {}, usual},
        {"no field 'chian'", {{"chian", "flip"}}, usual},
        {"chain must be text", {numbers("chain", {1})}, usual},
        {"resiez", {{"chain", "resiez scale=2"}}, usual},
        {"chw (for NCHW)", {{"chain", ""}, {"layout", "nchw"}}, usual},
        {"2 names for 1 input", {{"chain", ""}, {"layout", "chw,hwc"}}, usual},
        {"out_dtype is 'u16'", {{"chain", ""}, {"out_dtype", "u16"}}, usual},
        {"its chain reads 2", {{"chain", "blend other=b"}}, usual},
        {"input 0 must be", {{"chain", ""}}, {DataType::kINT8, usual.least, usual.most}},
        {"2 dimension(s)", {{"chain", ""}}, {F32, {2, {4, 4}}, {2, {4, 4}}}},
        {"channels of input 0 are dynamic", {{"chain", ""}, {"layout", "hwc"}}, usual},
        {"mean has 2 numbers", {{"chain", "normalize mean=1,2"}}, usual},
        {"cannot be told", {{"chain", "rotate angle=30 expand=true"}}, usual},
        {"larger than image", {{"chain", "center_crop width=9 height=9"}}, usual},
        {"narrow the profile", {{"chain", "crop width=9 height=9 outside=clip"}}, usual},
    };
    for (const auto &mistake : mistakes)
        expect_refusal(mistake.words, [&] { built(mistake.fields, {mistake.input}); });
}

void check_sizes(const char *text, const Input &input)
{
    Engine engine({{"chain", text}}, {input});
    Parsed chain(text);
    for (int trial = 0; trial < 1000; trial++) {
        Dims in = input.least;
        for (int k : {2, 3}) // small sizes often, for their ties
            in.d[k] = random_between(&seed, in.d[k],
                                     fmin(input.most.d[k], in.d[k] + (trial % 2 ? 20 : 1e9)));
        pxf_batch source = pxf_tensor(nullptr, 1, in.d[3], in.d[2], in.d[1], PXF_U8, PXF_CHW);
        pxf_shape shape;
        CHECK_OK(pxf_output_shapes(&source, chain.ops, chain.length, nullptr, &shape, 1));
        Dims out = engine.output_dims({in});
        if (!CHECK(out.d[1] == shape.channels && out.d[2] == shape.height &&
                       out.d[3] == shape.width,
                   "%s: wrong for %dx%d", text, source.first.width, source.first.height))
            return;
    }
}

void test_dynamic_sizes_are_the_librarys()
{
    for (const char *text :
         {"", "resize scale=2", "resize scale=0.29", "resize scale=0.3333333333333333",
          "resize width=7", "resize height=30 transpose", "resize shorter=33", "resize longer=50",
          "resize shorter=20 longer=31", "resize shorter=256 center_crop width=224 height=200",
          "crop x=3 y=1 box_blur width=3 height=3 neighbors=true pad left=1 bottom=7 rotate90",
          "pad width=3000 top=2 convert_color to=gray resize scale=1.5 pad right=1",
          "rotate angle=30 expand=true letterbox width=64 height=48",
          "convert_color to=gray canny low=9 high=20", "histogram bins=7 per_channel=false"}) {
        check_sizes(text, {U8, dims(1, 3, 4, 4), dims(4, 3, 2000, 3000)});
        check_sizes(text, {U8, dims(1, 3, 40, 4), dims(4, 3, 40, 3000)});
        check_sizes(text, {U8, dims(1, 3, 40, 50), dims(1, 3, 40, 50)});
    }
}

void test_formats_are_linear_or_packed_without_padding()
{
    auto supports = [](const char *chain, int channels, DataType type, TensorFormat format,
                       DataType out_type, TensorFormat out_format) {
        Plugin plugin = create({{"chain", chain}}, TensorRTPhase::kBUILD);
        nvinfer1::DynamicPluginTensorDesc tensors[2] = {};
        tensors[0].desc = {dims(-1, channels, -1, -1), type, format, 1};
        tensors[1].desc = {dims(-1, channels, -1, -1), out_type, out_format, 1};
        return building(plugin).supportsFormatCombination(0, tensors, 1, 1) &&
               building(plugin).supportsFormatCombination(1, tensors, 1, 1);
    };
    using F = TensorFormat;
    CHECK(supports("", 3, U8, F::kLINEAR, F32, F::kLINEAR), "bytes become floats");
    CHECK(supports("", 16, F16, F::kHWC8, F16, F::kHWC8), "a packed feature map");
    CHECK(!supports("", 3, F16, F::kLINEAR, F32, F::kLINEAR), "floats keep their type");
    CHECK(!supports("", 12, F16, F::kHWC8, F16, F::kHWC8), "padded channels");
    CHECK(!supports("", 32, F32, F::kCHW32, F32, F::kCHW32), "a vector format");
    CHECK(!supports("", 16, F32, F::kLINEAR, F32, F::kHWC), "mixed formats");
    CHECK(!supports("convert out_layout=chw", 16, F32, F::kHWC, F32, F::kHWC), "a named layout");
}

void test_types_and_layouts()
{
    const char *text = "flip pad left=2 fill=0 brightness alpha=0.5,1,0.75";
    const struct {
        DataType type;
        const char *out_dtype;
    } pairs[] = {{U8, ""},  {U8, "u8"},  {U8, "f16"},          {F16, ""},
                 {F32, ""}, {F32, "u8"}, {DataType::kBF16, ""}};
    for (auto pair : pairs) {
        for (int i = 0; i < 4; i++) {
            pxf_layout in = pxf_layout(i / 2);
            pxf_layout out = pxf_layout(i % 2);
            auto shape = [&](int count, int width, int height) {
                return in == PXF_CHW ? dims(count, 3, height, width)
                                     : dims(count, height, width, 3);
            };
            Engine engine = built({{"chain", text},
                                   {"layout", pxf_layout_name(in)},
                                   {"out_layout", pxf_layout_name(out)},
                                   {"out_dtype", pair.out_dtype}},
                                  {{pair.type, shape(1, 1, 1), shape(3, 300, 20)}});
            Execution execution(engine, device);
            compare(execution, text, shape(1, 1, 1), in, out);
            compare(execution, text, shape(3, 277, 19), in, out);
        }
    }
}

void test_feature_maps_of_any_rank_and_format()
{
    const char *text = "resize scale=2 filter=nearest";
    const Input inputs[] = {{F16, dims(1, 16, 9, 40), dims(2, 16, 20, 50), TensorFormat::kHWC8},
                            {F32, dims(1, 8, 9, 40), dims(2, 8, 20, 50), TensorFormat::kHWC},
                            {F16, {3, {5, 9, 40}}, {3, {5, 20, 50}}},
                            {F16, {5, {1, 2, 5, 9, 40}}, {5, {3, 2, 5, 20, 50}}}};
    for (const Input &input : inputs) {
        Engine engine = built({{"chain", text}}, {input});
        Execution execution(engine, device);
        compare(execution, text, input.most);
    }
}

void test_words_for_images_are_further_inputs()
{
    const char *text = "blend other=b alpha=0.25 maximum other=b remap map=grid filter=nearest";
    Input images = {F32, dims(1, 3, 5, 5), dims(2, 3, 40, 40)};
    Engine engine = built({{"chain", text}, {"layout", "chw,chw,hwc"}},
                          {images, images, {F32, dims(1, 2, 2, 2), dims(2, 60, 9, 2)}});
    Execution execution(engine, device);
    execution.set_shapes({dims(2, 3, 21, 30), dims(2, 3, 21, 30), dims(2, 50, 7, 2)});
    const auto &descs = execution.tensors;
    Pixels all[] = {
        {descs[0], PXF_CHW}, {descs[1], PXF_CHW}, {descs[2], PXF_HWC}, {descs[3], PXF_CHW}};
    const void *inputs[] = {all[0].on_device, all[1].on_device, all[2].on_device};
    execution.enqueue(inputs, all[3].on_device);
    Parsed chain(text);
    for (int i = 0; i < 3; i++)
        pxf_set(&chain.ops[i], i < 2 ? "other" : "map", pxf_images(&all[1 + i / 2].batch));
    CHECK_OK(pxf_run(cpu, &all[0].batch, &all[3].batch, chain.ops, chain.length, nullptr));
    CHECK(all[3].agrees(0), "wrong pixels");
}

void test_a_measurement_and_an_empty_batch()
{
    Engine engine = built({{"chain", "mean"}}, {{F32, dims(0, 3, 5, 5), dims(4, 3, 90, 90)}});
    Execution execution(engine, device);
    compare(execution, "mean", dims(4, 3, 70, 31));
    const void *none = nullptr;
    execution.set_shapes({dims(0, 3, 70, 31)});
    execution.enqueue(&none, nullptr);
}

const char *const two_passes = "resize scale=2 filter=nearest box_blur width=3 height=3";

// What version 1 wrote. Engines that hold such fields exist, so this sample must never change.
Fields version_1()
{
    auto ended = [](const char *text) { return std::string(text) + '\0'; };
    return {numbers("version", {1}),
            {"chain", ended(two_passes)},
            {"layout", ended("hwc")},
            {"out_layout", ended("chw")},
            {"out_dtype", ended("f16")},
            numbers("profiles", {113, 6, 0, 3, 1, 10, 35, 2, 30, 40, 4, 1, 3, 0, 0, 0, 0, 0, 0})};
}

Engine engine_of_version_1()
{
    Fields sample = version_1();
    return built({sample.begin() + 1, sample.end() - 1},
                 {{F32, dims(1, 10, 35, 3), dims(2, 30, 40, 3)}});
}

void test_version_1_is_written_and_read()
{
    Engine engine = engine_of_version_1();
    Fields sample = version_1();
    if (!CHECK(engine.stored.size() == sample.size(), "%zu fields", engine.stored.size()))
        return;
    CHECK(engine.stored[5].bytes[0] == char(engine.workspace_size >> 10), "the workspace");
    engine.stored[5].bytes[0] = sample[5].bytes[0]; // which is the planner's to change
    engine.workspace_size = 113 << 10;
    for (const Fields &fields :
         {engine.stored, stored_form(create(sample, TensorRTPhase::kRUNTIME))})
        for (size_t i = 0; i < fields.size() && i < sample.size(); i++)
            CHECK(fields[i].name == sample[i].name && fields[i].bytes == sample[i].bytes &&
                      fields[i].type == sample[i].type,
                  "%s differs", sample[i].name.c_str());
    engine.stored = sample;
    Execution execution(engine, device);
    compare(execution, two_passes, dims(2, 30, 37, 3), PXF_HWC);
}

void test_a_later_or_damaged_form_is_refused()
{
    auto load = [](int index, const Field &field) {
        Fields fields = version_1();
        fields[index] = field;
        create(fields, TensorRTPhase::kRUNTIME);
    };
    expect_refusal("stored in version 2", [&] { load(0, numbers("version", {2})); });
    expect_refusal("version field is damaged", [&] { load(0, {"version", "1"}); });
    Field profiles = version_1()[5];
    for (size_t at : {3, 7, 11, 19, 23}) { // the signs of a workspace, a type, a layout and sizes
        Field damaged = profiles;
        damaged.bytes[at] = char(0x80);
        expect_refusal("profiles field is damaged", [&] { load(5, damaged); });
    }
    profiles.bytes.resize(profiles.bytes.size() - 4);
    expect_refusal("profiles field is damaged", [&] { load(5, profiles); });
}

// Whether an enqueue at this shape wrote to the workspace.
bool uses_workspace(Execution &execution, const char *text, const Dims &shape, pxf_layout order)
{
    std::string before(execution.engine.workspace_size, '\x7F');
    std::string after = before;
    CHECK_OK(pxf_copy(device, execution.workspace, before.data(), before.size(), nullptr));
    compare(execution, text, shape, order);
    CHECK_OK(pxf_copy(device, after.data(), execution.workspace, after.size(), nullptr));
    return after != before;
}

void test_only_a_workspace_that_is_large_enough_is_used()
{
    Engine engine = engine_of_version_1();
    engine.stored[5].bytes[0] = 60; // as if an earlier pixfuse had needed less
    engine.workspace_size = 60 << 10;
    Execution execution(engine, device);
    CHECK(uses_workspace(execution, two_passes, dims(1, 30, 40, 3), PXF_HWC), "it is enough");
    CHECK(!uses_workspace(execution, two_passes, dims(2, 30, 40, 3), PXF_HWC), "it is too small");
}

// The third picture fits where the first lay only from a width of 50 on.
void test_the_workspace_covers_a_peak_inside_the_profile()
{
    const char *text = "box_blur width=3 height=3 resize width=8 height=8 filter=nearest "
                       "resize width=50 height=50 filter=nearest box_blur width=3 height=3";
    Engine engine = built({{"chain", text}}, {{F32, dims(1, 4, 50, 20), dims(1, 4, 50, 60)}});
    Execution execution(engine, device);
    for (int width = 20; width <= 60; width++)
        CHECK(uses_workspace(execution, text, dims(1, 4, 50, width), PXF_CHW), "width %d", width);
}

// Kernels differ with the width of the source and of the output, the ratio, and the tables' size.
void test_no_shape_of_a_profile_compiles()
{
    if (pxf_context_device(device) != PXF_DEVICE_CUDA)
        return skip_test("no GPU");
    bool is_real = kind_of_gpu() == GPU_REAL; // the shim's compiler is slow
    const char *text = is_real ? "resize height=24 brightness alpha=uniform:0.5,1"
                               : "resize height=24 filter=nearest";
    Input profiles[] = {{F32, dims(1, 1, 1, 1), dims(2, 1, 100, 70)},
                        {F32, dims(3, 1, 20, 30), dims(is_real ? 150 : 3, 1, 24, 33)}};
    Engine engine({{"chain", text}}, {profiles[0]});
    for (const Input &profile : profiles)
        engine.add_profile({profile});
    uint64_t configured = kernels_loaded();
    start_afresh();
    Execution execution(engine, device);
    uint64_t attached = kernels_loaded();
    CHECK(attached > 1 && configured >= attached, "%d kernels", int(attached));
    for (const Input &profile : profiles)
        for (int count = profile.least.d[0]; count <= profile.most.d[0]; count++)
            for (int height = profile.least.d[2]; height <= profile.most.d[2]; height++)
                for (int width = profile.least.d[3]; width <= profile.most.d[3]; width++)
                    if (random_between(&seed, 0, is_real ? 20 : 4000) == 0)
                        compare(execution, text, dims(count, 1, height, width));
                    else
                        execution.set_shapes({dims(count, 1, height, width)});
    CHECK(kernels_loaded() == attached, "%d more", int(kernels_loaded() - attached));
}

template <typename... Arguments> bool cuda(const char *name, Arguments... arguments)
{
    static void *const driver = dlopen("libcuda.so.1", RTLD_NOW);
    int result = reinterpret_cast<int (*)(Arguments...)>(dlsym(driver, name))(arguments...);
    return CHECK(result == 0, "%s gave %d", name, result);
}

// A capture in the global mode fails at any allocation or wait, or keeps it as a node.
void capture_and_replay(Execution &execution, const char *text, const Dims &shape, size_t kernels,
                        void *stream)
{
    Pixels in({shape, U8, TensorFormat::kLINEAR, 1}, PXF_HWC);
    Pixels out({execution.engine.output_dims({shape}), F32, TensorFormat::kLINEAR, 1}, PXF_CHW);
    void *graph = nullptr;
    void *runnable = nullptr;
    void *nodes[8];
    size_t count = COUNT_OF(nodes);
    cuda("cuStreamBeginCapture_v2", stream, 0);
    execution.set_shapes({shape});
    execution.enqueue(&in.on_device, out.on_device, stream);
    if (!cuda("cuStreamEndCapture", stream, &graph) ||
        !cuda("cuGraphGetNodes", graph, +nodes, &count))
        return;
    CHECK(count == kernels, "%s: %zu nodes", text, count);
    for (size_t i = 0; i < count; i++) {
        int type = -1;
        CHECK(cuda("cuGraphNodeGetType", nodes[i], &type) && type == 0, "a node of type %d", type);
    }
    cuda("cuGraphInstantiateWithFlags", &runnable, graph, 0ULL);
    Pixels later(execution.tensors[0], PXF_HWC);
    CHECK_OK(pxf_copy(device, in.on_device, later.on_device, in.bytes.size(), stream));
    cuda("cuGraphLaunch", runnable, stream);
    Parsed chain(text);
    CHECK_OK(pxf_run(cpu, &later.batch, &out.batch, chain.ops, chain.length, nullptr));
    CHECK(out.agrees(FIXED_POINT, stream), "%s: the replay is wrong", text);
    cuda("cuGraphExecDestroy", runnable);
    cuda("cuGraphDestroy", graph);
}

void test_enqueue_only_launches_on_its_stream()
{
    if (pxf_context_device(device) != PXF_DEVICE_CUDA || kind_of_gpu() != GPU_REAL)
        return skip_test("no real GPU");
    void *context = nullptr;
    void *stream = nullptr;
    cuda("cuDevicePrimaryCtxRetain", &context, 0);
    cuda("cuCtxPushCurrent_v2", context);
    cuda("cuStreamCreate", &stream, 0U);
    size_t kernels = 1;
    for (const char *text : {"letterbox width=96 height=80 fill=114 normalize", two_passes}) {
        Engine engine = built({{"chain", text}, {"layout", "hwc"}, {"out_layout", "chw"}},
                              {{U8, dims(1, 2, 2, 3), dims(8, 400, 600, 3)}});
        start_afresh();
        Execution execution(engine, device);
        uint64_t attached = kernels_loaded();
        for (Dims shape : {dims(1, 2, 2, 3), dims(8, 400, 600, 3), dims(3, 81, 7, 3),
                           dims(2, 100, 131, 3), dims(5, 33, 31, 3)})
            capture_and_replay(execution, text, shape, kernels, stream);
        CHECK(kernels_loaded() == attached, "%s: a kernel was loaded late", text);
        kernels++;
    }
    cuda("cuStreamDestroy_v2", stream);
    cuda("cuCtxPopCurrent_v2", &context);
}

void test_the_plugins_own_context_needs_a_gpu()
{
    bool has_gpu = pxf_context_device(device) == PXF_DEVICE_CUDA;
    pxf_tensorrt_set_context(nullptr);
    auto run = [] {
        Engine engine = built({{"chain", "flip"}}, {{F32, dims(1, 3, 8, 8), dims(1, 3, 8, 8)}});
        Execution execution(engine, device);
        compare(execution, "flip", dims(1, 3, 8, 8));
    };
    if (has_gpu)
        run();
    else
        expect_refusal("no usable GPU", run);
    pxf_tensorrt_set_context(device);
}

} // namespace

int main(int argc, char **argv)
{
    // clang-format off
#define GUARDED(test) {#test, guarded<test>}
    // clang-format on
    const test_case tests[] = {
        GUARDED(test_the_creator_and_the_plugin_have_one_name),
        GUARDED(test_mistakes_reach_the_logger),
        GUARDED(test_dynamic_sizes_are_the_librarys),
        GUARDED(test_formats_are_linear_or_packed_without_padding),
        GUARDED(test_types_and_layouts),
        GUARDED(test_feature_maps_of_any_rank_and_format),
        GUARDED(test_words_for_images_are_further_inputs),
        GUARDED(test_a_measurement_and_an_empty_batch),
        GUARDED(test_version_1_is_written_and_read),
        GUARDED(test_a_later_or_damaged_form_is_refused),
        GUARDED(test_only_a_workspace_that_is_large_enough_is_used),
        GUARDED(test_the_workspace_covers_a_peak_inside_the_profile),
        GUARDED(test_no_shape_of_a_profile_compiles),
        GUARDED(test_enqueue_only_launches_on_its_stream),
        GUARDED(test_the_plugins_own_context_needs_a_gpu),
    };
    bool needs_gpu = getenv("PIXFUSE_REQUIRE_GPU") || kind_of_gpu() == GPU_SHIM;
    if (!CHECK_OK(pxf_context_create(&cpu, PXF_DEVICE_CPU)) ||
        !CHECK_OK(pxf_context_create(&device, needs_gpu ? PXF_DEVICE_CUDA : PXF_DEVICE_AUTO)))
        return 1;
    setLoggerFinder(&logged);
    pxf_tensorrt_set_context(device);
    int status = run_tests(tests, COUNT_OF(tests), argc, argv);
    pxf_context_destroy(device);
    pxf_context_destroy(cpu);
    return status;
}
