/* From the text form to operations. */
#include "core/text.h"
#include "ops/args.h"
#include "ops/lower.h"

#include <stdlib.h>

static const char spaces[] = " \t\r\n\f\v";
static const char each_prefix[] = "each:";
static const char uniform_prefix[] = "uniform:";

struct pxf_chain {
    pxf_op *ops;
    size_t length;
    pxf_arena arena;
};

static size_t count_of(const char *text, const char *wanted)
{
    size_t count = 0;
    for (; *text; text++)
        count += strchr(wanted, *text) != NULL;
    return count;
}

/* Reads up to the next separator, or gives null. */
static const char *read_one(const char *text, double *number)
{
    size_t length = strcspn(text, ",/");
    bool is_true = length == 4 && strncmp(text, "true", length) == 0;
    if (is_true || (length == 5 && strncmp(text, "false", length) == 0)) {
        *number = is_true;
        return text + length;
    }
    char *end;
    *number = pxf_read_number(text, &end);
    return length > 0 && end == text + length ? end : NULL;
}

/* "1,2/3,4": values of equal length. */
static bool read_numbers(const char *text, double *numbers, pxf_value *value)
{
    int32_t in_value = 0;
    for (;; text++) {
        text = read_one(text, numbers++);
        if (!text)
            return false;
        in_value++;
        if (*text == ',')
            continue;
        if (value->count++ > 0 && in_value != value->length)
            return false;
        value->length = in_value;
        in_value = 0;
        if (*text == '\0')
            return true;
    }
}

static pxf_status read_range(const pxf_param_info *param, const char *text, pxf_value *value)
{
    *value = pxf_uniform(0, 0);
    const char *end = read_one(text + strlen(uniform_prefix), &value->as.range[0]);
    end = end && *end == ',' ? read_one(end + 1, &value->as.range[1]) : NULL;
    if (!end || *end != '\0')
        return pxf_refuse("%s is '%s'; a range has two ends, as in uniform:0.5,2", param->name,
                          text);
    return PXF_OK;
}

static pxf_status read_value(pxf_arena *arena, const pxf_param_info *param, const char *text,
                             pxf_value *value)
{
    if (*text == '\0')
        return pxf_refuse("%s has no value; write key=value with no space", param->name);
    bool each = strncmp(text, each_prefix, strlen(each_prefix)) == 0;
    bool is_truth = strcmp(text, "true") == 0 || strcmp(text, "false") == 0;
    if (param->type == PXF_PARAM_IMAGES || param->type == PXF_PARAM_CHOICE || is_truth) {
        *value = pxf_word(text);
        return PXF_OK;
    }
    if (strncmp(text, uniform_prefix, strlen(uniform_prefix)) == 0)
        return read_range(param, text, value);
    double *numbers;
    PXF_TAKE(arena, numbers, count_of(text, ",/") + 1);
    *value = pxf_array(each ? PXF_VALUE_EACH : PXF_VALUE_LIST, numbers, PXF_ELEMENT_F64, 0);
    if (!read_numbers(each ? text + strlen(each_prefix) : text, numbers, value) ||
        (!each && value->count > 1))
        return pxf_refuse("%s is '%s'; it must be %s", param->name, text,
                          each ? "values of equal length, as in each:1,2/3,4"
                          : param->type == PXF_PARAM_BOOL ? "true or false"
                          : param->length == 1            ? "a number"
                                                          : "numbers with commas between them");
    if (!each && value->length == 1)
        *value = pxf_all(numbers[0]);
    return PXF_OK;
}

static pxf_status read_arg(pxf_arena *arena, const pxf_op_def *def, char *word, pxf_op *op)
{
    char *text = strchr(word, '=');
    *text++ = '\0';
    size_t index;
    PXF_TRY(pxf_find_param(def, word, &index));
    for (size_t i = 0; i < op->arg_count; i++)
        if (strcmp(op->args[i].key, word) == 0)
            return pxf_refuse("%s is given twice", word);
    pxf_value value;
    PXF_TRY(read_value(arena, pxf_param_info_at(&def->info, index), text, &value));
    pxf_set(op, word, value);
    return PXF_OK;
}

static size_t count_op_names(const char *text)
{
    size_t count = 0;
    for (text += strspn(text, spaces); *text; text += strspn(text, spaces)) {
        size_t length = strcspn(text, spaces);
        count += memchr(text, '=', length) == NULL;
        text += length;
    }
    return count;
}

static pxf_status read_chain(pxf_chain *chain, const char *text)
{
    char *words;
    PXF_TAKE(&chain->arena, words, strlen(text) + 1);
    memcpy(words, text, strlen(text) + 1);
    PXF_TAKE(&chain->arena, chain->ops, count_op_names(text));
    const pxf_op_def *def = NULL;
    char *rest;
    for (char *word = strtok_r(words, spaces, &rest); word; word = strtok_r(NULL, spaces, &rest)) {
        if (!strchr(word, '=')) {
            PXF_TRY(pxf_find_op(word, &def));
            chain->ops[chain->length++].name = def->info.name;
        } else if (def) {
            PXF_TRY(pxf_blame(read_arg(&chain->arena, def, word, &chain->ops[chain->length - 1]),
                              def->info.name));
        } else {
            return pxf_refuse(
                "'%s' comes before any operation; a chain starts with an operation's name", word);
        }
    }
    return pxf_check_ops(chain->ops, chain->length);
}

pxf_status pxf_chain_parse(pxf_chain **chain, const char *text)
{
    if (!chain)
        return pxf_refuse("chain is null");
    *chain = NULL;
    if (!text)
        return pxf_refuse("text is null");
    pxf_chain *made = calloc(1, sizeof *made);
    if (!made)
        return pxf_out_of_memory();
    pxf_arena_init(&made->arena);
    pxf_status status = read_chain(made, text);
    if (status == PXF_OK)
        *chain = made;
    else
        pxf_chain_destroy(made);
    return status;
}

void pxf_chain_destroy(pxf_chain *chain)
{
    if (chain)
        pxf_arena_release(&chain->arena);
    free(chain);
}

size_t pxf_chain_length(const pxf_chain *chain)
{
    return chain ? chain->length : 0;
}

pxf_op *pxf_chain_ops(pxf_chain *chain)
{
    return chain ? chain->ops : NULL;
}
