/* Both C and C++. Halves two pixels of F16, and prints them with a status. */
#include <rpp.h>
#include <rpp/rpp.h>

#include <stdio.h>

int main(void)
{
    Rpp16f pixels[2] = {(Rpp16f)0.5F, (Rpp16f)1.0F};
    RpptDesc desc = {4, 0, F16, 1, 1, 1, 2, {2, 2, 2, 1}, NCHW};
    RpptROI roi = {{{0, 0}, {1, 0}}};
    Rpp32f stops = -1;
    rppHandle_t handle;
    if (!RPP_CHECK_VERSION(3, 1, 9) || RPP_CHECK_VERSION(3, 2, 1) || rppCreate(&handle, 1, 0, NULL, RPP_HOST_BACKEND) != rppStatusSuccess)
        return 1;
    RppStatus status = rppt_exposure(pixels, &desc, pixels, &desc, &stops, &roi, LTRB, handle, RPP_HOST_BACKEND);
    printf("%s %g %g\n", rppGetStatusString(status), (float)pixels[0], (float)pixels[1]);
    return rppDestroy(handle, RPP_HOST_BACKEND);
}
