// The stored form is the user's texts and two fields of int32:
//
//   version    1
//   profiles   for each: the workspace in KiB; then for each input and the output its pxf_dtype,
//              pxf_layout and channels, its least count, height and width, and its greatest
//
// Engines outlive this code, so a later one must go on reading every version that was released.
#include "fields.hpp"

using nvinfer1::PluginField;
using nvinfer1::PluginFieldCollection;
using nvinfer1::PluginFieldType;

namespace pixfuse
{

static constexpr int32_t version = 1;
static constexpr size_t numbers_in_tensor = 3 + 2 * AXES;

static bool is_named(const PluginField &field, const char *name)
{
    return field.name && strcmp(field.name, name) == 0;
}

// TensorRT does not promise to align what it reads from an engine.
static std::vector<int32_t> read_numbers(const PluginFieldCollection *fields, const char *name)
{
    std::vector<int32_t> numbers;
    for (int32_t i = 0; fields && i < fields->nbFields; i++) {
        const PluginField &field = fields->fields[i];
        if (!is_named(field, name))
            continue;
        if (field.type != PluginFieldType::kINT32 || field.length < 1 || !field.data)
            throw PXF_REFUSAL("the stored %s field is damaged; build the engine again", name);
        numbers.resize(field.length);
        memcpy(numbers.data(), field.data, numbers.size() * sizeof(int32_t));
    }
    return numbers;
}

// The ONNX parser counts a final zero, and Python does not.
static std::string read_text(const PluginField &field)
{
    bool is_text = field.type == PluginFieldType::kCHAR || field.type == PluginFieldType::kUNKNOWN;
    if (!is_text || field.length < 0 || (field.length > 0 && !field.data))
        throw PXF_REFUSAL("%s must be text: a field of kCHAR, with its length", field.name);
    const char *chars = static_cast<const char *>(field.data);
    return field.length ? std::string(chars, strnlen(chars, field.length)) : std::string();
}

Texts read_texts(const PluginFieldCollection *fields)
{
    for (int32_t stored : read_numbers(fields, "version"))
        if (stored != version)
            throw PXF_REFUSAL("the layer is stored in version %d, and this plugin reads %d; update "
                              "pixfuse, or build the engine again",
                              stored, version);
    Texts texts;
    bool has_chain = false;
    for (int32_t i = 0; fields && i < fields->nbFields; i++) {
        const PluginField &field = fields->fields[i];
        int index = 0;
        while (index < FIELDS && !is_named(field, field_names[index]))
            index++;
        has_chain = has_chain || index == CHAIN;
        if (index < FIELDS)
            texts[index] = read_text(field);
        else if (!is_named(field, "version") && !is_named(field, "profiles"))
            throw PXF_REFUSAL("there is no field '%s'; they are chain, layout, out_layout and "
                              "out_dtype",
                              field.name ? field.name : "");
    }
    if (!has_chain)
        throw PXF_REFUSAL("the field chain is missing; give one such as 'resize scale=2'");
    return texts;
}

static void read_tensor(const int32_t *n, Profile &profile)
{
    bool is_sound = n[0] >= PXF_U8 && n[0] <= PXF_F64 && (n[1] == PXF_HWC || n[1] == PXF_CHW);
    for (int axis = 0; axis < AXES; axis++)
        is_sound = is_sound && n[3 + axis] >= 0 && n[3 + axis] <= n[6 + axis];
    if (!is_sound)
        throw PXF_REFUSAL("the stored profiles field is damaged; build the engine again");
    profile.least.push_back({pxf_dtype(n[0]), pxf_layout(n[1]), n[2], {n[3], n[4], n[5]}});
    profile.most.push_back({pxf_dtype(n[0]), pxf_layout(n[1]), n[2], {n[6], n[7], n[8]}});
}

std::vector<Profile> read_profiles(const PluginFieldCollection *fields, size_t tensor_count)
{
    std::vector<int32_t> numbers = read_numbers(fields, "profiles");
    std::vector<Profile> profiles;
    for (size_t at = 0; at < numbers.size();) {
        if (numbers.size() - at <= tensor_count * numbers_in_tensor || numbers[at] < 0)
            throw PXF_REFUSAL("the stored profiles field is damaged; build the engine again");
        profiles.push_back({{}, {}, numbers[at++] * StoredForm::WORKSPACE_UNIT});
        for (size_t i = 0; i < tensor_count; i++, at += numbers_in_tensor)
            read_tensor(&numbers[at], profiles.back());
    }
    return profiles;
}

const PluginFieldCollection *StoredForm::write(const Texts &texts,
                                               const std::vector<Profile> &profiles)
{
    numbers.clear();
    for (const Profile &profile : profiles) {
        numbers.push_back(profile.workspace / WORKSPACE_UNIT);
        for (size_t i = 0; i < profile.least.size(); i++) {
            const Tensor &least = profile.least[i];
            const Extent &most = profile.most[i].extent;
            for (int32_t number : {int32_t(least.dtype), int32_t(least.layout), least.channels,
                                   least.extent[COUNT], least.extent[HEIGHT], least.extent[WIDTH],
                                   most[COUNT], most[HEIGHT], most[WIDTH]})
                numbers.push_back(number);
        }
    }
    fields.assign(1, {"version", &version, PluginFieldType::kINT32, 1});
    for (int i = 0; i < FIELDS; i++)
        if (i == CHAIN || !texts[i].empty())
            fields.emplace_back(field_names[i], texts[i].c_str(), PluginFieldType::kCHAR,
                                texts[i].size() + 1);
    if (!numbers.empty())
        fields.emplace_back("profiles", numbers.data(), PluginFieldType::kINT32, numbers.size());
    collection = {int32_t(fields.size()), fields.data()};
    return &collection;
}

} // namespace pixfuse
