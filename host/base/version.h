/* The release number. The Makefile reads it from here. */
#ifndef DSBENCH_BASE_VERSION_H
#define DSBENCH_BASE_VERSION_H

#define DSBENCH_VERSION "0.4.0"

#endif
