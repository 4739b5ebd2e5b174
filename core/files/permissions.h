/* Who may read a new trace. */
#ifndef OPSCOPE_CORE_FILES_PERMISSIONS_H
#define OPSCOPE_CORE_FILES_PERMISSIONS_H

/* Gives a new file of ours the model's group, mode and access list, and lets its owner read and
 * write. Where the group or the list cannot be kept, nobody gains by that. */
void copy_permissions(const char *model, int descriptor);

#endif
