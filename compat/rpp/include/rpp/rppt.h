/* RPP's image operations. Those on audio and on tensors of any rank are not provided. */
#ifndef PIXFUSE_RPPT_H
#define PIXFUSE_RPPT_H

#include "rppt_tensor_arithmetic_operations.h"
#include "rppt_tensor_bitwise_operations.h"
#include "rppt_tensor_color_augmentations.h"
#include "rppt_tensor_data_exchange_operations.h"
#include "rppt_tensor_effects_augmentations.h"
#include "rppt_tensor_filter_augmentations.h"
#include "rppt_tensor_geometric_augmentations.h"
#include "rppt_tensor_morphological_operations.h"
#include "rppt_tensor_statistical_operations.h"

#endif
