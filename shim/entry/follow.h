/* A call in full: find its site, describe it, serve or forward it, and record it. */
#ifndef OPSCOPE_SHIM_ENTRY_FOLLOW_H
#define OPSCOPE_SHIM_ENTRY_FOLLOW_H

#include "shim/entry/bindings.h"

Continuation follow_call(Binding *binding, Arguments *arguments, const void *return_address);

/* For one that has been counted already. The shim's frame marks the calls inside it as nested. */
uintptr_t forward_counted(Binding *binding, Arguments *arguments);

/* For a call that is neither recorded nor cached: tries the faster ways, or else goes on to the
 * function. */
Continuation pass_on(Binding *binding, Arguments *arguments, const void *function);

#endif
