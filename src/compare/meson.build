compiler_sources += files('compare.c')
