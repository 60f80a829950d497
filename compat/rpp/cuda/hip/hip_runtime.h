/* Programs include either name. */
#include "hip_runtime_api.h"
