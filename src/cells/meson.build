# splc and the Python package read tables alike. The package has no GLib, so nor has this.
cells = declare_dependency(
  link_with: static_library('cells',
    'cell.c', 'column.c', 'conventions.c', 'date.c', 'foot.c', 'number.c', 'record.c', 'serial.c',
    'sums.c', 'tenor.c', 'text.c', 'value.c', 'verdicts.c', 'words.c',
    dependencies: libm,
    gnu_symbol_visibility: 'hidden',
    pic: true,
    build_by_default: false,
  ),
  include_directories: include_directories('..'),
)
