/* The name that a typo most likely stands for. The command includes this too. */
#ifndef PXF_CORE_SPELLING_H
#define PXF_CORE_SPELLING_H

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum {
    PXF_LONGEST_NAME = 31
};

/* Letters added, dropped, changed or swapped with their neighbour. Neither word is over the
 * longest. */
static inline size_t pxf_count_typos(const char *typed, const char *name)
{
    size_t rows = strlen(typed);
    size_t columns = strlen(name);
    size_t cost[PXF_LONGEST_NAME + 1][PXF_LONGEST_NAME + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t k = 0; k <= columns; k++) {
            size_t least = i + k;
            if (i && k) {
                least = cost[i - 1][k - 1] + (tolower((unsigned char)typed[i - 1]) != name[k - 1]);
                least = cost[i - 1][k] < least ? cost[i - 1][k] + 1 : least;
                least = cost[i][k - 1] < least ? cost[i][k - 1] + 1 : least;
            }
            if (i > 1 && k > 1 && typed[i - 1] == name[k - 2] && typed[i - 2] == name[k - 1] &&
                cost[i - 2][k - 2] < least)
                least = cost[i - 2][k - 2] + 1;
            cost[i][k] = least;
        }
    }
    return cost[rows][columns];
}

typedef struct pxf_hint {
    char text[PXF_LONGEST_NAME + sizeof " (did you mean ''?)"];
} pxf_hint;

/* " (did you mean 'resize'?)", or nothing if none is near. Commas and blanks part the `names`. */
static inline pxf_hint pxf_hint_for(const char *typed, const char *names)
{
    pxf_hint hint = {""};
    size_t fewest = strlen(typed) <= PXF_LONGEST_NAME ? strlen(typed) / 3 + 1 : 0;
    for (size_t length; names && (length = strcspn(names, ", "));
         names += length + strspn(names + length, ", ")) {
        char name[PXF_LONGEST_NAME + 1] = "";
        memcpy(name, names, length <= PXF_LONGEST_NAME ? length : 0);
        size_t typos = fewest ? pxf_count_typos(typed, name) : 0;
        if (typos < fewest) {
            fewest = typos;
            (void)snprintf(hint.text, sizeof hint.text, " (did you mean '%s'?)", name);
        }
    }
    return hint;
}

#endif
