/* The command line. Options and the words of the chain may come in any order. */
#include "cli.h"

#include "core/spelling.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    NAMES_SIZE = 512
};

static void add_name(char names[NAMES_SIZE], const char *name)
{
    size_t used = strlen(names);
    snprintf(names + used, NAMES_SIZE - used, "%s%s", used ? ", " : "", name);
}

/* Each of these gives null past the last choice. */
typedef const char *choice_namer(int choice);

static const char *device_name(int choice)
{
    return pxf_device_name((pxf_device)choice);
}

static const char *dtype_name(int choice)
{
    return pxf_dtype_name((pxf_dtype)choice);
}

static const char *source_layout_name(int choice)
{
    return pxf_layout_name((pxf_layout)choice);
}

static const char *layout_name(int choice)
{
    return choice <= PXF_I420 ? source_layout_name(choice) : NULL;
}

static const char *color_name(int choice)
{
    return pxf_color_name((pxf_color)choice);
}

/* Exactly one of the targets is set, and says how the value is read. */
typedef struct option {
    const char *name;
    const char *short_name;
    unsigned commands;
    bool is_input;
    bool *flag;
    const char **text;
    int *format;
    int *choice;
    choice_namer *choices;
    int64_t *number;
    int64_t max;
    bool may_be_zero;
} option;

static bool refuse_option(const option *options, size_t count, subcommand command, const char *word)
{
    char names[NAMES_SIZE] = "";
    for (size_t i = 0; i < count; i++)
        if (options[i].commands & command)
            add_name(names, options[i].name);
    return complain("this command has no option %s%s; --help lists those that it has", word,
                    pxf_hint_for(word, names).text);
}

static bool find_option(option *found, request *req, subcommand command, const char *word)
{
    const unsigned run = COMMAND_RUN;
    const unsigned explain = COMMAND_EXPLAIN;
    const option options[] = {
        {"--help", "-h", ~0U, .flag = &req->help},
        {"--input", "-i", run, .is_input = true},
        {"--output", "-o", run, .text = &req->output},
        {"--format", "", run, .format = &req->format},
        {"--quality", "", run, .number = &req->quality, .max = 100},
        {"--channels", "", run, .number = &req->channels, .max = 4},
        {"--draft", "", run, .flag = &req->draft},
        {"--skip-existing", "", run, .flag = &req->skip_existing},
        {"--device", "", run, .choice = &req->device, .choices = device_name},
        {"--threads", "", run, .number = &req->threads, .max = 1024},
        {"--max-pixels", "", run, .number = &req->max_pixels, .max = INT64_MAX},
        {"--dtype", "", run | explain, .choice = &req->dtype, .choices = dtype_name},
        {"--layout", "", run | explain, .choice = &req->layout, .choices = layout_name},
        {"--strict", "", run | explain, .flag = &req->strict},
        {"--masks", "", run | explain, .flag = &req->masks},
        {"--seed", "", run | explain, .number = &req->seed, .max = INT64_MAX, .may_be_zero = true},
        {"--width", "", explain, .number = &req->width, .max = PXF_MAX_SIDE},
        {"--height", "", explain, .number = &req->height, .max = PXF_MAX_SIDE},
        {"--source-color", "", explain, .choice = &req->source_color, .choices = color_name},
        {"--source-dtype", "", explain, .choice = &req->source_dtype, .choices = dtype_name},
        {"--source-layout", "", explain, .choice = &req->source_layout,
         .choices = source_layout_name},
        {"--json", "", COMMAND_OPS, .flag = &req->json},
    };
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        const char *name = word[1] == '-' ? options[i].name : options[i].short_name;
        if (strcmp(name, word) == 0 && options[i].commands & command) {
            *found = options[i];
            return true;
        }
    }
    return refuse_option(options, sizeof options / sizeof *options, command, word);
}

static bool set_choice(const option *opt, const char *value)
{
    char names[NAMES_SIZE] = "";
    for (int i = 0; opt->choices(i); i++) {
        if (strcmp(opt->choices(i), value) == 0) {
            *opt->choice = i;
            return true;
        }
        add_name(names, opt->choices(i));
    }
    return complain("%s must be one of %s, not '%s'%s", opt->name, names, value,
                    pxf_hint_for(value, names).text);
}

static bool set_format(const option *opt, const char *value)
{
    char *extension = format_text(".%s", value);
    *opt->format = (int)pxf_file_format_of(extension);
    free(extension);
    static const char names[] = "png, jpg, webp, tif, bmp, pnm, npy";
    return *opt->format != PXF_FILE_UNKNOWN ||
           complain("%s must be one of %s, not '%s'%s", opt->name, names, value,
                    pxf_hint_for(value, names).text);
}

static bool set_number(const option *opt, const char *value)
{
    char *end = NULL;
    errno = 0;
    *opt->number = strtoll(value, &end, 10);
    return (!errno && !*end && *opt->number >= !opt->may_be_zero && *opt->number <= opt->max) ||
           complain("%s must be a whole number from %d to %" PRId64 ", not '%s'", opt->name,
                    !opt->may_be_zero, opt->max, value);
}

static bool set_option(request *req, const option *opt, const char *value)
{
    if (opt->flag) {
        *opt->flag = true;
        return !value || complain("%s takes no value", opt->name);
    }
    if (!value || !*value)
        return complain("%s needs a value", opt->name);
    if (opt->choice)
        return set_choice(opt, value);
    if (opt->format)
        return set_format(opt, value);
    if (opt->number)
        return set_number(opt, value);
    if (opt->is_input)
        req->inputs[req->input_count++] = value;
    else if (*opt->text)
        return complain("%s is given twice", opt->name);
    else
        *opt->text = value;
    return true;
}

static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] != '\0';
}

/* A shell makes many words of "-i *.jpg". They end where the chain begins. */
static bool is_another_input(const char *word)
{
    return word && !is_option(word) && !pxf_op_info_find(word) && access(word, F_OK) == 0;
}

/* Reads the option at `*args`, and moves past it and its values. */
static bool parse_option(request *req, subcommand command, char ***args)
{
    const char *word = *(*args)++;
    size_t length = strcspn(word, "=");
    char *name = format_text("%.*s", (int)length, word);
    option opt = {0};
    bool is_known = find_option(&opt, req, command, name);
    free(name);
    if (!is_known)
        return false;

    const char *value = word[length] ? word + length + 1 : NULL;
    if (!value && !opt.flag && **args && !is_option(**args))
        value = *(*args)++;
    if (!set_option(req, &opt, value))
        return false;
    while (opt.is_input && is_another_input(**args))
        req->inputs[req->input_count++] = *(*args)++;
    return true;
}

bool request_parse(request *req, subcommand command, char **args)
{
    size_t count = 0;
    while (args[count])
        count++;
    *req = (request){
        .inputs = allocate(count, sizeof *req->inputs),
        .words = allocate(count, sizeof *req->words),
        .format = NOT_GIVEN,
        .device = PXF_DEVICE_AUTO,
        .dtype = NOT_GIVEN,
        .layout = NOT_GIVEN,
        .source_color = PXF_COLOR_RGB,
        .source_dtype = PXF_U8,
        .source_layout = NOT_GIVEN,
        .quality = PXF_DEFAULT_QUALITY,
        .threads = (int64_t)core_count(),
        .max_pixels = PXF_DEFAULT_MAX_PIXELS,
        .width = 1920,
        .height = 1080,
    };
    while (*args) {
        if (!is_option(*args))
            req->words[req->word_count++] = *args++;
        else if (!parse_option(req, command, &args))
            return false;
    }
    return true;
}

pxf_run_options request_run_options(const request *req, size_t first_file)
{
    pxf_run_options options = pxf_run_defaults();
    options.flags = (req->strict ? PXF_RUN_STRICT : 0) | (req->masks ? PXF_RUN_MASKS : 0);
    options.seed = (uint64_t)req->seed;
    options.first_sample = first_file;
    return options;
}

void request_free(request *req)
{
    free(req->inputs);
    free(req->words);
}
