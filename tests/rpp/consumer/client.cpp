/* What C++ programs rely on. Also converts each float of its input to Rpp16f and back. */
#include <rpp.h>

#include <cstdio>
#include <type_traits>

static_assert(RpptLayout::NHWC == NHWC && RppBackend::RPP_HIP_BACKEND == 1 &&
              RpptDataType::I8 == 3);
static_assert(std::is_enum_v<RppStatus> && !std::is_same_v<RppStatus, rppStatus_t>);
static_assert(std::is_same_v<decltype(RpptRoiXywh::roiWidth), int>);
static_assert(std::is_same_v<decltype(RpptPoint2D::x), int>);
static_assert(sizeof(Rpp16f) == 2 && std::is_trivially_copyable_v<Rpp16f>);
static_assert(sizeof(RpptROI) == 16 && sizeof(RpptDesc) == 56 && offsetof(RpptDesc, layout) == 48);
static_assert(RPP_ERROR_HIP_RUNTIME == -29 && RpptColorStandard_BT601 == 6);

int main()
{
    for (float value; std::fread(&value, sizeof value, 1, stdin) == 1;) {
        value = static_cast<float>(static_cast<Rpp16f>(value));
        std::fwrite(&value, sizeof value, 1, stdout);
    }
    RppHandle_t handle;
    return rppCreate(&handle, 1) || rppDestroy(handle);
}
