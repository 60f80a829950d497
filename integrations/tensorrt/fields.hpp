// A layer's fields: those that its user gives, and the form in which an engine stores it.
#ifndef PXF_TENSORRT_FIELDS_HPP
#define PXF_TENSORRT_FIELDS_HPP

#include "chain.hpp"

#include <NvInferRuntime.h>

namespace pixfuse
{

enum Field {
    CHAIN,
    LAYOUT,
    OUT_LAYOUT,
    OUT_DTYPE,
    FIELDS
};

inline constexpr const char *field_names[FIELDS] = {"chain", "layout", "out_layout", "out_dtype"};

// Empty where one was not given.
using Texts = std::array<std::string, FIELDS>;

Texts read_texts(const nvinfer1::PluginFieldCollection *fields);
std::vector<Profile> read_profiles(const nvinfer1::PluginFieldCollection *fields,
                                   size_t tensor_count);

// Points into the texts that it was written from.
class StoredForm
{
  public:
    const nvinfer1::PluginFieldCollection *write(const Texts &texts,
                                                 const std::vector<Profile> &profiles);

    static constexpr size_t WORKSPACE_UNIT = 1024;

  private:
    std::vector<int32_t> numbers;
    std::vector<nvinfer1::PluginField> fields;
    nvinfer1::PluginFieldCollection collection{};
};

} // namespace pixfuse

#endif
