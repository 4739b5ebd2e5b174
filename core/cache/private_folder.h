/* The cache's folder holds the user's data, and what is in it gets believed. */
#ifndef OPSCOPE_CORE_CACHE_PRIVATE_FOLDER_H
#define OPSCOPE_CORE_CACHE_PRIVATE_FOLDER_H

/* A descriptor of the folder, which is made with its parents if need be. -1, with the cause as a
 * static clause, where that fails or someone else could write to it. */
int open_private_folder(const char *path, const char **cause);

#endif
