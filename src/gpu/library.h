/* Opening the libraries of a GPU's maker at run time. */
#ifndef PXF_GPU_LIBRARY_H
#define PXF_GPU_LIBRARY_H

#include <stdbool.h>
#include <stddef.h>

/*
 * A table of calls is a list of CALL(name, symbol, parameters), or of PAIR(name, CUDA's symbol,
 * HIP's symbol, parameters). Each call gives 0, or an error's number.
 */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): they are a declarator and a list of parameters */
#define PXF_DECLARE_CALL(name, symbol, parameters) int(*name) parameters;
#define PXF_SYMBOL_OF_CALL(name, symbol, parameters) #symbol,
#define PXF_DECLARE_PAIR(name, cuda, hip, parameters) PXF_DECLARE_CALL(name, , parameters)
#define PXF_CUDA_SYMBOL(name, cuda, hip, parameters) #cuda,
#define PXF_HIP_SYMBOL(name, cuda, hip, parameters) #hip,

/* Fills a table from names that end with null. Gives the first that the library lacks, or null. */
const char *pxf_find_symbols(void *library, const char *const *names, void *table);

/* Looks for a library among those that the process has loaded, again only when it has more. */
typedef struct pxf_lookout {
    const char *name; /* how the file's name starts */
    _Atomic(void *) library;
    _Atomic(unsigned long long) loads_when_missing;
} pxf_lookout;

/* As dlopen gives it, or null. */
void *pxf_loaded_library(pxf_lookout *lookout);

/* The folder of the library that holds an address; false if there is none to be had. */
bool pxf_folder_of(const void *address, char *folder, size_t size);

/* Offers each match of root/folders/name until one is taken. A null root has none. */
bool pxf_try_matches(const char *root, const char *folders, const char *name,
                     bool (*take)(const char *path));

#endif
