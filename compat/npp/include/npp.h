/* pixfuse in the place of NVIDIA's NPP. Only what is implemented is declared. */
#ifndef PIXFUSE_NPP_H
#define PIXFUSE_NPP_H

#include "nppcore.h"
#include "nppi.h"
#include "npps.h"

#endif
