/* The GPU backend is always built: it finds its driver at run time. */
#ifndef PIXFUSE_RPP_BACKEND_H
#define PIXFUSE_RPP_BACKEND_H

#ifndef RPP_BACKEND_HIP
#define RPP_BACKEND_HIP 1
#endif

#endif
