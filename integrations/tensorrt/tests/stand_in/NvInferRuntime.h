// The part of TensorRT's plugin interface that pixfuse uses, so that the plugin is compiled and
// tested where TensorRT's headers are not. It has their names and not their binary layout: what is
// built with it cannot be loaded by TensorRT.
#ifndef PXF_TENSORRT_STAND_IN_H
#define PXF_TENSORRT_STAND_IN_H

#include <cstddef>
#include <cstdint>

using cudaStream_t = struct CUstream_st *;

// clang-format off
namespace nvinfer1
{

using AsciiChar = char;

enum class DataType { kFLOAT, kHALF, kINT8, kINT32, kUINT8, kBF16, kINT64 };
enum class TensorFormat { kLINEAR, kHWC8, kCHW32, kHWC };
enum class PluginFieldType { kFLOAT32, kINT32, kCHAR, kUNKNOWN };
enum class PluginCapabilityType { kCORE, kBUILD, kRUNTIME };
enum class TensorRTPhase { kBUILD, kRUNTIME };
enum class DimensionOperation { kSUM, kPROD, kMAX, kMIN, kSUB, kEQUAL, kFLOOR_DIV };

struct Dims { int32_t nbDims; int64_t d[8]; };
struct PluginTensorDesc { Dims dims; DataType type; TensorFormat format; float scale; };
struct DynamicPluginTensorDesc { PluginTensorDesc desc; Dims min, max, opt; };

struct PluginField {
    PluginField(const char *n = nullptr, const void *d = nullptr,
                PluginFieldType t = PluginFieldType::kUNKNOWN, int32_t l = 0) noexcept
        : name(n), data(d), type(t), length(l) {}
    const char *name;
    const void *data;
    PluginFieldType type;
    int32_t length;
};
struct PluginFieldCollection { int32_t nbFields; const PluginField *fields; };

struct Deletable { virtual ~Deletable() = default; };
struct IDimensionExpr;

namespace apiv
{
struct VDimensionExpr : Deletable {
    virtual bool isConstant() const = 0;
    virtual int64_t getConstantValue() const = 0;
    virtual bool isSizeTensor() const = 0;
};
struct VExprBuilder : Deletable {
    using Made = const IDimensionExpr *;
    virtual Made constant(int64_t) = 0;
    virtual Made operation(DimensionOperation, const IDimensionExpr &, const IDimensionExpr &) = 0;
    virtual Made declareSizeTensor(int32_t, const IDimensionExpr &, const IDimensionExpr &) = 0;
};
} // namespace apiv

struct IDimensionExpr : Deletable {
    bool isConstant() const { return mImpl->isConstant(); }
    int64_t getConstantValue() const { return mImpl->getConstantValue(); }
    apiv::VDimensionExpr *mImpl;
};
struct IExprBuilder : Deletable {
    const IDimensionExpr *constant(int64_t value) { return mImpl->constant(value); }
    const IDimensionExpr *operation(DimensionOperation op, const IDimensionExpr &a,
                                    const IDimensionExpr &b) { return mImpl->operation(op, a, b); }
    apiv::VExprBuilder *mImpl;
};
struct DimsExprs { int32_t nbDims; const IDimensionExpr *d[8]; };

struct ILogger : Deletable {
    enum class Severity { kERROR };
    virtual void log(Severity, const char *) noexcept = 0;
};
struct ILoggerFinder : Deletable { virtual ILogger *findLogger() = 0; };

struct IPluginResourceContext;
struct IPluginCapability : Deletable {};
struct IPluginCreatorInterface : Deletable {};

template <typename Base> struct WithNames : Base {
    virtual const char *getPluginName() const noexcept = 0;
    virtual const char *getPluginVersion() const noexcept = 0;
    virtual const char *getPluginNamespace() const noexcept = 0;
};

struct IPluginV3 : Deletable {
    virtual IPluginCapability *getCapabilityInterface(PluginCapabilityType) noexcept = 0;
    virtual IPluginV3 *clone() noexcept = 0;
};

struct IPluginV3OneCore : WithNames<IPluginCapability> {};

struct IPluginV3OneBuild : IPluginCapability {
    using Ranges = const DynamicPluginTensorDesc *;
    virtual int32_t getNbOutputs() const noexcept = 0;
    virtual const char *getMetadataString() noexcept = 0;
    virtual const char *getTimingCacheID() noexcept = 0;
    virtual int32_t getOutputDataTypes(DataType *, int32_t, const DataType *, int32_t) const noexcept = 0;
    virtual int32_t getOutputShapes(const DimsExprs *, int32_t, const DimsExprs *, int32_t,
                                    DimsExprs *, int32_t, IExprBuilder &) noexcept = 0;
    virtual bool supportsFormatCombination(int32_t, Ranges, int32_t, int32_t) noexcept = 0;
    virtual int32_t configurePlugin(Ranges, int32_t, Ranges, int32_t) noexcept = 0;
    virtual size_t getWorkspaceSize(Ranges, int32_t, Ranges, int32_t) const noexcept = 0;
};

struct IPluginV3OneRuntime : IPluginCapability {
    using Shapes = const PluginTensorDesc *;
    virtual const PluginFieldCollection *getFieldsToSerialize() noexcept = 0;
    virtual IPluginV3 *attachToContext(IPluginResourceContext *) noexcept = 0;
    virtual int32_t onShapeChange(Shapes, int32_t, Shapes, int32_t) noexcept = 0;
    virtual int32_t enqueue(Shapes, Shapes, const void *const *, void *const *, void *,
                            cudaStream_t) noexcept = 0;
};

struct IPluginCreatorV3One : WithNames<IPluginCreatorInterface> {
    virtual const PluginFieldCollection *getFieldNames() noexcept = 0;
    virtual IPluginV3 *createPlugin(const char *, const PluginFieldCollection *, TensorRTPhase) noexcept = 0;
};

} // namespace nvinfer1
// clang-format on

#endif
