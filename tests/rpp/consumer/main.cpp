/* Both C and C++. Halves two pixels, and prints them with a status. */
#include <rpp.h>
#include <rpp/rpp.h>

#include <stdio.h>

int main(void)
{
    Rpp32f pixels[2] = {0.5F, 1.0F};
    RpptDesc desc = {4, 0, F32, 1, 1, 1, 2, {2, 2, 2, 1}, NCHW};
    RpptROI roi = {{{0, 0}, {1, 0}}};
    Rpp32f stops = -1;
    rppHandle_t handle;
    if (sizeof(Rpp16f) != 2 || !RPP_CHECK_VERSION(3, 1, 9) || RPP_CHECK_VERSION(3, 2, 1) ||
        rppCreate(&handle, 1, 0, NULL, RPP_HOST_BACKEND) != rppStatusSuccess)
        return 1;
    RppStatus status =
        rppt_exposure(pixels, &desc, pixels, &desc, &stops, &roi, LTRB, handle, RPP_HOST_BACKEND);
    printf("%s %g %g\n", rppGetStatusString(status), pixels[0], pixels[1]);
    return rppDestroy(handle, RPP_HOST_BACKEND);
}
