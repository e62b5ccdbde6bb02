# The peers need no device, but nothing of theirs could run under the sanitizers.
device_tests = {
  'package': {'priority': 1},
  'peers': {
    'env': {'PYTHONPATH': meson.current_source_dir() / '..' / 'bench'},
    'priority': 1,
  },
}
