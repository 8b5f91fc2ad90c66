/* Data files compiled into the program, so that it works wherever it is copied. */
#ifndef DSBENCH_BASE_EMBED_H
#define DSBENCH_BASE_EMBED_H

/* Defines `name` as a string with the file's contents. The path is from the top of the tree, and
 * the Makefile reads these lines to learn what depends on it. */
#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n" #name ":\n.incbin \"" path "\"\n.byte 0\n.popsection");       \
    extern const char(name)[] __attribute__((visibility("hidden")))

#endif
