/* Of NPP's functions on signals, only allocation. */
#ifndef PIXFUSE_NPPS_H
#define PIXFUSE_NPPS_H

#include "npps_support_functions.h"

#endif
