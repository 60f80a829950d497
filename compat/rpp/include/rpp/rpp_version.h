/* The version of RPP whose interface these headers follow. */
#ifndef PIXFUSE_RPP_VERSION_H
#define PIXFUSE_RPP_VERSION_H

#define RPP_VERSION_MAJOR 3
#define RPP_VERSION_MINOR 2
#define RPP_VERSION_PATCH 0

#define RPP_CHECK_VERSION(major, minor, patch)                    \
    (RPP_VERSION_MAJOR != (major)   ? RPP_VERSION_MAJOR > (major) \
     : RPP_VERSION_MINOR != (minor) ? RPP_VERSION_MINOR > (minor) \
                                    : RPP_VERSION_PATCH >= (patch))

#endif
