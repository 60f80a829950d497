/* The one table of operations. */
#include "core/spelling.h"
#include "core/text.h"
#include "ops/args.h"

#include <stdlib.h>

/* A family is a list that ends with an entry that has no name. */
/* clang-format off */
#define EACH_FAMILY(f) \
    f(framing) \
    f(resize) \
    f(warp) \
    f(distortion) \
    f(color) \
    f(demosaic) \
    f(tone) \
    f(curve) \
    f(chroma) \
    f(arithmetic) \
    f(levels) \
    f(filter) \
    f(detail) \
    f(morphology) \
    f(bilateral) \
    f(canny) \
    f(noise) \
    f(erase) \
    f(radial) \
    f(weather) \
    f(jpeg) \
    f(recipe) \
    f(policy) \
    f(mixing) \
    f(statistics)
/* clang-format on */

#define DECLARE_FAMILY(name) extern const pxf_op_def pxf_##name##_ops[];
#define LIST_FAMILY(name) pxf_##name##_ops,
EACH_FAMILY(DECLARE_FAMILY)
static const pxf_op_def *const families[] = {EACH_FAMILY(LIST_FAMILY)};

static const pxf_param_info probability =
    PXF_FLOATS("probability", PXF_PARAM_EACH, 1, 0, 1, 1,
               "The chance that the operation applies to an image.");

static bool same_word(const char *a, const char *b)
{
    return a[0] == b[0] && strcmp(a, b) == 0;
}

const pxf_op_info *pxf_op_info_at(size_t index)
{
    for (size_t f = 0; f < PXF_COUNT_OF(families); f++)
        for (const pxf_op_def *def = families[f]; def->info.name; def++)
            if (index-- == 0)
                return &def->info;
    return NULL;
}

const pxf_op_info *pxf_op_info_find(const char *name)
{
    for (size_t f = 0; name && f < PXF_COUNT_OF(families); f++)
        for (const pxf_op_def *def = families[f]; def->info.name; def++)
            if (same_word(def->info.name, name))
                return &def->info;
    return NULL;
}

const pxf_param_info *pxf_param_info_at(const pxf_op_info *op, size_t index)
{
    if (!op || index >= op->param_count)
        return NULL;
    return index + 1 < op->param_count ? &((const pxf_op_def *)op)->params[index] : &probability;
}

static pxf_status refuse_word(const char *kind, const char *word, pxf_text *known)
{
    (void)pxf_refuse("unknown %s '%s'%s; %s%s", kind, word, pxf_hint_for(word, known->chars).text,
                     known->chars ? "there are " : "there are none",
                     known->chars ? known->chars : "");
    free(known->chars);
    return PXF_ERROR_ARGUMENT;
}

pxf_status pxf_find_op(const char *name, const pxf_op_def **def)
{
    if (!name)
        return pxf_refuse("an operation's name is null");
    *def = (const pxf_op_def *)pxf_op_info_find(name);
    if (*def)
        return PXF_OK;
    pxf_text known = {0};
    for (size_t i = 0; pxf_op_info_at(i); i++)
        pxf_print(&known, "%s%s", i ? ", " : "", pxf_op_info_at(i)->name);
    return refuse_word("operation", name, &known);
}

pxf_status pxf_find_param(const pxf_op_def *def, const char *key, size_t *index)
{
    if (!key)
        return pxf_refuse("an argument's key is null");
    for (*index = 0; *index < def->info.param_count; ++*index)
        if (same_word(pxf_param_info_at(&def->info, *index)->name, key))
            return PXF_OK;
    pxf_text known = {0};
    for (size_t i = 0; i < def->info.param_count; i++)
        pxf_print(&known, "%s%s", i ? ", " : "", pxf_param_info_at(&def->info, i)->name);
    return refuse_word("key", key, &known);
}
