/* Remedies that need a package which takes a while to load. */
#ifndef OPSCOPE_MINER_FINDINGS_PACKAGES_H
#define OPSCOPE_MINER_FINDINGS_PACKAGES_H

#include "miner/findings/findings.h"

/* Its name, where the target saves less than that while and no call shows that the program has
 * loaded it. Otherwise NULL. */
const char *missing_package(const Target *target, const Findings *findings);

#endif
