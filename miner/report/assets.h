/* The files of page/, which assets.cmake compiles in. Each is a terminated string. */
#ifndef OPSCOPE_MINER_REPORT_ASSETS_H
#define OPSCOPE_MINER_REPORT_ASSETS_H

extern const char page_template[], page_style[], page_script[];

#endif
