compiler_sources += files('formula.c', 'kernel.c')
