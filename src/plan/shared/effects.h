/* The effects: stages that know their pixel's position, and may draw random numbers for it. */
#ifndef PXF_PLAN_SHARED_EFFECTS_H
#define PXF_PLAN_SHARED_EFFECTS_H

#include "plan/shared/forms.h"

/* clang-format off */
#define PXF_EACH_EFFECT(f) f(VIGNETTE)
/* clang-format on */

#define PXF_NAME_EFFECT(name) PXF_EFFECT_##name,

typedef enum pxf_effect_kind {
    PXF_EACH_EFFECT(PXF_NAME_EFFECT) PXF_EFFECTS
} pxf_effect_kind;

/* One image's numbers for an effect. */
typedef struct pxf_effect {
    const float *a;    /* up to PXF_MAX_MIX_OPERAND, with indices that are known when compiling */
    const float *b;    /* one for each lane */
    const float *list; /* any number, with any indices */
    pxf_random_key key;
    int32_t size[2];
    int32_t first_channel;
} pxf_effect;

#endif
