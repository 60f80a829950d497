/* The text form. A chain that parses must print as text that parses and prints the same. */
#include "target.h"

/* Null if it is refused. */
static char *reprint(const char *text)
{
    pxf_chain *chain = NULL;
    char *printed = NULL;
    if (pxf_chain_parse(&chain, text) == PXF_OK &&
        pxf_format(&printed, pxf_chain_ops(chain), pxf_chain_length(chain)) != PXF_OK)
        printed = NULL;
    pxf_chain_destroy(chain);
    return printed;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    char *once = text ? reprint(text) : NULL;
    char *twice = once ? reprint(once) : NULL;
    if (once && (!twice || strcmp(once, twice) != 0))
        abort();
    pxf_text_free(once);
    pxf_text_free(twice);
    free(text);
    return 0;
}
