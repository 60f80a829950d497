/* Resizes, filters and warps. */
