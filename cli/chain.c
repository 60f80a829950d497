#include "chain.h"

#include <stdlib.h>
#include <unistd.h>

/* The text form has no quoting, so a file name's spaces pass through the parser as this. */
static const char hidden_space = '\x1f';

static void replace_all(char *text, char from, char to)
{
    for (text = strchr(text, from); text; text = strchr(text + 1, from))
        *text = to;
}

/* Whether a shell word is one argument, "other=my photo.png", rather than a quoted chain. */
static bool names_a_file(const char *word)
{
    size_t key_length = strcspn(word, "= ");
    return word[key_length] == '=' && access(word + key_length + 1, F_OK) == 0;
}

static char *join_words(const request *req)
{
    size_t size = 1;
    for (size_t i = 0; i < req->word_count; i++)
        size += strlen(req->words[i]) + 1;
    char *text = allocate(size, 1);
    char *end = text;
    for (size_t i = 0; i < req->word_count; i++) {
        char *word = end;
        end = stpcpy(word, req->words[i]);
        if (names_a_file(word))
            replace_all(word, ' ', hidden_space);
        *end++ = ' ';
    }
    return text;
}

static bool takes_images(const pxf_op *op, const char *key)
{
    const pxf_op_info *info = pxf_op_info_find(op->name);
    for (size_t i = 0; info && i < info->param_count; i++) {
        const pxf_param_info *param = pxf_param_info_at(info, i);
        if (strcmp(param->name, key) == 0)
            return param->type == PXF_PARAM_IMAGES;
    }
    return false;
}

static void find_operands(chain *self, size_t op_index)
{
    pxf_op *op = &self->ops[op_index];
    for (pxf_arg *arg = op->args; arg < op->args + op->arg_count; arg++) {
        if (arg->value.kind != PXF_VALUE_WORD || !takes_images(op, arg->key))
            continue;
        operand *found = &self->operands[self->operand_count++];
        found->op_index = op_index;
        found->path = format_text("%s", arg->value.as.word);
        replace_all(found->path, hidden_space, ' ');
        arg->value = pxf_images(&found->batch);
    }
}

bool chain_parse(chain *self, const request *req)
{
    *self = (chain){0};
    char *text = join_words(req);
    bool ok = succeeded(pxf_chain_parse(&self->parsed, text));
    free(text);
    if (!ok)
        return false;

    self->ops = pxf_chain_ops(self->parsed);
    self->length = pxf_chain_length(self->parsed);
    self->operands = allocate(self->length * PXF_MAX_ARGS, sizeof *self->operands);
    for (size_t i = 0; i < self->length; i++)
        find_operands(self, i);
    return true;
}

void chain_free(chain *self)
{
    for (size_t i = 0; i < self->operand_count; i++) {
        free(self->operands[i].path);
        pxf_picture_destroy(self->operands[i].picture);
    }
    free(self->operands);
    pxf_chain_destroy(self->parsed);
}

int32_t chain_each_count(const chain *self)
{
    for (const pxf_op *op = self->ops; op < self->ops + self->length; op++)
        for (const pxf_arg *arg = op->args; arg < op->args + op->arg_count; arg++)
            if (arg->value.kind == PXF_VALUE_EACH)
                return arg->value.count;
    return 1;
}

bool chain_check(const chain *self, size_t image_count)
{
    for (const pxf_op *op = self->ops; op < self->ops + self->length; op++)
        for (const pxf_arg *arg = op->args; arg < op->args + op->arg_count; arg++)
            if (arg->value.kind == PXF_VALUE_EACH && (size_t)arg->value.count != image_count)
                return complain("%s: %s has %d value%s for %zu image%s; give one for each",
                                op->name, arg->key, arg->value.count,
                                plural((size_t)arg->value.count), image_count, plural(image_count));
    return true;
}

bool chain_mixes(const chain *self)
{
    for (const pxf_op *op = self->ops; op < self->ops + self->length; op++)
        if (pxf_op_info_find(op->name)->flags & PXF_OP_INFO_MIXES)
            return true;
    return false;
}

pxf_op *chain_slice(const chain *self, size_t first, size_t count)
{
    pxf_op *slice = allocate(self->length, sizeof *slice);
    for (size_t i = 0; i < self->length; i++) {
        pxf_op *op = &slice[i];
        *op = self->ops[i];
        for (pxf_arg *arg = op->args; arg < op->args + op->arg_count; arg++) {
            pxf_value *value = &arg->value;
            if (value->kind != PXF_VALUE_EACH)
                continue;
            value->as.array = (const double *)value->as.array + first * (size_t)value->length;
            value->count = (int32_t)count;
        }
    }
    return slice;
}
