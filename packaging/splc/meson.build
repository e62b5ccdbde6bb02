# The manual page and the completions, whose lists of options come from `splc --help`.
foreach name, place : {
  'splc.1': ['splc.1.in', get_option('mandir') / 'man1'],
  'splc': ['splc.bash.in', get_option('datadir') / 'bash-completion/completions'],
  '_splc': ['splc.zsh.in', get_option('datadir') / 'zsh/site-functions'],
}
  custom_target('filled-' + name, input: place[0], output: name,
    command: [find_program('fill_options.py'), splc, '@INPUT@', '@OUTPUT@'],
    install: true,
    install_dir: place[1],
  )
endforeach
