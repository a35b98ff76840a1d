# Completes mrlab's commands and options from its own help, so that it cannot fall behind. Other words are file names.

_mrlab_section() { sed -n "/^$1/,/^\$/p"; }

_mrlab_subcommands() {
  "$@" --help 2>/dev/null | _mrlab_section '\(Subcommands:\|Usage: .* SUBCOMMAND \[ARGUMENTS\]\)' | sed -n 's/^  \([a-z]\+\).*/\1/p'
}

_mrlab_bundled() {
  local entry
  for entry in "$(dirname "$(realpath "$(type -P "$1")")")"/../share/mrlab/"$2"/*"$3"; do
    basename "$entry" "$3"
  done
}

_mrlab_runs() {
  echo last
  "$1" runs list --json 2>/dev/null | sed -n 's/^    "\(id\|name\)": "\([[:alnum:]_.-]*\)",\?$/\2/p' | sort -u
}

_mrlab_words() {
  local program=${COMP_WORDS[0]/#\~/$HOME} previous=${COMP_WORDS[COMP_CWORD - 1]} command=() word subcommands
  subcommands=$(_mrlab_subcommands "$program")
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    grep -qxF -e "$word" <<<"$subcommands" || break
    command+=("$word")
    subcommands=
    case ${command[*]} in
    runs | lesson | hdfs | hadoop | yarn | mapred) subcommands=$(_mrlab_subcommands "$program" "$word") ;;
    esac
  done

  case "${command[*]}:$previous:${COMP_WORDS[COMP_CWORD]}" in
  "hdfs dfs:dfs:"* | "hadoop fs:fs:"*) "$program" hdfs dfs -usage | sed -n 's/^\t\[\(-[a-zA-Z]*\).*/\1/p' ;;
  "hdfs "* | "hadoop "* | "yarn "* | "mapred "*) ;;
  *:*:-*) "$program" "${command[@]}" --help 2>/dev/null | _mrlab_section Options: | sed -n 's/^  \(-h,\)\?\(-[-a-zA-Z]*\).*/\2/p' ;;
  run:run:* | sweep:sweep:* | *:--scenario:*) _mrlab_bundled "$program" scenarios .toml ;;
  *:--cluster:*) _mrlab_bundled "$program" scenarios/clusters .toml ;;
  *:--lesson:* | grade:grade:* | lesson*:start:* | lesson*:verify:* | lesson*:export:* | lesson*:autograder:*) _mrlab_bundled "$program" lessons '' ;;
  *:-*:*) ;;
  view:* | compare:* | calibrate:* | trace:trace:* | check:check:* | runs*:show:* | runs*:name:* | runs*:note:* | runs*:export:* | runs*:rm:*) _mrlab_runs "$program" ;;
  *) echo "$subcommands" ;;
  esac
}

_mrlab() {
  local word
  COMPREPLY=()
  while read -r word; do
    [[ -n $word && $word == "${COMP_WORDS[COMP_CWORD]}"* ]] && COMPREPLY+=("$word")
  done < <(_mrlab_words)
  return 0
}

complete -o default -F _mrlab mrlab
