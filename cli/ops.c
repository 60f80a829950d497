/* pixfuse ops: the catalogue, for people and as JSON. */
#include "cli.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

static const char *const type_names[] = {
    [PXF_PARAM_INT] = "int",       [PXF_PARAM_FLOAT] = "float",   [PXF_PARAM_BOOL] = "bool",
    [PXF_PARAM_CHOICE] = "choice", [PXF_PARAM_IMAGES] = "images",
};

/* A limit that is only the type's own tells a reader nothing. */
static bool is_limit(const pxf_param_info *param, double value)
{
    if (param->type == PXF_PARAM_INT)
        return fabs(value) < INT32_MAX;
    return param->type == PXF_PARAM_FLOAT && fabs(value) < FLT_MAX;
}

static bool has_default(const pxf_param_info *param)
{
    return !(param->flags & PXF_PARAM_REQUIRED) && !isnan(param->default_value);
}

/* `quote` goes around the name of a choice. */
static void print_default(const pxf_param_info *param, const char *quote)
{
    if (param->type == PXF_PARAM_CHOICE)
        printf("%s%s%s", quote, param->choices[(size_t)param->default_value], quote);
    else if (param->type == PXF_PARAM_BOOL)
        fputs(param->default_value != 0 ? "true" : "false", stdout);
    else
        printf("%.15g", param->default_value);
}

static void print_accepted_values(const pxf_param_info *param)
{
    if (param->type == PXF_PARAM_CHOICE)
        for (size_t i = 0; param->choices[i]; i++)
            printf("%s%s", i ? "|" : "", param->choices[i]);
    else if (param->type == PXF_PARAM_BOOL)
        fputs("true|false", stdout);
    else
        fputs(param->type == PXF_PARAM_IMAGES ? "a file" : type_names[param->type], stdout);

    if (param->length == PXF_LENGTH_CHANNELS)
        fputs(", or one for each channel", stdout);
    else if (param->length == PXF_LENGTH_ANY)
        fputs(" list", stdout);
    else if (param->length > 1)
        printf(" x %d", param->length);
    if (is_limit(param, param->min))
        printf("; from %.15g", param->min);
    if (is_limit(param, param->max))
        printf("%s to %.15g", is_limit(param, param->min) ? "" : "; up", param->max);
}

static void print_param(const pxf_param_info *param)
{
    printf("  %s: ", param->name);
    print_accepted_values(param);
    if (param->flags & PXF_PARAM_REQUIRED)
        fputs("; required", stdout);
    if (has_default(param)) {
        fputs("; default ", stdout);
        print_default(param, "");
    }
    if (param->flags & PXF_PARAM_EACH)
        fputs("; may be each:A/B/...", stdout);
    printf("\n      %s\n", param->doc);
}

static void print_op(const pxf_op_info *op)
{
    printf("%s: %s\n\n", op->name, op->summary);
    for (size_t i = 0; i < op->param_count; i++)
        print_param(pxf_param_info_at(op, i));
    printf("%s%s\n", op->param_count ? "\n" : "", op->formula);
}

static void print_list(void)
{
    for (size_t i = 0; pxf_op_info_at(i); i++)
        printf("%-15s %s\n", pxf_op_info_at(i)->name, pxf_op_info_at(i)->summary);
}

static void json_string(const char *before, const char *text)
{
    printf("%s\"", before);
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            printf("\\%c", *text);
        else if ((unsigned char)*text < ' ')
            printf("\\u%04x", (unsigned)*text);
        else
            putchar(*text);
    }
    putchar('"');
}

static void json_flag(const char *key, uint32_t flag)
{
    printf(", \"%s\": %s", key, flag ? "true" : "false");
}

static void json_limit(const char *key, const pxf_param_info *param, double value)
{
    if (is_limit(param, value))
        printf(", \"%s\": %.15g", key, value);
    else
        printf(", \"%s\": null", key);
}

static void json_param(const pxf_param_info *param)
{
    json_string("{\"name\": ", param->name);
    json_string(", \"type\": ", type_names[param->type]);
    if (param->length < 0)
        json_string(", \"length\": ", param->length == PXF_LENGTH_ANY ? "any" : "channels");
    else
        printf(", \"length\": %d", param->length);
    json_flag("required", param->flags & PXF_PARAM_REQUIRED);
    json_flag("per_image", param->flags & PXF_PARAM_EACH);
    json_flag("on_device", param->flags & PXF_PARAM_DEVICE);
    json_limit("min", param, param->min);
    json_limit("max", param, param->max);

    fputs(", \"default\": ", stdout);
    if (has_default(param))
        print_default(param, "\"");
    else
        fputs("null", stdout);
    fputs(", \"choices\": [", stdout);
    for (size_t i = 0; param->choices && param->choices[i]; i++)
        json_string(i ? ", " : "", param->choices[i]);
    json_string("], \"doc\": ", param->doc);
    putchar('}');
}

static void json_op(const pxf_op_info *op)
{
    json_string("{\"name\": ", op->name);
    json_string(",\n  \"summary\": ", op->summary);
    json_string(",\n  \"formula\": ", op->formula);
    fputs(",\n  \"params\": [", stdout);
    for (size_t i = 0; i < op->param_count; i++) {
        fputs(i ? ",\n   " : "\n   ", stdout);
        json_param(pxf_param_info_at(op, i));
    }
    fputs("]}", stdout);
}

/* `only` is null for every operation. */
static void json_list(const pxf_op_info *only)
{
    const char *separator = "[";
    for (size_t i = 0; pxf_op_info_at(i); i++) {
        if (only && only != pxf_op_info_at(i))
            continue;
        fputs(separator, stdout);
        json_op(pxf_op_info_at(i));
        separator = ",\n ";
    }
    puts("]");
}

exit_status ops_command(const request *req)
{
    if (req->word_count > 1) {
        complain("ops takes one name at most");
        return EXIT_REFUSED;
    }
    const pxf_op_info *only = req->word_count ? pxf_op_info_find(req->words[0]) : NULL;
    if (req->word_count && !only) {
        complain("no operation is called '%s'; 'pixfuse ops' lists them", req->words[0]);
        return EXIT_REFUSED;
    }
    if (req->json)
        json_list(only);
    else if (only)
        print_op(only);
    else
        print_list();
    return EXIT_DONE;
}
